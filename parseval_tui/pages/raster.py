"""Pixels, and their encoding as PNG."""

import struct
from dataclasses import dataclass

# Deflates a page in a fifth of the time that the standard zlib takes.
from isal import isal_zlib

_BAND = 128


@dataclass(frozen=True, slots=True)
class Raster:
    width: int
    height: int
    samples: bytes
    """Red, green and blue bytes, row by row."""

    def png(self) -> bytes:
        """Several times as fast as MuPDF's encoder, and other threads run meanwhile."""
        stride, view = self.width * 3, memoryview(self.samples)
        rows = [view[at : at + stride] for at in range(0, len(view), stride)]
        # A band at a time, since a poster's pixels are too many to copy whole.
        bands = (b"\0".join([b"", *rows[at : at + _BAND]]) for at in range(0, len(rows), _BAND))
        deflater = isal_zlib.compressobj(2)
        packed = b"".join([*map(deflater.compress, bands), deflater.flush()])
        header = struct.pack(">IIBBBBB", self.width, self.height, 8, 2, 0, 0, 0)
        return png_file(b"IHDR" + header, b"IDAT" + packed)

    def turned_back(self, turn: int) -> "Raster":
        """Turned anticlockwise by quarter turns."""
        if not turn % 4:
            return self
        stride, samples = self.width * 3, bytearray(len(self.samples))
        for channel in range(3):
            columns = range(stride - 3 + channel, -1, -3)
            samples[channel::3] = b"".join(self.samples[at::stride] for at in columns)
        return Raster(self.height, self.width, bytes(samples)).turned_back(turn - 1)


def png_file(*chunks: bytes) -> bytes:
    """Each chunk starts with its name."""
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in (*chunks, b"IEND")
    )
