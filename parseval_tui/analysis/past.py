"""A pipeline's past outputs: in order, by reference, and scored under today's rules."""

import re
from dataclasses import dataclass, replace
from functools import partial

from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.model import EMPTY_OUTPUT, Output, Outputs
from parseval_tui.pipelines.frozen import content_of, kept_outputs
from parseval_tui.pipelines.history import run_outputs
from parseval_tui.pipelines.index import PastRuns
from parseval_tui.pipelines.judging import Judgements, is_judged
from parseval_tui.pipelines.recipes import judge_recipe
from parseval_tui.store.evaluations import Kept, list_evaluations
from parseval_tui.store.runs import Run, find_run, list_runs, run_scope
from parseval_tui.tasks.table import task_of


def rescored(
    evaluator: Evaluator, pipeline: str, outputs: Outputs, machine: bool = False
) -> Evaluation:
    book = None if machine else evaluator.verdicts.book
    baseline = partial(evaluator.evaluate, machine=machine)
    evaluation = Evaluation(evaluator.workspace, pipeline, book, given=outputs, baseline=baseline)
    evaluation.follow_outputs()
    return evaluation


def outputs_of_run(workspace: Workspace, pipeline: str, run: int, repeat: int = 0) -> Outputs:
    config, store = workspace.config, workspace.store
    outputs = _run_outputs(workspace, run, repeat)
    if not task_of(workspace.dataset).is_judged:
        return outputs
    todays = judge_recipe(config.judge).parts if config.judge else None
    own = outputs.judgements if run_scope(store, run).recipes.get("judge") == todays else {}
    others = _judge_of(workspace, pipeline).add_to(outputs, files_changed=True).judgements
    if repeat:
        # Another repeat's reply would hide how much the judge itself varies.
        others = {id: reply for id, reply in others.items() if reply is EMPTY_OUTPUT}
    judgements = {**others, **own}
    waiting = {id for id, o in outputs.by_id.items() if is_judged(o) and id not in judgements}
    return replace(outputs, judgements=judgements, untried=outputs.untried | waiting)


def _run_outputs(space: Workspace, run: int, repeat: int = 0) -> Outputs:
    return run_outputs(space.config, space.dataset, space.store, space.documents, run, repeat)


def outputs_of_kept(evaluator: Evaluator, kept: Kept) -> Outputs:
    """Items that the dataset has gained since are untried, not failed."""
    workspace = evaluator.workspace
    copied = kept_outputs(workspace.store, kept.frozen, task_of(workspace.dataset))
    by_id = {id: output for id, output in copied.items() if id in workspace.items}
    outputs = Outputs(by_id, untried=frozenset(workspace.items.keys() - by_id.keys()))
    if not task_of(workspace.dataset).is_judged:
        return outputs
    judge = _judge_of(workspace, kept.pipeline)
    judge.carried = evaluator.evaluate(kept.pipeline).collector.judgements.carried
    return judge.add_to(outputs, files_changed=True)


def _judge_of(workspace: Workspace, pipeline: str) -> Judgements:
    """Another judge's replies belong to another signature, so their pages count as untried."""
    store = workspace.store
    # Never refreshed, so that a later `--fresh` does not set the old replies aside.
    runs = PastRuns(store, pipeline)
    judge = workspace.config.judge
    return Judgements(judge, workspace.dataset, runs, store, workspace.documents, None)


@dataclass(frozen=True, slots=True)
class Moment:
    reference: str
    time: float
    content: str
    """A hash of the outputs."""
    source: Kept | Run

    @property
    def has_outputs(self) -> bool:
        return isinstance(self.source, Run) or bool(self.source.frozen)


def timeline(workspace: Workspace, pipeline: str) -> list[Moment]:
    """Oldest first. A run stands for itself unless the moment beside it has the same outputs."""
    store = workspace.store
    with store.snapshot():
        evaluations = list_evaluations(store, pipeline)
        evaluated = {kept.run for kept in evaluations.values() if kept.frozen}
        moments = [
            Moment(f"{pipeline}@e{number}", kept.time, kept.content, kept)
            for number, kept in evaluations.items()
        ]
        moments += [
            Moment(f"{pipeline}@{run.id}", run.updated, _content(workspace, run), run)
            for run in list_runs(store, pipeline)
            if run.state in ("finished", "frozen") and run.id not in evaluated
            if run_scope(store, run.id).selection is None
        ]
    merged: list[Moment] = []
    for moment in sorted(moments, key=lambda moment: moment.time):
        if merged and merged[-1].content == moment.content:
            if isinstance(moment.source, Run) and merged[-1].has_outputs:
                continue
            if isinstance(merged[-1].source, Run) and moment.has_outputs:
                merged.pop()
        merged.append(moment)
    return merged


def _content(workspace: Workspace, run: Run) -> str:
    by_id = _run_outputs(workspace, run.id).by_id
    return content_of(by_id.get(id) or Output(id, error="no output") for id in workspace.items)


_PAST = re.compile(r"(?P<name>.*)@(?:(?P<run>\d{1,18})|e(?P<kept>\d{1,18})|previous)", re.DOTALL)


def evaluation_of(evaluator: Evaluator, reference: str, machine: bool = False) -> Evaluation:
    """`NAME` is a pipeline as it is now, `NAME@7` its run 7, `NAME@e7` its kept evaluation 7,
    and `NAME@previous` its latest outputs that differ from today's."""
    past = None if reference in evaluator.config.pipelines else _PAST.fullmatch(reference)
    if past is None:
        return evaluator.evaluate(reference, machine=machine)
    name, store = evaluator.config.pipeline_name(past["name"]), evaluator.workspace.store
    remedy = f"`parseval-tui trend --pipeline {name}` lists what there is."
    if past["run"]:
        run = find_run(store, int(past["run"]))
        if run is None or run.pipeline != name:
            raise InputError(f'"{name}" has no run {past["run"]}', remedy)
        outputs = outputs_of_run(evaluator.workspace, name, run.id)
    elif past["kept"]:
        kept = list_evaluations(store, name).get(int(past["kept"]))
        if kept is None or not kept.frozen:
            raise InputError(f'no outputs of "{name}" are kept as e{past["kept"]}', remedy)
        outputs = outputs_of_kept(evaluator, kept)
    else:
        return evaluation_of(evaluator, _previous(evaluator, name), machine)
    return rescored(evaluator, name, outputs, machine)


def _previous(evaluator: Evaluator, name: str) -> str:
    now, workspace = evaluator.evaluate(name), evaluator.workspace
    moments = timeline(workspace, name)
    whole = [moment for moment in moments if moment.has_outputs and moment.content != now.content]
    # A run of some items is in no timeline. It differs if it does on the items that both have.
    for run in list_runs(workspace.store, name):
        if whole and run.updated <= whole[-1].time:
            break
        if run.state == "pruned" or run_scope(workspace.store, run.id).selection is None:
            continue
        then = _run_outputs(workspace, run.id).by_id
        shared = then.keys() & now.cases.keys()
        today = content_of(now.cases[id].output for id in shared)
        if content_of(then[id] for id in shared) != today:
            return f"{name}@{run.id}"
    if whole:
        return whole[-1].reference
    remedy = "Outputs are kept by `run`, `gate`, `report` and the console."
    raise InputError(f'no other outputs of "{name}" are kept', remedy)
