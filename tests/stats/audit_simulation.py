"""Audits of simulated datasets whose true accuracy is known. Run it to print the coverage."""

from dataclasses import dataclass

import numpy as np

from parseval_tui.stats.corrected import estimate, judged_part
from parseval_tui.stats.sampling import allocate

PAGES, STRATA, SIZE = 3723, 56, 100
PASS_RATES = (0.6, 0.8, 0.9, 0.95, 0.98)
FALSE_PASS, FALSE_FAIL = 0.6, 0.03


@dataclass
class Coverage:
    labels: int
    held: float
    """The share of 95% intervals that hold the truth."""
    too_high: float
    """The share of one-sided 95% lower bounds above the truth: each could be a wrong SHIP."""
    bias: float
    judge_bias: float


def simulate(pass_rate, audits):
    """Stratum sizes fall as 1/rank^1.6, and each stratum has its own error rate."""
    random = np.random.default_rng([0, round(pass_rate * 100)])
    shares = np.arange(1, STRATA + 1) ** -1.6
    sizes = 1 + random.multinomial(PAGES - STRATA, shares / shares.sum())
    difficulty = np.repeat(random.uniform(0.3, 3, STRATA), sizes)
    wrong = random.choice(
        PAGES, round(PAGES * (1 - pass_rate)), replace=False, p=difficulty / difficulty.sum()
    )
    right = ~np.isin(np.arange(PAGES), wrong)
    passed = random.random(PAGES) < np.where(right, 1 - FALSE_FAIL, FALSE_PASS)
    counts = list(allocate(dict(enumerate(sizes.tolist())), SIZE).values())
    strata = np.split(np.arange(PAGES), np.cumsum(sizes)[:-1])
    weights, truth = np.repeat(sizes / counts, counts), right.mean()
    held, too_high, values = [], [], []
    for _ in range(audits):
        drawn = np.concatenate(
            [random.permutation(pages)[:n] for pages, n in zip(strata, counts, strict=True)]
        )
        parts = tuple(
            judged_part(
                int((passed == verdict).sum()),
                zip(weights[inside].tolist(), right[drawn][inside].tolist(), strict=True),
            )
            for verdict in (True, False)
            for inside in [passed[drawn] == verdict]
        )
        found = estimate(parts, PAGES)
        held.append(found.low <= truth <= found.high)
        too_high.append(estimate(parts, PAGES, one_sided=True).low > truth)
        values.append(found.value)
    bias = np.mean(values) - truth
    return Coverage(sum(counts), np.mean(held), np.mean(too_high), bias, passed.mean() - truth)


if __name__ == "__main__":
    for rate in PASS_RATES:
        found = vars(simulate(rate, audits=1000))
        print(rate, *(f"{name} {value:.3f}" for name, value in found.items()))
