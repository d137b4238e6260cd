"""A page's words and where they stand, whether the file or OCR gave them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise

from parseval_tui.model import Box, enclosing

_PROSE_WORDS = 7


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    box: Box
    """In shares of the page as it is shown."""
    line: int = 0
    """Its line according to OCR, which can follow a line across a crooked scan."""


@dataclass(frozen=True, slots=True)
class PageWords:
    page: int
    width: float
    """In points, as is the height."""
    height: float
    words: tuple[Word, ...]
    """In the order of the file, which is mostly that of reading."""
    turn: int = 0
    """How many quarter turns clockwise most of the text is from upright."""
    ocr: bool = False

    @property
    def upright_size(self) -> tuple[float, float]:
        return (self.height, self.width) if self.turn % 2 else (self.width, self.height)

    def upright(self, box: Box) -> Box:
        """A box in points, on the page turned so that its text reads from left to right."""
        left, top, right, bottom = turned_back(box, self.turn)
        width, height = self.upright_size
        return left * width, top * height, right * width, bottom * height

    def lines(self) -> list[list[int]]:
        """Indexes of the words that stand level, top to bottom, each line left to right."""
        if self.ocr:
            numbered = groupby(range(len(self.words)), lambda i: self.words[i].line)
            return [list(line) for _, line in numbered]
        boxes = [self.upright(word.box) for word in self.words]
        lines: list[list[int]] = []
        level = reach = 0.0
        for index in sorted(range(len(boxes)), key=lambda i: centre(boxes[i])[1]):
            middle, half = centre(boxes[index])[1], (boxes[index][3] - boxes[index][1]) / 2
            if lines and middle - level <= min(reach, half):
                lines[-1].append(index)
            else:
                lines.append([index])
                level, reach = middle, half
        return [sorted(line, key=lambda i: boxes[i][0]) for line in lines]

    def phrases(self, line: list[int]) -> list[list[int]]:
        """A line, cut wherever the gap between two words is wider than a space."""
        boxes = [self.upright(self.words[index].box) for index in line]
        gaps = [(box[0] - last[2]) / (box[3] - box[1] or 1) for last, box in pairwise(boxes)]
        # In line heights. OCR's boxes hug the ink, so they are lower and stand further apart.
        # Justified prose has wide spaces too, but unlike two columns it runs on in the file.
        worded = sum(self.words[index].text[0].isalpha() for index in line)
        prose = worded >= max(_PROSE_WORDS, 0.7 * len(line))
        phrases = [line[:1]]
        for (last, index), gap in zip(pairwise(line), gaps, strict=True):
            if gap >= (1.5 if self.ocr or (prose and index == last + 1) else 0.7):
                phrases.append([])
            phrases[-1].append(index)
        return phrases

    def span(self, indexes: Iterable[int]) -> Box:
        return enclosing(self.words[index].box for index in indexes)

    def within(self, box: Box) -> list[int]:
        """Indexes of the words that a box, given in shares, holds at least in large part."""
        return [index for index, word in enumerate(self.words) if _holds(box, word.box)]


def turned_back(box: Box, turn: int) -> Box:
    """Where a box, in shares, stands once its page is turned anticlockwise by quarter turns."""
    for _ in range(turn % 4):
        box = box[1], 1 - box[2], box[3], 1 - box[0]
    return box


def centre(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, (box[1] + box[3]) / 2


def _holds(box: Box, word: Box) -> bool:
    # Half of the smaller extent, so that a box drawn tightly round part of a word takes the word.
    return all(
        min(box[far], word[far]) - max(box[near], word[near])
        > min(box[far] - box[near], word[far] - word[near]) / 2
        for near, far in ((0, 2), (1, 3))
    )
