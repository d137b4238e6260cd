"""The values that a reject was given on, and the verdicts that each verdict replaces."""

from sqlite_utils import Database


def apply(db: Database) -> None:
    db.execute("ALTER TABLE verdicts ADD COLUMN judged TEXT NOT NULL DEFAULT ''")
    db.execute("ALTER TABLE verdicts ADD COLUMN replaces TEXT NOT NULL DEFAULT ''")
