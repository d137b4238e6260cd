"""Reads a file of labels: lines or rows of `id`, `field` and `value`."""

from pathlib import Path

from parseval_tui.datasets.entries import Entry, folded, id_of
from parseval_tui.datasets.formats import read_entries
from parseval_tui.datasets.tables import Names
from parseval_tui.errors import InputError
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.jsonio import Json
from parseval_tui.labelling.entry import LabelEntry, check_has_unlabelled
from parseval_tui.model import Verdict
from parseval_tui.tasks.fields.label_values import label_value
from parseval_tui.tasks.fields.likeness import likeness

_KEYS = ("id", "field", "value")


def read_labels(workspace: Workspace, path: Path, by: str | None) -> list[Verdict]:
    """All are checked before any is recorded. A row with a blank value is not filled in yet."""
    check_has_unlabelled(workspace)
    labels: dict[tuple[str, str], tuple[Verdict, object, Entry]] = {}
    for entry in read_entries(path, Names("id", _KEYS)):
        line = _line(entry)
        if entry.tabular and line["value"] is None:
            continue
        id = id_of(Entry(line, entry.source, entry.line, tabular=entry.tabular), "id")
        try:
            cell = LabelEntry(workspace, id, str(line["field"]).strip(), by)
            value = line["value"]
            label = cell.typed(value) if isinstance(value, str) else cell.value(value)
        except InputError as error:
            raise entry.error(error.cause, error.remedy) from None
        key = likeness(cell.field, label_value(label), cell.locale)
        _, earlier, first = labels.setdefault((id, label.field), (label, key, entry))
        if earlier != key:
            cause = f'"{label.field}" of item "{id}" has another label on line {first.line}'
            raise entry.error(cause, "Keep one of the two.")
    if not labels:
        raise InputError("holds no labels", "Give each line an id, a field and a value.", path)
    return [label for label, _, _ in labels.values()]


def _line(entry: Entry) -> dict[str, Json]:
    if entry.flaw or not isinstance(entry.data, dict):
        raise entry.error(entry.flaw or "this is not a JSON object", "Mend the line.")
    line = {folded(key): value for key, value in entry.data.items()}
    if "action" in line:
        raise entry.error("this is a verdict", "Read it with `parseval-tui import verdicts`.")
    for key in _KEYS:
        if key not in line or (key != "value" and line[key] is None):
            raise entry.error(f'there is no "{key}" here', "Give an id, a field and a value.")
    return line
