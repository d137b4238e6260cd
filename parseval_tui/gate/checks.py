"""Tries one clause: on its items, or on each stratum of them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from parseval_tui.config.schema import Clause
from parseval_tui.gate.clauses import scope_of
from parseval_tui.gate.decision import SLACK, Check, ClauseResult
from parseval_tui.gate.measurements import Facts, read
from parseval_tui.gate.open_checks import open_check
from parseval_tui.gate.phrases import too_few
from parseval_tui.gate.thresholds import (
    Baseline,
    against_baseline,
    against_lines,
    baselines_by_stratum,
)
from parseval_tui.scoreboard.ledger import Slice, where_of
from parseval_tui.scoreboard.metrics import metric_name
from parseval_tui.scoreboard.results import THIN_BELOW
from parseval_tui.tasks.tally import ITEM, NOTHING

_RANKS = {False: 0, None: 1, True: 2}


def try_clause(facts: Facts, clause: Clause, implied: bool) -> ClauseResult:
    where = (*scope_of(clause, facts.scope), *where_of(clause.where))
    by = [clause.each] if clause.each else []
    groups = facts.ledger.groups(by, where)
    is_drop = clause.baseline and clause.max_drop is not None
    baselines = baselines_by_stratum(facts, clause.baseline or "", by, where) if is_drop else {}
    if facts.survey and facts.survey.untried and clause.metric != "pinned":
        # A stratum counts though the run has reached none of its items.
        unseen = (() if label is None else (label,) for label in facts.survey.strata(clause))
        groups = {**dict.fromkeys(unseen, Slice()), **groups}
    checks = []
    for labels, items in groups.items():
        baseline = baselines.get(labels) or Baseline(Slice(), Slice())
        check = open_check(facts, items, baseline, clause, labels[0] if labels else None)
        if check is None:
            check = _check(facts, items, baseline, clause)
            if labels and check.value is None and _has_nothing_to_find(facts, clause, items):
                check = replace(check, passed_over=True, reason="its gold has no value")
        checks.append(replace(check, stratum=labels[0]) if labels else check)
    checks.sort(key=lambda check: _severity(clause, check))
    measured = metric_name(facts.rubric, clause.field, clause.metric), _kind(facts, clause)
    if not checks or checks[0].passed_over:
        reason = "no stratum has a value to measure" if checks else "no item is in it"
        nothing = Check(None, None, 0, None, reason)
        return ClauseResult(clause, implied, nothing, tuple(checks), *measured)
    if checks[0].holds:
        said = (checks[0].reason, *caveats(facts, clause, checks, groups.values()))
        checks[0] = replace(checks[0], reason="; ".join(filter(None, said)))
    strata = tuple(checks) if clause.each else ()
    return ClauseResult(clause, implied, checks[0], strata, *measured)


def _kind(facts: Facts, clause: Clause) -> str:
    if clause.field is None:
        return ""
    spec = facts.rubric.fields[clause.field]
    return "verdict" if spec.type in ("judge", "check") else spec.family


def _check(facts: Facts, items: Slice, baseline: Baseline, clause: Clause) -> Check:
    reading = read(facts, items, clause)
    unreviewed = reading if facts.machine else read(replace(facts, machine=True), items, clause)
    check = reading.undecided(unreviewed.shown)
    if not items.entries:
        return replace(check, value=None, reason="no item is in it")
    if None in (reading.shown, reading.best, reading.worst):
        return replace(check, reason=f"{clause.metric} is n/a: {reading.why_null}")
    if reading.support < (needed := clause.min_items or 0):
        reason = too_few(reading.support, needed)
        return replace(check, reason=reason, more_needed=needed - reading.support)
    if clause.baseline is None:
        return against_lines(facts, items, clause, reading, check)
    dropped = against_baseline(facts, items, baseline, clause, reading, check)
    if clause.min is None and clause.max is None:
        return dropped
    check = replace(check, baseline_value=dropped.baseline_value)
    lined = against_lines(facts, items, clause, reading, check)
    return min(dropped, lined, key=lambda each: _RANKS[each.holds])


def _severity(clause: Clause, check: Check) -> tuple[object, ...]:
    margins = []
    if check.value is not None:
        if clause.min is not None:
            margins.append(check.value - clause.min)
        if clause.max is not None:
            margins.append(clause.max - check.value)
        if clause.max_drop is not None and check.baseline_value is not None:
            margins.append(clause.max_drop - check.baseline_value + check.value)
    margin = round(min(margins, default=0), 12)
    return check.passed_over, _RANKS[check.holds], margin, check.stratum


def _has_nothing_to_find(facts: Facts, clause: Clause, items: Slice) -> bool:
    totals = items.totals(machine=facts.machine)
    if clause.metric == "pinned":
        return facts.pins.keys().isdisjoint(items.entries)
    counts = totals.get(clause.field or ITEM, NOTHING)
    among = [counts] if clause.field else totals.values()
    may_have_gold = counts.with_gold or any(each.unlabelled for each in among)
    is_unjudged = totals[ITEM].open and clause.field is None
    return not (may_have_gold or is_unjudged or totals[ITEM].failed)


def caveats(
    facts: Facts, clause: Clause, checks: Sequence[Check], strata: Collection[Slice]
) -> Iterator[str]:
    """`checks` come worst first. `strata` are the sets of items that they were made on."""
    if clause.metric == "corrected" and any(map(_has_few_documents, strata)):
        yield "its bound speaks for these few documents, and not for others"
    if clause.baseline is None or clause.max_drop is None:
        return
    if clause.max_drop >= 1:
        yield "no drop could fail, as scores run from 0 to 1: for 1%, write max_drop = 0.01"
    elif max(check.baseline_value or 0.0 for check in checks) <= clause.max_drop + SLACK:
        yield f'"{clause.baseline}" is so low that no drop could fail: check its outputs'
    for warning in facts.baseline_warnings.get(clause.baseline, ()):
        yield f"{clause.baseline}: {warning.rstrip('.')}"


def _has_few_documents(items: Slice) -> bool:
    return items.units.has_pages and items.units.documents < THIN_BELOW
