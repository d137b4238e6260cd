"""Decides which output row or entry stands against which gold one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from parseval_tui.jsonio import Json, canonical
from parseval_tui.scoring.assignment import Candidates, best_sparse_pairs, undisputed_pairs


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
