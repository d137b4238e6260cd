"""Reads a clause's metric on some items, with the range that what is unknown leaves to it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import Literal, Protocol

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import Check
from parseval_tui.gate.net_broken import NET_BROKEN
from parseval_tui.gate.phrases import some_of
from parseval_tui.gate.survey import Survey
from parseval_tui.scoreboard import workload
from parseval_tui.scoreboard.costs import costs, median, percentile_95
from parseval_tui.scoreboard.intervals import Bound, Bounds, bounds, share_bounds
from parseval_tui.scoreboard.ledger import Ledger, Scenario, Scored, Slice, Where
from parseval_tui.scoreboard.metrics import (
    ASSERTIONS,
    GROUNDING,
    highest_count,
    is_count,
    measure,
    support,
    whole_of,
)
from parseval_tui.stats.corrected import Corrected
from parseval_tui.tasks.tally import ASSERTED, FIDELITY, ITEM, NOTHING, REWARD
from parseval_tui.tasks.task import Rubric

Scale = Literal["score", "share", "amount"]
"""A score runs from 0 to 1 and more is better; in a share less is; an amount has no top."""

SCENARIOS: tuple[Scenario, ...] = ("shown", "best", "worst")
_ANYTHING = Bounds(Bound(0.0, lambda _: None), Bound(1.0, lambda _: None))


class JudgeCorrection(Protocol):
    """What the gate asks of the judge's audit."""

    def corrected(
        self, items: Slice, confidence: float, *, one_sided: bool, unjudged_right: bool
    ) -> Corrected | None: ...

    def why_not(self) -> str: ...

    def labels_to_settle(self, items: Slice, line: float, confidence: float) -> int | None: ...


@dataclass(frozen=True, slots=True)
class Facts:
    """All that a decision rests on, besides the clauses."""

    rubric: Rubric
    ledger: Ledger
    scope: Where = ()
    """The gated items."""
    machine: bool = False
    """People's verdicts are left out."""
    baselines: Mapping[str, Ledger] = field(default_factory=dict)
    baseline_warnings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    unread: frozenset[str] = frozenset()
    """Items whose values could not be looked for, as their document is missing or unreadable."""
    pins: Mapping[str, frozenset[str]] = field(default_factory=dict)
    correction_seconds: Mapping[str, float] = field(default_factory=dict)
    threshold: Callable[[bool], workload.Threshold] | None = None
    """For accepting outputs unseen; the argument is `machine`."""
    audit: JudgeCorrection | None = None
    levelled: dict[str, Ledger] = field(default_factory=dict)
    """The baselines without one-sided verdicts, kept by the first clause that needs each."""
    survey: Survey | None = None
    """Where cells may be unlabelled, items may stay untried or a clause has `net_broken`."""


@dataclass(frozen=True, slots=True)
class Measurement:
    shown: float | None
    best: float | None
    """Had the open cells been right."""
    worst: float | None
    """Had the failed items given wrong values."""
    n: int
    support: int
    bounds: Callable[[float], Bounds] | None = None
    """Given the tail, over all three values. None for an amount."""
    why_null: str = "there is nothing to measure"
    why_worst: str = "had the failed items given wrong values"
    whole: float | None = None
    """What `shown` is a share of, where that can be counted."""

    def undecided(self, machine_value: float | None) -> Check:
        return Check(None, self.shown, self.n, None, machine_value=machine_value, whole=self.whole)


def is_special(clause: Clause) -> bool:
    return clause.field is None and clause.metric in SPECIAL


def read(facts: Facts, items: Slice, clause: Clause) -> Measurement:
    reader = SPECIAL[clause.metric][1] if is_special(clause) else _tallied
    return reader(facts, items, clause)


def scale_of(rubric: Rubric, clause: Clause) -> Scale:
    if is_special(clause):
        return SPECIAL[clause.metric][0]
    if clause.metric == NET_BROKEN:
        return "share"
    if is_count(rubric, clause.field, clause.metric):
        return "amount"
    return "share" if clause.metric == "failed_share" else "score"


