"""`parseval-tui init` and `demo`."""

import os
import shlex
from pathlib import Path
from typing import Annotated, Literal

import typer

from parseval_tui.cli.console import has_terminal, open_console
from parseval_tui.cli.streams import print_lines
from parseval_tui.config.pipelines import BuiltinPipeline
from parseval_tui.errors import InputError
from parseval_tui.tasks.table import TASKS


def init(
    path: Annotated[
        Path | None,
        typer.Argument(help="The folder with your files, or the gold itself. Default: here."),
    ] = None,
    gold: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The gold: a file or a folder.")
    ] = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="One pipeline's outputs: a file or a folder. May be repeated. With no gold, "
            "the first is the baseline.",
        ),
    ] = None,
    files: Annotated[
        Path | None, typer.Option(metavar="PATH", help="The folder of the documents.")
    ] = None,
    schema: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A JSON Schema of the record.")
    ] = None,
    id_key: Annotated[
        str | None, typer.Option(metavar="KEY", help="The gold's key or column that holds the id.")
    ] = None,
    task: Annotated[
        Literal[tuple(TASKS)] | None,  # type: ignore[valid-type]
        typer.Option(help="What is scored, where a folder has both JSON and markdown."),
    ] = None,
    config: Annotated[
        Path,
        typer.Option(
            metavar="PATH", help="The file to write. An existing one is never overwritten."
        ),
    ] = Path("gates.toml"),
) -> None:
    """Write a gates.toml from your outputs, documents and any gold, and say what was guessed.

    It searches three levels deep, writes only beside the new file, and never overwrites. The gold
    is what has a name such as `gold`, `labels` or `ground_truth`, or else the only file that reads
    as gold. Pipelines are the files and folders with the gold's ids and fields. Types, row keys,
    the locale, strata and `rename` are guessed from names and values. Above 40 fields, only those
    that need a rule get a table.

    With outputs and no gold, the baseline is the one with a name such as `old` or `prod`, else the
    first; the gated one is `new` or `candidate`, else the last. Without documents, items.jsonl
    lists the ids. A field whose values have no one type is left out of the gate.

    With only gold, it writes an empty outputs.jsonl; with only `--schema`, a gold.jsonl to fill in.
    A table with an image and columns like `text_docling` gets a pipeline for each column.
    """
    from parseval_tui.setup.draft import Given, draft
    from parseval_tui.setup.write import refuse_existing, write_draft

    config = config / "gates.toml" if config.is_dir() else config
    refuse_existing(config)
    path, gold = _existing(path), _existing(gold)
    if path and not path.is_dir():
        if gold:
            raise InputError("the gold is named twice", "Leave out this path or --gold.", path)
        path, gold = None, path
    given = Given(
        config=config.absolute(),
        folder=path or (gold.parent if gold else Path.cwd()),
        gold=gold,
        outputs=list(filter(None, map(_existing, outputs or ()))),
        files=_existing(files),
        schema=_existing(schema),
        id_key=id_key,
        task=task,
    )
    drafted = draft(given, _count_pages)
    written = write_draft(drafted)

    is_nearest = given.config == Path.cwd() / "gates.toml"
    option = "" if is_nearest else f" --config {shlex.quote(str(config))}"
    gated = drafted.config.pipelines[drafted.config.pipeline_name()]
    first = f"`parseval-tui run{option}`, then " if isinstance(gated, BuiltinPipeline) else ""
    look = "and L to label" if drafted.config.gate.risk else "to review"
    lines = [
        f"Wrote {' and '.join(map(_shown, written))}. Check these guesses:",
        *(f"  {note}" for note in drafted.notes),
        f"Next: {first}`parseval-tui{option}` {look}, `parseval-tui gate{option}` to decide.",
    ]
    print_lines(lines)


def _existing(path: Path | None) -> Path | None:
    if path is not None and not path.exists():
        raise InputError("does not exist", "Check the path.", path)
    # Without `..`, so that two spellings of one path are equal. A link keeps its own name.
    return path and (path.resolve() if ".." in path.parts else path.absolute())


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _count_pages(path: Path) -> int:
    from parseval_tui.pages.text import page_count

    return page_count(path)


def demo(
    name: Annotated[
        Literal["invoices", "unlabelled", "pages", "judge"], typer.Argument()
    ] = "invoices",
    folder: Annotated[
        Path | None,
        typer.Option(
            "--dir",
            help="Where to put the copy, or find it again. Default: a temporary folder.",
        ),
    ] = None,
) -> None:
    """Open the console on a copy of a synthetic demo."""
    from parseval_tui.setup.demo import copy_demo

    config = copy_demo(name, folder)
    if has_terminal():
        # The copy's verdicts and runs do not belong in a store that real work uses.
        os.environ.pop("PARSEVAL_STORE", None)
        open_console(config, None)
    option = f"--config {shlex.quote(str(config))}"
    print_lines([f"The demo is in {config.parent}. Try:", f"  parseval-tui gate {option}"])
