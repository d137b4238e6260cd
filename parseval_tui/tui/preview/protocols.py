"""A picture in each terminal graphics protocol, as one escape sequence a line."""

import re
from base64 import b64encode
from collections.abc import Callable

from parseval_tui.pages.raster import Raster

_KITTY_CHUNK = 4096
_GREYS = 16
_LEVELS = 6
_REPEATS = re.compile(rb"(.)\1{3,}")


def kitty(raster: Raster) -> bytes:
    data = b64encode(raster.png())
    sequences = []
    for at in range(0, len(data), _KITTY_CHUNK):
        # With q=2 the terminal sends no reply, and with C=1 it leaves the cursor where it is.
        keys = b"q=2" if at else b"a=T,f=100,C=1,q=2"
        more = at + _KITTY_CHUNK < len(data)
        sequences.append(b"\x1b_G%s,m=%d;%s\x1b\\\n" % (keys, more, data[at : at + _KITTY_CHUNK]))
    return b"".join(sequences)


def iterm2(raster: Raster) -> bytes:
    png = raster.png()
    size = b"size=%d;width=%dpx;height=%dpx" % (len(png), raster.width, raster.height)
    return b"\x1b]1337;File=inline=1;%s:%s\x07\n" % (size, b64encode(png))


def sixel(raster: Raster) -> bytes:
    import numpy as np

    pixels = np.frombuffer(raster.samples, np.uint8).reshape(raster.height, raster.width, 3)
    red, green, blue = (pixels[..., channel].astype(np.int16) for channel in range(3))
    spread = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    cube = ((red + 25) // 51 * _LEVELS + (green + 25) // 51) * _LEVELS + (blue + 25) // 51
    shades = np.where(spread < 40, ((red + 2 * green + blue) // 4 + 8) // 17, _GREYS + cube)
    # Numbered without gaps: tmux fills a gap with a definition that makes xterm drop the picture.
    present = np.unique(shades)
    registers = np.searchsorted(present, shades)
    bands = []
    for top in range(0, raster.height, 6):
        band = registers[top : top + 6]
        used = np.unique(band)
        bits = np.packbits(band == used[:, None, None], axis=1, bitorder="little")[:, 0] + 63
        rows = (_REPEATS.sub(_repeated, row.tobytes().rstrip(b"?")) for row in bits)
        bands.append(b"$".join(b"#%d%s" % pair for pair in zip(used, rows, strict=True)))
    palette = b"".join(b"#%d;2;%d;%d;%d" % (n, *_colour(s)) for n, s in enumerate(present.tolist()))
    header = b'\x1bP0;1q"1;1;%d;%d' % (raster.width, raster.height)
    return header + palette + b"-".join(bands) + b"\x1b\\\n"


def _repeated(run: re.Match[bytes]) -> bytes:
    return b"!%d%s" % (len(run[0]), run[1])


def _colour(shade: int) -> tuple[int, ...]:
    """Red, green and blue, in per cent."""
    if shade < _GREYS:
        return (round(100 * shade / (_GREYS - 1)),) * 3
    return tuple(20 * ((shade - _GREYS) // _LEVELS**place % _LEVELS) for place in (2, 1, 0))


ENCODERS: dict[str, Callable[[Raster], bytes]] = {"kitty": kitty, "iterm2": iterm2, "sixel": sixel}
