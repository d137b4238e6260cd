"""What comparing pipelines yields: plain results, safe to send between processes."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from parseval_tui.config.schema import Tier
from parseval_tui.gate.decision import Decision
from parseval_tui.scoreboard.costs import Costs
from parseval_tui.scoreboard.results import THIN_BELOW, Scoreboard
from parseval_tui.stats.wilson import Interval

Change: TypeAlias = Literal["broken", "worse", "better", "fixed"]
"""`worse` and `better` are cells that are wrong on both sides, with another score."""


@dataclass(frozen=True, slots=True)
class Standing:
    """One pipeline among all. With nothing to score, it has only its `problem`."""

    pipeline: str
    board: Scoreboard | None = None
    decision: Decision | None = None
    costs: Costs | None = None
    problem: str = ""


@dataclass(frozen=True, slots=True)
class FieldRow:
    name: str
    tier: Tier
    scores: tuple[float | None, ...]
    """One for each standing."""


@dataclass(frozen=True, slots=True)
class Overview:
    """All pipelines in one table, with the field that is worst in any of them first."""

    headline: str
    signature: str
    standings: tuple[Standing, ...]
    fields: tuple[FieldRow, ...]
    notes: tuple[str, ...] = ()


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
