"""The keys that name a table's rows, as a verdict records them: `{"items":["sku"]}`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from parseval_tui.config.schema import FieldRule
from parseval_tui.jsonio import canonical, loads
from parseval_tui.tasks.fields.fields import Field, Form, Table

RowKeys: TypeAlias = Mapping[str, Sequence[str]]


def row_keys_text(form: Form, name: str) -> str:
    """Of the outermost table that this field is or is in, and of those inside it. Else empty."""
    fields = outermost(form, name).with_columns()
    keys = {field.name: field.rule.key_columns for field in fields if field.table}
    return canonical(keys).decode() if keys else ""


def read_row_keys(text: str) -> RowKeys:
    """Raises `ValueError`."""
    try:
        keys = loads(text)
    except ValueError:
        keys = None
    if not isinstance(keys, dict) or not all(map(_is_key, keys.values())):
        raise ValueError('"row_keys" does not list the key columns of each table')
    return keys


def outermost(form: Form, name: str) -> Field:
    field = form.fields[name]
    while field.parent:
        field = form.fields[field.parent]
    return field


def with_row_keys(form: Form, keys: RowKeys) -> Form:
    """A form that pairs rows by these keys. Only its `record` changes, not its `fields`."""
    return replace(form, record=_rekeyed(form.record, keys))


def with_plain_rules(form: Form) -> Form:
    """A form that compares as if no type, tolerance or alias were declared. The keys stay."""
    return replace(form, record=_plain(form.record))


def _plain(table: Table) -> Table:
    columns = {
        name: replace(
            column,
            rule=FieldRule(key_columns=column.rule.key_columns),
            table=column.table and _plain(column.table),
            _comparers={},
        )
        for name, column in table.columns.items()
    }
    return replace(table, columns=columns)


def _is_key(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(column, str) for column in value)


def _rekeyed(table: Table, keys: RowKeys) -> Table:
    columns = dict(table.columns)
    for name, column in table.columns.items():
        if column.table:
            key = tuple(keys.get(column.name, column.rule.key_columns))
            rule = replace(column.rule, key_columns=key)
            columns[name] = replace(column, rule=rule, table=_rekeyed(column.table, keys))
    return replace(table, columns=columns)
