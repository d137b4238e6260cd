"""Opening the store's file for writing or for reading."""

import os
import random
import shutil
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from parseval_tui.errors import StoreError
from parseval_tui.store.disk import on_network
from parseval_tui.store.failures import primary_code
from parseval_tui.store.migrations import migrate, migration_names, schema_version

BUSY_TIMEOUT_S = 30.0
_NETWORK_PATIENCE = 20
"""Times that. Without WAL, a run's replies cannot be saved until every reader has finished."""
_CREATION_S = 3
"""Far longer than another process takes to write the first page of a new store."""
_CHECKPOINT_MS = 100
_CREATING = threading.Lock()
"""Closing the new file would drop any lock that another thread had taken on it meanwhile."""

_Status = tuple[int, int, int] | None


class FileIdentity(NamedTuple):
    """Unlike that of an input, it leaves out ctime, which SQLite changes by only opening a WAL."""

    main: _Status
    wal: _Status
    journal: _Status


def connect_for_writing(path: Path) -> sqlite3.Connection:
    """Create or migrate the store as needed."""
    if not path.exists():
        _create(path)
    # A change of journal ignores the busy timeout, and cannot leave WAL while any other connection
    # is open. So each of two writers that come together must let go before it tries again.
    deadline = time.monotonic() + BUSY_TIMEOUT_S
    while True:
        try:
            return _ready_to_write(path)
        except sqlite3.OperationalError as error:
            if primary_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(random.uniform(0.005, 0.05))


def _ready_to_write(path: Path) -> sqlite3.Connection:
    connection = _connect(path, "rwc")
    try:
        behind = _is_behind(connection, path)
        journal = "DELETE" if on_network(path.parent) else "WAL"
        connection.execute(f"PRAGMA journal_mode = {journal}")
        # With a rollback journal, FULL lets a power cut undo the last commit.
        connection.execute("PRAGMA synchronous = EXTRA")
        if behind:
            _upgrade(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


def _create(path: Path) -> None:
    """It appears with its first page written: left empty by a kill, it would pass for damaged."""
    draft = _beside(path, f".{os.urandom(4).hex()}.new")
    try:
        draft.touch()  # SQLite would make it 0644 whatever the umask, and so shut out a group.
        with closing(_connect(draft, "rw")) as connection:
            connection.execute("VACUUM")
        with _CREATING, suppress(FileExistsError):
            try:
                path.hardlink_to(draft)  # Unlike a rename, this never replaces another's store.
            except (OSError, NotImplementedError):
                path.touch(exist_ok=False)
    finally:
        draft.unlink(missing_ok=True)


def connect_for_reading(path: Path) -> sqlite3.Connection | None:
    """None where reading in place would take a write: see `connect_to_copy`."""
    _refuse_empty(path)
    if not (os.access(path, os.W_OK) or _beside(path, "-wal").exists() or on_network(path.parent)):
        return None  # Even a reader makes a WAL, and the store's owner could not write to this one.
    connection = None
    try:
        connection = _connect(path, "ro")
        if not _is_behind(connection, path) and not _must_leave_wal(connection, path):
            readable, connection = connection, None
            return readable
    except sqlite3.OperationalError as error:
        if primary_code(error) not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
            raise
    finally:
        if connection is not None:
            connection.close()
    return None


def _refuse_empty(path: Path) -> None:
    """SQLite takes a file of one byte or none for a new one, and its rejects would lapse."""
    deadline = time.monotonic() + _CREATION_S
    while path.stat().st_size <= 1 and not _beside(path, "-journal").exists():
        if time.monotonic() > deadline:
            remedy = "Restore it from a backup, or delete it to start afresh."
            raise StoreError("the store's file is empty", remedy, path)
        time.sleep(0.02)


def connect_to_copy(path: Path) -> tuple[sqlite3.Connection, tempfile.TemporaryDirectory[str]]:
    """Read a private copy, for a store that is behind or whose folder is read-only.

    SQLite's `immutable` flag would spare the copy, but it ignores the rows in the WAL.
    """
    for _ in range(5):
        folder = tempfile.TemporaryDirectory(prefix="parseval-", ignore_cleanup_errors=True)
        before = stamp(path)
        for part in _parts(path):
            with suppress(FileNotFoundError):
                shutil.copyfile(part, Path(folder.name, part.name))
        if stamp(path) == before:
            connection = _connect(Path(folder.name, path.name), "rwc")
            if _is_behind(connection, path):
                with transaction(connection):
                    migrate(connection)
            connection.execute("PRAGMA query_only = ON")
            return connection, folder
        folder.cleanup()
    raise StoreError("the store keeps changing while it is read", "Try again.", path)


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    # A deferred transaction would fail at once if another process wrote after its first read.
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def empty_the_wal(connection: sqlite3.Connection) -> None:
    """So that store.db, copied alone, is whole, and no old page is laid over a restored one.

    SQLite does this when the last connection closes, but not if that one is a reader, as ours is.
    """
    with suppress(sqlite3.Error):
        connection.execute(f"PRAGMA busy_timeout = {_CHECKPOINT_MS}")
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def wal_in_use(connection: sqlite3.Connection, path: Path) -> int | None:
    """The inode of the connection's WAL, which no other file can get while it is open."""
    return inode(stamp(path).wal) if _is_wal(connection) else None


def stamp(path: Path) -> FileIdentity:
    """Changes whenever the store's files do."""
    return FileIdentity(*map(_stat, _parts(path)))


def inode(status: _Status) -> int | None:
    return status[0] if status else None


def uri(path: PurePath, mode: str) -> str:
    address = path.as_uri()
    if not address.startswith("file:///"):  # SQLite refuses a share's server as the authority.
        address = address.replace("file://", "file:////", 1)
    return f"{address}?mode={mode}"


def _parts(path: Path) -> list[Path]:
    return [path, _beside(path, "-wal"), _beside(path, "-journal")]


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)


def _stat(path: Path) -> _Status:
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri(path.absolute(), mode),
        uri=True,
        timeout=BUSY_TIMEOUT_S * (_NETWORK_PATIENCE if on_network(path.parent) else 1),
        isolation_level=None,
        check_same_thread=False,
    )


def _is_behind(connection: sqlite3.Connection, path: Path) -> bool:
    version, known = schema_version(connection), len(migration_names())
    if version > known:
        raise StoreError(
            f"the store was written by a newer parseval-tui (schema {version}; this one reads "
            f"up to {known})",
            "Upgrade parseval-tui.",
            path,
        )
    return version < known


def _must_leave_wal(connection: sqlite3.Connection, path: Path) -> bool:
    """Of a store moved to a network. Any open reader would keep a writer from changing its mode."""
    return _is_wal(connection) and on_network(path.parent)


def _is_wal(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA journal_mode").fetchone()[0] == "wal")


def _upgrade(connection: sqlite3.Connection, path: Path) -> None:
    with transaction(connection):
        if not _is_behind(connection, path):
            return  # Another process got the lock first.
        if version := schema_version(connection):
            _back_up(path, path.with_name(f"{path.stem}.v{version}.backup{path.suffix}"))
        migrate(connection)


def _back_up(path: Path, backup: Path) -> None:
    partial = backup.with_suffix(".partial")
    partial.unlink(missing_ok=True)
    with closing(_connect(path, "ro")) as source, closing(sqlite3.connect(partial)) as target:
        source.backup(target)
    partial.replace(backup)
