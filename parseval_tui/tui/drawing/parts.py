"""Lists and rows, gold against output. The cursor stops on all that a verdict can address."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rich.text import Text

from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.row_names import row_names
from parseval_tui.tui.drawing.diff import differences, shown
from parseval_tui.tui.drawing.targets import part_target
from parseval_tui.tui.drawing.text import (
    TextBlock,
    fitted,
    joined,
    plain,
    shared_out,
    shortened,
    side_by_side,
    value_text,
    widest,
    wrapped,
)
from parseval_tui.tui.drawing.verdicts import given, is_fault, symbol
from parseval_tui.wording import NOTHING

_IN_ORDER_UP_TO = 8
"""A longer list has its wrong entries first, each with its position."""
_MEASURED_ROWS = 200
_NOTE = 10
_LEAST_COLUMN = 12
_MOST_LINES = 12


def part_blocks(
    cell: Cell, parts: Sequence[Part], width: int, indent: int = 0
) -> Iterator[TextBlock]:
    is_table = any(p.parts and isinstance(p.gold or p.output, dict) for p in parts)
    blocks = (_rows if is_table else _entries)(cell, parts, width - indent)
    for block in blocks:
        lines = [Text.assemble(" " * indent, line) for line in block.lines]
        yield TextBlock(lines, block.target, block.part)


def sides(part: Part | Cell) -> tuple[Text, Text]:
    """Gold and output, with their differences marked if the machine found any."""
    gold, output = value_text(part.gold), value_text(part.output)
    is_moved = isinstance(part, Part) and part.status == "moved"
    if gold and output and is_fault(part.machine) and not is_moved:
        return differences(gold, output)
    nothing = plain(NOTHING, "muted")
    return Text(shown(gold)) if gold else nothing, Text(shown(output)) if output else nothing


def _entries(cell: Cell, parts: Sequence[Part], width: int) -> Iterator[TextBlock]:
    is_column = cell.type == "column" and parts is cell.parts
    names = row_names(cell) if is_column else {}
    labels = [names.get(part.address) or str(n) for n, part in enumerate(parts, 1)]
    values = [value_text(v) for part in parts[:_MEASURED_ROWS] for v in (part.gold, part.output)]
    room = min(widest(labels), max(width // 4, width - 2 * widest(values, 9) - _NOTE - 18))
    half = max(min(widest(values, 9), (width - room - 6) // 2), 4)
    titles = side_by_side([plain("gold", "gold")], [plain("output", "output")], half)
    yield TextBlock([joined(" " * (room + 3), titles[0])])
    entries = list(zip(labels, parts, strict=True))
    if is_column or len(parts) > _IN_ORDER_UP_TO:
        entries.sort(key=lambda entry: not is_fault(entry[1].machine))
    for label, part in entries:
        name = joined(fitted(plain(label, "muted"), room), " ")
        if part.parts:
            yield from _nested(cell, part, label, width)
        else:
            lines = _pair(part, joined(symbol(part.verdict), " ", name), half, width)
            yield TextBlock(lines, part_target(cell, part), part)


def _pair(part: Part, lead: Text, half: int, width: int) -> list[Text]:
    gold, output = (wrapped(side, half)[:_MOST_LINES] for side in sides(part))
    indent = " " * lead.cell_len
    lines = [
        Text.assemble(indent if n else lead, line)
        for n, line in enumerate(side_by_side(gold, output, half))
    ]
    if note := _note(part):
        first = lines[0].copy()
        first.rstrip()
        if lines[0].cell_len + note.cell_len + 2 <= width:
            lines[0] = joined(lines[0], "  ", note)
        elif first.cell_len + note.cell_len + 2 <= width:
            lines[0] = joined(fitted(first, width - note.cell_len), note)
        else:
            lines += wrapped(note, width, indent)
    return lines


def _note(part: Part) -> Text:
    status = "" if part.status == "matched" else part.status
    reason = "" if part.reason in (status, "missing", "invented") else part.reason
    said = ": ".join(filter(None, (status, reason))) or part.reason
    return joined(given(part), (said, "bad" if is_fault(part.verdict) else "muted"), gap=" ")


def _rows(cell: Cell, rows: Sequence[Part], width: int) -> Iterator[TextBlock]:
    rows = sorted(rows, key=lambda row: not is_fault(row.machine))
    needs: dict[str, int] = {}
    for row in rows[:_MEASURED_ROWS]:
        for part in row.parts:
            if texts := [_brief(part, v) for v in (part.gold, part.output) if v is not None]:
                needs[part.field] = widest(texts, needs.get(part.field, len(_column(part, row))))
    widths = _widths(rows[:_MEASURED_ROWS], needs, width - _NOTE - 4)
    names = list(widths)
    titles = [fitted(name.removeprefix(f"{rows[0].field}."), widths[name]) for name in names]
    more = f"+{len(needs) - len(names)} more" if len(needs) > len(names) else ""
    yield TextBlock([Text(joined("   ", *titles, more, gap=" ").plain, "muted")])
    for row in rows:
        lines = _row_lines(row, widths)
        if row.status in ("missed", "invented", "duplicate"):
            lines += _unshown(row, widths, width)
        yield TextBlock(lines, part_target(cell, row), row)
        faults = [part for part in row.parts if is_fault(part.machine)]
        if row.status in ("matched", "moved"):
            yield from _row_cells(cell, row, faults, width)


def _widths(rows: Sequence[Part], needs: dict[str, int], room: int) -> dict[str, int]:
    """Where not all columns fit: one that names the row, the wrong ones, then those that vary."""
    if sum(needs.values()) + len(needs) <= room:
        return needs
    texts: defaultdict[str, set[str]] = defaultdict(set)
    faults: Counter[str] = Counter()
    for row in rows:
        for part in row.parts:
            texts[part.field].add(_brief(part, part.output if part.gold is None else part.gold))
            faults[part.field] += row.status in ("matched", "moved") and is_fault(part.machine)

    def telling(name: str) -> int:
        return sum(1 + 3 * any(map(str.isalpha, text)) for text in texts[name])

    varied = [name for name in needs if len(texts[name]) > 1 or len(rows) == 1]
    wrong = sorted((name for name in needs if faults[name]), key=lambda name: -faults[name])
    naming = sorted(varied, key=telling, reverse=True)[:1]
    kept: list[str] = []
    for name in dict.fromkeys([*wrong[:1], *naming, *wrong, *varied] or needs):
        if not kept or sum(min(needs[n], _LEAST_COLUMN) + 1 for n in (*kept, name)) <= room:
            kept.append(name)
    names = [name for name in needs if name in kept]
    widths = shared_out([needs[name] for name in names], room - len(names))
    return dict(zip(names, widths, strict=True))


def _row_lines(row: Part, widths: dict[str, int]) -> list[Text]:
    cells = {part.field: part for part in row.parts}

    def line(side: str) -> Text:
        texts = []
        for name, width in widths.items():
            part = cells.get(name)
            text = plain(_brief(part, getattr(part, side)) if part else "")
            if part and row.status == "matched" and is_fault(part.verdict):
                text.stylize("lost" if side == "gold" else "added")
            texts.append(fitted(text, width))
        return Text(" ").join(texts) if row.parts else plain(value_text(getattr(row, side)))

    mark, status = symbol(row.verdict), "" if row.status == "matched" else row.status
    note = given(row) or plain(status, "bad")
    if not is_fault(row.machine):
        return [joined(mark, "   ", line("gold"), " ", note)]
    gold, output = joined((" G ", "gold"), line("gold")), joined((" O ", "output"), line("output"))
    if row.status in ("missed", "invented", "duplicate"):
        return [joined(mark, gold if row.status == "missed" else output, " ", note)]
    return [joined(mark, gold, " ", note), joined(" ", output)]


def _unshown(row: Part, widths: dict[str, int], width: int) -> list[Text]:
    """The values of a row with no partner that the grid cuts or has no column for."""
    side = "gold" if row.status == "missed" else "output"
    values = [(part, _brief(part, getattr(part, side))) for part in row.parts]
    pieces = [
        joined((f"{_column(part, row)} ", "muted"), text)
        for part, text in values
        if widest([text]) > widths.get(part.field, 0)
    ]
    return wrapped(joined(*pieces, gap="  "), width, "    ")[:_MOST_LINES] if pieces else []


def _row_cells(cell: Cell, row: Part, faults: Sequence[Part], width: int) -> Iterator[TextBlock]:
    room = min(widest(_column(part, row) for part in faults), width // 4)
    values = [value_text(v) for part in faults if not part.parts for v in (part.gold, part.output)]
    half = max(min(widest(values, 9), (width - room - 10) // 2), 4)
    for part in faults:
        if part.parts:
            yield from _nested(cell, part, _column(part, row), width)
        else:
            name = fitted(shortened(_column(part, row), room), room + 1)
            lead = joined("    ", symbol(part.verdict), " ", name)
            yield TextBlock(_pair(part, lead, half, width), part_target(cell, part, row), part)


def _nested(cell: Cell, part: Part, label: str, width: int) -> Iterator[TextBlock]:
    line = joined("   ", symbol(part.verdict), label, _note(part), gap=" ")
    yield TextBlock([line], part_target(cell, part), part)
    if is_fault(part.machine):
        yield from part_blocks(cell, part.parts, width, 6 if width > 40 else 1)


def _column(part: Part, row: Part) -> str:
    return part.field.removeprefix(f"{row.field}.")


def _brief(part: Part, value: object) -> str:
    return f"({len(value)})" if part.parts and isinstance(value, list) else value_text(value)[:200]
