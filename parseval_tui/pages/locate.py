"""Where on a document the gold and output values stand.

1. Evidence comes first: a box is shown as it is, and a page or a quote narrows the search.
2. The item's page is searched, or without one the first 400 pages; of scans, Tesseract reads up to
   20. Case, spacing and line breaks do not matter. Numbers and dates match in any spelling, so
   `1234.5` finds `1.234,50 €`. Part of a figure never matches.
3. Among repeats, the place nearest to the row's other values and to the field's name wins. A value
   such as `1` is marked only on the line of one of those, or just under the name.
4. Failing that, the most similar words are marked `≈`, if they are 75% alike and the value has five
   characters or more. Figures are matched this way only on scans.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from pathlib import Path

from parseval_tui.model import Box, Evidence
from parseval_tui.pages import PageError
from parseval_tui.pages.document import file_version
from parseval_tui.pages.find import Finder, Match, fold
from parseval_tui.pages.marks import Mark, Side
from parseval_tui.pages.ocr import cached_words, is_scan
from parseval_tui.pages.target import Target
from parseval_tui.pages.text import page_count, page_words, shares
from parseval_tui.pages.words import centre
from parseval_tui.tasks.fields.types import TYPES

_MOST_PAGES = 400
_MOST_CANDIDATES = 40
_SLIGHT = re.compile(r"[-+]?(?:\d(?:[.,]0+)?|\w{1,2})")
_MOST_CLUE_PLACES = 3
"""A word that is all over the page, such as a currency, says nothing of which row this is."""


@dataclass(frozen=True, slots=True)
class Place:
    side: Side
    page: int
    box: Box
    """In shares of the page, so it can be passed on to `crop_png`."""
    indexes: tuple[int, ...]
    """Of the page's words. A cited box may hold none."""
    approximate: bool = False
    cited: bool = False
    """The box came with the value, and was not found by searching."""
    repeats: int = 1

    @property
    def mark(self) -> Mark:
        return Mark(self.box, self.side)


@dataclass(frozen=True, slots=True)
class PageReading:
    """A page's own words, or for a scan those of OCR if that has been done."""

    finder: Finder
    scan: bool

    @property
    def awaits_ocr(self) -> bool:
        return self.scan and not self.finder.page.ocr


def read_page(path: Path, page: int, ocr_cache: Path | None) -> PageReading:
    """Never runs OCR."""
    reading = _own_reading(path, page, file_version(path))
    if reading.scan and ocr_cache and (words := cached_words(path, page, ocr_cache)):
        return PageReading(Finder(words), scan=True)
    return reading


def locate(target: Target, ocr_cache: Path | None = None) -> tuple[Place, ...]:
    """The place of each value that can be found, gold first."""
    if target.file is None:
        return ()
    search = _Search(target, target.file, ocr_cache)
    if target.candidates:
        return _together([search.candidates(*sought, None) for sought in target.values.items()])
    golds = search.candidates("gold", target.gold, target.gold_evidence)
    outputs = search.candidates("output", target.output, target.output_evidence)
    if not golds or not outputs:
        return tuple(place for _, place in (golds or outputs)[:1])
    pair = max(
        product(golds, outputs),
        key=lambda pair: pair[0][0] + pair[1][0] + _closeness(pair[0][1], pair[1][1]) / 2,
    )
    return pair[0][1], pair[1][1]


def _together(values: list[list[tuple[float, Place]]]) -> tuple[Place, ...]:
    """The best place of each value, and of equally good ones that nearest to those before it."""
    chosen: list[Place] = []

    def merit(entry: tuple[float, Place]) -> float:
        return entry[0] + sum(_closeness(entry[1], other) for other in chosen) / 2

    for places in filter(None, values):
        chosen.append(max(places, key=merit)[1])
    return tuple(chosen)


def is_slight(value: str | None) -> bool:
    """Whether it is so short that any page may have it by chance."""
    return _SLIGHT.fullmatch(fold(value or "")) is not None


def searched_pages(target: Target, path: Path) -> range:
    if target.page is not None:
        return range(target.page, target.page + 1)
    return range(1, min(page_count(path), _MOST_PAGES) + 1)


@lru_cache(maxsize=_MOST_PAGES)
def _own_reading(path: Path, page: int, _version: object) -> PageReading:
    words = page_words(path, page)
    return PageReading(Finder(words), is_scan(path, words))


