"""`parseval-tui import`: data in."""

from pathlib import Path
from typing import Annotated

import typer

from parseval_tui.cli.options import ConfigOption, reviewing
from parseval_tui.cli.streams import print_lines, print_note
from parseval_tui.wording import some_of

importing = typer.Typer(help="Read data into the store.")


@importing.command()
def verdicts(
    file: Annotated[Path, typer.Argument(help="From `export verdicts`: JSON lines or CSV.")],
    config: ConfigOption = None,
) -> None:
    """Merge verdicts and audit samples into the store. A second time changes nothing."""
    with reviewing(config) as project:
        imported = project.review.import_file(file.absolute())
    print_lines([f"{imported.new:,} new, {imported.known:,} already here."])
    if imported.unknown_ids:
        print_note(f"note: some are on items not in the dataset: {some_of(imported.unknown_ids)}.")
