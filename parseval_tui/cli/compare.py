"""`parseval-tui compare`."""

from dataclasses import replace
from typing import Annotated

import typer

from parseval_tui.analysis.causes.changes import CauseChanges
from parseval_tui.analysis.changed_cells import shown_cells
from parseval_tui.analysis.comparison import ChangedCell, Comparison
from parseval_tui.analysis.overview import Overview
from parseval_tui.cli.options import ConfigOption, JsonOption, VerdictsOption, Whose, split_keys
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.errors import InputError, suggest
from parseval_tui.project import Project
from parseval_tui.reports.analysis_json import comparison_json, overview_json
from parseval_tui.reports.causes import changes_json
from parseval_tui.reports.comparison_text import comparison_lines, overview_lines

_SIDE = "A pipeline: NAME, NAME@RUN or NAME@previous."


def compare(
    a: Annotated[str | None, typer.Argument(metavar="[A]", help=_SIDE)] = None,
    b: Annotated[
        str | None, typer.Argument(metavar="[B]", help="Another. Default: the gate's pipeline.")
    ] = None,
    config: ConfigOption = None,
    by: Annotated[
        str | None, typer.Option(metavar="KEYS", help="Further meta keys to pair by: a or a,b.")
    ] = None,
    field: Annotated[str | None, typer.Option(help="List only this field's cells.")] = None,
    cells: Annotated[int, typer.Option(min=0, metavar="N", help="Changed cells to show.")] = 10,
    verdicts: VerdictsOption = Whose.reviewed,
    as_json: JsonOption = False,
) -> None:
    """Pair B with A: differences, and the cells fixed and broken. With neither, all pipelines."""
    machine = verdicts is Whose.machine
    with Project.load(config, meta_keys=split_keys(by)) as project:
        analyst = project.analysis
        if a is not None:
            b = b or project.config.pipeline_name()
            comparison = analyst.compare(a, b, by=split_keys(by), machine=machine)
            listed = _cells_of(comparison, field)
            causes = analyst.cause_changes(a, b, machine=machine)
            if as_json:
                _print_json(replace(comparison, cells=listed), causes)
            else:
                shown = shown_cells(analyst, comparison, listed, cells, machine)
                print_lines(comparison_lines(comparison, shown, causes))
        elif by or field:
            raise InputError("--by and --field are for a pair", "Name two pipelines.")
        else:
            _print_overview(analyst.overview(machine=machine), as_json)


def _print_overview(overview: "Overview", as_json: bool) -> None:
    if not overview.standings:
        raise InputError("there is no pipeline", "Add a [pipelines.NAME] table to gates.toml.")
    if as_json:
        print_json(overview_json(overview))
    else:
        print_lines(overview_lines(overview))


def _print_json(comparison: Comparison, causes: CauseChanges) -> None:
    print_json({**comparison_json(comparison), "causes": changes_json(causes)})
    for note in comparison.notes:
        print_note(f"note: {note}")


def _cells_of(comparison: Comparison, field: str | None) -> tuple["ChangedCell", ...]:
    names = [each.name for each in comparison.fields]
    if field is not None and field not in names:
        raise InputError(f'there is no field "{field}"', suggest(field, names))
    return tuple(cell for cell in comparison.cells if field in (None, cell.field))
