"""Reads a page's text as phrases and lines, and tells running headers and footers from the rest."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pymupdf

from parseval_tui.pages import PageError
from parseval_tui.pages.document import file_version, open_page, to_shares
from parseval_tui.pages.text import FLAGS, RawWord, text_turn
from parseval_tui.tasks.text_layer import GRID, Phrase

_GAP = 0.6
"""In line heights. A typewriter's space is just under it."""
_MARGIN = 0.08
_WIDE_MARGIN = 0.16
"""Shares of the page's height: where any short line may be furniture, and where one that recurs."""
_MOST_MARGIN_LINES = 4
_STAMP_CHARACTERS = 150
_UNPAINTED = 3

_OPENERS = frozenset(("(", "$", "€", "£", "¥", "($", "$("))
_CLOSERS = frozenset((")", "%", ")%", "%)"))
_YEAR = re.compile(r"\b(?:19|20)\d\d$")
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|seite|p\.)\s*)?(?:[a-z]{1,2}\W)?(?:\d{1,4}|[ivx]{1,6})"
    r"(?:\s*(?:of|von|/)\s*\d{1,4})?[^\w%)]*",
    re.I,
)
_FOOTNOTE = re.compile(r"(?:\(?\w\)|\d{1,2}\.?|[*†‡¹²³⁴]+|(?:Note|Source)s?:)\s*\w+ .* .*\.$")
_OF_A_TABLE = re.compile(
    r"^(?:table|figure|exhibit) \S*\d|\b(?:thousand|[mb]illion)s\b|[$€£¥] ?\d|\d[.,]\d{2,3}$", re.I
)
_NUMBER = re.compile(r"\d{1,9}")
_UNREADABLE = re.compile("[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f]")


@dataclass(slots=True)
class _Run:
    """In points, on the page turned so that its text is upright."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    order: int

    def extend(self, text: str, right: float) -> None:
        self.text, self.right = f"{self.text} {text}", max(self.right, right)


class _Sheet(NamedTuple):
    lines: list[list[_Run]]
    top: float
    height: float
    to_grid: pymupdf.Matrix


def text_layer(path: Path, page: int) -> tuple[list[Phrase], bool]:
    """The phrases, and whether they are the page's content and not a scan's or garbage."""
    sheet = _sheet(path, file_version(path), page)
    furniture = set(_furniture(sheet, path, page))
    if len(furniture) == len(sheet.lines):
        furniture = set()
    a, b, c, d, e, f = sheet.to_grid[:]
    phrases = {}
    for number, line in enumerate(sheet.lines):
        for place, run in enumerate(line):
            x0, x1 = int(a * run.left + c * run.top + e), int(a * run.right + c * run.bottom + e)
            y0, y1 = int(b * run.left + d * run.top + f), int(b * run.right + d * run.bottom + f)
            box = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
            phrases[run.order] = Phrase(run.text, number, place, number in furniture, box)
    text = "".join(phrase.text for phrase in phrases.values())
    is_garbage = 4 * len(_UNREADABLE.findall(text)) >= len(text)
    is_whole = not is_garbage and not _is_scan(path, page, len(text))
    return [phrases[order] for order in sorted(phrases)], is_whole


@lru_cache(maxsize=8)  # Each page is also its neighbours' evidence.
def _sheet(path: Path, _version: object, page: int) -> _Sheet:
    with open_page(path, page) as opened:
        entries = opened.get_text("words", flags=FLAGS)
        shares = to_shares(opened)
    upright = pymupdf.Matrix(-90 * text_turn(entries))
    if upright != pymupdf.Identity:
        entries = [(*(pymupdf.Rect(entry[:4]) * upright), *entry[4:]) for entry in entries]
    frame = pymupdf.Rect(0, 0, 1, 1) * ~shares * upright
    lines = [_joined(line) for line in _level(_runs(entries))]
    return _Sheet(lines, frame.y0, frame.height, ~upright * shares * pymupdf.Matrix(GRID, GRID))


def _runs(entries: Sequence[RawWord]) -> list[_Run]:
    """The file's own lines, cut at each gap."""
    runs: list[_Run] = []
    last = None
    for left, top, right, bottom, text, block, line, _ in entries:
        if (block, line) == last and not _are_apart(runs[-1], left, text):
            runs[-1].extend(text, right)
        else:
            runs.append(_Run(text, left, top, right, bottom, len(runs)))
            last = block, line
    return runs


def _are_apart(run: _Run, left: float, text: str) -> bool:
    if left - run.right >= _GAP * (run.bottom - run.top):
        return True
    # Neither dots that lead to a figure nor a long dash that stands for none leave much of a gap.
    return (run.text.endswith(("..", ". .", "…")) and text[0] not in ".…") or run.text == "—"


