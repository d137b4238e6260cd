"""CSV and TSV as spreadsheets and shells save them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from parseval_tui.datasets.entries import Entry, composed
from parseval_tui.datasets.limits import HEADER_SEARCH_ROWS, MAX_RECORD_CHARS
from parseval_tui.datasets.spreadsheet_values import settle_decimal_commas
from parseval_tui.datasets.tables import Names, Row, header_position, likely_header, table_entries
from parseval_tui.errors import InputError

_SEPARATORS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t ]*(?=\n|$)', re.IGNORECASE)
_SPACE_AFTER_QUOTE = "expected after"


def read_delimited(text: str, path: Path, names: Names) -> list[Entry]:
    rows, separator = delimited_rows(text, path, names)
    entries = table_entries(rows, path, names)
    if entries:
        _mark_short_rows(entries, rows, names, is_ended=text.endswith("\n"))
        if separator == ";":
            settle_decimal_commas(entries, names.id_key)
    return entries


def _mark_short_rows(
    entries: list[Entry], rows: list[Row], names: Names, *, is_ended: bool
) -> None:
    """Some writers leave out a row's last empty cells, but not all of its separators."""
    header = rows[header_position(rows, names) or 0][1]
    widths = {line: len(cells) for line, cells in rows}
    for entry in entries:
        width = widths[entry.line or 0]
        if width == 1 and any(header[1:]):
            entry.flaw = "the row has no separator, so it seems to be a note and not an item"
        elif entry is entries[-1] and not is_ended and any(header[width:]):
            entry.flaw = "the last row has too few cells, so the file seems to be cut off"


def delimited_rows(text: str, path: Path, names: Names) -> tuple[list[Row], str]:
    """The rows that are not empty, and the separator."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_CHARS))
    if told := _SEP_LINE.match(text):
        text, separator = text[told.end() :], told[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate, path, names))
    try:
        return list(_rows(text, separator, path, strict=True)), separator
    except InputError as error:
        # Padding after a closing quote does no harm. A quote left open would swallow rows.
        if _SPACE_AFTER_QUOTE not in error.cause:
            raise
        unpadded = re.sub(f'" +(?={re.escape(separator)}|\n|$)', '"', text)
        return list(_rows(unpadded, separator, path, strict=True)), separator


def _fit(text: str, separator: str, path: Path, names: Names) -> tuple[bool, int]:
    """Whether this separator gives a header with an id column, and how many columns."""
    head = text[: 4 * 2**20]
    rows = list(islice(_rows(head, separator, path, strict=False), HEADER_SEARCH_ROWS))
    if not rows:
        return False, 0
    position = header_position(rows, names)
    header = likely_header(rows) if position is None else rows[position]
    return position is not None, len(header[1])


def _rows(text: str, separator: str, path: Path, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
    )
    line = 1
    try:
        for texts in reader:
            cells = [composed(cell.strip()) or None for cell in texts]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"the row cannot be read ({error})",
            'Close the quote that opens a cell, and write a quote inside it twice: "5"" disk".',
            path,
            line,
        ) from None
