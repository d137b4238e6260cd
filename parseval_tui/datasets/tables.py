"""Rows of cells, from any kind of table, into entries: the header, and what is not an item."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.datasets.checked_json import UnreadableError, parse
from parseval_tui.datasets.entries import Entry, folded
from parseval_tui.datasets.limits import HEADER_SEARCH_ROWS, MAX_COLUMNS
from parseval_tui.errors import InputError, suggest
from parseval_tui.jsonio import Json
from parseval_tui.textio import unguarded

OWN_EXPORTS = frozenset({"exported_from", "verified"})
"""Columns that show a table to be ours, with an apostrophe before text like a formula."""
_TOTALS = re.compile(r"(grand |sub-?)?totals?:?|sum:?|summe:?|gesamt:?|average:?")

Row = tuple[int, list[Json]]
"""A line number and its cells. An empty cell is None."""


@dataclass(frozen=True, slots=True)
class Names:
    """The names that a table's header is matched to."""

    id_key: str
    known: Collection[str] = ()

    def spelled(self, header: str) -> str:
        """A known name that differs from the header only in case and padding; else the header."""
        names = (self.id_key, "id", *self.known)
        if header in names:
            return header
        return next((name for name in names if folded(name) == folded(header)), header)


def header_position(rows: Sequence[Row], names: Names) -> int | None:
    """Of the first rows that name the id column, the one most like a header."""
    ids = {folded(names.id_key), "id"}
    known = ids | {folded(name) for name in names.known}
    ranked = []
    for position, (_, cells) in enumerate(rows[:HEADER_SEARCH_ROWS]):
        texts = {folded(cell) for cell in cells if isinstance(cell, str)}
        if texts & ids:
            ranked.append((len(texts & known), _width(cells), -position))
    return -max(ranked)[2] if ranked else None


def likely_header(rows: Sequence[Row]) -> Row:
    """The first of the widest rows: a title has fewer cells."""
    return max(rows[:HEADER_SEARCH_ROWS], key=lambda row: _width(row[1]))


def table_entries(rows: Sequence[Row], path: Path, names: Names) -> list[Entry]:
    """An entry for each row below the header. `rows` has no empty ones."""
    if not rows:
        return []
    position = header_position(rows, names)
    if position is None:
        line, cells = likely_header(rows)
        advice = suggest(names.id_key, (str(cell) for cell in cells if cell is not None))
        raise InputError(
            f'the table has no column "{names.id_key}"',
            f"Add it, or set id_key to the column that holds the id. {advice}",
            path,
            line,
        )
    header = rows[position]
    columns = _columns(header, path, names)
    # Files that were joined repeat their header.
    body = [row for row in rows[position + 1 :] if row[1] != header[1]]
    if OWN_EXPORTS.intersection(columns):
        body = [(n, [unguarded(c) if isinstance(c, str) else c for c in row]) for n, row in body]
    entries = [_entry(row, columns, path) for row in body]
    if entries:
        _refuse_totals(entries[-1], names.id_key)
    return entries


def cell_value(cell: Json) -> Json:
    """A cell that holds a JSON list or record, parsed. Any other cell as it is."""
    if isinstance(cell, str) and cell[:1] + cell[-1:] in ("[]", "{}"):
        try:
            return parse(cell)
        except UnreadableError as error:
            # `[sic]` is a text, but what opens as rows or a record was meant as JSON.
            if re.match(r"""\[\s*[\[{"']|\{\s*["']""", cell):
                raise UnreadableError(f"the cell {cell[:30]!r}…: {error}") from None
    return cell


def _width(cells: Sequence[Json]) -> int:
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1] is not None), 0)


def _columns(header: Row, path: Path, names: Names) -> list[str | None]:
    line, cells = header
    if _width(cells) > MAX_COLUMNS:
        cause = f"the table has more than {MAX_COLUMNS:,} columns"
        raise InputError(cause, "Give each item a row, not a column.", path, line)
    columns = [None if cell is None else names.spelled(str(cell)) for cell in cells]
    seen: set[str] = set()
    for column in filter(None, columns):
        if column in seen:
            raise InputError(f'two columns are named "{column}"', "Rename one.", path, line)
        seen.add(column)
    return columns


def _entry(row: Row, columns: Sequence[str | None], path: Path) -> Entry:
    line, cells = row
    cells = cells + [None] * (len(columns) - len(cells))
    data = dict(zip(columns, cells, strict=False))
    entry = Entry(data, path, line, tabular=True)
    if None in data or len(cells) > len(columns):
        data.pop(None, None)
        # The first column may go unnamed: pandas and R put their row numbers there.
        for number, cell in enumerate(cells[1:], 1):
            if cell is not None and (number >= len(columns) or columns[number] is None):
                raise entry.error(
                    f"column {number + 1} holds {str(cell)[:40]!r} but has no name in the header",
                    "Name the column. If a value holds the separator, put the value in quotes.",
                )
    return entry


def _refuse_totals(last: Entry, id_key: str) -> None:
    label = last.data.get(id_key, last.data.get("id"))
    if isinstance(label, str) and _TOTALS.fullmatch(folded(label)):
        raise last.error(f'the last row, "{label}", is a row of totals', "Delete it.")
