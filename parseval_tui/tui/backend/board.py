"""Questions about a pipeline as a whole: its scores, its decision and its run."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from parseval_tui.analysis import last_board
from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.config.schema import Config
from parseval_tui.errors import ParsevalError
from parseval_tui.gate.decision import Decision
from parseval_tui.pipelines.features import feature_names
from parseval_tui.project import Project
from parseval_tui.runner.estimate import Estimate
from parseval_tui.runner.request import RunRequest
from parseval_tui.runner.status import RunStatus
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.scoreboard.intervals import intervals
from parseval_tui.scoreboard.results import Scoreboard, Stratum
from parseval_tui.stamps import stamp
from parseval_tui.stats.wilson import Interval
from parseval_tui.tui.backend.channel import SLICE_S

_FIELDS_AT_ONCE = 32

FieldIntervals: TypeAlias = dict[str | None, Interval | None]
"""Intervals by field, where None is the headline."""
Batch: TypeAlias = tuple[tuple[str, str], list[str | None]]
"""A stratum's key and value, or `WHOLE`, with some of its fields."""
WHOLE = "", ""


@dataclass(frozen=True, slots=True)
class BoardState:
    board: Scoreboard
    decision: Decision
    config: Config
    keys: tuple[str, ...]
    """All that scores can be broken down by."""


@dataclass(frozen=True, slots=True)
class Seen:
    stamps: object = None
    """Of the files that people edit."""
    revision: int = 0


@dataclass(frozen=True, slots=True)
class News:
    changed: bool
    """The files or the store have changed, other than by this console's own verdicts."""
    read_files: bool
    view: BoardState | None
    """None if it is as it was."""
    run: RunStatus | None
    seen: Seen
    """To be handed back with the next look."""
    refresh_s: float


def first_pipeline(config: Config, asked: str | None) -> str:
    """Where nothing says which of several pipelines is meant, the console opens on the first."""
    return config.pipeline_name(asked or config.gate.pipeline or next(iter(config.pipelines), None))


def warm_up(project: Project, pipeline: str) -> None:
    project.evaluate(pipeline)


def look(
    project: Project,
    pipeline: str,
    seen: Seen,
    *,
    files: bool,
    anew: bool,
    by: Sequence[str] = (),
) -> News:
    """Catch up, and say what is new since the look that gave `seen`.

    Without `files`, only those that people edit are looked at, and not every document.
    `by` names the page features to break scores down by, besides the strata.
    """
    started, now = time.monotonic(), _stamps(project.config)
    files = files or now != seen.stamps
    project.refresh(files=files)
    changed = project.revision != seen.revision
    refresh_s = time.monotonic() - started
    if pipeline not in project.config.pipelines:
        pipeline, anew = first_pipeline(project.config, None), True
    view = None
    if changed or anew:
        evaluation, keys = project.evaluate(pipeline), _stratum_keys(project)
        scores = evaluation.scoreboard()
        for key in by:
            if key in keys and key not in project.workspace.strata:
                more = (each for each in evaluation.scoreboard([key]).strata if each.by == key)
                scores = replace(scores, strata=(*scores.strata, *more))
        view = BoardState(on_screen(scores), evaluation.decision(), project.config, keys)
    run = project.runs.status(pipeline)
    return News(changed, files, view, run, Seen(now, project.revision), refresh_s)


def remember(project: Project, pipeline: str) -> None:
    last_board.remember(project.path, project.evaluate(pipeline).scoreboard())


def keep_evaluation(project: Project, pipeline: str) -> None:
    """For the trend, if it is finished."""
    evaluation = project.evaluate(pipeline)
    if not evaluation.outputs.outdated and project.workspace.gated <= evaluation.cases.keys():
        project.analysis.keep(evaluation)


def batches_of(scores: Scoreboard) -> list[Batch]:
    """The worst fields of every stratum come first, as they are the ones on the screen."""
    groups = {WHOLE: scores.fields} | {(s.by, s.value): s.fields for s in scores.strata}
    numbered = []
    for stratum, fields in groups.items():
        names = [None, *(field.name for field in fields if field.n)]
        starts = range(0, len(names), _FIELDS_AT_ONCE)
        numbered += [(at, (stratum, names[at : at + _FIELDS_AT_ONCE])) for at in starts]
    return [batch for _, batch in sorted(numbered, key=lambda entry: entry[0])]


def some_intervals(
    project: Project, pipeline: str, batches: Sequence[Batch]
) -> list[FieldIntervals]:
    """Of the first batches, for about as long as a key can wait."""
    ledger, rubric = project.evaluate(pipeline).ledger, project.workspace.scorer.rubric
    found, deadline = [], time.monotonic() + SLICE_S
    for (by, value), names in batches:
        items = ledger.groups([by]).get((value,)) if by else ledger.whole
        targets = [(name, "score" if name else rubric.shown_headline) for name in names]
        bounds = intervals(rubric, items, targets) if items and items.entries else []
        found.append(dict(zip(names, bounds, strict=False)))
        if time.monotonic() > deadline:
            break
    return found


def ground_some(project: Project, pipeline: str) -> bool:
    """For about as long as a key can wait. Says whether every document has now been read."""
    evaluation, deadline = project.evaluate(pipeline), time.monotonic() + SLICE_S
    if not any(item.file for item in project.dataset.items):
        return True
    at_once = 1 + len(evaluation.cases) // 5000  # Each call also goes once through all the items.
    while not (done := evaluation.ground(at_once)) and time.monotonic() < deadline:
        continue
    return done


def cross_tab(
    project: Project, pipeline: str, keys: tuple[str, str]
) -> Mapping[tuple[str, ...], Stratum]:
    strata = on_screen(project.evaluate(pipeline).scoreboard(keys)).strata
    return {stratum.values: stratum for stratum in strata if len(stratum.values) == len(keys)}


def _stratum_keys(project: Project) -> tuple[str, ...]:
    known = project.workspace.meta_keys
    features = (name for name in feature_names(project.config) if name in known)
    return tuple(dict.fromkeys((*project.workspace.strata, *features)))


def _stamps(config: Config) -> object:
    outputs = [p.outputs for p in config.pipelines.values() if isinstance(p, OutputsPipeline)]
    paths = config.path, config.dataset.path, config.dataset.meta, *outputs
    return [stamp(path) for path in paths if path]


def estimate_run(project: Project, pipeline: str) -> Estimate:
    return project.runs.estimate(RunRequest((pipeline,)))


def early_stop(project: Project, pipeline: str) -> list[str] | None:
    """What keeps a run from stopping early with SHIP. None where it cannot stop early at all."""
    try:
        project.until_decided(RunRequest((pipeline,)))
    except ParsevalError:
        return None
    return project.run_obstacles()


def start_run(project: Project, pipeline: str, *, until_decided: bool = False) -> None:
    request = RunRequest((pipeline,))
    project.runs.start(project.until_decided(request) if until_decided else request)


def stop_run(project: Project, pipeline: str) -> bool:
    """Says whether there was a run to stop."""
    return bool(project.runs.stop([pipeline], wait=False))
