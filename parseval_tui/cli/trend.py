"""`parseval-tui trend` and `repeats`."""

from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption, VerdictsOption, Whose
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.errors import ParsevalError
from parseval_tui.project import Project
from parseval_tui.reports.analysis_json import spread_json, trend_json
from parseval_tui.reports.history_text import spread_lines, trend_lines


def trend(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    last: Annotated[int, typer.Option(min=1, metavar="N", help="Points to show.")] = 30,
    verdicts: VerdictsOption = Whose.reviewed,
    as_json: JsonOption = False,
) -> None:
    """A pipeline's past outputs, all rescored under today's rules.

    `gate`, `report`, `trend` and the console keep each evaluation, with its time, git commit,
    signature, model and prompt versions, decision and outputs. One that equals the one before is
    not kept again. Full runs that nobody evaluated are listed too.

    `now` is the decision under today's rules and `then` that of the time. A `+` after a commit
    means that tracked files were edited. A point that cannot be compared says why: the dataset has
    grown, another judge saw it, or its run was unfinished or outdated.
    """
    machine = verdicts is Whose.machine
    with Project.load(config) as project:
        name = project.config.pipeline_name(pipeline)
        try:
            project.analysis.keep(project.evaluate(name, machine=machine))
        except ParsevalError as error:  # History outlives the file.
            print_note(f"note: today's outputs are left out: {error}")
        found = project.analysis.trend(name, last=last, machine=machine)
    if as_json:
        print_json(trend_json(found))
    else:
        print_lines(trend_lines(found))


def repeats(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    run: Annotated[
        int | None, typer.Option(metavar="N", help="Default: the latest run with repeats.")
    ] = None,
    verdicts: VerdictsOption = Whose.reviewed,
    as_json: JsonOption = False,
) -> None:
    """The spread of `run --repeats N`, and the cells that change between repeats.

    It gives each score's mean, sample standard deviation and range, over the items that have every
    repeat. A cell changes when its verdict, score or wrong value does. Each repeat is judged anew,
    so the spread includes the judge's own.
    """
    with Project.load(config) as project:
        spread = project.analysis.spread(pipeline, run, machine=verdicts is Whose.machine)
    if as_json:
        print_json(spread_json(spread))
    else:
        print_lines(spread_lines(spread))
