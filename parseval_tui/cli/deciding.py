"""What `parseval-tui gate` does once its options are read."""

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from parseval_tui.cli import exits
from parseval_tui.cli.report_files import ReportFiles, rendered
from parseval_tui.cli.streams import error_message, print_error, print_json, print_lines, print_note
from parseval_tui.errors import InputError

if TYPE_CHECKING:
    from parseval_tui.gate.decision import Decision
    from parseval_tui.scoreboard.results import Scoreboard


def decide(
    config: Path | None,
    pipeline: str | None,
    *,
    as_json: bool,
    outputs: Path | None = None,
    machine: bool = False,
    reports: Mapping[str, Path | None] | None = None,
) -> int:
    """Prints the answer, writes each report by its format, and gives the exit code."""
    files = ReportFiles(reports or {})
    files.begin()
    outputs = outputs and outputs.absolute()
    with ExitStack() as stack:
        try:
            from parseval_tui.project import Project

            if pipeline == "":  # A script's unset variable must not gate another pipeline.
                raise InputError("--pipeline is empty", "Name a pipeline, or leave the option out.")
            project = stack.enter_context(Project.load(config))
            evaluation = project.current(pipeline, outputs=outputs, machine=machine)
            decision, board = evaluation.decision(), evaluation.scoreboard()
        except (Exception, KeyboardInterrupt) as error:
            files.write_error(error)
            _print_undecided(error, as_json)
            return exits.ERROR
        _print_decision(decision, board, as_json)
        analyst = project.analysis
        written = files.write(
            lambda form: rendered(form, analyst, evaluation, decision, board, outputs)
        )
        with suppress(Exception):  # The trend is not worth a decision.
            analyst.keep(evaluation, decision, board=board, replaced=outputs is not None)
    # A release that was to have a report does not go out without it.
    is_held_back = decision.answer == "ship" and not written
    return exits.ERROR if is_held_back else exits.OF_ANSWER[decision.answer]


def _print_undecided(error: BaseException, as_json: bool) -> None:
    from parseval_tui.reports.json_report import error_json

    if as_json:
        print_json(error_json(error_message(error)))
    else:
        print_lines(["? CANNOT DECIDE"])
    print_error(error)


def _print_decision(decision: "Decision", board: "Scoreboard", as_json: bool) -> None:
    if as_json:
        from parseval_tui.reports.json_report import decision_json
        from parseval_tui.reports.wording import warnings

        print_json(decision_json(decision, board))
        for note in (*warnings(decision), *board.notes):
            print_note(f"note: {note}")
    else:
        from parseval_tui.reports.gate_text import gate_lines

        print_lines(gate_lines(decision, board))
