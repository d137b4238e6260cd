"""The bare `parseval-tui`, and `parseval-tui demo`: both open the console."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from parseval_tui.cli.streams import print_lines
from parseval_tui.errors import InputError


def open_console(config: Path | None, pipeline: str | None) -> None:
    if not _has_terminal():
        raise InputError(
            "the console needs a terminal",
            "Use `parseval-tui gate` for the decision or `parseval-tui report` for the scores; "
            "over SSH, add `-t`.",
        )
    from parseval_tui.config.load import find_config
    from parseval_tui.tui.launch import launch

    launch(find_config(config), pipeline)


def demo(
    name: Annotated[Literal["invoices", "pages", "judge"], typer.Argument()] = "invoices",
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
    if _has_terminal():
        # The copy's verdicts and runs do not belong in a store that real work uses.
        os.environ.pop("PARSEVAL_STORE", None)
        open_console(config, None)
    option = f"--config {shlex.quote(str(config))}"
    print_lines([f"The demo is in {config.parent}. Try:", f"  parseval-tui gate {option}"])


def _has_terminal() -> bool:
    streams = sys.stdin, sys.stdout, sys.stderr
    return all(stream and stream.isatty() for stream in streams) and os.getenv("TERM") != "dumb"
