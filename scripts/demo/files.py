"""Writing files so that every system gives the same bytes."""

from collections.abc import Iterable
from pathlib import Path

from parseval_tui.jsonio import Json, dumps


def write_bytes(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def write_lines(path: Path, lines: Iterable[Json]) -> None:
    write_bytes(path, "".join(f"{dumps(line)}\n" for line in lines).encode())
