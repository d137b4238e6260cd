"""Finding a value among a page's words, however the page spaces, breaks or spells it."""

import re
import unicodedata
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property, lru_cache

from rapidfuzz import fuzz

from parseval_tui.pages.words import PageWords
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.types.money import MONEY

_MOST_MATCHES = 200
_FUZZY_FLOOR = 75
_FUZZY_LENGTHS = range(5, 2000)  # A shorter value resembles something on any page.
_LOOK_ALIKES = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"", "\u00ad\u200b")
_DIGIT = re.compile(r"\d")
_CAPTION = re.compile(r"^[^\W\d]*[:=#*]+|[,;:*%]+$|(?<=\d)\.$")


@dataclass(frozen=True, slots=True)
class Match:
    indexes: tuple[int, ...]
    """Of the words that hold the value."""
    likeness: float = 100
    """Out of 100. Below that, the match is approximate."""


@dataclass(frozen=True, slots=True)
class _Stream:
    """Words run together without spaces, and the word that each character came from."""

    text: str
    owners: list[int]

    def match(self, start: int, end: int, likeness: float = 100) -> Match:
        return Match(tuple(dict.fromkeys(self.owners[start:end])), likeness)

    def breaks_at(self, at: int) -> bool:
        """Whether a value may begin or end here: `0.00` is not in `10.00`, nor `5` in `5.50`."""
        if at in (0, len(self.text)) or self.owners[at - 1] != self.owners[at]:
            return True
        for start in (at - 2, at - 1):
            inside = start >= 0 and len(set(self.owners[start : start + 3])) == 1
            if inside and re.fullmatch(r"\d[.,]\d", self.text[start : start + 3]):
                return False
        pair = self.text[at - 1 : at + 1]
        unspaced = any(unicodedata.east_asian_width(char) == "W" for char in pair)
        return unspaced or not pair.isalnum()


class Finder:
    """Searches one page. Keep it to search the page again."""

    def __init__(self, page: PageWords) -> None:
        self.page = page

    def exact(self, value: str, field_type: str = "text") -> list[Match]:
        """Every place with the same characters but for case and spacing, or the same meaning.

        A figure with the other sign is given too, as approximate: a reviewer looks for just that.
        """
        meant = sorted(self._meaning(value, field_type), key=lambda match: -match.likeness)
        found = [*meant, *self._spelled(fold(value))]
        matches: list[Match] = []
        taken: set[int] = set()
        for match in found:
            if taken.isdisjoint(match.indexes):
                matches.append(match)
                taken.update(match.indexes)
        return matches[:_MOST_MATCHES]

    def nearest(self, value: str) -> Match | None:
        """The stretch of words most like the value, if any is much like it."""
        needle = fold(value)
        if len(needle) not in _FUZZY_LENGTHS:
            return None
        best: Match | None = None
        for stream in self._streams:
            if len(stream.text) < len(needle) * _FUZZY_FLOOR / 100:
                continue
            hit = fuzz.partial_ratio_alignment(needle, stream.text, score_cutoff=_FUZZY_FLOOR)
            if hit and (best is None or hit.score > best.likeness):
                best = stream.match(hit.dest_start, hit.dest_end, min(hit.score, 99))
        return best

    @cached_property
    def lines(self) -> list[list[int]]:
        return self.page.lines()

    @cached_property
    def _streams(self) -> list[_Stream]:
        """In the file's order, which follows columns, and in the order that the eye sees."""
        folded = [fold(word.text) for word in self.page.words]
        orders = (range(len(folded)), [index for line in self.lines for index in line])
        return [
            _Stream("".join(folded[i] for i in order), [i for i in order for _ in folded[i]])
            for order in orders
        ]

    def _spelled(self, needle: str) -> Iterator[Match]:
        if not needle:
            return
        for stream in self._streams:
            start = -1
            while (start := stream.text.find(needle, start + 1)) >= 0:
                end = start + len(needle)
                if stream.breaks_at(start) and stream.breaks_at(end):
                    match = stream.match(start, end)
                    # Figures in neighbouring cells, 1 and 2, do not spell 12.
                    if any(map(str.isalpha, needle)) or self._is_one_phrase(match.indexes):
                        yield match

    def _is_one_phrase(self, indexes: Sequence[int]) -> bool:
        return any(set(indexes) <= set(phrase) for phrase in self._phrases)

    @cached_property
    def _phrases(self) -> list[list[int]]:
        return [phrase for line in self.lines for phrase in self.page.phrases(line)]

    def _meaning(self, value: str, field_type: str) -> Iterator[Match]:
        most_words = TYPES[field_type].most_words if field_type in TYPES else 0
        if not most_words or not (wanted := _readings(value, field_type)):
            return
        opposite = {amount.copy_negate() for amount in wanted if isinstance(amount, Decimal)}
        years = {f"{day.year % 100:02}" for day in wanted if isinstance(day, date)}
        for phrase in self._phrases:
            texts = [self.page.words[index].text for index in phrase]
            joined = "".join(texts)
            if years and joined.isascii() and not any(year in joined for year in years):
                continue  # Reading dates is slow, and a long report has many figures.
            digits = [bool(_DIGIT.search(text)) for text in texts]
            if not any(digits):
                continue
            for size in range(1, most_words + 1):
                for start in range(len(phrase) - size + 1):
                    end = start + size
                    if not digits[end - 1]:
                        continue
                    read = _readings(" ".join(texts[start:end]), field_type)
                    if read & wanted or read & opposite:
                        yield Match(tuple(phrase[start:end]), 100 if read & wanted else 99)


def fold(text: str) -> str:
    """The text without its case, spacing and typographic variants."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    return "".join(text.casefold().split())


@lru_cache(maxsize=50_000)
def _readings(text: str, field_type: str) -> frozenset[Hashable]:
    """All that the text can mean, in any locale."""
    # A page may print a currency beside what the gold has as a plain number.
    read = MONEY.read if TYPES[field_type].is_numeric else TYPES[field_type].read
    reading = read(_CAPTION.sub("", text.strip()), None) if read else None
    return frozenset(reading[:2] if reading else ())
