"""A PDF page's own text, as the checks that need no gold read it."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple, TypeAlias

from parseval_tui.model import Box, enclosing

GRID = 1000
"""A phrase's box is in this many parts of the page's width and height."""


class Phrase(NamedTuple):
    """Words that stand level with no wide gap between them: a line of prose, or a table's cell."""

    text: str
    line: int
    """From the top. All that stands level has the same."""
    place: int
    """In its line, from the left."""
    is_furniture: bool
    """Part of a running header or footer."""
    box: Sequence[int]


TextLayer: TypeAlias = Sequence[Phrase]
"""In the order of the file, which is mostly that of reading."""


def lines_of(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    placed = sorted(phrases, key=lambda phrase: (phrase.line, phrase.place))
    return [list(line) for _, line in groupby(placed, lambda phrase: phrase.line)]


def joined(pages: Sequence[tuple[TextLayer, bool]]) -> tuple[TextLayer, bool]:
    """Several pages as one, which holds its content if each of them does."""
    phrases: list[Phrase] = []
    for layer, _ in pages:
        first = len(phrases)
        phrases += (phrase._replace(line=first + phrase.line) for phrase in layer)
    return phrases, all(is_whole for _, is_whole in pages)


def box_of(phrases: Iterable[Phrase]) -> Box:
    """In shares of the page."""
    left, top, right, bottom = enclosing(phrase.box for phrase in phrases)
    return left / GRID, top / GRID, right / GRID, bottom / GRID
