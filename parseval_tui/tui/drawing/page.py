"""A page of markdown against its gold: matched blocks, tables, reading order and numbers."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rapidfuzz.distance import LCSseq
from rich.text import Text

from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.page_detail import FIELDS, BlockPair, OrderEntry, PageDetail, TablePair
from parseval_tui.tui.drawing.diff import differences, shown
from parseval_tui.tui.drawing.grid import grid_lines, natural_width
from parseval_tui.tui.drawing.targets import block_target, grid_text
from parseval_tui.tui.drawing.text import (
    TextBlock,
    fitted,
    joined,
    plain,
    score,
    side_by_side,
    wrapped,
)

_MOST_NUMBERS = 40


def page_blocks(cell: Cell, detail: PageDetail, width: int) -> Iterator[TextBlock]:
    if detail.against == "page" or cell.field not in FIELDS:
        yield TextBlock(wrapped(plain(cell.reason, "bad"), width))
        yield _titles(width, detail.against)
        yield from (_texts(cell, pair, width) for pair in detail.text)
        return
    if cell.reason and not cell.failed and cell.reason not in ("invented", "differs from the gold"):
        yield TextBlock(wrapped(plain(cell.reason, "bad"), width))
    if cell.field == "reading_order":
        yield from _order(cell, detail, width)
    elif cell.field in ("table", "table_teds"):
        yield from (_tables(cell, pair, width) for pair in detail.tables)
    elif cell.field == "numbers":
        yield from _numbers(cell, detail, width)
    else:
        yield _titles(width)
        pairs = detail.formulas if cell.field == "display_formula" else detail.text
        yield from (_texts(cell, pair, width) for pair in pairs)


def _half(width: int) -> int:
    return (width - 3) // 2


def _titles(width: int, against: str = "gold") -> TextBlock:
    return TextBlock(
        side_by_side([plain(against, "gold")], [plain("output", "output")], _half(width))
    )


def _heading(value: float, status: str, width: int) -> Text:
    mark = ("✓", "good") if value >= 1 else ("✗", "bad")
    said = "" if status == "matched" else status
    line = joined(mark, score(value), (said, "bad"), gap=" ")
    return joined(line, (f" {'┄' * (width - line.cell_len - 1)}", "faint"))


def _texts(cell: Cell, pair: BlockPair, width: int) -> TextBlock:
    gold, output = (side.raw.strip() if side else "" for side in (pair.gold, pair.output))
    texts = Text(shown(gold, lines=True)), Text(shown(output, lines=True))
    if pair.score < 1 and gold and output:
        texts = differences(gold, output, prose=True)
    elif pair.score < 1:
        texts[0].stylize("gold")
        texts[1].stylize("output")
    half = _half(width)
    lines = side_by_side(wrapped(texts[0], half), wrapped(texts[1], half), half)
    heading = _heading(pair.score, pair.status, width)
    return TextBlock([heading, *lines], block_target(cell, gold, pair.box, "" if gold else output))


def _tables(cell: Cell, pair: TablePair, width: int) -> TextBlock:
    sides = (("gold", pair.gold, "lost"), ("output", pair.output, "added"))
    beside = all(grid and natural_width(grid) <= _half(width) * 1.2 for _, grid, _ in sides)
    room = _half(width) if beside else width
    gold, output = (
        [plain(name, name), *grid_lines(grid, room, look)] if grid else []
        for name, grid, look in sides
    )
    is_teds = cell.field == "table_teds"
    heading = _heading(pair.teds if is_teds else pair.score, pair.status, width)
    lines = side_by_side(gold, output, room) if beside else [*gold, *output]
    return TextBlock([heading, *lines], block_target(cell, grid_text(pair.gold), pair.box))


def _order(cell: Cell, detail: PageDetail, width: int) -> Iterator[TextBlock]:
    gold, output = detail.order.gold, detail.order.output
    numbers = [[entry.number for entry in side] for side in (gold, output)]
    runs = LCSseq.opcodes(*numbers).as_matching_blocks()
    in_order = {number for run in runs for number in numbers[0][run.a : run.a + run.size]}
    given = set(numbers[1])

    def number(entry: OrderEntry, look: str) -> Text:
        return Text.assemble((str(entry.number), "muted" if entry.number in in_order else look))

    def line(entry: OrderEntry | None, look: str) -> list[Text]:
        if entry is None:
            return []
        status = "" if entry.number in in_order else "moved" if entry.number in given else "missed"
        words = " ".join(entry.text[:300].split())
        return [joined(fitted(number(entry, look), 3, right=True), (status, "bad"), words, gap=" ")]

    for name, side, look in (("gold", gold, "lost"), ("output", output, "added")):
        sequence = Text(" ").join(number(entry, look) for entry in side)
        yield TextBlock(wrapped(sequence, width, plain(f"{name:7}", name)))
    yield TextBlock([Text()])
    yield _titles(width)
    for left, right in zip_longest(gold, output):
        lines = side_by_side(line(left, "lost"), line(right, "added"), _half(width))
        yield TextBlock(lines, block_target(cell, (left or right).text, (left or right).box))


def _numbers(cell: Cell, detail: PageDetail, width: int) -> Iterator[TextBlock]:
    numbers = detail.numbers
    yield TextBlock([joined((f"{'matched':9}", "muted"), f"{numbers.matched:,}")])
    for name, listed in (("missed", numbers.missed), ("invented", numbers.invented)):
        if listed:
            yield TextBlock(wrapped(_figures(listed), width, plain(f"{name:9}", "muted")))
    changed = {figure.strip("-()%") for figure in (*numbers.missed, *numbers.invented)}
    changed = set(sorted(changed)[: 5 * _MOST_NUMBERS])

    def has_one(pair: BlockPair | TablePair) -> bool:
        sides = [side.raw for side in (pair.gold, pair.output) if side]
        return pair.score < 1 and any(figure in raw for raw in sides for figure in changed)

    yield from (_texts(cell, p, width) for p in (*detail.text, *detail.formulas) if has_one(p))
    yield from (_tables(cell, pair, width) for pair in detail.tables if has_one(pair))


def _figures(listed: Sequence[str]) -> Text:
    more = f"and {len(listed) - _MOST_NUMBERS:,} more" if len(listed) > _MOST_NUMBERS else ""
    return joined(*((figure, "figure") for figure in listed[:_MOST_NUMBERS]), more, gap=" ")
