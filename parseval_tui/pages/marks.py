"""What is highlighted on a page."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import TypeAlias

from parseval_tui.model import Box
from parseval_tui.pages.raster import Raster

Side: TypeAlias = str
"""`gold`, `output`, or the number of a candidate."""

MARK_COLOURS: dict[Side, tuple[int, int, int]] = {"gold": (230, 145, 0), "output": (0, 110, 255)}
"""Amber and blue stay apart under every common kind of colour blindness."""

_DIGITS = "75557 26227 71747 71317 55711 74717 74757 71122 75757 75717".split()  # noqa: SIM905
"""Five rows each, of three dots in octal."""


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
    samples, dot = bytearray(raster.samples), pen + 1
    across, down = raster.width / (area[2] - area[0]), raster.height / (area[3] - area[1])

    def paint(xs: range, ys: range, colour: tuple[int, int, int], dashed_along: str = "") -> None:
        for y in range(max(ys.start, 0), min(ys.stop, raster.height)):
            for x in range(max(xs.start, 0), min(xs.stop, raster.width)):
                if not dashed_along or (x if dashed_along == "x" else y) // pen % 5 < 3:
                    at = 3 * (y * raster.width + x)
                    samples[at : at + 3] = colour

    def number(digit: int, left: int, top: int, colour: tuple[int, int, int]) -> None:
        paint(range(left, left + 5 * dot), range(top, top + 7 * dot), colour)
        for row, column in product(range(5), range(3)):
            if int(_DIGITS[digit][row]) & 4 >> column:
                x, y = left + (column + 1) * dot, top + (row + 1) * dot
                paint(range(x, x + dot), range(y, y + dot), (255, 255, 255))

    taken = set()
    for mark in marks:
        side = drawn_as(mark.side)
        colour, gap = MARK_COLOURS[side], pen * (2 if side == "gold" else 3)
        left, right = (round((x - area[0]) * across) for x in mark.box[::2])
        top, bottom = (round((y - area[1]) * down) for y in mark.box[1::2])
        # Wider at the sides, where OCR's box may cut into a figure.
        xs, ys = range(left - gap - 2, right + gap + 2), range(top - gap, bottom + gap)
        for edge in (slice(pen), slice(-pen, None)):
            paint(xs, ys[edge], colour, "" if side == "gold" else "x")
            paint(xs[edge], ys, colour, "" if side == "gold" else "y")
        # A picture in half blocks is too coarse for a number, and gets it as text.
        if mark.side.isdecimal() and pen > 1 and right > 0 and left < raster.width:
            # Left of the frame, or with no room there, above it.
            x, y, step = xs.start - 7 * dot, (top + bottom - 7 * dot) // 2, -7 * dot
            if x < 0:
                x, y, step = 0, ys.start - 7 * dot, 7 * dot
            while (x, y) in taken:
                x += step
            taken.add((x, y))
            for at, digit in enumerate(mark.side, 1 - len(mark.side) if step < 0 else 0):
                number(int(digit), x + at * 4 * dot, y, colour)
    return Raster(raster.width, raster.height, bytes(samples))
