"""A page cut into what an assertion can be about: lines, sentences, table cells and formulas."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from parseval_tui.checks.assertions.assertion import AssertionRules
from parseval_tui.checks.assertions.readings import READINGS, OlmocrReading
from parseval_tui.tasks.markdown.strict.blocks import Block, read_blocks

_LONG_LINE = 120
_SENTENCE_END = re.compile(r"(?<=[^\W\d]{3}[.!?]) (?=[A-Z])")
_DELIMITERS = re.compile(r"^(?:\$\$|\\\[|```math)|(?:\$\$|\\\]|```)$")


@dataclass(frozen=True, slots=True)
class Piece:
    kind: Literal["line", "cell", "formula"]
    text: str
    heading: str = ""
    """Of a cell: the nearest one above it."""


def pieces_of(markdown: str, rules: AssertionRules) -> list[Piece]:
    """In the order written. Raises `PageTooLarge`."""
    pieces: list[Piece] = []
    for block in read_blocks(markdown, "output"):
        if block.rows:
            pieces += _cells(READINGS[rules](block.raw))
        elif block.tokens:
            formula = Piece("formula", _DELIMITERS.sub("", block.raw.strip()).strip())
            if formula not in pieces[-1:]:  # Each line of a display is a block.
                pieces.append(formula)
        else:
            pieces += (Piece("line", text) for text in _lines(block, rules))
    return pieces


def plain_lines(text: str) -> list[Piece]:
    """Of a PDF's own text."""
    return [Piece("line", " ".join(line.split())) for line in text.split("\n") if line.strip()]


def _lines(block: Block, rules: AssertionRules) -> Iterator[str]:
    if rules == "strict":
        lines = block.text.split("\n")
    else:
        lines = list(map(OlmocrReading.shown, block.raw.removeprefix(block.mark).split("\n")))
    for line in filter(None, map(str.strip, lines)):
        yield from _SENTENCE_END.split(line) if len(line) > _LONG_LINE else [line]


def _cells(page: OlmocrReading) -> Iterator[Piece]:
    for table in page.tables:
        for cell, text in enumerate(table.texts):
            if text.strip():
                # In a pipe table's first column, every cell above counts as a heading.
                above = [table.texts[each] for each in table.related(cell, "top_heading")]
                above = [each for each in (above if table.is_html else above[:1]) if each.strip()]
                yield Piece("cell", text, above[-1] if above else "")
