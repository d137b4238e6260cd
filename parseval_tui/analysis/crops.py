"""The part of a page that shows an example. This imports pymupdf."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from parseval_tui.analysis.examples import Crop, Example
from parseval_tui.model import Box
from parseval_tui.pages import PageError
from parseval_tui.pages.locate import Place, locate, read_page, searched_pages
from parseval_tui.pages.ocr import ocr_available, ocr_words
from parseval_tui.pages.render import crop_png, page_image
from parseval_tui.pages.target import Target

_MOST_OCR_PAGES = 2
_ACROSS, _DOWN = 0.66, 0.14
"""The least share of the page that a crop shows, so that the value's label is in it."""
_FAR_APART = 0.3


def with_crop(example: Example, target: Target, ocr_cache: Path) -> Example:
    """A document that cannot be shown costs the example its picture, and nothing more."""
    if target.file is None:
        return example
    try:
        return replace(example, crop=_crop(target, target.file, ocr_cache))
    except PageError as error:
        return replace(example, no_crop=error.cause)


def _crop(target: Target, path: Path, ocr_cache: Path) -> Crop:
    places = locate(target, ocr_cache)
    if not places and _recognise(target, path, ocr_cache):
        places = locate(target, ocr_cache)
    if not places:
        page = target.page or 1
        image = page_image(path, page, dpi=110, max_side=1100, max_bytes=250_000)
        return Crop(image.data, image.media_type, page, ())
    first = places[0]
    shown = [
        p for p in places if p.page == first.page and abs(p.box[1] - first.box[1]) < _FAR_APART
    ]
    marks = [place.mark for place in shown]
    data = crop_png(path, first.page, _around(shown), marks, dpi=170, max_side=900)
    return Crop(data, "image/png", first.page, tuple(place.side for place in shown))


def _recognise(target: Target, path: Path, ocr_cache: Path) -> bool:
    """Says whether a scan was read. A long one would take minutes, and is shown unmarked."""
    pages = searched_pages(target, path)
    if len(pages) <= _MOST_OCR_PAGES and ocr_available():
        with suppress(PageError):
            scans = [page for page in pages if read_page(path, page, ocr_cache).awaits_ocr]
            return bool([ocr_words(path, page, ocr_cache) for page in scans])
    return False


def _around(places: Sequence[Place]) -> Box:
    lefts, tops, rights, bottoms = zip(*(place.box for place in places), strict=True)
    left, right = _widened(min(lefts), max(rights), _ACROSS)
    top, bottom = _widened(min(tops), max(bottoms), _DOWN)
    return left, top, right, bottom


def _widened(start: float, end: float, least: float) -> tuple[float, float]:
    size = min(max(end - start + 0.08, least), 1.0)
    start = min(max((start + end - size) / 2, 0.0), 1.0 - size)
    return start, min(start + size, 1.0)
