"""The causes that a wrong cell can have, each with where to look for it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

RuleKeys: TypeAlias = tuple[tuple[str, str | bool], ...]
"""Keys of a `[fields.NAME]` table, with their values."""


# A tuple, because one is made for every wrong value and many are sent between processes.
class CellCause(NamedTuple):
    """One thing that is wrong in a cell."""

    field: str
    """The field that it is counted under: a row under its table, a value under its column."""
    cause: str
    detail: str = ""
    """Such as `before` for extra text, or the name of the other field."""
    rule: RuleKeys = ()
    """What would accept it, where it is harmless."""
    confusions: tuple[tuple[str, str], ...] = ()
    """Characters of the gold, each with what was read in its place."""


ItemCauses: TypeAlias = dict[str, tuple[CellCause, ...]]
"""By field, for each of an item's wrong cells. The first is the cell's cause."""


@dataclass(frozen=True, slots=True)
class CauseKind:
    means: str
    """Its line in the manual."""
    look_at: str
    category: str = ""
    """The reviewers' error category that it suggests."""


_OCR = "the OCR or the image's resolution"
_PROMPT = "the prompt's description of the field"
_LAYOUT = "the parser's layout detection"

CAUSES: Mapping[str, CauseKind] = {
    "failed": CauseKind(
        "The item has no output, or an error.",
        "the pipeline's errors, its timeout and its output limit",
    ),
    "missing": CauseKind(
        "A value, entry, row or block of the gold is not there.",
        f"{_PROMPT}, and whether the text reached the model",
        "missed-section",
    ),
    "invented": CauseKind(
        "The output has one that the gold lacks.",
        "whether the prompt allows null, or the gold has a gap",
        "unsupported",
    ),
    "other": CauseKind(
        "None of the others.",
        "the cells beside their pages, and the gold. On scans, try `explain --ocr`",
    ),
    "format": CauseKind(
        "Case, spacing, punctuation, or another spelling of a date or number.",
        "the field's matching rule, or a format in the prompt",
        "normalisation",
    ),
    "extra-text": CauseKind(
        "It holds the gold and more.",
        f"{_PROMPT}: say where it starts and ends",
        "wrong-association",
    ),
    "cut-short": CauseKind(
        "It holds only a part of the gold.",
        f"{_PROMPT}: say that it is wanted whole",
        "missed-section",
    ),
    "misread": CauseKind("A few characters differ.", _OCR, "ocr"),
    "scale": CauseKind(
        "It is off by a power of ten.",
        "decimal marks, the locale, and units such as thousands",
        "normalisation",
    ),
    "sign": CauseKind(
        "It has the wrong sign.",
        f"{_PROMPT}: say how credits and brackets are signed",
        "normalisation",
    ),
    "currency": CauseKind(
        "It has the wrong currency.", f"the `currency` rule, or {_PROMPT}", "normalisation"
    ),
    "day-month": CauseKind(
        "Day and month are swapped.",
        "the locale, or ask for YYYY-MM-DD in the prompt",
        "normalisation",
    ),
    "other-field": CauseKind(
        "It is the gold of another field.",
        f"{_PROMPT}: say how the two differ",
        "wrong-association",
    ),
    "other-row": CauseKind(
        "It is the gold of another row.",
        "how the table's rows reach the model",
        "wrong-association",
    ),
    "elsewhere": CauseKind(
        "It is another value of the page. This needs the document's text.",
        f"{_PROMPT}: say which label it has",
        "wrong-association",
    ),
    "cut-off": CauseKind(
        "The last entries or rows are lost.",
        "the output limit, and chunk or page boundaries",
        "missed-section",
    ),
    "duplicated": CauseKind(
        "Entries or rows are repeated.", "chunks or pages that overlap", "unsupported"
    ),
    "shifted": CauseKind(
        "A column is off by a row.",
        "blank or wrapped cells above the first wrong row",
        "wrong-association",
    ),
    "order": CauseKind(
        "Entries or blocks are in another order.",
        "the list's `order` rule, or the order in the prompt",
        "reading-order",
    ),
    "furniture": CauseKind(
        "A page's headers, footers or numbers.",
        "the parser's setting for headers and footers, or the gold",
    ),
    "repeated": CauseKind(
        "Blocks of a page are repeated.",
        "a model that loops, or regions that overlap",
        "unsupported",
    ),
    "flattened": CauseKind(
        "A table or formula came as text.",
        "the parser's table and formula detection",
        "reading-order",
    ),
    "structure": CauseKind(
        "A table's rows and columns differ.", "merged cells and header rows", "wrong-association"
    ),
}
_ON_PAGES = {
    "missing": f"{_LAYOUT}, text inside pictures, and the output limit",
    "invented": "picture descriptions and text inside pictures, or a gap in the gold",
    "order": f"{_LAYOUT}: columns, captions and sidebars",
}


def look_at(cause: str, *, on_pages: bool) -> str:
    """A check may state a cause of its own, which is then treated as `other`."""
    if on_pages and cause in _ON_PAGES:
        return _ON_PAGES[cause]
    return CAUSES.get(cause, CAUSES["other"]).look_at
