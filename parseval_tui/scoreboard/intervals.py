"""How far a score, or the difference of two pipelines' scores, may be from the truth."""

from collections.abc import Sequence

from parseval_tui.scoreboard.ledger import Scenario, Slice
from parseval_tui.scoreboard.measures import Target, is_share_of_items, measure, support
from parseval_tui.scoreboard.rubric import Rubric
from parseval_tui.stats.wilson import Interval, wilson

__all__ = ["Interval", "bounds", "intervals", "paired_bounds", "paired_intervals"]


def intervals(
    rubric: Rubric, items: Slice, targets: Sequence[Target], confidence: float = 0.95
) -> list[Interval | None]:
    return bounds(rubric, items, targets, (1 - confidence) / 2)


def paired_intervals(
    rubric: Rubric, a: Slice, b: Slice, targets: Sequence[Target], confidence: float = 0.95
) -> list[Interval | None]:
    """Of B − A. Both slices hold the same items."""
    return paired_bounds(rubric, a, b, targets, (1 - confidence) / 2)


def bounds(
    rubric: Rubric,
    items: Slice,
    targets: Sequence[Target],
    tail: float,
    scenario: Scenario = "shown",
    machine: bool = False,
) -> list[Interval | None]:
    """Wilson's for a share of items. For other metrics, the wider of that and the bootstrap's,
    which alone would have no width on a few perfect items."""
    totals = items.totals(scenario, machine)
    found: dict[Target, Interval] = {}
    for target in targets:
        if (value := measure(rubric, totals, *target)) is not None:
            found[target] = wilson(value, support(rubric, totals, *target), tail)
    others = [target for target in found if not is_share_of_items(rubric, *target)]
    if others:
        from parseval_tui.scoreboard.resampling import resampled
        from parseval_tui.stats.bootstrap import percentile_interval

        tallies = [items.entries[id].tallies(scenario, machine) for id in sorted(items.entries)]
        for target, draws in zip(others, resampled(rubric, tallies, totals, others), strict=True):
            if drawn := percentile_interval(draws, len(tallies), tail):
                low, high = found[target]
                found[target] = Interval(min(low, drawn.low), max(high, drawn.high))
    return [found.get(target) for target in targets]


def paired_bounds(
    rubric: Rubric,
    a: Slice,
    b: Slice,
    targets: Sequence[Target],
    tail: float,
    scenarios: tuple[Scenario, Scenario] = ("shown", "shown"),
    machine: bool = False,
) -> list[Interval | None]:
    from parseval_tui.scoreboard.resampling import resampled
    from parseval_tui.stats.bootstrap import percentile_interval

    ids = sorted(a.entries)
    if not ids:
        return [None] * len(targets)
    before, after = (
        resampled(
            rubric,
            [items.entries[id].tallies(scenario, machine) for id in ids],
            items.totals(scenario, machine),
            targets,
        )
        for items, scenario in zip((a, b), scenarios, strict=True)
    )
    return [percentile_interval(y - x, len(ids), tail) for x, y in zip(before, after, strict=True)]
