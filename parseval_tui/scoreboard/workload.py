"""How much people would have to review, were confident outputs accepted unseen.

An item is accepted when its confidence reaches the threshold, it abstained on nothing and it breaks
no rule. It is an error when it is not complete. A single field can be judged in the same way.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from math import fsum, inf

from parseval_tui.model import Output
from parseval_tui.scoreboard.costs import median
from parseval_tui.scoreboard.ledger import Scenario, Scored
from parseval_tui.tasks.tally import ItemScore, Tally, item_tally

_BINS = 10


@dataclass(frozen=True, slots=True)
class Bin:
    """One bar of a reliability plot."""

    low: float
    high: float
    items: int
    confidence: float
    complete: float


@dataclass(frozen=True, slots=True)
class Operating:
    """What one threshold would do."""

    threshold: float | None
    """None accepts nothing."""
    items: int
    accepted: int
    errors: int

    @property
    def review_share(self) -> float | None:
        return 1 - self.accepted / self.items if self.items else None

    @property
    def auto_error(self) -> float | None:
        return self.errors / self.accepted if self.accepted else None


@dataclass(frozen=True, slots=True)
class Threshold:
    value: float | None
    """None where no threshold keeps the error rate low enough."""
    chosen_on: str
    """`gates.toml`, `dev`, or `all`: the items that it is reported on, which flatters it."""


@dataclass(frozen=True, slots=True)
class Load:
    """The workload of the reported items, of one stratum of them, or of one field."""

    by: str
    value: str
    operating: Operating
    correction_share: float | None
    """Of items that are not complete."""
    correction_time_s: float | None
    """The median time that reviewers spent on an item that they corrected or rejected."""
    bins: tuple[Bin, ...]
    curve: tuple[Operating, ...]
    """A point for each threshold, from the most review to the least."""


@dataclass(frozen=True, slots=True)
class Workload:
    threshold: Threshold
    max_error: float
    reported_on: str
    """`held-out` or `all`."""
    whole: Load
    strata: tuple[Load, ...]
    fields: tuple[Load, ...] = ()
    """Of those that have confidences of their own, each at its own threshold."""

    @property
    def has_confidence(self) -> bool:
        return bool(self.whole.bins or self.fields)


def is_complete(entry: Scored, scenario: Scenario = "shown", machine: bool = False) -> bool:
    return entry.tallies(scenario, machine)[-1].outcome == "right"


def _standing(entry: Scored) -> float:
    """The highest threshold under which the item is accepted."""
    output = entry.output
    held_back = (
        entry.machine.error
        or output.abstained_fields
        or any(t.counts.abstained or t.counts.broken for t in entry.machine.shown)
    )
    if held_back:
        return -inf
    if output.confidence is not None:
        return output.confidence
    if not output.confidences:
        return -inf
    # A vendor's further fields, which nobody scores, must not send an item to review.
    given = (output.confidence_in(t.field) for t in entry.machine.shown if _has_value(t))
    return min((-inf if each is None else each for each in given), default=-inf)


def _has_value(cell: Tally) -> bool:
    """Whether the output has one."""
    counts = cell.counts
    return bool(counts.with_both or counts.invented or counts.mismatched)


def field_alone(entries: Iterable[Scored], field: str) -> list[Scored]:
    """The items that have a cell of this field, as if it were their only one."""

    def narrowed(score: ItemScore) -> ItemScore:
        cells = [cell for cell in score.shown if cell.field == field]
        is_right = not score.error and all(cell.outcome in ("right", "empty") for cell in cells)
        return ItemScore((*cells, item_tally(is_right, True)), error=score.error)

    alone = []
    for entry in entries:
        if any(t.field == field and t.outcome != "unresolved" for t in entry.machine.shown):
            output = Output(entry.item.id, confidence=entry.output.confidence_in(field))
            alone.append(
                Scored(entry.item, output, narrowed(entry.machine), narrowed(entry.reviewed))
            )
    return alone


def accepted(entries: Iterable[Scored], threshold: float | None) -> list[Scored]:
    return [entry for entry in entries if threshold is not None and _standing(entry) >= threshold]


def operating(entries: Collection[Scored], threshold: float | None) -> Operating:
    unseen = accepted(entries, threshold)
    errors = sum(not is_complete(entry) for entry in unseen)
    return Operating(threshold, len(entries), len(unseen), errors)


def curve(entries: Collection[Scored], machine: bool = False) -> list[Operating]:
    points, accepted, errors = [], 0, 0
    for threshold, alike in groupby(sorted(entries, key=_standing, reverse=True), _standing):
        complete = [is_complete(entry, machine=machine) for entry in alike]
        accepted, errors = accepted + len(complete), errors + complete.count(False)
        if threshold > -inf:
            points.append(Operating(threshold, len(entries), accepted, errors))
    return points


def choose_threshold(
    entries: Collection[Scored], max_error: float, machine: bool = False
) -> float | None:
    """The one that needs the least review with at most this error rate among the accepted."""
    safe = [p for p in curve(entries, machine) if p.errors <= max_error * p.accepted + 1e-9]
    return safe[-1].threshold if safe else None


def reliability(entries: Iterable[Scored]) -> list[Bin]:
    """Tenths of the range from 0 to 1; of 0 to 100 where some confidence is above 1."""
    known = sorted((_standing(e), is_complete(e)) for e in entries if _standing(e) > -inf)
    width = (100 if known and known[-1][0] > 1 else 1) / _BINS
    bins = []
    for at, group in groupby(known, lambda k: min(max(int(k[0] / width + 1e-9), 0), _BINS - 1)):
        confidences, complete = zip(*group, strict=True)
        n = len(complete)
        bins.append(Bin(at * width, (at + 1) * width, n, fsum(confidences) / n, sum(complete) / n))
    return bins


def correction_time(entries: Iterable[Scored], seconds: Mapping[str, float]) -> float | None:
    return median([seconds[entry.item.id] for entry in entries if entry.item.id in seconds])


def load(
    by: str,
    value: str,
    entries: Collection[Scored],
    threshold: float | None,
    seconds: Mapping[str, float],
) -> Load:
    incomplete = sum(not is_complete(entry) for entry in entries)
    return Load(
        by,
        value,
        operating(entries, threshold),
        incomplete / len(entries) if entries else None,
        correction_time(entries, seconds),
        tuple(reliability(entries)),
        tuple(curve(entries)),
    )
