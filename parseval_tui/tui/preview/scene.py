"""One page in a pane of a given size: its geometry in both views."""

from dataclasses import dataclass, replace
from functools import lru_cache
from statistics import median

from parseval_tui.model import Box
from parseval_tui.pages.find import Finder
from parseval_tui.pages.grid import GridWord, WordGrid, lay_out
from parseval_tui.pages.locate import PageReading, Place
from parseval_tui.pages.words import PageWords, centre
from parseval_tui.tui.preview.frames import Medium, Pixels, Viewport
from parseval_tui.tui.preview.protocols import MOST_ROWS

GUTTER = 3
_PIXELS_IN_A_CELL = {"blocks": (1, 2), "dots": (2, 4)}
# Below these widths in pixels, a 6 and an 8 look alike.
_LETTER_PIXELS = {"blocks": 6.5, "dots": 9.0}
_SHARP_LETTER_PIXELS = 8.0
_SQUEEZE = 0.6
_MOST_ZOOM = 5  # Times the readable scale.


@dataclass(frozen=True, slots=True)
class Scene:
    reading: PageReading
    places: tuple[Place, ...]
    """Those on this page."""
    size: tuple[int, int]
    medium: Medium
    terminal: Pixels

    @property
    def words(self) -> PageWords:
        return self.reading.finder.page

    @property
    def in_cells(self) -> bool:
        return self.medium in _PIXELS_IN_A_CELL

    @property
    def pixels(self) -> tuple[int, int]:
        if self.in_cells:
            across, down = _PIXELS_IN_A_CELL[self.medium]
            return self.size[0] * across, self.size[1] * down
        (across, down), (widest, highest) = self.terminal.cell, self.terminal.most
        columns = max(min(self.size[0], widest // across), 1)
        rows = max(min(self.size[1], highest // down, MOST_ROWS), 1)
        # Sixel is drawn six pixels at a time, and must not reach into the line below.
        spare = rows * down % 6 if self.medium == "sixel" else 0
        return columns * across, max(rows * down - spare, 1)

    @property
    def columns(self) -> int:
        return max(self.size[0] - GUTTER, 1)

    @property
    def grid(self) -> WordGrid:
        return _grid(self.reading.finder, self.columns)

    @property
    def whole_scale(self) -> float:
        width, height = self.words.upright_size
        return min(self.pixels[0] / width, self.pixels[1] / height)

    @property
    def width_scale(self) -> float:
        return self.pixels[0] / self.words.upright_size[0]

    def readable_scale(self, indexes: tuple[int, ...] = ()) -> float:
        """The least scale at which these words, or the page's, can be read."""
        words = [self.words.words[index] for index in indexes] or self.words.words
        boxes = [(self.words.upright(word.box), len(word.text)) for word in words]
        widths = [(box[2] - box[0]) / letters for box, letters in boxes if letters > 1]
        # With nothing to measure: a receipt has some 45 letters to the line, and a letter 100.
        width, height = self.words.upright_size
        letter = median(widths) if widths else width / (45 if height > 1.6 * width else 100)
        letter = max(letter, 0.5)
        if self.in_cells:
            return _LETTER_PIXELS[self.medium] / letter
        # Letters a little larger than the terminal's own, or smaller if whole lines then fit.
        scale = max(1.2 * self.terminal.cell[0], _SHARP_LETTER_PIXELS) / letter
        return self.width_scale if _SQUEEZE * scale <= self.width_scale < scale else scale

    def area(self, view: Viewport) -> Box:
        """What the image view shows, in upright points."""
        width, height = self.words.upright_size
        left, right = _window(view.centre[0], self.pixels[0] / view.scale, width)
        top, bottom = _window(view.centre[1], self.pixels[1] / view.scale, height)
        return left, top, right, bottom

    def settled(self, view: Viewport) -> Viewport:
        """The view, kept on the page, and with both ways of giving its position in agreement."""
        most = max(self.readable_scale() * _MOST_ZOOM, self.width_scale)
        view = replace(view, scale=min(max(view.scale, self.whole_scale), most))
        if view.mode == "image" or not self.words.words:
            return replace(view, mode="image", corner=None)
        column, row = view.corner or self._corner_around(view.centre)
        column = max(0, min(column, self.grid.width - self.columns))
        row = max(0, min(row, len(self.grid.rows) - self.size[1]))
        return replace(view, corner=(column, row))

    def middle(self, view: Viewport) -> tuple[float, float]:
        """The point of the page that is in the middle of the pane."""
        if view.corner is None:
            return centre(self.area(view))
        column, row = view.corner[0] + self.columns // 2, view.corner[1] + self.size[1] // 2
        word = min(self.grid.words, key=lambda w: abs(w.column - column) + 20 * abs(w.row - row))
        return self._centre_of(word)

    def direction(self, view: Viewport, place: Place) -> str:
        """An arrow towards a place that is out of view, or nothing."""
        if view.corner is None:
            box, window = self.words.upright(place.box), self.area(view)
        else:
            (column, row), cells = view.corner, self._cells(place)
            box, window = cells, (column, row, column + self.columns, row + self.size[1])
        beyond = box[3] <= window[1], box[1] >= window[3], box[2] <= window[0], box[0] >= window[2]
        return next((arrow for arrow, out in zip("↑↓←→", beyond, strict=True) if out), "")

    def _cells(self, place: Place) -> Box:
        chosen = set(place.indexes)
        words = [word for word in self.grid.words if word.index in chosen]
        words = words or [self.word_at(centre(self.words.upright(place.box)))]
        left, right = min(word.column for word in words), max(word.end for word in words)
        return left, words[0].row, right, words[-1].row + 1

    def _corner_around(self, point: tuple[float, float]) -> tuple[int, int]:
        """Centred on the point's word, or on it and as many of the values as fit beside it."""
        word = self.word_at(point)
        box: Box = word.column, word.row, word.end, word.row + 1
        for other in map(self._cells, self.places):
            left, right = min(box[0], other[0]), max(box[2], other[2])
            top, bottom = min(box[1], other[1]), max(box[3], other[3])
            if bottom - top <= self.size[1]:
                wide = right - left > self.columns
                box = box[0] if wide else left, top, box[2] if wide else right, bottom
        # As far left as it can be, where the labels are.
        column = min(box[0], box[2] + GUTTER - self.columns)
        return int(column), int((box[1] + box[3] - self.size[1]) // 2)

    def word_at(self, point: tuple[float, float]) -> GridWord:
        def distance(word: GridWord) -> float:
            x, y = self._centre_of(word)
            return abs(x - point[0]) + 4 * abs(y - point[1])

        return min(self.grid.words, key=distance)

    def _centre_of(self, word: GridWord) -> tuple[float, float]:
        return centre(self.words.upright(self.words.words[word.index].box))


@lru_cache(maxsize=16)
def _grid(finder: Finder, columns: int) -> WordGrid:
    return lay_out(finder.page, columns)


def _window(middle: float, length: float, limit: float) -> tuple[float, float]:
    length = min(length, limit)
    start = max(0, min(middle - length / 2, limit - length))
    return start, start + length
