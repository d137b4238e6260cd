"""Compares a metric with a clause's `min` and `max`."""

from dataclasses import replace
from math import isfinite

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import Check, side
from parseval_tui.gate.readings import Facts, Reading
from parseval_tui.scoreboard.intervals import Bound
from parseval_tui.scoreboard.ledger import Slice


def open_cells_reason(facts: Facts, value: float) -> str:
    if facts.rubric.task.is_judged:
        return f"it would be {value:.4g} if the unjudged pages are right"
    return f"it would be {value:.4g} if the ambiguous values are right: set `locale`"


def worst_case_reason(reading: Reading, worst: float) -> str:
    would = f"would be {worst:.4g}" if isfinite(worst) else "could be anything"
    return f"it {would} {reading.why_worst}"


def against_lines(
    facts: Facts, items: Slice, clause: Clause, reading: Reading, check: Check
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
    reason = f"its {clause.confidence:.4g} bound is {bound.value:.4g}"
    reason += f"{resting_on(bound, items)}; {settling(more, unit)}"
    return replace(check, reason=reason, bound=bound.value, more_needed=more)


def resting_on(bound: Bound, items: Slice) -> str:
    """Why many pages can be little evidence."""
    if bound.documents is None or not items.units.has_pages:
        return ""
    count = "1 document" if bound.documents == 1 else f"{bound.documents:,} documents"
    return f", as these pages are from {count}"


def settling(more: int | None, unit: str = "document") -> str:
    if more is None:
        return f"more {unit}s would hardly settle it"
    return f"about {more:,} more {unit if more == 1 else unit + 's'} would probably settle it"
