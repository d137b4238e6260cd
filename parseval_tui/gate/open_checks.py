"""Tries a clause while some of its cells are unlabelled, or some of its items untried.

What no labelling could change comes first. Then, with `risk`, what the sample shows.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from math import ceil, fsum

from parseval_tui.config.schema import Clause
from parseval_tui.gate.decision import SLACK, Check, side
from parseval_tui.gate.measurements import SCENARIOS, Facts, Measurement, is_special, read
from parseval_tui.gate.net_broken import NET_BROKEN
from parseval_tui.gate.obstacles import obstacle_of
from parseval_tui.gate.phrases import plural, settling, too_few
from parseval_tui.gate.population import Population
from parseval_tui.gate.thresholds import Baseline
from parseval_tui.scoreboard.ledger import Scenario, Slice
from parseval_tui.scoreboard.metrics import GROUNDING, Totals, is_count, measure, metric_name
from parseval_tui.scoreboard.unknowns import (
    Extreme,
    all_counted,
    all_right,
    all_wrong,
    extreme_totals,
    fields_behind,
    is_single,
)
from parseval_tui.stats.betting import Wager
from parseval_tui.tasks.tally import ITEM, NOTHING, Counts

OF_ACCEPTING = ("auto_error", "review_share")
_OF_RIGHT_OR_WRONG = ("exact", "complete", "pinned", "correction_share", NET_BROKEN, *OF_ACCEPTING)
_OF_FAILURES = ("failed", "failed_share", "abstained", "unjudged")
_HOPED_ITEMS = 10
_HOPED_CHANGES = {1.0: 2.5, 0.5: 0.75, 0.0: 0.75}
"""Made-up items with which a forecast starts: a pipeline that is well above its threshold."""


def unknown_cells(facts: Facts, items: Slice, baseline: Slice, clause: Clause) -> int:
    """How many of the cells that the clause rests on still need a label."""
    if not (facts.survey and facts.survey.has_unlabelled) or clause.metric in GROUNDING:
        return 0
    if is_special(clause) or (clause.field is None and clause.metric in _OF_FAILURES):
        return _unknown_to_special(facts, items, clause)
    sides = [each.totals(s, facts.machine) for each in (items, baseline) for s in ("shown", "best")]
    return max(_unknown_among(facts, totals, clause) for totals in sides)


def fields_of(facts: Facts, clause: Clause) -> Collection[str]:
    """Those whose gold the clause can rest on."""
    if clause.field:
        return [clause.field]
    fields = facts.rubric.fields
    if clause.metric == "pinned":
        return fields.keys() & {name for names in facts.pins.values() for name in names}
    if clause.metric in OF_ACCEPTING:
        return fields.keys()
    return {name for name, spec in fields.items() if spec.tier != "noise"}


def unknown_in(facts: Facts, id: str, clause: Clause) -> set[str]:
    """The fields of one item whose labels the clause could depend on."""
    found: set[str] = set()
    names = facts.pins.get(id, ()) if clause.metric == "pinned" else fields_of(facts, clause)
    for ledger in (facts.ledger, facts.baselines.get(clause.baseline or "")):
        if ledger and (entry := ledger.whole.entries.get(id)):
            cells = (cell for cell in entry.tallies() if cell.field in names)
            found |= {c.field for c in cells if _unknown(facts, c.field, c.counts, clause)}
    return found


def _unknown_among(facts: Facts, totals: Totals, clause: Clause) -> int:
    names = fields_behind(facts.rubric, totals, clause.field, clause.metric)
    return sum(_unknown(facts, name, totals.get(name, NOTHING), clause) for name in names)


def _unknown(facts: Facts, name: str, counts: Counts, clause: Clause) -> int:
    """`--none` says that a cell is wrong, which is all that some metrics ask."""
    metric = metric_name(facts.rubric, clause.field, clause.metric)
    if not counts.unmeasured or metric in _OF_RIGHT_OR_WRONG:
        return counts.unlabelled
    has_part_credit = counts.offered_values > counts.offered or not is_single(facts.rubric, name)
    is_graded = has_part_credit or metric == "partial" or clause.field is None
    return counts.unlabelled + (counts.unmeasured if is_graded else 0)


def _unknown_to_special(facts: Facts, items: Slice, clause: Clause) -> int:
    if clause.metric == "pinned":
        return sum(
            cell.counts.unlabelled
            for id in facts.pins.keys() & items.entries.keys()
            for cell in items.entries[id].tallies(machine=facts.machine)
            if cell.field in facts.pins[id]
        )
    if clause.metric in OF_ACCEPTING:
        # Any cell can keep its item from being accepted, or move a threshold chosen on dev.
        totals = facts.ledger.whole.totals()
        return sum(totals.get(name, NOTHING).unlabelled for name in facts.rubric.fields)
    open_items = items.totals("best", facts.machine).get(ITEM, NOTHING).unlabelled
    return open_items if clause.metric == "correction_share" else 0


def open_check(
    facts: Facts, items: Slice, baseline: Baseline, clause: Clause, stratum: str | None
) -> Check | None:
    """None where all that the clause rests on is known."""
    survey = facts.survey
    if survey is None:
        return None
    if clause.metric == NET_BROKEN:
        return _net_broken(facts, clause, stratum)
    unknown = unknown_cells(facts, items, baseline.items, clause)
    if survey.untried and clause.metric != "pinned":  # No pinned item is ever left untried.
        ids = survey.strata(clause).get(stratum, ())
        # A threshold or an audit rests on other strata too.
        unknown = len(survey.untried if is_special(clause) else survey.untried.intersection(ids))
    if not unknown:
        return None
    reading = read(facts, items, clause)
    machine = read(replace(facts, machine=True), items, clause).shown
    check = replace(reading.undecided(machine), unknown=unknown)
    if reading.support < (needed := clause.min_items or 0):
        more = min(needed - reading.support, unknown)
        return replace(check, reason=too_few(reading.support, needed), more_needed=more)
    if reading.shown is not None and not is_special(clause):
        if survey.untried:
            holds = _despite_untried(facts, clause, reading)
        else:
            holds = _despite_unlabelled(facts, items, baseline, clause, reading)
        if holds is not None:
            return replace(check, holds=holds, reason=f"whatever the {_rest(facts, unknown)} say")
    check = replace(check, obstacle=obstacle_of(facts.rubric, clause, bool(survey.untried)))
    population = survey.population(clause, stratum, facts.machine)
    return _from_sample(facts, clause, population, check)


def _despite_untried(facts: Facts, clause: Clause, reading: Measurement) -> bool | None:
    """A count only grows. For a ratio, its population knows what is certain."""
    if not is_count(facts.rubric, clause.field, clause.metric):
        return None
    is_over = all(v is not None and side(clause, v) > 0 for v in (reading.shown, reading.best))
    return False if is_over else None


def _despite_unlabelled(
    facts: Facts, items: Slice, baseline: Baseline, clause: Clause, reading: Measurement
) -> bool | None:
    """Whether the clause holds, where it would with every unlabelled cell right or wrong."""
    rubric, target = facts.rubric, (clause.field, clause.metric)

    def value(of: Slice, scenario: Scenario, extreme: Extreme) -> float | None:
        totals = extreme_totals(rubric, of.totals(scenario, facts.machine), extreme)
        return measure(rubric, totals, *target)

    if is_count(rubric, *target):
        lows = [reading.shown, reading.best, reading.worst]
        views = [measure(rubric, items.totals(s, facts.machine), *target) for s in SCENARIOS]
        most = [value(items, scenario, all_counted) for scenario in SCENARIOS]
        more = max((high or 0) - (now or 0) for high, now in zip(most, views, strict=True))
        highs: list[float | None] = [(low or 0) + more for low in lows]
    else:
        lows, highs = ([value(items, s, end) for s in SCENARIOS] for end in (all_wrong, all_right))
    if None in (*lows, *highs):
        return None
    ends = [end for end in (*lows, *highs) if end is not None]
    # The worst scenario can keep a clause from holding, but never fails it.
    as_scored = [end for end in (*lows[:2], *highs[:2]) if end is not None]
    if {side(clause, end) for end in as_scored} in ({-1}, {1}):
        return False
    holds = not any(side(clause, end) for end in ends) and clause.confidence is None
    if clause.max_drop is not None:
        least = value(baseline.items, "ideal", all_wrong)
        highest = [value(of, "ideal", all_right) for of in (baseline.items, baseline.levelled)]
        if least is None or measure(rubric, baseline.items.totals("ideal"), *target) is None:
            return None
        if least - max(as_scored) > clause.max_drop + SLACK:
            return False
        holds &= all(
            before is not None and before - min(ends) <= clause.max_drop + SLACK
            for before in highest
        )
    return True if holds else None


def _net_broken(facts: Facts, clause: Clause, stratum: str | None) -> Check:
    assert facts.survey is not None
    population = facts.survey.population(clause, stratum, facts.machine)
    assert population is not None
    n, unknown = facts.survey.with_a_value(clause, stratum), population.unknown
    value = _net_value(population, n)
    unreviewed = facts.survey.population(clause, stratum, True)
    machine = _net_value(unreviewed or population, n)
    check = Check(None, value, n, None, machine_value=machine, unknown=unknown)
    if not n:
        is_idle = stratum is not None and not population.ids
        reason = "neither pipeline gives a value"
        if clause.pattern and not population.ids and clause.field in facts.survey.only_in_outputs:
            return replace(check, holds=True, reason=reason)
        reason = reason if is_idle else f"{NET_BROKEN} is n/a: {reason}"
        return replace(check, reason=reason, passed_over=is_idle, unknown=0)
    if n < (needed := clause.min_items or 0):
        return replace(check, reason=too_few(n, needed), more_needed=needed - n, unknown=0)
    check, known = _from_sample(facts, clause, population, check), population.known
    broken, fixed = (sum(t for w, t in known.items() if w.shown == each) for each in (0, 1))
    among = f" among {known.total():,} of {len(population.ids):,} that differ"
    found = f"{broken:,} broken and {fixed:,} fixed{among if unknown else ''}"
    if not known:
        found = f"{len(population.ids):,} differ" if unknown else "none differ"
    return replace(check, reason="; ".join(filter(None, (found, check.reason))))


def _net_value(population: Population, n: int) -> float | None:
    """While some are unlabelled, those that are labelled stand for them."""
    known = population.known
    if not n or (population.ids and not known):
        return None
    net = fsum((1 - 2 * worth.shown) * times for worth, times in known.items())
    return net * len(population.ids) / max(known.total(), 1) / n + 0.0


def _from_sample(
    facts: Facts, clause: Clause, population: Population | None, check: Check
) -> Check:
    assert facts.survey is not None
    risk, rest = facts.survey.risk, _rest(facts, check.unknown)
    if population is None:
        return _unsettled(facts, check, check.unknown)
    may_hold, may_fail = not check.obstacle, not population.reaches(lambda w: w.kind_lowest)
    has_value = check.value is not None or clause.metric == NET_BROKEN
    anyhow = f"whatever the {rest} say" if check.unknown else ""
    if has_value and not population.reaches(lambda worth: worth.kind_highest):
        return replace(check, holds=False, reason=anyhow, obstacle="")
    if has_value and may_hold and population.reaches(lambda worth: worth.lowest):
        return replace(check, holds=True, reason=anyhow)
    if not population.reaches(lambda worth: worth.highest):
        if not may_fail:
            return replace(check, reason=_held_back(facts), unknown=0)
        may_hold = False
    if not (population.unknown or check.obstacle):
        return replace(check, reason=f"{clause.metric} is n/a: there is no value", unknown=0)
    if risk is None or not population.unknown:
        return _unsettled(facts, check, population.unknown or check.unknown)
    holding, failing = population.wagers(risk, max(facts.survey.tests, 1))
    fails = may_fail and failing.has_won
    if fails or (may_hold and holding.has_won):
        size = f"from a sample of {population.sampled:,}"
        return replace(check, holds=not fails, reason=size, sampled=True, obstacle="")
    forecasts = [
        _forecast(clause, population, wager, holds)
        for holds, wager, is_possible in ((True, holding, may_hold), (False, failing, may_fail))
        if is_possible
    ]
    more = min([population.unknown, *(each for each in forecasts if each is not None)])
    if holding.has_won and not check.obstacle:
        return replace(check, reason=_held_back(facts), more_needed=more)
    return _unsettled(facts, check, max(more, 1))


def _unsettled(facts: Facts, check: Check, more: int) -> Check:
    assert facts.survey is not None
    rest, unit = _rest(facts, check.unknown), "item" if facts.survey.untried else "label"
    if facts.survey.risk is None:
        reason = f"it depends on the {rest}: label them, or set `risk` to decide from a sample"
        return replace(check, reason=reason, more_needed=more, obstacle="")
    reason = settling(more, unit)
    if check.obstacle:
        reason = f"it depends on the {rest}, as {check.obstacle}"
    return replace(check, reason=reason, more_needed=more)


def _rest(facts: Facts, count: int) -> str:
    noun = "untried item" if facts.survey and facts.survey.untried else "unlabelled cell"
    return plural(count, noun)


def _held_back(facts: Facts) -> str:
    cells = "unjudged pages" if facts.rubric.task.is_judged else "ambiguous values"
    return f"it cannot hold while failed items, {cells} and one-sided verdicts count against it"


def _forecast(clause: Clause, population: Population, wager: Wager, holds: bool) -> int | None:
    """In items that are not known yet."""
    weights: Counter[float] = Counter()
    if clause.metric == NET_BROKEN:
        weights.update(_HOPED_CHANGES)
    else:
        errors = _HOPED_ITEMS * (1 - (clause.min or 0)) / 5
        weights.update({1.0: _HOPED_ITEMS - errors, 0.0: errors})
    for worth, times in population.seen.items():
        weights[round(worth.lowest if holds else worth.kind_highest, 2)] += times
    whole = weights.total()
    more = wager.forecast({x if holds else 1 - x: times / whole for x, times in weights.items()})
    left = len(population.ids) - population.sampled
    return None if more is None else ceil(more * population.unknown / left)
