"""Evaluations, kept for the trend."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute(
        """CREATE TABLE evaluations (
            id INTEGER PRIMARY KEY,
            pipeline TEXT NOT NULL,
            machine INTEGER NOT NULL,
            fingerprint TEXT NOT NULL,
            entry TEXT NOT NULL
        )"""
    )
    db.execute("CREATE INDEX evaluations_by_pipeline ON evaluations (pipeline, machine, id)")
