"""How often outputs agree with the gold, before any field has a type or a rule."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import islice

from parseval_tui.datasets.entries import folded
from parseval_tui.jsonio import Json
from parseval_tui.model import Dataset, Output
from parseval_tui.tasks.fields.records import is_marker
from parseval_tui.tasks.fields.types.dates import read_date
from parseval_tui.tasks.fields.types.money import read_money

_ITEMS = 200


class Columns:
    """The single values of some records, by dotted name and item."""

    def __init__(self, records: Iterable[tuple[str, Json]]) -> None:
        self.values: dict[str, defaultdict[str, list[Json]]] = {}
        self.table: dict[str, str] = {}
        """The table that each name is a column of; empty for one outside any."""
        for id, record in records:
            self._add(id, "", record, "")

    def _add(self, id: str, name: str, value: Json, table: str) -> None:
        if isinstance(value, dict) and not is_marker(value):
            for key, inner in value.items():
                self._add(id, f"{name}.{key}" if name else key, inner, table)
        elif isinstance(value, list) and value:
            for entry in value:
                self._add(id, name, entry, table or (name if isinstance(entry, dict) else ""))
        else:
            values = self.values.setdefault(name, defaultdict(list))
            self.table.setdefault(name, table)
            if isinstance(value, str | int | Decimal) and str(value).strip():
                values[id].append(value)


def paired(dataset: Dataset, outputs: Mapping[str, Output]) -> tuple[Columns, Columns]:
    """The gold and the outputs of the first items that have both."""
    answered = (i for i in dataset.items if i.id in outputs and outputs[i.id].value is not None)
    items = list(islice(answered, _ITEMS))
    gold = Columns((item.id, item.gold) for item in items)
    return gold, Columns((item.id, outputs[item.id].value) for item in items)


def share_alike(gold: Mapping[str, Sequence[Json]], given: Mapping[str, Sequence[Json]]) -> float:
    """Of one column's gold values, the share that the other column has for the same item."""
    found = total = 0
    for id, values in gold.items():
        meanings = {each for value in given.get(id, ()) for each in _meanings(str(value))}
        found += sum(not meanings.isdisjoint(_meanings(str(value))) for value in values)
        total += len(values)
    return found / total if total else 0.0


def repeats_gold(dataset: Dataset, outputs: Mapping[str, Output]) -> bool:
    """Whether they differ from the gold in none of the fields that they have."""
    gold, given = paired(dataset, outputs)
    shared = [name for name, values in gold.values.items() if values and name in given.values]
    return bool(shared) and all(share_alike(gold.values[n], given.values[n]) == 1 for n in shared)


@lru_cache(maxsize=1 << 16)
def _meanings(text: str) -> frozenset[Hashable]:
    money = read_money(text)
    return frozenset((folded(text), *(money.amounts if money else read_date(text) or ())))
