"""The items of one clause and stratum in the sample's order, and the two wagers on them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from math import fsum
from typing import NamedTuple

from parseval_tui.scoreboard.ledger import Ledger
from parseval_tui.stats.betting import Wager

_ROUNDING = 1e-9


class Worth(NamedTuple):
    """An item's value from 0 to 1. A clause holds when the mean of them reaches its threshold."""

    lowest: float
    highest: float
    """These two are for holding, so failed items and open cells are at their worst."""
    kind_lowest: float
    kind_highest: float
    """These two are for failing, so they are as scored, with open cells right."""
    shown: float = 0.0

    @property
    def is_known(self) -> bool:
        return self.lowest == self.highest and self.kind_lowest == self.kind_highest


UNKNOWN = Worth(0.0, 1.0, 0.0, 1.0)


class Population:
    """Follows its ledgers, at a cost that depends on what has changed and not on its size."""

    def __init__(
        self,
        order: Sequence[str],
        worth_of: Callable[[str], Worth | None],
        ledgers: Sequence[Ledger],
        total_needed: Callable[[int], float],
    ) -> None:
        """An item whose worth is None is not in it. `total_needed` takes the number that are."""
        self._order, self._worth_of, self._total_needed = order, worth_of, total_needed
        self._read = {ledger: len(ledger.changed) for ledger in ledgers}
        self._worths = {id: worth_of(id) for id in order}
        self._arrange()

    def _arrange(self) -> None:
        self.worths = {id: worth for id in self._order if (worth := self._worths[id]) is not None}
        self.ids = list(self.worths)
        self.counts = Counter(self.worths.values())
        self.needed = self._total_needed(len(self.ids))
        self._places = {id: place for place, id in enumerate(self.ids)}
        self._restart()

    def _restart(self) -> None:
        self.sampled = 0
        """The length of the unbroken start of known items, as of the last `wagers`."""
        self.seen: Counter[Worth] = Counter()
        self._wagers: tuple[Wager, Wager] | None = None

    def follow(self) -> None:
        for ledger, read in self._read.items():
            for id in ledger.changed[read:]:
                if id in self._worths and (worth := self._worth_of(id)) != self._worths[id]:
                    self._change(id, worth)
            self._read[ledger] = len(ledger.changed)

    def _change(self, id: str, worth: Worth | None) -> None:
        old, self._worths[id] = self._worths[id], worth
        if old is None or worth is None:
            self._arrange()
            return
        self.worths[id] = worth
        self.counts[worth] += 1
        self.counts -= Counter([old])
        if self._places[id] < self.sampled:
            self._restart()

    @property
    def known(self) -> Counter[Worth]:
        return Counter({worth: times for worth, times in self.counts.items() if worth.is_known})

    @property
    def unknown(self) -> int:
        return len(self.ids) - self.known.total()

    def reaches(self, value: Callable[[Worth], float]) -> bool:
        """Whether the clause would hold, were each item worth this."""
        total = fsum(value(worth) * times for worth, times in self.counts.items())
        return total >= self.needed - _ROUNDING

    def wagers(self, risk: float, tests: int) -> tuple[Wager, Wager]:
        """That the clause holds, and that it fails. Any one of the gate's tests can fail it."""
        size = len(self.ids)
        if self._wagers is None:
            mean = self.needed / size
            self._wagers = Wager(size, mean, 1 / risk), Wager(size, 1 - mean, tests / risk)
        holding, failing = self._wagers
        while self.sampled < size and (worth := self.worths[self.ids[self.sampled]]).is_known:
            holding.add(worth.lowest)
            failing.add(1 - worth.kind_highest)
            self.seen[worth] += 1
            self.sampled += 1
        return self._wagers

    def sample(self) -> list[str]:
        """The longest unbroken start of known items."""
        rest = takewhile(lambda id: self.worths[id].is_known, self.ids[self.sampled :])
        return [*self.ids[: self.sampled], *rest]

    def waiting(self) -> Iterator[str]:
        """The items that are not known yet, in order."""
        for place in range(self.sampled, len(self.ids)):
            if not self.worths[self.ids[place]].is_known:
                yield self.ids[place]
