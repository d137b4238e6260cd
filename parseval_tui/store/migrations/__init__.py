"""The store's schema, one numbered file a change: `m003_name.py` with a function `apply(db)`.

A file is never edited once released. The schema's version is the number of files.
"""

import sqlite3
from functools import cache
from importlib import import_module
from pathlib import Path


@cache
def migration_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in Path(__file__).parent.glob("m[0-9][0-9][0-9]_*.py")))


def schema_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Apply what is pending, inside the caller's transaction."""
    from sqlite_utils import Database, Migrations

    migrations = Migrations("parseval")
    for name in migration_names():
        migrations(name=name)(import_module(f"{__name__}.{name}").apply)
    migrations.apply(Database(connection, execute_plugins=False))
    connection.execute(f"PRAGMA user_version = {len(migration_names())}")
