"""`parseval-tui export` and `import`: data out and in."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from parseval_tui.analysis.causes.cells import cause_of
from parseval_tui.analysis.causes.kinds import CAUSES
from parseval_tui.arguments import check_choice
from parseval_tui.cli.options import ConfigOption, PipelineOption, VerdictsOption, Whose, reviewing
from parseval_tui.cli.streams import print_data, print_lines, print_note
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.project import Project
from parseval_tui.reports.json_report import CELL_COLUMNS, cell_record
from parseval_tui.review.desk.sharing import export_text
from parseval_tui.tasks.cells import Cell
from parseval_tui.textio import Record, csv_lines, jsonl_lines
from parseval_tui.wording import plural, some_of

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
    cause: Annotated[str | None, typer.Option(help="Only the cells with this cause.")] = None,
    verdicts: VerdictsOption = Whose.reviewed,
) -> None:
    """A line for each cell, with its gold, output, score, verdict and cause."""
    if cause is not None:
        check_choice("cause", cause, CAUSES)
    with Project.load(config) as project:
        evaluation = project.evaluate(pipeline, machine=verdicts is Whose.machine)
        records = (_with_cause(evaluation, cell) for cell in evaluation.cells(field, show))
        wanted = (record for record in records if cause in (None, record["cause"]))
        print_data(_text(wanted, form, (*CELL_COLUMNS, "cause")))


def _with_cause(evaluation: Evaluation, cell: Cell) -> Record:
    found = cause_of(evaluation, cell.id, cell.field) if cell.verdict != "right" else None
    return {**cell_record(cell), "cause": found and found.cause}


@export.command()
def outputs(
    config: ConfigOption = None, pipeline: PipelineOption = None, form: FormatOption = "jsonl"
) -> None:
    """Freeze a finished run into a file that `gate --outputs` or an `outputs` pipeline reads.

    Each line records the hashes of all that made it, and its judgement, which holds only for the
    same judge, page and output. If the gate's checkout lacks one of those files, it checks the
    others and says so. An unfinished or outdated run is not exported.
    """
    with Project.load(config) as project:
        evaluation = project.evaluate(pipeline)
        lines = evaluation.collector.export_lines(evaluation.rerolled())
    print_data(_text(lines, form, list({key: None for line in lines for key in line})))


@export.command()
def verdicts(
    config: ConfigOption = None,
    pipeline: Annotated[str | None, typer.Option(hidden=True)] = None,
    form: FormatOption = "jsonl",
    write: Annotated[
        bool, typer.Option("--write", help="Update the file that [review] verdicts names.")
    ] = False,
) -> None:
    """Every verdict and audit sample, of all pipelines, in an order that diffs well.

    Prefer `--write` to `> verdicts.jsonl`: the shell empties the file before it can be read. CSV is
    UTF-8 with a byte-order mark, for spreadsheets, and no value in it is a formula.
    """
    with reviewing(config) as project:
        if write:
            path = project.review.write_committed()
            print_note(f"{path} is up to date.")
        else:
            print_data(export_text(project.review.export(), form))
            if _is_stdout(project.config.review.verdicts):
                print_note(
                    "note: `>` emptied the committed file, so verdicts that were only there are "
                    "not in this export. Check its diff; `--write` keeps them."
                )


@export.command()
def gold(
    config: ConfigOption = None,
    pipeline: PipelineOption = None,
    form: FormatOption = "jsonl",
    everything: Annotated[
        bool, typer.Option("--all", help="Also the items that nobody reviewed, as they are.")
    ] = False,
    draft: Annotated[
        bool,
        typer.Option("--draft", help="For documents with no gold: the outputs, to be checked."),
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A new file. Default: stdout, to save beside the gold."),
    ] = None,
) -> None:
    """A new dataset from the labelled, verified and corrected items, with who verified what.

    A correction becomes the gold. So does an accepted value, unless it does not parse as its type
    or is a duplicate row. A reject keeps the old gold. A value becomes unresolved after
    `unresolved`, `gold-wrong` alone, a reject of what equals the gold, or where reviewers disagree;
    such a page is left out.

    An accepted page keeps its gold, unless it is `gold-wrong` too and all its cells are then right.
    A judged set becomes a `markdown` set of the accepted and corrected pages. With labels, every
    item is kept. Keep gold as JSONL: CSV puts a `'` before text that a spreadsheet would run.
    """
    with reviewing(config) as project:
        if not draft:
            project.evaluate(pipeline)
        folder = output.absolute().parent if output else None
        grown = project.review.gold(pipeline, folder, everything=everything, draft=draft)
    columns = list({key: None for line in grown.lines for key in line}) or ["id", "gold"]
    if output is None:
        print_data(_text(grown.lines, form, columns))
    else:
        _write_new(output, _text(grown.lines, form, columns))
    said = f"{plural(len(grown.lines), 'item')} for the {grown.task} task"
    unchecked = " This gold is the pipeline's own output: review it before you gate on it."
    counts = f"{grown.changed:,} with new gold; {grown.left_out:,} left out."
    print_note(f"{said}, {counts}{unchecked if draft else ''}")
    if project.dataset.has_unlabelled:
        keys = 'absent = "unlabelled", and files = the documents\' folder so that new ones count'
        print_note(f"note: to gate on it, set under [dataset] {keys}.")
    if grown.refused:
        count = plural(len(grown.refused), "accepted or corrected value")
        print_note(f"note: {count} did not become gold. The first is on {grown.refused[0]}.")


def _is_stdout(path: Path | None) -> bool:
    try:
        return path is not None and os.path.samestat(path.stat(), os.fstat(sys.stdout.fileno()))
    except (OSError, ValueError):
        return False


def _write_new(path: Path, chunks: Iterable[str]) -> None:
    try:
        with path.open("x", encoding="utf-8", newline="") as file:
            file.writelines(chunks)
    except FileExistsError:
        raise InputError(
            "exists, and gold is never overwritten", "Name a new file.", path
        ) from None


def _text(records: Iterable[Record], form: str, columns: Sequence[str]) -> Iterable[str]:
    return csv_lines(records, columns) if form == "csv" else jsonl_lines(records)


importing = typer.Typer(help="Read data into the store.")


@importing.command("verdicts")
def import_verdicts(
    file: Annotated[Path, typer.Argument(help="From `export verdicts`: JSON lines or CSV.")],
    config: ConfigOption = None,
) -> None:
    """Merge verdicts and audit samples into the store. A second time changes nothing.

    It also takes a sheet with only `id`, `field` and `verdict` (accept or reject), tied to today's
    values and never as blind labels. If a spreadsheet turned the id `007` into `7`, or `total` into
    `Total`, the line still counts, or an error names it.
    """
    with reviewing(config) as project:
        imported = project.review.import_file(file.absolute())
    print_lines([f"{imported.new:,} new, {imported.known:,} already here."])
    if imported.unknown_ids:
        print_note(f"note: some are on items not in the dataset: {some_of(imported.unknown_ids)}.")
