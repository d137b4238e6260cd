"""Wilson's bounds on a share, and how many items would bring one to a line."""

from math import ceil, sqrt
from typing import NamedTuple


class Interval(NamedTuple):
    low: float
    high: float


def z_score(tail: float) -> float:
    """The normal deviate that leaves this much probability above it."""
    from statistics import NormalDist

    return NormalDist().inv_cdf(1 - tail)


def wilson(share: float, n: int, tail: float) -> Interval:
    """Each bound leaves `tail` beyond it: 0.025 for a 95% interval, 0.05 for a 95% bound."""
    if not n:
        return Interval(0.0, 1.0)
    z = z_score(tail)
    centre = share + z * z / (2 * n)
    spread = z * sqrt(max(share * (1 - share), 0) / n + z * z / (4 * n * n))
    low, high = ((centre + sign * spread) / (1 + z * z / n) for sign in (-1, 1))
    return Interval(max(min(low, share), 0.0), min(max(high, share), 1.0))


def items_to_clear(share: float, line: float, tail: float) -> int | None:
    """The n at which this share's bound reaches the line. None if no number of items would."""
    if abs(share - line) < 1e-9 or not 0 < line < 1:
        return None
    return ceil(z_score(tail) ** 2 * line * (1 - line) / (share - line) ** 2)
