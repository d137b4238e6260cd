"""The names and JSON types that a dataset's gold uses."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

from parseval_tui.config.schema import FieldRule
from parseval_tui.jsonio import Json
from parseval_tui.model import Item
from parseval_tui.tasks.fields.records import (
    Flat,
    flatten,
    holds_rows,
    is_row,
    records_around,
    stands_alone,
)
from parseval_tui.tasks.fields.values import JSON_TYPES, Absence


class Shapes:
    """Of a record, or of the rows of one table."""

    def __init__(self, rules: Mapping[str, FieldRule], default: FieldRule, prefix: str) -> None:
        self.prefix = prefix
        self.kinds: defaultdict[str, dict[str, Item]] = defaultdict(dict)
        """For each name, its kinds (`text`, `list`, `rows`…) and the first item of each."""
        self.entry_kinds: defaultdict[str, set[str]] = defaultdict(set)
        self.tables: dict[str, Shapes] = {}
        self._rules = rules
        self._default = default
        self._declared_tables = {
            name.removeprefix(prefix)
            for name, rule in rules.items()
            if rule.type == "rows" and name.startswith(prefix)
        }
        self._absences: dict[str, Absence] = {}
        self._seen: set[tuple[str, type]] = set()

    def table(self, name: str) -> "Shapes":
        if name not in self.tables:
            self.tables[name] = Shapes(self._rules, self._default, f"{self.prefix}{name}.")
        return self.tables[name]

    def knows(self, records: Sequence[Flat], prefix: str = "") -> bool:
        """True only if observing them would add nothing. By column, that is seen much sooner."""
        for key in set[str]().union(*records):
            if "." in key:  # may clash with a nested name
                return False
            name = prefix + key
            values = [record[key] for record in records if key in record]
            for kind in set(map(type, values)):
                if (name, kind) not in self._seen and not self._knows_nested(name, kind, values):
                    return False
        return True

    def _knows_nested(self, name: str, kind: type, values: Sequence[Json]) -> bool:
        nested: list[Json] = [value for value in values if type(value) is kind]
        if kind is dict:
            return all(nested) and self.knows(nested, f"{name}.")
        kinds = self.kinds.get(name, ())
        if kind is not list or "rows" not in kinds or not (all(nested) or "empty list" in kinds):
            return False
        rows = list(chain.from_iterable(nested))
        return set(map(type, rows)) <= {dict} and all(rows) and self.tables[name].knows(rows)

    def observe(self, record: Flat, item: Item) -> None:
        if self._seen.issuperset(zip(record, map(type, record.values()), strict=True)):
            return
        for name, value in flatten(record, self._declared_tables).items():
            if (name, type(value)) not in self._seen:
                self._observe_value(name, value, item)

    def _observe_value(self, name: str, value: Json, item: Item) -> None:
        kinds = self.kinds[name]
        declared = self._rules.get(self.prefix + name, self._default).type
        if stands_alone(declared, value) and not self._absence(name).absent(value):
            value = [value]
        if value is None:
            self._seen.add((name, type(None)))
        elif type(value) is list:
            self._observe_list(name, value, item)
        elif type(value) in JSON_TYPES and not self._absence(name).absent(value):
            kinds.setdefault(JSON_TYPES[type(value)], item)
            self._seen.add((name, type(value)))

    def _observe_list(self, name: str, entries: list[Json], item: Item) -> None:
        rule = self._rules.get(self.prefix + name, self._default)
        if rule.type != "list" and holds_rows(entries):
            self.kinds[name].setdefault("rows", item)
            for row in filter(is_row, entries):
                self.table(name).observe(row, item)
        elif self._absence(name).settled(entries):
            self.kinds[name].setdefault("list", item)
            self.entry_kinds[name].update(JSON_TYPES.get(type(e), "") for e in entries)
        else:
            is_empty = self._absence(name).absent(entries)
            self.kinds[name].setdefault("empty list" if is_empty else "unresolved list", item)

    def _absence(self, name: str) -> Absence:
        """Under the spellings of absence that the field has or inherits."""
        if name not in self._absences:
            full, rule = self.prefix + name, self._default
            for outer in (*records_around(full), full):
                if outer in self._rules and self._rules[outer].null_values is not None:
                    rule = self._rules[outer]
            self._absences[name] = Absence(rule)
        return self._absences[name]
