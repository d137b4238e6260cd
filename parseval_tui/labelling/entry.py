"""Checks what a person gives as a label, and makes the verdict that holds it."""

from collections.abc import Sequence

from parseval_tui.arguments import check_choice
from parseval_tui.errors import InputError
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.jsonio import Json, dumps, loads
from parseval_tui.model import Action, Verdict
from parseval_tui.review.verdicts.authorship import stored_author, stored_seconds
from parseval_tui.review.verdicts.labels import CONTENT
from parseval_tui.store.store import storable
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.label_values import comparison_hash, is_labellable, label_fault
from parseval_tui.tasks.fields.limits import MAX_TEXT
from parseval_tui.tasks.fields.records import is_abstention, is_unresolved, stands_alone
from parseval_tui.tasks.fields.row_keys import outermost
from parseval_tui.tasks.fields.rules import item_locale
from parseval_tui.tasks.fields.unlabelled import unlabelled_fields


class LabelEntry:
    """For one cell and author. Raises if the cell cannot take a label."""

    def __init__(
        self,
        workspace: Workspace,
        id: str,
        name: str,
        by: str | None = None,
        seconds: float | None = None,
    ) -> None:
        self.field = _field(workspace, id, name)
        self._item = item = workspace.items[id]
        self.locale = item_locale(workspace.config, item)
        self.author = stored_author(by)
        self._document = workspace.documents.page_digest(item)
        self._seconds = stored_seconds(seconds)
        form = workspace.form
        self.has_gold = form is None or self.field not in unlabelled_fields(form, item)

    def typed(self, text: str) -> Verdict:
        """As a person writes it: a text, `null`, or JSON for a list or table."""
        if not text.strip():
            raise InputError("the label is empty", "Write `null` if the document has no value.")
        if text.strip() == "null":
            return self.value(None)
        if self.field.shape == "value":
            return self.value(text)
        try:
            value = loads(text)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, list):
            example = '[{"sku": "A1", "price": "2.50"}]' if self.field.table else '["a", "b"]'
            cause = f'the label of "{self.field.name}" must be a JSON list'
            raise InputError(cause, f"Such as {example}.")
        return self.value(value)

    def value(self, value: Json) -> Verdict:
        if is_unresolved(value):
            return self.unresolved()
        if self.field.table and stands_alone("rows", value):
            value = [value]
        try:
            text = storable(dumps(value))
            fault = label_fault(self.field, loads(text), self.locale)
        except (TypeError, ValueError, RecursionError):
            raise InputError(f'the label of "{self.field.name}" is not a JSON value') from None
        if len(text) > MAX_TEXT:
            raise InputError(f"a label has at most {MAX_TEXT:,} characters", "Check the value.")
        if fault or is_abstention(value):
            remedy = "Write it that way, or `null` if the document has none."
            raise InputError(fault or "an abstention is no label", remedy)
        return self._verdict("label", text)

    def none_of(self, values: Sequence[Json]) -> Verdict:
        return self._verdict("label-none", dumps(values), comparison_hash(self.field, self.locale))

    def unresolved(self) -> Verdict:
        return self._verdict("label-unresolved")

    def cleared(self) -> Verdict:
        return self._verdict("unlabel")

    def _verdict(self, action: Action, value: str = "", content: str = CONTENT) -> Verdict:
        id, name = self._item.id, self.field.name
        if self.has_gold and action != "unlabel":
            cause = f'the gold already has "{name}" for item "{id}"'
            raise InputError(cause, "Change it there, or use `verdict ID FIELD correct`.")
        about = id, name, "", action, self._document, content, self.author, ""
        return Verdict(*about, seconds=self._seconds, value=value)


def check_has_unlabelled(workspace: Workspace) -> None:
    if not workspace.dataset.has_unlabelled:
        remedy = 'For records, set absent = "unlabelled" under [dataset].'
        raise InputError("this dataset has no unlabelled cells", remedy)


def _field(workspace: Workspace, id: str, name: str) -> Field:
    check_has_unlabelled(workspace)
    form = workspace.form
    assert form is not None
    check_choice("item", id, workspace.items)
    check_choice("field", name, form.fields)
    field = form.record.columns.get(name)
    if field is None:
        table = outermost(form, name).name
        raise InputError(f'"{name}" is a column', f'Label its whole table, "{table}".')
    if not is_labellable(field):
        remedy = f'Declare it, as in [fields."{name}"] with type = "text".'
        raise InputError(f'"{name}" has no declared type, so it cannot be labelled', remedy)
    return field
