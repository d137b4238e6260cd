"""`parseval-tui report`."""

from enum import StrEnum
from typing import Annotated

import typer

from parseval_tui.cli.options import (
    ConfigOption,
    PipelineOption,
    VerdictsOption,
    Whose,
    split_keys,
)
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.errors import RunError


class Format(StrEnum):
    table = "table"
    json = "json"


def report(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    form: Annotated[Format, typer.Option("--format")] = Format.table,
    by: Annotated[
        str | None,
        typer.Option(metavar="A,B", help="Meta keys: one adds its strata, two their cross-tab."),
    ] = None,
    verdicts: VerdictsOption = Whose.reviewed,
    grounding: Annotated[
        bool, typer.Option(help="Read the documents' text for `grounded` and `source_valid`.")
    ] = True,
) -> None:
    """Print the scores by field and stratum, worst first."""
    from parseval_tui.project import Project

    with Project.load(config, meta_keys=split_keys(by)) as project:
        evaluation = project.current(pipeline, machine=verdicts is Whose.machine)
        if grounding:
            evaluation.ground()
        board = evaluation.scoreboard(split_keys(by))
    if not board.items:
        raise RunError(board.notes[0])
    if form is Format.json:
        from parseval_tui.reports.json_report import scoreboard_json

        print_json(scoreboard_json(board))
        for note in board.notes:
            print_note(f"note: {note}")
    else:
        from parseval_tui.reports.table_text import scoreboard_lines

        print_lines(scoreboard_lines(board))
