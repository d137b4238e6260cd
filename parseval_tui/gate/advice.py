"""What to look at next, after a decision other than SHIP."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice

from parseval_tui.config.schema import Clause
from parseval_tui.gate.clauses import scope_of
from parseval_tui.gate.decision import ClauseResult
from parseval_tui.gate.measurements import Facts, scale_of
from parseval_tui.gate.net_broken import NET_BROKEN
from parseval_tui.scoreboard.ledger import Scored, Slice, Where, where_of
from parseval_tui.scoreboard.metrics import ASSERTIONS, FIELD_METRICS
from parseval_tui.scoreboard.ranking import field_scores
from parseval_tui.tasks.tally import Tally
from parseval_tui.tasks.task import FIDELITY_FIELDS, FieldSpec

_NAMED = 3
_WORST = " (the worst field that counts)"
_OF_FAILED_ITEMS = ("failed", "failed_share", "abstained")


def next_steps(facts: Facts, results: Sequence[ClauseResult]) -> tuple[str, ...]:
    steps = [next_step(facts, result) for result in results if result.holds is False]
    repeated = {step for step in steps if _WORST in step and step.replace(_WORST, "") in steps}
    return tuple(dict.fromkeys(step for step in steps if step and step not in repeated))


def next_step(facts: Facts, result: ClauseResult) -> str:
    wrong, field = _counts_against(facts, result), result.clause.field
    if not wrong:
        return ""
    worst = ""
    if field is None:
        ranked = field_scores(facts.rubric, items_of(facts, result))
        field = next(each.name for each in ranked if each.name in wrong)
        worst = _WORST
    ids = islice((id for id, name in cells_against(facts, result) if name == field), _NAMED)
    more = f" and {wrong[field] - _NAMED:,} more" if wrong[field] > _NAMED else ""
    within = "".join(f", {key} = {_either(sorted(labels))}" for key, labels in _where(result))
    return f"{field}{worst}{within}: wrong on {', '.join(ids)}{more}"


def items_of(facts: Facts, result: ClauseResult) -> Slice:
    """With `each`, only those of the strata where the clause does not hold."""
    return facts.ledger.within((*scope_of(result.clause, facts.scope), *_where(result)))


def cells_against(facts: Facts, result: ClauseResult) -> Iterator[tuple[str, str]]:
    """By id and field, the wrong cells that count against a clause.

    A missing value does not lower precision, and a cell that the baseline has wrong too is no drop.
    """
    clause = result.clause
    entries = items_of(facts, result).entries.values()
    counts = cache(_test_of(facts, clause))
    is_drop = clause.min is None and (clause.max is None or clause.metric == NET_BROKEN)
    baseline = facts.baselines[clause.baseline] if clause.baseline and is_drop else None
    return (
        (entry.item.id, cell.field)
        for entry in entries
        for cell in entry.reviewed.shown
        if counts(cell)
        and (clause.metric != "pinned" or cell.field in facts.pins.get(entry.item.id, ()))
        and (baseline is None or _is_worse(cell, baseline.whole.entries.get(entry.item.id)))
    )


def _counts_against(facts: Facts, result: ClauseResult) -> Counter[str]:
    """By field. The console asks after each verdict, so items are read only where they matter."""
    clause = result.clause
    if clause.baseline or clause.metric == "pinned":
        return Counter(field for _, field in cells_against(facts, result))
    counts, found = _test_of(facts, clause), Counter[str]()
    for cell, times in items_of(facts, result).cells.items():
        if times and counts(cell):
            found[cell.field] += times
    return found


def _where(result: ClauseResult) -> Where:
    clause = result.clause
    strata = [c.stratum for c in result.strata if c.holds is result.holds and not c.passed_over]
    each = where_of({clause.each: strata}) if clause.each and strata else ()
    return *where_of(clause.where), *each


def _either(labels: Sequence[str]) -> str:
    if len(labels) > _NAMED:
        return f"{', '.join(labels[:_NAMED])} or {len(labels) - _NAMED:,} more"
    return " or ".join(labels)


def _test_of(facts: Facts, clause: Clause) -> Callable[[Tally], bool]:
    is_summed = clause.metric in (*_OF_FAILED_ITEMS, "duplicates")
    if clause.field is None and scale_of(facts.rubric, clause) == "amount" and not is_summed:
        return lambda _: False

    def counts(cell: Tally) -> bool:
        spec = facts.rubric.fields.get(cell.field)
        if spec is None or cell.counts.n == cell.counts.exact:
            return False
        if clause.field is None and clause.metric in _OF_FAILED_ITEMS:
            return cell.counts.failed > 0
        is_about = cell.field == clause.field if clause.field else _is_in(facts, clause, spec)
        name = spec.lens if clause.field and clause.metric == "score" else clause.metric
        metric = FIELD_METRICS[spec.family].get(name)
        if not is_about or metric is None or cell.counts.failed:
            return is_about and (metric is not None or name != "duplicates")
        if metric.denominator is None:
            return name == "tp" or metric.numerator(cell.counts) > 0
        return metric.numerator(cell.counts) < metric.denominator(cell.counts)

    return counts


def _is_in(facts: Facts, clause: Clause, spec: FieldSpec) -> bool:
    """Whether a field is part of a metric of the whole dataset."""
    headline = facts.rubric.task.headline_field
    if clause.metric == "pinned":
        return True
    if clause.metric == "fidelity":
        return spec.name in FIDELITY_FIELDS
    if clause.metric == ASSERTIONS:
        return spec.name.startswith("assert:")
    if headline is not None and clause.metric in ("score", "corrected", facts.rubric.headline):
        return spec.name == headline or headline + spec.name in facts.ledger.whole.totals()
    return spec.weight > 0


def _is_worse(cell: Tally, before: Scored | None) -> bool:
    """The gate counts a baseline's failed items and open cells as right."""
    cells = before.tallies("ideal") if before else ()
    old = next((each for each in cells if each.field == cell.field), None)
    if old is None or old.counts.n == old.counts.exact:
        return True
    return (cell.score or 0.0) < (old.score or 0.0)
