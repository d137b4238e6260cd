"""Results of calls, each under a hash of what determined it, and the runs that used them."""

import hashlib
import time
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeAlias

from parseval_tui.store.failures import damaged
from parseval_tui.store.store import Store, storable

Stage: TypeAlias = Literal["features", "parse", "judge"]


@dataclass(frozen=True, slots=True)
class Result:
    """What one command, parser or model gave, after all its attempts. None is unknown, not 0."""

    text: str = ""
    error: str | None = None
    cause: str = ""
    """The kind of failure in a word or two, for counting."""
    requested_model: str = ""
    returned_model: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None
    latency_s: float | None = None
    attempts: int = 1
    cached: bool = False
    """A cache in front of the provider answered."""
    raw: str = ""
    """The provider's reply or the command's stderr. Only `full_result` reads it back."""


@dataclass(frozen=True, slots=True)
class Stored:
    seq: int
    key: str
    result: Result


@dataclass(frozen=True, slots=True)
class Link:
    """The place of a result in a run."""

    run: int
    stage: Stage
    item: str
    repeat: int = 0


_COLUMNS = tuple(column.name for column in fields(Result))
_LIGHT = ", ".join(f"results.{name}" for name in ("seq", "key", *_COLUMNS[:-1]))
_ADD_LINK = "INSERT INTO links (run, stage, item, repeat, result, reused) VALUES (?, ?, ?, ?, ?, ?)"


def add_result(store: Store, recipe: str, key: str, result: Result, link: Link | None) -> Stored:
    values = [getattr(result, name) for name in _COLUMNS]
    values = [storable(value) if isinstance(value, str) else value for value in values]
    with store.writing() as connection:
        seq = connection.execute(
            f"INSERT INTO results (recipe, key, time, {', '.join(_COLUMNS)}) "
            f"VALUES (?, ?, ?{', ?' * len(_COLUMNS)})",
            (recipe, key, time.time(), *values),
        ).lastrowid
        if link is not None:
            connection.execute(_ADD_LINK, (link.run, link.stage, link.item, link.repeat, seq, 0))
    return _stored((seq, key, *values[:-1]))


def add_reuses(store: Store, reuses: Iterable[tuple[Link, int]]) -> None:
    """Note that runs took these earlier results in place of a call."""
    rows = [(link.run, link.stage, link.item, link.repeat, seq, 1) for link, seq in reuses]
    if rows:
        with store.writing() as connection:
            connection.executemany(_ADD_LINK, rows)


def results_after(store: Store, recipe: str, seq: int) -> list[Stored]:
    sql = f"SELECT {_LIGHT} FROM results WHERE recipe = ? AND seq > ? ORDER BY seq"
    return [_stored(row) for row in store.rows(sql, (recipe, seq))]


def last_result(store: Store) -> int:
    rows = store.rows("SELECT max(seq) FROM results")
    return (rows[0][0] or 0) if rows else 0


def last_result_time(store: Store, recipe: str) -> float | None:
    rows = store.rows("SELECT max(time) FROM results WHERE recipe = ?", (recipe,))
    return rows[0][0] if rows else None


def full_result(store: Store, seq: int) -> Result:
    (row,) = store.rows(f"SELECT {_LIGHT}, raw FROM results WHERE seq = ?", (seq,))
    return _stored(row).result


def linked_results(
    store: Store, run: int, stage: Stage, repeat: int = 0, after: int = 0
) -> tuple[dict[str, Stored], int]:
    """One run's results by item, and the `after` with which to read only later ones."""
    rows = store.rows(
        f"SELECT links.seq, item, {_LIGHT} FROM links JOIN results ON results.seq = result "
        "WHERE run = ? AND links.seq > ? AND stage = ? AND repeat = ? ORDER BY links.seq",
        (run, after, stage, repeat),
    )
    return {row[1]: _stored(row[2:]) for row in rows}, rows[-1][0] if rows else after


def _stored(row: Sequence[Any]) -> Stored:
    values = list(row[2:])
    cached = _COLUMNS.index("cached")
    values[cached] = bool(values[cached])
    return Stored(row[0], row[1], Result(*values))


def add_frozen(store: Store, lines: bytes) -> str:
    digest = hashlib.sha256(lines).hexdigest()[:32]
    if not store.rows("SELECT 1 FROM frozen WHERE digest = ?", (digest,)):
        from isal import isal_zlib  # zlib's format, in a quarter of its time

        packed = isal_zlib.compress(lines, 2)
        with store.writing() as connection:
            connection.execute("INSERT OR IGNORE INTO frozen VALUES (?, ?)", (digest, packed))
    return digest


def frozen_lines(store: Store, digest: str) -> bytes:
    ((packed,),) = store.rows("SELECT lines FROM frozen WHERE digest = ?", (digest,))
    try:
        return zlib.decompress(packed)
    except zlib.error:
        raise damaged(store.path, "a copy of frozen outputs cannot be unpacked") from None
