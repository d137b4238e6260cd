"""A task's scorer with the cells of some checks added to its own."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from parseval_tui.checks.checker import Checked, Checker
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Renamed, Verdict
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.page_cells import page_cells, page_tally, standing_on
from parseval_tui.tasks.tally import Counts, ItemScore, Rulings, Tally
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
        score = self._scorer.score(case, rulings)
        failed = score.error is not None
        scores = {name: 0.0 if failed else r.score for name, r in self._results(case).items()}
        standing = {} if failed else standing_on(rulings, _content(case))
        verdicts = {name: verdict for name, verdict in standing.items() if name in scores}
        scores |= {name: float(verdict == "accept") for name, verdict in verdicts.items()}
        added = tuple(page_tally(name, each, failed=failed) for name, each in scores.items())
        return structs.replace(
            score,
            shown=added + score.shown,
            best=score.best and added + score.best,
            worst=score.worst and added + score.worst,
            reviewed=(*score.reviewed, *verdicts.items()),
        )

    def cells(
        self, case: Case, rulings: Rulings, document: str, fields: Collection[str] | None = None
    ) -> list[Cell]:
        own = None if fields is None else [name for name in fields if name not in self._added]
        cells = self._scorer.cells(case, rulings, document, own) if own != [] else []
        if fields is not None and self._added.keys().isdisjoint(fields):
            return cells
        results = self._results(case)

        def describe(cell: Tally) -> tuple[Json, str]:
            result = results.get(cell.field, Checked(1))
            return result.against, result.reason

        added = list(results) if fields is None else [n for n in fields if n in self._added]
        if added:
            cells += page_cells(self, case, rulings, (_content(case), document), added, describe)
        return cells

    def renamed(self, case: Case, verdicts: Iterable[Verdict]) -> Renamed:
        return self._scorer.renamed(case, verdicts)

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        return self._scorer.carried(case, [r for r in rejects if r.field not in self._added])

    def searched(self, case: Case, field: str) -> Json:
        return case.output.value if field in self._added else self._scorer.searched(case, field)

    def grounding(self, case: Case) -> Mapping[str, Counts] | None:
        return self._scorer.grounding(case)

    def _results(self, case: Case) -> dict[str, Checked]:
        return {name: r for each in self._checkers for name, r in each.results(case).items()}


def _content(case: Case) -> str:
    return digest(None, case.output.value)
