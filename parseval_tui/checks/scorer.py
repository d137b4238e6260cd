"""A task's scorer with the cells of some checks added to its own."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from parseval_tui.checks import parts
from parseval_tui.checks.checker import Checked, Checker
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Renamed, Verdict
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.page_cells import page_cells, page_tally, standing_on
from parseval_tui.tasks.tally import Counts, ItemScore, Rulings, Tally, tally
from parseval_tui.tasks.task import Case, Scorer


class ScorerWithChecks:
    reads_documents = True

    def __init__(self, scorer: Scorer, checkers: Sequence[Checker]) -> None:
        self._scorer = scorer
        self._checkers = checkers
        self._added = {name: spec for each in checkers for name, spec in each.fields.items()}
        self.rubric = replace(scorer.rubric, fields={**scorer.rubric.fields, **self._added})
        self.notes, self.batch = scorer.notes, scorer.batch
        self.rules = digest(scorer.rules, [each.rules for each in checkers])

    def context(self, case: Case) -> object:
        return self._scorer.context(case), [each.context(case) for each in self._checkers]

    def score(self, case: Case, rulings: Rulings | None = None) -> ItemScore:
        score = self._scorer.score(case, self._own(rulings))
        failed, results = score.error is not None, self._results(case)
        scores = {n: 0.0 if failed else r.score for n, r in results.items() if not r.parts}
        standing = standing_on(rulings, _content(case)) if rulings and not failed else {}
        verdicts = {name: verdict for name, verdict in standing.items() if name in scores}
        scores |= {name: float(verdict == "accept") for name, verdict in verdicts.items()}
        added = tuple(
            page_tally(name, each, failed=failed)
            for name, each in scores.items()
            if each is not None
        )
        if parted := {name: result for name, result in results.items() if result.parts}:
            tallies, on_parts = parts.tallies(parted, case, rulings or {}, failed=failed)
            added, verdicts = added + tallies, verdicts | on_parts
        opened = [name for name, each in scores.items() if each is None]
        unjudged = tuple(tally(name, "unjudged", 0.0, Counts(n=1, open=1)) for name in opened)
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
        self, case: Case, rulings: Rulings, document: str, fields: Collection[str] | None = None
    ) -> list[Cell]:
        own = None if fields is None else [name for name in fields if name not in self._added]
        cells = self._scorer.cells(case, self._own(rulings), document, own) if own != [] else []
        if fields is not None and self._added.keys().isdisjoint(fields):
            return cells
        results = self._results(case)

        def describe(cell: Tally) -> tuple[Json, str]:
            result = results.get(cell.field, Checked(1))
            return result.against, result.reason

        added = list(results) if fields is None else [n for n in fields if n in self._added]
        if added:
            made = page_cells(self, case, rulings, (_content(case), document), added, describe)
            cells += [parts.with_parts(c, results.get(c.field), case, rulings) for c in made]
        return cells

    def renamed(self, case: Case, verdicts: Iterable[Verdict]) -> Renamed:
        return self._scorer.renamed(case, verdicts)

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        rejects = list(rejects)
        carried = self._scorer.carried(case, [r for r in rejects if r.field not in self._added])
        if added := [reject for reject in rejects if reject.field in self._added]:
            return {**carried, **parts.carried(self._results(case), case, added)}
        return carried

    def searched(self, case: Case, field: str) -> Json:
        return case.output.value if field in self._added else self._scorer.searched(case, field)

    def grounding(self, case: Case) -> Mapping[str, Counts] | None:
        return self._scorer.grounding(case)

    def _own(self, rulings: Rulings | None) -> Rulings:
        """Those on the task's own fields."""
        return {key: said for key, said in (rulings or {}).items() if key[0] not in self._added}

    def _results(self, case: Case) -> dict[str, Checked]:
        return {name: r for each in self._checkers for name, r in each.results(case).items()}


def _content(case: Case) -> str:
    return digest(None, case.output.value)
