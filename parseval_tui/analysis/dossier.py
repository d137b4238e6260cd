"""Gathers what a report to hand over says."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from parseval_tui import __version__
from parseval_tui.analysis.briefing import Briefing
from parseval_tui.analysis.examples import Example, worst_examples
from parseval_tui.analysis.history import current_versions, run_behind
from parseval_tui.analysis.pictures import with_crops
from parseval_tui.config.pipelines import (
    CommandPipeline,
    OutputsPipeline,
    PythonPipeline,
    RoutePipeline,
)
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.gate.decision import Decision
from parseval_tui.model import Verdict
from parseval_tui.review.verdicts.remarks import item_remarks
from parseval_tui.scoreboard.costs import Costs, costs
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.scoreboard.workload import Workload
from parseval_tui.store.evaluations import Versions
from parseval_tui.store.git import git_commit
from parseval_tui.tasks.row_names import row_names


@dataclass(frozen=True, slots=True)
class Provenance:
    time: float
    tool_version: str
    git_commit: str
    dataset: str
    dataset_checksum: str
    source: str
    """Where the outputs came from, in words."""
    run: int | None
    versions: Versions
    machine: bool
    """People's verdicts were left out."""


@dataclass(frozen=True, slots=True)
class Dossier:
    decision: Decision
    board: Scoreboard
    examples: tuple[Example, ...]
    verdicts: tuple[Verdict, ...]
    """Those that stand on these outputs."""
    provenance: Provenance
    costs: Costs
    workload: Workload | None
    """None where no output carries a confidence."""
    briefing: Briefing = field(default_factory=Briefing)
    row_names: Mapping[Verdict, str] = field(default_factory=dict)
    """What a person would call the row that a verdict is about, whose address may be a hash."""

    def subject_of(self, verdict: Verdict) -> str:
        return f"{verdict.field} {self.row_names.get(verdict, verdict.part)}".rstrip()


_MOST_EXAMPLES = 12


def dossier_of(
    evaluation: Evaluation,
    decision: Decision,
    board: Scoreboard,
    briefing: Briefing,
    *,
    crops: bool,
    replacement: Path | None = None,
) -> Dossier:
    """`replacement` is the file that took the place of the pipeline's outputs, if one did."""
    has_confidence = any(
        case.output.confidence is not None or case.output.confidences
        for case in evaluation.cases.values()
    )
    worst = worst_examples(evaluation, decision, board, _MOST_EXAMPLES)
    verdicts = _applied_verdicts(evaluation)
    return Dossier(
        decision=decision,
        board=board,
        examples=with_crops(evaluation, worst, crops),
        verdicts=tuple(sorted(verdicts, key=_accepts_first)),
        provenance=_provenance(evaluation, replacement),
        costs=costs(evaluation.ledger.whole),
        workload=evaluation.workload() if has_confidence else None,
        briefing=briefing,
        row_names=verdicts,
    )


def _applied_verdicts(evaluation: Evaluation) -> dict[Verdict, str]:
    """Each with its row's name. Not those that have lapsed, or are about another's values."""
    book, found = evaluation.book, {}
    for id, entry in evaluation.ledger.remarkable.items():
        if book is not None and entry.reviewed.reviewed:
            names: dict[str, dict[str, str]] = {}
            for remark in item_remarks(evaluation, book, id, ["ruling"]):
                verdict = remark.verdict
                if verdict.part and verdict.field not in names:
                    names[verdict.field] = row_names(remark.cell)
                found[verdict] = names.get(verdict.field, {}).get(verdict.part, verdict.part)
    return found


def _accepts_first(verdict: Verdict) -> tuple[bool, str, str]:
    """They are the ones that can turn a decision into SHIP."""
    return verdict.action != "accept", verdict.field, verdict.id


def _provenance(evaluation: Evaluation, replacement: Path | None) -> Provenance:
    workspace, name = evaluation.workspace, evaluation.pipeline
    config = workspace.config
    run = run_behind(workspace, name, replaced=replacement is not None)
    pipeline = config.pipelines[name]
    if replacement is not None:
        source = f"frozen outputs in {_shown(replacement, config.folder)}"
    elif isinstance(pipeline, OutputsPipeline):
        source = f"frozen outputs in {_shown(pipeline.outputs, config.folder)}"
    elif isinstance(pipeline, RoutePipeline):
        source = f"a route over {', '.join(dict.fromkeys(b.use for b in pipeline.route))}"
    elif isinstance(pipeline, PythonPipeline):
        source = f"the function {Path(pipeline.python).name}"
    elif isinstance(pipeline, CommandPipeline):
        # Not its arguments, which may hold a key.
        source = f"the command {Path(pipeline.command[0]).name}"
    else:
        source = "a model" if hasattr(pipeline, "model") else "a built-in parser"
    return Provenance(
        time=time.time(),
        tool_version=__version__,
        git_commit=git_commit(config.folder),
        dataset=_shown(config.dataset.path, config.folder),
        dataset_checksum=workspace.dataset.checksum[:16],
        source=source,
        run=run,
        versions=current_versions(workspace, name, run),
        machine=evaluation.book is None,
    )


def _shown(path: Path, folder: Path) -> str:
    """A report travels, so it names no folder outside the project."""
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else path.name
