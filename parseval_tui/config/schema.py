"""The tables of gates.toml that describe the data, its scoring and the gate."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Literal, TypeAlias

from parseval_tui.config.keys import key
from parseval_tui.config.pipelines import FeatureSettings, JudgeSettings, Pipeline, VendorName
from parseval_tui.config.places import Places
from parseval_tui.config.wildcards import matching
from parseval_tui.errors import ConfigError, suggest
from parseval_tui.jsonio import Json
from parseval_tui.model import DoubtCode

ValueType: TypeAlias = Literal["text", "id", "number", "money", "date", "bool"]
FieldType: TypeAlias = Literal["text", "id", "number", "money", "date", "bool", "list", "rows"]
"""For programs' annotations. What gates.toml accepts is decided by the table of field types."""
Tier: TypeAlias = Literal["gate", "credit", "noise"]
Lens: TypeAlias = Literal["f1", "precision", "recall", "exact", "row_f1"]

CHECK = "check:"
"""With a rule's name appended, its field."""


@dataclass(frozen=True, slots=True, kw_only=True)
class DatasetSettings:
    path: Path = key("The gold, as a file or a folder. Or a folder of documents.")
    files: Path | None = key("A folder that holds each item's document as `<id>.<ext>`.", None)
    task: str | None = key("What is scored. Left out, it is inferred from the gold.", None)
    strata: tuple[str, ...] = key("Keys of an item's meta to break scores down by.", ())
    meta: Path | None = key("A table of further meta, joined by id.", None)
    splits: Path | None = key("The file that `split` writes. Default: `splits.jsonl`.", None)
    id_key: str | None = key("The key or column that holds the id, if not `id`.", None)
    record_key: str | None = key("The key that holds the record, if not `gold`.", None)
    format: VendorName | None = key("Whose export the gold is.", None)
    locale: str | None = key("Settles `1,234` and `03/04/2024`, for example `en_US`.", None)
    locale_key: str | None = key("A meta key that holds each item's locale.", None)
    absent: Literal["error", "null", "unlabelled"] = key(
        "What it means when an item's gold lacks a declared field.", "error"
    )
    null_values: tuple[str, ...] = key("Spellings of “not on the document”, in any case.", ())
    scoring: Literal["strict", "omnidocbench"] | None = key(
        "The rule set for pages: `omnidocbench` for its JSON, otherwise `strict`.", None
    )
    assertions: Path | None = key("Facts about pages: a `.jsonl` file, or a folder of them.", None)
    assertion_rules: Literal["strict", "olmocr"] = key(
        "How assertions are tried: `olmocr` gives that benchmark's verdicts.", "strict"
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class FieldRule:
    type: str | None = key("Left out, each value's type follows its gold's JSON type.", None)
    tier: Tier = key("`gate` must be exact, `credit` counts, `noise` has no weight.", "credit")
    weight: float = key("Its weight in the headline.", 1.0, low=0, high=1_000_000)
    feared: str = key("What goes wrong in the world when this field is wrong.", "")
    lens: Lens | None = key("What `score` means here. Default: `f1`; for rows, `row_f1`.", None)
    match: Literal["exact", "partial"] = key("Whether similar texts earn part of a tp.", "exact")
    threshold: float = key("The least similarity that earns anything.", 0.5, low=0, high=1)
    order: Literal["sequence", "set"] = key("Whether a list's order matters.", "sequence")
    entries: str | None = key("The type of a list's entries.", None)
    key_columns: tuple[str, ...] = field(
        default=(),
        metadata={
            "doc": "The columns that identify a row. Left out, rows pair by best agreement.",
            "name": "key",
        },
    )
    tolerance: Decimal | None = key("Numbers at most this far apart are equal.", None, low=0)
    currency: Literal["optional", "required"] = key(
        "Whether a currency on one side only is a difference.", "optional"
    )
    ignore_case: bool = key("Letter case is no difference.", False)
    ignore_punctuation: bool = key("Punctuation outside numbers is no difference.", False)
    ignore_spacing: bool = key("Spaces are no difference, except between two numbers.", False)
    aliases: tuple[tuple[str, ...], ...] = key("Groups of values that mean the same.", ())
    locale: str | None = key("This field's own locale.", None)
    null_values: tuple[str, ...] | None = key("Replaces the dataset's `null_values`.", None)
    compare: str | None = key(
        "Your own comparison, as `rules.py:function`. Scoring runs that file.", None
    )
    compare_source: bytes = field(default=b"", repr=False)
    """The file that `compare` names, as it was read: what is hashed is also what is run."""
    given: frozenset[str] = field(default=frozenset(), compare=False)
    """The attributes that gates.toml sets. A nested field inherits the others."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RecordCheck:
    rule: str = key("What must be true of each output, such as `net + tax == total`.")
    when: str | None = key("Only the outputs of which this is true are checked.", None)
    tier: Tier = key("With `gate`, every output must keep the rule.", "credit")
    feared: str = key("What goes wrong in the world when the rule is broken.", "")


def compare_target(compare: str, folder: Path) -> tuple[Path, str]:
    """The file and the function's name in `rules.py:function`."""
    file, _, function = compare.rpartition(":")
    return folder / file.replace("\\", "/"), function


@dataclass(frozen=True, slots=True, kw_only=True)
class Mix:
    exact: float = key("The share of `exact` in `composed`.", 0.25, low=0)
    partial: float = key("The share of `partial`.", 0.35, low=0)
    f1: float = key("The share of `f1`.", 0.40, low=0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Clause:
    field: str | None = key(
        "The field, or a pattern with `*`. Left out, the clause is about the whole dataset.", None
    )
    metric: str = key("What is measured.", "score")
    min: float | None = key("The lowest value that passes.", None)
    max: float | None = key("The highest value that passes.", None)
    each: str | None = key("A meta key: the clause must hold in each of its strata.", None)
    where: Mapping[str, Json] = key("Only the items whose meta has these values.", {})
    min_items: int | None = key("With fewer items than this, the clause is undecided.", None, low=0)
    confidence: float | None = key(
        "The clause holds only if its one-sided bound at this level does.",
        None,
        low=0.5,
        high=0.9999,
    )
    baseline: str | None = key("Another pipeline, for `max_drop` or `net_broken`.", None)
    max_drop: float | None = key("How far the metric may be below the baseline's.", None)
    pattern: str | None = None
    """What gates.toml has as its `field`, if this is one of the clauses that a pattern means."""
    number: int | None = None
    """With `pattern`: that clause's place in gates.toml, from 0."""


@dataclass(frozen=True, slots=True, kw_only=True)
class GateSettings:
    pipeline: str | None = key("The pipeline to decide on, when there are several.", None)
    split: str | None = key("Decide on this split alone: `dev` or `held-out`.", None)
    require: tuple[Clause, ...] = key("The clauses, each a `[[gate.require]]` table.", ())
    risk: float | None = key(
        "Lets the gate decide from a sample, with at most this chance of a wrong answer.",
        None,
        above=0,
        high=0.5,
    )
    strict: bool = key("Every doubt turns SHIP into CANNOT DECIDE, not only the gravest.", False)
    allow: tuple[DoubtCode, ...] = key("Doubts that are shown but never block.", ())


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewSettings:
    verdicts: Path | None = key("A file of exported verdicts, read beside the store's.", None)
    max_error: float = key(
        "The error rate to allow among outputs accepted unseen.", 0.02, low=0, high=1
    )
    threshold: float | None = key(
        "The confidence from which an output is accepted unseen. Default: chosen on dev.", None
    )


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    path: Path
    """gates.toml itself. Every path in here is absolute."""
    dataset: DatasetSettings
    pipelines: Mapping[str, Pipeline] = field(default_factory=dict)
    fields: Mapping[str, FieldRule] = field(default_factory=dict)
    patterns: Mapping[str, FieldRule] = field(default_factory=dict)
    """The tables under `fields` whose names hold a `*`. `config/patterns.py` applies them."""
    checks: Mapping[str, RecordCheck] = field(default_factory=dict)
    composed: Mix = field(default_factory=Mix)
    gate: GateSettings = field(default_factory=GateSettings)
    review: ReviewSettings = field(default_factory=ReviewSettings)
    judge: JudgeSettings | None = None
    features: FeatureSettings | None = None
    keys: Mapping[str, str] = field(default_factory=dict)
    """The console's key for an action, by the action's id."""
    places: Places = field(default_factory=Places, compare=False)

    @property
    def folder(self) -> Path:
        return self.path.parent

    def error(self, cause: str, remedy: str, *where: str | int) -> ConfigError:
        """An error at the line of a key, given as its path: `"fields", "total", "type"`."""
        return ConfigError(cause, remedy, self.path, self.places.line(*self._as_written(where)))

    def _as_written(self, where: tuple[str | int, ...]) -> tuple[str | int, ...]:
        """A field's key may stand under a pattern."""
        if len(where) < 2 or where[0] != "fields" or where[1] in self.patterns:
            return where
        for pattern in reversed(matching(self.patterns, str(where[1]))):
            if self.places.has("fields", pattern, *where[2:]) and not self.places.has(*where):
                return ("fields", pattern, *where[2:])
        return where

    def pipeline_name(self, name: str | None = None) -> str:
        """The named pipeline; with no name, the gate's or the only one."""
        name = name or self.gate.pipeline
        if not self.pipelines:
            raise self.error("there is no pipeline", "Add a [pipelines.NAME] table.")
        if name is None:
            if len(self.pipelines) > 1:
                raise self.error(
                    f"there are several pipelines: {', '.join(self.pipelines)}",
                    'Set pipeline = "NAME" under [gate], or pass --pipeline NAME.',
                    "gate",
                )
            return next(iter(self.pipelines))
        if not isinstance(name, str) or name not in self.pipelines:
            raise ConfigError(
                f'there is no pipeline "{name}"', suggest(str(name), self.pipelines), self.path
            )
        return name
