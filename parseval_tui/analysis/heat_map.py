"""A scoreboard as a grid of fields by strata, for the console and the HTML report."""

from dataclasses import dataclass

from parseval_tui.config.schema import Tier
from parseval_tui.errors import InputError, suggest
from parseval_tui.scoreboard.display import on_screen
from parseval_tui.scoreboard.results import FieldScore, Scoreboard, Stratum
from parseval_tui.stats.wilson import Interval

_STEPS = (1 - 1e-12, 0.95, 0.85, 0.7, 0.5)
HEAT_LEGEND = ("1", "0.95 or more", "0.85 or more", "0.7 or more", "0.5 or more", "below 0.5")
"""The scores that each `Spot.heat` stands for."""


@dataclass(frozen=True, slots=True)
class Spot:
    score: float | None
    n: int
    wrong: int
    interval: Interval | None = None

    @property
    def heat(self) -> int | None:
        """From 0 for a perfect score to 5. Finer near 1, where lines are drawn."""
        score = self.score
        return None if score is None else sum(round(score, 13) < step for step in _STEPS)


@dataclass(frozen=True, slots=True)
class HeatColumn:
    value: str
    values: tuple[str, ...]
    """One for each key of a cross-tab."""
    items: int
    thin: bool
    headline: Spot
    """Its `n` counts items, and its `wrong` cells."""


@dataclass(frozen=True, slots=True)
class HeatRow:
    field: str
    tier: Tier
    whole: Spot
    spots: tuple[Spot, ...]
    """One for each column."""


@dataclass(frozen=True, slots=True)
class HeatMap:
    """Columns come worst first; rows by their worst spot, with noise fields last."""

    by: str
    headline: str
    columns: tuple[HeatColumn, ...]
    rows: tuple[HeatRow, ...]


def heat_keys(board: Scoreboard) -> tuple[str, ...]:
    """What `heat_map` takes as `by`."""
    return tuple(sorted({stratum.by for stratum in board.strata}))


def heat_map(board: Scoreboard, by: str) -> HeatMap:
    board = on_screen(board)
    strata = [stratum for stratum in board.strata if stratum.by == by]
    if not strata:
        raise InputError(f'there are no strata by "{by}"', suggest(by, heat_keys(board)))
    scores = [{field.name: field for field in stratum.fields} for stratum in strata]
    rows = [
        HeatRow(f.name, f.tier, _spot(f), tuple(_spot(each.get(f.name)) for each in scores))
        for f in board.fields
    ]
    return HeatMap(by, board.headline, tuple(map(_column, strata)), tuple(sorted(rows, key=_rank)))


def _spot(field: FieldScore | None) -> Spot:
    return Spot(field.score, field.n, field.wrong, field.interval) if field else Spot(None, 0, 0)


def _column(stratum: Stratum) -> HeatColumn:
    wrong = sum(field.wrong for field in stratum.fields)
    headline = Spot(stratum.metrics["score"], stratum.items, wrong, stratum.interval)
    return HeatColumn(stratum.value, stratum.values, stratum.items, stratum.thin, headline)


def _rank(row: HeatRow) -> tuple[bool, float]:
    known = (round(spot.score, 12) for spot in row.spots if spot.score is not None)
    return row.tier == "noise", min(known, default=2.0)
