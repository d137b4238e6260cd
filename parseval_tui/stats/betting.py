"""A test that may be read after every item: is the mean of N values from 0 to 1 above a threshold?

A gambler bets on each value in turn, drawn without replacement. If the mean is not above the
threshold the game is fair at best, and the chance that a wealth of 1 ever reaches W is at most 1/W.

For each clause and stratum, each of its N items gets a value x from 0 to 1, so that the clause
holds when their mean is at least m:

- For `min = t` on a ratio Σa / Σb, where no item's b is above c (2 for `f1`, else 1),
  x = t + (a − t·b) / c and m = t.
- For `net_broken` with `max = d` over n items, N counts the cells that differ. x is 1 if fixed,
  0 if broken and else ½, and m = ½ − d·n / 2N.

Eight wealths start at 1, for λ = 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8 and 0.95. With S the sum
before the i-th item, need = (N·m − S) / (N − i + 1), and the item multiplies each wealth by
1 + λ(x / need − 1). The clause holds once their mean has reached 1 / `risk`. It fails once the same
test on 1 − x and 1 − m has reached k / `risk`, where k counts the gate's sampled tests.

To hold, failed items and ambiguous values are at their worst. To fail, ambiguous values are right.
What all the known cells make certain overrules both.
"""

from collections.abc import Mapping
from functools import lru_cache
from math import exp, fsum, log

STAKES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95)
"""The share of the wealth that is bet. Each suits another margin, so the wealth is their mean."""

_TINY = 1e-9


class Wager:
    def __init__(self, size: int, threshold: float, goal: float) -> None:
        self.has_won = False
        """The wealth has reached the goal, now or earlier."""
        self._left = size
        self._owed = size * threshold
        self._goal = goal
        self._wealths = [1.0] * len(STAKES)

    def add(self, value: float) -> None:
        # With nothing owed there is no bet to make: arithmetic settles the question.
        if not self.has_won and self._owed > _TINY:
            gain = value * self._left / self._owed - 1
            pairs = zip(self._wealths, STAKES, strict=True)
            self._wealths = [wealth * (1 + stake * gain) for wealth, stake in pairs]
            self.has_won = fsum(self._wealths) >= self._goal * len(STAKES)
        self._left -= 1
        self._owed -= value

    def forecast(self, shares: Mapping[float, float]) -> int | None:
        """About how many more values win it, if they come in these shares. None if none do."""
        if self.has_won:
            return 0
        wealths, mix = tuple(self._wealths), tuple(shares.items())
        return _forecast(wealths, self._goal, self._owed, self._left, mix)


@lru_cache(maxsize=1024)  # A label moves one clause, and the others are asked about again.
def _forecast(
    wealths: tuple[float, ...],
    goal: float,
    owed: float,
    left: int,
    shares: tuple[tuple[float, float], ...],
) -> int | None:
    mean = fsum(value * share for value, share in shares)
    if mean * left < owed - _TINY:
        return None
    logs = [log(max(wealth, 1e-300)) for wealth in wealths]
    log_goal, taken = log(goal * len(STAKES)), 0
    while taken < left:
        if owed <= _TINY:
            return taken
        need, step = owed / (left - taken), min(1 + taken // 6, left - taken)
        for place, stake in enumerate(STAKES):
            logs[place] += step * sum(p * log(1 + stake * (x / need - 1)) for x, p in shares)
        taken, owed = taken + step, owed - step * mean
        if sum(exp(min(each - log_goal, 0)) for each in logs) >= 1:
            return taken
    return taken if owed <= _TINY else None
