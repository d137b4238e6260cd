"""A cell that changed between two sides: gold, A and B."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from rich.text import Text

from parseval_tui.analysis.comparison import ChangedCell
from parseval_tui.analysis.output_pairs import OutputPair
from parseval_tui.tasks.cells import Cell
from parseval_tui.tui.drawing.cell import cell_blocks, is_long
from parseval_tui.tui.drawing.diff import differences
from parseval_tui.tui.drawing.parts import sides
from parseval_tui.tui.drawing.text import (
    TextBlock,
    fitted,
    joined,
    plain,
    rule,
    shortened,
    side_by_side,
    widest,
    wrapped,
)
from parseval_tui.tui.drawing.verdicts import symbol
from parseval_tui.wording import score_text

CellPair = tuple[Cell | None, Cell | None]


def is_gain(change: ChangedCell) -> bool:
    return change.change in ("fixed", "better")


def wrong_side(change: ChangedCell) -> int:
    """0 for A and 1 for B."""
    return 0 if is_gain(change) else 1


def sides_line(a: str, b: str) -> Text:
    return joined((" A ", "accent"), (a, "strong"), ("  B ", "accent"), (b, "strong"))


def change_line(change: ChangedCell, width: int) -> Text:
    mark, look = ("✓", "good") if is_gain(change) else ("✗", "bad")
    scores = f" {score_text(change.a):>5} → {score_text(change.b):>5}" if width > 50 else ""
    room = width - 9 - len(scores)
    field = shortened(change.field, max(room // 2, room - len(change.id) - 1))
    subject = joined(shortened(change.id, room - len(field) - 1), " ", (field, "muted"))
    return joined((f"{mark} {change.change:7}", look), fitted(subject, room), (scores, "muted"))


def pair_blocks(
    names: Sequence[str], pair: CellPair, wrong: int, width: int
) -> Iterator[TextBlock]:
    """Lists, rows and pages are drawn once for each side, the wrong one first."""
    first = pair[wrong] or pair[1 - wrong]
    if first and not any(cell and is_long(cell) for cell in pair):
        yield from _values(names, pair, first, width)
        return
    for side in (wrong, 1 - wrong):
        cell, title = pair[side], joined((f"{'AB'[side]} ", "accent"), (names[side], "strong"))
        note = joined(symbol(cell.verdict), " ", score_text(cell.score)) if cell else ""
        yield TextBlock([rule(title, width, note)])
        yield from cell_blocks(cell, width) if cell else [TextBlock([plain("(no row)", "muted")])]


def _values(names: Sequence[str], pair: CellPair, wrong: Cell, width: int) -> Iterator[TextBlock]:
    room = min(widest(names, 4) + 3, width // 4)
    yield TextBlock(wrapped(sides(wrong)[0], width, fitted(plain("gold", "gold"), room + 2)))
    for letter, name, cell in zip("AB", names, pair, strict=True):
        label = fitted(joined((f"{letter} ", "accent"), (name, "output")), room - 1)
        if cell:
            yield TextBlock(
                wrapped(sides(cell)[1], width, joined(label, " ", symbol(cell.verdict), " "))
            )
    if wrong.reason:
        lead = fitted(plain("error" if wrong.failed else "why", "muted"), room + 2)
        yield TextBlock(wrapped(plain(wrong.reason[:600], "bad"), width, lead))


def output_blocks(names: Sequence[str], pair: OutputPair, width: int) -> Iterator[TextBlock]:
    """The lines that differ, with two on either side."""
    half = (width - 3) // 2
    titles = ([joined((f"{'AB'[n]} ", "accent"), (name, "strong"))] for n, name in enumerate(names))
    yield TextBlock([rule(pair.id, width), *side_by_side(next(titles), next(titles), half)])
    for number, group in enumerate(SequenceMatcher(None, pair.a, pair.b).get_grouped_opcodes(2)):
        if number:
            yield TextBlock([plain("┄" * width, "faint")])
        for tag, start, end, first, last in group:
            left, right = differences(
                "\n".join(pair.a[start:end]), "\n".join(pair.b[first:last]), prose=True
            )
            lead = plain("  ") if tag == "equal" else plain("≠ ", "doubt")
            lines = wrapped(left, half, lead), wrapped(right, half, lead)
            yield TextBlock(side_by_side(*lines, half))
