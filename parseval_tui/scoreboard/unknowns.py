"""How far a metric could move, were its unlabelled cells labelled."""

from collections.abc import Callable

from parseval_tui.scoreboard.metrics import Totals, terms
from parseval_tui.tasks.tally import ANY, ITEM, ONE, Counts
from parseval_tui.tasks.task import Rubric

Extreme = Callable[[Counts, bool], Counts]
"""Takes some counts of one field, and whether each of its cells is a single value."""


def is_single(rubric: Rubric, field: str) -> bool:
    spec = rubric.fields.get(field)
    return spec is None or (spec.type not in ("list", "rows") and spec.table is None)


def all_wrong(counts: Counts, single: bool) -> Counts:
    """Each score is at its lowest."""
    return counts._replace(
        n=counts.n + counts.unlabelled,
        fp=counts.fp + counts.offered_values * ONE,
        fn=counts.fn + _most_missed(counts, single) * ONE,
    )


def all_right(counts: Counts, _: bool) -> Counts:
    """Each score is at its highest. A cell with no output is then empty, and does not count."""
    return counts._replace(
        n=counts.n + counts.offered,
        exact=counts.exact + counts.offered,
        similarity=counts.similarity + (counts.offered + counts.unmeasured) * ONE,
        tp=counts.tp + counts.offered_values * ONE,
        right=counts.right + counts.offered_values,
    )


def all_counted(counts: Counts, single: bool) -> Counts:
    """Each count is at its highest, though they cannot all be at once."""
    values, missed = counts.offered_values, _most_missed(counts, single)
    unsaid = counts.unlabelled - counts.offered if single else missed
    return counts._replace(
        tp=counts.tp + values * ONE,
        fp=counts.fp + values * ONE,
        fn=counts.fn + missed * ONE,
        mismatched=counts.mismatched + values,
        invented=counts.invented + values,
        duplicates=counts.duplicates + (0 if single else values),
        open=counts.open + min(values, counts.offered + counts.unmeasured),
        missing=counts.missing + unsaid,
        abstained=counts.abstained + unsaid,
        unresolved=counts.unresolved + (counts.unlabelled if single else missed),
    )


def _most_missed(counts: Counts, single: bool) -> int:
    """The gold of a list or table may have any length."""
    if single:
        return counts.offered_values + counts.unlabelled - counts.offered
    return ANY * (counts.unlabelled + counts.unmeasured)


def at_extreme(rubric: Rubric, field: str, counts: Counts, extreme: Extreme) -> Counts:
    if not (counts.unlabelled or counts.unmeasured):
        return counts
    if field != ITEM:
        return extreme(counts, is_single(rubric, field))
    exact = counts.exact + (counts.unlabelled if extreme is all_right else 0)
    return counts._replace(exact=exact, unlabelled=0)


def extreme_totals(rubric: Rubric, totals: Totals, extreme: Extreme) -> Totals:
    return {name: at_extreme(rubric, name, counts, extreme) for name, counts in totals.items()}


def fields_behind(rubric: Rubric, totals: Totals, field: str | None, metric: str) -> set[str]:
    """Those whose counts a metric is made of, or would be with everything labelled."""
    whole = extreme_totals(rubric, totals, all_wrong) if field is None else totals
    parts = terms(rubric, whole, field, metric)
    return {name for _, part in parts for term in part for name in term.fields}
