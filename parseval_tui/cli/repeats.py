"""`parseval-tui repeats`."""

from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption, VerdictsOption, Whose
from parseval_tui.cli.streams import print_json, print_lines


def repeats(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    run: Annotated[
        int | None, typer.Option(metavar="N", help="Default: the latest run with repeats.")
    ] = None,
    verdicts: VerdictsOption = Whose.reviewed,
    as_json: JsonOption = False,
) -> None:
    """The spread of `run --repeats N`, and the cells that change between repeats."""
    from parseval_tui.project import Project
    from parseval_tui.reports.analysis_json import spread_json
    from parseval_tui.reports.history_text import spread_lines

    with Project.load(config) as project:
        spread = project.analysis.spread(pipeline, run, machine=verdicts is Whose.machine)
    if as_json:
        print_json(spread_json(spread))
    else:
        print_lines(spread_lines(spread))
