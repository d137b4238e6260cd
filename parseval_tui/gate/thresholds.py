"""Compares a metric with a clause's `min` and `max`, or with a baseline's."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import isfinite

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import SLACK, Check, side
from parseval_tui.gate.measurements import Facts, Measurement
from parseval_tui.gate.phrases import plural, settling, some_of
from parseval_tui.scoreboard.intervals import Bound, change_bound
from parseval_tui.scoreboard.ledger import Slice, Where
from parseval_tui.scoreboard.metrics import measure
from parseval_tui.scoreboard.one_sided import levelled, tilts


def open_cells_reason(facts: Facts, value: float) -> str:
    if facts.rubric.task.is_judged:
        return f"it would be {value:.4g} if the unjudged pages are right"
    return f"it would be {value:.4g} if the ambiguous values are right: set `locale`"


def worst_case_reason(reading: Measurement, worst: float) -> str:
    would = f"would be {worst:.4g}" if isfinite(worst) else "could be anything"
    return f"it {would} {reading.why_worst}"


def against_lines(
    facts: Facts, items: Slice, clause: Clause, reading: Measurement, check: Check
) -> Check:
    """`check` is undecided, and its reading has values."""
    shown, best, worst = reading.shown, reading.best, reading.worst
    assert shown is not None and best is not None and worst is not None
    if side(clause, shown) != side(clause, best):
        return replace(check, reason=open_cells_reason(facts, best))
    if side(clause, shown):
        return replace(check, holds=False)
    if side(clause, worst):
        return replace(check, reason=worst_case_reason(reading, worst))
    if clause.confidence is None or reading.bounds is None:
        return replace(check, holds=True)
    low, high = reading.bounds(1 - clause.confidence)
    is_floor = clause.min is not None and (
        bool(side(clause, low.value)) or not side(clause, high.value)
    )
    bound, line = (low, clause.min) if is_floor else (high, clause.max)
    if line is None or not side(clause, bound.value):
        return replace(check, holds=True, bound=bound.value if line is not None else None)
    more = bound.more(line)
    unit = "label" if clause.metric == "corrected" else "document"
    reason = f"it could really be as {'low' if is_floor else 'high'} as {bound.value:.4g}"
    reason += f"{resting_on(bound, items)}; {settling(more, unit)}"
    return replace(check, reason=reason, bound=bound.value, more_needed=more)


def resting_on(bound: Bound, items: Slice) -> str:
    """Why many pages can be little evidence."""
    if bound.documents is None or not items.units.has_pages:
        return ""
    return f", as these pages are from {plural(bound.documents, 'document')}"


@dataclass(frozen=True, slots=True)
class Baseline:
    """Its side of the items of one check."""

    items: Slice
    levelled: Slice
    """Without the verdicts that favour the candidate only as nobody looked at both sides."""


def baselines_by_stratum(
    facts: Facts, name: str, by: list[str], where: Where
) -> Mapping[tuple[str, ...], Baseline]:
    ledger = level = facts.baselines[name]
    if not facts.machine:
        if name not in facts.levelled:
            found = list(tilts(facts.rubric, ledger, facts.ledger, "ideal"))
            facts.levelled[name] = levelled(ledger, found)
        level = facts.levelled[name]
    groups = level.groups(by, where)
    return {key: Baseline(items, groups[key]) for key, items in ledger.groups(by, where).items()}


def against_baseline(
    facts: Facts,
    items: Slice,
    baseline: Baseline,
    clause: Clause,
    reading: Measurement,
    check: Check,
) -> Check:
    """`check` is undecided, and its reading has values."""
    shown, best, worst, allowed = reading.shown, reading.best, reading.worst, clause.max_drop
    assert shown is not None and best is not None and worst is not None and allowed is not None
    target = clause.field, clause.metric
    before = measure(facts.rubric, baseline.items.totals("ideal", facts.machine), *target)
    check = replace(check, baseline_value=before)
    if before is None or baseline.items.entries.keys() != items.entries.keys():
        return replace(check, reason=f'"{clause.baseline}" has no value on these items')
    if before - max(shown, best) > allowed + SLACK:
        return replace(check, holds=False, reason=_one_sided(facts, items, clause, helps=False))
    if before - min(shown, best) > allowed + SLACK:
        return replace(check, reason=open_cells_reason(facts, best))
    if before - worst > allowed + SLACK:
        return replace(check, reason=worst_case_reason(reading, worst))
    level = measure(facts.rubric, baseline.levelled.totals("ideal", facts.machine), *target)
    is_tilted = level is not None and level > before + SLACK
    if level is not None and level - worst > allowed + SLACK:
        reason = f"the drop could be {level - worst:.4g}; {_one_sided(facts, items, clause)}"
        return replace(check, reason=reason)
    if clause.confidence is None:
        return replace(check, holds=True)
    against = baseline.levelled if is_tilted else baseline.items
    change = change_bound(
        facts.rubric, against, items, target, 1 - clause.confidence, facts.machine
    )
    bound = 0.0 - change.value
    if bound <= allowed + SLACK:
        return replace(check, holds=True, bound=bound)
    more = change.more(-allowed)
    reason = f"the drop could really be {bound:.4g}"
    reason += f"{resting_on(change, items)}; {settling(more)}"
    if is_tilted:
        reason += f"; {_one_sided(facts, items, clause)}"
    return replace(check, reason=reason, bound=bound, more_needed=more)


def _one_sided(facts: Facts, items: Slice, clause: Clause, *, helps: bool = True) -> str:
    """Names the items on which verdicts help the candidate, or else the baseline, unfairly."""
    if facts.machine or clause.baseline is None:
        return ""
    baseline = facts.baselines[clause.baseline]
    if helps:
        found = tilts(facts.rubric, baseline, facts.ledger, "ideal")
    else:
        found = tilts(facts.rubric, facts.ledger, baseline)
    ids = [
        tilt.id
        for tilt in found
        if tilt.id in items.entries and (clause.field is None or clause.field in tilt.moved)
    ]
    if not ids:
        return ""
    named = some_of(ids, 3)
    return f"not like for like, as only one side was reviewed on {named}: review both pipelines"
