"""Where each gold block stands in the output's text, taken as one string without its breaks."""

import heapq
from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import partial_ratio_alignment

from parseval_tui.tasks.markdown.limits import WorkLimit

PROBE = 48
_PROBE_CUTOFF = 60
_FOUND = 0.5
_MAX_TILING_STEPS = 200_000


class TextSpan(NamedTuple):
    start: int
    end: int
    edits: int = 0


def locate(blocks: Sequence[str], text: str, budget: WorkLimit) -> dict[int, TextSpan]:
    """Places that do not overlap, by block. A block that is not found has none."""
    return _tile(blocks, text) or _Search(blocks, text, budget).run()


def _tile(blocks: Sequence[str], text: str) -> dict[int, TextSpan] | None:
    """Where the text is just the blocks in some order, that order: a search may be misled."""
    if not blocks or Counter("".join(blocks).replace(" ", "")) != Counter(text.replace(" ", "")):
        return None
    places: dict[int, TextSpan] = {}
    steps = 0

    def fitting(start: int, previous: int) -> Iterator[tuple[int, TextSpan]]:
        nonlocal steps
        start += text.startswith(" ", start)
        tried = set()
        for offset in range(1, len(blocks) + 1):
            steps += 1
            index = (previous + offset) % len(blocks)
            block = blocks[index]
            if index not in places and block not in tried and text.startswith(block, start):
                tried.add(block)
                yield index, TextSpan(start, start + len(block))

    choices = [fitting(0, -1)]
    while choices and steps < _MAX_TILING_STEPS:
        if choice := next(choices[-1], None):
            places[choice[0]] = choice[1]
            if len(places) == len(blocks):
                return places
            choices.append(fitting(choice[1].end, choice[0]))
        else:
            choices.pop()
            if places:
                places.popitem()
    return None


class _Search:
    """Blocks claim stretches of the text, those with the most to gain first."""

    def __init__(self, blocks: Sequence[str], text: str, budget: WorkLimit) -> None:
        self._blocks = blocks
        self._text = text
        self._budget = budget
        self._gaps = [(0, len(text))]
        self._places: dict[int, TextSpan] = {}
        self._placed: list[int] = []

    def run(self) -> dict[int, TextSpan]:
        queue = [(-len(block), index) for index, block in enumerate(self._blocks)]
        heapq.heapify(queue)
        proposed: dict[int, TextSpan] = {}
        while queue:
            _, index = heapq.heappop(queue)
            block = self._blocks[index]
            if index in proposed and self._claim(index, proposed.pop(index)):
                continue
            place = self._exact(block, self._expected(index))
            if place:
                self._claim(index, place)
            elif place := self._nearest(block, self._expected(index)):
                proposed[index] = place
                heapq.heappush(queue, (2 * place.edits - len(block), index))
        return self._places

    def _expected(self, index: int) -> int:
        """Where the block would start if the output kept the gold's order."""
        rank = bisect_left(self._placed, index)
        return self._places[self._placed[rank - 1]].end if rank else 0

    def _claim(self, index: int, place: TextSpan) -> bool:
        rank = bisect_left(self._gaps, (place.start + 1, 0)) - 1
        if rank < 0 or self._gaps[rank][1] < place.end:
            return False
        start, end = self._gaps[rank]
        rest = ((start, place.start), (place.end, end))
        self._gaps[rank : rank + 1] = [(a, b) for a, b in rest if self._text[a:b][:2].strip()]
        self._places[index] = place
        insort(self._placed, index)
        return True

    def _exact(self, block: str, expected: int) -> TextSpan | None:
        self._budget.spend(len(self._gaps) + len(self._text) // 2000)
        for earliest in (expected, 0):
            for start, end in self._gaps:
                found = self._text.find(block, max(start, earliest), end)
                if found >= 0:
                    return TextSpan(found, found + len(block))
        return None

    def _nearest(self, block: str, expected: int) -> TextSpan | None:
        """Short probes from the block's start, middle and end say where to look."""
        last = max(len(block) - PROBE, 0)
        places = []
        for start, end in self._gaps:
            if end - start < _FOUND * len(block):
                continue
            gap = self._text[start:end]
            tried: list[int] = []
            for offset in sorted({0, last // 2, last}):
                self._budget.spend(2 + len(gap) // 16)
                probe = block[offset : offset + PROBE]
                hit = partial_ratio_alignment(probe, gap, score_cutoff=_PROBE_CUTOFF)
                if hit is None:
                    continue
                guess = start + hit.dest_start - hit.src_start - offset
                if all(abs(guess - other) > len(block) // 8 for other in tried):
                    tried.append(guess)
                    places.append(self._fit(block, guess, start, end))
        found = [p for p in places if p.edits <= (1 - _FOUND) * len(block)]
        return min(found, key=lambda p: (p.edits, abs(p.start - expected)), default=None)

    def _fit(self, block: str, guess: int, start: int, end: int) -> TextSpan:
        """The stretch near `guess` from the block's first solid agreement to its last."""
        slack = len(block) // 8 + 2
        start, end = max(start, guess - slack), min(end, guess + len(block) + slack)
        window = self._text[start:end]
        self._budget.compare(3 * len(block), len(window))
        agreements = Levenshtein.opcodes(block, window).as_matching_blocks()
        solid = [run for run in agreements if run.size >= min(3, len(block) // 4 + 1)]
        if not solid:
            return TextSpan(start, end, len(block))
        start, end = start + solid[0].b, start + solid[-1].b + solid[-1].size
        return TextSpan(start, end, Levenshtein.distance(block, self._text[start:end]))
