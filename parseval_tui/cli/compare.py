"""`parseval-tui compare`."""

from dataclasses import replace
from typing import Annotated

import typer

from parseval_tui.analysis.causes.changes import CauseChanges
from parseval_tui.analysis.changed_cells import shown_cells
from parseval_tui.analysis.comparison import ChangedCell, Comparison
from parseval_tui.analysis.overview import Overview
from parseval_tui.arguments import check_choice
from parseval_tui.cli.options import (
    ConfigOption,
    CropsOption,
    JsonOption,
    VerdictsOption,
    Whose,
    split_keys,
)
from parseval_tui.cli.streams import print_json, print_lines, print_note, print_report
from parseval_tui.errors import InputError, suggest
from parseval_tui.project import Project
from parseval_tui.reports.analysis_json import comparison_json, overview_json
from parseval_tui.reports.causes import changes_json
from parseval_tui.reports.comparison_sections import ComparisonReport, overview_report, pair_report
from parseval_tui.reports.comparison_text import output_pair_lines
from parseval_tui.reports.formats import COMPARISON_FORMATS
from parseval_tui.reports.json_report import FORMAT
from parseval_tui.reports.routing import routing_json, routing_lines

_SIDE = "A pipeline: NAME, NAME@RUN or NAME@previous."


def compare(
    a: Annotated[str | None, typer.Argument(metavar="[A]", help=_SIDE)] = None,
    b: Annotated[
        str | None, typer.Argument(metavar="[B]", help="Another. Default: the gate's pipeline.")
    ] = None,
    config: ConfigOption = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="KEYS", help="Meta keys to break scores down by: a or a,b."),
    ] = None,
    field: Annotated[
        str | None, typer.Option(help="Only this field's cells, or its score with --by.")
    ] = None,
    cells: Annotated[int, typer.Option(min=0, metavar="N", help="Changed cells to show.")] = 10,
    item: Annotated[
        str | None, typer.Option(metavar="ID", help="Show how A's and B's outputs differ there.")
    ] = None,
    verdicts: VerdictsOption = Whose.reviewed,
    as_json: JsonOption = False,
    form: Annotated[
        str, typer.Option("--format", metavar=f"<{'|'.join(COMPARISON_FORMATS)}>")
    ] = "table",
    crops: CropsOption = True,
) -> None:
    """Pair B with A: differences, and the cells fixed and broken. With neither, all pipelines.

    `--by KEY` with neither names the winner in each stratum, and proposes a route.
    """
    machine = verdicts is Whose.machine
    check_choice("format", form, COMPARISON_FORMATS)
    if form != "table" and (as_json or item is not None or (a is None and by)):
        cause = f"--format {form} is for a pair of pipelines, or the table of them all"
        raise InputError(cause, "Leave out --json, --item, or --by with no pipeline named.")
    with Project.load(config, meta_keys=split_keys(by)) as project:
        analyst = project.analysis
        b = b or ("" if a is None else project.config.pipeline_name())
        if a is not None and item is not None:
            pair = analyst.output_pair(a, b, item)
            if as_json:
                print_json({"format": FORMAT, "id": item, "a": pair.a, "b": pair.b})
            else:
                print_lines(output_pair_lines(pair, a, b))
        elif a is not None:
            comparison = analyst.compare(a, b, by=split_keys(by), machine=machine)
            listed = _cells_of(comparison, field)
            causes = analyst.cause_changes(a, b, machine=machine)
            if as_json:
                _print_json(replace(comparison, cells=listed), causes)
            else:
                before, after = analyst.side(a, machine), analyst.side(b, machine)
                shown = shown_cells(before, after, listed, cells, crops=crops and form == "html")
                _print_report(pair_report(comparison, shown, causes), form)
        elif item is not None:
            raise InputError("--item is for a pair", "Name two pipelines.")
        elif split_keys(by):
            found = analyst.routing(split_keys(by), field, machine=machine)
            if as_json:
                print_json(routing_json(found))
            else:
                print_lines(routing_lines(found))
        elif field:
            raise InputError("--field is for a pair, or for --by", "Name two pipelines.")
        else:
            _print_overview(analyst.overview(machine=machine), as_json, form)


def _print_overview(overview: Overview, as_json: bool, form: str) -> None:
    if not overview.standings:
        raise InputError("there is no pipeline", "Add a [pipelines.NAME] table to gates.toml.")
    if as_json:
        print_json(overview_json(overview))
    else:
        _print_report(overview_report(overview), form)


def _print_report(report: ComparisonReport, form: str) -> None:
    print_report(COMPARISON_FORMATS[form](report), is_for_terminal=form == "table")


def _print_json(comparison: Comparison, causes: CauseChanges) -> None:
    print_json({**comparison_json(comparison), "causes": changes_json(causes)})
    for note in comparison.notes:
        print_note(f"note: {note}")


def _cells_of(comparison: Comparison, field: str | None) -> tuple[ChangedCell, ...]:
    names = [each.name for each in comparison.fields]
    if field is not None and field not in names:
        raise InputError(f'there is no field "{field}"', suggest(field, names))
    return tuple(cell for cell in comparison.cells if field in (None, cell.field))
