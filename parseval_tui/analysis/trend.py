"""The trend: every point's outputs rescored under today's signature, so that they can be joined."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from parseval_tui.analysis.history import run_versions
from parseval_tui.analysis.past import Moment, outputs_of_kept, outputs_of_run, rescored, timeline
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.gate.decision import Answer
from parseval_tui.scoreboard.metrics import measure
from parseval_tui.store.evaluations import Kept, Versions
from parseval_tui.store.runs import Run
from parseval_tui.store.store import Store
from parseval_tui.tasks.task import Rubric


@dataclass(frozen=True, slots=True)
class RecordedScore:
    """An evaluation's result under the rules of its day. Never to be joined to another."""

    signature: str
    decision: Answer
    headline: float | None
    machine: bool
    """People's verdicts were left out."""


@dataclass(frozen=True, slots=True)
class Point:
    reference: str
    """What `compare` takes to mean these outputs."""
    time: float
    git_commit: str
    versions: Versions
    then: RecordedScore | None
    """None for a run that nobody evaluated at the time."""
    rules_changed: tuple[str, ...]
    """What differs from the evaluation before: dataset, field rules, judge, clauses."""
    items: int = 0
    """This and all below are from rescoring the outputs under the trend's signature."""
    headline: float | None = None
    fields: Mapping[str, float | None] | None = None
    """The gate fields' scores. None where the outputs could not be rescored."""
    decision: Answer | None = None
    note: str = ""
    """Why it was not rescored, or only on a part of today's items. Leave it off the line."""


@dataclass(frozen=True, slots=True)
class Trend:
    pipeline: str
    signature: str
    headline: str
    gate_fields: tuple[str, ...]
    points: tuple[Point, ...]
    """Oldest first."""
    earlier: int
    """How many older points were not asked for."""


_NO_COPY = "Its outputs are not kept: the run was unfinished or outdated, or they were pruned."


def trend(evaluator: Evaluator, pipeline: str, last: int, machine: bool = False) -> Trend:
    workspace = evaluator.workspace
    moments = timeline(workspace, pipeline)
    earlier = max(len(moments) - last, 0)
    points: list[Point] = []
    before = None
    for number, moment in enumerate(moments):
        if number >= earlier:
            point = _as_recorded(workspace.store, moment, before)
            if points and _same_outputs(moments[number - 1], moment):
                point = _scored_like(point, points[-1])
            else:
                point = _rescored(evaluator, moment, point, machine)
            points.append(point)
        before = moment.source if isinstance(moment.source, Kept) else before
    rubric = workspace.scorer.rubric
    fields = _gate_fields(rubric)
    return Trend(
        pipeline, workspace.signature, rubric.shown_headline, fields, tuple(points), earlier
    )


def _as_recorded(store: Store, moment: Moment, before: Kept | None) -> Point:
    source = moment.source
    if isinstance(source, Run):
        versions = run_versions(store, source.id)
        return Point(moment.reference, moment.time, source.git_commit, versions, None, ())
    then = RecordedScore(source.signature, source.decision, source.headline, source.machine)
    changed = _rules_changed(before, source) if before else ()
    return Point(moment.reference, moment.time, source.git_commit, source.versions, then, changed)


def _rules_changed(before: Kept, after: Kept) -> tuple[str, ...]:
    changed = tuple(name for name, now in after.rules.items() if before.rules.get(name) != now)
    # With no gold, the documents' content is a part of the signature too.
    return changed or (("dataset",) if before.signature != after.signature else ())


def _same_outputs(one: Moment, other: Moment) -> bool:
    return bool(one.source.frozen) and one.source.frozen == other.source.frozen


def _scored_like(point: Point, scored: Point) -> Point:
    names = ("items", "headline", "fields", "decision", "note")
    return replace(point, **{name: getattr(scored, name) for name in names})


def _rescored(evaluator: Evaluator, moment: Moment, point: Point, machine: bool) -> Point:
    workspace, source = evaluator.workspace, moment.source
    if not moment.has_outputs:
        return replace(point, note=_NO_COPY)
    try:
        if isinstance(source, Run):
            outputs = outputs_of_run(workspace, source.pipeline, source.id)
        else:
            outputs = outputs_of_kept(evaluator, source)
        evaluation = rescored(evaluator, source.pipeline, outputs, machine)
        answer = evaluation.decision().answer
    except ParsevalError as error:
        return replace(point, note=str(error))
    rubric, totals = workspace.scorer.rubric, evaluation.ledger.whole.totals()
    items, wanted = len(evaluation.cases), len(workspace.items)
    had = "were judged by today's judge" if rubric.task.is_judged else "have an output here"
    return replace(
        point,
        items=items,
        headline=measure(rubric, totals, None, rubric.shown_headline),
        fields={name: measure(rubric, totals, name, "score") for name in _gate_fields(rubric)},
        decision=answer,
        note=f"Only {items:,} of today's {wanted:,} items {had}." if items < wanted else "",
    )


def _gate_fields(rubric: Rubric) -> tuple[str, ...]:
    return tuple(name for name, spec in rubric.fields.items() if spec.tier == "gate")
