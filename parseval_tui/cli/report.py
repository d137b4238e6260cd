"""`parseval-tui report`."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from typing import Annotated

import typer

from parseval_tui.analysis.coverage import FieldCoverage, coverage_of, pipelines_with_outputs
from parseval_tui.analysis.dossier import Dossier
from parseval_tui.cli.options import (
    ConfigOption,
    CropsOption,
    PipelineOption,
    VerdictsOption,
    Whose,
    split_keys,
)
from parseval_tui.cli.streams import print_note, print_report
from parseval_tui.errors import ParsevalError, RunError
from parseval_tui.gate.decision import Decision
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
    crops: CropsOption = True,
    baseline: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="What to say the changes against: a pipeline, NAME@RUN or NAME@previous. "
            "Default: a clause's baseline, or the pipeline called baseline.",
        ),
    ] = None,
) -> None:
    """Print the answer and why, then the scores by field and stratum, worst first."""
    chosen, keys = report_format(form), split_keys(by)
    with Project.load(config, meta_keys=keys) as project:
        analyst, machine = project.analysis, verdicts is Whose.machine
        if baseline is not None:
            analyst.side(baseline, machine)  # One that was asked for must be there.
        evaluation = project.evaluate(pipeline, machine=machine)
        if grounding and chosen.shows_grounding:
            evaluation.ground()
        board = evaluation.scoreboard(keys, intervals=True)
        if not board.items:
            raise RunError(board.notes[0])
        decision, may_crop = cache(evaluation.decision), crops

        def dossier(*, crops: bool = False) -> Dossier:
            crops = crops and may_crop
            return analyst.dossier(evaluation, decision(), board, crops=crops, baseline=baseline)

        def advised() -> Decision:
            return analyst.advised(evaluation, decision())

        def coverage() -> Sequence[FieldCoverage]:
            if not board.unlabelled:
                return ()
            return coverage_of(pipelines_with_outputs(project.evaluate, evaluation), grounding)

        briefing = partial(analyst.briefing, evaluation, baseline)
        text = chosen.render(ReportData(board, decision, dossier, briefing, advised, coverage))
        print_report(text, is_for_terminal=chosen.is_for_terminal)
        for note in () if chosen.shows_notes else board.notes:
            print_note(f"note: {note}")
        with suppress(ParsevalError):  # With no decision there is no point for the trend.
            analyst.keep(evaluation, decision(), board=None if keys else board)
