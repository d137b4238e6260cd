"""Metrics on resampled documents. Each is drawn whole: its pages and cells are not independent."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from math import ceil, sqrt

import numpy as np

from parseval_tui.scoreboard.ledger import Holders
from parseval_tui.scoreboard.metrics import Composition, Metric
from parseval_tui.scoreboard.results import THIN_BELOW
from parseval_tui.stats.bootstrap import (
    FEW,
    Floats,
    made_up_weights,
    percentile_intervals,
    resampled_sums,
    weighted_sums,
)
from parseval_tui.stats.wilson import Interval

_MOST_GUESSES = 12
_TERMS_AT_ONCE = 32

Summed = Callable[[Floats], Floats]


@dataclass(frozen=True, slots=True)
class Formula:
    """A metric's composition as arrays. With two sides, it gives the second's less the first's."""

    columns: list[int]
    """Its terms, among all those of a `Fractions`."""
    weights: Floats
    """Sides × parts × terms."""
    shares: Floats
    """Sides × 1 × parts."""

    def of(self, sums: Callable[[slice], Floats]) -> Floats:
        """Each draw's value or NaN. `sums` gives sides × (numerator, denominator) × terms × draws
        for some of the terms: thousands of them at once would take gigabytes."""
        if len(self.columns) == 1:
            values = _ratios(sums(slice(None)))
        else:
            starts = range(0, len(self.columns) or 1, _TERMS_AT_ONCE)
            batches = (slice(start, start + _TERMS_AT_ONCE) for start in starts)
            weighed = (_weighed(self.weights[..., some], _ratios(sums(some))) for some in batches)
            parts = _divide(*reduce(np.add, weighed))
            values = _divide(*_weighed(self.shares, parts))
        return _of_sides(values[:, 0])


class Fractions:
    """Documents × sides × (numerator, denominator) × terms: each document's part in each ratio."""

    def __init__(self, values: Floats) -> None:
        self.values = values
        self._sums: dict[Summed, Floats] = {}

    def sums(self, summed: Summed, columns: list[int]) -> Floats:
        """Sides × (numerator, denominator) × those terms × draws."""
        if len(self.values) <= FEW:
            return _by_term(summed, self.values[..., columns])
        # Drawing many documents is the slow part, so it is done once for all terms.
        if summed not in self._sums:
            self._sums[summed] = _by_term(summed, self.values)
        return self._sums[summed][:, :, columns]


