"""What scoring a page yields: its scores, and the pairs of blocks that they came from."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from parseval_tui.model import Box

FIELDS = ("text_block", "display_formula", "table", "reading_order", "table_teds", "numbers")

Rules: TypeAlias = Literal["strict", "omnidocbench"]
Status: TypeAlias = Literal["matched", "missed", "invented"]


@dataclass(frozen=True, slots=True)
class Text:
    """One side of a pair."""

    raw: str
    normalised: str
    """What was compared."""


@dataclass(frozen=True, slots=True)
class BlockPair:
    """Text or a formula on both sides. A missed one has no output, an invented one no gold."""

    gold: Text | None
    output: Text | None
    score: float
    box: Box | None = None

    @property
    def status(self) -> Status:
        return _status(self.gold, self.output)


@dataclass(frozen=True, slots=True)
class GridCell:
    """A table cell. `row` and `column` count from 0 and allow for the merged cells before it."""

    text: str
    row: int
    column: int
    rowspan: int = 1
    colspan: int = 1
    wrong: bool = False


@dataclass(frozen=True, slots=True)
class Grid:
    raw: str
    rows: tuple[tuple[GridCell, ...], ...]


@dataclass(frozen=True, slots=True)
class TablePair:
    gold: Grid | None
    output: Grid | None
    score: float
    teds: float
    box: Box | None = None

    @property
    def status(self) -> Status:
        return _status(self.gold, self.output)


@dataclass(frozen=True, slots=True)
class OrderEntry:
    number: int
    """The block's place in the gold's order, from 1."""
    text: str
    box: Box | None = None


@dataclass(frozen=True, slots=True)
class ReadingOrder:
    """The gold's blocks in the order that each side has them. Missed ones are not in `output`."""

    gold: tuple[OrderEntry, ...] = ()
    output: tuple[OrderEntry, ...] = ()


@dataclass(frozen=True, slots=True)
class Numbers:
    matched: int = 0
    missed: tuple[str, ...] = ()
    invented: tuple[str, ...] = ()

    @property
    def f1(self) -> float | None:
        total = 2 * self.matched + len(self.missed) + len(self.invented)
        return 2 * self.matched / total if total else None


@dataclass(frozen=True, slots=True)
class PageDetail:
    """From `explain_page`, the pairs of each kind come worst first."""

    scores: dict[str, float]
    text: tuple[BlockPair, ...]
    formulas: tuple[BlockPair, ...]
    tables: tuple[TablePair, ...]
    order: ReadingOrder
    numbers: Numbers
    against: Literal["gold", "page"] = "gold"
    """With no gold, the page's own text stands in its place."""

    @property
    def in_gold(self) -> frozenset[str]:
        """The scored fields of which the gold has something. The others were invented."""
        has_table = any(pair.gold for pair in self.tables)
        has = {
            "text_block": any(pair.gold for pair in self.text),
            "display_formula": any(pair.gold for pair in self.formulas),
            "table": has_table,
            "table_teds": has_table,
            "reading_order": self.order.gold,
            "numbers": self.numbers.matched or self.numbers.missed,
        }
        return frozenset(field for field in self.scores if has[field])


def _status(gold: object, output: object) -> Status:
    if gold is None:
        return "invented"
    return "missed" if output is None else "matched"
