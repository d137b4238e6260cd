"""The audit's samples, and reading only the verdicts that are new."""

from collections.abc import Sequence
from dataclasses import fields

from parseval_tui.model import Verdict
from parseval_tui.store.store import Store

_COLUMNS = tuple(column.name for column in fields(Verdict))


def verdicts_after(store: Store, seq: int) -> tuple[list[Verdict], int]:
    """With the `seq` by which to read only later ones."""
    sql = f"SELECT seq, {', '.join(_COLUMNS)} FROM verdicts WHERE seq > ? ORDER BY seq"
    rows = store.rows(sql, (seq,))
    named = (dict(zip(_COLUMNS, row[1:], strict=True)) for row in rows)
    verdicts = [Verdict(**{**values, "blind": bool(values["blind"])}) for values in named]
    return verdicts, rows[-1][0] if rows else seq


def add_samples(store: Store, records: Sequence[str]) -> None:
    """All or none, passing over those already here."""
    with store.writing() as connection:
        sql = "INSERT OR IGNORE INTO samples (record) VALUES (?)"
        connection.executemany(sql, [(record,) for record in records])


def samples_after(store: Store, seq: int) -> tuple[list[str], int]:
    rows = store.rows("SELECT seq, record FROM samples WHERE seq > ? ORDER BY seq", (seq,))
    return [record for _, record in rows], rows[-1][0] if rows else seq
