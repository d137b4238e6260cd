"""Runs of consecutive output pieces that together make up one gold block."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Levenshtein

from parseval_tui.tasks.markdown.distance import mean
from parseval_tui.tasks.markdown.limits import WorkLimit

_BELONGS = 0.6


class PieceRun(NamedTuple):
    pieces: range
    distance: float


def holds_window(text: str, piece: str, most_edits: int, budget: WorkLimit) -> bool:
    """Whether some stretch of `text` as long as `piece` is within `most_edits` of it."""
    length = len(piece)
    if length > len(text):
        return False
    budget.compare(length, len(text))
    if piece in text:
        return True
    if not most_edits or LCSseq.similarity(piece, text) < length - most_edits:
        return False
    start = 0
    while start + length <= len(text):
        budget.compare(length, length)
        excess = Levenshtein.distance(piece, text[start : start + length]) - most_edits
        if excess <= 0:
            return True
        # Moving the window by one character changes its distance by two at most.
        start += (excess + 1) // 2
    return False


def edits_below(share: float, length: int) -> int:
    """The most edits that are less than this share of the length."""
    edits = int(share * length)
    return edits if edits / length < share else edits - 1


class RunFinder:
    """Finds each gold block's best run among the pieces that are not settled."""

    def __init__(self, pieces: Sequence[str], settled: set[int], budget: WorkLimit) -> None:
        self._pieces = pieces
        self._budget = budget
        self._joined = " ".join(pieces)
        self._offsets = [0, *accumulate(len(piece) + 1 for piece in pieces)]
        self._stops: dict[int, int] = {}
        stop = len(pieces)
        for start in reversed(range(len(pieces))):
            if start in settled:
                stop = start
            else:
                self._stops[start] = stop

    def best(self, gold: str) -> PieceRun | None:
        """Of equally near runs, the first."""
        best: tuple[float, int, int] = (inf, 0, 0)
        windows: dict[tuple[str, int], bool] = {}
        for bound, start in sorted((self._bound(gold, start), start) for start in self._stops):
            if bound > best[0] + 1e-9:
                break
            distance, stop = self._grow(gold, start, windows)
            best = min(best, (distance, start, stop))
        return PieceRun(range(*best[1:]), best[0]) if self._stops else None

    def _text(self, start: int, stop: int) -> str:
        return self._joined[self._offsets[start] : self._offsets[stop] - 1]

    def _bound(self, gold: str, start: int) -> float:
        """No run from `start` is nearer than this: most starts need not be grown at all."""
        stop = bisect_right(self._offsets, self._offsets[start] + len(gold) + 1)
        longest = self._text(start, min(stop, self._stops[start]))
        self._budget.compare(len(gold), len(longest))
        return 1 - LCSseq.similarity(gold, longest) / len(gold)

    def _grow(
        self, gold: str, start: int, windows: dict[tuple[str, int], bool]
    ) -> tuple[float, int]:
        def belongs(piece: str, most_edits: int) -> bool:
            if (piece, most_edits) not in windows:
                windows[piece, most_edits] = holds_window(gold, piece, most_edits, self._budget)
            return windows[piece, most_edits]

        first = text = self._pieces[start]
        self._budget.compare(len(gold), len(text))
        distance, stop = Levenshtein.normalized_distance(gold, text), start + 1
        while stop < self._stops[start] and len(text) <= len(gold):
            piece, text = self._pieces[stop], self._text(start, stop + 1)
            self._budget.compare(len(gold), len(text))
            longer = Levenshtein.normalized_distance(gold, text)
            if (
                longer > distance
                or not belongs(first, edits_below(_BELONGS + 1e-9, len(first)))
                or not belongs(piece, edits_below(_BELONGS, len(piece)))
            ):
                break
            distance, stop = longer, stop + 1
        return distance, stop


def without_overlaps(runs: Sequence[PieceRun], budget: WorkLimit) -> list[range]:
    """From each cluster of overlapping runs, the disjoint set with the lowest mean distance."""
    clusters: list[list[PieceRun]] = []
    reach = 0
    for run in sorted(runs, key=lambda run: run.pieces.start):
        if run.pieces.start >= reach:
            clusters.append([])
        clusters[-1].append(run)
        reach = max(reach, run.pieces.stop)
    return [run.pieces for cluster in clusters for run in _best_set(cluster, budget)]


def _best_set(cluster: Sequence[PieceRun], budget: WorkLimit) -> list[PieceRun]:
    sets: list[list[PieceRun]] = []
    for run in cluster:
        budget.spend(len(sets))
        placed = False
        for chosen in sets:
            # Runs come by start and a set's are disjoint, so only its last can be in the way.
            last = chosen[-1]
            if last.pieces == run.pieces:
                chosen[-1] = min(last, run, key=lambda same: same.distance)
            elif last.pieces.stop <= run.pieces.start:
                chosen.append(run)
            else:
                continue
            placed = True
        if not placed:
            sets.append([run])
    return min(sets, key=lambda chosen: mean(run.distance for run in chosen))
