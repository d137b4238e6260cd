"""Gathers what the opening of a report says, besides the decision and the scores."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from parseval_tui.analysis.changed_cells import ShownCell, shown_cells, telling_breaks
from parseval_tui.analysis.comparison import Comparison, NamedSide, compare
from parseval_tui.audit.agreement import agreement
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.stats.agreement import Confusion

_BY_CONVENTION = "baseline"
_MOST_BROKEN = 4


@dataclass(frozen=True, slots=True)
class Briefing:
    feared: Mapping[str, str] = field(default_factory=dict)
    """By field."""
    documents: int = 0
    accepted: int = 0
    rejected: int = 0
    """Cells on which a person's verdict stands."""
    machine: bool = False
    """People's verdicts were left out."""
    judge: Confusion | None = None
    """Against people's blind labels. None where there is no judge."""
    baseline: str = ""
    comparison: Comparison | None = None
    no_comparison: str = ""
    """Why there is none, though there is a baseline."""
    broken: tuple[ShownCell, ...] = ()


def baseline_of(evaluation: Evaluation) -> str:
    """The first that a clause names, or else the pipeline called `baseline`. Empty if none."""
    config = evaluation.workspace.config
    names = [*(clause.baseline for clause in config.gate.require), _BY_CONVENTION]
    others = config.pipelines.keys() - {evaluation.pipeline}
    return next((name for name in names if name and name in others), "")


def briefing_of(
    evaluation: Evaluation,
    baseline: str,
    side: Callable[[str], Evaluation],
    *,
    crops: bool = False,
) -> Briefing:
    """`side` evaluates the baseline. One that cannot be read costs only the comparison."""
    rubric, entries = evaluation.rubric, evaluation.ledger.remarkable.values()
    verdicts = Counter(human for entry in entries for _, human in entry.reviewed.reviewed)
    has_judge = rubric.task.is_judged and not rubric.stand_in
    briefing = Briefing(
        feared={name: spec.feared for name, spec in rubric.fields.items() if spec.feared},
        documents=evaluation.ledger.whole.units.documents,
        accepted=verdicts["accept"],
        rejected=verdicts["reject"],
        machine=evaluation.book is None,
        judge=agreement(evaluation.auditor).confusion if has_judge else None,
        baseline=baseline,
    )
    if not baseline or not evaluation.cases:
        return briefing
    try:
        before = side(baseline)
        if before.workspace is not evaluation.workspace:
            return replace(briefing, no_comparison="The project has changed since it was scored.")
        sides = NamedSide(baseline, before), NamedSide(evaluation.pipeline, evaluation)
        comparison = compare(*sides, full=False)
    except ParsevalError as error:
        # A report travels, so it names no folder.
        file = f"{Path(error.file).name}: " if error.file else ""
        return replace(briefing, no_comparison=file + error.cause)
    cells = telling_breaks(rubric, comparison.cells)
    broken = shown_cells(before, evaluation, cells, _MOST_BROKEN, crops=crops)
    return replace(briefing, comparison=comparison, broken=broken)
