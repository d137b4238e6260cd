"""Runs, the results that they made or reused, and copies of frozen outputs."""

from sqlite_utils import Database

_STATEMENTS = (
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY,
        pipeline TEXT NOT NULL,
        state TEXT NOT NULL,
        message TEXT NOT NULL,
        started REAL NOT NULL,
        updated REAL NOT NULL,
        host TEXT NOT NULL,
        pid INTEGER NOT NULL,
        git_commit TEXT NOT NULL,
        fresh_after INTEGER,
        repeats INTEGER NOT NULL,
        frozen TEXT NOT NULL,
        stop_asked INTEGER NOT NULL DEFAULT 0,
        progress TEXT NOT NULL DEFAULT '{}'
    )""",
    "CREATE INDEX runs_by_pipeline ON runs (pipeline, id)",
    # Apart from `runs`, whose rows are rewritten twice a second: a selection can be megabytes.
    """CREATE TABLE scopes (
        run INTEGER PRIMARY KEY REFERENCES runs,
        recipes TEXT NOT NULL,
        selection TEXT NOT NULL
    )""",
    """CREATE TABLE results (
        seq INTEGER PRIMARY KEY,
        recipe TEXT NOT NULL,
        key TEXT NOT NULL,
        time REAL NOT NULL,
        text TEXT NOT NULL,
        error TEXT,
        cause TEXT NOT NULL,
        requested_model TEXT NOT NULL,
        returned_model TEXT NOT NULL,
        input_tokens INTEGER,
        output_tokens INTEGER,
        cost_usd REAL,
        latency_s REAL,
        attempts INTEGER NOT NULL,
        cached INTEGER NOT NULL,
        raw TEXT NOT NULL
    )""",
    "CREATE INDEX results_by_recipe ON results (recipe, seq)",
    """CREATE TABLE links (
        seq INTEGER PRIMARY KEY,
        run INTEGER NOT NULL REFERENCES runs,
        stage TEXT NOT NULL,
        item TEXT NOT NULL,
        repeat INTEGER NOT NULL,
        result INTEGER NOT NULL REFERENCES results,
        reused INTEGER NOT NULL
    )""",
    "CREATE INDEX links_by_run ON links (run, seq)",
    "CREATE TABLE frozen (digest TEXT PRIMARY KEY, lines BLOB NOT NULL)",
    "CREATE TABLE requests (account TEXT NOT NULL, time REAL NOT NULL)",
    "CREATE INDEX requests_by_account ON requests (account, time)",
)


def apply(db: Database) -> None:
    for statement in _STATEMENTS:
        db.execute(statement)
