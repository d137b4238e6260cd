"""How much a pipeline differs from itself between repeats: plain results."""

import statistics
from dataclasses import dataclass

from parseval_tui.config.schema import Tier
from parseval_tui.jsonio import Json
from parseval_tui.scoring.tally import Outcome


@dataclass(frozen=True, slots=True)
class ScoreSpread:
    name: str
    tier: Tier | None
    """None for the headline."""
    scores: tuple[float | None, ...]
    """One for each repeat."""
    changing: int
    """Cells that are not the same in every repeat."""

    @property
    def mean(self) -> float | None:
        return statistics.fmean(self._known) if self._known else None

    @property
    def deviation(self) -> float | None:
        """The sample standard deviation."""
        return statistics.stdev(self._known) if len(self._known) > 1 else None

    @property
    def low(self) -> float | None:
        return min(self._known, default=None)

    @property
    def high(self) -> float | None:
        return max(self._known, default=None)

    @property
    def _known(self) -> list[float]:
        return [score for score in self.scores if score is not None]


@dataclass(frozen=True, slots=True)
class ChangingCell:
    """`verdicts`, `scores` and `outputs` have an entry for each repeat."""

    id: str
    field: str
    verdicts: tuple[Outcome, ...]
    scores: tuple[float | None, ...]
    outputs: tuple[Json, ...]


@dataclass(frozen=True, slots=True)
class Spread:
    pipeline: str
    run: int
    signature: str
    repeats: int
    items: int
    """The sample size: the items that every repeat has."""
    failed: tuple[int, ...]
    """Failed items in each repeat."""
    headline: ScoreSpread
    fields: tuple[ScoreSpread, ...]
    """Widest first."""
    cells: tuple[ChangingCell, ...]
    notes: tuple[str, ...]
