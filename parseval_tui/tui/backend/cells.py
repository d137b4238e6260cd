"""Questions about cells: which to review, one in full, and verdicts on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from parseval_tui.analysis.causes.cells import cause_of, cells_with
from parseval_tui.analysis.causes.kinds import CAUSES
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.listing import Shown, each_once
from parseval_tui.jsonio import Json, dumps
from parseval_tui.project import Project
from parseval_tui.review.verdicts.parts import all_parts
from parseval_tui.store.results import Result
from parseval_tui.tasks.cells import Cell, CellLine
from parseval_tui.tasks.judge.scorer import NUMBERS
from parseval_tui.tasks.table import task_of
from parseval_tui.tasks.task import IS_ACCURATE

CellKey: TypeAlias = tuple[str, str]
"""A cell's item and field."""

_BRIEF = 300
MOST_LINES = 10_000
"""More than anyone reviews at a sitting, and few enough to reach the screen at once."""


@dataclass(frozen=True, slots=True)
class CellQueue:
    """The cells that a review goes through."""

    title: str
    pipeline: str
    fields: tuple[str, ...] = ()
    """Empty: all of them."""
    where: Mapping[str, Json] = field(default_factory=dict)
    cells: tuple[CellKey, ...] | None = None
    """Exactly these, in this order, instead of wrong ones first."""
    show: Shown = "all"
    search: str = ""
    one_an_item: bool = False
    """Only each item's first cell."""


@dataclass(frozen=True, slots=True)
class Listing:
    lines: list[CellLine]
    left_out: int
    hidden: int = 0
    """Pages that are left out because they await this reviewer's blind label."""


@dataclass(frozen=True, slots=True)
class RawReply:
    output: Json
    calls: Mapping[str, Result]
    """By stage. Frozen outputs have none."""


@dataclass(frozen=True, slots=True)
class Brief:
    """A cell in a few words. Of a list or table, the first value that is wrong."""

    gold: str
    output: str
    cause: str


def key_of(cell: Cell | CellLine) -> CellKey:
    return cell.id, cell.field


def line_of(cell: Cell) -> CellLine:
    return CellLine(cell.id, cell.field, cell.score, cell.verdict, cell.human, cell.failed)


def list_cells(project: Project, queue: CellQueue, kept: Sequence[CellKey] = ()) -> Listing:
    """The `kept` cells stay first and in their order, even if the filter no longer admits them."""
    evaluation = project.evaluate(queue.pipeline)
    if queue.cells is not None:
        queue = replace(queue, fields=tuple({name for _, name in queue.cells}))
    lines = _matching(evaluation, queue)
    if queue.cells is None:
        once = each_once(lines.values(), evaluation.rubric.fields)
        lines = {key_of(line): line for line in once}
    if queue.one_an_item:
        firsts = {key[0]: key for key in reversed(lines)}
        lines = {key: line for key, line in lines.items() if firsts[key[0]] == key}
    if queue.cells is not None:
        unfiltered = queue.show == "all" and not queue.search
        given = _as_they_stand(evaluation, queue, queue.cells) if unfiltered else lines
        lines = {key: given[key] for key in queue.cells if key in given}
    if kept:
        gone = _as_they_stand(evaluation, queue, [key for key in kept if key not in lines])
        lines = {key: line for key in kept if (line := lines.get(key) or gone.get(key))} | lines
    # Masking their ticks would not do: a filter, or a place in the list, gives a verdict away.
    is_judged = task_of(project.dataset).is_judged
    hidden = set(project.review.progress(queue.pipeline).todo if is_judged else ())
    shown = [line for line in lines.values() if line.id not in hidden]
    return Listing(shown[:MOST_LINES], max(len(shown) - MOST_LINES, 0), len(hidden))


def briefs(project: Project, pipeline: str, keys: Sequence[CellKey]) -> dict[CellKey, Brief]:
    evaluation = project.evaluate(pipeline)
    return {key: _brief(evaluation, evaluation.cell(*key)) for key in keys}


def with_numbers(evaluation: Evaluation, cell: Cell) -> Cell:
    """A judged page opens where its numbers differ from the page's."""
    if cell.type != "judge" or NUMBERS not in evaluation.rubric.fields:
        return cell
    reasons = (each.reason for each in evaluation.cells_of(cell.id, [NUMBERS]) if not each.failed)
    return replace(cell, numbers_reason=next(reasons, ""))


def saw_judge(project: Project, pipeline: str, id: str) -> None:
    """Note that the judge's verdict on this page was shown, so that no later label is blind."""
    if task_of(project.dataset).is_judged:
        project.review.saw(project.evaluate(pipeline).cell(id, IS_ACCURATE))


def raw_reply(project: Project, pipeline: str, id: str) -> RawReply:
    evaluation = project.evaluate(pipeline)
    stages: tuple[Literal["parse", "judge"], ...] = ("parse", "judge")
    calls = {stage: evaluation.collector.raw_reply(id, stage) for stage in stages}
    output = evaluation.outputs.by_id.get(id)
    value = output and (output.error if output.value is None else output.value)
    return RawReply(value, {stage: call for stage, call in calls.items() if call})


def _brief(evaluation: Evaluation, cell: Cell) -> Brief:
    def text(value: Json) -> str:
        if isinstance(value, dict):
            return " ".join(filter(None, map(text, value.values())))
        whole = value if isinstance(value, str) else "" if value is None else dumps(value)
        return " ".join(whole.split())[:_BRIEF]

    found = cause_of(evaluation, cell.id, cell.field, opens=False)
    cause = found.cause if found and found.cause != "other" else ""
    if cell.failed or cell.type in ("page", "judge", "check"):
        said = "" if cell.failed else cause, text(cell.reason)
        return Brief("", "", ": ".join(filter(None, said)))
    faults = (part for part in all_parts(cell.parts) if part.machine in ("wrong", "ambiguous"))
    values = next((p for p in faults if not p.parts or p.status != "matched"), None)
    if values is None and cell.parts:
        return Brief("", "", "")
    if cell.type != "text" and cell.gold_normalised and cell.output_normalised:
        return Brief(text(cell.gold_normalised), text(cell.output_normalised), cause)
    return Brief(text((values or cell).gold), text((values or cell).output), cause)


def _matching(evaluation: Evaluation, queue: CellQueue) -> dict[CellKey, CellLine]:
    only = queue.fields[0] if len(queue.fields) == 1 else None
    lines = evaluation.cell_lines(only, queue.where, queue.show, queue.search)
    if (cause := queue.search.strip().casefold()) in CAUSES:
        wanted = cells_with(evaluation, cause).union(map(key_of, lines))
        every = evaluation.cell_lines(only, queue.where, queue.show)
        lines = [line for line in every if key_of(line) in wanted]
    fields = set(queue.fields)
    return {key_of(line): line for line in lines if not fields or line.field in fields}


def _as_they_stand(
    evaluation: Evaluation, queue: CellQueue, keys: Sequence[CellKey]
) -> dict[CellKey, CellLine]:
    if not keys:
        return {}
    lines = _matching(evaluation, CellQueue("", queue.pipeline, queue.fields))
    fields = evaluation.rubric.fields
    return {
        (id, name): lines.get((id, name)) or CellLine(id, name, None, "empty", None, False)
        for id, name in keys
        if id in evaluation.cases and name in fields
    }
