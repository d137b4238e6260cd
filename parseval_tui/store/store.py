"""The store: one SQLite file that several processes read and write at once."""

import os
import sqlite3
import threading
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from parseval_tui.errors import StoreError
from parseval_tui.jsonio import digest
from parseval_tui.model import Verdict
from parseval_tui.store import connect
from parseval_tui.store.disk import ignore_in_git, refuse_broken_link
from parseval_tui.store.failures import damaged, explained

VERDICT_COLUMNS = tuple(column.name for column in fields(Verdict))
_ALWAYS_HASHED = VERDICT_COLUMNS.index("row_keys")


def store_folder(config_folder: Path) -> Path:
    named = os.environ.get("PARSEVAL_STORE")
    return Path(named).expanduser().absolute() if named else config_folder / ".parseval"


class Store:
    """Safe to share between threads. It follows its file when that is created or replaced."""

    def __init__(self, folder: Path, *, writable: bool) -> None:
        self.folder = folder
        self.path = folder / "store.db"
        self.writable = writable
        self.generation = 0
        """Goes up when the file is replaced: whatever was read before may no longer hold."""
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None
        self._copy: TemporaryDirectory[str] | None = None
        self._stamp: connect.FileIdentity | None = None
        self._wal: int | None = None
        self._depth = 0
        with explained(self.path):
            if self.path.is_symlink() and self.path.exists():
                self.path = self.path.resolve()  # SQLite keeps the WAL beside the target.
            self._follow()

    @classmethod
    def open(cls, folder: Path) -> Self:
        """For writing: creates the store, or backs it up and migrates it."""
        return cls(folder, writable=True)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Needs no write access. Where there is no store, it reads as an empty one."""
        return cls(folder, writable=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._connection is not None and self.writable:
                connect.empty_the_wal(self._connection)
            self._disconnect()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Every read inside sees the store as it was on entry."""
        with self._using() as connection:
            if connection is None or connection.in_transaction:
                yield
                return
            with explained(self.path):
                connection.execute("BEGIN")
            try:
                self.rows("SELECT 1 FROM sqlite_master LIMIT 1")  # BEGIN alone pins nothing.
                yield
            finally:
                connection.rollback()

    def changes(self) -> Hashable:
        """A cheap token that differs after any process has committed."""
        with self._using() as connection:
            own = connection.total_changes if connection else 0
            return self.generation, own, *self.rows("PRAGMA data_version")

    def rows(self, sql: str, parameters: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        """For the modules of this package."""
        with self._using() as connection, explained(self.path):
            return connection.execute(sql, parameters).fetchall() if connection else []

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """For the modules of this package: one transaction, on disk when the block ends."""
        with self._using() as connection, explained(self.path):
            if connection is None or not self.writable:
                raise StoreError("the store was opened only for reading", file=self.path)
            with connect.transaction(connection):
                yield connection

    def add_verdicts(self, verdicts: Sequence[Verdict]) -> int:
        """Append all or none, passing over those already here. Returns how many were new."""
        sql = (
            f"INSERT INTO verdicts (fingerprint, {', '.join(VERDICT_COLUMNS)}) "
            f"VALUES (?{', ?' * len(VERDICT_COLUMNS)}) ON CONFLICT (fingerprint) DO NOTHING"
        )
        with self.writing() as connection:
            before = connection.total_changes
            connection.executemany(sql, map(_verdict_row, verdicts))
            return connection.total_changes - before

    def verdicts(self) -> list[Verdict]:
        """In the order in which they were added."""
        rows = self.rows(f"SELECT {', '.join(VERDICT_COLUMNS)} FROM verdicts ORDER BY seq")
        named = (dict(zip(VERDICT_COLUMNS, row, strict=True)) for row in rows)
        return [Verdict(**{**values, "blind": bool(values["blind"])}) for values in named]

    def check_integrity(self, table: str | None = None) -> None:
        """Raises if the table, or else the whole file, is damaged. It reads all of that."""
        for (said,) in self.rows("PRAGMA integrity_check" + (f"({table})" if table else "")):
            if said != "ok":
                raise damaged(self.path, said.splitlines()[-1])

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection | None]:
        with self._lock:
            if not self._depth:
                with explained(self.path):
                    self._follow()
            self._depth += 1
            try:
                yield self._connection
            finally:
                self._depth -= 1

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
        if self._copy is not None:
            self._copy.cleanup()
        self._connection = self._copy = self._stamp = self._wal = None

    def _follow(self) -> None:
        """Connect anew if the file is another one, so that nothing is written to a deleted file."""
        now = connect.stamp(self.path)
        if self._is_connected_to(now):
            if self._wal is not None and self._wal != connect.inode(now.wal):
                # SQLite would go on with the deleted file, apart from every other process.
                cause = "the store's -wal file was deleted while it was in use"
                remedy = "Start again. Do not copy store.db from a program that has it open."
                raise StoreError(cause, remedy, self.path)
            return
        self._disconnect()
        self.generation += 1
        if self.writable:
            self.folder.mkdir(parents=True, exist_ok=True)
            ignore_in_git(self.folder)
            self._connection = connect.connect_for_writing(self.path)
            now = connect.stamp(self.path)
        elif now.main is None:
            refuse_broken_link(self.path)
        else:
            self._connection = connect.connect_for_reading(self.path)
            if self._connection is None:
                self._connection, self._copy = connect.connect_to_copy(self.path)
        if self._connection is not None and self._copy is None:
            self._wal = connect.wal_in_use(self._connection, self.path)
        self._stamp = now

    def _is_connected_to(self, now: connect.FileIdentity) -> bool:
        if self._stamp is None or self._copy is not None:
            return now == self._stamp
        return connect.inode(now.main) == connect.inode(self._stamp.main)


def storable(text: str) -> str:
    """Without the half surrogate pairs that arguments and cut-off replies can hold."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def verdict_hash(row: Sequence[object]) -> str:
    """Without the empty columns at its end, so that one saved before they came keeps its hash."""
    end = len(row)
    while end > _ALWAYS_HASHED and not row[end - 1]:
        end -= 1
    return digest(*row[:end])


def _verdict_row(verdict: Verdict) -> tuple[object, ...]:
    values = {name: getattr(verdict, name) for name in VERDICT_COLUMNS}
    # As SQLite gives them back, so that the hash can be checked: it drops the sign of -0.0.
    values["seconds"] = None if verdict.seconds is None else float(verdict.seconds) + 0.0
    values["blind"] = bool(verdict.blind)
    row = [storable(value) if isinstance(value, str) else value for value in values.values()]
    return verdict_hash(row), *row
