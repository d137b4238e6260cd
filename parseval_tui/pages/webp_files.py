"""WebP, which MuPDF cannot decode. Not by Pillow, which term-image holds at an old release."""

from pathlib import Path

import pymupdf

from parseval_tui.pages import PageError


def is_webp(head: bytes) -> bool:
    return head.startswith(b"RIFF") and head[8:12] == b"WEBP"


def open_webp(path: Path) -> pymupdf.Document:
    import webp

    try:
        pixels = webp.WebPData.from_buffer(path.read_bytes()).decode(webp.WebPColorMode.rgbA)
    except (webp.WebPError, OSError):
        raise PageError("The file is damaged, or is an animation", file=path) from None
    height, width, _ = pixels.shape
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, width, height, pixels.tobytes(), True)
    return pymupdf.open(stream=pixmap.tobytes("png"), filetype="png")
