"""A record's values as a rule reads them: parsed as their fields' types."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from parseval_tui.jsonio import Json
from parseval_tui.tasks.fields.fields import Field, Form
from parseval_tui.tasks.fields.records import NameClash, flatten, is_marker, is_row, records_around
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.values import as_text

_SHOWN_CHARACTERS = 40


@dataclass(frozen=True, slots=True)
class Lacking:
    """Stands for a value that cannot be had, and for all that is computed from it."""

    why: str
    is_null: bool = False


class Record:
    def __init__(
        self, form: Form, value: Json, locale: str | None, abstained: Collection[str] = ()
    ) -> None:
        self._form = form
        self._value = value
        self._abstained = abstained
        self._raw: dict[str, Json] = {}
        self.locale = locale
        self.reading = 0
        """Which of the two readings of `1,234` or `03/04/2024` to take where no locale says."""
        self.is_ambiguous = False
        """A value that was read had two readings."""

    def raw(self, field: Field) -> Json:
        """As it was given. Of a column, a list with an entry for each row."""
        if field.name not in self._raw:
            self._raw[field.name] = self._find(field)
        return self._raw[field.name]

    def entries(self, field: Field) -> list[Json] | Lacking:
        """A list's entries or a table's rows; inside a table, those of all its rows."""
        found = self.raw(field)
        if isinstance(found, Lacking):
            return found
        entries = []
        for each in found if field.parent else [found]:
            if isinstance(each, list):
                entries += [entry for entry in each if not field.absence.absent(entry)]
            elif isinstance(each, Lacking):
                return each
            elif not field.absence.absent(each):
                return Lacking(f"{field.name} is not a list")
            elif not field.parent:
                return Lacking(f"{field.name} is absent", is_null=True)
        if field.table and not all(map(is_row, entries)):
            return Lacking(f"{field.name} has an entry that is not a row")
        return entries

    def parsed(self, field: Field, value: Json, kind: str) -> Any:
        if isinstance(value, Lacking):
            return value
        if field.absence.absent(value):
            return Lacking(f"{field.name} is absent", is_null=True)
        if isinstance(value, list | dict):
            return Lacking(f"{field.name} is not a single value")
        if not TYPES[kind].read:
            return as_text(value).strip()
        reading = field.comparer(self.locale).read(value, kind)
        if reading is None:
            shown = as_text(value)[:_SHOWN_CHARACTERS]
            return Lacking(f'{field.name} is "{shown}", which is not {TYPES[kind].noun}')
        self.is_ambiguous |= reading.first != reading.second
        return reading[self.reading]

    def _find(self, field: Field) -> Json:
        if any(name in self._abstained for name in (field.name, *records_around(field.name))):
            return Lacking(f"it abstained on {field.name}")
        if field.parent is None:
            return _column(self._value, field, "", self._form.record.leaves)
        parent = self._form.fields[field.parent]
        rows = self.entries(parent)
        if isinstance(rows, Lacking):
            return rows
        assert parent.table is not None
        return [_column(row, field, parent.table.prefix, parent.table.leaves) for row in rows]


def _column(record: Json, field: Field, prefix: str, leaves: frozenset[str]) -> Json:
    if not isinstance(record, dict):
        return Lacking("the output is not a record")
    try:
        flat = flatten(record, leaves)
    except NameClash as clash:
        return Lacking(f'two keys are named "{clash}"')
    name = field.name.removeprefix(prefix)
    if any(is_marker(flat.get(each)) for each in (name, *records_around(name))):
        return Lacking(f"it abstained on {field.name}")
    return flat.get(name)
