"""Why the gate may not rely on a pipeline's outputs, with the remedy."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.model import Outputs
from parseval_tui.scoreboard.ledger import is_within, where_of


def blocker(workspace: Workspace, pipeline: str, outputs: Outputs) -> str | None:
    """Of the whole dataset. What keeps the gated items back comes first."""
    remedy = f"Run `parseval-tui run {pipeline}`."
    if outputs.outdated:
        return f'The run of "{pipeline}" is outdated: {outputs.outdated.rstrip(".")}. {remedy}'
    waiting = (outputs.untried & workspace.gated) or outputs.untried
    if not waiting:
        return None
    if waiting <= outputs.held_back.keys():
        return outputs.held_back[min(waiting)]
    untried, items = len(outputs.untried.difference(outputs.held_back)), len(workspace.items)
    if untried == items:
        return f'"{pipeline}" has not been {"judged" if outputs.by_id else "run"} yet. {remedy}'
    return f'The run of "{pipeline}" is unfinished: {untried:,} of {items:,} untried. {remedy}'


def gate_blocker(
    workspace: Workspace,
    pipeline: str,
    outputs: Outputs,
    scored: Collection[str],
    pinned: Collection[str],
) -> str | None:
    """The gate decides only when every gated item has a score, and every pinned one."""
    if outputs.outdated or not outputs.untried.isdisjoint(workspace.gated):
        return blocker(workspace, pipeline, outputs)
    if len(scored) == len(workspace.items):
        return None
    unscored = workspace.gated.union(_counted(workspace, pinned)).difference(scored)
    return blocker(workspace, pipeline, replace(outputs, untried=unscored))


def _counted(workspace: Workspace, pinned: Collection[str]) -> Iterator[str]:
    """Those that a clause on pins is about, in whichever split."""
    items = [workspace.items[id] for id in pinned if id in workspace.items]
    for clause in workspace.config.gate.require:
        if clause.metric == "pinned":
            yield from (item.id for item in items if is_within(item, where_of(clause.where)))
