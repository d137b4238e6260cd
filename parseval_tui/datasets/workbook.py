"""An xlsx workbook's table, with each cell as its reader sees it."""

import datetime
import re
import warnings
import zipfile
from contextlib import closing
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils import range_boundaries

from parseval_tui.datasets.entries import composed
from parseval_tui.datasets.limits import MAX_SHEET_ROWS, MAX_WORKBOOK_BYTES, MEBIBYTE
from parseval_tui.datasets.tables import Names, Row, header_position
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json

_LITERALS = re.compile(r'"[^"]*"|\\.|\[[^]]*\]')
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_ROW_NUMBER = re.compile(rb"""<(?:\w+:)?row\b[^<>]*?\sr=["'](-?\d+)""")
_FORMULA = re.compile(rb"<(?:\w+:)?f[\s/>]")
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")


class DamagedSheetError(ValueError):
    """What no spreadsheet writes, and openpyxl lets pass."""


def workbook_rows(path: Path, names: Names) -> list[Row]:
    """The rows of the one visible sheet that has an id column, or else of the first sheet."""
    try:
        _refuse_oversized(path)
        # openpyxl warns about each feature that it would drop on saving, which we never do.
        with warnings.catch_warnings(action="ignore"):
            return _table(path, names)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror or error}", "", path) from None
    except Exception as error:  # a damaged workbook can raise nearly anything inside openpyxl
        raise InputError(
            f"this is not a readable xlsx workbook ({error})",
            "Save it again as xlsx, without a password, or as CSV.",
            path,
        ) from None


def _refuse_oversized(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            limit = MAX_WORKBOOK_BYTES // MEBIBYTE
            raise InputError(f"the workbook unpacks to over {limit} MiB", "Save it as CSV.", path)


def _table(path: Path, names: Names) -> list[Row]:
    with path.open("rb") as file, closing(_open(file, values=True)) as book:
        sheets = {
            sheet.title: _rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"
        }
    filled = [title for title, (rows, _) in sheets.items() if rows]
    tables = [title for title in filled if header_position(sheets[title][0], names) is not None]
    if len(tables) > 1:
        raise InputError(
            f"several sheets have an id column: {', '.join(tables)}",
            "Hide all but one of them, or save that one as a file of its own.",
            path,
        )
    if not filled:
        return []
    title = (tables or filled)[0]
    rows, blanks = sheets[title]
    if blanks:
        _refuse_uncalculated(path, title, blanks)
    return rows


def _open(file: Any, *, values: bool) -> Any:
    return openpyxl.load_workbook(file, read_only=True, data_only=values, keep_links=False)


def _rows(sheet: Any) -> tuple[list[Row], set[str]]:
    """The rows that are not empty, and the cells that may be formulas without a result."""
    # The streaming reader has no public way to the sheet's XML.
    with sheet._get_source() as file:
        source = file.read()
    _check_row_numbers(source)
    has_formulas = _FORMULA.search(source)
    sheet.reset_dimensions()  # some writers state a wrong size, which would cut rows off
    rows, blanks = [], set()
    for line, cells in enumerate(sheet.iter_rows(), 1):
        if line > MAX_SHEET_ROWS:
            raise DamagedSheetError(f"it has over {MAX_SHEET_ROWS:,} rows")
        values = [_seen(cell) for cell in cells]
        if any(value is not None for value in values):
            rows.append((line, values))
        if has_formulas:
            blanks |= {
                cell.coordinate
                for cell in cells
                if cell is not EMPTY_CELL and cell.value is None and cell.data_type == "n"
            }
    _fill_merged(rows, source)
    return rows, blanks


def _check_row_numbers(source: bytes) -> None:
    """openpyxl would pass over a row that is out of order without a word."""
    for previous, number in pairwise([0, *map(int, _ROW_NUMBER.findall(source))]):
        if number <= previous:
            raise DamagedSheetError(f"row {number} is out of order")


def _fill_merged(rows: list[Row], source: bytes) -> None:
    """A cell that is merged down several rows is seen in each, but saved only in the first."""
    by_line = dict(rows)
    for merged in _MERGED.findall(source):
        column, top, _, bottom = range_boundaries(merged.decode())
        if len(by_line.get(top, ())) < column:
            continue
        for line in range(top + 1, min(bottom, rows[-1][0]) + 1):
            if cells := by_line.get(line):
                cells += [None] * (column - len(cells))
                cells[column - 1] = by_line[top][column - 1]


def _refuse_uncalculated(path: Path, title: str, blanks: set[str]) -> None:
    """A script can write a formula without its result, which must not pass for an empty cell."""
    with path.open("rb") as file, closing(_open(file, values=False)) as book:
        sheet = book[title]
        sheet.reset_dimensions()
        for cell in (cell for cells in sheet.iter_rows() for cell in cells):
            if cell.data_type == "f" and cell.coordinate in blanks:
                raise InputError(
                    f"the formula in {cell.coordinate} has no saved result",
                    "Open the workbook in a spreadsheet and save it.",
                    path,
                    cell.row,
                )


def _seen(cell: Any) -> Json:
    value = cell.value
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        text = _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
        return composed(text.strip()) or None
    shown = _LITERALS.sub("", (cell.number_format or "").partition(";")[0]).lower()
    if isinstance(value, int | float):
        return _number(value, shown)
    if isinstance(value, datetime.datetime):
        if "h" in shown and value.time() != datetime.time():
            return value.isoformat(" ")
        return value.date().isoformat()
    if isinstance(value, datetime.time):
        return value.isoformat("seconds" if value.second or "s" in shown else "minutes")
    if isinstance(value, datetime.timedelta):
        return _duration(round(value.total_seconds()), shown)
    return str(value)


def _duration(seconds: int, shown: str) -> str:
    """In hours that go past 24, as a timesheet's 37:30 does."""
    minutes, rest = divmod(abs(seconds), 60)
    sign = "-" if seconds < 0 else ""
    text = f"{sign}{minutes // 60}:{minutes % 60:02}"
    return f"{text}:{rest:02}" if rest or "s" in shown else text


def _number(value: float, shown: str) -> Json:
    """The number with the zeros and the percent sign of its format. It is never rounded."""
    # A spreadsheet shows 15 digits, which hides the binary noise in 0.1 + 0.2.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if not number.is_finite():
        return number
    if "%" in shown:
        return f"{(number * 100).normalize():f}%"
    if re.fullmatch("00+", shown) and number >= 0 and number == int(number):
        return str(int(number)).zfill(len(shown))
    places = re.search(r"\.(0+)", shown)
    if places and "e" not in shown and number == Decimal(padded := f"{number:.{len(places[1])}f}"):
        return Decimal(padded)
    return int(number) if number == int(number) else number
