"""`run --until-decided`: what the run may leave out, and when the gate has seen enough."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from parseval_tui.config.pipelines import RoutePipeline
from parseval_tui.errors import InputError
from parseval_tui.evaluation.blockers import gate_blocker
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.evaluation.sampling import (
    has_net_broken,
    has_unlabelled_cells,
    never_left_untried,
    shuffled,
)
from parseval_tui.gate.clauses import clauses_in_force
from parseval_tui.gate.net_broken import NET_BROKEN
from parseval_tui.gate.obstacles import obstacle_of
from parseval_tui.runner.request import RunRequest
from parseval_tui.tasks.tally import ITEM
from parseval_tui.wording import clause_subject

_evaluator = cache(Evaluator)
"""Only the run's scoring process calls this, and keeps it to its end."""


@dataclass(frozen=True, slots=True)
class GateReferee:
    path: Path
    pipeline: str

    def order(self) -> tuple[Sequence[str], Collection[str]]:
        """What failed before comes first, or an outage of yesterday would decide the gate."""
        evaluation = _evaluator(self.path).current(self.pipeline)
        workspace, entries = evaluation.workspace, evaluation.ledger.whole.entries
        first = never_left_untried(workspace, evaluation.book) - entries.keys()
        for id in workspace.gated.intersection(entries):
            wholes = (cell for cell in entries[id].machine.shown if cell.field == ITEM)
            if entries[id].output.error or any(whole.counts.open for whole in wholes):
                first.add(id)
        return [*sorted(first), *shuffled(workspace.gated, evaluation.run_seed())], first

    def is_decided(self) -> bool:
        evaluator = _evaluator(self.path)
        evaluator.refresh(files=False)
        return evaluator.evaluate(self.pipeline).decision().answer != "undecided"


def until_decided(evaluator: Evaluator, request: RunRequest) -> RunRequest:
    config = evaluator.config
    if len(request.pipelines) > 1 or request.items or request.limit or request.repeats > 1:
        remedy = "Name one pipeline, and leave out --item, --limit, --labelled and --repeats."
        raise InputError("--until-decided draws the items itself", remedy)
    if config.gate.risk is None:
        raise config.error("--until-decided needs `risk`", "Add risk = 0.05 under [gate].", "gate")
    evaluation = evaluator.evaluate(next(iter(request.pipelines), None))
    workspace, name = evaluation.workspace, evaluation.pipeline
    if has_unlabelled_cells(workspace):
        why = "unlabelled cells, as their sample is drawn from all of the outputs"
    elif has_net_broken(workspace):
        why = f"{NET_BROKEN}, which needs every output to see where the pipelines differ"
    elif isinstance(config.pipelines[name], RoutePipeline):
        why = "a route, which picks among whole runs"
    elif evaluation.collector.lacks_features():
        why = "a clause on page features that some items still lack"
    else:
        why = ""
    if why:
        raise InputError(f"--until-decided cannot work with {why}", "Use a plain `run`.")
    for baseline in sorted({clause.baseline for clause in config.gate.require if clause.baseline}):
        other = evaluator.evaluate(baseline)
        if unfinished := gate_blocker(workspace, baseline, other.outputs, other.cases, ()):
            raise InputError("--until-decided needs the baseline's outputs", unfinished)
    wanted = workspace.gated | never_left_untried(workspace, evaluation.book)
    items = tuple(sorted(wanted)) if len(wanted) < len(workspace.items) else ()
    referee = GateReferee(evaluator.path.absolute(), name)
    return replace(request, pipelines=(name,), items=items, referee=referee)


def run_obstacles(evaluator: Evaluator) -> list[str]:
    """A sentence for each clause that will keep the run going, unless the answer is NO-SHIP."""
    rubric, written = evaluator.workspace.scorer.rubric, evaluator.config.gate.require
    return [
        f"SHIP needs every item for {clause_subject(clause)}, as {obstacle}."
        for clause in clauses_in_force(rubric, written)
        if clause.metric != "pinned" and (obstacle := obstacle_of(rubric, clause, True))
    ]
