"""Whether each pipeline could run, and how far its outputs have got."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from parseval_tui.config.pipelines import CodePipeline
from parseval_tui.config.schema import Config
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.pipelines.recipes import watch_line
from parseval_tui.pipelines.reuse import RecipeHistory
from parseval_tui.pipelines.watched import ITEM_PLACEHOLDER
from parseval_tui.setup.doctor.diagnosis import Diagnosis
from parseval_tui.stamps import stamp
from parseval_tui.wording import plural

_OWN_INTERPRETER = ("{python}", "python", "python3")
_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".sh", ".rb", ".pl")
_TOPIC = "pipeline"


def check_outputs(evaluator: Evaluator, name: str) -> Iterator[Diagnosis]:
    try:
        outputs = evaluator.evaluate(name).outputs
    except ParsevalError as error:
        found = Diagnosis.of_error(_TOPIC, error)
        yield Diagnosis(_TOPIC, "fault", f"{name}: {found.text}", found.remedy)
        return
    ids = evaluator.workspace.items.keys()
    of_all, run = f"of {plural(len(ids), 'item')}", f"Run `parseval-tui run {name}`."
    tried = (outputs.by_id.get(id) for id in ids - outputs.untried)
    failed = sum(output is None or output.error is not None for output in tried)
    if outputs.outdated:
        yield Diagnosis(_TOPIC, "warning", f"{name}: the run is outdated: {outputs.outdated}.", run)
    elif outputs.untried and outputs.untried <= outputs.held_back.keys():
        yield Diagnosis(_TOPIC, "warning", f"{name}: {outputs.held_back[min(outputs.untried)]}")
    elif outputs.untried:
        text = f"{name}: {len(outputs.untried):,} {of_all} are untried."
        yield Diagnosis(_TOPIC, "warning", text, run)
    elif failed:
        remedy = "They count as misses. Press F in the console to see why."
        yield Diagnosis(_TOPIC, "warning", f"{name}: {failed:,} {of_all} failed.", remedy)
    else:
        yield Diagnosis(_TOPIC, "ok", f"{name}: every item has an output")
    yield from (Diagnosis(_TOPIC, "warning", f"{name}: {text}") for text in outputs.warnings)
    space, pipeline = evaluator.workspace, evaluator.config.pipelines[name]
    if isinstance(pipeline, CodePipeline):
        past = RecipeHistory(space.config, space.dataset, pipeline, space.store, space.documents)
        yield Diagnosis(_TOPIC, "ok", watch_line(name, past.recipe.watched))


def check_commands(config: Config) -> Iterator[Diagnosis]:
    """Looks for each program and its script, and starts neither."""
    for name, pipeline in config.pipelines.items():
        if not isinstance(pipeline, CodePipeline):
            continue
        program, script = (*pipeline.command, "")[:2]
        if not _can_start(program, config.folder):
            remedy = (
                "Install it or make it executable. There is no shell: the program and each "
                "argument are separate strings."
            )
            yield Diagnosis("command", "fault", f'{name}: "{program}" cannot be started.', remedy)
        elif _is_missing_script(script, config.folder):
            remedy = f"A command starts in {config.folder}. Give the path from there."
            yield Diagnosis("command", "fault", f'{name}: "{script}" does not exist.', remedy)


def _can_start(program: str, folder: Path) -> bool:
    if program in _OWN_INTERPRETER or ITEM_PLACEHOLDER.search(program):
        return True
    is_path = "/" in program or os.sep in program
    return "\0" not in program and bool(shutil.which(folder / program if is_path else program))


def _is_missing_script(argument: str, folder: Path) -> bool:
    is_script = argument.endswith(_SCRIPTS) and not argument.startswith("-")
    return is_script and not ITEM_PLACEHOLDER.search(argument) and stamp(folder / argument) is None
