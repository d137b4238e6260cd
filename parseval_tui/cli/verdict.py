"""`parseval-tui verdict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from parseval_tui.cli.options import ConfigOption, PipelineOption, reviewing
from parseval_tui.cli.streams import print_lines, print_note
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.model import Action
from parseval_tui.review.verdicts.actions import CATEGORIES, TOPICS
from parseval_tui.review.verdicts.parts import find_part
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.textio import read_text

if TYPE_CHECKING:
    TypedAction = Action
else:
    # The audit and `label` record those that are left out.
    TypedAction = Literal[
        tuple(a for a in TOPICS if TOPICS[a] in ("ruling", "gold", "pin", "note"))
    ]


def verdict(
    id: Annotated[str, typer.Argument(help="The item.")],
    field: Annotated[str, typer.Argument(help="The field, such as `total` or `items.price`.")],
    action: Annotated[TypedAction, typer.Argument()],
    part: Annotated[
        str | None, typer.Option(help="One row or list entry, by its key or content.")
    ] = None,
    blind: Annotated[
        bool, typer.Option("--blind", help="An audit label: you have not seen the judge's verdict.")
    ] = False,
    note: Annotated[str, typer.Option(help="Why.")] = "",
    category: Annotated[str, typer.Option(help=f"The error: {', '.join(CATEGORIES)}.")] = "",
    value: Annotated[
        str | None, typer.Option(help="With `correct`: the right value, or `null`.")
    ] = None,
    value_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With `correct`: a file that holds it.")
    ] = None,
    author: Annotated[
        str | None, typer.Option(help="Default: PARSEVAL_AUTHOR, or your login name.")
    ] = None,
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
) -> None:
    """Accept a cell as right, reject it as wrong, or clear your verdict on it.

    The other actions change no score. `correct`, `gold-wrong` and `unresolved` feed `export gold`,
    and `withdraw` takes them back. `pin` makes the cell a regression example.
    """
    text = _correction(action, value, value_file)
    if blind and (part is not None or TOPICS[action] != "ruling"):
        raise InputError("an audit label accepts or rejects a whole cell", "Leave --blind out.")
    details = {"note": note, "category": category, "by": author}
    with reviewing(config) as project:
        evaluation = project.evaluate(pipeline)
        if project.review.end_orphans(id, field, action, author):
            print_lines([f"{id} {field}: {action}. It is not in the dataset."])
            return
        cell, target = _subject(evaluation, id, field, part)
        if blind:
            recorded = project.review.label(cell, action, pipeline, **details)
            progress = project.review.progress(pipeline)
            said = f"{action}. {progress.done:,} of {progress.size:,} sampled pages are done."
            if action != "clear" and not recorded.verdict.blind:
                print_note("note: you have seen the judge's verdict here, so this is not blind.")
        elif text is not None:
            recorded = project.review.correct(cell, text, target, **details)
            said = f"corrected to {recorded.verdict.value[:200]}"
        else:
            project.judge(cell, action, target, **details)
            said = action
            if TOPICS[action] == "ruling":
                cell, target = _subject(evaluation, id, field, target.address if target else None)
                said = _outcome(target or cell, action)
    print_lines([f"{id} {field}{f' [{target.address}]' if target else ''}: {said}"])


def _correction(action: str, value: str | None, file: Path | None) -> str | None:
    if (value is not None) + (file is not None) != (action == "correct"):
        remedy = "Give one of them with `correct`, and neither with another action."
        raise InputError("a correction takes --value or --value-file", remedy)
    return read_text(file) if file else value


def _subject(
    evaluation: Evaluation, id: str, field: str, part: str | None
) -> tuple[Cell, Part | None]:
    """A part is mostly named by its address, and then no other row needs looking at."""
    cell = evaluation.cell(id, field, only=[part] if part else [])
    if part is None:
        return cell, None
    if all(each.address != part for each in cell.parts):
        cell = evaluation.cell(id, field)
    return cell, find_part(cell, part)


def _outcome(judged: Cell | Part, action: str) -> str:
    said = f"{judged.verdict} (machine: {judged.machine})"
    if action != "reject" and judged.human == "reject":
        said += ". Another reject stands, and reject wins."
    return said
