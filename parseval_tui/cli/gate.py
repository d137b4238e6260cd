"""`parseval-tui gate`."""

from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from parseval_tui.cli import exits
from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption, VerdictsOption, Whose
from parseval_tui.cli.report_files import ReportFiles
from parseval_tui.cli.streams import error_message, print_error, print_json, print_lines, print_note
from parseval_tui.errors import InputError
from parseval_tui.gate.decision import Decision
from parseval_tui.project import Project
from parseval_tui.reports.formats import ReportData
from parseval_tui.reports.gate_text import gate_lines
from parseval_tui.reports.json_report import decision_json, error_json
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.wording import warnings


def gate(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    outputs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Frozen outputs to use in place of the pipeline's."),
    ] = None,
    verdicts: VerdictsOption = Whose.reviewed,
    as_json: JsonOption = False,
    junit: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")
    ] = None,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a Markdown report.")
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write an HTML report.")
    ] = None,
    report: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FORMAT=FILE", help="Also write any format of `report`. May be repeated."
        ),
    ] = None,
) -> None:
    """Decide. Exit 0 is SHIP, 1 is NO-SHIP and 2 is CANNOT DECIDE."""
    named = [("junit", junit), ("markdown", markdown), ("html", html)]
    files = ReportFiles([*named, *map(_format_and_file, report or ())])
    files.begin()
    outputs = outputs and outputs.absolute()
    with ExitStack() as stack:
        try:
            if pipeline == "":  # A script's unset variable must not gate another pipeline.
                raise InputError("--pipeline is empty", "Name a pipeline, or leave the option out.")
            project = stack.enter_context(Project.load(config))
            evaluation = project.evaluate(
                pipeline, outputs=outputs, machine=verdicts is Whose.machine
            )
            decision, board = evaluation.decision(), evaluation.scoreboard()
        except (Exception, KeyboardInterrupt) as error:
            files.write_error(error)
            _print_undecided(error, as_json)
            raise typer.Exit(exits.ERROR) from None
        with suppress(Exception):  # Advice is not worth a decision.
            decision = project.analysis.advised(evaluation, decision)
        _print_decision(decision, board, as_json)
        analyst = project.analysis
        dossier = partial(analyst.dossier, evaluation, decision, board, replacement=outputs)
        briefing = partial(analyst.briefing, evaluation)
        data = ReportData(board, lambda: decision, dossier, briefing, advised=lambda: decision)
        written = files.write(data)
        with suppress(Exception):  # The trend is not worth a decision.
            analyst.keep(evaluation, decision, board=board, replaced=outputs is not None)
    # A release that was to have a report does not go out without it.
    is_held_back = decision.answer == "ship" and not written
    raise typer.Exit(exits.ERROR if is_held_back else exits.OF_ANSWER[decision.answer])


def _format_and_file(given: str) -> tuple[str, Path]:
    name, _, file = given.partition("=")
    if not file:
        raise InputError(f'--report "{given}" names no file', "Write it as json=scores.json.")
    return name, Path(file)


def _print_undecided(error: BaseException, as_json: bool) -> None:
    if as_json:
        print_json(error_json(error_message(error)))
    else:
        print_lines(["? CANNOT DECIDE"])
    print_error(error)


def _print_decision(decision: Decision, board: Scoreboard, as_json: bool) -> None:
    if as_json:
        print_json(decision_json(decision, board))
        for note in (*warnings(decision), *board.notes):
            print_note(f"note: {note}")
    else:
        print_lines(gate_lines(decision, board))
