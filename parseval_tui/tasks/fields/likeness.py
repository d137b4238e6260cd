"""Whether two outputs must get the same verdict, whatever the gold is.

That is more than being equal: `5` equals `$5`, yet only the first equals a gold of `€5`.
"""

from collections import Counter
from collections.abc import Hashable, Sequence

from parseval_tui.jsonio import Json, canonical
from parseval_tui.model import Output
from parseval_tui.tasks.fields.fields import Field, Form, Table
from parseval_tui.tasks.fields.records import NameClash, is_abstention, is_row, raw, stands_alone
from parseval_tui.tasks.fields.row_keys import outermost


def likeness(field: Field, value: Json, locale: str | None) -> Hashable:
    """A key that such values share. It is None for no value."""
    comparer = field.comparer(locale)
    if comparer.absent(value) or is_abstention(value):
        return None
    if stands_alone(field.rule.type, value):
        value = [value]
    if type(value) is list and field.table and all(map(is_row, value)):
        return _in_any_order([_of_row(field.table, row, locale) for row in value])
    if type(value) is list and field.shape == "list":
        entries = [_of_single(field, entry, locale) for entry in value]
        return _in_any_order(entries) if field.rule.order == "set" else tuple(entries)
    return _of_single(field, value, locale)


def _of_single(field: Field, value: Json, locale: str | None) -> Hashable:
    comparer = field.comparer(locale)
    if comparer.absent(value):
        return None
    # With no declared type, the gold's own decides how the output is read.
    if field.own or comparer.declared is None or isinstance(value, list | dict):
        return canonical(value)
    reading = comparer.read(value, comparer.declared)
    if reading is None:
        return comparer.text(value, comparer.declared)
    return reading if reading.first == reading.second else canonical(value)


def _of_row(table: Table, row: dict[str, Json], locale: str | None) -> Hashable:
    try:
        cells = table.opened(row)
    except NameClash:
        return canonical(row)
    keys = (
        (name, likeness(table.columns[name], raw(value), locale))
        if name in table.columns and raw(value) is value
        else (name, canonical(raw(value)))
        for name, value in cells.items()
    )
    return frozenset(pair for pair in keys if pair[1] is not None)


def _in_any_order(keys: list[Hashable]) -> Hashable:
    return frozenset(Counter(keys).items())


def value_of(form: Form, output: Output, name: str) -> Json:
    """What an output that did not fail gives for a field that is no column."""
    if output.abstained_fields and any(
        f"{name}.".startswith(f"{each}.") for each in output.abstained_fields
    ):
        return None
    return form.record.opened(output.value).get(name)


def statement(form: Form, output: Output, name: str, locale: str | None) -> tuple[Hashable, bool]:
    """The likeness of an output's cell, and whether the cell has a value.

    A column's verdict depends on how the rows pair, so it has the likeness of its whole table.
    """
    top = outermost(form, name)
    value = value_of(form, output, top.name)
    if raw(value) is not value:
        return (top.name, canonical(raw(value))), top.name == name
    key = likeness(top, value, locale)
    if key is None or not _gives(top, value, name):
        return None, False
    inside = frozenset(each for each in output.abstained_fields if each.startswith(top.name))
    return (key, inside), True


def compare_outputs(
    form: Form, outputs: Sequence[Output], name: str, locale: str | None
) -> tuple[bool, bool]:
    """Whether their cells must all get one verdict, and whether any of them has a value."""
    first = outputs[0].value.get(name)
    # Most are copies of one text, which need no reading.
    is_copied = all(o.value.get(name) == first and not o.abstained_fields for o in outputs)
    if type(first) is str and is_copied and name in form.record.leaves:
        return True, not form.fields[name].absence.absent(first)
    keys, has_values = zip(*(statement(form, o, name, locale) for o in outputs), strict=True)
    return len(set(keys)) == 1, any(has_values)


def _gives(field: Field, value: Json, name: str) -> bool:
    if field.name == name:
        return not (field.absence.absent(value) or is_abstention(value))
    table, rows = field.table, [value] if stands_alone(field.rule.type, value) else value
    if table is None or type(rows) is not list:
        return False
    return any(
        _gives(table.columns[column], cell, name)
        for row in filter(is_row, rows)
        for column, cell in table.opened(row).items()
        if column in table.columns
    )