class Resampled:
    """One metric of some documents, or its change between two pipelines."""

    def __init__(self, fractions: Fractions, formula: Formula) -> None:
        self._fractions, self._formula = fractions, formula

    def draws(self) -> Floats:
        """Its value in each resample."""
        fractions, formula = self._fractions, self._formula
        if len(formula.columns) > _TERMS_AT_ONCE and len(fractions.values) <= FEW:
            fractions, formula = _pooled(fractions, formula)
        return formula.of(lambda some: fractions.sums(resampled_sums, formula.columns[some]))

    @property
    def documents(self) -> int:
        """Those that count in the metric."""
        return int(self._sizes.any(axis=1).sum())

    def bootstrap(self, tail: float) -> Interval | None:
        return bootstraps([self], tail)[0]

    def bound(self, tail: float, *, upper: bool, times: float = 1.0) -> float:
        """Under Dirichlet weights, with one made-up document that is as far that way as can be.

        With `times`, about what it would be on so many times the documents.
        """
        made_up = self._made_up(upper)

        def weighted(some: slice) -> Floats:
            sums, totals = self._sums(weighted_sums, some), self._totals[:, :, some]
            if times != 1:
                sums = times * totals + sqrt(times) * (sums - totals)
            return sums + made_up[:, :, some, None] * made_up_weights(sums.shape[-1])

        draws, value = np.sort(self._formula.of(weighted)), self._value
        beyond = int(tail * len(draws))
        ends = [value, draws[-1 - beyond] if upper else draws[beyond]]
        # No weighting moves a ratio that one document holds alone, but a resample leaves it out.
        if self._has_rare_terms and (resampled := self.bootstrap(tail)):
            ends += [value + (end - value) / sqrt(times) for end in resampled]
        return round(float(max(ends) if upper else min(ends)), 12)

    def interval(self, tail: float) -> Interval | None:
        if np.isnan(self._value):
            return None
        return Interval(self.bound(tail, upper=False), self.bound(tail, upper=True))

    def more_documents(self, line: float, tail: float, *, upper: bool) -> int | None:
        """How many more, like these, would bring the bound to the line. None if no number would."""
        margin = line - self._value if upper else self._value - line
        if margin < 1e-9:
            return None
        times = 1.0
        for _ in range(_MOST_GUESSES):
            width = abs(self.bound(tail, upper=upper, times=times) - self._value)
            # The width falls as 1/n to 1/√n, so each guess is about three times nearer.
            times = max(times * (width / margin) ** (4 / 3), 1.0)
            if abs(width / margin - 1) < 0.002:
                break
        return max(ceil(self.documents * (times - 1)), 1)

    def _sums(self, summed: Summed, some: slice) -> Floats:
        return self._fractions.sums(summed, self._formula.columns[some])

    @cached_property
    def _totals(self) -> Floats:
        totals: Floats = self._fractions.values[..., self._formula.columns].sum(axis=0)
        return totals[..., None]

    @cached_property
    def _value(self) -> float:
        return float(self._formula.of(lambda some: self._totals[:, :, some])[0])

    @cached_property
    def _sizes(self) -> Floats:
        """Documents × terms: the denominator, on the side where it is larger."""
        sizes: Floats = self._fractions.values[:, :, 1, self._formula.columns].max(axis=1)
        return sizes

    @cached_property
    def _has_rare_terms(self) -> bool:
        holders = np.count_nonzero(self._sizes, axis=0)
        return len(holders) > 1 and bool(((holders > 0) & (holders < THIN_BELOW)).any())

    @cached_property
    def _largest(self) -> Floats:
        """The sizes of the document that carries most of the metric."""
        weights = (self._formula.shares @ self._formula.weights).sum(axis=(0, 1))
        carried = self._sizes @ np.nan_to_num(_divide(weights, self._sizes.sum(axis=0)))
        largest: Floats = self._sizes[carried.argmax()]
        return largest

    def _made_up(self, upper: bool) -> Floats:
        size, nothing = self._largest, np.zeros_like(self._largest)
        full, empty = (size, size), (nothing, size)
        both = [empty, full] if upper else [full, empty]
        return np.array(both[-len(self._totals) :])


def bootstraps(found: Sequence[Resampled], tail: float) -> list[Interval | None]:
    """Of metrics that come of one call of `estimates`. Plain ratios are drawn many at a time."""
    if not found:
        return []
    fractions = found[0]._fractions
    documents = len(fractions.values)
    ratios = [each for each in found if len(each._formula.columns) == 1]
    intervals: dict[Resampled, Interval | None] = {}
    for start in range(0, len(ratios), _TERMS_AT_ONCE):
        batch = ratios[start : start + _TERMS_AT_ONCE]
        sums = fractions.sums(resampled_sums, [each._formula.columns[0] for each in batch])
        draws = _of_sides(_ratios(sums))
        intervals.update(zip(batch, percentile_intervals(draws, documents, tail), strict=True))
    for each in found:
        if each not in intervals:
            (intervals[each],) = percentile_intervals(each.draws()[None], documents, tail)
    return [intervals[each] for each in found]


def _pooled(fractions: Fractions, formula: Formula) -> tuple[Fractions, Formula]:
    """The same metric in fewer terms: ratios with the same denominator in every document add up
    before the draw as well as after it. Thousands of fields mostly have a few denominators."""
    values, (sides, parts, _) = fractions.values, formula.weights.shape
    pools: dict[tuple[int, bytes], list[int]] = {}
    for part, place in zip(*np.nonzero(formula.weights.any(axis=0)), strict=True):
        below = values[:, :, 1, formula.columns[place]]
        pools.setdefault((int(part), below.tobytes()), []).append(int(place))
    pooled = np.zeros((len(values), sides, 2, len(pools)))
    weights = np.zeros((sides, parts, len(pools)))
    for number, ((part, _), places) in enumerate(pools.items()):
        terms = values[..., [formula.columns[place] for place in places]]
        own = formula.weights[:, part, places]
        weights[:, part, number] = own.sum(axis=1)
        pooled[:, :, 0, number] = (terms[:, :, 0] * own).sum(axis=2)
        pooled[:, :, 1, number] = terms[:, :, 1, 0] * weights[:, part, number]
    return Fractions(pooled), Formula(list(range(len(pools))), weights, formula.shares)


