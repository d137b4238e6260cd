"""Tries one clause on one set of items. Whatever is unknown can only keep it from holding."""

from dataclasses import replace

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import Check, ClauseResult
from parseval_tui.scoreboard.ledger import Ledger, Slice, where_of
from parseval_tui.scoreboard.measures import Totals, field_metric, measure
from parseval_tui.scoreboard.rubric import Rubric
from parseval_tui.scoring.tally import ITEM, NOTHING

SLACK = 1e-12
"""Above the rounding error of a weighted mean, and far below the step of one cell in any set."""


def side(clause: Clause, value: float) -> int:
    """-1 below the clause's range, 1 above it, 0 within it."""
    if clause.min is not None and value < clause.min - SLACK:
        return -1
    return int(clause.max is not None and value > clause.max + SLACK)


def try_clause(
    rubric: Rubric, ledger: Ledger, clause: Clause, implied: bool, machine: bool
) -> ClauseResult:
    where = where_of(clause.where)
    if clause.each is None:
        return ClauseResult(clause, implied, _check(rubric, ledger.within(where), clause, machine))
    checks = []
    for (label,), items in ledger.groups([clause.each], where).items():
        check = replace(_check(rubric, items, clause, machine), stratum=label)
        if check.value is None and _has_nothing_to_find(clause, items.totals(machine=machine)):
            check = replace(check, passed_over=True, reason="its gold has no value")
        checks.append(check)
    checks.sort(key=lambda check: _severity(clause, check))
    if not checks or checks[0].passed_over:
        nothing = Check(None, None, 0, None, "no stratum has a value to measure")
        return ClauseResult(clause, implied, nothing, tuple(checks))
    return ClauseResult(clause, implied, checks[0], tuple(checks))


def _severity(clause: Clause, check: Check) -> tuple[object, ...]:
    margins = []
    if check.value is not None and clause.min is not None:
        margins.append(check.value - clause.min)
    if check.value is not None and clause.max is not None:
        margins.append(clause.max - check.value)
    rank = {False: 0, None: 1, True: 2}[check.holds]
    return check.passed_over, rank, round(min(margins, default=0), 12), check.stratum


def _has_nothing_to_find(clause: Clause, totals: Totals) -> bool:
    has_gold = totals.get(clause.field or ITEM, NOTHING).with_gold
    return not has_gold and not totals[ITEM].failed


def _check(rubric: Rubric, items: Slice, clause: Clause, machine: bool) -> Check:
    totals = items.totals("shown", machine)
    shown, best, worst, unreviewed = (
        measure(rubric, view, clause.field, clause.metric)
        for view in (
            totals,
            items.totals("best", machine),
            items.totals("worst", machine),
            items.totals("shown", True),
        )
    )
    n = totals.get(clause.field or ITEM, NOTHING).n
    undecided = Check(None, shown, n, None, machine_value=unreviewed)
    if not items.entries:
        return replace(undecided, value=None, reason="no item is in it")
    if shown is None or best is None or worst is None:
        return replace(undecided, reason=f"{clause.metric} is n/a: there is nothing to measure")
    support = _support(rubric, totals, clause)
    if support < (clause.min_items or 0):
        return replace(undecided, reason=f"it has {support} of the {clause.min_items} items needed")
    if side(clause, shown) != side(clause, best):
        return replace(undecided, reason=_open_reason(rubric, best))
    if side(clause, shown):
        return replace(undecided, holds=False)
    if side(clause, worst):
        failed = totals[ITEM].failed
        reason = f"it would be {worst:.4g} had the failed items ({failed}) given wrong values"
        return replace(undecided, reason=reason)
    return replace(undecided, holds=True)


def _support(rubric: Rubric, totals: Totals, clause: Clause) -> int:
    """The items that bear the value out: not failed, and with something to be right about."""
    counts = totals.get(clause.field or ITEM, NOTHING)
    if clause.field is None:
        return counts.with_gold
    spec = rubric.fields[clause.field]
    is_precision = spec.family != "page" and (
        field_metric(spec, clause.metric) is field_metric(spec, "precision")
    )
    return counts.with_both if is_precision else counts.with_gold


def _open_reason(rubric: Rubric, best: float) -> str:
    if rubric.task == "judge":
        return f"it would be {best:.4g} if the unjudged pages are right"
    return f"it would be {best:.4g} if the ambiguous values are right: set `locale`"
