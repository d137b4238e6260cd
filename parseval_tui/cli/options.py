"""The options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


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


def split_keys(keys: str | None) -> list[str]:
    return [key.strip() for key in (keys or "").split(",") if key.strip()]
