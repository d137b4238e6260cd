"""The sample of one set of outputs: its order, and the population of each clause and stratum."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from parseval_tui.config.schema import Clause
from parseval_tui.gate.net_broken import NET_BROKEN, change_worth, counts_of
from parseval_tui.gate.population import UNKNOWN, Population, Worth
from parseval_tui.model import Item
from parseval_tui.scoreboard.ledger import Ledger, Scenario, Scored, is_within, where_of
from parseval_tui.scoreboard.metrics import FIELD_METRICS, Metric, field_metric, terms
from parseval_tui.scoreboard.unknowns import Extreme, all_right, all_wrong, at_extreme, is_single
from parseval_tui.tasks.tally import ONE, Counts
from parseval_tui.tasks.task import Rubric

_OF_SINGLE_VALUES = {"precision": ONE, "recall": ONE, "f1": 2 * ONE}


class Ratio(NamedTuple):
    """A metric that is one sum over the items divided by another."""

    field: str
    metric: Metric
    cap: int
    """The most that one item adds to the denominator."""


def ratio_of(rubric: Rubric, clause: Clause) -> Ratio | None:
    """None for a metric that no sample can speak for."""
    if clause.field is None:
        is_headline = clause.metric in ("score", rubric.headline)
        if clause.metric != "complete" and not (is_headline and rubric.task.headline_field):
            return None
        ((_, (term,)),) = terms(rubric, {}, None, clause.metric)
        return Ratio(term.fields[0], term.metric, ONE if is_headline else 1)
    spec = rubric.fields[clause.field]
    name = spec.lens if clause.metric == "score" else clause.metric
    if name not in FIELD_METRICS[spec.family]:
        return None
    metric = field_metric(spec, name)
    if name == "exact":
        return Ratio(spec.name, metric, 1)
    if spec.family == "page" and name == "score":
        return Ratio(spec.name, metric, ONE)
    if spec.family == "values" and is_single(rubric, spec.name) and name in _OF_SINGLE_VALUES:
        return Ratio(spec.name, metric, _OF_SINGLE_VALUES[name])
    return None


@dataclass(kw_only=True, eq=False)
class Survey:
    """It lasts for as long as the outputs stay the same. Labels and verdicts may change."""

    rubric: Rubric
    clauses: Sequence[Clause]
    risk: float | None
    order: Sequence[Item]
    """The gated items."""
    ledger: Ledger
    baselines: Mapping[str, Ledger]
    compare: Callable[[Sequence[Scored], str], tuple[bool, bool]]
    """Of some outputs' cells: whether they must get one verdict, and whether any has a value."""
    lacks_gold: Callable[[str, str | None], bool]
    """Whether an item's field, or any, is unlabelled in the files, whatever its labels."""
    labelled: Callable[[str], Iterable[str]]
    """The fields of an item that have gold by now."""
    has_unlabelled: bool = False
    only_in_outputs: frozenset[str] = frozenset()
    """The fields that are neither declared nor in any gold. Some third pipeline may give them."""
    untried: frozenset[str] = frozenset()
    """The items that a run has not reached, where the gate may decide without them."""

    def __post_init__(self) -> None:
        self._strata: dict[str, Mapping[str | None, Sequence[str]]] = {}
        self._populations: dict[Hashable, Population | None] = {}
        self._comparisons: dict[Hashable, tuple[set[str], int]] = {}

    def strata(self, clause: Clause) -> Mapping[str | None, Sequence[str]]:
        """The ids in each, in order. Without `each` there is one, called None."""
        key = repr((clause.where, clause.each))
        if key not in self._strata:
            where = where_of(clause.where)
            strata: defaultdict[str | None, list[str]] = defaultdict(list)
            for item in self.order:
                if not where or is_within(item, where):
                    for label in item.strata(clause.each) if clause.each else [None]:
                        strata[label].append(item.id)
            self._strata[key] = dict(strata)
        return self._strata[key]

    def population(self, clause: Clause, stratum: str | None, machine: bool) -> Population | None:
        """None where the clause has no test."""
        machine = machine and self._has_verdicts()
        key = repr(clause), stratum, machine
        if key not in self._populations:
            self._populations[key] = self._population(clause, stratum, machine)
        if population := self._populations[key]:
            population.follow()
        return population

    def with_a_value(self, clause: Clause, stratum: str | None) -> int:
        """The items on which either pipeline gives one: the denominator of `net_broken`."""
        return self._compared(clause, stratum)[1]

    @cached_property
    def tests(self) -> int:
        """Those that are settled count too, or the risk would grow as they drop out."""
        return len(self._tests)

    def size(self) -> int:
        """The cells in the tests' samples. Of an unfinished run, the items."""
        cells: set[tuple[str, str]] = set()
        for clause, population in self._tests:
            population.follow()
            ids = population.sample()
            if self.untried:
                cells.update((id, "") for id in ids)
            elif clause.field:
                name = self.rubric.outermost(clause.field)
                cells.update((id, name) for id in ids)
            else:
                cells.update((id, name) for id in ids for name in self.labelled(id))
        return len(cells)

    @cached_property
    def places(self) -> Mapping[str, int]:
        return {item.id: place for place, item in enumerate(self.order)}

    @cached_property
    def _tests(self) -> list[tuple[Clause, Population]]:
        return [
            (clause, population)
            for clause in self.clauses
            for stratum in self.strata(clause)
            if (population := self.population(clause, stratum, False))
            if self._is_sampled(clause, population)
        ]

    def _has_verdicts(self) -> bool:
        ledgers = self.ledger, *self.baselines.values()
        return any(e.reviewed.reviewed for each in ledgers for e in each.remarkable.values())

    def _is_sampled(self, clause: Clause, population: Population) -> bool:
        if not 0 < population.needed < len(population.ids):
            return False
        field = self.rubric.outermost(clause.field) if clause.field else None
        return bool(self.untried) or any(self.lacks_gold(id, field) for id in population.ids)

    def _population(self, clause: Clause, stratum: str | None, machine: bool) -> Population | None:
        ids, threshold = self.strata(clause).get(stratum, ()), clause.min
        if clause.metric == NET_BROKEN:
            return self._changes(clause, stratum, machine)
        if threshold is None or (ratio := ratio_of(self.rubric, clause)) is None:
            return None
        worth_of = partial(self._ratio_worth, ratio, threshold, machine, {})
        return Population(ids, worth_of, [self.ledger], lambda size: size * threshold)

    def _ratio_worth(
        self, ratio: Ratio, threshold: float, machine: bool, known: dict[Hashable, Worth], id: str
    ) -> Worth:
        entry = self.ledger.whole.entries.get(id)
        if entry is None:
            return UNKNOWN
        scenarios: tuple[Scenario, ...] = ("shown", "worst", "best")
        score = entry.machine if machine else entry.reviewed
        views: tuple[Counts, ...] = (counts_of(score.shown, ratio.field),) * 3
        if score.worst or score.best:
            views = tuple(counts_of(entry.tallies(s, machine), ratio.field) for s in scenarios)
        if views not in known:

            def value(counts: Counts, extreme: Extreme) -> float:
                counts = at_extreme(self.rubric, ratio.field, counts, extreme)
                assert ratio.metric.denominator is not None
                part, whole = ratio.metric.numerator(counts), ratio.metric.denominator(counts)
                return min(max(threshold * (1 - whole / ratio.cap) + part / ratio.cap, 0), 1)

            lows, highs = ([value(v, end) for v in views] for end in (all_wrong, all_right))
            known[views] = Worth(min(lows), min(highs), lows[2], highs[2])
        return known[views]

    def _changes(self, clause: Clause, stratum: str | None, machine: bool) -> Population:
        assert clause.field and clause.baseline and clause.max is not None
        field, baseline = clause.field, self.baselines[clause.baseline]
        alike, count = self._compared(clause, stratum)
        allowed = clause.max * count

        def worth_of(id: str) -> Worth | None:
            old, new = baseline.whole.entries.get(id), self.ledger.whole.entries.get(id)
            if old is None or new is None:
                return UNKNOWN
            return change_worth(
                self.rubric, old, new, field, are_alike=id in alike, machine=machine
            )

        ids = self.strata(clause).get(stratum, ())
        return Population(ids, worth_of, [self.ledger, baseline], lambda n: (n - allowed) / 2)

    def _compared(self, clause: Clause, stratum: str | None) -> tuple[set[str], int]:
        """The items whose two outputs must get one verdict, and how many have a value."""
        assert clause.field and clause.baseline
        key = repr(clause), stratum
        if key not in self._comparisons:
            sides = self.baselines[clause.baseline].whole.entries, self.ledger.whole.entries
            alike, count = set(), 0
            for id in self.strata(clause).get(stratum, ()):
                entries = [side[id] for side in sides if id in side and not side[id].machine.error]
                if not entries:
                    continue
                are_alike, has_value = self.compare(entries, clause.field)
                count += has_value
                if are_alike and len(entries) == 2:
                    alike.add(id)
            self._comparisons[key] = alike, count
        return self._comparisons[key]
