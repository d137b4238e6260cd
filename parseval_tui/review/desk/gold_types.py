"""Whether a value may become gold: it has to parse as its field's type."""

from collections.abc import Mapping
from dataclasses import dataclass

from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.jsonio import Json, dumps
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.fields.fields import Field, Table
from parseval_tui.tasks.fields.records import NameClash, flatten, is_marker, is_row
from parseval_tui.tasks.fields.rules import item_locale
from parseval_tui.wording import brief

_WANTED = {
    "number": "a number, such as 12.5",
    "money": "an amount, such as 12.50",
    "date": "a date, such as 2024-03-31",
    "bool": "true or false",
}


@dataclass(frozen=True, slots=True)
class GoldTypes:
    """The fields as one item reads them. A page has none, and takes any text."""

    fields: Mapping[str, Field]
    locale: str | None

    @classmethod
    def of(cls, workspace: Workspace, id: str) -> "GoldTypes":
        fields = workspace.form.fields if workspace.form else {}
        return cls(fields, item_locale(workspace.config, workspace.items[id]))

    def objection(self, target: Cell | Part, value: Json) -> str | None:
        """Why the value cannot take the place of this cell's or part's gold."""
        field = self.fields.get(target.field)
        return self._objection(field, value, target.gold) if field else None

    def _objection(self, field: Field, value: Json, old: Json = None) -> str | None:
        comparer = field.comparer(self.locale)
        if comparer.absent(value) or is_marker(value):
            return None
        if isinstance(value, list) and field.shape != "value":
            return next(filter(None, (self._objection(field, entry) for entry in value)), None)
        if field.table:
            return self._of_row(field.table, value) if is_row(value) else _not(field, value, "rows")
        has_old = not (comparer.absent(old) or isinstance(old, list | dict))
        kind = comparer.type_of(old) if has_old else field.type
        if isinstance(value, list | dict):
            # Only a field that has neither a type nor a value here is free to take any shape.
            return _not(field, value, "a single value") if has_old or comparer.declared else None
        if kind in _WANTED and comparer.read(value, kind) is None:
            return _not(field, value, _WANTED[kind])
        return None

    def _of_row(self, table: Table, row: dict[str, Json]) -> str | None:
        try:
            values = flatten(row, table.leaves)
        except NameClash as clash:
            return f'a row has two keys that are both named "{clash}"'
        known = (name for name in values if name in table.columns)
        found = (self._objection(table.columns[name], values[name]) for name in known)
        return next(filter(None, found), None)


def _not(field: Field, value: Json, wanted: str) -> str:
    return f'"{field.name}" takes {wanted}, not {brief(dumps(value), 40)}'
