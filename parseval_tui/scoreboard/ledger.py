"""Running totals over items and strata. Changing one item costs the same at any size."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, product
from typing import Literal, TypeAlias

import msgspec

from parseval_tui.jsonio import Json
from parseval_tui.model import Item, Output, stratum_label
from parseval_tui.scoreboard.metrics import Totals
from parseval_tui.tasks.tally import (
    ANY,
    NOTHING,
    ONE,
    Counts,
    ItemScore,
    Tally,
    item_tally,
    tally,
    total,
)

Holders: TypeAlias = dict[str, dict[Tally, list[int]]]
"""By field, each of its tallies with the number of the document of every item that has it."""


def document_of(item: Item) -> str:
    """Where the file is not at hand, as in a fresh checkout, an id like `report:3` still tells."""
    if item.file is not None:
        return str(item.file)
    name, _, page = item.id.rpartition(":")
    return name if name and page.isdecimal() else item.id


class Units:
    """The documents of some items, numbered in the order of the ids, so alike on any machine."""

    def __init__(self, items: Iterable[Item]) -> None:
        numbers: dict[str, int] = {}
        self.numbers = {
            item.id: numbers.setdefault(document_of(item), len(numbers))
            for item in sorted(items, key=lambda item: item.id)
        }
        self.documents = len(numbers)

    @property
    def has_pages(self) -> bool:
        """Some document is more than one item."""
        return self.documents < len(self.numbers)

    def holders(self, tallies: Iterable[tuple[str, Iterable[Tally]]]) -> Holders:
        """Given each item's id and tallies."""
        documents: defaultdict[Tally, list[int]] = defaultdict(list)
        for id, cells in tallies:
            number = self.numbers[id]
            for cell in cells:
                documents[cell].append(number)
        holders: Holders = {}
        for cell, numbers in documents.items():
            holders.setdefault(cell.field, {})[cell] = numbers
        return holders


Scenario: TypeAlias = Literal["shown", "best", "worst", "ideal"]
"""As in `ItemScore`. `ideal` takes both open cells and failed items as right."""
Where: TypeAlias = tuple[tuple[str, frozenset[str]], ...]
"""Meta keys, each with the strata that an item may be in."""

_SCENARIOS: tuple[Scenario, ...] = ("shown", "best", "worst", "ideal")
_INVENTED = Counts(n=1, fp=ONE, invented=1, failed=1)
_AS_ITS_GOLD = Counts(unlabelled=1, offered=1, offered_values=ANY)


class Scored(msgspec.Struct, frozen=True):
    item: Item
    output: Output
    machine: ItemScore
    reviewed: ItemScore
    """The same object as `machine` where no verdict stands."""

    def tallies(self, scenario: Scenario = "shown", machine: bool = False) -> tuple[Tally, ...]:
        score = self.machine if machine else self.reviewed
        if scenario == "ideal":
            return _as_if_right(score.shown) if score.error else score.best or score.shown
        return getattr(score, scenario) or score.shown


