"""The output's text blocks as one string, and the way back from a stretch of it to them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from parseval_tui.tasks.markdown.strict.blocks import Block
from parseval_tui.tasks.markdown.strict.characters import squeeze
from parseval_tui.tasks.page_detail import Text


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
