"""Seeded Dirichlet(1, …, 1) weights over some units and one more that is made up.

They are exponential draws, left undivided by their sum, which cancels in any ratio. So a unit whose
values are all 0 plays no part.
"""

from functools import lru_cache

import numpy as np

from parseval_tui.stats.bootstrap import BLOCK, SEED, Floats, draws_for


def weighted_sums(values: Floats) -> Floats:
    """For units × columns, draws × columns. As many units are always weighted alike: that pairs."""
    units = len(values)
    draws, step = draws_for(units), max(BLOCK // units, 1)
    starts = range(0, draws, step)
    return np.concatenate([_weights(units, at, min(step, draws - at)) @ values for at in starts])


@lru_cache(maxsize=2)
def made_up_weights(draws: int) -> Floats:
    """Evenly spaced quantiles of its distribution. Where no real unit is wrong, this weight alone
    sets the bound, which should not hang on the luck of the seed."""
    return -np.log((np.arange(draws, dtype=np.float64) + 0.5) / draws)


@lru_cache(maxsize=1)
def _weights(units: int, start: int, draws: int) -> Floats:
    """Kept, as the clauses of one gate mostly ask for the same."""
    return np.random.default_rng([SEED, start]).standard_exponential((draws, units))
