"""A page's tables as cells that know their neighbours and headings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from parseval_tui.tasks.markdown.html_tree import spans, tokens, unescaped
from parseval_tui.tasks.markdown.limits import MAX_TABLE_CELLS, check_size
from parseval_tui.tasks.markdown.tables import MAX_COLSPAN, Rows, TableCell, inside_pipes

_MOST_SLOTS = 10 * MAX_TABLE_CELLS
_MOST_NESTED = 8
_TOWARDS = {"top_heading": "up", "left_heading": "left"}


class WrittenCell(NamedTuple):
    cell: TableCell
    is_heading: bool


class LinkedTable:
    """Cells are known by their place in `texts`."""

    def __init__(self, rows: Sequence[Sequence[WrittenCell]], *, is_html: bool) -> None:
        self.is_html = is_html
        self.texts = [each.cell.text for row in rows for each in row]
        self._is_heading = [each.is_heading for row in rows for each in row]
        self._beside: defaultdict[tuple[int, str], set[int]] = defaultdict(set)
        across: defaultdict[int, list[int]] = defaultdict(list)
        down: defaultdict[int, list[int]] = defaultdict(list)
        for (top, left), cell in sorted(_slots(rows).items()):
            across[top].append(cell)
            down[left].append(cell)
        for lines, back, on in ((across, "left", "right"), (down, "up", "down")):
            for first, second in (pair for line in lines.values() for pair in pairwise(line)):
                if first != second:
                    self._beside[first, on].add(second)
                    self._beside[second, back].add(first)

    def related(self, cell: int, relation: str) -> list[int]:
        if relation not in _TOWARDS:
            return sorted(self._beside[cell, relation])
        way, reached, waiting = _TOWARDS[relation], {cell}, [cell]
        while waiting:
            further = self._beside[waiting.pop(), way] - reached
            reached |= further
            waiting += further
        others = sorted(reached - {cell})
        headings = [each for each in others if self._is_heading[each]]
        return headings or [each for each in others if not self._beside[each, way]]


def _slots(rows: Sequence[Sequence[WrittenCell]]) -> dict[tuple[int, int], int]:
    """By row and column, the cell that covers it."""
    slots: dict[tuple[int, int], int] = {}
    number = covered = 0
    for top, row in enumerate(rows):
        left = 0
        for (_, colspan, rowspan), _ in row:
            while (top, left) in slots:
                left += 1
            width = min(colspan or 1, MAX_COLSPAN)
            bottom = min(top + rowspan, len(rows)) if rowspan else len(rows)
            covered += width * (bottom - top)
            check_size("output", covered, _MOST_SLOTS, "places in a table")
            for column in range(left, left + width):
                slots.update(((each, column), number) for each in range(top, bottom))
            left, number = left + width, number + 1
    return slots


def plain_table(rows: Rows) -> LinkedTable:
    """Its first row and column are the headings."""
    written = [
        [WrittenCell(cell, not (top and left)) for left, cell in enumerate(row)]
        for top, row in enumerate(rows)
    ]
    return LinkedTable(written, is_html=False)


def pipe_tables(markdown: str) -> Iterator[LinkedTable]:
    """As the benchmark reads them: any two lines in a row that have a pipe."""
    for has_pipe, run in groupby(markdown.split("\n"), lambda line: "|" in line):
        lines = list(run)
        if has_pipe and len(lines) > 1:
            yield plain_table([_split(line) for line in lines if line.strip().strip("-:| ")])


def _split(line: str) -> list[TableCell]:
    cells = [cell.strip() for cell in line.split("|")]
    return [TableCell(cell) for cell in inside_pipes(cells)]


@dataclass(slots=True)
class _OpenTable:
    rows: list[list[WrittenCell]] = field(default_factory=list)
    in_head: bool = False
    in_row: bool = False
    cell: WrittenCell | None = None
    pieces: list[str] = field(default_factory=list)

    def take(self, tag: str, opens: bool, attributes: str) -> None:
        self.end_cell()
        is_cell = tag in ("td", "th")
        if opens and (tag == "tr" or (is_cell and not self.in_row)):
            self.rows.append([])
        if is_cell and opens:
            self.in_row = True
            self.cell = WrittenCell(TableCell("", *spans(attributes)), tag == "th" or self.in_head)
        elif tag == "tr":
            self.in_row = opens
        elif not is_cell:
            self.in_head, self.in_row = opens and tag == "thead", False

    def end_cell(self) -> None:
        if self.cell:
            written = self.cell.cell._replace(text="".join(self.pieces).strip())
            self.rows[-1].append(self.cell._replace(cell=written))
        self.cell, self.pieces = None, []

    def closed(self) -> LinkedTable:
        self.end_cell()
        return LinkedTable(self.rows, is_html=True)


def html_tables(markdown: str, *, keep_markup: bool = False) -> Iterator[LinkedTable]:
    """One inside another is a table of its own, and text of the cell around it."""
    opened: list[_OpenTable] = []
    for kind, value, attributes in tokens(markdown):
        text = ""
        if kind == "text":
            text = value if keep_markup else unescaped(value)
        elif value == "table":
            if kind == "open" and len(opened) < _MOST_NESTED:
                opened.append(_OpenTable())
            elif kind == "close" and opened:
                yield opened.pop().closed()
        elif value in ("td", "th", "tr", "thead", "tbody", "tfoot") and opened:
            opened[-1].take(value, kind == "open", attributes)
        elif value == "br":
            text = "\n"
        elif keep_markup and kind != "comment":
            text = f"<{value}{attributes}>" if kind == "open" else f"</{value}>"
        for table in opened:
            table.pieces.append(text)
    yield from (table.closed() for table in opened)
