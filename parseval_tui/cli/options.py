"""What several commands share: options, and how the project is opened."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from parseval_tui.project import Project


class Whose(StrEnum):
    reviewed = "reviewed"
    machine = "machine"


ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", metavar="PATH", help="Default: the nearest gates.toml upward."),
]
PipelineOption = Annotated[
    str | None, typer.Option("--pipeline", metavar="NAME", help="Default: the gate's pipeline.")
]
VerdictsOption = Annotated[
    Whose, typer.Option("--verdicts", help="`machine` leaves people's verdicts out.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
CropsOption = Annotated[bool, typer.Option(help="Show parts of the documents in HTML.")]


def split_keys(keys: str | None) -> list[str]:
    return [key.strip() for key in (keys or "").split(",") if key.strip()]


@contextmanager
def reviewing(config: Path | None, meta_keys: Sequence[str] = ()) -> Iterator[Project]:
    """The committed file may be missing, as it is until the first export."""
    with Project.load(config, meta_keys) as project:
        project.verdicts.file_may_be_missing = True
        yield project
