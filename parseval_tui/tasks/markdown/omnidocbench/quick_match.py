"""OmniDocBench's `quick_match` of normalised gold blocks and output pieces."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from parseval_tui.tasks.markdown.limits import MAX_BLOCK_PAIRS, WorkLimit, check_pairs
from parseval_tui.tasks.markdown.omnidocbench.runs import (
    RunFinder,
    edits_below,
    holds_window,
    without_overlaps,
)
from parseval_tui.tasks.markdown.pairing import cheapest_pairs

_SETTLED = 0.25
_TOO_FAR = 0.7
_CONTAINED = 0.4


class BlockMatch(NamedTuple):
    gold: list[int]
    output: list[int]
    """Empty where the gold was missed."""


def distances(gold: Sequence[str], output: Sequence[str], budget: WorkLimit) -> list[list[float]]:
    check_pairs(len(gold), len(output), MAX_BLOCK_PAIRS, "blocks")
    budget.compare(sum(map(len, gold)), sum(map(len, output)))
    budget.spend(len(gold) * len(output))
    distance = Levenshtein.normalized_distance
    return [[distance(block, piece) for piece in output] for block in gold]


def quick_match(
    gold: Sequence[str], output: Sequence[str], ignored: set[int], budget: WorkLimit
) -> list[BlockMatch]:
    """A match for every gold block that is not `ignored`. Output that is left over is free."""
    scored = [place for place in range(len(gold)) if place not in ignored]
    if len(gold) == len(output) == 1:
        return [BlockMatch([0], [0])] if scored else []
    aside = distances([gold[place] for place in ignored], output, budget)
    kept = [j for j in range(len(output)) if not any(row[j] < _SETTLED for row in aside)]
    matches = _match([gold[i] for i in scored], [output[j] for j in kept], budget)
    return [BlockMatch([scored[i] for i in m.gold], [kept[j] for j in m.output]) for m in matches]


def _match(gold: Sequence[str], output: Sequence[str], budget: WorkLimit) -> list[BlockMatch]:
    costs = distances(gold, output, budget)
    candidates = _candidates(gold, output, costs, budget)
    if len(candidates) < len(output):
        costs = distances(gold, [" ".join(output[j] for j in run) for run in candidates], budget)
    groups = {
        candidates[j]: [i] for i, j in cheapest_pairs(costs, budget) if costs[i][j] <= _TOO_FAR
    }
    _attach_contained(gold, output, groups, budget)
    matches = [BlockMatch(sorted(blocks), list(run)) for run, blocks in groups.items() if blocks]

    # Not sorted: the reference's ties fall as Python orders these two sets of small integers.
    spare_gold = list(set(range(len(gold))) - set().union(*groups.values()))
    spare_output = list(set(range(len(output))) - set().union(*groups))
    costs = distances([gold[i] for i in spare_gold], [output[j] for j in spare_output], budget)
    partners = {spare_gold[i]: [spare_output[j]] for i, j in cheapest_pairs(costs, budget)}
    return matches + [BlockMatch([i], partners.get(i, [])) for i in spare_gold]


def _candidates(
    gold: Sequence[str], output: Sequence[str], costs: Sequence[Sequence[float]], budget: WorkLimit
) -> list[range]:
    """The output's pieces in order, with each chosen run as one."""
    near = [[j for j, cost in enumerate(row) if cost < _SETTLED] for row in costs]
    finder = RunFinder(output, {j for row in near for j in row}, budget)
    best = [finder.best(block) for block, row in zip(gold, near, strict=True) if not row]
    runs = {run.start: run for run in without_overlaps([run for run in best if run], budget)}
    candidates, start = [], 0
    while start < len(output):
        candidates.append(runs.get(start, range(start, start + 1)))
        start = candidates[-1].stop
    return candidates


def _attach_contained(
    gold: Sequence[str], output: Sequence[str], groups: dict[range, list[int]], budget: WorkLimit
) -> None:
    """Give each unmatched gold block to the first piece that holds it.

    Later pieces that hold it get no gold, but are used up all the same.
    """
    unmatched = sorted(set(range(len(gold))).difference(*groups.values()))
    allowed = {i: edits_below(_CONTAINED, len(gold[i])) for i in unmatched}
    attached: set[int] = set()
    for j, piece in enumerate(output):
        held = [i for i in unmatched if holds_window(piece, gold[i], allowed[i], budget)]
        if held:
            groups.setdefault(range(j, j + 1), []).extend(i for i in held if i not in attached)
            attached.update(held)
