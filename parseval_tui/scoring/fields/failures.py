"""The worst that a failed item's output could have been, so that failing never helps."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from parseval_tui.model import Item
from parseval_tui.scoring.fields.fields import Form
from parseval_tui.scoring.fields.marks import EMPTY, INVENTED, WRONG, Mark
from parseval_tui.scoring.fields.pairs import Pair, walk


def top_keys(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name.partition(".")[0] for name in names)


class AlikeKeys:
    """The keys that an item's output might hold: those of the golds that are like its own.

    In a set of mixed documents, a lost invoice would hardly have invented a lab report's fields.
    """

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items
        self._found: dict[frozenset[str], frozenset[str]] = {}

    def of(self, item: Item) -> frozenset[str]:
        own = top_keys(item.gold)
        if own not in self._found:
            keys = set(own)
            for other in self._key_sets:
                if 2 * len(own & other) >= min(len(own), len(other)):
                    keys |= other
                    if len(keys) == self._all_keys:
                        break
            self._found[own] = frozenset(keys)
        return self._found[own]

    @cached_property
    def _key_sets(self) -> set[frozenset[str]]:
        return set(map(top_keys, {tuple(item.gold) for item in self._items}))

    @cached_property
    def _all_keys(self) -> int:
        return len(frozenset[str]().union(*self._key_sets))


def worst_marks(form: Form, pairs: Sequence[Pair], keys: Collection[str]) -> dict[str, list[Mark]]:
    """By field, had each gold value been wrong, and each other field invented that is declared
    or lies under one of the gold's top-level keys or of `keys`."""
    wrong: defaultdict[str, list[Mark]] = defaultdict(list)
    cells: Counter[str] = Counter()
    for pair in walk(pairs):
        wrong[pair.field.name].append(_wrong_mark(pair))
        if pair.kind not in ("entry", "row"):
            cells[pair.field.name] += 1
    held = top_keys(wrong).union(keys)
    for name, field in form.fields.items():
        if field.declared or name.partition(".")[0] in held:
            # A column can be invented in every row, also in the one wrong row of an empty table.
            rows = sum(mark.output for mark in wrong.get(field.parent, ())) if field.parent else 1
            wrong[name] += [INVENTED] * (max(rows, 1) - cells[name])
    return wrong


def _wrong_mark(pair: Pair) -> Mark:
    """Had the output given a wrong value here: for an empty list or table, one wrong entry."""
    if pair.mark.gold:
        return WRONG
    is_blank = pair.mark is EMPTY and pair.kind != "entry" and not pair.parts
    return INVENTED if is_blank else pair.mark
