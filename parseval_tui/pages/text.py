"""The text that a document itself holds. A scan has none."""

from collections import Counter
from itertools import pairwise
from pathlib import Path

import pymupdf

from parseval_tui.model import Box
from parseval_tui.pages.document import box_in_shares, open_document, open_page, to_shares
from parseval_tui.pages.words import PageWords, Word

# Without the flag that keeps ligatures, "ﬁ" is read as two letters.
FLAGS = pymupdf.TEXT_PRESERVE_WHITESPACE | pymupdf.TEXT_MEDIABOX_CLIP

RawWord = tuple[float, float, float, float, str, int, int, int]
"""A word as pymupdf gives it: its box and text, then the numbers of its block, line and place."""


def page_count(path: Path) -> int:
    with open_document(path) as document:
        return int(document.page_count)


def page_text(path: Path, page: int) -> str:
    with open_page(path, page) as opened:
        return str(opened.get_text(flags=FLAGS))


def text_in_box(path: Path, page: int, box: Box) -> str:
    """The whole words in a box, joined by spaces."""
    found = page_words(path, page)
    return " ".join(found.words[index].text for index in found.within(shares(path, page, box)))


def shares(path: Path, page: int, box: Box) -> Box:
    """A user's box, in whatever unit, as shares of the page."""
    with open_page(path, page) as opened:
        return box_in_shares(opened, box)


def page_words(path: Path, page: int) -> PageWords:
    with open_page(path, page) as opened:
        width, height = opened.rect.br
        a, b, c, d, e, f = to_shares(opened)[:]
        entries = opened.get_text("words", flags=FLAGS)
        turn = (text_turn(entries) + opened.rotation // 90) % 4 if entries else 0
    words = []
    for x0, y0, x1, y1, text, *_ in entries:
        left, right = sorted((a * x0 + c * y0 + e, a * x1 + c * y1 + e))
        top, bottom = sorted((b * x0 + d * y0 + f, b * x1 + d * y1 + f))
        words.append(Word(text, (left, top, right, bottom)))
    return PageWords(page, width, height, tuple(words), turn)


def text_turn(entries: list[RawWord]) -> int:
    """The way that most lines run, from each word to the next, in quarter turns clockwise."""
    votes = Counter({0: 0})
    for before, after in pairwise(entries):
        if before[5:7] != after[5:7]:
            continue
        across, down = after[0] - before[0], after[1] - before[1]
        if abs(down) > abs(across):
            votes[1 if down > 0 else 3] += 1
        else:
            # Hebrew and Arabic run leftwards on a page that is the right way up.
            votes[2 if across < 0 and (before[4] + after[4]).isascii() else 0] += 1
    return votes.most_common(1)[0][0]
