"""A judge's accuracy, corrected by people's labels on a stratified sample.

The pages are split by the judge's verdict, and each part's true pass rate is estimated from its
own labels. The Jeffreys interval keeps a width even when every label in a part is the same.

In each part, p is the share of labels that accept. A label's weight w is its stratum's size over
the pages sampled from it. The corrected accuracy mixes the two p by the parts' shares of all pages.
The interval mixes 20,000 seeded draws from Beta(np + ½, n(1 − p) + ½) in the same way, where
n = (Σw)² / Σw². Failed pages, unjudged pages and a part with no labels count as wrong.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import fsum

_DRAWS = 20_000
_SEED = 0


@dataclass(frozen=True, slots=True)
class Corrected:
    value: float
    low: float
    high: float
    labels: int
    """Those that it rests on."""


@dataclass(frozen=True, slots=True)
class JudgedPart:
    """The pages that have one verdict from the judge."""

    pages: int
    labels: int
    rate: float
    """The weighted share of its labels that are passes."""
    effective: float
    """The number of equally weighted labels that would say as much."""


def judged_part(pages: int, labels: Iterable[tuple[float, bool]]) -> JudgedPart:
    """Each label is its sampling weight, and whether the person passed the page."""
    labels = list(labels)
    weight = fsum(w for w, _ in labels)
    if not weight:
        return JudgedPart(pages, 0, 0.0, 0.0)
    rate = fsum(w for w, passed in labels if passed) / weight
    return JudgedPart(pages, len(labels), rate, weight**2 / fsum(w * w for w, _ in labels))


@lru_cache(maxsize=1024)
def estimate(
    parts: tuple[JudgedPart, ...],
    pages: int,
    confidence: float = 0.95,
    *,
    one_sided: bool = False,
    right: int = 0,
) -> Corrected:
    """Of the `pages` that are in no labelled part, `right` count as right and the rest as wrong.

    With `one_sided`, each bound taken alone has the confidence.
    """
    import numpy as np

    labelled = [part for part in parts if part.labels]
    value = (right + fsum(part.pages * part.rate for part in labelled)) / pages
    generator = np.random.default_rng(_SEED)
    mix = np.full(_DRAWS, float(right))
    for part in labelled:
        passes = part.effective * part.rate
        mix += part.pages * generator.beta(passes + 0.5, part.effective - passes + 0.5, _DRAWS)
    tail = 1 - confidence if one_sided else (1 - confidence) / 2
    low, high = map(float, np.quantile(mix / pages, (tail, 1 - tail)))
    return Corrected(value, min(low, value), max(high, value), sum(p.labels for p in labelled))


def confidence_at(attempt: int, confidence: float) -> float:
    """Each larger sample is one more chance of a lucky bound, so each is asked for more."""
    return confidence if attempt == 1 else 1 - (1 - confidence) / attempt**2


def more_labels(
    parts: Sequence[JudgedPart], pages: int, line: float, confidence: float
) -> int | None:
    """How many more would take the one-sided bound past the line, were they like those so far.

    None where even a label on every page would not.
    """
    labels, most = sum(part.labels for part in parts), sum(part.pages for part in parts)

    def settles(count: int) -> bool:
        grown = tuple(replace(p, effective=p.effective * count / labels) for p in parts)
        found = estimate(grown, pages, confidence, one_sided=True)
        return found.low >= line or found.high <= line

    if not labels or not settles(most):
        return None
    return bisect_left(range(labels, most), True, key=settles)
