"""A view of a page as lines of the terminal, or as one picture for its graphics."""

from itertools import groupby
from pathlib import Path

from rich.cells import cell_len

from parseval_tui.pages.grid import GridWord
from parseval_tui.pages.marks import Mark, draw_marks
from parseval_tui.pages.raster import Raster
from parseval_tui.pages.render import page_raster
from parseval_tui.pages.words import turned_back
from parseval_tui.tui.preview.cells import as_blocks, as_dots, levelled
from parseval_tui.tui.preview.frames import Run, View
from parseval_tui.tui.preview.protocols import ENCODERS
from parseval_tui.tui.preview.scene import GUTTER, Scene

_CAPTION_ROWS = 8
_GUTTERS = {"gold": "G", "output": "O", "both": "GO"}


def paint_lines(path: Path, scene: Scene, view: View) -> tuple[tuple[Run, ...], ...]:
    if view.corner is not None:
        return _text_lines(scene, *view.corner)
    raster = _picture(path, scene, view)
    lines = as_dots(raster) if scene.medium == "dots" else as_blocks(raster)
    margin = " " * ((scene.size[0] - sum(len(text) for text, _ in lines[0])) // 2)
    painted = tuple(((margin, ""), *line) for line in lines)
    caption = _caption(scene, view)
    return (*caption, *painted[len(caption) :])


def _caption(scene: Scene, view: View) -> tuple[tuple[Run, ...], ...]:
    """The value's line as text: at a readable zoom, its label is out of the picture."""
    worded = any(place.side == view.side and place.indexes for place in scene.places)
    if not worded or scene.size[1] < _CAPTION_ROWS or view.scale <= scene.width_scale:
        return ()
    word = scene.word_at(view.centre)
    column = max(word.end + GUTTER - scene.columns, 0)
    gutter, *runs = _text_lines(scene, column, word.row)[0]
    # What OCR read must not be taken for what the page says.
    return ((("OCR:", "gutter") if scene.words.ocr else gutter, *runs),)


def paint_graphic(path: Path, scene: Scene, view: View) -> bytes:
    return ENCODERS[scene.medium](_picture(path, scene, view))


def _picture(path: Path, scene: Scene, view: View) -> Raster:
    words = scene.words
    (left, top, right, bottom), (width, height) = scene.area(view), words.upright_size
    area = left / width, top / height, right / width, bottom / height
    across = max(1, round((right - left) * view.scale))
    down = max(2, round((bottom - top) * view.scale / 2) * 2)  # A cell is two pixels high.
    size = (down, across) if words.turn % 2 else (across, down)
    raster = page_raster(path, view.page, turned_back(area, -words.turn), *size)
    raster = raster.turned_back(words.turn)
    marks = [Mark(turned_back(place.box, words.turn), place.side) for place in scene.places]
    if scene.in_cells:
        return draw_marks(levelled(raster), area, marks, pen=1)
    return draw_marks(raster, area, marks, pen=2)


def _text_lines(scene: Scene, column: int, row: int) -> tuple[tuple[Run, ...], ...]:
    looks: dict[int, str] = {}
    for place in scene.places:
        for index in place.indexes:
            looks[index] = "both" if index in looks else place.side
    rows = scene.grid.rows[row : row + scene.size[1]]
    return tuple(_text_line(words, looks, column, scene.columns) for words in rows)


def _text_line(
    words: tuple[GridWord, ...], looks: dict[int, str], start: int, width: int
) -> tuple[Run, ...]:
    cells: list[Run] = []  # One a column: the second of a wide character is empty.
    previous = ""
    for word in words:
        look = looks.get(word.index, "")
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
    sides = {looks[word.index] for word in words if word.index in looks}
    gutter = "" if not sides else _GUTTERS[sides.pop() if len(sides) == 1 else "both"]
    runs = (("".join(t for t, _ in run), look) for look, run in groupby(shown, lambda c: c[1]))
    return ((gutter.ljust(GUTTER), "gutter"), *runs)


def _cut(cells: list[Run], at: int) -> None:
    """Put an ellipsis in one column, blanking the other half of a wide character."""
    if not cells[at][0] and at:
        cells[at - 1] = " ", ""
    elif at + 1 < len(cells) and not cells[at + 1][0]:
        cells[at + 1] = " ", ""
    cells[at] = "…", cells[at][1]
