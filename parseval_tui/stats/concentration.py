"""Whether some of a set's members lie in one part of it more often than chance allows."""

from math import exp, lgamma


def chance_of_at_least(hits: int, drawn: int, part: int, whole: int) -> float:
    """Of `drawn` members taken at random, that `hits` or more lie in the part: Fisher's test."""
    ways = _log_choose(whole, drawn)
    chance = 0.0
    for inside in range(max(hits, drawn + part - whole), min(drawn, part) + 1):
        chance += exp(_log_choose(part, inside) + _log_choose(whole - part, drawn - inside) - ways)
    return min(chance, 1.0)


def _log_choose(n: int, k: int) -> float:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
