"""A cell in full, as a reviewer or an export sees it. Rebuilt on demand, never stored."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from parseval_tui.jsonio import Json
from parseval_tui.model import Evidence, Renamed
from parseval_tui.tasks.judged_values import Sides
from parseval_tui.tasks.page_detail import PageDetail
from parseval_tui.tasks.tally import Human, Outcome


@dataclass(frozen=True, slots=True)
class CellLine:
    """A cell as one line of a list: cheap enough to make for every cell of a dataset."""

    id: str
    field: str
    score: float | None
    verdict: Outcome
    """With people's verdicts laid over it."""
    human: Human | None
    """The standing verdict on the cell; on a list or table, `reject` if any part has one."""
    failed: bool


@dataclass(frozen=True, slots=True)
class Part:
    """A list entry, a row, or one cell of a row, aligned gold against output."""

    field: str
    address: str
    """With `field`, what a verdict on this part names."""
    content: str
    """The hash that ties a verdict to these values."""
    status: Literal["matched", "moved", "missed", "invented", "duplicate"]
    gold: Json
    output: Json
    verdict: Outcome
    machine: Outcome
    human: Human | None
    reason: str
    parts: tuple["Part", ...] = ()
    """A row's cells, one for each column; for a list or table inside a row, its entries."""
    rows: tuple[Sides, ...] = ()
    """The rows that it lies in, outermost first, which a reject records."""


@dataclass(frozen=True, slots=True)
class Cell:
    id: str
    field: str
    type: str
    """A value type, `list`, `rows`, `column`, `page`, `judge` or `check`."""
    content: str
    document: str
    """The hashes that tie a verdict to these values, and to the document as it was shown."""
    gold: Json
    output: Json
    gold_normalised: str | None
    output_normalised: str | None
    score: float | None
    verdict: Outcome
    machine: Outcome
    human: Human | None
    reason: str
    """Why it is wrong, in a few words: the error of a failed item, or the judge's reason."""
    failed: bool
    """The item failed or abstained, so this cell cannot be accepted."""
    file: Path | None
    page: int | None
    gold_evidence: Evidence | None = None
    output_evidence: Evidence | None = None
    parts: tuple[Part, ...] = ()
    """A list's entries, a table's rows, or a column's cell in each row."""
    detail: PageDetail | None = None
    """The matched blocks of a page, in the markdown task."""
    row_keys: str = ""
    """Of a table or column: the keys that name its rows, which a verdict records."""
    renamed: Renamed | None = None
    """The item's verdicts that were given under other keys, or on other spellings."""
    table: Sides | None = None
    """Of a column: its outermost table, which a reject records."""
    lacks_gold: bool = False
    """It is unlabelled, or all that is known is that some values are wrong."""
    cause: str = ""
    """Where a check states it: one of those that `explain` names."""
    numbers_reason: str = ""
    """In the console, of a judged page: how its numbers differ from the page's own text."""
