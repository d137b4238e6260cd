"""The unlabelled cells that undecided clauses depend on, in the order of the sample."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from heapq import merge
from math import ceil

from parseval_tui.config.schema import Clause
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.gate.decision import Check, Decision
from parseval_tui.gate.measurements import Facts
from parseval_tui.gate.open_checks import OF_ACCEPTING, fields_of, unknown_in
from parseval_tui.gate.population import Population
from parseval_tui.gate.survey import Survey
from parseval_tui.tasks.fields.label_values import is_labellable


@dataclass(frozen=True)
class _Need:
    """Of one undecided check."""

    clause: Clause
    check: Check
    ids: Collection[str]
    """Its items, in order."""
    population: Population | None
    """Where only the items that are open in its test matter."""

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self.ids)

    def waiting(self) -> Iterable[str]:
        return self.population.waiting() if self.population else self.ids

    def waits_for(self, id: str) -> bool:
        if self.population is None:
            return id in self._members
        worth = self.population.worths.get(id)
        return worth is not None and not worth.is_known


class Needs:
    """As of one decision."""

    def __init__(self, evaluation: Evaluation, decision: Decision) -> None:
        form = evaluation.workspace.form
        columns = form.record.columns if form else {}
        self.labellable = [name for name, field in columns.items() if is_labellable(field)]
        self._facts: Facts = evaluation.facts()
        self._needs: list[_Need] = []
        survey = self._facts.survey
        if survey and decision.answer == "undecided" and not decision.blocker:
            self._needs = [
                self._need(survey, result.clause, check)
                for result in decision.clauses
                for check in result.strata or [result.worst]
                if check.holds is None and check.unknown
            ]

    def cells(self) -> Iterator[tuple[str, list[str]]]:
        """Each item once, with its fields that are needed and can be labelled."""
        needs = [need for need in self._needs if self._reach(need) & set(self.labellable)]
        last = None
        for id in merge(*(need.waiting() for need in needs), key=self._place):
            if id != last and (fields := self.of(id)):
                yield id, fields
            last = id

    def of(self, id: str) -> list[str]:
        rubric = self._facts.rubric
        names = {
            rubric.outermost(name)
            for need in self._needs
            if need.waits_for(id)
            for name in unknown_in(self._facts, id, need.clause)
        }
        return [name for name in self.labellable if name in names]

    def about(self) -> int:
        """Clauses on one field share their labels, and the strata of one clause do not."""
        by_clause: Counter[tuple[str, int]] = Counter()
        for need in self._needs:
            more, names = need.check.more_needed or 0, self._reach(need)
            # The test of a whole item counts items. Any other check counts cells.
            each = more if need.population else ceil(more / max(len(names), 1))
            for name in names.intersection(self.labellable):
                by_clause[name, id(need.clause)] += each
        most: Counter[str] = Counter()
        for (name, _), more in by_clause.items():
            most[name] = max(most[name], more)
        return most.total()

    def untyped(self) -> list[str]:
        """The fields that a clause waits for, though they cannot be labelled."""
        needed = {name for need in self._needs for name in self._reach(need)}
        return sorted(needed.difference(self.labellable))

    def _place(self, id: str) -> int:
        """In the sample's order. Items that are not gated come first."""
        return self._facts.survey.places.get(id, 0) if self._facts.survey else 0

    def _reach(self, need: _Need) -> set[str]:
        """The fields that it may ask for."""
        rubric, totals = self._facts.rubric, self._facts.ledger.whole.totals()
        if need.clause.field:
            return {rubric.outermost(need.clause.field)}
        known = totals.keys() & fields_of(self._facts, need.clause)
        return {rubric.outermost(n) for n in known if totals[n].unlabelled or totals[n].unmeasured}

    def _need(self, survey: Survey, clause: Clause, check: Check) -> _Need:
        ids: Collection[str] = survey.strata(clause).get(check.stratum, ())
        population = survey.population(clause, check.stratum, False)
        if clause.metric == "pinned":
            ids = sorted(self._facts.pins, key=self._place)
        elif clause.metric in OF_ACCEPTING:
            # Their threshold may be chosen on the items that are not gated.
            ids = sorted(self._facts.ledger.whole.entries, key=self._place)
        has_test = population is not None and population.unknown and clause.max_drop is None
        return _Need(clause, check, ids, population if has_test else None)
