"""Finds where the pages begin in markdown with no breaks, by the text of the document's pages.

Lines are first given to pages in order, by their rarer words. Each cut is then moved to where its
two pages explain most. That step counts each word only as often as the page has it, which settles
running heads and tables that look alike.
"""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

import numpy as np

from parseval_tui.pages import PageError

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"</?[a-zA-Z][^<>\n]*>|\]\(data:[^)]*\)|([{_UNSPACED}]|[^\W_{_UNSPACED}]+)")
"""Tags and embedded images are matched only to be passed over."""
_LONGEST_LINE = 40
_LEAST_FOUND = 0.3
_CUT_IN_A_LINE = 4.0
_CUT_IN_A_BLOCK = 0.5
"""What a cut costs, in words explained, if it is not between two blocks."""
_REMEDY = "Have the parser put a form feed between pages, or return a list of pages."


def align_pages(text: str, layers: Sequence[str | None]) -> list[str]:
    """Slices that add up to the text. A layer of None is a scan. Raises `PageError`."""
    found = [match for match in _WORD.finditer(text) if match[1]]
    words = [_folded(match[1]) for match in found]
    # Blank pages take nothing.
    used = [at for at, layer in enumerate(layers) if layer is None or layer.strip()] or [0]
    pages = [[_folded(word) for word in _WORD.findall(layers[at] or "") if word] for at in used]
    gaps = [text[before.end() : after.start()] for before, after in pairwise(found)]
    costs = [0.0, *map(_cost_of_cut, gaps), 0.0]
    cuts = _rough_cuts(words, costs, pages)
    for _ in range(2):
        for at in range(1, len(pages)):
            start, end = cuts[at - 1], cuts[at + 1]
            cuts[at] = start + _best_cut(
                words[start:end], costs[start : end + 1], pages[at - 1], pages[at]
            )
    _check(words, cuts, pages, used)

    def offset(cut: int) -> int:
        if 0 < cut < len(words):
            return found[cut - 1].end() + _place_in_gap(gaps[cut - 1])
        return len(text) if cut else 0

    slices = [""] * len(layers)
    offsets = [*map(offset, cuts[:-1]), len(text)]
    for at, (start, end) in zip(used, pairwise(offsets), strict=True):
        slices[at] = text[start:end]
    return slices


def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def _cost_of_cut(gap: str) -> float:
    if "\f" in gap or re.search(r"\n\s*\n", gap):
        return 0.0
    return _CUT_IN_A_BLOCK if "\n" in gap else _CUT_IN_A_LINE


def _place_in_gap(gap: str) -> int:
    """So that the marks which close a block stay with it, and those that open the next go."""
    for pattern in (r".*\f", r".*\n\r?\n", r".*\n", r"\S*\s+"):
        if match := re.match(pattern, gap, re.DOTALL):
            return match.end()
    return len(gap)


def _terms(words: Sequence[str]) -> list[object]:
    return [*words, *pairwise(words)]


def _rough_cuts(
    words: Sequence[str], costs: Sequence[float], pages: Sequence[Sequence[str]]
) -> list[int]:
    """The word at which each page begins, and then the number of words."""
    holders = defaultdict(list)
    for at, page in enumerate(pages):
        for term in set(_terms(page)):
            holders[term].append(at)
    places = {term: np.array(found) for term, found in holders.items()}
    starts = [0]
    for at in range(1, len(words)):
        if costs[at] < _CUT_IN_A_LINE or at - starts[-1] >= _LONGEST_LINE:
            starts.append(at)
    starts.append(len(words))
    best, is_rise = np.zeros(len(pages)), []
    for start, end in pairwise(starts):
        for term in _terms(words[start:end]):
            if term in places:
                best[places[term]] += 1 / len(places[term])
        best = np.maximum.accumulate(best)
        is_rise.append(np.diff(best, prepend=-1) > 1e-9)
    # Backwards, each line goes to the first page that reaches the best score.
    at, page_of_line = len(pages) - 1, []
    for rises in reversed(is_rise):
        at = int(np.flatnonzero(rises[: at + 1])[-1])
        page_of_line.append(at)
    page_of_line.reverse()
    return [starts[bisect_left(page_of_line, at)] for at in range(len(pages) + 1)]


def _best_cut(
    words: Sequence[str], costs: Sequence[float], left: Sequence[str], right: Sequence[str]
) -> int:
    before, after = _explained(words, left), _explained(words[::-1], right[::-1])[::-1]
    scores = [a + b - cost for a, b, cost in zip(before, after, costs, strict=True)]
    # Text that neither page explains goes to a scan, if one of them is that.
    order = range(len(scores)) if left else reversed(range(len(scores)))
    return max(order, key=scores.__getitem__)


def _explained(words: Sequence[str], page: Sequence[str]) -> list[int]:
    """For each number of first words, how many of them and of their pairs the page has."""
    unused = Counter(_terms(page))

    def take(terms: Iterable[object]) -> int:
        held = [term for term in terms if unused[term] > 0]
        unused.subtract(held)
        return len(held)

    gains = (take((word, (before, word))) for before, word in pairwise(["", *words]))
    return list(accumulate(gains, initial=0))


def _check(
    words: Sequence[str], cuts: Sequence[int], pages: Sequence[Sequence[str]], used: Sequence[int]
) -> None:
    given = [words[start:end] for start, end in pairwise(cuts)]
    for at in range(len(pages) - 1):
        if not pages[at] and not pages[at + 1] and len(given[at]) + len(given[at + 1]) > 0:
            scans = f"pages {used[at] + 1} and {used[at + 1] + 1} have no text layer to go by"
            raise PageError(scans, _REMEDY)
    # Either may be the longer: a parser leaves text out, or describes pictures.
    pairs = [
        (Counter(mine), Counter(page)) for mine, page in zip(given, pages, strict=True) if page
    ]
    shared = sum((mine & page).total() for mine, page in pairs)
    shorter = min(sum(mine.total() for mine, _ in pairs), sum(page.total() for _, page in pairs))
    if len(pages) > 1 and (shared < _LEAST_FOUND * shorter or not shared) and words:
        raise PageError("too little of it is found in the document's text layer", _REMEDY)
