"""From a request to a frame: where to open, where each move leads, and what to say of it."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from parseval_tui.pages import PageError
from parseval_tui.pages.document import file_version
from parseval_tui.pages.find import fold
from parseval_tui.pages.grid import lay_out
from parseval_tui.pages.locate import Place, is_slight, locate, read_page, searched_pages
from parseval_tui.pages.marks import Side
from parseval_tui.pages.ocr import ocr_available, ocr_words
from parseval_tui.pages.render import crop_png
from parseval_tui.pages.target import Target
from parseval_tui.pages.text import page_count
from parseval_tui.pages.words import centre
from parseval_tui.tui.preview.frames import (
    Draw,
    Export,
    Frame,
    LayOut,
    Mode,
    Move,
    PageText,
    Sighting,
    Viewport,
)
from parseval_tui.tui.preview.painting import paint_lines, paint_picture
from parseval_tui.tui.preview.scene import Scene

_ZOOM_STEP = 1.4
_MOST_OCR_PAGES = 20


def draw(request: Draw) -> Frame:
    viewer = _Viewer(request, _file(request.target))
    view = viewer.scene(request.view.page).settled(request.view) if request.view else viewer.start()
    for move in request.moves:
        view = viewer.moved(view, move)
    return viewer.frame(view)


def export(request: Export) -> bytes:
    places = locate(request.target, request.ocr_cache)
    marks = [place.mark for place in places if place.page == request.page]
    return crop_png(_file(request.target), request.page, None, marks, dpi=200, max_side=4000)


def page_text(request: LayOut) -> PageText:
    path = _file(request.target)
    places = locate(request.target, request.ocr_cache)
    page = request.page or (places[0].page if places else searched_pages(request.target, path)[0])
    if read_page(path, page, request.ocr_cache).awaits_ocr:
        if not ocr_available():
            raise PageError("This page is a scan", "Install Tesseract to pick words from it.")
        ocr_words(path, page, request.ocr_cache)
        places = locate(request.target, request.ocr_cache)
    words = read_page(path, page, request.ocr_cache).finder.page
    start = next((place.indexes[0] for place in places if place.page == page and place.indexes), 0)
    return PageText(lay_out(words, request.columns), page, page_count(path), start, words.ocr)


def _file(target: Target) -> Path:
    if target.file is None:
        raise PageError("This item has no document", "Give it a `file` in the dataset.")
    return target.file


@lru_cache(maxsize=64)
def _places(target: Target, ocr_cache: Path, _versions: object) -> tuple[Place, ...]:
    return locate(target, ocr_cache)


class _Viewer:
    def __init__(self, request: Draw, path: Path) -> None:
        self.request, self.target, self.path = request, request.target, path
        self.pages = page_count(path)
        early = searched_pages(self.target, path)[:_MOST_OCR_PAGES]
        cited = (e.page for e in (self.target.gold_evidence, self.target.output_evidence) if e)
        self.cited = [page for page in cited if page and 1 <= page <= self.pages]
        self.unread = [page for page in (*self.cited, *early) if self._awaits_ocr(page)]
        cache = request.ocr_cache
        ocr_version = cache.stat().st_mtime_ns if cache.is_dir() else None
        self.places = _places(self.target, cache, (file_version(path), ocr_version, *self.unread))

    def scene(self, page: int) -> Scene:
        reading = read_page(self.path, page, self.request.ocr_cache)
        here = tuple(place for place in self.places if place.page == page)
        return Scene(reading, here, self.request.size, self.request.medium, self.request.pixels)

    def start(self) -> Viewport:
        if self.places:
            return self._at(self.places[0])
        return self._top(self.cited[0] if self.cited else searched_pages(self.target, self.path)[0])

    def moved(self, view: Viewport, move: Move) -> Viewport:
        scene = self.scene(view.page)
        match move.kind:
            case "pan":
                view = scene.settled(_panned(scene, view, move))
                view = replace(view, centre=scene.middle(view))
            case "zoom":
                scale = view.scale * _ZOOM_STEP ** (move.step if view.mode == "image" else 0)
                view = replace(view, mode="image", scale=scale)
            case "readable":
                view = replace(view, scale=scene.readable_scale())
            case "toggle":
                mode: Mode = "text" if view.mode == "image" else "image"
                view = replace(view, mode=mode, corner=None)
            case "turn":
                return self._turned(view, move.step)
            case "recentre":
                return self._recentred(view)
        return scene.settled(view)

    def frame(self, view: Viewport) -> Frame:
        scene = self.scene(view.page)
        sought = self._sought()
        unfound = len(self.places) < len(sought) or any(p.approximate for p in self.places)
        waiting = [view.page] if scene.reading.awaits_ocr else self.unread if unfound else []
        frame = Frame(
            view,
            self.pages,
            view.scale / scene.whole_scale,
            scene.reading.scan,
            ocr="done" if scene.words.ocr else "",
            sightings=tuple(self._finding(scene, view, side) for side in sought),
            next_ocr=None,
        )
        if waiting and ocr_available():
            frame = replace(frame, ocr="wanted", next_ocr=waiting[0])
        elif scene.reading.awaits_ocr:
            frame = replace(frame, ocr="unavailable")
        if scene.in_cells or view.mode == "text":
            return replace(frame, lines=paint_lines(self.path, scene, view))
        return replace(frame, picture=paint_picture(self.path, scene, view))

    def _awaits_ocr(self, page: int) -> bool:
        try:
            return read_page(self.path, page, self.request.ocr_cache).awaits_ocr
        except PageError:
            return False  # It is reported when that page is shown.

    def _sought(self) -> list[Side]:
        values, placed = self.target.values, {place.side for place in self.places}
        return [side for side, value in values.items() if side in placed or fold(value or "")]

    def _finding(self, scene: Scene, view: Viewport, side: Side) -> Sighting:
        place = next((place for place in self.places if place.side == side), None)
        if place is None:
            note = "no clear place" if is_slight(self.target.values[side]) else "not found"
            return Sighting(side, "?" if self.unread else note)
        notes = (
            "≈" if place.approximate else "",
            "cited" if place.cited else "",
            f"1 of {place.repeats}" if place.repeats > 1 else "",
            scene.direction(view, place) if place.page == view.page else f"p.{place.page}",
        )
        return Sighting(side, " ".join(filter(None, notes)))

    def _top(self, page: int) -> Viewport:
        scene = self.scene(page)
        mode = self.request.modes[scene.reading.scan]
        top = scene.words.upright_size[0] / 2, 0.0
        return scene.settled(Viewport(page, mode, top, scene.width_scale, corner=(0, 0)))

    def _at(self, place: Place) -> Viewport:
        scene = self.scene(place.page)
        scale = scene.readable_scale(place.indexes)
        left, top, right, bottom = box = scene.words.upright(place.box)
        width, height = scene.pixels[0] / scale, scene.pixels[1] / scale
        x, y = centre(box)
        mode = self.request.modes[scene.reading.scan]
        if right - left > width or bottom - top > height:
            x, y = min(x, left + 0.45 * width), min(y, top + 0.4 * height)
            if (index := self._disputed_word(scene, place)) is not None:
                word_x, y = centre(scene.words.upright(scene.words.words[index].box))
                x = word_x if mode == "text" else max(x, min(word_x, right - 0.45 * width))
        return scene.settled(Viewport(place.page, mode, (x, y), scale, side=place.side))

    def _disputed_word(self, scene: Scene, place: Place) -> int | None:
        """In a value too long for the pane, the first word that only one side has."""
        values = [fold(value or "") for value in self.target.values.values()]
        texts = ((index, fold(scene.words.words[index].text)) for index in place.indexes)
        disputed = (index for index, text in texts if len({text in value for value in values}) > 1)
        return next(disputed, place.indexes[0] if place.indexes else None)

    def _turned(self, view: Viewport, step: int) -> Viewport:
        page = min(max(view.page + step, 1), self.pages)
        if page == view.page:
            return view
        old, new = self.scene(view.page), self.scene(page)
        turned = self._at(new.places[0]) if new.places else self._top(page)
        if old.reading.scan != new.reading.scan:
            return turned
        scale = view.scale / old.whole_scale * new.whole_scale
        return new.settled(replace(turned, mode=view.mode, scale=scale))

    def _recentred(self, view: Viewport) -> Viewport:
        """Back to the value, or from one value on to the next."""
        sides = [place.side for place in self.places]
        target = self.start()
        if view.side in sides:
            target = self._at(self.places[(sides.index(view.side) + 1) % len(sides)])
        return self.scene(target.page).settled(replace(target, mode=view.mode))


def _panned(scene: Scene, view: Viewport, move: Move) -> Viewport:
    """A step is a quarter of the pane across, or a third of it down."""
    if view.corner is not None:
        column = view.corner[0] + move.across * max(scene.columns // 4, 1)
        row = view.corner[1] + move.step * max(scene.size[1] // 3, 1)
        return replace(view, corner=(column, row), side=None)
    x, y = scene.middle(view)
    x += move.across * scene.pixels[0] / view.scale / 4
    y += move.step * scene.pixels[1] / view.scale / 3
    return replace(view, centre=(x, y), side=None)
