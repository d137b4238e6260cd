"""The bare `parseval-tui`, which opens the console."""

import os
import sys
from pathlib import Path

from parseval_tui.config.load import find_config
from parseval_tui.errors import InputError


def open_console(config: Path | None, pipeline: str | None) -> None:
    if not has_terminal():
        raise InputError(
            "the console needs a terminal",
            "Use `parseval-tui gate` for the decision or `parseval-tui report` for the scores; "
            "over SSH, add `-t`.",
        )
    from parseval_tui.tui.launch import launch

    launch(find_config(config), pipeline)


def has_terminal() -> bool:
    streams = sys.stdin, sys.stdout, sys.stderr
    return all(stream and stream.isatty() for stream in streams) and os.getenv("TERM") != "dumb"
