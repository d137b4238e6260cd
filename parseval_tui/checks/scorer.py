"""A task's scorer with the cells of some checks added to its own."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from parseval_tui.checks import parts
from parseval_tui.checks.checker import Checked, Checker
from parseval_tui.config.patterns import rule_of
from parseval_tui.config.schema import Config
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Renamed, Verdict
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.page_cells import page_cells, page_tally
from parseval_tui.tasks.tally import Counts, Human, ItemScore, Outcome, Rulings, Tally, tally
from parseval_tui.tasks.task import Case, FieldSpec, Scorer


class ScorerWithChecks:
    def __init__(self, config: Config, scorer: Scorer, checkers: Sequence[Checker]) -> None:
        self.inner = scorer
        self._checkers = checkers
        self._added = {
            name: _as_declared(config, spec)
            for each in checkers
            for name, spec in each.fields.items()
        }
        unasked = {name for each in checkers if not each.is_declared for name in each.fields}
        self.rubric = replace(
            scorer.rubric,
            fields={**scorer.rubric.fields, **self._added},
            unasked=frozenset(name for name in unasked if rule_of(config, name) is None),
        )
        self.batch = scorer.batch
        self.notes = (*scorer.notes, *(note for each in checkers for note in each.notes))
        self.reads_documents = scorer.reads_documents or any(c.reads_documents for c in checkers)
        declared = [each.rules for each in checkers if each.is_declared]
        self.rules = digest(scorer.rules, declared) if declared else scorer.rules

    def context(self, case: Case) -> object:
        return self.inner.context(case), [(c.rules, c.context(case)) for c in self._checkers]

    def score(self, case: Case, rulings: Rulings | None = None) -> ItemScore:
        score = self.inner.score(case, self._own(rulings))
        failed = score.error is not None
        results = self.results(_as_scored(case, score), explained=bool(rulings))
        scores = {n: 0.0 if failed else r.score for n, r in results.items() if not r.parts}
        verdicts: dict[str, Human] = {}
        if rulings and not failed:
            for name in scores:
                if verdict := rulings.get((name, "", results[name].content or _content(case))):
                    verdicts[name], scores[name] = verdict, float(verdict == "accept")
        added = tuple(
            self._tally(name, each, results[name], failed)
            for name, each in scores.items()
            if each is not None
        )
        if parted := {name: result for name, result in results.items() if result.parts}:
            tallies, on_parts = parts.tallies(parted, case, rulings or {}, failed=failed)
            added, verdicts = added + tallies, verdicts | on_parts
        opened = [name for name, each in scores.items() if each is None]
        outcome: Outcome = "ambiguous" if self.rubric.task.has_records else "unjudged"
        unjudged = tuple(tally(name, outcome, 0.0, Counts(n=1, open=1)) for name in opened)
        right = tuple(page_tally(name, 1.0, has_gold=False) for name in opened)
        best = score.best or (score.shown if opened else None)
        return structs.replace(
            score,
            shown=added + unjudged + score.shown,
            best=best and added + right + best,
            worst=score.worst and added + score.worst,
            reviewed=(*score.reviewed, *verdicts.items()),
        )

    def cells(
        self,
        case: Case,
        rulings: Rulings,
        document: str,
        fields: Collection[str] | None = None,
        only: Collection[str] | None = None,
    ) -> list[Cell]:
        own = None if fields is None else [name for name in fields if name not in self._added]
        cells = []
        if own != []:
            cells = self.inner.cells(case, self._own(rulings), document, own, only)
        if fields is not None and self._added.keys().isdisjoint(fields):
            return cells
        results = self.results(case, explained=True)

        def describe(cell: Tally) -> tuple[Json, str]:
            result = results.get(cell.field, Checked(1))
            return result.against, result.reason

        added = list(results) if fields is None else [n for n in fields if n in self._added]
        if added:
            made = page_cells(self, case, rulings, (_content(case), document), added, describe)
            cells += [
                parts.with_parts(_with_result(c, results), results.get(c.field), case, rulings)
                for c in made
            ]
        return cells

    def renamed(self, case: Case, verdicts: Iterable[Verdict]) -> Renamed:
        return self.inner.renamed(case, verdicts)

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        rejects = list(rejects)
        carried = self.inner.carried(case, [r for r in rejects if r.field not in self._added])
        for checker in self._checkers:
            if own := [reject for reject in rejects if reject.field in checker.fields]:
                found = checker.carried(case, own)
                if found is None:
                    found = parts.carried(checker.results(case), case, own)
                carried = {**carried, **found}
        return carried

    def searched(self, case: Case, field: str) -> Json:
        return case.output.value if field in self._added else self.inner.searched(case, field)

    def grounding(self, case: Case) -> Mapping[str, Counts] | None:
        return self.inner.grounding(case)

    def _own(self, rulings: Rulings | None) -> Rulings:
        """Those on the task's own fields."""
        return {key: said for key, said in (rulings or {}).items() if key[0] not in self._added}

    def results(self, case: Case, *, explained: bool = False) -> dict[str, Checked]:
        found = (
            each.explained(case) if explained else each.results(case) for each in self._checkers
        )
        return {name: result for results in found for name, result in results.items()}

    def _tally(self, name: str, score: float, result: Checked, failed: bool) -> Tally:
        cell = page_tally(name, score, has_gold=result.has_gold, failed=failed)
        spec = self._added[name]
        if spec.type == "check" and spec.tier != "noise" and score < 1:
            return tally(name, cell.outcome, score, cell.counts._replace(broken=1))
        return cell


def _as_declared(config: Config, spec: FieldSpec) -> FieldSpec:
    """With the tier and `feared` of its `[fields.NAME]`, which a rule's field already has."""
    rule = None if spec.type == "check" else rule_of(config, spec.name)
    return replace(spec, tier=rule.tier, feared=rule.feared) if rule else spec


def _as_scored(case: Case, score: ItemScore) -> Case:
    """An output that is too large to score is a failed item."""
    if score.error is None or case.failed:
        return case
    return case._replace(output=replace(case.output, error=score.error))


def _with_result(cell: Cell, results: Mapping[str, Checked]) -> Cell:
    if (result := results.get(cell.field)) is None or cell.failed:
        return cell
    return replace(
        cell,
        output=cell.output if result.found is None else result.found,
        content=result.content or cell.content,
        cause=result.cause,
        detail=result.detail,
    )


def _content(case: Case) -> str:
    return digest(None, case.output.value)
