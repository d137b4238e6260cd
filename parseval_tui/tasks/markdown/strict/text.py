"""The text of a page: one edit distance, after the gold's blocks are put in the output's order.

The output is taken as one string, so its own paragraph breaks cannot matter, and only whole gold
blocks can move, so words that change places within one still cost.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from parseval_tui.tasks.markdown.distance import pooled_similarity, similarity
from parseval_tui.tasks.markdown.limits import WorkLimit
from parseval_tui.tasks.markdown.strict.blocks import Block
from parseval_tui.tasks.markdown.strict.characters import squeeze
from parseval_tui.tasks.markdown.strict.locate import PROBE, TextSpan, locate
from parseval_tui.tasks.page_detail import BlockPair, Text
from parseval_tui.textio import splice

_RELATED = 0.35
"""Unrelated prose of one language is about 0.25 alike."""
_EXCERPT = 75
_SHORTEST_TO_JUDGE = 20


class Stream:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self.text = squeeze(" ".join(block.text for block in blocks))
        self._blocks = blocks
        self._starts: list[int] = []
        self._ends: list[int] = []
        position = 0
        for block in blocks:
            position += self.text.startswith(" ", position)
            self._starts.append(position)
            position = _advance(self.text, position, len("".join(block.text.split())))
            self._ends.append(position)

    def position(self, start: int, end: int) -> float:
        """The index of the block at a stretch's middle, plus how far into the block that is."""
        middle = (start + end) / 2
        index = bisect_right(self._starts, middle) - 1
        first, last = self._starts[index], self._ends[index]
        return index + (middle - first) / (last - first + 2)

    def edges(self, start: int, end: int) -> tuple[int, int]:
        """A stretch widened to whole blocks."""
        last = min(bisect_left(self._ends, end), len(self._ends) - 1)
        return self._starts[bisect_right(self._starts, start) - 1], self._ends[last]

    def ends_around(self, position: int) -> list[int]:
        rank = bisect_left(self._ends, position)
        return self._ends[max(rank - 1, 0) : rank + 1]

    def side(self, start: int, end: int) -> Text:
        """The source of the whole blocks in a stretch, and the plain text of those cut by it."""
        parts = []
        for index in range(bisect_right(self._ends, start), bisect_left(self._starts, end)):
            block, first, last = self._blocks[index], self._starts[index], self._ends[index]
            if start <= first and last <= end:
                parts.append(block.raw)
                continue
            plain = block.text.replace("\n", " ")
            left, right = (
                _advance(plain, 0, at - first - self.text.count(" ", first, at))
                for at in (max(start, first), min(end, last))
            )
            parts.append(plain[left:right].strip())
        return Text("\n\n".join(parts), self.text[start:end].strip())


def _advance(text: str, position: int, characters: int) -> int:
    """The place after so many more characters that are not spaces."""
    while characters > 0:
        end = position + characters
        position, characters = end, text.count(" ", position, end)
    return position


class TextMatch(NamedTuple):
    score: float
    pairs: list[BlockPair]
    positions: dict[int, float]
    """For each gold block that was found, its `Stream.position`."""


class _Gap(NamedTuple):
    """Output between two blocks that were found, and the lost gold blocks that belong there."""

    lost: list[int]
    start: int
    end: int


def match_text(gold: Sequence[Block], output: Sequence[Block], budget: WorkLimit) -> TextMatch:
    stream = Stream(output)
    wanted = [squeeze(block.text) for block in gold]
    found = locate(wanted, stream.text, budget)
    order = _output_order(len(gold), found)
    gaps = [gap for gap in _gaps(order, found, len(stream.text)) if gap.lost]
    unrelated = [gap for gap in gaps if _is_invention(gap, wanted, stream.text, budget)]
    places = _widened(found | dict(_loose_places(gaps, wanted, stream, budget)), stream)
    positions = {index: stream.position(place.start, place.end) for index, place in places.items()}

    score = _score(gold, order, stream.text, unrelated, budget)
    if order != sorted(order):
        unmoved = _score(gold, sorted(order), stream.text, unrelated, budget)
        if unmoved >= score:
            # Moving blocks explains nothing, so those that seemed to move were only alike.
            score = unmoved
            positions = dict(zip(sorted(positions), sorted(positions.values()), strict=True))
    return TextMatch(score, _pairs(gold, wanted, stream, places), positions)


