"""The names and JSON types that a dataset's gold uses."""

from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal

from parseval_tui.config.schema import FieldRule
from parseval_tui.jsonio import Json
from parseval_tui.model import Item
from parseval_tui.scoring.fields.records import Flat, flatten, holds_rows, is_row
from parseval_tui.scoring.fields.values import Comparer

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
        self._absent = Comparer(default, None).absent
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
        elif type(value) in _SINGLE and not self._is_absent(name, value):
            kinds.setdefault(_SINGLE[type(value)], item)
            self._seen.add((name, type(value)))

    def _observe_list(self, name: str, entries: list[Json], item: Item) -> None:
        rule = self._rules.get(self.prefix + name, self._default)
        if rule.type != "list" and holds_rows(entries):
            self.kinds[name].setdefault("rows", item)
            table = self.table(name)
            for row in filter(is_row, entries):
                table.observe(row, item)
        elif any(not self._absent(e) and (type(e) is not dict or is_row(e)) for e in entries):
            self.kinds[name].setdefault("list", item)
            self.entry_kinds[name].update(_SINGLE.get(type(e), "") for e in entries)
        else:
            self.kinds[name].setdefault("empty list", item)

    def _is_absent(self, name: str, value: Json) -> bool:
        rule = self._rules.get(self.prefix + name)
        if rule is None or rule.null_values is None:
            return self._absent(value)
        return Comparer(rule, None).absent(value)
