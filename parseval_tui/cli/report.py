"""`parseval-tui report`."""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from parseval_tui.cli.options import (
    ConfigOption,
    PipelineOption,
    VerdictsOption,
    Whose,
    split_keys,
)
from parseval_tui.cli.report_files import rendered
from parseval_tui.cli.streams import print_data, print_json, print_lines, print_note
from parseval_tui.errors import ParsevalError, RunError

if TYPE_CHECKING:
    from parseval_tui.model import Doubt
    from parseval_tui.scoreboard.results import Scoreboard


class Format(StrEnum):
    table = "table"
    json = "json"
    markdown = "markdown"
    html = "html"
    junit = "junit"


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
    crops: Annotated[bool, typer.Option(help="Show parts of the documents in HTML.")] = True,
) -> None:
    """Print the scores by field and stratum, worst first."""
    from parseval_tui.project import Project

    with Project.load(config, meta_keys=split_keys(by)) as project:
        evaluation = project.current(pipeline, machine=verdicts is Whose.machine)
        if grounding and form in (Format.table, Format.json):
            evaluation.ground()
        board = evaluation.scoreboard(split_keys(by), intervals=form is not Format.junit)
        if not board.items:
            raise RunError(board.notes[0])
        decision = None
        if form in (Format.table, Format.json):
            with suppress(ParsevalError):  # A broken baseline must not hide these scores.
                decision = evaluation.decision()
            _print_scores(board, decision.doubts if decision else (), as_json=form is Format.json)
        else:
            decision = evaluation.decision()
            print_data([rendered(form, project.analysis, evaluation, decision, board, crops=crops)])
        project.analysis.keep(evaluation, decision)


def _print_scores(board: "Scoreboard", doubts: "Sequence[Doubt]", *, as_json: bool) -> None:
    if as_json:
        from parseval_tui.reports.json_report import scoreboard_json

        print_json(scoreboard_json(board, doubts))
        for note in board.notes:
            print_note(f"note: {note}")
    else:
        from parseval_tui.reports.table_text import scoreboard_lines

        print_lines(scoreboard_lines(board, doubts))
