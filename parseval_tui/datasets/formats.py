"""Which reader a file needs."""

import re
from pathlib import Path

from parseval_tui.datasets.entries import Entry
from parseval_tui.datasets.json_files import read_json
from parseval_tui.datasets.tables import TABLE_SUFFIXES, Names, likely_header, table_entries
from parseval_tui.errors import InputError
from parseval_tui.textio import read_text

JSON_SUFFIXES = frozenset({".json", ".jsonl", ".ndjson"})
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_OTHER_TABLES = (".xls", ".xlsb", ".ods", ".numbers", ".parquet")
_OPENING_FENCE = re.compile(r"\s*```[\w-]*[ \t]*(?=\n)")
_OPENS_AS_JSON = re.compile(r"\s*[\[{]")


def read_entries(path: Path, names: Names) -> list[Entry]:
    """The lines or rows of a file, each with a JSON object as its data."""
    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        from parseval_tui.datasets.workbook import workbook_rows

        return table_entries(workbook_rows(path, names), path, names)
    text = _text(path)
    if _is_json(path, text):
        return read_json(text, path, names.id_key)
    from parseval_tui.datasets.delimited import read_delimited

    return read_delimited(text, path, names)


def column_names(path: Path) -> list[str]:
    """The header of a table whose id column is not known yet."""
    from parseval_tui.datasets.delimited import delimited_rows

    if path.suffix.lower() in _WORKBOOK_SUFFIXES:
        from parseval_tui.datasets.workbook import workbook_rows

        rows = workbook_rows(path, Names("id"))
    else:
        rows = delimited_rows(_text(path), path, Names("id"))[0]
    return [str(cell) for cell in likely_header(rows)[1] if cell is not None] if rows else []


def _is_json(path: Path, text: str) -> bool:
    suffix = path.suffix.lower()
    return suffix in JSON_SUFFIXES or (
        suffix not in TABLE_SUFFIXES and bool(_OPENS_AS_JSON.match(text))
    )


def _text(path: Path) -> str:
    """With one kind of line end, and without the fence that a copy from a chat brings along."""
    if path.suffix.lower() in _OTHER_TABLES:
        raise InputError(f"{path.suffix} files are not read", "Save it as xlsx or CSV.", path)
    text = read_text(path)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\n\ufeff" in text:  # files that were joined keep their byte-order marks
        text = text.replace("\n\ufeff", "\n")
    if (fence := _OPENING_FENCE.match(text)) and text.rstrip().endswith("\n```"):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text
