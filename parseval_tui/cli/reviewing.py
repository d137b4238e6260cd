"""Opens the project for a command that records or moves verdicts, and decides nothing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from parseval_tui.project import Project


@contextmanager
def reviewing(config: Path | None, meta_keys: Sequence[str] = ()) -> Iterator["Project"]:
    """The committed file may be missing, as it is until the first export."""
    from parseval_tui.project import Project

    with Project.load(config, meta_keys) as project:
        project.verdicts.file_may_be_missing = True
        yield project
