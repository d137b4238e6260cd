"""A page's words on a grid of characters, with its columns kept in line."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from rich.cells import cell_len

from parseval_tui.pages.words import PageWords, Word
from parseval_tui.textio import visible

_GAP = 2  # Columns between phrases.
_SLACK = 4.0  # Points by which aligned edges may differ: a closing bracket hangs out.
_SHORT_WORDS = 4
_PARTING = 2.0  # Empty lines that end a table.
_SQUEEZES = (1, 0.9, 0.8, 0.65, 0.5, 0.25, 0)
_LABEL_SHARES = (0.47, 0.35, 0.25)
"""Of the pane: what a phrase beside others is wrapped to, where closing the gaps is not enough."""
_LEAST_LABEL = 16
_LEADER = re.compile(r"([._·])\1{3,}")


@dataclass(frozen=True, slots=True)
class GridWord:
    index: int
    """Among the page's words."""
    text: str
    """Safe to show."""
    row: int
    column: int

    @property
    def end(self) -> int:
        return self.column + cell_len(self.text)


@dataclass(frozen=True, slots=True)
class WordGrid:
    rows: tuple[tuple[GridWord, ...], ...]
    width: int

    @property
    def words(self) -> list[GridWord]:
        return [word for row in self.rows for word in row]


@dataclass(frozen=True, slots=True)
class _Phrase:
    row: int
    words: tuple[tuple[int, str], ...]
    left: float
    right: float
    length: int
    alone: bool
    """Nothing stands beside it, so it can be moved to fit the pane."""
    block: int
    """Counts the prose and wide gaps above it, so the rows of one table share a block."""

    @property
    def is_figure(self) -> bool:
        return not any(char.isalpha() for _, text in self.words for char in text)


@dataclass(frozen=True, slots=True)
class _Span:
    phrase: _Phrase
    left: float
    right: float
    before: float | None
    """The right edge of the phrase before it in its row."""
    flush_right: bool


def lay_out(page: PageWords, columns: int) -> WordGrid:
    """As wide as `columns` if the words allow it, and else as narrow as they can be made."""
    if not page.words:
        return WordGrid((), 0)
    lines = [page.phrases(line) for line in page.lines()]
    tried = []
    for longest in (None, *(max(int(share * columns), _LEAST_LABEL) for share in _LABEL_SHARES)):
        phrases = _phrases(page, lines, columns, longest)
        tried.append(_fitted(page, phrases, columns))
        if _width(tried[-1]) <= columns:
            break
    starts = min(tried, key=_width)
    rows: list[list[GridWord]] = [[] for _ in range(max(p.row for p in starts) + 1)]
    for phrase, column in starts.items():
        for index, text in phrase.words:
            rows[phrase.row].append(GridWord(index, text, phrase.row, column))
            column += cell_len(text) + 1
    return WordGrid(tuple(map(tuple, rows)), _width(starts))


def _fitted(page: PageWords, phrases: list[_Phrase], columns: int) -> dict[_Phrase, int]:
    """Each phrase's first column, with the gaps closed up no more than they have to be."""
    margin = min(phrase.left for phrase in phrases)
    extent = max(max(phrase.right for phrase in phrases) - margin, 1)
    natural = median(_letters_a_point(page, word) for word in page.words)
    blocks = _blocks(phrases)
    fitting = min(columns / extent, natural * 1.15)

    def squeezed(squeeze: float) -> dict[_Phrase, int]:
        starts: dict[_Phrase, int] = {}
        for spans in blocks:
            starts |= _starts(spans, margin, fitting * squeeze)
        room = max([columns, *(starts[p] + p.length for p in phrases if not p.alone)])
        for phrase in filter(lambda phrase: phrase.alone, phrases):
            # A short one may be a column's heading, and stays over that.
            end = room if len(phrase.words) <= _SHORT_WORDS else columns
            starts[phrase] = max(min(starts[phrase], end - phrase.length), 0)
        return starts

    least = max(_width(squeezed(0)), columns)
    return next(starts for starts in map(squeezed, _SQUEEZES) if _width(starts) <= least)


def _width(starts: dict[_Phrase, int]) -> int:
    return max(start + phrase.length for phrase, start in starts.items())


