"""A picture in at most sixteen colours: all that a plain sixel terminal has, and little to send."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from parseval_tui.pages.marks import MARK_COLOURS
from parseval_tui.pages.raster import Raster

_GREYS = 8
_HUES = 6
_GREY_SPREAD = 48
_DARKEST_PAPER = 160
_DARKEN = 1.5


@dataclass(frozen=True, slots=True)
class Shaded:
    shades: NDArray[np.uint8]
    """Row by row, each pixel's place in `colours`."""
    colours: list[tuple[int, ...]]


def shaded(raster: Raster, size: tuple[int, int] | None = None) -> Shaded:
    """Eight greys, the marks' colours, and the page's six commonest. White pads it to `size`."""
    pixels = np.frombuffer(raster.samples, np.uint8).reshape(raster.height, raster.width, 3)
    red, green, blue = (pixels[..., channel].astype(np.int16) for channel in range(3))
    greys = (red + 2 * green + blue) // 4
    # Paper counts as white, or its grain would be most of what is sent.
    paper = max(int(np.percentile(greys[::4, ::4], 75)), _DARKEST_PAPER)
    # And faint print is darkened, as eight greys would lose it.
    levels = np.rint(np.minimum(np.arange(256) / paper, 1) ** _DARKEN * (_GREYS - 1))
    shades = levels.astype(np.uint8)[greys]
    colours: list[tuple[int, ...]] = [(255 * n // (_GREYS - 1),) * 3 for n in range(_GREYS)]
    colours += MARK_COLOURS.values()

    spread = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    is_coloured = spread > _GREY_SPREAD
    cube = np.indices((8, 8, 8)).reshape(3, -1).T * 255 // 7
    corners = (pixels[is_coloured] >> 5) @ np.array([64, 8, 1])
    counts = np.bincount(corners, minlength=len(cube))
    # A mark keeps its own colour, which the corner of the cube would be nearer to.
    for colour in MARK_COLOURS.values():
        corner = (np.array(colour) >> 5) @ np.array([64, 8, 1])
        cube[corner], counts[corner] = colour, 0
    colours += [tuple(cube[n].tolist()) for n in np.argsort(-counts)[:_HUES] if counts[n]]
    nearest = ((cube[:, None] - np.array(colours)) ** 2).sum(axis=2).argmin(axis=1)
    shades[is_coloured] = nearest[corners]
    if size:
        spare = (0, size[1] - raster.height), (0, size[0] - raster.width)
        shades = np.pad(shades, spare, constant_values=_GREYS - 1)
    return Shaded(shades, colours)