def _level(runs: Sequence[_Run]) -> list[list[_Run]]:
    lines: list[list[_Run]] = []
    level = reach = 0.0
    for run in sorted(runs, key=lambda run: run.top + run.bottom):
        middle, half = (run.top + run.bottom) / 2, (run.bottom - run.top) / 2
        if lines and middle - level <= 0.8 * min(reach, half):
            lines[-1].append(run)
        else:
            lines.append([run])
            level, reach = middle, half
    return lines


def _joined(line: list[_Run]) -> list[_Run]:
    """Accounts set a figure's currency, brackets and percent sign apart, to line them up."""
    line.sort(key=lambda run: run.left)
    joined = line[:1]
    for run in line[1:]:
        last = joined[-1]
        closes = run.text in _CLOSERS and last.text[-1] in "0123456789)%"
        is_near = run.left - last.right < _GAP * (last.bottom - last.top) / 2
        if (
            last.text in _OPENERS
            or (closes and not (run.text == "%" and _YEAR.search(last.text)))
            or (is_near and run.text[0].isalpha() and last.text[-1].isalpha())
        ):
            last.extend(run.text, run.right)
        else:
            joined.append(run)
    return joined


def _furniture(sheet: _Sheet, path: Path, page: int) -> Iterator[int]:
    """From each edge inward, the lines that look it, as far as a gap parts them from the body."""
    count = len(sheet.lines)
    for inward in (range(count), range(count - 1, -1, -1)):
        waiting = []
        for number, following in pairwise(inward[: _MOST_MARGIN_LINES + 1]):
            line = sheet.lines[number]
            if not _looks_running(sheet, line, path, page):
                break
            waiting.append(number)
            one, other = line[0], sheet.lines[following][0]
            gap = max(one.top, other.top) - min(one.bottom, other.bottom)
            if gap >= (one.bottom - one.top) / 2 or _PAGE_NUMBER.fullmatch(_text(line)):
                yield from waiting


def _looks_running(sheet: _Sheet, line: list[_Run], path: Path, page: int) -> bool:
    text, level = _text(line), _share(sheet, line)
    depth = min(level, 1 - level)
    if _PAGE_NUMBER.fullmatch(text) and len(line) == 1 and (depth < _WIDE_MARGIN or level > 0.5):
        return depth < _WIDE_MARGIN or _recurs(text, None, path, page)
    figures = sum(not any(map(str.isalpha, run.text)) for run in line)
    if depth > _WIDE_MARGIN or figures > 1 or _OF_A_TABLE.search(text):
        return False
    return (depth < _MARGIN and not _FOOTNOTE.match(text)) or _recurs(text, level, path, page)


def _recurs(text: str, level: float | None, path: Path, page: int) -> bool:
    """Whether a page nearby has the line too, but for its page number."""
    for step in (-1, 1, -2, 2):
        with suppress(PageError):
            other = _sheet(path, file_version(path), page + step)
            for line in other.lines[:_MOST_MARGIN_LINES] + other.lines[-_MOST_MARGIN_LINES:]:
                is_level = level is None or abs(_share(other, line) - level) < 0.01
                if is_level and _is_same_but_for(step, text, _text(line)):
                    return True
    return False


def _is_same_but_for(step: int, text: str, other: str) -> bool:
    if _NUMBER.sub("0", text) != _NUMBER.sub("0", other):
        return False
    pairs = zip(_NUMBER.findall(text), _NUMBER.findall(other), strict=True)
    return all(int(there) - int(here) in (0, step) for here, there in pairs)


def _text(line: list[_Run]) -> str:
    return " ".join(run.text for run in line)


def _share(sheet: _Sheet, line: list[_Run]) -> float:
    return ((line[0].top + line[0].bottom) / 2 - sheet.top) / sheet.height


def _is_scan(path: Path, page: int, characters: int) -> bool:
    """A picture with a stamp or caption, or with unseen text that some OCR has laid over it."""
    with open_page(path, page) as opened:
        if characters < _STAMP_CHARACTERS:
            boxes = (pymupdf.Rect(image["bbox"]) for image in opened.get_image_info())
            if sum(box.get_area() for box in boxes) > opened.rect.get_area() / 2:
                return True
        spans = opened.get_texttrace() if opened.get_images() else ()
    unseen = (span for span in spans if span["type"] == _UNPAINTED or not span["opacity"])
    return 2 * sum(len(span["chars"]) for span in unseen) > characters
