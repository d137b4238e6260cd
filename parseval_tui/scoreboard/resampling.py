"""Metrics on resampled items. Items are drawn whole: one document's cells are not independent."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from parseval_tui.scoreboard.measures import Target, Term, Totals, terms
from parseval_tui.scoreboard.rubric import Rubric
from parseval_tui.scoring.tally import Tally
from parseval_tui.stats.bootstrap import Floats, resampled_sums


def resampled(
    rubric: Rubric, items: Sequence[Iterable[Tally]], totals: Totals, targets: Sequence[Target]
) -> list[Floats]:
    """For each target, its value in every draw; NaN where it has none."""
    recipes = [terms(rubric, totals, *target) for target in targets]
    columns: dict[tuple[object, ...], int] = {}
    wanted: defaultdict[str, list[tuple[Term, int]]] = defaultdict(list)
    for term in (term for recipe in recipes for _, part in recipe for term in part):
        if (key := (term.fields, term.metric)) not in columns:
            columns[key] = 2 * len(columns)
            for field in term.fields:
                wanted[field].append((term, columns[key]))
    sums = resampled_sums(_fractions(items, wanted, 2 * len(columns)))
    draws, ratios = len(sums), _divide(sums.T[::2], sums.T[1::2])

    def mean(weighted: Sequence[tuple[float, Floats]]) -> Floats:
        if len(weighted) == 1:
            return weighted[0][1]
        weights = np.array([weight for weight, _ in weighted])
        values = np.array([values for _, values in weighted]).reshape(-1, draws)
        return _divide(weights @ np.nan_to_num(values), weights @ ~np.isnan(values))

    def part_mean(part: Sequence[Term]) -> Floats:
        return mean([(t.weight, ratios[columns[t.fields, t.metric] // 2]) for t in part])

    return [mean([(share, part_mean(part)) for share, part in recipe]) for recipe in recipes]


def _fractions(
    items: Sequence[Iterable[Tally]], wanted: Mapping[str, list[tuple[Term, int]]], width: int
) -> Floats:
    """Each item's part in the numerator and the denominator of each term."""
    holders: defaultdict[Tally, list[int]] = defaultdict(list)
    for row, tallies in enumerate(items):
        for tally in tallies:
            holders[tally].append(row)
    fractions = np.zeros((len(items), width))
    for tally, rows in holders.items():
        for term, column in wanted.get(tally.field, ()):
            assert term.metric.denominator is not None
            fractions[rows, column] += float(term.metric.numerator(tally.counts))
            fractions[rows, column + 1] += float(term.metric.denominator(tally.counts))
    return fractions


def _divide(above: Floats, below: Floats) -> Floats:
    quotient: Floats = np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)
    return quotient
