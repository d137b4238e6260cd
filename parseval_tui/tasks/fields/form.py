"""Builds the form from the gold and the declared fields, and checks that the two agree."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from parseval_tui.config.patterns import with_patterns_applied
from parseval_tui.config.schema import Config, FieldRule
from parseval_tui.errors import InputError, ParsevalError, suggest
from parseval_tui.model import Dataset, Item
from parseval_tui.tasks.fields.fields import Field, Form, Table
from parseval_tui.tasks.fields.output_keys import add_output_keys
from parseval_tui.tasks.fields.own_comparison import own_function
from parseval_tui.tasks.fields.records import NameClash, flatten, records_around
from parseval_tui.tasks.fields.rules import (
    check_locales,
    check_rule,
    check_types,
    inherit,
    misplaced_compare,
)
from parseval_tui.tasks.fields.shapes import Shapes
from parseval_tui.tasks.fields.values import Absence, declared_type, verbatim_types

_SINGLE_KINDS = ("text", "number", "bool")
_BLANK = {"empty list", "unresolved list"}
_AT_ONCE = 64


def build_form(config: Config, dataset: Dataset) -> Form:
    check_types(config)
    default = FieldRule(null_values=config.dataset.null_values)
    shapes = _shapes(config, dataset, default)
    if any(
        rule.type == "list" or rule.null_values is not None for rule in config.patterns.values()
    ):
        shapes = _shapes(
            _with_patterns(config, shapes), dataset, default
        )  # these keys change shapes
    if max(Counter(_columns(shapes)).values(), default=0) > 1:
        _check_clashes(config, dataset, default)
    check_locales(config, dataset)
    has_unlabelled = dataset.has_unlabelled
    notes = _add_declared(config, shapes, has_unlabelled)
    missing_is_null = config.dataset.absent == "null" and not has_unlabelled
    if not (missing_is_null or has_unlabelled):
        _check_mentions(config, dataset)
    record = _table(_with_patterns(config, shapes), shapes, default, None)
    if not record.columns and has_unlabelled:
        remedy = 'Declare one, such as [fields.total] with type = "money".'
        raise config.error("there is no gold, no output and no field", remedy, "dataset")
    if not record.columns:
        raise InputError("the gold has no fields", "Check `record_key`.", config.dataset.path)
    fields: dict[str, Field] = {}
    for column in record.columns.values():
        for field in column.with_columns():
            if field.name not in fields or field.parent:
                fields[field.name] = field
    return Form(record, fields, missing_is_null, tuple(notes), has_unlabelled)


def _shapes(config: Config, dataset: Dataset, default: FieldRule) -> Shapes:
    shapes = Shapes(config.fields, default, "")
    for start in range(0, len(dataset.items), _AT_ONCE):
        _observe(shapes, dataset.items[start : start + _AT_ONCE])
    add_output_keys(shapes, dataset.output_keys, config.fields)
    return shapes


def _with_patterns(config: Config, shapes: Shapes) -> Config:
    names = set(_columns(shapes))
    records = {record for name in names for record in records_around(name)}
    return with_patterns_applied(config, (names - records) | set(_tables(shapes)), records)


def _tables(shapes: Shapes) -> Iterator[str]:
    for name, table in shapes.tables.items():
        yield shapes.prefix + name
        yield from _tables(table)


def gold_error(item: Item, cause: str, remedy: str) -> ParsevalError:
    return InputError(f'item "{item.id}" {cause}', remedy, item.source, item.line)


def _observe(shapes: Shapes, items: Sequence[Item]) -> None:
    for item in items:
        if not isinstance(item.gold, dict):
            raise gold_error(item, "has no gold record", 'Give it a "gold" object.')
    if shapes.knows([item.gold for item in items]):
        return
    for item in items:
        try:
            shapes.observe(item.gold, item)
        except NameClash as clash:
            raise _clash(item, clash) from None


def _columns(shapes: Shapes) -> Iterator[str]:
    yield from (shapes.prefix + name for name in shapes.kinds)
    for table in shapes.tables.values():
        yield from _columns(table)


def _check_clashes(config: Config, dataset: Dataset, default: FieldRule) -> None:
    """A table's column may share its name with a nested value of other items, but not its own."""
    for item in dataset.items:
        shapes = Shapes(config.fields, default, "")
        shapes.observe(item.gold, item)
        for name, times in Counter(_columns(shapes)).items():
            if times > 1:
                raise _clash(item, name)


def _clash(item: Item, name: object) -> ParsevalError:
    return gold_error(item, f'has two keys that are both named "{name}"', "Rename one of them.")