def _as_if_right(missed: tuple[Tally, ...]) -> tuple[Tally, ...]:
    """A failed item's tallies, had its output been its gold."""
    return (
        *(
            tally(t.field, "right", 1.0, Counts(1, 1, ONE, t.counts.fn, right=t.counts.fn // ONE))
            for t in missed
            if t.score is not None and not t.counts.unmeasured
        ),
        *(
            tally(t.field, "unlabelled", None, _AS_ITS_GOLD)
            for t in missed
            if t.counts.unlabelled or t.counts.unmeasured
        ),
        item_tally(True, False),
    )


def where_of(meta: Mapping[str, Json]) -> Where:
    """From the `where` of gates.toml, in which a list of values means any of them."""
    return tuple(
        (key, frozenset(map(stratum_label, value if isinstance(value, list) else [value])))
        for key, value in sorted(meta.items())
    )


def is_within(item: Item, where: Where) -> bool:
    return not any(labels.isdisjoint(item.strata(key)) for key, labels in where)


class Slice:
    """Some items and their totals, under each scenario, with and without verdicts."""

    def __init__(self) -> None:
        self.entries: dict[str, Scored] = {}
        self.cells: Counter[Tally] = Counter()
        """How many of each there are, as people are shown them. Some counts are 0."""
        self._base: dict[str, Counts] = {}
        # Few items differ between the views, so each view is kept as its difference from the base.
        self._differences: defaultdict[tuple[Scenario, bool], dict[str, Counts]] = defaultdict(dict)
        self._units: Units | None = None
        self._holders: dict[tuple[Scenario, bool], Holders] = {}

    @property
    def units(self) -> Units:
        if self._units is None:
            self._units = Units(entry.item for entry in self.entries.values())
        return self._units

    def holders(self, scenario: Scenario = "shown", machine: bool = False) -> Holders:
        """Kept until an item changes, so that a bound on one field reads no other's cells."""
        if (scenario, machine) not in self._holders:
            tallies = ((id, entry.tallies(scenario, machine)) for id, entry in self.entries.items())
            self._holders[scenario, machine] = self.units.holders(tallies)
        return self._holders[scenario, machine]

    def totals(self, scenario: Scenario = "shown", machine: bool = False) -> Totals:
        difference = self._differences.get((scenario, machine))
        if not difference:
            return self._base
        base = self._base
        return base | {name: total((base.get(name, NOTHING), d)) for name, d in difference.items()}

    def change(self, removed: Collection[Scored], added: Collection[Scored]) -> None:
        self._units, self._holders = None, {}
        replacing = {entry.item.id: entry for entry in added}
        for id in {entry.item.id for entry in removed} - replacing.keys():
            del self.entries[id]
        self.entries.update(replacing)
        change = Counter(chain.from_iterable(entry.machine.shown for entry in added))
        change.subtract(Counter(chain.from_iterable(entry.machine.shown for entry in removed)))
        _add(self._base, change)
        self.cells.update(change)
        unusual = [
            (entry, sign)
            for entries, sign in ((removed, -1), (added, 1))
            for entry in entries
            if entry.reviewed is not entry.machine or entry.machine.best or entry.machine.worst
        ]
        for view in product(_SCENARIOS, (False, True)) if unusual else ():
            change = Counter()
            for entry, sign in unusual:
                if (tallies := entry.tallies(*view)) is not entry.machine.shown:
                    (change.update if sign > 0 else change.subtract)(tallies)
                    (change.subtract if sign > 0 else change.update)(entry.machine.shown)
            _add(self._differences[view], change)
            if view == ("shown", False):
                self.cells.update(change)


def _add(totals: dict[str, Counts], change: Mapping[Tally, int]) -> None:
    terms: defaultdict[str, list[Sequence[int]]] = defaultdict(list)
    for cell, times in change.items():
        if times:
            counts = cell.counts
            terms[cell.field].append(counts if times == 1 else [n * times for n in counts])
    for name, summands in terms.items():
        totals[name] = total((totals.get(name, NOTHING), *summands))


class Ledger:
    """Every scored item of one pipeline. A grouping, once asked for, is kept up to date."""

    def __init__(self) -> None:
        self.whole = Slice()
        self.remarkable: dict[str, Scored] = {}
        """The few items with more to tell than counts, so that no summary reads them all."""
        self.changed: list[str] = []
        """The id of each item that was ever added, replaced or dropped, for those who follow."""
        self._groupings: dict[tuple[tuple[str, ...], Where], dict[tuple[str, ...], Slice]] = {}
        self._failed: dict[str, Scored] = {}
        """As they were given. In the totals they also invent the fields of `_invented`."""
        self._invented: list[str] = []

    def update(self, scored: Collection[Scored], dropped: Collection[str] = ()) -> None:
        """Add or replace some items and take others out."""
        self._change(scored, dropped)
        for id in chain(dropped, (entry.item.id for entry in scored)) if self._failed else ():
            self._failed.pop(id, None)
        failed = {entry.item.id: entry for entry in scored if entry.machine.worst}
        self._failed |= failed
        if self._failed:
            totals = self.whole.totals(machine=True)
            invented = sorted(name for name, counts in totals.items() if counts.invented)
            if invented != self._invented:
                self._invented, failed = invented, self._failed
            self._change([_also_inventing(entry, invented) for entry in failed.values()], ())

    def _change(self, scored: Collection[Scored], dropped: Iterable[str]) -> None:
        entries = self.whole.entries
        ids = [*dropped, *(entry.item.id for entry in scored)]
        self.changed += ids
        removed = [entries[id] for id in ids if id in entries]
        self.whole.change(removed, scored)
        for entry in removed:
            self.remarkable.pop(entry.item.id, None)
        self.remarkable.update((entry.item.id, entry) for entry in scored if _is_remarkable(entry))
        for (by, where), groups in self._groupings.items():
            _regroup(groups, by, where, removed, scored)

    def groups(self, by: Sequence[str], where: Where = ()) -> Mapping[tuple[str, ...], Slice]:
        """The items within `where`, by their strata under each key of `by`."""
        if not by and not where:
            return {(): self.whole}
        key = tuple(by), where
        if key not in self._groupings:
            self._groupings[key] = {}
            _regroup(self._groupings[key], *key, (), self.whole.entries.values())
        return self._groupings[key]

    def within(self, where: Where) -> Slice:
        return self.groups((), where).get(()) or Slice()


def _also_inventing(failed: Scored, fields: Iterable[str]) -> Scored:
    """What the pipeline invents on other items, it might have invented on this one."""
    *cells, whole = failed.tallies("worst")
    held = {cell.field for cell in cells}
    more = [tally(name, "wrong", 0.0, _INVENTED) for name in fields if name not in held]
    if not more:
        return failed
    score = msgspec.structs.replace(failed.machine, worst=(*cells, *more, whole))
    return Scored(failed.item, failed.output, score, score)


def _is_remarkable(entry: Scored) -> bool:
    score = entry.machine
    has_no_cell = len(score.shown) == 1
    said = score.error or score.ambiguities or score.unscored_keys or entry.reviewed.reviewed
    return has_no_cell or bool(said)


def _regroup(
    groups: dict[tuple[str, ...], Slice],
    by: tuple[str, ...],
    where: Where,
    removed: Iterable[Scored],
    added: Iterable[Scored],
) -> None:
    changes: defaultdict[tuple[str, ...], tuple[list[Scored], list[Scored]]]
    changes = defaultdict(lambda: ([], []))
    for side, entries in enumerate((removed, added)):
        for entry in entries:
            if not where or is_within(entry.item, where):
                for labels in product(*map(entry.item.strata, by)):
                    changes[labels][side].append(entry)
    for labels, change in changes.items():
        groups.setdefault(labels, Slice()).change(*change)
        if not groups[labels].entries:
            del groups[labels]