def _tallied(facts: Facts, items: Slice, clause: Clause) -> Measurement:
    rubric, target = facts.rubric, (clause.field, clause.metric)
    views = [items.totals(scenario, facts.machine) for scenario in SCENARIOS]

    def widest(tail: float) -> Bounds:
        return _widest(
            bounds(rubric, items, [target], tail, scenario, facts.machine)[0] or _ANYTHING
            for scenario, view in zip(SCENARIOS, views, strict=True)
            if scenario == "shown" or view != views[0]
        )

    shown = measure(rubric, views[0], *target)
    # With no open cell and no failed item, the three are one object.
    best, worst = (
        shown if view is views[0] else measure(rubric, view, *target) for view in views[1:]
    )
    n = views[0].get(clause.field or _counted_field(rubric, clause.metric), NOTHING).n
    reading = Measurement(shown, best, worst, n, support(rubric, views[0], *target), widest)
    reading = replace(reading, whole=whole_of(rubric, views[0], *target))
    if clause.max is not None and is_count(rubric, *target):
        highest = highest_count(rubric, views[0], views[2], *target)
        if highest != worst:
            return replace(reading, worst=highest, why_worst="at worst, given the failed items")
    if clause.metric in GROUNDING and (unread := facts.unread.intersection(items.entries)):
        why = f"while documents are missing or unreadable (item {some_of(sorted(unread), 1)})"
        return replace(reading, worst=-inf, why_worst=why)
    return reading


def _counted_field(rubric: Rubric, metric: str) -> str:
    """The one whose cells are the items of a metric of the whole dataset."""
    if rubric.task.headline_field == REWARD and metric in ("score", "reward"):
        return REWARD
    return {ASSERTIONS: ASSERTED, "fidelity": FIDELITY}.get(metric, ITEM)


def _widest(found: Iterable[Bounds]) -> Bounds:
    lows, highs = zip(*found, strict=True)
    return Bounds(min(lows, key=lambda low: low.value), max(highs, key=lambda high: high.value))


def _share(
    items: Slice, views: Sequence[Mapping[str, tuple[int, int]]], why_null: str
) -> Measurement:
    """As shown, at best and at worst: the part and the whole of each item that counts."""
    parts = [sum(part for part, _ in view.values()) for view in views]
    wholes = [sum(whole for _, whole in view.values()) for view in views]
    shown, best, worst = (p / w if w else None for p, w in zip(parts, wholes, strict=True))

    def widest(tail: float) -> Bounds:
        # A failed item can make a share worse, but is no evidence for it.
        evidence = len(views[0])
        return _widest(share_bounds(items, view, evidence, tail) for view in views)

    whole = wholes[0]
    return Measurement(shown, best, worst, whole, len(views[0]), widest, why_null, whole=whole)


def _pinned(facts: Facts, items: Slice, _: Clause) -> Measurement:
    def right(id: str, scenario: Scenario) -> int:
        entry = items.entries[id]
        if entry.machine.error:
            return 0
        tallies = entry.tallies(scenario, facts.machine)
        wrong = {tally.field for tally in tallies if tally.counts.n > tally.counts.exact}
        return len((facts.pins[id] & facts.rubric.fields.keys()) - wrong)

    ids = facts.pins.keys() & items.entries.keys()
    shown = {id: (right(id, "shown"), len(facts.pins[id])) for id in ids}
    best = {id: (right(id, "best"), len(facts.pins[id])) for id in ids}
    return _share(items, [shown, best, shown], "no cell is pinned")


def _corrected(facts: Facts, items: Slice, _: Clause) -> Measurement:
    audit, counts = facts.audit, items.totals(machine=facts.machine).get(ITEM, NOTHING)
    if audit is None or facts.machine:
        return Measurement(None, None, None, counts.n, 0, why_null="it needs people's labels")

    def estimates(tail: float) -> list[Corrected | None]:
        """With the unjudged pages wrong, and with them right."""
        return [
            audit.corrected(items, 1 - tail, one_sided=True, unjudged_right=right)
            for right in (False, True)
        ]

    shown, best = estimates(0.025)
    if shown is None or best is None:
        return Measurement(None, None, None, counts.n, 0, why_null=audit.why_not())

    def widest(tail: float) -> Bounds:
        low, high = estimates(tail)
        more = partial(audit.labels_to_settle, items, confidence=1 - tail)
        return Bounds(Bound(low.low if low else 0.0, more), Bound(high.high if high else 1.0, more))

    return Measurement(shown.value, best.value, shown.value, counts.n, counts.with_gold, widest)


