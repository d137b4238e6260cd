"""Changes cells inside CSV text. Every other cell keeps its quotes and padding."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from parseval_tui.datasets.rewriting.json_text import JsonStyle, with_value
from parseval_tui.jsonio import Json, dumps
from parseval_tui.textio import guarded

_LINE_START = re.compile(r"(?:\r\n|\r|\n|^)\ufeff?")


@dataclass(frozen=True, slots=True)
class CsvText:
    text: str
    separator: str
    starts: tuple[int, ...]
    """Where each line starts."""
    is_guarded: bool
    """Text like a formula has an apostrophe before it, which the reader takes off again."""

    @classmethod
    def of(cls, text: str, separator: str, *, is_guarded: bool) -> "CsvText":
        starts = [found.end() for found in _LINE_START.finditer(text)]
        first = [0] if text.startswith(("\r", "\n")) else []
        return cls(text, separator, (*first, *starts), is_guarded)

    def with_cells(self, line: int, values: Mapping[int, Json]) -> tuple[int, int, str]:
        """The start and end of the row on this line, and its text with other values."""
        separator = re.escape(self.separator)
        cell = re.compile(rf'( *(?:"(?:[^"]|"")*+")?[^{separator}\r\n]*)({separator})?')
        start = self.starts[line - 1]
        cells, end = [], start
        for found in cell.finditer(self.text, start):
            cells.append(found[1])
            end = found.end()
            if not found[2]:
                break
        is_all_quoted = all(each.strip().startswith('"') for each in cells if each.strip())
        cells += [""] * (max(values) + 1 - len(cells))
        for column, value in values.items():
            cells[column] = self._cell(cells[column], value, is_all_quoted)
        return start, end, self.separator.join(cells)

    def _cell(self, old: str, value: Json, is_all_quoted: bool) -> str:
        bare = old.strip()
        is_quoted = bare.startswith('"')
        text = self._spelled(bare[1:-1].replace('""', '"') if is_quoted else bare, value)
        if is_quoted or is_all_quoted or any(mark in text for mark in f'"\r\n{self.separator}'):
            text = '"' + text.replace('"', '""') + '"'
        return old.replace(bare, text, 1) if bare else old + text

    def _spelled(self, old: str, value: Json) -> str:
        if isinstance(value, list | dict):
            style = JsonStyle.of(old)
            is_json = re.match(r'\[\s*[\[{"\d]|\{\s*"', old)
            return with_value(old, value, style) if is_json else style.spelled(value)
        if isinstance(value, Decimal) and self.separator == ";" and "." not in old:
            return str(value).replace(".", ",")
        if isinstance(value, str):
            return guarded(value) if self.is_guarded else value
        return "" if value is None else dumps(value)
