"""A view of a page as lines of the terminal, or as one picture for its graphics."""

import warnings
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from parseval_tui.pages.grid import GridWord
from parseval_tui.pages.marks import Mark, Side, draw_marks
from parseval_tui.pages.raster import Raster
from parseval_tui.pages.render import page_raster
from parseval_tui.pages.words import turned_back
from parseval_tui.tui.preview.frames import Picture, StyledText, Viewport, look_of
from parseval_tui.tui.preview.protocols import encoded
from parseval_tui.tui.preview.scene import GUTTER, Scene

_CAPTION_ROWS = 8
_MOST_BYTES = 1_000_000  # tmux and iTerm2 drop a longer sequence.
_LEAST_RANGE = 90  # Stretching further would turn the grain of blank paper into ink.
_GREY_SPREAD = 110  # Below it, colour is mostly the fringe of a scanner.
_DARKEN = 1.4  # A stroke thinner than a pixel comes out pale.
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def paint_lines(path: Path, scene: Scene, view: Viewport) -> tuple[tuple[StyledText, ...], ...]:
    if view.corner is not None:
        return _text_lines(scene, *view.corner)
    raster = _picture(path, scene, view)
    lines = as_dots(raster) if scene.medium == "dots" else as_blocks(raster)
    margin = " " * ((scene.size[0] - sum(len(text) for text, _ in lines[0])) // 2)
    painted = tuple(((margin, ""), *line) for line in _numbered(lines, scene, view))
    caption = _caption(scene, view)
    return (*caption, *painted[len(caption) :])


def _numbered(
    lines: list[list[StyledText]], scene: Scene, view: Viewport
) -> list[list[StyledText]]:
    """A picture with each candidate's number at the top left of its frame."""
    left, top, right, bottom = scene.area(view)
    taken = set()
    for place in scene.places:
        box = scene.words.upright(place.box)
        is_in_view = box[2] > left and box[0] < right and box[3] > top and box[1] < bottom
        if place.side.isdecimal() and is_in_view:
            row = max(int((box[1] - top) / (bottom - top) * len(lines)), 0)
            cells = [(char, look) for text, look in lines[row] for char in text]
            column = max(int((box[0] - left) / (right - left) * len(cells)) - 7, 0)
            while (row, column) in taken:
                column += 3
            taken.add((row, column))
            cells[column : column + 3] = [(char, look_of(place.side)) for char in f" {place.side} "]
            lines[row] = _runs(cells)
    return lines


def _runs(cells: list[StyledText]) -> list[StyledText]:
    return [("".join(t for t, _ in run), look) for look, run in groupby(cells, lambda c: c[1])]


def _caption(scene: Scene, view: Viewport) -> tuple[tuple[StyledText, ...], ...]:
    """The value's line as text: at a readable zoom, its label is out of the picture."""
    worded = any(place.side == view.side and place.indexes for place in scene.places)
    if not worded or scene.size[1] < _CAPTION_ROWS or view.scale <= scene.width_scale:
        return ()
    word = scene.word_at(view.centre)
    column = max(word.end + GUTTER - scene.columns, 0)
    gutter, *runs = _text_lines(scene, column, word.row)[0]
    # What OCR read must not be taken for what the page says.
    return ((("OCR:", "gutter") if scene.words.ocr else gutter, *runs),)


def paint_picture(path: Path, scene: Scene, view: Viewport, shrink: float = 1) -> Picture:
    from parseval_tui.tui.preview.shades import shaded  # It loads numpy.

    assert scene.medium != "blocks" and scene.medium != "dots"
    raster, (across, down) = _picture(path, scene, view, shrink), scene.terminal.cell
    cells = -(-raster.width // across), -(-raster.height // down)
    # The terminal stretches all but sixel over whole cells, which would blur it.
    size = None if scene.medium == "sixel" else (cells[0] * across, cells[1] * down)
    data = encoded(shaded(raster, size), scene.medium)
    if len(data) > _MOST_BYTES:
        return paint_picture(path, scene, view, shrink * 0.75)
    return Picture(scene.medium, cells, data)


def _picture(path: Path, scene: Scene, view: Viewport, shrink: float = 1) -> Raster:
    words = scene.words
    (left, top, right, bottom), (width, height) = scene.area(view), words.upright_size
    area = left / width, top / height, right / width, bottom / height
    across = max(1, round((right - left) * view.scale * shrink))
    down = max(2, round((bottom - top) * view.scale * shrink / 2) * 2)  # A cell is two pixels high.
    across, down = min(across, scene.pixels[0]), min(down, scene.pixels[1])
    size = (down, across) if words.turn % 2 else (across, down)
    raster = page_raster(path, view.page, turned_back(area, -words.turn), *size)
    raster = raster.turned_back(words.turn)
    marks = [Mark(turned_back(place.box, words.turn), place.side) for place in scene.places]
    if scene.in_cells:
        return draw_marks(levelled(raster), area, marks, pen=1)
    return draw_marks(raster, area, marks, pen=max(scene.terminal.cell[0] // 4, 2))


def _text_lines(scene: Scene, column: int, row: int) -> tuple[tuple[StyledText, ...], ...]:
    sides: dict[int, list[Side]] = {}
    for place in scene.places:
        for index in place.indexes:
            sides.setdefault(index, []).append(place.side)
    rows = scene.grid.rows[row : row + scene.size[1]]
    return tuple(_text_line(words, sides, column, scene.columns) for words in rows)


def _text_line(
    words: tuple[GridWord, ...], sides: dict[int, list[Side]], start: int, width: int
) -> tuple[StyledText, ...]:
    cells: list[StyledText] = []  # One a column: the second of a wide character is empty.
    previous = ""
    for word in words:
        own = sides.get(word.index, [])
        look = "both" if len(own) > 1 else look_of(own[0]) if own else ""
        gap = word.column - len(cells)
        cells += [(" ", look if gap == 1 and look == previous else "")] * gap
        for char in word.text:
            if size := cell_len(char):
                cells += [(char, look), ("", look)][:size]
            elif cells:
                cells[-1] = cells[-1][0] + char, look
        previous = look
    shown = cells[start : start + width]
    # A figure cut short by the pane's edge must not pass for the whole of it.
    if len(cells) > start + width:
        _cut(shown, len(shown) - 1)
    if shown and any(text != " " for text, _ in cells[:start]):
        _cut(shown, 0)
    initials = {side[0].upper() for word in words for side in sides.get(word.index, ())}
    gutter = "".join(sorted(initials))[:GUTTER]
    return ((gutter.ljust(GUTTER), "gutter"), *_runs(shown))


def _cut(cells: list[StyledText], at: int) -> None:
    """Put an ellipsis in one column, blanking the other half of a wide character."""
    if not cells[at][0] and at:
        cells[at - 1] = " ", ""
    elif at + 1 < len(cells) and not cells[at + 1][0]:
        cells[at + 1] = " ", ""
    cells[at] = "…", cells[at][1]


def levelled(raster: Raster) -> Raster:
    """With white paper and black ink, in few shades: easier to read, and less to send over SSH."""
    pixels = _pixels(raster)
    greys = [(3 * red + 6 * green + blue) // 10 for red, green, blue in pixels]
    ranked = sorted(greys)
    paper = max(ranked[len(ranked) * 6 // 10], ranked[-1] - 40, _LEAST_RANGE)
    ink = min(ranked[len(ranked) // 100], paper - _LEAST_RANGE)
    shares = (min(max((value - ink) / (paper - ink), 0), 1) for value in range(256))
    table = [17 * round(15 * share**_DARKEN) for share in shares]
    samples = bytearray()
    for pixel, grey in zip(pixels, greys, strict=True):
        coloured = max(pixel) - min(pixel) > _GREY_SPREAD
        samples += bytes([table[v] for v in pixel] if coloured else [table[grey]] * 3)
    return Raster(raster.width, raster.height, bytes(samples))


def as_blocks(raster: Raster) -> list[list[StyledText]]:
    """Two pixels a cell. The raster's height is even."""
    if find_spec("term_image") is None:
        return own_blocks(raster)
    from PIL import Image

    picture = Image.frombytes("RGB", (raster.width, raster.height), raster.samples)
    image = _block_image()(picture)
    image.set_size(raster.width, raster.height // 2)
    return [
        [(line.plain[span.start : span.end], str(span.style)) for span in line.spans]
        for line in map(Text.from_ansi, str(image).splitlines())
    ]


def own_blocks(raster: Raster) -> list[list[StyledText]]:
    """What term-image draws, for the Pythons on which it cannot be installed."""
    colours = ["#" + bytes(pixel).hex() for pixel in _pixels(raster)]
    rows = [colours[at : at + raster.width] for at in range(0, len(colours), raster.width)]
    return [
        [
            ((" " if top == bottom else "▀") * len(list(run)), f"{top} on {bottom}")
            for (top, bottom), run in groupby(zip(upper, lower, strict=True))
        ]
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]


def as_dots(raster: Raster) -> list[list[StyledText]]:
    """Eight pixels a cell, with a dot for ink or for a mark's frame."""
    rows = [[0] * ((raster.width + 1) // 2) for _ in range((raster.height + 3) // 4)]
    for at, pixel in enumerate(_pixels(raster)):
        if min(pixel) < 150:
            y, x = divmod(at, raster.width)
            rows[y // 4][x // 2] |= _DOTS[y % 4][x % 2]
    return [[("".join(chr(0x2800 + dots) if dots else " " for dots in row), "")] for row in rows]


def _pixels(raster: Raster) -> list[tuple[int, int, int]]:
    samples = raster.samples
    return list(zip(samples[::3], samples[1::3], samples[2::3], strict=True))


@cache
def _block_image() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # That this process has no terminal, which is the idea.
        import term_image
        from term_image.image import BlockImage
    # The terminal's answers to its questions would reach the console as key presses.
    term_image.disable_queries()
    return BlockImage
