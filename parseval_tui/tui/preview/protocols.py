"""A picture in each terminal graphics protocol, to be drawn at the cursor."""

import os
import re
import struct
import zlib
from base64 import b64encode
from itertools import islice
from typing import TYPE_CHECKING

from parseval_tui.pages.raster import png_file
from parseval_tui.tui.preview.frames import GraphicsProtocol

if TYPE_CHECKING:
    from parseval_tui.tui.preview.shades import Shaded

_KITTY_CHUNK = 4096
_REPEATS = re.compile(rb"(.)\1{3,}")
_PLACEHOLDER = "\U0010eeee"
# The combining marks by which kitty numbers the rows of placeholders, as first and last of a run.
_MARK_RUNS = (
    "305-305 30d-30e 310-310 312-312 33d-33f 346-346 34a-34c 350-352 357-357 35b-35b 363-36f "
    "483-487 592-595 597-599 59c-5a1 5a8-5a9 5ab-5ac 5af-5af 5c4-5c4 610-617 657-65b 65d-65e "
    "6d6-6dc 6df-6e2 6e4-6e4 6e7-6e8 6eb-6ec 730-730 732-733 735-736 73a-73a 73d-73d 73f-741"
)
_MARKS = [
    chr(code)
    for run in _MARK_RUNS.split()
    for code in range(int(run[:3], 16), int(run[4:], 16) + 1)
]
MOST_ROWS = len(_MARKS)


def image_id() -> int:
    """Consoles in two panes of tmux share one terminal. A placeholder has it as its colour."""
    return 16 + os.getpid() % 240


def encoded(picture: "Shaded", protocol: GraphicsProtocol) -> str:
    """The slow half of the work: what `drawn` wraps."""
    return _sixel(picture) if protocol == "sixel" else b64encode(_png(picture)).decode()


def drawn(data: str, protocol: GraphicsProtocol, cells: tuple[int, int], in_tmux: bool) -> str:
    """`cells` is the columns and rows that the picture fills."""
    columns, rows = cells
    if protocol == "sixel":
        return f"\x1bP0;1q{data}\x1b\\"
    if protocol == "iterm2":
        size = len(data.rstrip("=")) * 3 // 4
        return f"\x1b]1337;File=inline=1;size={size};width={columns};height={rows}:{data}\x07"
    keys = f"a=T,f=100,i={image_id()},c={columns},r={rows},{'U' if in_tmux else 'C'}=1,"
    sequences = []
    for at in range(0, len(data), _KITTY_CHUNK):
        chunk, more = data[at : at + _KITTY_CHUNK], at + _KITTY_CHUNK < len(data)
        sequences.append(_kitty(f"{'' if at else keys}m={more:d}", chunk, in_tmux))
    return "".join(sequences) + (_placeholders(columns, rows) if in_tmux else "")


def erased(protocol: GraphicsProtocol, in_tmux: bool) -> str:
    """Only kitty's pictures lie above the text. The others go when text is written over them."""
    return _kitty(f"a=d,d=I,i={image_id()}", "", in_tmux) if protocol == "kitty" else ""


def _kitty(keys: str, data: str, in_tmux: bool) -> str:
    sequence = f"\x1b_G{keys},q=2;{data}\x1b\\"  # With q=2 the terminal sends no reply.
    return "\x1bPtmux;" + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\" if in_tmux else sequence


def _placeholders(columns: int, rows: int) -> str:
    """Text that kitty shows the picture in, so tmux moves and hides it with the pane."""
    lines = (_PLACEHOLDER + mark + _MARKS[0] + _PLACEHOLDER * (columns - 1) for mark in _MARKS)
    # Down from the saved cursor: a step back from the last column would fall one short.
    placed = ("\x1b8" + (f"\x1b[{row}B" if row else "") + line for row, line in enumerate(lines))
    return f"\x1b[38;5;{image_id()}m\x1b7{''.join(islice(placed, rows))}\x1b[0m"


def _png(picture: "Shaded") -> bytes:
    import numpy as np

    height, width = picture.shades.shape
    # Each row is a filter byte of 0, then two pixels a byte.
    even = np.pad(picture.shades, ((0, 0), (2, width % 2)))
    return png_file(
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 4, 3, 0, 0, 0),
        b"PLTE" + bytes(level for colour in picture.colours for level in colour),
        b"IDAT" + zlib.compress((even[:, ::2] << 4 | even[:, 1::2]).tobytes()),
    )


def _sixel(picture: "Shaded") -> str:
    import numpy as np

    height, width = picture.shades.shape
    bands = []
    for top in range(0, height, 6):
        band = picture.shades[top : top + 6]
        counts = np.bincount(band.ravel())
        used = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        inked = band == used[:, None, None]
        inked[0] = True  # The commonest shade is laid down whole, and the others over it.
        bits = np.packbits(inked, axis=1, bitorder="little")[:, 0] + 63
        rows = (_REPEATS.sub(_repeated, row.tobytes().rstrip(b"?")) for row in bits)
        bands.append(b"$".join(b"#%d%s" % pair for pair in zip(used, rows, strict=True)))
    palette = "".join(
        f"#{n};2;" + ";".join(str(round(level / 2.55)) for level in colour)
        for n, colour in enumerate(picture.colours)
    )
    return f'"1;1;{width};{height}{palette}{b"-".join(bands).decode()}'


def _repeated(run: re.Match[bytes]) -> bytes:
    return b"!%d%s" % (len(run[0]), run[1])
