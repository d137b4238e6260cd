"""The scores that the console last showed, to paint while a large dataset is being read."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from parseval_tui.jsonio import digest
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.store.store import store_folder

if TYPE_CHECKING:
    from parseval_tui.project import Project


def recall(config_path: Path, pipeline: str) -> Scoreboard | None:
    try:
        return msgspec.json.decode(_path(config_path, pipeline).read_bytes(), type=Scoreboard)
    except (OSError, msgspec.DecodeError):
        return None


def remember(project: "Project", pipeline: str) -> None:
    """Scores only: a decision is never shown from memory."""
    path = _path(project.path, pipeline)
    draft = path.with_suffix(f".{os.getpid()}")
    with contextlib.suppress(OSError, UnicodeError):
        path.parent.mkdir(exist_ok=True)
        draft.write_bytes(msgspec.json.encode(project.evaluate(pipeline).scoreboard()))
        draft.replace(path)


def _path(config_path: Path, pipeline: str) -> Path:
    name = digest(str(config_path.resolve()), pipeline)
    return store_folder(config_path.parent) / "console" / f"{name}.json"
