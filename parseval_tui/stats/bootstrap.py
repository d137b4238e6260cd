"""A seeded bootstrap over items or documents, for statistics that are functions of sums."""

from math import sqrt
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


def draws_for(items: int) -> int:
    return _DRAWS if items <= _MANY_ITEMS else _FEWER_DRAWS


def resampled_sums(values: Floats) -> Floats:
    """For items × columns, draws × columns. As many items are always drawn alike: that pairs."""
    items = len(values)
    draws = draws_for(items)
    random, step = np.random.default_rng(SEED), max(BLOCK // items, 1)
    sums = []
    for start in range(0, draws, step):
        rows = min(step, draws - start)
        picks = random.integers(items, size=(rows, items)) + np.arange(rows)[:, None] * items
        times = np.bincount(picks.ravel(), minlength=rows * items).reshape(rows, items)
        sums.append(times.astype(np.float64) @ values)
    return np.concatenate(sums)


def percentile_interval(draws: Floats, items: int, tail: float) -> Interval | None:
    """None if no draw has a value. Plain percentiles are too narrow for few items, so the tail
    is that of Student's t with the variance's small-sample correction."""
    known = draws[~np.isnan(draws)]
    if not len(known):
        return None
    z, freedom = z_score(tail), max(items - 1, 1)
    t = z + (z**3 + z) / (4 * freedom)
    wider = NormalDist().cdf(-t * sqrt(items / freedom))
    low = np.quantile(known, wider, method="lower")
    high = np.quantile(known, 1 - wider, method="higher")
    return Interval(round(float(low), 12), round(float(high), 12))
