"""Seeded weights over items or documents, for statistics that are functions of sums."""

from collections.abc import Iterator
from functools import lru_cache
from math import ceil, floor, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from parseval_tui.stats.wilson import Interval, z_score

Floats = NDArray[np.float64]

SEED = 0
_DRAWS = 2000
_FEWER_DRAWS = 500
_MANY_ITEMS = 5000
BLOCK = 4_000_000
"""The most weights that are held at once."""
FEW = 200
"""Up to so many items, the weights are kept, and summing one column at a time is cheap."""


def draws_for(items: int) -> int:
    return _DRAWS if items <= _MANY_ITEMS else _FEWER_DRAWS


def resampled_sums(values: Floats) -> Floats:
    """Items × columns in, columns × draws out. Equal sizes get equal draws, so runs pair up."""
    items = len(values)
    blocks = _kept_times_drawn(items) if items <= FEW else _times_drawn(items)
    return np.hstack([values.T @ times.T for times in blocks])


@lru_cache(maxsize=1)
def _kept_times_drawn(items: int) -> tuple[Floats, ...]:
    return tuple(_times_drawn(items))


def _times_drawn(items: int) -> Iterator[Floats]:
    """Draws × items, a block of draws at a time."""
    draws = draws_for(items)
    random, step = np.random.default_rng(SEED), max(BLOCK // items, 1)
    for start in range(0, draws, step):
        rows = min(step, draws - start)
        picks = random.integers(items, size=(rows, items)) + np.arange(rows)[:, None] * items
        times = np.bincount(picks.ravel(), minlength=rows * items).reshape(rows, items)
        yield times.astype(np.float64)


def percentile_intervals(draws: Floats, items: int, tail: float) -> list[Interval | None]:
    """One for each row; None if no draw has a value. Plain percentiles are too narrow for few
    items, so the tail is that of Student's t with the variance's small-sample correction."""
    z, freedom = z_score(tail), max(items - 1, 1)
    t = z + (z**3 + z) / (4 * freedom)
    wider = NormalDist().cdf(-t * sqrt(items / freedom))

    def interval(ordered: Floats, last: int) -> Interval:
        low, high = ordered[floor(last * wider)], ordered[ceil(last * (1 - wider))]
        return Interval(round(float(low), 12), round(float(high), 12))

    known = np.count_nonzero(~np.isnan(draws), axis=1).tolist()
    rows = zip(np.sort(draws), known, strict=True)  # NaN sorts last.
    return [interval(row, count - 1) if count else None for row, count in rows]


def weighted_sums(values: Floats) -> Floats:
    """Units × columns in, columns × draws out. Equal sizes get equal weights, so runs pair up."""
    units = len(values)
    draws, step = draws_for(units), max(BLOCK // units, 1)
    starts = range(0, draws, step)
    return np.hstack([values.T @ _weights(units, at, min(step, draws - at)).T for at in starts])


@lru_cache(maxsize=2)
def made_up_weights(draws: int) -> Floats:
    """Evenly spaced quantiles of its distribution. Where no real unit is wrong, this weight alone
    sets the bound, which should not hang on the luck of the seed."""
    return -np.log((np.arange(draws, dtype=np.float64) + 0.5) / draws)


@lru_cache(maxsize=1)
def _weights(units: int, start: int, draws: int) -> Floats:
    """Kept, as the clauses of one gate mostly ask for the same."""
    return np.random.default_rng([SEED, start]).standard_exponential((draws, units))
