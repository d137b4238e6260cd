"""`parseval-tui prune`."""

import time
from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption
from parseval_tui.cli.streams import print_lines
from parseval_tui.errors import InputError, RunError
from parseval_tui.pipelines.recipes import Maker
from parseval_tui.pipelines.reuse import RecipeHistory
from parseval_tui.project import Project
from parseval_tui.store.pruning import OldOutputs, drop_old_outputs, old_outputs
from parseval_tui.store.runs import DAY_S
from parseval_tui.store.store import Store
from parseval_tui.wording import money_text, plural, size_text


def prune(
    days: Annotated[
        float, typer.Option(metavar="N", min=0, help="Keep all that is newer than this.")
    ] = 30,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
    config: ConfigOption = None,
) -> None:
    """Drop old outputs from the store, after asking. Verdicts, labels and current results stay.

    It drops the outputs of scripts and prompts that have since changed, and the trend's copies. The
    judge's replies, each pipeline's latest outputs and the trend's decisions stay.
    """
    before = time.time() - days * DAY_S
    with Project.load(config) as project:
        store = project.workspace.store
        old = old_outputs(store, before, _current_recipes(project))
        if not (old.results or old.copies):
            print_lines([f"Nothing to drop: all is in use, or under {days:g} days old."])
            return
        print_lines([f"This drops {_described(old)}."])
        if not (yes or _confirmed()):
            raise InputError("nothing was dropped", "Answer y, or pass --yes.")
        project.refresh()
        if project.runs.active():
            raise RunError("a run is going", "Wait for it, or end it with `parseval-tui stop`.")
        with Store.open(store.folder) as writable:
            old = drop_old_outputs(writable, before, _current_recipes(project))
    print_lines([f"Dropped {size_text(old.size)}."])


def _current_recipes(project: Project) -> list[str]:
    """An edit that was undone makes an old run's results current again."""
    space = project.workspace
    return [
        RecipeHistory(space.config, space.dataset, each, space.store, space.documents).recipe.digest
        for each in space.config.pipelines.values()
        if isinstance(each, Maker)
    ]


def _described(old: OldOutputs) -> str:
    parts = []
    if old.results:
        paid = f", which cost {money_text(old.cost_usd)}," if old.cost_usd else ""
        parts.append(f"{plural(old.results, 'output')} of earlier scripts or prompts{paid}")
    if old.copies:
        parts.append(f"the outputs behind {plural(len(old.copies), 'old point')} of the trend")
    return f"{' and '.join(parts).rstrip(',')}: {size_text(old.size)}"


def _confirmed() -> bool:
    try:
        return typer.confirm("Drop them for good?", err=True)
    except typer.Abort:
        return False
