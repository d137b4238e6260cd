"""The scores last worked out, for the console to paint while a large dataset is being read."""

import contextlib
from pathlib import Path

import msgspec

from parseval_tui.jsonio import digest
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.store.store import store_folder
from parseval_tui.textio import write_atomically


def recall(config_path: Path, pipeline: str) -> Scoreboard | None:
    try:
        return msgspec.json.decode(_path(config_path, pipeline).read_bytes(), type=Scoreboard)
    except (OSError, msgspec.DecodeError):
        return None


def remember(config_path: Path, board: Scoreboard) -> None:
    """Scores only: a decision is never shown from memory."""
    with contextlib.suppress(OSError, UnicodeError):
        write_atomically(_path(config_path, board.pipeline), msgspec.json.encode(on_screen(board)))


def _path(config_path: Path, pipeline: str) -> Path:
    name = digest(str(config_path.resolve()), pipeline)
    return store_folder(config_path.parent) / "console" / f"{name}.json"
