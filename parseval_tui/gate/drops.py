"""Compares a metric with a baseline's. The baseline's failed items and open cells count as right,
and verdicts on one side alone cannot count against it, so that no regression looks too small."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import SLACK, Check
from parseval_tui.gate.readings import Facts, Reading
from parseval_tui.gate.thresholds import open_cells_reason, resting_on, settling, worst_case_reason
from parseval_tui.scoreboard.intervals import change_bound
from parseval_tui.scoreboard.ledger import Slice, Where
from parseval_tui.scoreboard.metrics import measure
from parseval_tui.scoreboard.one_sided import levelled, tilts

_NAMED = 3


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
    facts: Facts, items: Slice, baseline: Baseline, clause: Clause, reading: Reading, check: Check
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
    reason = f"the drop's {clause.confidence:.4g} bound is {bound:.4g}"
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
    named = ", ".join(ids[:_NAMED])
    if len(ids) > _NAMED:
        named += f" and {len(ids) - _NAMED:,} more"
    return f"not like for like, as only one side was reviewed on {named}: review both pipelines"
