"""What outputs cost and how long they took. An unknown figure is never taken for 0."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, fsum

from parseval_tui.scoreboard.ledger import Slice


@dataclass(frozen=True, slots=True)
class Costs:
    items: int
    failed: int
    total_cost_usd: float | None
    cost_usd: float | None
    """The mean of the items that have a cost."""
    unpriced: int
    latency_median_s: float | None
    latency_p95_s: float | None
    """Both of the outputs that did not come from a cache."""
    cached: int
    cached_latency_median_s: float | None

    @property
    def failed_share(self) -> float | None:
        return self.failed / self.items if self.items else None


def costs(items: Slice) -> Costs:
    entries = items.entries.values()
    outputs = [entry.output for entry in entries]
    prices = [output.cost_usd for output in outputs if output.cost_usd is not None]
    made, cached = (
        [o.latency_s for o in outputs if o.latency_s is not None and o.cached is from_cache]
        for from_cache in (False, True)
    )
    return Costs(
        items=len(outputs),
        failed=sum(bool(entry.machine.error) and not entry.machine.abstained for entry in entries),
        total_cost_usd=fsum(prices) if prices else None,
        cost_usd=fsum(prices) / len(prices) if prices else None,
        unpriced=len(outputs) - len(prices),
        latency_median_s=median(made),
        latency_p95_s=percentile_95(made),
        cached=sum(output.cached for output in outputs),
        cached_latency_median_s=median(cached),
    )


def median(values: Sequence[float]) -> float | None:
    ordered = sorted(values)
    return (ordered[len(values) // 2] + ordered[(len(values) - 1) // 2]) / 2 if values else None


def percentile_95(values: Sequence[float]) -> float | None:
    """By nearest rank, so it is a time that some item really took."""
    return sorted(values)[ceil(len(values) * 95 / 100) - 1] if values else None
