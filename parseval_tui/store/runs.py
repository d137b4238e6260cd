"""The record of each run: what it was asked for, how far it got and how it ended."""

import json
import time
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Literal, TypeAlias

from parseval_tui.store.store import Store, storable

State: TypeAlias = Literal[
    "running", "finished", "decided", "stopped", "paused", "failed", "died", "frozen", "pruned"
]
"""`decided` ended early, as the gate needed no more.

`frozen` is no run of ours but a copy of an outputs file, kept for the history. Of a `pruned`
one, only this record is left."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    id: int = 0
    pipeline: str
    state: State
    message: str = ""
    started: float
    updated: float
    host: str = ""
    pid: int = 0
    git_commit: str = ""
    fresh_after: int | None = None
    """Set by `--fresh`: results up to this one no longer count for the run's items."""
    repeats: int = 1
    frozen: str = ""
    """The digest of the frozen outputs that it read."""
    stop_asked: bool = False
    progress: str = "{}"
    """JSON that belongs to the runner."""


@dataclass(frozen=True, slots=True)
class Scope:
    """What a run was asked for. It never changes."""

    recipes: Mapping[str, Mapping[str, str]]
    """For each stage, the things that determine its results and their versions."""
    selection: frozenset[str] | None = None
    filed_as: str | None = None
    """The digest under which its outputs are stored. Release 0.2 used that of the recipe."""
    servers: Mapping[str, str] = field(default_factory=dict)
    """For the recipes of the judge and the features, a hash of their address and headers."""
    seed: str = ""
    """Of a run that goes until the gate is decided: a hash of all that makes its outputs."""


@dataclass(frozen=True, slots=True)
class UsedRecipe:
    """What one or more runs made their outputs with."""

    parts: Mapping[str, str]
    filed_as: str | None
    git_commit: str
    is_whole: bool
    """One of the runs tried every item."""


_FILED_AS = "filed as"
_SERVERS = "servers"
_SEED = "seed"

_COLUMNS = tuple(column.name for column in fields(Run))
_SELECT = f"SELECT {', '.join(_COLUMNS)} FROM runs"


def add_run(store: Store, run: Run, scope: Scope) -> int:
    """Unless it is a frozen copy, the caller holds the pipeline's lock."""
    selection = None if scope.selection is None else sorted(scope.selection)
    recipes = {**scope.recipes, _FILED_AS: scope.filed_as, _SERVERS: scope.servers}
    recipes |= {_SEED: scope.seed} if scope.seed else {}
    with store.writing() as connection:
        if run.state == "running":
            connection.execute(
                "UPDATE runs SET state = 'died' WHERE pipeline = ? AND state = 'running'",
                (run.pipeline,),
            )
        number = connection.execute(
            f"INSERT INTO runs ({', '.join(_COLUMNS)}) VALUES (NULL{', ?' * (len(_COLUMNS) - 1)})",
            [getattr(run, name) for name in _COLUMNS[1:]],
        ).lastrowid
        connection.execute(
            "INSERT INTO scopes VALUES (?, ?, ?)",
            (number, json.dumps(recipes), json.dumps(selection)),
        )
    assert number is not None
    return number


def update_run(store: Store, run: int, state: State, message: str, progress: str) -> None:
    with store.writing() as connection:
        connection.execute(
            "UPDATE runs SET state = ?, message = ?, progress = ?, updated = ? WHERE id = ?",
            (state, storable(message), progress, time.time(), run),
        )


def set_frozen(store: Store, run: int, digest: str) -> None:
    with store.writing() as connection:
        connection.execute("UPDATE runs SET frozen = ? WHERE id = ?", (digest, run))


def ask_to_stop(store: Store, run: int) -> None:
    with store.writing() as connection:
        connection.execute("UPDATE runs SET stop_asked = 1 WHERE id = ?", (run,))


def list_runs(store: Store, pipeline: str | None = None) -> list[Run]:
    """Newest first."""
    if pipeline is None:
        return _runs(store, "ORDER BY id DESC")
    return _runs(store, "WHERE pipeline = ? ORDER BY id DESC", (pipeline,))


def running(store: Store) -> list[Run]:
    return _runs(store, "WHERE state = 'running'")


def latest_run(store: Store, pipeline: str) -> Run | None:
    condition = "WHERE pipeline = ? AND state != 'frozen' ORDER BY id DESC LIMIT 1"
    return next(iter(_runs(store, condition, (pipeline,))), None)


def find_run(store: Store, run: int) -> Run | None:
    return next(iter(_runs(store, "WHERE id = ?", (run,))), None)


def run_scope(store: Store, run: int) -> Scope:
    ((recipes, selection),) = store.rows(
        "SELECT recipes, selection FROM scopes WHERE run = ?", (run,)
    )
    ids, stages = json.loads(selection), json.loads(recipes)
    filed_as, servers = stages.pop(_FILED_AS, None), stages.pop(_SERVERS, {})
    seed = stages.pop(_SEED, "")
    return Scope(stages, None if ids is None else frozenset(ids), filed_as, servers, seed)


def first_server(store: Store, recipe: str) -> str | None:
    """Of the runs that recorded one."""
    rows = store.rows(
        "SELECT json_extract(recipes, ?) AS server FROM scopes WHERE server IS NOT NULL "
        "ORDER BY run LIMIT 1",
        (f'$.{_SERVERS}."{recipe}"',),
    )
    return rows[0][0] if rows else None


def used_recipes(store: Store) -> list[UsedRecipe]:
    """Of all pipelines, since they share results. The latest first."""
    rows = store.rows(
        "SELECT recipes, git_commit, whole FROM runs JOIN ("
        "  SELECT recipes, min(id) AS first, max(id) AS last,"
        "    max(state = 'finished' AND selection = 'null') AS whole"
        "  FROM runs JOIN scopes ON run = id GROUP BY recipes"
        ") ON id = first ORDER BY last DESC"
    )
    return [
        UsedRecipe(stages["parse"], stages.get(_FILED_AS), commit, bool(is_whole))
        for recipes, commit, is_whole in rows
        if "parse" in (stages := json.loads(recipes))
    ]


def written_files(store: Store) -> frozenset[str]:
    """Names and patterns of the files that runs have seen their commands write."""
    rows = store.rows("""SELECT progress FROM runs WHERE progress LIKE '%"written":["%'""")
    return frozenset(name for (text,) in rows for name in json.loads(text).get("written", ()))


def _runs(store: Store, condition: str, parameters: Sequence[object] = ()) -> list[Run]:
    rows = store.rows(f"{_SELECT} {condition}", parameters)
    return [Run(**dict(zip(_COLUMNS, row, strict=True))) for row in rows]


def run_changes(store: Store) -> Hashable:
    """A cheap token that differs once any run has begun, moved on or stored a result."""
    sql = "SELECT max(id), total(updated), (SELECT max(seq) FROM results) FROM runs"
    return *store.rows(sql), store.generation


DAY_S = 86_400


def take_request(store: Store, account: str, limit: int, now: float) -> bool:
    """Count one request, unless the last 24 hours already hold `limit`.

    Providers start their day in different time zones; a rolling day is within all of them.
    """
    with store.writing() as connection:
        connection.execute(
            "DELETE FROM requests WHERE account = ? AND time <= ?", (account, now - DAY_S)
        )
        sql = "SELECT count(*) FROM requests WHERE account = ?"
        if connection.execute(sql, (account,)).fetchone()[0] >= limit:
            return False
        connection.execute("INSERT INTO requests VALUES (?, ?)", (account, now))
        return True
