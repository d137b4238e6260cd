"""Finds which gold values equal which outputs, without trying every pair, and pairs them off."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from parseval_tui.jsonio import Json, canonical
from parseval_tui.tasks.assignment import Candidates, best_sparse_pairs, undisputed_pairs
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.limits import check_pairs
from parseval_tui.tasks.fields.records import NotARecord, flatten, is_marker, is_row, only_records

_NONE: frozenset[int] = frozenset()
_FIRST = [frozenset({position}) for position in range(256)]


def _positions(keys: Sequence[Hashable]) -> dict[Hashable, frozenset[int]]:
    """Where each key stands. Most columns are short and repeat nothing."""
    positions = dict(zip(keys, _FIRST, strict=False))
    if len(positions) == len(keys):
        return positions
    found: defaultdict[Hashable, list[int]] = defaultdict(list)
    for position, key in enumerate(keys):
        found[key].append(position)
    return dict(zip(found, map(frozenset, found.values()), strict=True))


@dataclass(frozen=True, slots=True)
class Matcher:
    locale: str | None
    same: Callable[[Field, Json, Json], bool]
    """The full comparison, which has the last word on each pair that the index turns up."""

    def equal_positions(
        self, field: Field, golds: list[Json], outputs: list[Json]
    ) -> list[frozenset[int]]:
        """For each output value, the positions of the gold values that it equals."""
        keys = field.comparer(self.locale).exact_keys(golds + outputs)
        if keys is None:
            return self._searched(field, golds, outputs)
        positions = _positions(keys[: len(golds)])
        positions.pop(None, None)
        return [positions.get(key, _NONE) for key in keys[len(golds) :]]

    def _searched(
        self, field: Field, golds: list[Json], outputs: list[Json]
    ) -> list[frozenset[int]]:
        groups = list(_positions([canonical(gold) for gold in golds]).values())
        distinct = [golds[min(positions)] for positions in groups]
        if field.own:
            check_pairs(field.name, len(distinct) * len(set(map(canonical, outputs))))
        index, types = self._index(field, distinct)
        found: dict[bytes, frozenset[int]] = {}
        results = []
        for output in outputs:
            if (content := canonical(output)) not in found:
                suspects = {
                    group
                    for leaf_field, leaf in self._leaves(field, output)
                    for kind in types.get(leaf_field, ())
                    for key in leaf_field.comparer(self.locale).buckets(leaf, kind, nearby=True)
                    for group in index.get(key, ())
                }
                equal = [groups[n] for n in suspects if self.same(field, distinct[n], output)]
                found[content] = equal[0] if len(equal) == 1 else _NONE.union(*equal)
            results.append(found[content])
        return results

    def _index(
        self, field: Field, golds: Sequence[Json]
    ) -> tuple[dict[Hashable, list[int]], dict[Field, set[str]]]:
        """File each gold under one of its single values, the rarest: an equal output has it too.

        An equal output need not have a value that is noise, so failing others all of those serve.
        """
        types: defaultdict[Field, set[str]] = defaultdict(set)
        choices = []
        for gold in golds:
            leaves, noise = [], set[Hashable]()
            for leaf_field, leaf in self._leaves(field, gold):
                comparer = leaf_field.comparer(self.locale)
                types[leaf_field].add(kind := comparer.type_of(leaf))
                if leaf_field.rule.tier == "noise":
                    noise |= comparer.buckets(leaf, kind)
                else:
                    leaves.append(frozenset(comparer.buckets(leaf, kind)))
            choices.append(leaves or [frozenset(noise)])
        frequency = Counter(keys for leaves in choices for keys in leaves)
        index: defaultdict[Hashable, list[int]] = defaultdict(list)
        for position, leaves in enumerate(choices):
            for key in min(leaves, key=frequency.__getitem__):
                index[key].append(position)
        return index, types

    def _leaves(self, field: Field, value: Json) -> Iterator[tuple[Field, Json]]:
        """The single values inside a value, each with the field whose rule it is compared by."""
        if type(value) is list:
            table = field.table if only_records(value) else None
            for entry in value:
                if table and is_row(entry):
                    for name, cell in flatten(entry, table.leaves).items():
                        yield from self._leaves(table.columns.get(name, field), cell)
                else:
                    yield from self._leaves(field, entry)
        elif type(value) is dict:
            for inner in () if is_marker(value) else value.values():
                yield from self._leaves(field, inner)
        elif type(value) is not NotARecord and not field.absence.absent(value):
            yield field, value


class Unpairable(Exception):
    """The gold cannot be paired. The arguments are the cause and the remedy."""


@dataclass(slots=True)
class Pairing:
    """By position: output to gold."""

    partners: dict[int, int] = field(default_factory=dict)
    duplicates: dict[int, int | None] = field(default_factory=dict)
    """Output rows that repeat a key, each with the gold row of that key if there is one."""


def solve(candidates: Candidates, golds: Sequence[Json], outputs: Sequence[Json]) -> dict[int, int]:
    """The best pairs. Ties are broken by content, so the order of either side changes nothing."""
    pairs = undisputed_pairs(candidates)
    if pairs is not None:
        return pairs
    gold_order, output_order = by_content(golds), by_content(outputs)
    rank = {position: place for place, position in enumerate(gold_order)}
    ranked = [{rank[g]: weight for g, weight in candidates[o].items()} for o in output_order]
    return {output_order[o]: gold_order[g] for o, g in best_sparse_pairs(ranked).items()}


def by_content(values: Sequence[Json], among: Iterable[int] | None = None) -> list[int]:
    positions = range(len(values)) if among is None else among
    return sorted(positions, key=lambda position: canonical(values[position]))


def pair_in_turn(options: Iterable[frozenset[int]]) -> dict[int, int]:
    """Each output with the first free gold among its options, where any is as good as another."""
    waiting: dict[frozenset[int], Iterator[int]] = {}
    owners: dict[int, int] = {}
    for output, golds in enumerate(options):
        if golds not in waiting:
            waiting[golds] = iter(sorted(golds))
        free = next((gold for gold in waiting[golds] if gold not in owners), None)
        if free is not None:
            owners[free] = output
    return {output: gold for gold, output in owners.items()}
