"""Results that can be rebuilt, in a file of their own beside the store.

Kept apart so that the user's data stays small to back up, scoring never waits for a run's write
lock, and a cache that is corrupt, full or read-only is merely slow: no fault here is an error.
"""

import sqlite3
import threading
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

FILE_NAME = "cache.db"
MAX_BYTES = 256 << 20
"""Past this, the older half of the entries make room. Their space is used again."""

_BATCH = 500
_DROP_OLDER_HALF = (
    "DELETE FROM cache WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM cache)"
)


def _bytes_in_use(connection: sqlite3.Connection) -> int:
    pages, free, size = (
        int(connection.execute(f"PRAGMA {name}").fetchone()[0])
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _sealed(key: str, value: bytes) -> bytes:
    """SQLite does not notice damage inside a value, and a damaged count would be a wrong score."""
    return zlib.crc32(value, zlib.crc32(key.encode())).to_bytes(4) + value


class Cache:
    """Bytes by key. A key names everything that its value depends on."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()

    def get(self, keys: Collection[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        wanted = list(keys)
        with self._lock, suppress(OSError, sqlite3.Error):
            if self._path.exists():
                for start in range(0, len(wanted), _BATCH):
                    batch = wanted[start : start + _BATCH]
                    marks = ",".join("?" * len(batch))
                    query = f"SELECT key, value FROM cache WHERE key IN ({marks})"
                    for key, stored in self._connect().execute(query, batch):
                        if isinstance(stored, bytes) and stored == _sealed(key, stored[4:]):
                            found[key] = stored[4:]
        return found

    def value(self, key: str) -> bytes:
        """Empty if there is none."""
        return self.get([key]).get(key, b"")

    def put(self, entries: Mapping[str, bytes]) -> None:
        if not entries:
            return
        with self._lock, suppress(OSError):
            try:
                with self._connect() as connection:
                    rows = ((key, _sealed(key, value)) for key, value in entries.items())
                    connection.executemany("REPLACE INTO cache VALUES (?, ?)", rows)
                    while _bytes_in_use(connection) > MAX_BYTES:
                        connection.execute(_DROP_OLDER_HALF)
            except sqlite3.OperationalError:
                pass  # locked, read-only or full
            except sqlite3.DatabaseError:
                self.close()
                self._path.unlink(missing_ok=True)

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            prepare_folder(self._path.parent)
            connection = sqlite3.connect(self._path, timeout=0.2, check_same_thread=False)
            try:
                connection.execute("PRAGMA synchronous = OFF")
                connection.execute(
                    "CREATE TABLE IF NOT EXISTS cache (key TEXT PRIMARY KEY, value BLOB)"
                )
            except sqlite3.Error:
                connection.close()
                raise
            self._connection = connection
        return self._connection


def prepare_folder(folder: Path) -> None:
    if not folder.exists():
        folder.mkdir(parents=True)
        (folder / ".gitignore").write_text("*\n")
