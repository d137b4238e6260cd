"""Pages as pixels: whole for a model, cropped and marked for a person."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pymupdf

from parseval_tui.model import Box
from parseval_tui.pages import PageError
from parseval_tui.pages.document import box_in_shares, open_page, pixel_size
from parseval_tui.pages.marks import Mark, draw_marks
from parseval_tui.pages.raster import Raster

WHOLE_PAGE: Box = (0, 0, 1, 1)
_PHOTO_BYTES_PER_PIXEL = 0.5  # A PNG heavier than this is of a scan or a photograph.
_SMALLEST_SIDE = 256
# A scan saved at a point a pixel claims to be a poster. Providers would shrink it anyway.
_MANY_PIXELS = 9_000_000
_A3_SQUARE_INCHES = 194


@dataclass(frozen=True, slots=True)
class PageImage:
    data: bytes
    media_type: str
    width: int
    height: int


def page_image(
    path: Path, page: int, dpi: int = 150, max_side: int = 8000, max_bytes: int = 3_750_000
) -> PageImage:
    """The page for a model, shrunk to the limits. An image file keeps its own resolution."""
    with open_page(path, page) as opened:
        width, height = _size(opened, WHOLE_PAGE, dpi, max_side)
    shrink = min(1, math.sqrt(max(_MANY_PIXELS, _A3_SQUARE_INCHES * dpi**2) / (width * height)))
    while True:
        width, height = max(1, int(width * shrink)), max(1, int(height * shrink))
        raster = page_raster(path, page, WHOLE_PAGE, width, height)
        with open_page(path, page) as opened:
            # A model's page is drawn once, and MuPDF would keep each scan that it has decoded.
            if not opened.parent.is_pdf or opened.get_images():
                pymupdf.TOOLS.store_shrink(100)
        data, media_type = raster.png(), "image/png"
        if len(data) > min(max_bytes, width * height * _PHOTO_BYTES_PER_PIXEL):
            with open_page(path, page):
                pixmap = pymupdf.Pixmap(pymupdf.csRGB, width, height, raster.samples, False)
                jpeg = pixmap.tobytes("jpeg", jpg_quality=85)
            if len(jpeg) < len(data):
                data, media_type = jpeg, "image/jpeg"
        if len(data) <= max_bytes:
            return PageImage(data, media_type, width, height)
        if max(width, height) <= _SMALLEST_SIDE:
            raise PageError(f"Page {page} does not fit in {max_bytes:,} bytes", file=path)
        shrink = 0.9 * math.sqrt(max_bytes / len(data))


def crop_png(
    path: Path,
    page: int,
    box: Box | None = None,
    marks: Sequence[Mark] = (),
    *,
    dpi: int = 150,
    max_side: int = 2400,
) -> bytes:
    """A part of the page, or all of it, with a frame round each mark."""
    with open_page(path, page) as opened:
        left, top, right, bottom = box_in_shares(opened, box or WHOLE_PAGE)
        area = max(left, 0), max(top, 0), min(right, 1), min(bottom, 1)
        if area[0] >= area[2] or area[1] >= area[3]:
            raise PageError(f"The box holds no part of page {page}", file=path)
        width, height = _size(opened, area, dpi, max_side)
        marks = [Mark(box_in_shares(opened, mark.box), mark.side) for mark in marks]
    return draw_marks(page_raster(path, page, area, width, height), area, marks, pen=3).png()


def page_raster(path: Path, page: int, area: Box, width: int, height: int) -> Raster:
    """An area, given in shares, drawn at exactly this size: a huge page costs no more."""
    with open_page(path, page) as opened:
        full_width, full_height = width / (area[2] - area[0]), height / (area[3] - area[1])
        left, top = round(area[0] * full_width), round(area[1] * full_height)
        scale = pymupdf.Matrix(full_width / opened.rect.width, full_height / opened.rect.height)
        frame = pymupdf.IRect(left, top, left + width, top + height)
        pixmap = opened.get_pixmap(matrix=scale, clip=pymupdf.Rect(frame) * ~scale, alpha=False)
        if pixmap.irect != frame:  # MuPDF rounds outwards.
            drawn, pixmap = pixmap, pymupdf.Pixmap(pymupdf.csRGB, frame, False)
            pixmap.clear_with(255)
            pixmap.copy(drawn, frame)
            del drawn
        return Raster(width, height, pixmap.samples)


def _size(page: pymupdf.Page, area: Box, dpi: int, max_side: int) -> tuple[int, int]:
    pixels = pixel_size(page)
    # The larger of the two, since a fax's pixels are not square.
    scale = max(pixels[0] / page.rect.width, pixels[1] / page.rect.height) if pixels else dpi / 72
    width = (area[2] - area[0]) * page.rect.width
    height = (area[3] - area[1]) * page.rect.height
    scale = min(scale, max_side / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))
