"""Questions about labelling: which document comes next, and labels on its cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json, dumps
from parseval_tui.labelling.results import LabellingProgress, Question
from parseval_tui.project import Project
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.tasks.fields.records import flatten, is_row
from parseval_tui.tasks.fields.rules import item_locale

_MANY_FIELDS = 40
"""Above this, a document's list leaves out those that nobody has a value for or needs."""
ENTRY = ""
"""The one column of a list."""

RowKeys: TypeAlias = Sequence[Mapping[str, str]]
"""A table's rows as they are compared: by column, each value normalised."""


@dataclass(frozen=True, slots=True)
class Sitting:
    """One person's time at the labelling screen."""

    pipeline: str
    session: str
    everything: bool = False
    """Every unlabelled cell is asked for, and not only those that the decision needs."""
    skipped: tuple[tuple[str, str], ...] = ()

    def asks(self, question: Question) -> bool:
        if self.everything:
            return lacks_gold(question)
        return is_open(question) and question.is_needed


@dataclass(frozen=True, slots=True)
class LabelledDocument:
    """What the screen shows next."""

    questions: tuple[Question, ...]
    """All the fields of one item. Empty when there is nothing left to ask."""
    progress: LabellingProgress
    without_gold: int
    """The cells that a full gold set still needs. Exact only where the screen tells of it."""
    row_keys: Mapping[str, Sequence[RowKeys]]
    """For each list and table, those of each candidate."""
    columns: Mapping[str, Sequence[str]]


def is_open(question: Question) -> bool:
    return question.state in ("unlabelled", "conflict")


def lacks_gold(question: Question) -> bool:
    """A cell that is none of its candidates settles their verdicts, but has no value yet."""
    return is_open(question) or question.state == "none"


def upcoming(project: Project, sitting: Sitting, count: int) -> tuple[Question, ...]:
    """Their documents are kept from other people."""
    return project.labelling.next(
        count,
        sitting.pipeline,
        everything=sitting.everything,
        skip=sitting.skipped,
        session=sitting.session,
    )


def open_document(
    project: Project, sitting: Sitting, id: str | None = None, *, move_on: bool = False
) -> LabelledDocument:
    """The item `id`, or else the next. With `move_on`, the next once `id` has nothing to ask."""
    desk, pipeline = project.labelling, sitting.pipeline
    questions = desk.questions(id, pipeline) if id else ()
    if not id or (move_on and not any(map(sitting.asks, questions))):
        first = upcoming(project, sitting, 1)
        questions = desk.questions(first[0].id, pipeline) if first else ()
    order = {name: place for place, name in enumerate(project.config.fields)}
    questions = tuple(sorted(questions, key=lambda each: order.get(each.field, len(order))))
    if len(questions) > _MANY_FIELDS:
        questions = tuple(q for q in questions if q.candidates or q.labels or sitting.asks(q))
    lists = [question for question in questions if question.type in ("list", "rows")]
    progress, said = desk.progress(pipeline), project.workspace.labels
    ruled_out = 0
    if sitting.everything or not questions:
        known = (each for each in said.ids if each in project.workspace.items)
        ruled_out = sum(len(said.of(each).item.ruled_out or ()) for each in known)
    return LabelledDocument(
        questions,
        progress,
        progress.unlabelled + ruled_out,
        {q.field: [_row_keys(project, q, each.value) for each in q.candidates] for q in lists},
        {q.field: _columns(project, q) for q in lists},
    )


def give(
    project: Project, question: Question, how: str, value: Sequence[Json], seconds: float | None
) -> tuple[Recorded, ...]:
    """`how` names a method of `project.labelling`."""
    if how == "none":
        shown = question.candidates
        return (project.labelling.none(question.id, question.field, shown=shown, seconds=seconds),)
    method: Callable[..., Recorded] = getattr(project.labelling, how)
    return (method(question.id, question.field, *value, seconds=seconds),)


def accept_rest(project: Project, pipeline: str, id: str) -> tuple[Recorded, ...]:
    return project.labelling.accept_rest(id, pipeline)


def and_open(
    project: Project,
    write: Callable[[Project], Sequence[Recorded]],
    sitting: Sitting,
    id: str,
    *,
    move_on: bool,
) -> tuple[Sequence[Recorded], LabelledDocument | None]:
    """A write and what follows it, in one trip. An error is the write's: after it comes None."""
    given = write(project)
    try:
        return given, open_document(project, sitting, id, move_on=move_on)
    except ParsevalError:
        return given, None


def undo(project: Project, given: Sequence[Recorded]) -> tuple[Recorded, ...]:
    return tuple(project.labelling.undo(recorded) for recorded in reversed(given))


def release(project: Project, sitting: Sitting) -> None:
    project.labelling.release(sitting.session)
    project.analysis.keep_try(sitting.pipeline)


def skipping(sitting: Sitting, questions: Sequence[Question]) -> Sitting:
    cells = ((question.id, question.field) for question in questions if lacks_gold(question))
    return replace(sitting, skipped=(*sitting.skipped, *cells))


def as_rows(value: Json) -> list[dict[str, Json]]:
    """A table's rows with dotted columns, or a list's entries as rows of one column."""
    entries = value if isinstance(value, list) else [] if value is None else [value]
    return [flatten(entry) if is_row(entry) else {ENTRY: entry} for entry in entries]


def _columns(project: Project, question: Question) -> list[str]:
    form = project.workspace.form
    table = form.fields[question.field].table if form else None
    given = (name for each in question.candidates for row in as_rows(each.value) for name in row)
    return list(dict.fromkeys([*given, *(table.columns if table else [ENTRY])]))


def _row_keys(project: Project, question: Question, value: Json) -> RowKeys:
    form = project.workspace.form
    assert form is not None
    field = form.fields[question.field]
    locale = item_locale(project.config, project.workspace.items[question.id])

    def key(column: str, cell: Json) -> str:
        own = field.table.columns.get(column) if field.table else field
        if own is None or isinstance(cell, list | dict):
            return dumps(cell)
        comparer = own.comparer(locale)
        return "" if comparer.absent(cell) else comparer.normalised(cell, comparer.type_of(cell))

    rows = ({name: key(name, cell) for name, cell in row.items()} for row in as_rows(value))
    return [{name: text for name, text in row.items() if text} for row in rows]
