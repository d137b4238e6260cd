"""An item's cells as questions, with the pipelines' values to choose from."""

from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress

from parseval_tui.evaluation.labels import LabelledItem
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.jsonio import Json, digest
from parseval_tui.labelling.results import Candidate, LabelState, Question
from parseval_tui.model import Output
from parseval_tui.tasks.fields.fields import Field, Form
from parseval_tui.tasks.fields.label_values import is_labellable, label_fault
from parseval_tui.tasks.fields.likeness import likeness, value_of
from parseval_tui.tasks.fields.records import NameClash, is_unresolved, raw, stands_alone
from parseval_tui.tasks.fields.rules import item_locale


def questions_on(
    workspace: Workspace, id: str, outputs: Sequence[Output], needed: Collection[str]
) -> tuple[Question, ...]:
    """`outputs` are the pipelines' for this item, without those that failed."""
    form, labelled = workspace.form, workspace.labels.of(id)
    if form is None:
        return ()
    item, questions = labelled.item, []
    locale = item_locale(workspace.config, item)
    gold = form.record.opened(item.gold)
    for name, field in form.record.columns.items():
        if not is_labellable(field):
            continue
        values = given_values(form, field, outputs, locale)
        given = [value for key, value in values.items() if key is not None]
        given.sort(key=lambda value: digest(id, name, value))
        state = _state(labelled, name, name in gold)
        if state == "none":
            wrong = {likeness(field, each, locale) for each in (item.ruled_out or {})[name]}
            if name in needed or values.keys() - wrong - {None}:
                state = "unlabelled"
        questions.append(
            Question(
                id=id,
                field=name,
                type=field.type if field.shape == "value" else field.shape,
                file=item.file,
                page=item.page,
                candidates=tuple(Candidate(v, not label_fault(field, v, locale)) for v in given),
                state=state,
                value=raw(gold.get(name)),
                is_needed=name in needed,
                labels=tuple(labelled.labels.get(name, ())),
            )
        )
    return tuple(questions)


def given_values(
    form: Form, field: Field, outputs: Sequence[Output], locale: str | None
) -> dict[Hashable, Json]:
    """One spelling of each different value, by its likeness, which is None for no value."""
    values: dict[Hashable, Json] = {}
    for output in outputs:
        with suppress(NameClash):  # It has failed.
            value = raw(value_of(form, output, field.name))
            key = likeness(field, value, locale)
            if key is not None and stands_alone(field.rule.type, value):
                value = [value]
            values.setdefault(key, None if key is None else value)
    return values


def _state(labelled: LabelledItem, name: str, has_gold: bool) -> LabelState:
    if name in labelled.values:
        return "unresolved" if is_unresolved(labelled.values[name]) else "labelled"
    if has_gold:
        return "gold"
    if name in labelled.conflicts:
        return "conflict"
    return "none" if name in (labelled.item.ruled_out or {}) else "unlabelled"
