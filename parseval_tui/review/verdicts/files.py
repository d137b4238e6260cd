"""Reads a file that `export verdicts` wrote. One bad line refuses it all: that may be a reject."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path

from parseval_tui.datasets.entries import folded
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json, loads
from parseval_tui.model import Verdict
from parseval_tui.review.verdicts.names import CellNames
from parseval_tui.review.verdicts.records import COLUMNS, Records, read_line, records_of
from parseval_tui.textio import MAX_FILE_BYTES, read_text, unguarded

_KNOWN = frozenset(COLUMNS)
_CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>")
_MEND = "Mend the line, or write the file again with `parseval-tui export verdicts`."


def read_verdict_file(path: Path, names: CellNames) -> Records:
    text = read_text(path)
    is_json = text.lstrip().startswith(("{", "[", *_CONFLICT_MARKS))
    entries = []
    for number, line in _json_lines(text, path) if is_json else _csv_rows(text, path):
        try:
            entry = read_line(_with_columns(loads(line)) if is_json else line)
            entries.append(names.mended(entry) if isinstance(entry, Verdict) else entry)
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not a verdict: {error}", _MEND, path, number) from None
    return records_of(entries)


def is_csv(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def _column(name: str) -> str:
    return folded(name.replace("-", " ")).replace(" ", "_")


def _with_columns(line: Json) -> Json:
    if not isinstance(line, dict) or line.keys() <= _KNOWN:
        return line
    return {_column(key): value for key, value in line.items()}


def _json_lines(text: str, path: Path) -> Iterator[tuple[int, Json]]:
    # Not `splitlines`, which also breaks at characters that a note may hold.
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(_CONFLICT_MARKS):
            remedy = "Keep the lines of both sides, and delete the marks."
            raise InputError("a merge left a conflict here", remedy, path, number)
        if line.strip():
            yield number, line


def _csv_rows(text: str, path: Path) -> Iterator[tuple[int, Json]]:
    if not text.strip():
        return
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        header = list(map(_column, next(rows)))
        if "action" not in header:
            remedy = "Name a file that `parseval-tui export verdicts` wrote."
            raise InputError("holds no verdicts, as JSON lines or as CSV", remedy, path, 1)
        if "content" in header and "part" not in header:
            raise InputError('the column "part" is missing', _MEND, path, 1)
        if twice := [name for name in COLUMNS if header.count(name) > 1]:
            raise InputError(f'two columns are named "{twice[0]}"', _MEND, path, 1)
        for row in rows:
            if any(map(str.strip, row)):
                yield rows.line_num, dict(zip(header, map(unguarded, row), strict=True))
    except (csv.Error, ValueError):
        cause = "this row does not have the columns of the first"
        raise InputError(cause, _MEND, path, rows.line_num) from None
