"""The form that records are scored by: its fields, and the tables among them."""

import builtins
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from parseval_tui.config.schema import FieldRule
from parseval_tui.tasks.fields.own_comparison import OwnComparer, OwnFunction
from parseval_tui.tasks.fields.records import Flat, NotARecord, flatten, is_marker
from parseval_tui.tasks.fields.types.locales import conventions
from parseval_tui.tasks.fields.values import Absence, Comparer


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    name: str
    """Dotted, from the top of the record."""
    rule: FieldRule
    """With all that it inherits."""
    shape: Literal["value", "list", "rows"]
    type: str
    """Declared, or that of its gold: of the entries, for a list. Values are typed one by one."""
    declared: bool
    table: "Table | None" = None
    """The columns of a rows field."""
    parent: str | None = None
    """The rows field that this one is a column of."""
    verbatim: frozenset[builtins.type] = frozenset()
    """The JSON types of which a copy of the gold is right, if it is finite and not blank."""
    own: OwnFunction | None = None
    """What its rule's `compare` names."""
    absence: Absence = field(init=False)
    _comparers: dict[str | None, Comparer] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "absence", Absence(self.rule))

    def comparer(self, locale: str | None) -> Comparer:
        """Under the field's own locale, or else the given one."""
        if locale not in self._comparers:
            name = self.rule.locale or locale
            given = self.rule, conventions(name) if name else None
            self._comparers[locale] = (
                OwnComparer(*given, self.own) if self.own else Comparer(*given)
            )
        return self._comparers[locale]

    def with_columns(self) -> Iterator["Field"]:
        """Itself, then its columns at any depth."""
        yield self
        if self.table:
            for column in self.table.columns.values():
                yield from column.with_columns()


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """The fields of the record itself, or of one rows field's rows."""

    prefix: str
    columns: Mapping[str, Field]
    """By dotted name within the record or row."""
    groups: Mapping[str, tuple[str, ...]]
    """The name of each nested record, with the columns inside it."""
    leaves: frozenset[str]
    """The columns that are never a record."""
    blanks: Mapping[str, Absence]
    """For each nested record, what in its place says that it is absent."""

    def opened(self, record: Flat) -> Flat:
        """Flat, with what stands in place of a nested record passed on to the fields inside it."""
        if self.leaves.issuperset(record):
            return record
        flat = flatten(record, self.leaves)
        if not self.groups or self.groups.keys().isdisjoint(flat):
            return flat
        opened = dict(flat)
        for name in sorted(self.groups.keys() & flat.keys(), reverse=True):
            value, inside = flat[name], self.groups[name]
            if self.blanks[name].absent(value):
                value = None
            elif not is_marker(value):
                if name in self.columns:
                    continue
                value = NotARecord(value)
            # With no field left to blame for it, a stray value is listed as not scored.
            is_stray = type(value) is NotARecord and all(column in flat for column in inside)
            opened = dict.fromkeys(inside, value) | opened
            if name not in self.columns and not is_stray:
                del opened[name]
        return opened


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    record: Table
    fields: Mapping[str, Field]
    """All of them, columns too, by full name."""
    missing_is_null: bool
    notes: tuple[str, ...] = ()
    has_unlabelled: bool = False
