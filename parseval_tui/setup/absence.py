"""How the gold and the outputs spell “not on the document”."""

from collections.abc import Iterable

from parseval_tui.datasets.entries import folded

PLAIN = frozenset(
    {"n/a", "n.a.", "null", "not found", "not available", "not applicable", "not provided"}
    | {"not specified", "not stated", "not present"}
)
"""These mean absence wherever they stand."""

DOUBTFUL = frozenset({"na", "none", "nil", "unknown", "-", "--", "–", "—"})
"""These do only among numbers and dates: as a text, NA may be Namibia."""


def spellings(texts: Iterable[str], among: frozenset[str]) -> tuple[str, ...]:
    """One spelling of each that occurs."""
    found: dict[str, str] = {}
    for text in dict.fromkeys(texts):
        if len(text) < 30 and folded(text) in among:
            found.setdefault(folded(text), text.strip())
    return tuple(sorted(found.values()))
