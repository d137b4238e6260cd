"""What a scoreboard holds: plain results, safe to send between processes."""

from collections.abc import Mapping
from dataclasses import dataclass

from parseval_tui.config.schema import Tier
from parseval_tui.stats.wilson import Interval

THIN_BELOW = 10
"""Items. With fewer, even a perfect share's 95% interval reaches down to about 0.7."""


@dataclass(frozen=True, slots=True)
class FieldScore:
    """One field over a set of items."""

    name: str
    type: str
    """A field type; `page` for a score of page markdown; `judge` for the judge's verdict."""
    tier: Tier
    lens: str
    """The metric that `score` repeats."""
    score: float | None
    machine_score: float | None
    """The score with people's verdicts left out."""
    n: int
    wrong: int
    """Cells that are not wholly right."""
    metrics: Mapping[str, float | None]
    """All that this field has, by the name that clauses and JSON use; None is n/a.

    Fields task: tp, fp, fn, precision, recall, f1, exact, partial, and the counts unresolved,
    ambiguous, mismatched, missing, invented and abstained; grounded and source_valid once documents
    were read; for rows, duplicates, exact_row and row_f1. Pages: score, exact, unresolved.
    """
    table: str | None = None
    """The rows field that this one is a column of."""
    interval: Interval | None = None
    """The 95% interval of the score, where intervals were asked for."""
    unlabelled: int = 0
    """Cells with no gold yet. They are in none of the figures above."""


@dataclass(frozen=True, slots=True)
class Stratum:
    by: str
    value: str
    """In a cross-tab, `by` is `a,b` and `values` has one entry for each key."""
    values: tuple[str, ...]
    items: int
    failed: int
    unjudged: int
    metrics: Mapping[str, float | None]
    fields: tuple[FieldScore, ...]
    interval: Interval | None = None
    stand_in_interval: Interval | None = None

    @property
    def thin(self) -> bool:
        return self.items < THIN_BELOW


@dataclass(frozen=True, slots=True)
class Failure:
    id: str
    error: str
    abstained: bool = False


@dataclass(frozen=True, slots=True)
class Scoreboard:
    """One pipeline's scores. Fields and strata come worst first."""

    pipeline: str
    task: str
    signature: str
    items: int
    """The items scored: fewer than `dataset_items` during a run or after a partial one."""
    dataset_items: int
    failed: int
    abstained: int
    unjudged: int
    headline: str
    """The metric that `score` repeats: composed, reward or accuracy."""
    metrics: Mapping[str, float | None]
    machine_metrics: Mapping[str, float | None]
    fields: tuple[FieldScore, ...]
    strata: tuple[Stratum, ...]
    failures: tuple[Failure, ...]
    """The failed and the abstained items."""
    unscored_keys: Mapping[str, int]
    """Output keys that no gold has, with the number of items that gave each."""
    nothing_to_score: tuple[str, ...]
    """Ids of pages that have no cell at all."""
    reviewed: int
    """Cells on which a person's verdict stands."""
    provisional: bool
    """Some items are untried, or the outputs are outdated."""
    notes: tuple[str, ...]
    """Sentences that the reader should see with these scores."""
    interval: Interval | None = None
    """Of the headline."""
    has_records: bool = False
    is_judged: bool = False
    """Traits of its task: outputs are records; there is no gold, but a judge."""
    stand_in: str = ""
    """The metric that screens show in the headline's place: `fidelity`, where there is no judge."""
    stand_in_interval: Interval | None = None
    no_text_layer: int = 0
    """Pages that the checks against a page's own text had to pass over, such as scans."""

    @property
    def shows_judge(self) -> bool:
        return self.is_judged and not self.stand_in

    @property
    def unlabelled(self) -> int:
        """Cells with no gold yet. A table is one cell."""
        return sum(field.unlabelled for field in self.fields if field.table is None)