def _cost(_: Facts, items: Slice, clause: Clause) -> Measurement:
    spent = costs(items)
    value = getattr(spent, clause.metric)
    return Measurement(
        shown=value,
        best=value,
        worst=inf if spent.unpriced else value,
        n=spent.items,
        support=spent.items - spent.unpriced,
        why_null="no output has a cost",
        why_worst=f"with the outputs whose cost is unknown ({spent.unpriced:,})",
    )


def _latency(_: Facts, items: Slice, clause: Clause) -> Measurement:
    """An item that failed fast, or was not timed, might have taken any time."""
    summary = median if clause.metric == "latency_median_s" else percentile_95
    made = [entry for entry in items.entries.values() if not entry.output.cached]
    times = [entry.output.latency_s for entry in made if entry.output.latency_s is not None]
    at_worst = [
        inf if e.machine.error or e.output.latency_s is None else e.output.latency_s for e in made
    ]
    value, n = summary(times), len(times)
    reading = Measurement(value, value, summary(at_worst), n, n, why_null="no output has a latency")
    return replace(reading, why_worst="had the failed and untimed items been slow")


def _auto_accepted(facts: Facts, items: Slice, clause: Clause) -> Measurement:
    entries = items.entries.values()
    threshold = facts.threshold(facts.machine) if facts.threshold else None
    if threshold is None or threshold.chosen_on == "all":
        why = 'it needs [review] threshold, or splits and [gate] split = "held-out"'
        return Measurement(None, None, None, len(entries), 0, why_null=why)
    accepted = {entry.item.id: entry for entry in workload.accepted(entries, threshold.value)}
    if clause.metric == "review_share":
        return _share(items, [{id: (int(id not in accepted), 1) for id in items.entries}] * 3, "")
    shown = _incomplete(facts, accepted.values(), "shown")
    best = _incomplete(facts, accepted.values(), "best")
    failed = {e.item.id: (1, 1) for e in entries if e.machine.error and not e.machine.abstained}
    return _share(items, [shown, best, shown | failed], "no output is accepted unseen")


def _incomplete(
    facts: Facts, entries: Iterable[Scored], scenario: Scenario
) -> dict[str, tuple[int, int]]:
    return {
        entry.item.id: (int(not workload.is_complete(entry, scenario, facts.machine)), 1)
        for entry in entries
    }


def _correction_share(facts: Facts, items: Slice, _: Clause) -> Measurement:
    complete = _tallied(facts, items, Clause(metric="complete"))

    def flipped(bound: Bound) -> Bound:
        return Bound(1 - bound.value, lambda line: bound.more(1 - line), bound.documents)

    def widest(tail: float) -> Bounds:
        low, high = complete.bounds(tail) if complete.bounds else _ANYTHING
        return Bounds(flipped(high), flipped(low))

    shown, best, worst = (
        None if value is None else 1 - value
        for value in (complete.shown, complete.best, complete.worst)
    )
    return replace(complete, shown=shown, best=best, worst=worst, bounds=widest)


def _correction_time(facts: Facts, items: Slice, _: Clause) -> Measurement:
    value = workload.correction_time(items.entries.values(), facts.correction_seconds)
    n = len(facts.correction_seconds.keys() & items.entries.keys())
    return Measurement(value, value, value, n, n, why_null="no correction has been timed")


SPECIAL: Mapping[str, tuple[Scale, Callable[[Facts, Slice, Clause], Measurement]]] = {
    "pinned": ("score", _pinned),
    "corrected": ("score", _corrected),
    "cost_usd": ("amount", _cost),
    "total_cost_usd": ("amount", _cost),
    "latency_median_s": ("amount", _latency),
    "latency_p95_s": ("amount", _latency),
    "review_share": ("share", _auto_accepted),
    "auto_error": ("share", _auto_accepted),
    "correction_share": ("share", _correction_share),
    "correction_time_s": ("amount", _correction_time),
}
"""The metrics of the whole dataset that are not sums of cells."""
