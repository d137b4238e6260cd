"""The result of comparing one value, entry or row, and the tally of a cell's marks."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from parseval_tui.tasks.tally import ONE, Counts, Outcome, Tally, tally


@dataclass(frozen=True, slots=True, eq=False)
class Grade:
    outcome: Outcome
    gold: int = 0
    output: int = 0
    """1 where that side has a value."""
    credit: int = 0
    """Its share of a tp, in units of 1/ONE like the similarity."""
    similarity: int = 0


RIGHT = Grade("right", 1, 1, ONE, ONE)
WRONG = Grade("wrong", 1, 1)
AMBIGUOUS = Grade("ambiguous", 1, 1)
MISSING = Grade("wrong", gold=1)
ABSTAINED = Grade("wrong", gold=1)
LOST = Grade("wrong", gold=1)
"""A gold value of a failed item."""
INVENTED = Grade("wrong", output=1)
EMPTY = Grade("empty")
UNRESOLVED = Grade("unresolved")
INEXACT_ROW = Grade("wrong", 1, 1, ONE)
DUPLICATE_ROW = Grade("wrong")
UNLABELLED = Grade("unlabelled")
UNLABELLED_VALUE = Grade("unlabelled", output=1)
RULED_OUT = Grade("wrong", 1, 1)
"""A person has said that the document has another value, but not which."""

FAULTS = ("wrong", "ambiguous")


@lru_cache(maxsize=4096)
def near(similarity: float, partial: bool) -> Grade:
    """The mark of two unequal texts."""
    units = int(similarity * ONE)
    return Grade("wrong", 1, 1, units if partial else 0, units) if units else WRONG


def cell_tally(field: str, rows: bool, failed: bool, marks: tuple[Grade, ...]) -> Tally:
    """Add up the marks of one cell: one for a value; many for a list, a table or a column."""
    count = Counter(marks)
    gold = sum(mark.gold * times for mark, times in count.items())
    output = sum(mark.output * times for mark, times in count.items())
    credit = sum(mark.credit * times for mark, times in count.items())
    duplicates, unresolved = count[DUPLICATE_ROW], count[UNRESOLVED]
    if not (gold or output or (failed and not unresolved)):
        outcome: Outcome = "unresolved" if unresolved else "empty"
        return tally(field, outcome, None, Counts(unresolved=unresolved))
    exact = not failed and not any(mark.outcome in FAULTS for mark in count)
    if rows:
        similarity = 2 * count[RIGHT] * ONE // (gold + output + duplicates or 1)
        score = 2 * count[RIGHT] / (gold + output + duplicates or 1)
    else:
        similarities = sum(mark.similarity * times for mark, times in count.items())
        similarity = similarities // max(gold, output, 1)
        score = 2 * credit / ((gold + output or 1) * ONE)
    counts = Counts(
        n=1,
        exact=int(exact),
        similarity=similarity,
        tp=credit,
        fp=output * ONE - credit,
        fn=gold * ONE - credit,
        right=count[RIGHT],
        mismatched=sum(n for mark, n in count.items() if mark.gold & mark.output) - count[RIGHT],
        missing=count[MISSING],
        invented=count[INVENTED],
        abstained=count[ABSTAINED],
        duplicates=duplicates,
        unresolved=unresolved,
        failed=int(failed),
        with_gold=int(gold > 0 and not failed),
        with_both=int(gold > 0 and output > 0 and not failed),
    )
    return tally(field, "right" if exact else "wrong", score if gold or output else None, counts)


# Most cells repeat a pattern of marks that an earlier cell had.
common_cell_tally = lru_cache(maxsize=1 << 15)(cell_tally)
