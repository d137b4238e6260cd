"""The formats of a file of gold, outputs or meta. A new one is a reader and a line in the table."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.datasets.delimited import delimited_rows, read_delimited
from parseval_tui.datasets.entries import Entry
from parseval_tui.datasets.json_files import read_json
from parseval_tui.datasets.tables import Names, Row, likely_header, table_entries
from parseval_tui.errors import InputError
from parseval_tui.textio import read_text

_OTHER_TABLES = (".xls", ".xlsb", ".ods", ".numbers")
_OPENING_FENCE = re.compile(r"\s*```[\w-]*[ \t]*(?=\n)")
_OPENS_AS_JSON = re.compile(r"\s*[\[{]")


@dataclass(frozen=True, slots=True)
class InputFormat:
    read: Callable[[Path, Names], list[Entry]]
    suffixes: tuple[str, ...]
    rows: Callable[[Path, Names], list[Row]] | None = None
    """Of a table: its cells, in which `init` looks for the id column."""


def _workbook_rows(path: Path, names: Names) -> list[Row]:
    from parseval_tui.datasets.workbook import workbook_rows  # openpyxl is slow to import

    return workbook_rows(path, names)


def _parquet_entries(path: Path, _: Names) -> list[Entry]:
    from parseval_tui.datasets.parquet import read_parquet  # numpy is slow to import

    return read_parquet(path)


INPUT_FORMATS: dict[str, InputFormat] = {
    "json": InputFormat(
        lambda path, names: read_json(_text(path), path, names.id_key),
        (".json", ".jsonl", ".ndjson"),
    ),
    "csv": InputFormat(
        lambda path, names: read_delimited(_text(path), path, names),
        (".csv", ".tsv", ".tab"),
        lambda path, names: delimited_rows(_text(path), path, names)[0],
    ),
    "xlsx": InputFormat(
        lambda path, names: table_entries(_workbook_rows(path, names), path, names),
        (".xlsx", ".xlsm"),
        _workbook_rows,
    ),
    "parquet": InputFormat(_parquet_entries, (".parquet",)),
}


def read_entries(path: Path, names: Names) -> list[Entry]:
    """The lines or rows of a file, each with a JSON object as its data.

    The suffix says which format it has, or else the first character.
    """
    if form := format_of(path):
        return INPUT_FORMATS[form].read(path, names)
    if path.suffix.lower() in _OTHER_TABLES:
        raise InputError(f"{path.suffix} files are not read", "Save it as xlsx or CSV.", path)
    text = _text(path)  # Once only: it may be a pipe.
    if _OPENS_AS_JSON.match(text):
        return read_json(text, path, names.id_key)
    return read_delimited(text, path, names)


def format_of(path: Path) -> str | None:
    suffix = path.suffix.lower()
    return next((name for name, form in INPUT_FORMATS.items() if suffix in form.suffixes), None)


def data_suffixes() -> tuple[str, ...]:
    return tuple(suffix for form in INPUT_FORMATS.values() for suffix in form.suffixes)


def is_table(path: Path | None) -> bool:
    form = format_of(path) if path else None
    return form is not None and INPUT_FORMATS[form].rows is not None


def column_names(path: Path) -> list[str]:
    """The header of a table whose id column is not known yet."""
    read = INPUT_FORMATS[format_of(path) or "csv"].rows
    rows = read(path, Names("id")) if read else []
    return [str(cell) for cell in likely_header(rows)[1] if cell is not None] if rows else []


def _text(path: Path) -> str:
    """With one kind of line end, and without the fence that a copy from a chat brings along."""
    text = read_text(path)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\n\ufeff" in text:  # files that were joined keep their byte-order marks
        text = text.replace("\n\ufeff", "\n")
    if (fence := _OPENING_FENCE.match(text)) and text.rstrip().endswith("\n```"):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text
