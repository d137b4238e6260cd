"""`parseval-tui gate`."""

from pathlib import Path
from typing import Annotated

import typer

from parseval_tui.cli import exits
from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption, VerdictsOption, Whose
from parseval_tui.cli.streams import error_message, print_error, print_json, print_lines, print_note


def gate(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    outputs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Frozen outputs to use in place of the pipeline's."),
    ] = None,
    verdicts: VerdictsOption = Whose.reviewed,
    as_json: JsonOption = False,
) -> None:
    """Decide. Exit 0 is SHIP, 1 is NO-SHIP and 2 is CANNOT DECIDE."""
    from parseval_tui.project import Project
    from parseval_tui.reports.json_report import decision_json, error_json

    try:
        with Project.load(config) as project:
            evaluation = project.current(
                pipeline, outputs=outputs and outputs.absolute(), machine=verdicts is Whose.machine
            )
            decision, board = evaluation.decision(), evaluation.scoreboard()
    except Exception as error:
        if as_json:
            print_json(error_json(error_message(error)))
        else:
            print_lines(["? CANNOT DECIDE"])
        print_error(error)
        raise typer.Exit(exits.ERROR) from None
    if as_json:
        print_json(decision_json(decision, board))
        for note in board.notes:
            print_note(f"note: {note}")
    else:
        from parseval_tui.reports.gate_text import gate_lines

        print_lines(gate_lines(decision, board))
    raise typer.Exit(exits.OF_ANSWER[decision.answer])
