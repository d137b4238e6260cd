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
    look_at: str
    category: str = ""
    """The reviewers' error category that it suggests."""


_OCR = "the OCR or the image's resolution"
_PROMPT = "the prompt's description of the field"
_LAYOUT = "the parser's layout detection"

CAUSES: Mapping[str, CauseKind] = {
    "failed": CauseKind("the pipeline's errors, its timeout and its output limit"),
    "missing": CauseKind(f"{_PROMPT}, and whether the text reached the model", "missed-section"),
    "invented": CauseKind("whether the prompt allows null, or the gold has a gap", "unsupported"),
    "other": CauseKind("the cells beside their pages, and the gold. On scans, try `explain --ocr`"),
    "format": CauseKind("the field's matching rule, or a format in the prompt", "normalisation"),
    "extra-text": CauseKind(f"{_PROMPT}: say where it starts and ends", "wrong-association"),
    "cut-short": CauseKind(f"{_PROMPT}: say that it is wanted whole", "missed-section"),
    "misread": CauseKind(_OCR, "ocr"),
    "scale": CauseKind("decimal marks, the locale, and units such as thousands", "normalisation"),
    "sign": CauseKind(f"{_PROMPT}: say how credits and brackets are signed", "normalisation"),
    "currency": CauseKind(f"the `currency` rule, or {_PROMPT}", "normalisation"),
    "day-month": CauseKind("the locale, or ask for YYYY-MM-DD in the prompt", "normalisation"),
    "other-field": CauseKind(f"{_PROMPT}: say how the two differ", "wrong-association"),
    "other-row": CauseKind("how the table's rows reach the model", "wrong-association"),
    "elsewhere": CauseKind(f"{_PROMPT}: say which label it has", "wrong-association"),
    "cut-off": CauseKind("the output limit, and chunk or page boundaries", "missed-section"),
    "duplicated": CauseKind("chunks or pages that overlap", "unsupported"),
    "shifted": CauseKind("blank or wrapped cells above the first wrong row", "wrong-association"),
    "order": CauseKind("the list's `order` rule, or the order in the prompt", "reading-order"),
    "furniture": CauseKind("the parser's setting for headers and footers, or the gold"),
    "repeated": CauseKind("a model that loops, or regions that overlap", "unsupported"),
    "flattened": CauseKind("the parser's table and formula detection", "reading-order"),
    "structure": CauseKind("merged cells and header rows", "wrong-association"),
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
