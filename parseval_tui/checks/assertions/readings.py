"""An output as each set of rules reads it: its text, tables and formulas, and what is a match."""

import re
import unicodedata
from functools import cached_property

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from parseval_tui.checks.assertions.assertion import AssertionRules
from parseval_tui.checks.assertions.search import occurrences
from parseval_tui.checks.assertions.tables import LinkedTable, html_tables, pipe_tables, plain_table
from parseval_tui.tasks.markdown.scanning import admit
from parseval_tui.tasks.markdown.strict.blocks import Block, read_blocks
from parseval_tui.tasks.markdown.strict.characters import squeeze
from parseval_tui.tasks.markdown.strict.inline import plain_text
from parseval_tui.tasks.markdown.strict.numbers import number_spans

_MARKUP = [
    (re.compile(pattern), kept)
    for pattern, kept in (
        (r"<br/?>", " "),
        (r"\*\*(.*?)\*\*", r"\1"),
        (r"__(.*?)__", r"\1"),
        (r"</?b>", ""),
        (r"</?i>", ""),
        (r"(\*\*|__)(.*?)\1", r"\2"),
        (r"([*_])(.*?)\1", r"\2"),
        (r"\s+", " "),
    )
]
_VARIANTS = {"'": "‘’‚", '"': "“”„", "_": "＿", "-": "\u2011\u2012–—\u2212", "\u03bc": "\u00b5"}
_PLAIN = {ord(variant): plain for plain, variants in _VARIANTS.items() for variant in variants}
_LEADING_MARK = re.compile(r"\s*(?:#{1,6}\s+|[-*+•]\s+(?=[^\W\d]))")


class OlmocrReading:
    """Raises `PageTooLarge`, here and where a part is first asked for."""

    is_strict = False

    def __init__(self, markdown: str) -> None:
        admit(markdown, "output")
        self.raw = markdown.replace("\r\n", "\n").replace("\r", "\n")

    @staticmethod
    def shown(markdown: str) -> str:
        """A piece of an output without its markup."""
        for pattern, kept in _MARKUP:
            markdown = pattern.sub(kept, markdown)
        return unicodedata.normalize("NFC", markdown).translate(_PLAIN)

    @classmethod
    def sought(cls, text: str) -> str:
        """An assertion's text, likewise."""
        return cls.shown(text)

    @cached_property
    def text(self) -> str:
        return self.shown(self.raw)

    @cached_property
    def tables(self) -> list[LinkedTable]:
        return [self._shown_table(t) for t in (*pipe_tables(self.raw), *html_tables(self.raw))]

    def displayed_formulas(self) -> list[tuple[str, ...]]:
        """The tokens of those that need no delimiters."""
        return []

    def holds(self, text: str, sought: str, edits: int, length: int = 0) -> bool:
        """`length` is that on which the edits are allowed, if not the sought text's."""
        if sought and sought in text:
            return True
        least = 1 - edits / (length or len(sought) or 1)
        return fuzz.partial_ratio(sought, text) / 100 >= least

    def starts(self, sought: str, edits: int) -> list[int]:
        return occurrences(sought, self.text, edits)

    def is_same(self, cell: str, sought: str, edits: int) -> bool:
        return fuzz.ratio(sought, cell) / 100 >= max(0.5, 1 - edits / (len(sought) or 1))

    def _shown_table(self, table: LinkedTable) -> LinkedTable:
        table.texts = list(map(self.shown, table.texts))
        return table


class StrictReading(OlmocrReading):
    is_strict = True

    @staticmethod
    def shown(markdown: str) -> str:
        return plain_text(markdown).replace("\n", " ")

    @classmethod
    def sought(cls, text: str) -> str:
        mark = _LEADING_MARK.match(text)
        return cls.shown(text[mark.end() :] if mark else text)

    @cached_property
    def blocks(self) -> list[Block]:
        return read_blocks(self.raw, "output")

    @cached_property
    def text(self) -> str:
        return " ".join(map(block_text, self.blocks))

    @cached_property
    def tables(self) -> list[LinkedTable]:
        tables: list[LinkedTable] = []
        for block in (block for block in self.blocks if block.rows):
            if block.raw[:6].lower() == "<table":
                tables += map(self._shown_table, html_tables(block.raw, keep_markup=True))
            else:
                tables.append(plain_table(block.rows))
        return tables

    def displayed_formulas(self) -> list[tuple[str, ...]]:
        return [block.tokens for block in self.blocks if block.tokens]

    def holds(self, text: str, sought: str, edits: int, length: int = 0) -> bool:
        # With a `length` both are reduced to letters and digits, and numbers have run together.
        return bool(_starts(text, sought, edits, whole_numbers=not length))

    def starts(self, sought: str, edits: int) -> list[int]:
        return _starts(self.text, sought, edits, whole_numbers=True)

    def is_same(self, cell: str, sought: str, edits: int) -> bool:
        cell, sought = squeeze(cell), squeeze(sought)
        return Levenshtein.distance(cell, sought) <= _allowed(edits, sought)


def _starts(text: str, sought: str, edits: int, *, whole_numbers: bool) -> list[int]:
    """With `whole_numbers` and no edits, 250 is not in 1,250, 250.5 or -250."""
    squeezed, sought = squeeze(text), squeeze(sought)
    if len(squeezed) < len(sought):
        return []
    edits = _allowed(edits, sought)
    starts = occurrences(sought, squeezed, edits)
    if edits or not (starts and whole_numbers and any(map(str.isdigit, sought))):
        return starts
    # Numbers are read before squeezing, which makes a dash look like a minus sign.
    text = text.replace("\n", " ")
    inner = {place for start, end in number_spans(text) for place in range(start + 1, end)}
    places = [place for place, character in enumerate(text) if character != " "]

    def cuts(place: int) -> bool:
        count = place - squeezed.count(" ", 0, place)
        return count < len(places) and places[count] in inner

    return [start for start in starts if not (cuts(start) or cuts(start + len(sought)))]


def _allowed(edits: int, sought: str) -> int:
    """At most half the length: with more edits, any text would match."""
    return min(edits, len(sought) // 2)


def block_text(block: Block) -> str:
    """A list's number is part of what a reader sees. A bullet or a heading's mark is not."""
    if block.rows:
        return " ".join(cell.text for row in block.rows for cell in row).replace("\n", " ")
    is_numbered = any(map(str.isalnum, block.mark))
    text = f"{block.mark.strip('# ')} {block.text}" if is_numbered else block.text
    return text.replace("\n", " ")


READINGS: dict[AssertionRules, type[OlmocrReading]] = {
    "olmocr": OlmocrReading,
    "strict": StrictReading,
}
