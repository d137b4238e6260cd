"""What can be told about a page for free, for strata and routes."""

from pathlib import Path

import pymupdf

from parseval_tui.jsonio import Json
from parseval_tui.pages.document import open_page
from parseval_tui.pages.tables import has_table
from parseval_tui.pages.text import page_words

_BLANK_SIDE = 1200
_BLANK_SPREAD = 4  # Grey levels, out of 256, that compression alone can add to a flat page.


def page_features(path: Path, page: int) -> dict[str, Json]:
    words = page_words(path, page)
    with open_page(path, page) as opened:
        return {
            "orientation": "landscape" if words.width > words.height else "portrait",
            "has_image": _has_image(opened),
            "has_text": bool(words.words),
            "has_table": bool(words.words) and has_table(words, opened),
            "is_empty": not words.words and _is_flat(opened),
        }


def _has_image(page: pymupdf.Page) -> bool:
    # A PDF's list of images may be shared between pages and leaves out inline ones.
    return any(kind in ("fill-image", "fill-imgmask") for kind, _ in page.get_bboxlog())


def _is_flat(page: pymupdf.Page) -> bool:
    """Whether the page is drawn in one shade. Faint pencil counts, and so does a scan's grain."""
    scale = _BLANK_SIDE / max(page.rect.br)
    samples = page.get_pixmap(
        matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY
    ).samples
    if pymupdf.TOOLS.mupdf_warnings():
        return False  # What could not be drawn may have been the content.
    shade = samples[len(samples) // 2]
    near = range(max(0, shade - _BLANK_SPREAD), min(255, shade + _BLANK_SPREAD) + 1)
    return not samples.translate(None, bytes(near))
