"""Which values can be a field's label, and how one goes into a gold record."""

from dataclasses import replace

from parseval_tui.jsonio import Json, digest, dumps, hashed_as, loads
from parseval_tui.model import UNRESOLVED, Verdict
from parseval_tui.tasks.fields.fields import Field, Table
from parseval_tui.tasks.fields.records import NameClash, is_marker, is_row, is_unresolved, raw
from parseval_tui.tasks.fields.types import TYPES

_SHOWN = 40


def is_labellable(field: Field) -> bool:
    return field.rule.type is not None and field.parent is None


def label_value(label: Verdict) -> Json:
    """The gold that it gives."""
    if label.action == "label-unresolved":
        return {UNRESOLVED: "the document is ambiguous"}
    return loads(label.value)


def comparison_hash(field: Field, locale: str | None) -> str:
    """A hash of every setting that decides whether a value of the field is right."""
    rule = replace(field.rule, tier="credit", weight=1.0, lens=None, feared="", given=frozenset())
    columns = field.table.columns.items() if field.table else ()
    inside = {
        name: (column.rule.tier == "noise", comparison_hash(column, locale))
        for name, column in columns
        if column.declared
    }
    return digest(hashed_as(rule, ()), inside, locale)


def label_fault(field: Field, value: Json, locale: str | None) -> str | None:
    """Why the value cannot be the field's gold."""
    if field.absence.absent(value) or is_unresolved(value):
        return None
    if field.shape == "value" and (field.rule.type or not isinstance(value, list)):
        return _of_single(field, value, locale)
    if not isinstance(value, list):
        return _not(field, value, "a list of rows" if field.table else "a list")
    for entry in value:
        if field.table and not (field.absence.absent(entry) or is_unresolved(entry)):
            fault = _of_row(field, field.table, entry, locale)
        else:
            fault = _of_single(field, entry, locale)
        if fault:
            return fault
    return None


def _of_single(field: Field, value: Json, locale: str | None) -> str | None:
    comparer = field.comparer(locale)
    if comparer.absent(value) or is_unresolved(value):
        return None
    if isinstance(value, list | dict):
        is_free = comparer.declared is None and field.shape == "list" and not is_marker(value)
        return None if is_free else _not(field, value, "a single value")
    kind = comparer.type_of(value)
    if TYPES[kind].read and comparer.read(value, kind) is None:
        return _not(field, value, TYPES[kind].noun)
    return None


def _of_row(field: Field, table: Table, row: Json, locale: str | None) -> str | None:
    if not is_row(row):
        return _not(field, row, "rows")
    try:
        cells = table.opened(row)
    except NameClash as clash:
        return f'a row has two keys that are both named "{clash}"'
    for name, value in cells.items():
        if name not in table.columns:
            return f'"{field.name}" has no column "{name}" that is declared or in an output'
        if raw(value) is not value:
            return _not(field, row, f'a record around "{name}"')
        if fault := label_fault(table.columns[name], value, locale):
            return fault
    return None


def _not(field: Field, value: Json, wanted: str) -> str:
    text = dumps(value)
    shown = text if len(text) <= _SHOWN else f"{text[: _SHOWN - 1]}…"
    return f'"{field.name}" takes {wanted}, not {shown}'


def with_label(record: dict[str, Json], name: str, value: Json) -> dict[str, Json]:
    """A copy that has the dotted name, nested where that leaves the rest as it is."""
    head, _, rest = name.partition(".")
    inner = record.get(head, {})
    if not (head and rest and is_row(inner)) or (head in record and not inner):
        return {**record, name: value}
    return {**record, head: with_label(inner, rest, value)}
