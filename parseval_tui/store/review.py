"""The audit's samples, and reading only the verdicts that are new."""

from collections.abc import Sequence

from parseval_tui.model import Verdict
from parseval_tui.store.failures import damaged
from parseval_tui.store.store import VERDICT_COLUMNS, Store, verdict_hash

_BLIND, _VALUE = VERDICT_COLUMNS.index("blind"), VERDICT_COLUMNS.index("value")


def verdicts_after(store: Store, seq: int) -> tuple[list[Verdict], int]:
    """With the `seq` by which to read only later ones.

    A reject that damage has altered or hidden would let the gate say SHIP, and SQLite's reads
    notice neither. So the table is checked against its index, and each row against its hash.
    """
    if not seq:
        store.check_integrity("verdicts")
    columns = ", ".join(VERDICT_COLUMNS)
    sql = f"SELECT seq, fingerprint, {columns} FROM verdicts WHERE seq > ? ORDER BY seq"
    rows = store.rows(sql, (seq,))
    verdicts = []
    for number, fingerprint, *row in rows:
        row[_BLIND] = bool(row[_BLIND])
        # The first schema had no `value`.
        if verdict_hash(row) != fingerprint and (
            any(row[_VALUE:]) or verdict_hash(row[:_VALUE]) != fingerprint
        ):
            raise damaged(store.path, f"verdict {number} is not as it was saved")
        verdicts.append(Verdict(*row))
    return verdicts, rows[-1][0] if rows else seq


def add_samples(store: Store, records: Sequence[str]) -> None:
    """All or none, passing over those already here."""
    with store.writing() as connection:
        sql = "INSERT OR IGNORE INTO samples (record) VALUES (?)"
        connection.executemany(sql, [(record,) for record in records])


def samples_after(store: Store, seq: int) -> tuple[list[str], int]:
    rows = store.rows("SELECT seq, record FROM samples WHERE seq > ? ORDER BY seq", (seq,))
    return [record for _, record in rows], rows[-1][0] if rows else seq
