"""`parseval-tui report`."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Annotated

import typer

from parseval_tui.analysis.coverage import FieldCoverage, coverage_of, pipelines_with_outputs
from parseval_tui.analysis.dossier import Dossier
from parseval_tui.cli.options import (
    ConfigOption,
    PipelineOption,
    VerdictsOption,
    Whose,
    split_keys,
)
from parseval_tui.cli.streams import print_data, print_lines, print_note
from parseval_tui.errors import ParsevalError, RunError
from parseval_tui.project import Project
from parseval_tui.reports.formats import FORMATS, ReportData, report_format


def report(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    form: Annotated[str, typer.Option("--format", metavar=f"<{'|'.join(FORMATS)}>")] = "table",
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
    chosen, keys = report_format(form), split_keys(by)
    with Project.load(config, meta_keys=keys) as project:
        evaluation = project.evaluate(pipeline, machine=verdicts is Whose.machine)
        if grounding and chosen.shows_grounding:
            evaluation.ground()
        board = evaluation.scoreboard(keys, intervals=True)
        if not board.items:
            raise RunError(board.notes[0])
        decision, may_crop = cache(evaluation.decision), crops

        def dossier(*, crops: bool = False) -> Dossier:
            return project.analysis.dossier(evaluation, decision(), board, crops=crops and may_crop)

        def coverage() -> Sequence[FieldCoverage]:
            if not board.unlabelled:
                return ()
            return coverage_of(pipelines_with_outputs(project.evaluate, evaluation), grounding)

        text = chosen.render(ReportData(board, decision, dossier, coverage))
        if chosen.is_for_terminal:
            print_lines(text.removesuffix("\n").split("\n"))
        else:
            print_data([text])
        for note in () if chosen.shows_notes else board.notes:
            print_note(f"note: {note}")
        with suppress(ParsevalError):  # With no decision there is no point for the trend.
            project.analysis.keep(evaluation, decision(), board=None if keys else board)
