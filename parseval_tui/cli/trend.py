"""`parseval-tui trend`."""

from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption, JsonOption, PipelineOption, VerdictsOption, Whose
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.errors import ParsevalError


def trend(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    last: Annotated[int, typer.Option(min=1, metavar="N", help="Points to show.")] = 30,
    verdicts: VerdictsOption = Whose.reviewed,
    as_json: JsonOption = False,
) -> None:
    """A pipeline's past outputs, all rescored under today's rules."""
    from parseval_tui.project import Project
    from parseval_tui.reports.analysis_json import trend_json
    from parseval_tui.reports.history_text import trend_lines

    machine = verdicts is Whose.machine
    with Project.load(config) as project:
        name = project.config.pipeline_name(pipeline)
        try:
            project.analysis.keep(project.current(name, machine=machine))
        except ParsevalError as error:  # History outlives the file.
            print_note(f"note: today's outputs are left out: {error}")
        found = project.analysis.trend(name, last=last, machine=machine)
    if as_json:
        print_json(trend_json(found))
    else:
        print_lines(trend_lines(found))
