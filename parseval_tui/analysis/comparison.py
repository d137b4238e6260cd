"""Two evaluations of one signature, item by item, and the results of comparing pipelines."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from parseval_tui.analysis.output_pairs import differing_ids
from parseval_tui.analysis.overview import Standing, standing_of, tilt_notes
from parseval_tui.config.schema import Tier
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.summary import LABELLED_ONLY
from parseval_tui.scoreboard.intervals import Interval, paired_intervals
from parseval_tui.scoreboard.ledger import Ledger, Scored, Slice
from parseval_tui.scoreboard.metrics import measure
from parseval_tui.scoreboard.results import THIN_BELOW
from parseval_tui.tasks.tally import ITEM, NOTHING, Tally
from parseval_tui.tasks.task import Rubric

Change: TypeAlias = Literal["broken", "worse", "better", "fixed"]
"""`worse` and `better` are cells that are wrong on both sides, with another score."""


@dataclass(frozen=True, slots=True)
class Difference:
    """One score on both sides, over the same items."""

    name: str
    tier: Tier | None
    """None for the headline, whose `fixed` and `broken` count the cells outside noise fields."""
    a: float | None
    b: float | None
    interval: Interval | None
    """Of `delta`, at 95%."""
    fixed: int
    broken: int
    n: int
    """The items that it rests on: those with a cell on the side that has more."""

    @property
    def thin(self) -> bool:
        return self.n < THIN_BELOW

    @property
    def delta(self) -> float | None:
        return None if self.a is None or self.b is None else self.b - self.a

    @property
    def is_clear(self) -> bool:
        """The interval leaves 0 out, and rests on enough items to be believed."""
        interval = self.interval
        return interval is not None and not self.thin and not interval.low <= 0 <= interval.high


@dataclass(frozen=True, slots=True)
class StratumDifference:
    by: str
    value: str
    items: int
    headline: Difference
    fields: tuple[Difference, ...]
    """Only those with a cell that changed in this stratum."""


@dataclass(frozen=True, slots=True)
class ChangedCell:
    id: str
    field: str
    change: Change
    a: float | None
    b: float | None

    @property
    def is_regression(self) -> bool:
        return self.change in ("broken", "worse")


@dataclass(frozen=True, slots=True)
class Comparison:
    """B against A. Fields, strata and cells come worst regression first."""

    a: Standing
    b: Standing
    """Each over all the items that it has, and named as it was asked for."""
    signature: str
    items: int
    """Those that both sides have, over which all that follows is taken."""
    headline: Difference
    fields: tuple[Difference, ...]
    strata: tuple[StratumDifference, ...]
    cells: tuple[ChangedCell, ...]
    notes: tuple[str, ...]
    differing: tuple[str, ...] = ()
    """The items whose outputs differ: first those where no cell changed."""


_CHANGES: tuple[Change, ...] = ("broken", "worse", "better", "fixed")
_TIERS = ("gate", "credit", "noise", None)


@dataclass(frozen=True, slots=True)
class NamedSide:
    name: str
    evaluation: Evaluation


def compare(a: NamedSide, b: NamedSide, by: Sequence[str] = (), *, full: bool = True) -> Comparison:
    """`by` names meta keys to pair by, besides the dataset's strata.

    Unless it is `full`, it has no strata and its sides have no decision.
    """
    workspace = a.evaluation.workspace
    rubric = workspace.scorer.rubric
    standings = [
        standing_of(side.name, side.evaluation, by, strata=full, decided=full) for side in (a, b)
    ]
    for standing in standings:
        if standing.problem:
            raise InputError(standing.problem)
    ids = a.evaluation.cases.keys() & b.evaluation.cases.keys()
    if not ids:
        cause = f'"{a.name}" and "{b.name}" have no item in common'
        raise InputError(cause, "Run both in full, or with the same --limit and --seed.")
    first, second = ledger_of(a.evaluation, ids), ledger_of(b.evaluation, ids)
    changed = {
        id: list(_changes(rubric, entry, second.whole.entries[id]))
        for id, entry in first.whole.entries.items()
    }
    cells = [cell for cells in changed.values() for cell in cells]
    headline, fields = _differences(rubric, first.whole, second.whole, cells, rubric.fields)
    strata = []
    for keys in _groupings(workspace.strata, by) if full else ():
        for labels, items in first.groups(keys).items():
            within = [cell for id in items.entries for cell in changed[id]]
            names = {cell.field for cell in within}
            found = _differences(rubric, items, second.groups(keys)[labels], within, names)
            size = len(items.entries)
            strata.append(StratumDifference(",".join(keys), ",".join(labels), size, *found))
    place = {field.name: number for number, field in enumerate(fields)}
    cells.sort(key=lambda cell: (_CHANGES.index(cell.change), place[cell.field], _drop(cell)))
    tilted = tilt_notes(rubric, {a.name: first, b.name: second})
    return Comparison(
        standings[0],
        standings[1],
        workspace.signature,
        len(ids),
        headline,
        fields,
        tuple(sorted(strata, key=lambda s: (*_rank(s.headline), s.by, s.value))),
        tuple(cells),
        (*tilted, *_notes(standings, len(ids), len(workspace.items))),
        tuple(sorted(differing_ids(a.evaluation, b.evaluation), key=lambda id: bool(changed[id]))),
    )


def ledger_of(evaluation: Evaluation, ids: Collection[str]) -> Ledger:
    """Of these items alone."""
    entries = evaluation.ledger.whole.entries
    if len(ids) == len(entries):
        return evaluation.ledger
    ledger = Ledger()
    ledger.update([entry for id, entry in entries.items() if id in ids])
    return ledger


def _groupings(strata: Iterable[str], by: Sequence[str]) -> list[tuple[str, ...]]:
    return list(dict.fromkeys(filter(None, [*((key,) for key in strata), tuple(by)])))


def _changes(rubric: Rubric, a: Scored, b: Scored) -> Iterator[ChangedCell]:
    if a.tallies() == b.tallies():
        return
    before, after = ({cell.field: cell for cell in side.tallies()} for side in (a, b))
    for name in before | after:
        old, new = before.get(name), after.get(name)
        if name in rubric.fields and not rubric.is_hidden(name) and (change := _change(old, new)):
            scores = (cell.score if cell else None for cell in (old, new))
            yield ChangedCell(a.item.id, name, change, *scores)


def _change(old: Tally | None, new: Tally | None) -> Change | None:
    """A cell with no tally is rightly empty, so an invention breaks it."""
    was_wrong, is_wrong = (bool(c and c.counts.n > c.counts.exact) for c in (old, new))
    if was_wrong != is_wrong:
        return "broken" if is_wrong else "fixed"
    delta = round((new.score or 0.0) - (old.score or 0.0), 12) if old and new and is_wrong else 0
    return None if not delta else "worse" if delta < 0 else "better"


def _differences(
    rubric: Rubric, a: Slice, b: Slice, cells: Iterable[ChangedCell], names: Iterable[str]
) -> tuple[Difference, tuple[Difference, ...]]:
    counts: defaultdict[str | None, Counter[Change]] = defaultdict(Counter)
    for cell in cells:
        counts[cell.field][cell.change] += 1
        counts[None][cell.change] += rubric.fields[cell.field].tier != "noise"
    subjects = [None, *sorted(n for n in names if not rubric.is_hidden(n))]
    differing = set(subjects) if a.units.has_pages else _differing(rubric, a, b)
    drawn = [name for name in subjects if name is None or name in differing]
    metric = {name: "score" if name else rubric.shown_headline for name in subjects}
    found = paired_intervals(rubric, a, b, [(name, metric[name]) for name in drawn])
    intervals = dict(zip(drawn, found, strict=True))
    before, after = a.totals(), b.totals()
    headline, *fields = (
        Difference(
            name=rubric.shown_headline if name is None else name,
            tier=None if name is None else rubric.fields[name].tier,
            a=measure(rubric, before, name, metric[name]),
            b=measure(rubric, after, name, metric[name]),
            interval=intervals.get(name, Interval(0.0, 0.0)),
            fixed=counts[name]["fixed"],
            broken=counts[name]["broken"],
            n=max(side.get(ITEM if name is None else name, NOTHING).n for side in (before, after)),
        )
        for name in subjects
    )
    return _honest(headline), tuple(sorted(map(_honest, fields), key=_rank))


def _differing(rubric: Rubric, a: Slice, b: Slice) -> set[str]:
    """The fields that are worth resampling: any other differs by 0 in every resample."""
    names: set[str] = set()
    for id, entry in a.entries.items():
        for tally in set(entry.tallies()) ^ set(b.entries[id].tallies()):
            name: str | None = tally.field
            while name is not None and name in rubric.fields:
                names.add(name)
                name = rubric.fields[name].table
    return names


def _honest(difference: Difference) -> Difference:
    """Resampling one item always draws the same one, which would pass for certainty."""
    if difference.delta is None:
        return replace(difference, interval=None)
    if difference.n == 1 and difference.delta:
        return replace(difference, interval=Interval(-1.0, 1.0))
    return difference


def _rank(difference: Difference) -> tuple[object, ...]:
    """A field that only B invents has no delta, and is a regression all the same."""
    delta = difference.delta
    return (
        round(delta or 0.0, 12),
        difference.fixed - difference.broken,
        -difference.broken,
        delta is None,
        _TIERS.index(difference.tier),
        difference.name,
    )


def _drop(cell: ChangedCell) -> tuple[float, str]:
    old, new = (1.0 if score is None else score for score in (cell.a, cell.b))
    return new - old, cell.id


def _notes(standings: Sequence[Standing], paired: int, items: int) -> Iterator[str]:
    if paired < items:
        yield f"Paired on the {paired:,} of {items:,} items that both sides have."
    if any(standing.board and standing.board.unlabelled for standing in standings):
        yield LABELLED_ONLY
    for standing in standings:
        if standing.board and standing.board.provisional:
            yield standing.board.notes[0]
