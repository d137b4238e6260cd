"""The text of a page: one edit distance, after the gold's blocks are put in the output's order.

The output is taken as one string, so its own paragraph breaks cannot matter, and only whole gold
blocks can move, so words that change places within one still cost.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from parseval_tui.scoring.markdown.detail import BlockPair, Text
from parseval_tui.scoring.markdown.distance import similarity
from parseval_tui.scoring.markdown.limits import Budget
from parseval_tui.scoring.markdown.strict.blocks import Block
from parseval_tui.scoring.markdown.strict.characters import squeeze
from parseval_tui.scoring.markdown.strict.locate import Place, locate

_RELATED = 0.35
"""Unrelated prose of one language is about 0.25 alike."""


class TextMatch(NamedTuple):
    score: float
    pairs: list[BlockPair]
    positions: dict[int, float]
    """For each gold block found, how many of the output's text blocks stand before its middle."""


class _Stream:
    """The output's text blocks as one string."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.text = squeeze(" ".join(block.text for block in blocks))
        self.starts: list[int] = []
        self.ends: list[int] = []
        position = 0
        for block in blocks:
            position += self.text.startswith(" ", position)
            self.starts.append(position)
            position = _advance(self.text, position, len("".join(block.text.split())))
            self.ends.append(position)

    def position(self, place: Place) -> float:
        middle = (place.start + place.end) / 2
        index = bisect_right(self.starts, middle) - 1
        return index + (middle - self.starts[index]) / (self.ends[index] - self.starts[index] + 2)

    def side(self, start: int, end: int) -> Text:
        """The source of the whole blocks in a stretch, and the plain text of those cut by it."""
        parts = []
        for i in range(bisect_right(self.ends, start), bisect_left(self.starts, end)):
            if start <= self.starts[i] and self.ends[i] <= end:
                parts.append(self.blocks[i].raw)
                continue
            plain = self.blocks[i].text.replace("\n", " ")
            first, last = (
                _advance(plain, 0, at - self.starts[i] - self.text.count(" ", self.starts[i], at))
                for at in (max(start, self.starts[i]), min(end, self.ends[i]))
            )
            parts.append(plain[first:last].strip())
        return Text("\n\n".join(parts), self.text[start:end].strip())


def _advance(text: str, position: int, characters: int) -> int:
    """The place after so many more characters that are not spaces."""
    while characters > 0:
        position, characters = (
            position + characters,
            text.count(" ", position, position + characters),
        )
    return position


def match_text(gold: Sequence[Block], output: Sequence[Block], budget: Budget) -> TextMatch:
    stream = _Stream(output)
    wanted = [squeeze(block.text) for block in gold]
    places = _fill_gaps(wanted, stream, locate(wanted, stream.text, budget))

    def score_in(order: Sequence[int]) -> float:
        joined = squeeze(" ".join(gold[index].text for index in order))
        budget.compare(len(joined), len(stream.text) if joined != stream.text else 0)
        return similarity(joined, stream.text)

    positions = {index: stream.position(place) for index, place in places.items()}
    written, order = list(range(len(gold))), _output_order(len(gold), places)
    score = score_in(order)
    if order != written and (unmoved := score_in(written)) >= score:
        # Moving blocks explains nothing, so those that seemed to move were only alike.
        score = unmoved
        positions = dict(zip(sorted(positions), sorted(positions.values()), strict=True))
    return TextMatch(score, _pairs(gold, wanted, stream, places), positions)


def _output_order(count: int, places: dict[int, Place]) -> list[int]:
    """A block that was not found stays behind the one that it follows in the gold."""
    starts = accumulate(
        range(count), lambda at, i: places[i].start if i in places else at, initial=-1
    )
    keys = list(starts)[1:]
    return sorted(range(count), key=lambda index: keys[index])


def _fill_gaps(
    wanted: Sequence[str], stream: _Stream, places: dict[int, Place]
) -> dict[int, Place]:
    """Widen places to their output block's edges, and give what is left to related lost blocks."""
    text = stream.text
    result: dict[int, Place] = {}
    order = _output_order(len(wanted), places)
    found = [index for index in order if index in places]
    limits = dict(zip(found, [*(places[i].start for i in found[1:]), len(text)], strict=False))
    position, limit = 0, places[found[0]].start if found else len(text)
    for index in order:
        if index in places:
            limit = limits[index]
            start, end, _ = places[index]
            first = stream.starts[bisect_right(stream.starts, start) - 1]
            last = stream.ends[min(bisect_left(stream.ends, end), len(stream.ends) - 1)]
            lost_next = index + 1 < len(wanted) and index + 1 not in places and last >= limit - 1
            keeps_end = lost_next and limit - end > _RELATED * len(wanted[index + 1])
            keeps_end = keeps_end or (last > limit and not places[index].edits)
            place = Place(max(first, position), end if keeps_end else min(last, limit))
        elif not (place := _related(wanted[index], stream, position, limit)).end:
            continue
        result[index] = place
        position = place.end
    return result


def _related(block: str, stream: _Stream, start: int, limit: int) -> Place:
    """The start of a gap, up to the nearest block's end that makes it like `block`."""
    rank = bisect_left(stream.ends, start + len(block))
    ends = {min(end, limit) for end in stream.ends[max(rank - 1, 0) : rank + 1] if end > start}
    scored = [
        (similarity(block, stream.text[start:end].strip()), end)
        for end in ends
        if _RELATED * (end - start) <= len(block)
    ]
    score, end = max(scored, default=(0, 0))
    return Place(start, end) if score >= _RELATED else Place(0, 0)


def _pairs(
    gold: Sequence[Block], wanted: Sequence[str], stream: _Stream, places: dict[int, Place]
) -> list[BlockPair]:
    pairs = []
    for index, block in enumerate(gold):
        given = stream.side(*places[index][:2]) if index in places else None
        score = similarity(wanted[index], given.normalised) if given else 0.0
        pairs.append(BlockPair(Text(block.raw, wanted[index]), given, score, block.box))
    position = 0
    for start, end, _ in (*sorted(places.values()), Place(len(stream.text), 0)):
        if stream.text[position:start].strip():
            pairs.append(BlockPair(None, stream.side(position, start), 0.0))
        position = end
    return pairs
