"""The record of evaluations: what was decided, when, on which outputs and under which rules."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import msgspec

from parseval_tui.store.failures import damaged
from parseval_tui.store.store import Store

_PATIENCE_MS = 500


@dataclass(frozen=True, slots=True)
class Versions:
    """What made the outputs and judged them. Empty where it is unknown or does not apply."""

    model: str = ""
    """Or the built-in parser and its version."""
    returned_models: tuple[str, ...] = ()
    """The names that the provider answered with."""
    prompt: str = ""
    """The start of its hash."""
    version: str = ""
    """The pipeline's `version` key."""
    judge_model: str = ""
    judge_prompt: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Kept:
    pipeline: str
    machine: bool
    """People's verdicts were left out."""
    fingerprint: str
    """A hash of the outputs, rules and results, by which a repeat is known."""
    time: float
    git_commit: str
    signature: str
    rules: Mapping[str, str]
    """A hash of each thing that the decision rests on, under the name that a user is told."""
    versions: Versions
    run: int | None
    decision: Literal["ship", "no-ship", "undecided"]
    items: int
    headline: float | None
    content: str
    """A hash of the outputs."""
    frozen: str
    """The digest of their copy. Empty for an unfinished or outdated run, of which none is made."""
    terms: str = ""
    """As JSON, the clauses and rules. Release 0.2 kept neither these nor the two counts below."""
    gated: int = 0
    fields: int = 0
    sample: str = ""
    """Names the sample that the gate had begun to read, if any."""


def last_fingerprint(store: Store, pipeline: str, machine: bool) -> str | None:
    rows = store.rows(
        "SELECT fingerprint FROM evaluations WHERE pipeline = ? AND machine = ? "
        "ORDER BY id DESC LIMIT 1",
        (pipeline, machine),
    )
    return rows[0][0] if rows else None


def wait_briefly(store: Store) -> None:
    """For a writer that would rather go without its entry than wait for a locked store."""
    store.rows(f"PRAGMA busy_timeout = {_PATIENCE_MS}")


def add_evaluation(store: Store, kept: Kept) -> bool:
    """Says whether it was new: another process may just have kept the same one."""
    with store.writing() as connection:
        if last_fingerprint(store, kept.pipeline, kept.machine) == kept.fingerprint:
            return False
        connection.execute(
            "INSERT INTO evaluations (pipeline, machine, fingerprint, entry) VALUES (?, ?, ?, ?)",
            (kept.pipeline, kept.machine, kept.fingerprint, msgspec.json.encode(kept).decode()),
        )
    return True


def list_evaluations(store: Store, pipeline: str) -> dict[int, Kept]:
    """By their number, oldest first."""
    sql = "SELECT id, entry FROM evaluations WHERE pipeline = ? ORDER BY id"
    return {id: _read(store, entry) for id, entry in store.rows(sql, (pipeline,))}


def latest_evaluations(store: Store) -> Iterator[Kept]:
    """Of all pipelines, newest first. Each is read when it is asked for."""
    for (id,) in store.rows("SELECT id FROM evaluations ORDER BY id DESC"):
        for (entry,) in store.rows("SELECT entry FROM evaluations WHERE id = ?", (id,)):
            yield _read(store, entry)


def _read(store: Store, entry: str) -> Kept:
    try:
        return msgspec.json.decode(entry, type=Kept)
    except msgspec.DecodeError:
        raise damaged(store.path, "an entry of the trend cannot be read") from None


def returned_models(store: Store, run: int) -> tuple[str, ...]:
    rows = store.rows(
        "SELECT DISTINCT returned_model FROM links JOIN results ON results.seq = result "
        "WHERE run = ? AND stage = 'parse' AND returned_model != '' ORDER BY 1",
        (run,),
    )
    return tuple(name for (name,) in rows)
