"""How far a score, or the difference of two pipelines' scores, may be from the truth.

Where every document is one item, a score gets Wilson's interval and a difference the bootstrap's.
Where some have several pages, and for a drop from a baseline, the bounds are `Resampled.bound`'s.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from parseval_tui.scoreboard.ledger import Scenario, Slice
from parseval_tui.scoreboard.metrics import Target, is_share_of_items, measure, support, terms
from parseval_tui.stats.wilson import Interval, items_to_clear, wilson
from parseval_tui.tasks.task import Rubric

if TYPE_CHECKING:
    from parseval_tui.scoreboard.resampling import Resampled

__all__ = [
    "Bound",
    "Bounds",
    "Interval",
    "bounds",
    "change_bound",
    "intervals",
    "paired_intervals",
    "share_bounds",
]
_TAIL = (1 - 0.95) / 2
"""What a 95% interval leaves beyond each end."""


@dataclass(frozen=True, slots=True)
class Bound:
    """One end of an interval."""

    value: float
    more: Callable[[float], int | None]
    """How much more evidence would bring it to a line. None if no amount would."""
    documents: int | None = None
    """Those that it rests on, where they are not simply the items."""


class Bounds(NamedTuple):
    low: Bound
    high: Bound


def intervals(rubric: Rubric, items: Slice, targets: Sequence[Target]) -> list[Interval | None]:
    found = bounds(rubric, items, targets, _TAIL)
    return [each and Interval(each.low.value, each.high.value) for each in found]


def paired_intervals(
    rubric: Rubric, a: Slice, b: Slice, targets: Sequence[Target]
) -> list[Interval | None]:
    """Of B − A. Both slices hold the same items."""
    if not a.entries:
        return [None] * len(targets)
    found = _estimates(rubric, [(a, "shown"), (b, "shown")], targets)
    if a.units.has_pages:
        return [each.interval(_TAIL) for each in found]
    return _bootstraps(found, _TAIL)


def bounds(
    rubric: Rubric,
    items: Slice,
    targets: Sequence[Target],
    tail: float,
    scenario: Scenario = "shown",
    machine: bool = False,
) -> list[Bounds | None]:
    """Each leaves `tail` beyond it. None for a metric that is n/a."""
    totals, has_pages = items.totals(scenario, machine), items.units.has_pages
    values = {target: measure(rubric, totals, *target) for target in targets}
    known = {target: value for target, value in values.items() if value is not None}
    drawn = [target for target in known if has_pages or not is_share_of_items(rubric, *target)]
    estimates = _estimates(rubric, [(items, scenario)], drawn, machine)
    if has_pages:
        found = {t: _of_documents(each, tail) for t, each in zip(drawn, estimates, strict=True)}
    else:
        resampled = dict(zip(drawn, _bootstraps(estimates, tail), strict=True))
        found = {
            target: _of_items(value, support(rubric, totals, *target), tail, resampled.get(target))
            for target, value in known.items()
        }
    return [found.get(target) for target in targets]


def share_bounds(
    items: Slice, counts: Mapping[str, tuple[int, int]], n: int, tail: float
) -> Bounds:
    """Of a share that is no sum of cells. `counts` has the part and the whole of each item that
    counts in it, and `n` of them bear it out."""
    units = items.units
    if len({units.numbers[id] for id in counts}) == len(counts):
        part, whole = map(sum, zip(*counts.values(), strict=True))
        return _of_items(part / whole, n, tail)
    from parseval_tui.scoreboard.resampling import share_estimate

    numbered = ((units.numbers[id], part, whole) for id, (part, whole) in counts.items())
    return _of_documents(share_estimate(units.documents, numbered), tail)


def change_bound(
    rubric: Rubric, baseline: Slice, items: Slice, target: Target, tail: float, machine: bool
) -> Bound:
    """The lower bound of the items' metric at its worst, less the baseline's at its best."""
    (change,) = _estimates(rubric, [(baseline, "ideal"), (items, "worst")], [target], machine)
    return _bound(change, tail, upper=False)


def _estimates(
    rubric: Rubric,
    sides: Sequence[tuple[Slice, Scenario]],
    targets: Sequence[Target],
    machine: bool = False,
) -> list["Resampled"]:
    if not targets:
        return []  # A gate that needs no draws does not load numpy.
    from parseval_tui.scoreboard.resampling import estimates

    totals = [items.totals(scenario, machine) for items, scenario in sides]
    return estimates(
        sides[0][0].units.documents,
        [items.holders(scenario, machine) for items, scenario in sides],
        [[terms(rubric, each, *target) for each in totals] for target in targets],
    )


def _bootstraps(estimates: Sequence["Resampled"], tail: float) -> list[Interval | None]:
    if not estimates:
        return []
    from parseval_tui.scoreboard.resampling import bootstraps

    return bootstraps(estimates, tail)


def _of_documents(estimate: "Resampled", tail: float) -> Bounds:
    return Bounds(_bound(estimate, tail, upper=False), _bound(estimate, tail, upper=True))


def _bound(estimate: "Resampled", tail: float, *, upper: bool) -> Bound:
    more = partial(estimate.more_documents, tail=tail, upper=upper)
    return Bound(estimate.bound(tail, upper=upper), more, estimate.documents)


def _of_items(value: float, n: int, tail: float, resampled: Interval | None = None) -> Bounds:
    """The wider of Wilson's and the bootstrap's, which has no width on a few perfect items."""
    ends = [*wilson(value, n, tail), *(resampled or ())]

    def more(bound: float, line: float) -> int | None:
        needed = items_to_clear(value, line, tail)
        if needed is not None and needed <= n:
            # The bootstrap's bound is the wider one, and narrows with the root of n.
            needed = max(ceil(n * ((value - bound) / (value - line)) ** 2), n + 1)
        return None if needed is None else needed - n

    low, high = min(ends), max(ends)
    return Bounds(Bound(low, partial(more, low)), Bound(high, partial(more, high)))
