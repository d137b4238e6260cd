"""One-to-one pairing for the highest total."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations

Candidates = Sequence[Mapping[int, float]]
"""For each left entry, the right entries that it may pair with, and each pair's weight (> 0)."""

_FEW_ORDERS = 120
"""Trying this many is quicker than the solver, and spares most runs the import of numpy."""


def best_pairs(weights: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
    """The (row, column) pairs with the highest total weight: as many as the shorter side."""
    if not len(weights) or not len(weights[0]):
        return []
    import lap
    import numpy as np

    matrix = np.asarray(weights, dtype=np.float64)
    _, columns, _ = lap.lapjv(matrix.max() - matrix, extend_cost=True)
    return [(row, int(column)) for row, column in enumerate(columns) if column >= 0]


def undisputed_pairs(candidates: Iterable[Mapping[int, float]]) -> dict[int, int] | None:
    """Each left entry's one best partner, or None if two want the same or one has a tie.

    When this succeeds it is the only optimum, which is the usual case and needs no solver.
    """
    pairs = {}
    for left, options in enumerate(candidates):
        if len(options) == 1:
            (pairs[left],) = options
        elif options:
            best, second = sorted(options, key=options.__getitem__, reverse=True)[:2]
            if options[best] == options[second]:
                return None
            pairs[left] = best
    return pairs if len(set(pairs.values())) == len(pairs) else None


def best_sparse_pairs(candidates: Candidates) -> dict[int, int]:
    """Left to right for the highest total, where only the candidates may pair."""
    pairs: dict[int, int] = {}
    for lefts in _connected(candidates):
        group = [candidates[left] for left in lefts]
        solved = undisputed_pairs(group)
        if solved is None:
            solved = _solve(group)
        pairs.update((lefts[left], right) for left, right in solved.items())
    return pairs


def _solve(candidates: Candidates) -> dict[int, int]:
    rights = sorted({right for options in candidates for right in options})
    lefts = _contenders(candidates, rights)
    matrix = [[candidates[left].get(right, 0.0) for right in rights] for left in lefts]
    short, long = sorted((len(lefts), len(rights)))
    is_small = short == 1 or math.perm(long, min(short, 6)) <= _FEW_ORDERS
    pairs = _best_of_all_orders(matrix) if is_small else best_pairs(matrix)
    return {lefts[row]: rights[column] for row, column in pairs if matrix[row][column]}


def _best_of_all_orders(matrix: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
    if len(matrix) > len(matrix[0]):
        turned = _best_of_all_orders(list(zip(*matrix, strict=True)))
        return [(row, column) for column, row in turned]
    orders = permutations(range(len(matrix[0])), len(matrix))
    pairings = (list(enumerate(order)) for order in orders)
    return max(pairings, key=lambda pairs: sum(matrix[row][column] for row, column in pairs))


def _contenders(candidates: Candidates, rights: Sequence[int]) -> Sequence[int]:
    """Of k partners, each needs only its k best suitors: a row repeated 10,000 times is cheap."""
    lefts = range(len(candidates))
    if len(lefts) <= 2 * len(rights):
        return lefts
    kept: set[int] = set()
    for right in rights:
        weights = [options.get(right, 0.0) for options in candidates]
        kept.update(heapq.nlargest(len(rights), lefts, key=weights.__getitem__))
    return sorted(kept)


def _connected(candidates: Candidates) -> Iterator[list[int]]:
    """Groups of left entries that compete for the same partners: each is its own problem."""
    suitors: defaultdict[int, list[int]] = defaultdict(list)
    for left, options in enumerate(candidates):
        for right in options:
            suitors[right].append(left)
    seen: set[int] = set()
    for start, options in enumerate(candidates):
        if start in seen or not options:
            continue
        seen.add(start)
        group = [start]
        for left in group:
            for right in candidates[left]:
                rivals = [rival for rival in suitors.pop(right, ()) if rival not in seen]
                seen.update(rivals)
                group.extend(rivals)
        yield sorted(group)
