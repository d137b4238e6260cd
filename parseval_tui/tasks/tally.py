"""What scoring leaves behind: a few counts for each cell, which add up over any set of items."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple, TypeAlias

import msgspec

Outcome: TypeAlias = Literal[
    "right", "wrong", "ambiguous", "unjudged", "unresolved", "empty", "unlabelled"
]
Human: TypeAlias = Literal["accept", "reject"]
Rulings: TypeAlias = Mapping[tuple[str, str, str], Human]
"""The verdicts that stand on one item, by field, part and the hash of the content judged."""

ONE = 1 << 60
"""Part credit is kept in whole units of 1/ONE, so sums are exact: the same in any order, and
unchanged by taking an item out and putting it back."""

ANY = 10**12
"""Stands for a number of values that has no limit."""

ITEM = "\0item"
"""The field of a tally about the item as a whole. Its `exact` says that the item is complete."""
REWARD = "\0reward"
"""The field of a page's reward. With a field's name appended: that field's part in it."""
FIDELITY = "\0fidelity"
"""The same for its fidelity."""
ASSERTED = "\0asserted"
"""The field of all of a page's assertions. With a group's name appended: those of that group."""


class Counts(NamedTuple):
    n: int = 0
    exact: int = 0
    similarity: int = 0
    """This and the next three are in units of 1/ONE."""
    tp: int = 0
    fp: int = 0
    fn: int = 0
    right: int = 0
    """This and the next six count values, entries or rows."""
    mismatched: int = 0
    missing: int = 0
    invented: int = 0
    abstained: int = 0
    duplicates: int = 0
    unresolved: int = 0
    open: int = 0
    """Ambiguous cells and unjudged pages."""
    failed: int = 0
    """Cells of failed and abstained items."""
    with_gold: int = 0
    """Cells that did not fail and whose gold has a value: the evidence behind a score."""
    with_both: int = 0
    """Those of them whose output has a value too."""
    sought: int = 0
    found: int = 0
    """Output values looked for in the document's text, and found there."""
    cited: int = 0
    valid: int = 0
    """Places that outputs cite, and those that hold the value."""
    broken: int = 0
    """Rules that the output breaks, which send it to review."""
    unlabelled: int = 0
    """Cells with no gold yet, which are in no other count. Of ITEM: items that may be complete."""
    offered: int = 0
    """Those of them whose output has a value."""
    unmeasured: int = 0
    """Cells that are known to be wrong, but not by how much."""
    offered_values: int = 0
    """The output's values in both kinds."""


NOTHING = Counts()


def total(counts: Iterable[Iterable[int]]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


@dataclass(frozen=True, slots=True, eq=False)
class Tally:
    """One cell's result. Made by `tally`, which shares equal ones: they hash by identity."""

    field: str
    outcome: Outcome
    score: float | None
    counts: Counts


tally = lru_cache(maxsize=1 << 16)(Tally)


class Ambiguity(NamedTuple):
    """Two values that are equal under one locale and differ under another."""

    field: str
    gold: str
    output: str


# A Struct, because one is made for every item, at a tenth of a frozen dataclass's cost.
class ItemScore(msgspec.Struct, frozen=True):
    shown: tuple[Tally, ...]
    """With open cells as wrong and a failed item's values as misses. The last is the ITEM's."""
    best: tuple[Tally, ...] | None = None
    """Had the open cells been right. None where there are none."""
    worst: tuple[Tally, ...] | None = None
    """Had this failed item given wrong values. None where it did not fail."""
    error: str | None = None
    abstained: bool = False
    unscored_keys: tuple[str, ...] = ()
    ambiguities: tuple[Ambiguity, ...] = ()
    reviewed: tuple[tuple[str, Human], ...] = ()
    """The fields on which a verdict stands: `reject` if any of a field's is one."""


@cache
def item_tally(complete: bool, has_gold: bool, unjudged: bool = False) -> Tally:
    counts = Counts(n=1, exact=int(complete), open=int(unjudged), with_gold=int(has_gold))
    return tally(ITEM, "right" if complete else "wrong", None, counts)


def failed_item_tally(abstained: bool) -> Tally:
    return tally(ITEM, "wrong", None, Counts(n=1, failed=1, abstained=int(abstained)))
