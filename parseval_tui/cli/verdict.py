"""`parseval-tui verdict`."""

from typing import Annotated, Literal

import typer

from parseval_tui.cli.options import ConfigOption, PipelineOption
from parseval_tui.cli.streams import print_lines
from parseval_tui.textio import visible


def verdict(
    id: Annotated[str, typer.Argument(help="The item.")],
    field: Annotated[str, typer.Argument(help="The field, such as `total` or `items.price`.")],
    action: Annotated[Literal["accept", "reject", "clear"], typer.Argument()],
    part: Annotated[
        str | None, typer.Option(help="One row or list entry, by its key or content.")
    ] = None,
    note: Annotated[str, typer.Option(help="Why.")] = "",
    author: Annotated[
        str | None, typer.Option(help="Default: PARSEVAL_AUTHOR, or your login name.")
    ] = None,
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
) -> None:
    """Accept a cell as right, reject it as wrong, or clear your verdict on it."""
    from parseval_tui.evaluation.verdicts import find_part
    from parseval_tui.project import Project

    with Project.load(config) as project:
        evaluation = project.current(pipeline)
        cell = evaluation.cell(id, field)
        target = None if part is None else find_part(cell, part)
        project.judge(cell, action, target, note=note, by=author)
        now = evaluation.cell(id, field)
    judged = now if target is None else find_part(now, target.address)
    place = f"{id} {field}" + (f" [{target.address}]" if target else "")
    said = f"{place}: {judged.verdict} (machine: {judged.machine})"
    if action != "reject" and judged.human == "reject":
        said += ". Another reject stands, and reject wins."
    print_lines([visible(said)])
