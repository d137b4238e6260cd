"""The spread of `run --repeats N`: the same items, asked for several times."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from parseval_tui.analysis.comparison import ledger_of
from parseval_tui.analysis.past import outputs_of_run, rescored
from parseval_tui.config.schema import Tier
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.jsonio import Json, canonical
from parseval_tui.scoreboard.metrics import measure
from parseval_tui.store.runs import Run, list_runs
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.tally import ITEM, Outcome


@dataclass(frozen=True, slots=True)
class ScoreSpread:
    name: str
    tier: Tier | None
    """None for the headline."""
    scores: tuple[float | None, ...]
    """One for each repeat."""
    changing: int
    """Cells that are not the same in every repeat."""

    @property
    def mean(self) -> float | None:
        return statistics.fmean(self._known) if self._known else None

    @property
    def deviation(self) -> float | None:
        """The sample standard deviation."""
        return statistics.stdev(self._known) if len(self._known) > 1 else None

    @property
    def low(self) -> float | None:
        return min(self._known, default=None)

    @property
    def high(self) -> float | None:
        return max(self._known, default=None)

    @property
    def _known(self) -> list[float]:
        return [score for score in self.scores if score is not None]


@dataclass(frozen=True, slots=True)
class ChangingCell:
    """`verdicts`, `scores` and `outputs` have an entry for each repeat."""

    id: str
    field: str
    verdicts: tuple[Outcome, ...]
    scores: tuple[float | None, ...]
    outputs: tuple[Json, ...]


@dataclass(frozen=True, slots=True)
class Spread:
    pipeline: str
    run: int
    signature: str
    repeats: int
    items: int
    """The sample size: the items that every repeat has."""
    failed: tuple[int, ...]
    """Failed items in each repeat."""
    headline: ScoreSpread
    fields: tuple[ScoreSpread, ...]
    """Widest first."""
    cells: tuple[ChangingCell, ...]
    notes: tuple[str, ...]


def spread(evaluator: Evaluator, pipeline: str, run_id: int | None, machine: bool) -> Spread:
    workspace = evaluator.workspace
    rubric, run = workspace.scorer.rubric, _repeated_run(evaluator, pipeline, run_id)
    repeats = [
        rescored(evaluator, pipeline, outputs_of_run(workspace, pipeline, run.id, n), machine)
        for n in range(run.repeats)
    ]
    ids = [id for id in repeats[0].cases if all(id in repeat.cases for repeat in repeats)]
    if not ids:
        remedy = f"Finish it with `parseval-tui run {pipeline} --repeats {run.repeats}`."
        raise InputError(f"no item has all {run.repeats} repeats of run {run.id}", remedy)
    totals = [ledger_of(repeat, set(ids)).whole.totals() for repeat in repeats]
    shown = {name: spec for name, spec in rubric.fields.items() if not rubric.is_hidden(name)}
    cells = [cell for id in ids for cell in _changing(repeats, id) if cell.field in shown]
    changing = Counter(cell.field for cell in cells)

    def scores(field: str | None) -> tuple[float | None, ...]:
        name = "score" if field else rubric.shown_headline
        return tuple(measure(rubric, each, field, name) for each in totals)

    fields = sorted(
        (ScoreSpread(n, s.tier, scores(n), changing[n]) for n, s in shown.items()),
        key=lambda field: (-round(field.deviation or 0.0, 12), -field.changing, field.name),
    )
    place = {field.name: number for number, field in enumerate(fields)}
    return Spread(
        pipeline=pipeline,
        run=run.id,
        signature=workspace.signature,
        repeats=run.repeats,
        items=len(ids),
        failed=tuple(each[ITEM].failed - each[ITEM].abstained for each in totals),
        headline=ScoreSpread(rubric.shown_headline, None, scores(None), len(cells)),
        fields=tuple(fields),
        cells=tuple(sorted(cells, key=lambda cell: (place[cell.field], cell.id))),
        notes=tuple(_notes(repeats, ids)),
    )


def _repeated_run(evaluator: Evaluator, pipeline: str, run_id: int | None) -> Run:
    for run in list_runs(evaluator.workspace.store, pipeline):
        if run.repeats > 1 and run_id in (None, run.id):
            return run
    which = "run" if run_id is None else f"run {run_id}"
    remedy = f"Make one with `parseval-tui run {pipeline} --repeats 3 --limit 20`."
    raise InputError(f'"{pipeline}" has no {which} with repeats', remedy)


def _changing(repeats: Sequence[Evaluation], id: str) -> Iterator[ChangingCell]:
    cases = [repeat.cases[id] for repeat in repeats]
    said = {canonical((c.output.value, c.failed, c.output.abstained_fields)) for c in cases}
    if len(said) == 1 and len({c.judgement and c.judgement.accurate for c in cases}) == 1:
        return
    by_field = [{cell.field: cell for cell in repeat.cells_of(id)} for repeat in repeats]
    for name in {name: None for cells in by_field for name in cells}:
        cells = [each.get(name) for each in by_field]
        if len(set(map(_result, cells))) > 1:
            yield ChangingCell(
                id,
                name,
                tuple(cell.verdict if cell else "empty" for cell in cells),
                tuple(cell.score if cell else None for cell in cells),
                tuple(cell.output if cell and _has_own_value(cell) else None for cell in cells),
            )


def _result(cell: Cell | None) -> object:
    """Another spelling of the right value is no change. Another wrong value is."""
    if cell is None or cell.verdict == "empty":
        return None
    value = None
    if cell.verdict == "wrong" and _has_own_value(cell):
        value = cell.output_normalised or canonical(cell.output)
    return cell.verdict, round(cell.score or 0.0, 12), value


def _has_own_value(cell: Cell) -> bool:
    """A page's cells all share the page's markdown."""
    return cell.type not in ("page", "judge")


def _notes(repeats: Sequence[Evaluation], ids: Sequence[str]) -> Iterator[str]:
    if begun := len({id for repeat in repeats for id in repeat.cases}) - len(ids):
        yield f"Left out, as some of their repeats are missing: {begun:,} of the items."
    if cached := sum(repeat.cases[id].output.cached for repeat in repeats for id in ids):
        yield f"A cache gave {cached:,} of these outputs, so the true spread may be wider."
