"""People's verdicts."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute(
        """CREATE TABLE verdicts (
            seq INTEGER PRIMARY KEY,
            fingerprint TEXT NOT NULL UNIQUE,
            id TEXT NOT NULL,
            field TEXT NOT NULL,
            part TEXT NOT NULL,
            action TEXT NOT NULL,
            document TEXT NOT NULL,
            content TEXT NOT NULL,
            author TEXT NOT NULL,
            time TEXT NOT NULL,
            note TEXT NOT NULL,
            category TEXT NOT NULL,
            blind INTEGER NOT NULL,
            seconds REAL
        )"""
    )
