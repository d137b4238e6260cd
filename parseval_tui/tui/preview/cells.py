"""Pixels as characters: half blocks in colour, or braille dots where there is no colour."""

import warnings
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from typing import Any

from rich.text import Text

from parseval_tui.pages.raster import Raster
from parseval_tui.tui.preview.frames import Run

_LEAST_RANGE = 90  # Stretching further would turn the grain of blank paper into ink.
_GREY_SPREAD = 110  # Below it, colour is mostly the fringe of a scanner.
_DARKEN = 1.4  # A stroke thinner than a pixel comes out pale.
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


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


def as_blocks(raster: Raster) -> list[list[Run]]:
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


def own_blocks(raster: Raster) -> list[list[Run]]:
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


def as_dots(raster: Raster) -> list[list[Run]]:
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
