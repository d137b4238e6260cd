"""Turning a PDF into a scan of itself: grey, askew, dusty, and with no text layer."""

from collections.abc import Mapping
from random import Random

import pymupdf

from scripts.demo.canvas import Place, pdf_bytes

_DPI = 130
_JPEG_QUALITY = 45
_PAPER = 0xF6F6F6
_SPECKS = 70


def scan(
    pdf: bytes, places: Mapping[str, Place], random: Random, blot: Place | None = None
) -> tuple[bytes, dict[str, Place]]:
    """The scan, and the places as they lie on it. `blot` is hidden under spilt ink."""
    degrees = random.choice((-1, 1)) * random.uniform(0.3, 0.9)
    source, scanned = pymupdf.open(stream=pdf), pymupdf.open()
    sheet = source[0].rect
    middle = (sheet.tl + sheet.br) / 2
    skew = (
        pymupdf.Matrix(1, 0, 0, 1, -middle.x, -middle.y)
        * pymupdf.Matrix(degrees)
        * pymupdf.Matrix(1, 0, 0, 1, middle.x, middle.y)
    )
    if blot:
        _spill(source[blot.page - 1], pymupdf.Rect(blot.box), random)
    for page in source.pages():
        _dust(page, random)
        target = scanned.new_page(width=sheet.width, height=sheet.height)
        target.insert_image(sheet, stream=_photograph(page, skew), keep_proportion=False)
    moved = {
        name: Place(place.page, tuple(pymupdf.Rect(place.box) * skew))
        for name, place in places.items()
    }
    return pdf_bytes(scanned), moved


def _photograph(page: pymupdf.Page, skew: pymupdf.Matrix) -> bytes:
    zoom = pymupdf.Matrix(_DPI / 72, _DPI / 72)
    askew = page.get_pixmap(matrix=skew * zoom, colorspace=pymupdf.csGRAY)
    image = pymupdf.Pixmap(pymupdf.csGRAY, (page.rect * zoom).irect, False)
    image.clear_with(255)
    image.copy(askew, image.irect)
    image.tint_with(0x141414, _PAPER)
    return bytes(image.tobytes("jpeg", jpg_quality=_JPEG_QUALITY))


def _dust(page: pymupdf.Page, random: Random) -> None:
    shape = page.new_shape()
    for _ in range(_SPECKS):
        centre = (random.uniform(0, page.rect.width), random.uniform(0, page.rect.height))
        shape.draw_circle(centre, random.uniform(0.15, 0.55))
    shape.finish(color=None, fill=(0.45,), width=0)
    fold = page.rect.height / 3
    shape.draw_line((0, fold), (page.rect.width, fold + 1.5))
    shape.finish(color=(0,), width=0.6, stroke_opacity=0.12)
    shape.commit()


def _spill(page: pymupdf.Page, box: pymupdf.Rect, random: Random) -> None:
    for x in range(int(box.x0 + 2), int(box.x1 - box.width / 4), 4):
        centre = (x, (box.y0 + box.y1) / 2 + random.uniform(-1, 1))
        page.draw_circle(centre, random.uniform(4.5, 6.5), color=None, fill=(0.2,), width=0)
