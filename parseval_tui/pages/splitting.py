"""Splits a whole document's markdown into pages, by the breaks that its parser left in it."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from parseval_tui.pages import PageError

_WORDS = r"(?:end of |start of |begin )?(?:page|slide)[a-z _.:=#\"-]{0,16}\d*(?: ?(?:/|of) ?\d+)?"
_MARKER = re.compile(
    rf"<!--\s*(?:page[ _-]?break|new[ _-]?page)\s*-->|<page[ _-]?break ?/?>|"
    rf"^[ \t]*(?:<!--\s*{_WORDS}\s*-->|([-=])\1+ ?{_WORDS} ?\1+|\[+{_WORDS}\]+|\{{\d+\}}-{{8,}})"
    r"[ \t]*\r?$",
    re.IGNORECASE | re.MULTILINE,
)
_NUMBER = re.compile(r"\d+")


def split_pages(text: str, count: int, layers: Callable[[], Sequence[str | None]]) -> list[str]:
    """Raises `PageError`. Only the breaks themselves are left out of the pages.

    `layers` gives each page's own text, with None for a scan. It is asked only if need be.
    """
    if count == 1:
        return [text]
    if not text.strip():
        return [""] * count
    parts = text.split("\f")
    if len(parts) == count + 1 and not parts[-1].strip():
        return parts[:-1]
    # A last part that is empty may also mean a feed after every page, and one page left out.
    if len(parts) == count and (parts[-1].strip() or not (layers()[-1] or "").strip()):
        return parts
    if pages := _at_markers(text, count):
        return pages
    from parseval_tui.pages.alignment import align_pages

    try:
        return align_pages(text, layers())
    except PageError:
        if len(parts) == count:
            return parts
        raise


def marked_page_count(text: str) -> int:
    """For a document that is not at hand."""
    parts = text.split("\f") if "\f" in text else _between(text, list(_MARKER.finditer(text)))
    if "\f" not in text and len(parts) > 1 and not parts[0].strip():
        return len(parts) - 1
    return len(parts) - (len(parts) > 1 and not parts[-1].strip())


def _at_markers(text: str, count: int) -> list[str] | None:
    markers = list(_MARKER.finditer(text))
    if not markers:
        return None
    parts = [part.strip("\r\n") for part in _between(text, markers)]
    numbers = [int(found[0][:9]) for each in markers if (found := _NUMBER.search(each[0]))]
    if len(numbers) < len(markers):
        if len(parts) == count + 1 and not (parts[0].strip() and parts[-1].strip()):
            return parts[:-1] if not parts[-1].strip() else parts[1:]
        return parts if len(parts) == count else None
    first = 0 if numbers[0] == 0 or markers[0][0].lstrip().startswith("{") else 1
    places = [number - first for number in numbers]
    if places[-1] >= count or any(a >= b for a, b in pairwise(places)):
        return None
    ends_page = "end" in markers[0][0].lower() or (parts[0].strip() and not parts[-1].strip())
    if not ends_page and parts[0].strip() and places[0] == 0:
        return None  # It could stand above its page or below it.
    places = [*places, min(places[-1] + 1, count - 1)] if ends_page else [0, *places]
    pages = [""] * count
    for place, part in zip(places, parts, strict=True):
        pages[place] = "\n\n".join(filter(str.strip, (pages[place], part)))
    return pages


def _between(text: str, markers: Sequence[re.Match[str]]) -> list[str]:
    edges = [0, *(edge for marker in markers for edge in marker.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
