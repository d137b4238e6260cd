"""Names the stratum that a cause is concentrated in, where that is no accident."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from parseval_tui.scoreboard.ledger import Scored, document_of
from parseval_tui.stats.concentration import chance_of_at_least

_RISK = 0.04
"""That any stratum at all is named, where errors fall at random."""
_NEED_NO_GOLD = ("invented", "failed")
"""An item can have these causes though it has no cell in the field."""


@dataclass(frozen=True, slots=True)
class Concentration:
    by: str
    value: str
    cells: int
    """Those of the cause that lie in this stratum."""


class StratumFinder:
    """Counts documents, as the pages of one go wrong together."""

    def __init__(self, entries: Mapping[str, Scored], keys: Sequence[str], causes: int) -> None:
        """`causes` is how many will be asked about: the more tries, the more proof is needed."""
        self._entries = entries if keys else {}
        self._strata = {
            id: [(key, value) for key in keys for value in entry.item.strata(key)]
            for id, entry in self._entries.items()
        }
        tries = causes * len({stratum for strata in self._strata.values() for stratum in strata})
        self._risk = _RISK / max(tries, 1)
        self._documents = {id: document_of(entry.item) for id, entry in self._entries.items()}
        self._having: defaultdict[str, list[str]] = defaultdict(list)
        for id, entry in self._entries.items():
            for cell in entry.reviewed.shown:
                if cell.counts.n:
                    self._having[cell.field].append(id)
        self._sizes: dict[str | None, tuple[int, Counter[tuple[str, str]]]] = {}

    def of(self, field: str, cause: str, ids: Collection[str]) -> Concentration | None:
        if len(ids) < 2 or not self._entries:
            return None
        among = None if cause in _NEED_NO_GOLD else field
        if among not in self._sizes:
            self._sizes[among] = self._count(self._having[among] if among else self._entries)
        (whole, parts), (drawn, hits) = self._sizes[among], self._count(ids)
        chances = [
            (chance_of_at_least(count, drawn, parts[stratum], whole), stratum)
            for stratum, count in hits.items()
            if count * whole > drawn * parts[stratum]
        ]
        if not chances or min(chances)[0] > self._risk:
            return None
        stratum = min(chances)[1]
        return Concentration(*stratum, sum(stratum in self._strata[id] for id in ids))

    def _count(self, ids: Collection[str]) -> tuple[int, Counter[tuple[str, str]]]:
        """The documents of these items: in all, and in each stratum."""
        documents = self._documents
        pairs = {(stratum, documents[id]) for id in ids for stratum in self._strata[id]}
        return len({documents[id] for id in ids}), Counter(stratum for stratum, _ in pairs)
