"""How a run is doing, as any process may read it from the store."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import msgspec

from parseval_tui.pipelines.recipes import MODEL, PARSER, PROMPT
from parseval_tui.runner.locks import is_held
from parseval_tui.store.results import Stage
from parseval_tui.store.runs import Run, State, find_run, run_scope
from parseval_tui.store.store import Store

_DIED = "The process ended without a word. What it finished is saved: run again to resume."


@dataclass(frozen=True, slots=True)
class StageProgress:
    made: int = 0
    reused: int = 0
    failed: int = 0
    """Among those made or reused."""


@dataclass(frozen=True, slots=True)
class Progress:
    """An item is done when all of its stages are. With repeats, it counts once for each."""

    total: int = 0
    done: int = 0
    failed: int = 0
    stage: Stage = "parse"
    """The first that still has items to see. Stages overlap: a page is judged once parsed."""
    stages: Mapping[Stage, StageProgress] = field(default_factory=dict)
    rate: float | None = None
    """Items a second, lately, not counting those that needed no call."""
    eta_s: float | None = None
    calls: int = 0
    """Every attempt counts."""
    tokens: int = 0
    spend_usd: float = 0.0
    unpriced: int = 0
    """Replies whose cost is unknown, and so missing from `spend_usd`."""
    failures: Mapping[str, int] = field(default_factory=dict)
    """Results that failed for good, by cause."""
    retried: Mapping[str, int] = field(default_factory=dict)
    """Attempts that were made again, by cause."""
    first_error: str = ""
    accounts: tuple[str, ...] = ()
    """Hashes of the models in use, so that runs side by side can share their limits."""
    outdated: str = ""
    """What had changed since the pipeline's run before this one."""
    written: tuple[str, ...] = ()
    """Files that the command was seen to write, which are therefore none of its inputs."""
    saved_calls: int = 0
    saved_usd: float | None = None
    """By an estimate, what a run that ended as `decided` did not spend. None is unknown."""


@dataclass(frozen=True, slots=True)
class RunStatus:
    id: int
    pipeline: str
    state: State
    message: str
    """Why it paused, failed or died, and what to do."""
    started: float
    updated: float
    """Both in seconds since the epoch."""
    progress: Progress


@dataclass(frozen=True, slots=True)
class PastRun:
    status: RunStatus
    git_commit: str
    """With `+` after it if tracked files had been edited."""
    model: str
    """Or the built-in parser and its version."""
    prompt: str
    judge_model: str
    judge_prompt: str
    selected: int | None
    """How many items it was asked for, if not all."""
    fresh: bool
    repeats: int


def encode(progress: Progress) -> str:
    return msgspec.json.encode(progress).decode()


def decode(text: str) -> Progress:
    return msgspec.json.decode(text, type=Progress)


def status_of(store: Store, run: Run) -> RunStatus:
    if run.state == "running" and not is_held(store.folder, run.pipeline):
        # It may have ended well between the two looks.
        run = find_run(store, run.id) or run
        if run.state == "running":
            run = replace(run, state="died")
    progress = decode(run.progress)
    if run.state != "running":
        progress = replace(progress, eta_s=None)
    message = _DIED if run.state == "died" else run.message
    return RunStatus(run.id, run.pipeline, run.state, message, run.started, run.updated, progress)


def past_run(store: Store, run: Run) -> PastRun:
    scope = run_scope(store, run.id)
    parse, judge = scope.recipes.get("parse", {}), scope.recipes.get("judge", {})
    return PastRun(
        status_of(store, run),
        run.git_commit,
        parse.get(MODEL) or parse.get(PARSER, ""),
        parse.get(PROMPT, "")[:8],
        judge.get(MODEL, ""),
        judge.get(PROMPT, "")[:8],
        None if scope.selection is None else len(scope.selection),
        run.fresh_after is not None,
        run.repeats,
    )