@dataclass(frozen=True, slots=True)
class _Search:
    target: Target
    path: Path
    ocr_cache: Path | None

    def candidates(
        self, side: Side, value: str | None, evidence: Evidence | None
    ) -> list[tuple[float, Place]]:
        """The places where the value may stand, each with its merit, best first."""
        evidence = evidence or Evidence()
        pages = searched_pages(self.target, self.path)
        if evidence.page is not None and 1 <= evidence.page <= page_count(self.path):
            pages = range(evidence.page, evidence.page + 1)
        elif evidence.page is not None:
            evidence = Evidence(quote=evidence.quote)  # A box on a page that does not exist.
        if evidence.box:
            box = shares(self.path, pages[0], evidence.box)
            words = read_page(self.path, pages[0], self.ocr_cache).finder.page
            return [(0, Place(side, pages[0], box, tuple(words.within(box)), cited=True))]
        finders = self._finders(pages)
        quoted = self._quoted(finders, evidence.quote, value)
        found = quoted or _matches(finders, value, self.target.type)
        repeats = len(found)
        # Two characters that stand only once in the document are unlikely to be there by chance.
        if is_slight(value) and not quoted and (repeats > 1 or len(fold(value or "")) == 1):
            found = [entry for entry in found if self._is_vouched_for(*entry)]
        ranked = [
            (self._merit(finder, match), _place(side, finder, match, repeats))
            for finder, match in found
        ]
        return sorted(ranked, key=lambda entry: -entry[0])[:_MOST_CANDIDATES]

    def _finders(self, pages: range) -> list[Finder]:
        finders = []
        for page in pages:
            try:
                finders.append(read_page(self.path, page, self.ocr_cache).finder)
            except PageError:
                continue  # One damaged page does not hide the others.
        return finders

    def _quoted(
        self, finders: list[Finder], quote: str | None, value: str | None
    ) -> list[tuple[Finder, Match]]:
        """The places of a quote, narrowed to the value where they hold it."""
        found = []
        for finder, whole in _matches(finders, quote, "text"):
            inner = finder.exact(value or "", self.target.type)
            inside = (match for match in inner if set(match.indexes) <= set(whole.indexes))
            found.append((finder, next(inside, whole)))
        return found

    @property
    def _label_words(self) -> list[str]:
        return re.findall(r"[A-Z]?[^\W\d_A-Z]{2,}|[A-Z]{2,}", self.target.label.rpartition(".")[2])

    def _is_vouched_for(self, finder: Finder, match: Match) -> bool:
        """On the line of another value of its row, or beside or just under its field's name."""
        words = finder.page
        left, top, right, bottom = words.upright(words.span(match.indexes))
        middle, names = (top + bottom) / 2, self._label_words
        is_one_digit = len(words.words[match.indexes[0]].text) == 1
        for clue in (*self.target.near[:12], *names):
            # One stray digit does not vouch for another.
            others = [] if is_one_digit and is_slight(clue) else _clue(finder, clue)
            if len(others) > _MOST_CLUE_PLACES:
                continue
            for other in others:
                box = words.upright(words.span(other.indexes))
                is_above = 0 < middle - box[3] < 2 * (bottom - top)
                is_heading = clue in names and is_above and box[0] < right and left < box[2]
                is_apart = set(match.indexes).isdisjoint(other.indexes)
                if is_apart and (box[1] <= middle <= box[3] or is_heading):
                    return True
        return False

    def _merit(self, finder: Finder, match: Match) -> float:
        """Higher beside the other values of its row, and beside the name of its field."""
        words = finder.page
        here = words.upright(words.span(match.indexes))
        name = self._label_words
        merit = 0.0
        for clue, weight in [*((v, 2) for v in self.target.near[:12]), *((n, 1) for n in name)]:
            others = (other for other in _clue(finder, clue) if other.indexes != match.indexes)
            boxes = (words.upright(words.span(other.indexes)) for other in others)
            lines = (abs(centre(b)[1] - centre(here)[1]) / (here[3] - here[1] or 1) for b in boxes)
            merit += weight * max((1 / (1 + int(apart + 0.5)) for apart in lines), default=0)
        return merit


@lru_cache(maxsize=256)
def _clue(finder: Finder, text: str) -> list[Match]:
    # Its type is unknown, and it is cheap to try it as an amount: other text has no such reading.
    return finder.exact(text, "money")


def _matches(
    finders: list[Finder], value: str | None, field_type: str
) -> list[tuple[Finder, Match]]:
    if value is None or not fold(value):
        return []
    if exact := [(finder, m) for finder in finders for m in finder.exact(value, field_type)]:
        return [entry for entry in exact if entry[1].likeness == 100] or exact
    # Only OCR excuses a figure that is nearly right: on a page of figures, many are.
    is_figure = field_type in TYPES and TYPES[field_type].is_numeric
    lenient = [finder for finder in finders if finder.page.ocr or not is_figure]
    nearest = [(finder, match) for finder in lenient if (match := finder.nearest(value))]
    return [max(nearest, key=lambda entry: entry[1].likeness)] if nearest else []


def _place(side: Side, finder: Finder, match: Match, repeats: int) -> Place:
    box = finder.page.span(match.indexes)
    return Place(side, finder.page.page, box, match.indexes, match.likeness < 100, repeats=repeats)


def _closeness(one: Place, other: Place) -> float:
    if one.page != other.page:
        return 0
    (x0, y0), (x1, y1) = centre(one.box), centre(other.box)
    return 1 / (1 + abs(x0 - x1) + 10 * abs(y0 - y1))