def _phrases(
    page: PageWords, lines: list[list[list[int]]], columns: int, longest: int | None
) -> list[_Phrase]:
    phrases = []
    row, block, floor = 0, 0, None
    start, _, end, _ = page.upright(page.span(range(len(page.words))))
    for parts in lines:
        line = [index for part in parts for index in part]
        left, top, right, bottom = page.upright(page.span(line))
        row += floor is not None and top - floor > (bottom - top) * (1.3 if page.ocr else 0.8)
        block += floor is not None and top - floor > _PARTING * (bottom - top)
        floor = bottom
        # A line of prose is wrapped, so that it does not push a table's labels out of view.
        prose = len(parts) == 1 or (len(parts) == 2 and len(parts[0]) == 1 and len(parts[1]) > 12)
        # A long label that runs on to the next line does not end its table.
        block += prose and len(line) > _SHORT_WORDS * 2 and right > start + 0.7 * (end - start)
        if prose and sum(cell_len(page.words[i].text) + 1 for i in line) > columns + 1:
            parts = [line]
        parts, alone = _with_currencies(page, parts), len(parts) == 1
        texts = [[(i, _LEADER.sub(r"\1\1", visible(page.words[i].text))) for i in p] for p in parts]
        limit = columns if alone else longest
        pieces = [_wrapped(words, limit) if limit else [tuple(words)] for words in texts]
        for indexes, wrapped in zip(parts, pieces, strict=True):
            left, _, right, _ = page.upright(page.span(indexes))
            for below, words in enumerate(wrapped, row):
                phrases.append(_Phrase(below, words, left, right, _length(words), alone, block))
        row += max(map(len, pieces))
    return phrases


def _with_currencies(page: PageWords, parts: list[list[int]]) -> list[list[int]]:
    """A currency sign that stands apart at the left of its column goes with its figure."""
    joined: list[list[int]] = []
    sign = ""
    for part in parts:
        if len(sign) == 1 and unicodedata.category(sign) == "Sc" and len(part) == 1:
            joined[-1] = [*joined[-1], *part]
        else:
            joined.append(part)
        sign = "".join(page.words[index].text for index in joined[-1])
    return joined


def _letters_a_point(page: PageWords, word: Word) -> float:
    left, _, right, _ = page.upright(word.box)
    return cell_len(word.text) / max(right - left, 1)


def _length(words: Sequence[tuple[int, str]]) -> int:
    return sum(cell_len(text) + 1 for _, text in words) - 1


def _wrapped(words: list[tuple[int, str]], columns: int) -> list[tuple[tuple[int, str], ...]]:
    rows: list[list[tuple[int, str]]] = [[]]
    for word in words:
        if rows[-1] and _length([*rows[-1], word]) > columns:
            rows.append([])
        rows[-1].append(word)
    return list(map(tuple, rows))


def _blocks(phrases: list[_Phrase]) -> list[list[_Span]]:
    """With edges that are all but the same made the same, and no two spans of a row touching."""
    lefts = _edges([phrase.left for phrase in phrases])
    rights = _edges([phrase.right for phrase in phrases])
    # Figures are counted apart: words that happen to start where one does say nothing of it.
    on_left = Counter((lefts[phrase.left], phrase.is_figure) for phrase in phrases)
    on_right = Counter((rights[phrase.right], phrase.is_figure) for phrase in phrases)
    blocks = defaultdict(list)
    last: dict[int, float] = {}
    for phrase in phrases:
        left, right = lefts[phrase.left], rights[phrase.right]
        # Justified prose shares both edges, and must keep its left one.
        shares_right = on_right[right, phrase.is_figure] > on_left[left, phrase.is_figure]
        flush_right = len(phrase.words) <= _SHORT_WORDS and shares_right
        before = last.get(phrase.row)
        left = left if before is None else max(left, before + 0.01)
        right = last[phrase.row] = max(right, left + 0.01)
        blocks[phrase.block].append(_Span(phrase, left, right, before, flush_right))
    return list(blocks.values())


def _edges(places: list[float]) -> dict[float, float]:
    """Each place, and the first of those that are all but the same."""
    edges: dict[float, float] = {}
    first = min(places)
    for place in sorted(places):
        first = edges[place] = first if place - first <= _SLACK else place
    return edges


def _starts(spans: list[_Span], margin: float, scale: float) -> dict[_Phrase, int]:
    """Each edge stands where the page has it, or further right if words need the room.

    All rows share the edges' columns, so no figure can slip under the wrong heading.
    """
    needs = defaultdict(list)
    for span in spans:
        if not span.phrase.alone:
            needs[span.right].append((span.left, span.phrase.length))
        if span.before is not None:
            needs[span.left].append((span.before, _GAP))
    at: dict[float, int] = {}
    column = 0
    for edge in sorted({edge for span in spans for edge in (span.left, span.right)}):
        pushed = (at[earlier] + length for earlier, length in needs[edge])
        column = at[edge] = max(column, int((edge - margin) * scale), *pushed)
    return {
        span.phrase: at[span.right] - span.phrase.length if span.flush_right else at[span.left]
        for span in spans
    }
