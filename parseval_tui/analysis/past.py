"""Past outputs, scored under today's gold, rules, judge and verdicts."""

from dataclasses import replace
from functools import partial

from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.model import Outputs
from parseval_tui.pipelines.frozen import kept_outputs
from parseval_tui.pipelines.history import run_outputs
from parseval_tui.pipelines.index import PastRuns
from parseval_tui.pipelines.judging import EMPTY_OUTPUT, Judgements, is_judged
from parseval_tui.pipelines.recipes import judge_recipe
from parseval_tui.store.evaluations import Kept
from parseval_tui.store.runs import run_scope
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
    outputs = run_outputs(config, workspace.dataset, store, run, repeat)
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
