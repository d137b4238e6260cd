"""What is highlighted on a page."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from parseval_tui.model import Box
from parseval_tui.pages.raster import Raster

Side: TypeAlias = str
"""`gold`, `output`, or the number of a candidate."""

MARK_COLOURS: dict[Side, tuple[int, int, int]] = {"gold": (230, 145, 0), "output": (0, 110, 255)}
"""Amber and blue stay apart under every common kind of colour blindness."""


@dataclass(frozen=True, slots=True)
class Mark:
    box: Box
    side: Side = "gold"


def drawn_as(side: Side) -> Side:
    """Candidates take turns at the two kinds of frame."""
    if side.isdecimal():
        return "gold" if int(side) % 2 else "output"
    return side


def draw_marks(raster: Raster, area: Box, marks: Iterable[Mark], pen: int) -> Raster:
    """Frame the marks on the picture of an area. Both are given in shares of the page.

    Gold's frame is solid; the output's is dashed and outside it, so both show at one place.
    """
    samples = bytearray(raster.samples)
    across, down = raster.width / (area[2] - area[0]), raster.height / (area[3] - area[1])

    def paint(xs: range, ys: range, side: Side, along_x: bool) -> None:
        for y in range(max(ys.start, 0), min(ys.stop, raster.height)):
            for x in range(max(xs.start, 0), min(xs.stop, raster.width)):
                if side == "gold" or (x if along_x else y) // pen % 5 < 3:
                    at = 3 * (y * raster.width + x)
                    samples[at : at + 3] = MARK_COLOURS[side]

    for mark in marks:
        side = drawn_as(mark.side)
        gap = pen * (2 if side == "gold" else 3)
        left, right = (round((x - area[0]) * across) for x in mark.box[::2])
        top, bottom = (round((y - area[1]) * down) for y in mark.box[1::2])
        # Wider at the sides, where OCR's box may cut into a figure.
        xs, ys = range(left - gap - 2, right + gap + 2), range(top - gap, bottom + gap)
        for edge in (slice(pen), slice(-pen, None)):
            paint(xs, ys[edge], side, along_x=True)
            paint(xs[edge], ys, side, along_x=False)
    return Raster(raster.width, raster.height, bytes(samples))
