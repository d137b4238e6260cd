"""Corrections, and the audit's samples."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("ALTER TABLE verdicts ADD COLUMN value TEXT NOT NULL DEFAULT ''")
    db.execute("CREATE TABLE samples (seq INTEGER PRIMARY KEY, record TEXT NOT NULL UNIQUE)")
