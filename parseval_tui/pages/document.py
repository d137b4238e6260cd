"""The one way to open a document: under a lock, in silence, and failing only with PageError."""

import os
import re
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import pymupdf

from parseval_tui.model import Box
from parseval_tui.pages import PageError
from parseval_tui.stamps import Stamp, stamp_of

_LOCK = threading.RLock()  # MuPDF has one context for the whole process.
_PLAIN = (".csv", ".tsv", ".json", ".eml")
_IMAGES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp")
_UNDECODED = re.compile("[\ud800-\udfff]")
_FAULTS = (RuntimeError, ValueError, pymupdf.mupdf.FzErrorBase)

pymupdf.TOOLS.mupdf_display_errors(False)
pymupdf.TOOLS.mupdf_display_warnings(False)
pymupdf.no_recommend_layout()
pymupdf.set_messages(path=os.devnull)


@contextmanager
def open_document(path: Path, *, private: bool = False) -> Iterator[pymupdf.Document]:
    """The document, valid within the block. Ask for a private one in order to change it."""
    version = file_version(path)
    with _LOCK:
        try:
            if private:
                yield _open(path)
            else:
                yield _shared(path, version, os.getpid())
        except _FAULTS as error:
            raise PageError(f"The file is damaged ({error})", file=path) from None
        finally:
            pymupdf.TOOLS.reset_mupdf_warnings()  # They would pile up for ever.


@contextmanager
def open_page(path: Path, page: int) -> Iterator[pymupdf.Page]:
    with open_document(path) as document:
        opened = document[page_index(document, path, page)]
        if opened.rect.is_empty:
            raise PageError(f"The file is damaged: page {page} has no area", file=path)
        yield opened


def page_index(document: pymupdf.Document, path: Path, page: int) -> int:
    count = document.page_count
    if not 1 <= page <= count:
        pages = "1 page" if count == 1 else f"{count} pages"
        raise PageError(f"There is no page {page}: the file has {pages}", file=path)
    return page - 1


def file_version(path: Path) -> Stamp:
    """Changes whenever the file does: a key for caches."""
    try:
        status = path.stat()
    except FileNotFoundError:
        raise PageError("The file is missing", file=path) from None
    except (OSError, ValueError) as error:
        raise PageError(f"The file cannot be read ({error})", file=path) from None
    if not stat.S_ISREG(status.st_mode):
        raise PageError("This is not a file", file=path)
    if not status.st_size:
        raise PageError("The file is empty", file=path)
    return stamp_of(status)


def pixel_size(page: pymupdf.Page) -> tuple[int, int] | None:
    """Width and height in pixels, as shown, if the document is an image file."""
    if page.parent.is_pdf or page.parent.is_reflowable:
        return None
    images = page.get_image_info()
    if len(images) != 1 or page.get_text().strip():
        return None
    image = images[0]
    sideways = abs(image["transform"][0]) < abs(image["transform"][1])  # By its EXIF tag.
    return (image["height"], image["width"]) if sideways else (image["width"], image["height"])


def to_shares(page: pymupdf.Page) -> pymupdf.Matrix:
    """From the places that pymupdf gives, which are before rotation, to shares of the shown page.

    Its own `rotation_matrix` is wrong under a UserUnit, or a CropBox that overhangs the MediaBox.
    """
    x, y = 1 / page.rect.width, 1 / page.rect.height
    turned = {90: (0, y, -x, 0, 1, 0), 180: (-x, 0, 0, -y, 1, 1), 270: (0, -y, x, 0, 0, 1)}
    return pymupdf.Matrix(turned.get(page.rotation, (x, 0, 0, y, 0, 0)))


def box_in_shares(page: pymupdf.Page, box: Box) -> Box:
    """A user's box as shares of the page as it is shown, with its corners in order."""
    width, height = (1, 1) if max(box) <= 1 else pixel_size(page) or page.rect.br
    left, right = sorted((float(box[0]) / width, float(box[2]) / width))
    top, bottom = sorted((float(box[1]) / height, float(box[3]) / height))
    return left, top, right, bottom


@lru_cache(maxsize=2)
def _shared(path: Path, _version: object, _process: int) -> pymupdf.Document:
    # Keyed by process, since a forked child would share the parent's position in the file.
    return _open(path)


def _open(path: Path) -> pymupdf.Document:
    try:
        with path.open("rb") as file:
            head = file.read(1024)
            # pymupdf cannot be given a name that is not UTF-8.
            data = head + file.read() if _UNDECODED.search(str(path)) else None
    except OSError as error:
        raise PageError(f"The file cannot be read ({error.strerror})", file=path) from None
    if head.startswith(b"RIFF") and head[8:12] == b"WEBP":
        return _open_webp(path)
    suffix = path.suffix.lower()
    kind = "txt" if suffix in _PLAIN else None
    try:
        if data is None:
            document = pymupdf.open(path, filetype=kind)
        else:
            document = pymupdf.open(stream=data, filetype=kind or suffix[1:])
    except _FAULTS:
        raise PageError("The file is damaged, or is not a PDF or an image", file=path) from None
    if document.needs_pass:
        raise PageError("The file is encrypted", "Save a copy without the password.", path)
    # MuPDF would lay out a saved error page as though it were the document.
    if suffix in (".pdf", *_IMAGES) and document.is_reflowable:
        kind = "an image" if suffix in _IMAGES else "a PDF"
        raise PageError(f"The file is named {suffix} but is not {kind}", file=path)
    if not document.page_count:
        raise PageError("The file is damaged: it has no pages", file=path)
    return document


def _open_webp(path: Path) -> pymupdf.Document:
    import webp

    try:
        pixels = webp.WebPData.from_buffer(path.read_bytes()).decode(webp.WebPColorMode.rgbA)
    except (webp.WebPError, OSError):
        raise PageError("The file is damaged, or is an animation", file=path) from None
    height, width, _ = pixels.shape
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, width, height, pixels.tobytes(), True)
    return pymupdf.open(stream=pixmap.tobytes("png"), filetype="png")