def estimates(
    documents: int, sides: Sequence[Holders], metrics: Sequence[Sequence[Composition]]
) -> list[Resampled]:
    """Each of the `metrics` has a composition for each of the one or two sides."""
    columns: dict[tuple[tuple[str, ...], Metric], int] = {}
    formulas = [_formula(each, columns) for each in metrics]
    values = np.zeros((len(sides), 2, len(columns), documents))
    wanted: dict[tuple[str, ...], list[tuple[Metric, int]]] = {}
    for (fields, metric), column in columns.items():
        wanted.setdefault(fields, []).append((metric, column))
    for (fields, of_fields), (side, holders) in product(wanted.items(), enumerate(sides)):
        held = [pair for field in fields for pair in holders.get(field, {}).items()]
        numbers = np.array([number for _, each in held for number in each], dtype=np.intp)
        repeats = np.array([len(each) for _, each in held], dtype=np.intp)
        for metric, column in of_fields:
            assert metric.denominator is not None
            for place, count in enumerate((metric.numerator, metric.denominator)):
                amounts = np.array([float(count(cell.counts)) for cell, _ in held]).repeat(repeats)
                values[side, place, column] = np.bincount(numbers, amounts, documents)
    fractions = Fractions(np.moveaxis(values, -1, 0))
    return [Resampled(fractions, formula) for formula in formulas]


def share_estimate(documents: int, counts: Iterable[tuple[int, int, int]]) -> Resampled:
    """Of a plain share. Each item gives its document's number, its part and its whole."""
    values = np.zeros((documents, 1, 2, 1))
    table = np.array(list(counts))
    np.add.at(values[:, 0, :, 0], table[:, 0], table[:, 1:])
    return Resampled(Fractions(values), Formula([0], np.ones((1, 1, 1)), np.ones((1, 1, 1))))


def _formula(
    sides: Sequence[Composition], columns: dict[tuple[tuple[str, ...], Metric], int]
) -> Formula:
    """Adds the terms that `columns` lacks."""
    places: dict[int, int] = {}
    entries = []
    for side, parts in enumerate(sides):
        for part, (_, terms) in enumerate(parts):
            for term in terms:
                column = columns.setdefault((term.fields, term.metric), len(columns))
                entries.append(((side, part, places.setdefault(column, len(places))), term.weight))
    weights = np.zeros((len(sides), len(sides[0]), len(places)))
    for place, weight in entries:
        weights[place] = weight
    shares = np.array([[[share for share, _ in parts]] for parts in sides], dtype=np.float64)
    return Formula(list(places), weights, shares)


def _by_term(summed: Summed, values: Floats) -> Floats:
    sums = summed(values.reshape(len(values), -1))
    return sums.reshape(*values.shape[1:], sums.shape[-1])


def _of_sides(values: Floats) -> Floats:
    """The only side's values, or the second's less the first's."""
    found: Floats = values[0] if len(values) == 1 else values[1] - values[0]
    return found


def _weighed(weights: Floats, values: Floats) -> Floats:
    """The weighted sum of the values that are not NaN, and the sum of their weights."""
    known = ~np.isnan(values)
    return np.array([weights @ np.where(known, values, 0.0), weights @ known.astype(np.float64)])


def _ratios(sums: Floats) -> Floats:
    return _divide(sums[:, 0], sums[:, 1])


def _divide(above: Floats, below: Floats) -> Floats:
    quotient: Floats = np.divide(above, below, out=np.full(above.shape, np.nan), where=below > 0)
    return quotient
