"""Finding delimited stretches of text in linear time, however many openers are never closed."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from parseval_tui.tasks.markdown.limits import (
    MAX_CHARACTERS,
    MAX_CHARACTERS_WITH_IMAGES,
    PageSide,
    check_size,
)

_EMBEDDED_IMAGE = re.compile(r"(data:image/[\w.+-]{1,20};base64,)[A-Za-z0-9+/=]+")


class Scanner:
    """`str.find` for a scan that only moves forward: no stretch is searched twice."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._found: dict[str, tuple[int, int]] = {}

    def find(self, needle: str, start: int) -> int:
        """The needle's next place, or the text's length where there is none."""
        searched_from, place = self._found.get(needle, (0, -1))
        if not searched_from <= start <= place:
            place = self._text.find(needle, start)
            place = len(self._text) if place < 0 else place
            self._found[needle] = (start, place)
        return place


class Delimited(NamedTuple):
    start: int
    end: int
    opener: str
    inner: str


def delimited(
    text: str, closers: Mapping[str, str], *, one_line: bool = False
) -> Iterator[Delimited]:
    """From left to right, each opener up to its first closer. Earlier openers are tried first."""
    if not any(opener in text for opener in closers):
        return
    openers = re.compile("|".join(map(re.escape, closers)))
    finder = Scanner(text)
    position = 0
    while found := openers.search(text, position):
        start = found.start()
        position = start + 1
        limit = finder.find("\n", start) if one_line else len(text)
        for opener, closer in closers.items():
            if not text.startswith(opener, start):
                continue
            close = finder.find(closer, start + len(opener))
            if close < limit:
                position = close + len(closer)
                yield Delimited(start, position, opener, text[start + len(opener) : close])
                break


def search_at(
    pattern: re.Pattern[str], hints: re.Pattern[str], text: str, position: int
) -> re.Match[str] | None:
    """`pattern.search`, tried only where the simple pattern `hints` matches: many times faster."""
    for hint in hints.finditer(text, position):
        if found := pattern.match(text, hint.start()):
            return found
    return None


def outermost(text: str, edges: re.Pattern[str]) -> list[tuple[int, int]]:
    """The outermost of the stretches that open and close. Group 1 of `edges` marks a closer."""
    spans: list[tuple[int, int]] = []
    opened: list[int] = []
    for edge in edges.finditer(text):
        if not edge[1]:
            opened.append(edge.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, edge.end()))
    return spans


def admit(text: str, side: PageSide) -> str:
    """A page with plain line ends and without embedded images' bytes, if it is of a fair size."""
    check_size(side, len(text), MAX_CHARACTERS_WITH_IMAGES, "characters")
    text = _EMBEDDED_IMAGE.sub(r"\1", text)
    check_size(side, len(text), MAX_CHARACTERS[side], "characters")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
