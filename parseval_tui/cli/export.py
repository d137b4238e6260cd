"""`parseval-tui export`: data out."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from parseval_tui.cli.options import ConfigOption, PipelineOption, VerdictsOption, Whose
from parseval_tui.cli.streams import print_data

if TYPE_CHECKING:
    from parseval_tui.reports.exports import Record

export = typer.Typer(help="Write data to stdout, as JSON lines or CSV.")

FormatOption = Annotated[Literal["jsonl", "csv"], typer.Option("--format")]


@export.command()
def cells(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    form: FormatOption = "jsonl",
    field: Annotated[str | None, typer.Option(help="Only this field.")] = None,
    show: Annotated[
        Literal["all", "wrong", "unreviewed", "reviewed", "right", "open", "failed"],
        typer.Option(help="Only these cells."),
    ] = "all",
    verdicts: VerdictsOption = Whose.reviewed,
) -> None:
    """A line for each cell, with its gold, output, score and verdict."""
    from parseval_tui.project import Project
    from parseval_tui.reports.exports import CELL_COLUMNS, cell_record

    with Project.load(config) as project:
        evaluation = project.current(pipeline, machine=verdicts is Whose.machine)
        _print(map(cell_record, evaluation.cells(field, show)), form, CELL_COLUMNS)


@export.command()
def outputs(
    config: ConfigOption = None, pipeline: PipelineOption = None, form: FormatOption = "jsonl"
) -> None:
    """Freeze a finished run into a file that `gate --outputs` or an `outputs` pipeline reads."""
    from parseval_tui.project import Project

    with Project.load(config) as project:
        lines = project.current(pipeline).collector.export_lines()
    _print(lines, form, list({key: None for line in lines for key in line}))


def _print(records: Iterable["Record"], form: str, columns: Sequence[str]) -> None:
    from parseval_tui.reports.exports import csv_lines, jsonl_lines

    print_data(csv_lines(records, columns) if form == "csv" else jsonl_lines(records))
