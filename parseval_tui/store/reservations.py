"""Which cells each person is about to label, so that two at one store never get the same.

They are kept beside the store and not in it: nothing is lost with them.
"""

import sqlite3
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from parseval_tui.store.cache import prepare_folder

FILE_NAME = "cache.reserved.db"
LASTS_S = 300
_PATIENCE_S = 10


class Reservation(NamedTuple):
    id: str
    field: str
    since: float


def reserve(
    folder: Path, holder: str, choose: Callable[[Sequence[Reservation]], list[tuple[str, str]]]
) -> list[tuple[str, str]]:
    """The cells that `choose` picks, given the others'. They replace the holder's earlier ones."""
    try:
        prepare_folder(folder)
        with closing(sqlite3.connect(folder / FILE_NAME, timeout=_PATIENCE_S)) as db, db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("BEGIN IMMEDIATE")
            db.execute("CREATE TABLE IF NOT EXISTS held (holder, id, field, since)")
            now = time.time()
            db.execute(
                "DELETE FROM held WHERE holder = ? OR abs(since - ?) > ?", (holder, now, LASTS_S)
            )
            rows = db.execute("SELECT id, field, since FROM held")
            cells = choose([Reservation(*row) for row in rows])
            db.executemany(
                "INSERT INTO held VALUES (?, ?, ?, ?)", [(holder, *cell, now) for cell in cells]
            )
            return cells
    except (OSError, sqlite3.Error):
        return choose(())  # Nobody can label into a store that is read-only either.
