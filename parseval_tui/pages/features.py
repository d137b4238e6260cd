"""What can be told about a page for free, for strata and routes."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pymupdf

from parseval_tui.jsonio import Json
from parseval_tui.pages.document import open_page, to_shares
from parseval_tui.pages.text import page_words
from parseval_tui.pages.words import PageWords, centre

_BLANK_SIDE = 1200
_BLANK_SPREAD = 4  # Grey levels, out of 256, that compression alone can add to a flat page.
_PAPER_SIDE = 600  # So coarse that grain and specks fade into the paper.
_INK_CONTRAST = 32
_LEAST_INK = 0.003  # Of the page: punched holes stay below it, and three lines of print do not.
_MIN_ROWS = 3
_SHORT_WORDS = 4  # A longer run of words is prose, as in a page of columns.
_SLACK = 2.5  # Points by which aligned things may differ.


def page_features(path: Path, page: int) -> dict[str, Json]:
    words = page_words(path, page)
    with open_page(path, page) as opened:
        return {
            "orientation": "landscape" if words.width > words.height else "portrait",
            "has_image": _has_image(opened),
            "has_text": bool(words.words),
            "has_table": bool(words.words) and _has_table(words, opened),
            "is_empty": not words.words and _is_flat(opened),
        }


def _has_image(page: pymupdf.Page) -> bool:
    # A PDF's list of images may be shared between pages and leaves out inline ones.
    return any(kind in ("fill-image", "fill-imgmask") for kind, _ in page.get_bboxlog())


def _in_grey(page: pymupdf.Page, side: int) -> pymupdf.Pixmap | None:
    """None if some of it could not be drawn, as that may have been the content."""
    scale = side / max(page.rect.br)
    drawn = page.get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=pymupdf.csGRAY)
    return None if pymupdf.TOOLS.mupdf_warnings() else drawn


def _is_flat(page: pymupdf.Page) -> bool:
    """Whether the page is drawn in one shade. Faint pencil counts, and so does a scan's grain."""
    if (drawn := _in_grey(page, _BLANK_SIDE)) is None:
        return False
    samples = drawn.samples
    shade = samples[len(samples) // 2]
    near = range(max(0, shade - _BLANK_SPREAD), min(255, shade + _BLANK_SPREAD) + 1)
    return not samples.translate(None, bytes(near))


def has_little_ink(path: Path, page: int) -> bool:
    """As a scan of blank paper has, inside the shadows at its edges. So has one of a few words."""
    import numpy

    with open_page(path, page) as opened:
        if (drawn := _in_grey(opened, _PAPER_SIDE)) is None:
            return False
    shades = numpy.frombuffer(drawn.samples, numpy.uint8).reshape(drawn.height, drawn.width)
    top, left = drawn.height // 20, drawn.width // 20
    inner = shades[top : drawn.height - top, left : drawn.width - left].astype(int)
    # Column by column, as a book's page darkens towards its spine.
    paper = numpy.median(inner, axis=0)
    return bool(numpy.mean(abs(inner - paper) > _INK_CONTRAST) < _LEAST_INK)


@dataclass(frozen=True, slots=True)
class _Run:
    """Words on one line with no wide gap between them."""

    left: float
    right: float
    words: list[str]

    def lines_up_with(self, other: "_Run") -> bool:
        left, right = self.left - other.left, self.right - other.right
        return min(abs(left), abs(right), abs(left + right) / 2) <= _SLACK

    @property
    def is_figure(self) -> bool:
        text = "".join(self.words)
        return 2 * sum(map(str.isdigit, text)) >= len(text)


def _has_table(words: PageWords, page: pymupdf.Page) -> bool:
    return _has_aligned_rows(words) or _has_ruled_cells(words, page)


def _has_aligned_rows(words: PageWords) -> bool:
    """Whether nearby lines keep breaking into the same short columns."""
    streaks: list[tuple[list[_Run], int]] = []
    for line in words.lines():
        runs = _runs(words, line)
        short = [run for run in runs[1:] if len(run.words) <= _SHORT_WORDS]
        streak = 1
        for earlier, length in streaks[-4:]:
            shared = [run for run in short if any(map(run.lines_up_with, earlier))]
            if len(shared) >= 2 or any(run.is_figure for run in shared):
                streak = max(streak, length + 1)
        if streak >= _MIN_ROWS + (len(short) < 2):
            return True
        streaks.append((short, streak))
    return False


def _runs(words: PageWords, line: list[int]) -> list[_Run]:
    runs = []
    for phrase in words.phrases(line):
        left, _, right, _ = words.upright(words.span(phrase))
        runs.append(_Run(left, right, [words.words[index].text for index in phrase]))
    return runs


def _has_ruled_cells(words: PageWords, page: pymupdf.Page) -> bool:
    """Whether rules close in two rows or more of cells with text, side by side."""
    across: list[tuple[float, float, float]] = []
    down: list[tuple[float, float, float]] = []
    for drawing in page.get_cdrawings():
        for kind, *points in drawing["items"]:
            if kind not in ("l", "re"):
                continue
            xa, ya, xb, yb = points[0] if kind == "re" else (*points[0], *points[1])
            (x0, x1), (y0, y1) = sorted((xa, xb)), sorted((ya, yb))
            if x1 - x0 > 8 and (kind == "re" or y1 - y0 < 1):
                across += [(y0, x0, x1), (y1, x0, x1)]
            if y1 - y0 > 8 and (kind == "re" or x1 - x0 < 1):
                down += [(x0, y0, y1), (x1, y0, y1)]
    if len(across) < 3 or len(down) < 3:
        return False
    cells = _cells_with_text(words, page, across, down)
    rows = Counter((top, bottom) for _, top, _, bottom in cells)
    columns = Counter((left, right) for left, _, right, _ in cells)
    return sum(rows[y0, y1] > 1 and columns[x0, x1] > 1 for x0, y0, x1, y1 in cells) >= 4


def _cells_with_text(
    words: PageWords,
    page: pymupdf.Page,
    across: list[tuple[float, float, float]],
    down: list[tuple[float, float, float]],
) -> set[tuple[int, ...]]:
    across, down = sorted(set(across)), sorted(set(down))
    a, b, c, d, e, f = ~to_shares(page)
    cells: set[tuple[int, ...]] = set()
    for word in words.words[:: 1 + len(words.words) // 400]:
        u, v = centre(word.box)
        x, y = a * u + c * v + e, b * u + d * v + f
        sides, ends = _between(down, x, y), _between(across, y, x)
        if sides and ends:
            cells.add(tuple(round(at / _SLACK) for at in (sides[0], ends[0], sides[1], ends[1])))
    return cells


def _between(
    rules: list[tuple[float, float, float]], at: float, along: float
) -> tuple[float, float] | None:
    """The nearest rule on either side of a point, among sorted rules that pass it."""
    before = None
    for place, start, end in rules:
        if start <= along <= end:
            if place > at:
                return None if before is None else (before, place)
            before = place
    return None
