"""A page's words on a grid of characters, with its columns kept in line."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from rich.cells import cell_len

from parseval_tui.pages.words import PageWords, Word
from parseval_tui.textio import visible

_GAP = 2  # Columns between phrases.
_SLACK = 2.0  # Points by which aligned edges may differ.
_SHORT_WORDS = 4
_SQUEEZES = (1, 0.9, 0.8, 0.65, 0.5)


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
    """Counts the lines of prose above it, so the rows of one table share a block."""


def lay_out(page: PageWords, columns: int) -> WordGrid:
    """As wide as `columns` if the words allow it, and else as wide as they need."""
    phrases = _phrases(page, columns)
    if not phrases:
        return WordGrid((), 0)
    margin = min(phrase.left for phrase in phrases)
    extent = max(max(phrase.right for phrase in phrases) - margin, 1)
    natural = median(_letters_a_point(page, word) for word in page.words)
    stacks = _stacks(phrases)
    fitting = min(columns / extent, natural * 1.15)
    for squeeze in _SQUEEZES:
        starts = _starts(stacks, margin, fitting * squeeze)
        room = max([columns, *(starts[p] + p.length for p in phrases if not p.alone)])
        starts |= {p: max(min(starts[p], room - p.length), 0) for p in phrases if p.alone}
        width = max(start + phrase.length for phrase, start in starts.items())
        if width <= columns:
            break
    rows: list[list[GridWord]] = [[] for _ in range(phrases[-1].row + 1)]
    for phrase, column in starts.items():
        for index, text in phrase.words:
            rows[phrase.row].append(GridWord(index, text, phrase.row, column))
            column += cell_len(text) + 1
    return WordGrid(tuple(map(tuple, rows)), width)


def _phrases(page: PageWords, columns: int) -> list[_Phrase]:
    phrases = []
    row, block, floor = -1, 0, None
    for line in page.lines():
        _, top, _, bottom = page.upright(page.span(line))
        spaced = floor is not None and top - floor > (bottom - top) * (1.3 if page.ocr else 0.8)
        row, floor = row + 1 + spaced, bottom
        parts = page.phrases(line)
        # A line of prose is wrapped, so that it does not push a table's labels out of view.
        prose = len(parts) == 1 or (len(parts) == 2 and len(parts[0]) == 1 and len(parts[1]) > 12)
        block += prose and len(line) > _SHORT_WORDS * 2
        if prose and sum(cell_len(page.words[i].text) + 1 for i in line) > columns + 1:
            left, _, right, _ = page.upright(page.span(line))
            for words in _wrapped([(i, visible(page.words[i].text)) for i in line], columns):
                phrases.append(_Phrase(row, words, left, right, _length(words), True, block))
                row += 1
            row -= 1
            continue
        for indexes in parts:
            words = tuple((index, visible(page.words[index].text)) for index in indexes)
            left, _, right, _ = page.upright(page.span(indexes))
            phrases.append(_Phrase(row, words, left, right, _length(words), len(parts) == 1, block))
    return phrases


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


def _stacks(phrases: list[_Phrase]) -> list[tuple[float, bool, list[_Phrase]]]:
    """Phrases that share an edge, from left to right: the edge, and whether it is the right one."""
    lefts = _edges([phrase.left for phrase in phrases])
    rights = _edges([phrase.right for phrase in phrases])
    on_left = Counter(lefts[phrase.left] for phrase in phrases)
    on_right = Counter(rights[phrase.right] for phrase in phrases)
    stacks = defaultdict(list)
    for phrase in phrases:
        left, right = lefts[phrase.left], rights[phrase.right]
        # Justified prose shares both edges, and must keep its left one.
        flush_right = len(phrase.words) <= _SHORT_WORDS and on_right[right] > on_left[left]
        stacks[right if flush_right else left, flush_right, phrase.block].append(phrase)
    return [(key[0], key[1], stacks[key]) for key in sorted(stacks)]


def _edges(places: list[float]) -> dict[float, float]:
    """Each place, and the first of those that are all but the same."""
    edges: dict[float, float] = {}
    first = min(places)
    for place in sorted(places):
        first = edges[place] = first if place - first <= _SLACK else place
    return edges


def _starts(
    stacks: list[tuple[float, bool, list[_Phrase]]], margin: float, scale: float
) -> dict[_Phrase, int]:
    """Each stack stands where the page has it, or as a whole further right if words are there."""
    free: defaultdict[int, int] = defaultdict(int)
    ends: defaultdict[int, list[tuple[float, int]]] = defaultdict(list)
    starts = {}
    for edge, flush_right, phrases in stacks:
        # What is to its left anywhere in a table stays so, or a figure could slip under the
        # wrong heading.
        left, passed = min(phrase.left for phrase in phrases), ends[phrases[0].block]
        clear = max((end for right, end in passed if right < left), default=0)
        needed = max(max(free[p.row], clear) + flush_right * p.length for p in phrases)
        column = max(int((edge - margin) * scale), needed)
        for phrase in phrases:
            starts[phrase] = max(column - flush_right * phrase.length, free[phrase.row])
            free[phrase.row] = starts[phrase] + phrase.length + _GAP
        if beside := [phrase for phrase in phrases if not phrase.alone]:
            passed.append((max(p.right for p in beside), max(free[p.row] for p in beside) - 1))
            passed.append((max(p.left for p in beside) + _SLACK, min(starts[p] for p in beside)))
    return starts
