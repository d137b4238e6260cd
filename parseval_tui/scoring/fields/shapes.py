"""The names and JSON types that a dataset's gold uses."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from itertools import chain

from parseval_tui.config.schema import FieldRule
from parseval_tui.jsonio import Json
from parseval_tui.model import Item
from parseval_tui.scoring.fields.records import Flat, flatten, holds_rows, is_row, records_around
from parseval_tui.scoring.fields.values import Absence

_SINGLE = {str: "text", int: "number", Decimal: "number", bool: "bool"}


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
        self._absences: dict[str, Absence] = {}
        self._seen: set[tuple[str, type]] = set()

    def table(self, name: str) -> "Shapes":
        if name not in self.tables:
            self.tables[name] = Shapes(self._rules, self._default, f"{self.prefix}{name}.")
        return self.tables[name]

    def observe(self, record: Flat, item: Item) -> None:
        if self._seen.issuperset(zip(record, map(type, record.values()), strict=True)):
            return
        for name, value in flatten(record).items():
            if (name, type(value)) not in self._seen:
                self._observe_value(name, value, item)

    def _observe_value(self, name: str, value: Json, item: Item) -> None:
        kinds = self.kinds[name]
        if value is None:
            self._seen.add((name, type(None)))
        elif type(value) is list:
            self._observe_list(name, value, item)
        elif type(value) in _SINGLE and not self._absence(name).absent(value):
            kinds.setdefault(_SINGLE[type(value)], item)
            self._seen.add((name, type(value)))

    def _observe_list(self, name: str, entries: list[Json], item: Item) -> None:
        rule = self._rules.get(self.prefix + name, self._default)
        if rule.type != "list" and holds_rows(entries):
            self.kinds[name].setdefault("rows", item)
            self.table(name)._observe_rows(list(filter(is_row, entries)), item)
        elif self._absence(name).settled(entries):
            self.kinds[name].setdefault("list", item)
            self.entry_kinds[name].update(_SINGLE.get(type(e), "") for e in entries)
        else:
            is_empty = self._absence(name).absent(entries)
            self.kinds[name].setdefault("empty list" if is_empty else "unresolved list", item)

    def _observe_rows(self, rows: list[Flat], item: Item) -> None:
        types = map(type, chain.from_iterable(map(dict.values, rows)))
        if not self._seen.issuperset(zip(chain.from_iterable(rows), types, strict=True)):
            for row in rows:
                self.observe(row, item)

    def _absence(self, name: str) -> Absence:
        """Under the spellings of absence that the field has or inherits."""
        if name not in self._absences:
            full, rule = self.prefix + name, self._default
            for outer in (*records_around(full), full):
                if outer in self._rules and self._rules[outer].null_values is not None:
                    rule = self._rules[outer]
            self._absences[name] = Absence(rule)
        return self._absences[name]