def _score(
    gold: Sequence[Block],
    order: Sequence[int],
    text: str,
    unrelated: Sequence[_Gap],
    budget: WorkLimit,
) -> float:
    """An invention in a lost block's place is kept apart, or their chance likeness would pay."""
    lost = {index for gap in unrelated for index in gap.lost}
    owed = squeeze(" ".join(gold[index].text for index in order if index not in lost))
    given = text
    if unrelated:
        given = squeeze(splice(text, [(gap.start, gap.end, " ") for gap in unrelated]))
    budget.compare(len(owed), len(given) if owed != given else 0)
    missed = squeeze(" ".join(gold[index].text for index in sorted(lost)))
    invented = "".join(text[gap.start : gap.end] for gap in unrelated)
    return pooled_similarity([(owed, given), (missed, ""), ("", invented)])


def _output_order(count: int, found: dict[int, TextSpan]) -> list[int]:
    """A block that was not found stays behind the one that it follows in the gold."""
    starts, start = [], -1
    for index in range(count):
        start = found[index].start if index in found else start
        starts.append(start)
    return sorted(range(count), key=starts.__getitem__)


def _gaps(order: Sequence[int], found: dict[int, TextSpan], length: int) -> Iterator[_Gap]:
    lost: list[int] = []
    start = 0
    for index in order:
        if index in found:
            yield _Gap(lost, start, found[index].start)
            lost, start = [], found[index].end
        else:
            lost.append(index)
    yield _Gap(lost, start, length)


def _is_invention(gap: _Gap, wanted: Sequence[str], text: str, budget: WorkLimit) -> bool:
    lost, given = " ".join(wanted[index] for index in gap.lost), text[gap.start : gap.end]
    return min(len(lost), len(given)) >= _SHORTEST_TO_JUDGE and not _related(lost, given, budget)


def _related(block: str, given: str, budget: WorkLimit) -> bool:
    """They are more alike than by chance, or `given` starts or ends with a part of the block."""
    budget.compare(len(block), len(given))
    if similarity(block, given) >= _RELATED:
        return True
    if len(given) < _SHORTEST_TO_JUDGE:
        return False
    budget.spend(len(block) // 8)
    ends = (given[:PROBE], given[-PROBE:])
    return any(partial_ratio(end, block, score_cutoff=_EXCERPT) for end in ends)


def _loose_places(
    gaps: Sequence[_Gap], wanted: Sequence[str], stream: Stream, budget: WorkLimit
) -> Iterator[tuple[int, TextSpan]]:
    """Lost blocks that the start of their gap is a poor or partial copy of."""
    for lost, start, limit in gaps:
        for index in lost:
            block = wanted[index]
            ends = {min(end, limit) for end in stream.ends_around(start + len(block))}
            related = [
                (similarity(block, given), end)
                for end in ends
                if (given := stream.text[start:end].strip()) and _related(block, given, budget)
            ]
            if related:
                end = max(related)[1]
                yield index, TextSpan(start, end, len(block))
                start = end


def _widened(places: dict[int, TextSpan], stream: Stream) -> dict[int, TextSpan]:
    """Give each place the rest of its output block, so that a wrong last word stays with it."""
    widened = {}
    position = 0
    beyond = (-1, TextSpan(len(stream.text), 0))
    in_order = sorted(places.items(), key=lambda entry: entry[1])
    for (index, place), (_, following) in pairwise([*in_order, beyond]):
        first, last = stream.edges(place.start, place.end)
        if last > following.start and following.edits and not place.edits:
            last = place.end
        widened[index] = TextSpan(max(first, position), min(last, following.start))
        position = widened[index].end
    return widened


def _pairs(
    gold: Sequence[Block], wanted: Sequence[str], stream: Stream, places: dict[int, TextSpan]
) -> list[BlockPair]:
    pairs = []
    for index, block in enumerate(gold):
        given = stream.side(places[index].start, places[index].end) if index in places else None
        score = similarity(wanted[index], given.normalised) if given else 0.0
        pairs.append(BlockPair(Text(block.raw, wanted[index]), given, score, block.box))
    position = 0
    for start, end, _ in (*sorted(places.values()), TextSpan(len(stream.text), 0)):
        if stream.text[position:start].strip():
            pairs.append(BlockPair(None, stream.side(position, start), 0.0))
        position = end
    return pairs
