"""The nouns that every layer shares: items, outputs, judge replies and verdicts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Literal, TypeAlias

from parseval_tui.jsonio import Json, dumps

Task: TypeAlias = Literal["fields", "markdown", "judge"]
"""For programs' annotations. What gates.toml accepts is decided by the table of tasks."""
Action: TypeAlias = Literal[
    "accept",
    "reject",
    "clear",
    "correct",
    "gold-wrong",
    "unresolved",
    "withdraw",
    "pin",
    "unpin",
    "note",
    "seen",
    "forfeit",
    "label",
    "label-none",
    "label-unresolved",
    "unlabel",
]
"""`accept` and `reject` change a cell's score, and a label gives it its gold. `review.actions` says
what the others do."""
DoubtCode: TypeAlias = Literal[
    "stale-outputs",
    "draft-gold",
    "own-gold",
    "orphaned",
    "rerolled",
    "unguarded",
    "reversed",
    "unused-judge",
    "lenient-rules",
    "left-out",
    "leakage",
    "gold-disputed",
    "no-text-layer",
    "misnamed-baseline",
    "unused-assertions",
]
Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right, bottom from the page's top left: points for a PDF, pixels for an image.

A box whose four values are all at most 1 is in shares of the page's width and height.
"""

KeyPath: TypeAlias = tuple[str, ...]
"""A dotted name, after those of the tables that it is a column of."""

NO_STRATUM = "(none)"
NOTHING_REPLACED = "none"
UNRESOLVED = "$unresolved"
ABSTAINED = "$abstained"


def enclosing(boxes: Iterable[Sequence[float]]) -> Box:
    """The smallest box that holds them all."""
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


@dataclass(frozen=True, slots=True)
class Doubt:
    """A reason why a SHIP might not mean what it says. `gate.doubts` has the table of them."""

    code: DoubtCode
    text: str
    """What was found. In a decision, the remedy follows it."""
    remedy: str = ""
    """Where the table's would not fit."""
    blocks: bool = False
    """It turns SHIP into CANNOT DECIDE. The gate sets this and `allowed`."""
    allowed: bool = False
    """`[gate] allow` waives it."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """Where on the document a value is said to stand."""

    page: int | None = None
    box: Box | None = None
    quote: str | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """A document, or one page of it."""

    id: str
    gold: Json = None
    """A record (fields); a string or an OmniDocBench page entry (markdown); None (judge)."""
    file: Path | None = None
    """Absolute. It may not exist."""
    page: int | None = None
    meta: Mapping[str, Json] = field(default_factory=dict)
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    source: Path | None = None
    """The file that this item was read from and, below, its line there: the place of an error."""
    line: int | None = None
    ruled_out: Mapping[str, tuple[Json, ...]] | None = None
    """By unlabelled field: the document has a value, and it is none of these."""

    def strata(self, key: str) -> tuple[str, ...]:
        """The item's strata under one meta key: several where the value is a list."""
        value = self.meta.get(key)
        if not isinstance(value, list):
            return (stratum_label(value),)
        return tuple(dict.fromkeys(map(stratum_label, value))) or (NO_STRATUM,)


def stratum_label(value: Json) -> str:
    """One name for a meta value, however JSON, TOML or a spreadsheet spelled it."""
    if isinstance(value, str):
        label = value.strip()
        return label.lower() if label.lower() in ("true", "false") else label or NO_STRATUM
    if isinstance(value, Decimal | float):
        return str(value).removesuffix(".0")
    return NO_STRATUM if value is None else dumps(value)


@dataclass(frozen=True, slots=True)
class Dataset:
    task: str
    items: tuple[Item, ...]
    checksum: str
    """Of ids, gold and meta, so the same data saved another way has the same one."""
    annotated: bool = False
    """The gold is OmniDocBench's JSON."""
    notes: tuple[str, ...] = ()
    """What its reader passed over."""
    has_unlabelled: bool = False
    """A key that an item's gold lacks is a cell with no gold yet."""
    output_keys: frozenset[KeyPath] = frozenset()
    """These are then fields too. Only scorers get them: a prompt must not depend on outputs."""


@dataclass(frozen=True, slots=True)
class Output:
    """What a pipeline gave for one item. It is failed when `error` is set."""

    id: str
    value: Json = None
    """A record in the fields task, a markdown string in the others."""
    error: str | None = None
    latency_s: float | None = None
    cost_usd: float | None = None
    confidence: float | None = None
    abstained: bool = False
    abstained_fields: frozenset[str] = frozenset()
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    cached: bool = False
    """It was answered from a cache, so its latency says nothing about the pipeline."""
    confidences: Mapping[str, float] = field(default_factory=dict)
    """By field. A column has the least of its rows."""
    repeats: tuple[str, ...] = ()
    """Further tries at the same page. An assertion passes if it does on most of them all."""

    def confidence_in(self, name: str) -> float | None:
        """Of a table, the least of its columns."""
        if name in self.confidences:
            return self.confidences[name]
        below = (each for key, each in self.confidences.items() if key.startswith(f"{name}."))
        return min(below, default=None)


@dataclass(frozen=True, slots=True)
class CriterionVerdict:
    name: str
    is_met: bool | None
    """None where the judge could not tell."""
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Judgement:
    """The judge's reply on one output."""

    accurate: bool | None
    """None when the page is unjudged: the judge failed on it or called it invalid."""
    reason: str = ""
    criteria: tuple[CriterionVerdict, ...] = ()


EMPTY_OUTPUT = Judgement(False, "The output is empty, and the page is not blank.")


@dataclass(frozen=True, slots=True)
class Outputs:
    """All that one pipeline has given for a dataset, and whether the gate may rely on it."""

    by_id: Mapping[str, Output]
    """An item that is neither here nor untried has failed."""
    judgements: Mapping[str, Judgement] = field(default_factory=dict)
    """By item id. A tried page that has none is unjudged."""
    untried: frozenset[str] = frozenset()
    """Items that no run has reached yet (in the judge task: or not yet put to the judge)."""
    selection: frozenset[str] | None = None
    """The items of the latest run, where it was asked for only some."""
    outdated: str | None = None
    """What has changed since the outputs here were made."""
    warnings: tuple[str, ...] = ()
    held_back: Mapping[str, str] = field(default_factory=dict)
    """Those of `untried` that the pipeline has finished with, each with what it still waits for."""
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True, slots=True)
class Verdict:
    """One person's word on a cell, or on a part of it. Never edited: a later one replaces it."""

    id: str
    field: str
    part: str
    """A row or list entry by key or content; empty for the whole cell."""
    action: Action
    document: str
    """A hash of the document's bytes and the page; empty where there was no document."""
    content: str
    """A hash of the gold and output values that were judged."""
    author: str
    time: str
    """ISO 8601 in UTC with microseconds, so that text order is time order."""
    note: str = ""
    category: str = ""
    blind: bool = False
    seconds: float | None = None
    """How long the reviewer looked at the cell."""
    value: str = ""
    """Of a correction or label: what the gold should be, as JSON."""
    row_keys: str = ""
    """Of a verdict on a row or column: each table's `key` when it was given, as JSON."""
    judged: str = ""
    """Of a reject or pin: what it was given on, as `scoring.judged` writes it."""
    replaces: str = ""
    """The times of the verdicts that it replaces, which its author could see, with spaces between;
    or `NOTHING_REPLACED`. Empty on one from release 0.2."""


Renamed: TypeAlias = Mapping[Verdict, Verdict | None]
"""Verdicts given under another `key`, and rejects of another spelling or copy of the document, as
they read now. None: it has lapsed."""