def _add_declared(config: Config, shapes: Shapes, has_unlabelled: bool) -> list[str]:
    """Place the declared fields that no gold has, where that is allowed, with a note on each."""
    parents = {record for name in _columns(shapes) for record in records_around(name)}
    known = parents.union(_columns(shapes))
    notes = []
    for name in sorted(config.fields):
        table, column = _innermost(shapes, name)
        if name not in known and has_unlabelled:
            table.kinds[column] = {}
        elif name not in known:
            around = [record for record in records_around(name) if record in known]
            # Gold that is always null or [] there cannot say which names are inside.
            unknowable = around and around[-1] not in parents and _is_empty(shapes, around[-1])
            if config.dataset.absent != "null" and not unknowable:
                remedy = f'{suggest(name, known)} If it is never there, set absent = "null".'
                raise config.error(f'no gold has the field "{name}"', remedy, "fields", name)
            table.kinds[column] = {}
            nearest = "" if unknowable else f" {suggest(name, known)}"
            notes.append(f'No gold mentions the declared field "{name}".{nearest}')
        if config.fields[name].type == "rows":
            table.table(column)
    return notes


def _innermost(shapes: Shapes, name: str) -> tuple[Shapes, str]:
    """The table that a full name belongs to, and the name within it."""
    for column, table in shapes.tables.items():
        if name.startswith(f"{column}."):
            return _innermost(table, name[len(column) + 1 :])
    return shapes, name


def _is_empty(shapes: Shapes, name: str) -> bool:
    table, column = _innermost(shapes, name)
    return set(table.kinds.get(column, ())) <= _BLANK


def _check_mentions(config: Config, dataset: Dataset) -> None:
    declared = {name for name in config.fields if "." not in name}
    for item in dataset.items:
        for name in sorted(declared.difference(item.gold)):
            if not any(key.startswith(f"{name}.") for key in flatten(item.gold)):
                raise gold_error(
                    item,
                    f'does not mention the declared field "{name}"',
                    'Add it (null if the document lacks it), or set absent = "null" under '
                    '[dataset] if a missing key means null, or "unlabelled" if nobody has looked.',
                )


def _table(config: Config, shapes: Shapes, outer: FieldRule, parent: str | None) -> Table:
    inside: defaultdict[str, list[str]] = defaultdict(list)
    records = {record for name in shapes.kinds for record in records_around(name)}
    columns, blanks = {}, {}
    for name, kinds in shapes.kinds.items():
        if name in records and not set(kinds) - {"empty list"} and name not in shapes.tables:
            continue  # a record that is null in some items
        around = records_around(name)
        rule = outer
        for record in around:
            inside[record].append(name)
            rule = inherit(rule, config.fields.get(shapes.prefix + record))
            if record not in blanks:
                blanks[record] = Absence(rule)
        columns[name] = _field(config, shapes, name, rule, parent)
    for record in inside.keys() - columns.keys():
        declared = config.fields.get(shapes.prefix + record)
        if declared and declared.type:
            cause = f'field "{shapes.prefix}{record}" is a record in the gold, not {declared.type}'
            remedy = f'Declare the values inside it, such as "{shapes.prefix}{inside[record][0]}".'
            raise config.error(cause, remedy, "fields", shapes.prefix + record, "type")
        if declared and declared.compare:
            raise misplaced_compare(config, shapes.prefix + record)
    groups = {record: tuple(names) for record, names in inside.items()}
    return Table(shapes.prefix, columns, groups, frozenset(columns.keys() - groups.keys()), blanks)


def _field(
    config: Config, shapes: Shapes, column: str, outer: FieldRule, parent: str | None
) -> Field:
    name, kinds = shapes.prefix + column, shapes.kinds[column]
    rule = inherit(outer, config.fields.get(name))
    _check_kinds(name, rule, kinds)
    shape: Literal["value", "list", "rows"] = "value"
    table, seen = None, set(kinds)
    if column in shapes.tables:
        shape = "rows"
        for_columns = replace(rule, weight=1.0, lens=None, feared="", aliases=())
        if rule.tier == "gate":
            for_columns = replace(for_columns, tier="credit")
        table = _table(config, shapes.tables[column], for_columns, name)
    elif rule.type == "list" or "list" in kinds or (not rule.type and seen and seen <= _BLANK):
        shape, seen = "list", shapes.entry_kinds[column]
    if parent and outer.tier == "noise" and rule.tier == "credit":
        rule = replace(rule, tier="noise")
    usual = next((kind for kind in _SINGLE_KINDS if kind in seen), "text")
    kind = declared_type(rule) or usual
    own = own_function(config, name, rule)
    verbatim = verbatim_types(rule) if shape == "value" and not own else frozenset()
    field = Field(name, rule, shape, kind, name in config.fields, table, parent, verbatim, own)
    check_rule(config, field, noise_around=bool(parent) and outer.tier == "noise")
    return field


def _check_kinds(name: str, rule: FieldRule, kinds: Mapping[str, Item]) -> None:
    """A declared type that the gold contradicts is a mistake in one of them."""
    if rule.type is None:
        return
    refused = {"list": _SINGLE_KINDS, "rows": (*_SINGLE_KINDS, "list")}.get(rule.type, ("rows",))
    for kind in refused:
        if kind in kinds:
            found = "a single value" if kind in _SINGLE_KINDS else kind.replace("list", "a list")
            raise gold_error(
                kinds[kind],
                f'has {found} for "{name}", which is declared as {rule.type}',
                "Mend the gold or the field's type.",
            )
