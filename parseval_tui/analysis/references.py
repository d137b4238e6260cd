"""What a side of a comparison names: a pipeline now, or its outputs of some earlier time."""

import re

from parseval_tui.analysis.past import outputs_of_kept, outputs_of_run, rescored
from parseval_tui.analysis.timeline import timeline
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.pipelines.frozen import content_of
from parseval_tui.pipelines.history import run_outputs
from parseval_tui.store.evaluations import list_evaluations
from parseval_tui.store.runs import find_run, list_runs, run_scope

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
        if run_scope(workspace.store, run.id).selection is None:
            continue
        then = run_outputs(workspace.config, workspace.dataset, workspace.store, run.id).by_id
        shared = then.keys() & now.cases.keys()
        if content_of(then[id] for id in shared) != content_of(
            now.cases[id].output for id in shared
        ):
            return f"{name}@{run.id}"
    if whole:
        return whole[-1].reference
    remedy = "Outputs are kept by `run`, `gate`, `report` and the console."
    raise InputError(f'no other outputs of "{name}" are kept', remedy)
