"""What a task is, and what its scorer has to provide."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from parseval_tui.config.schema import Mix, Tier
from parseval_tui.jsonio import Json
from parseval_tui.model import Item, Judgement, Output, Renamed, Task, Verdict
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.tally import Counts, ItemScore, Rulings

HEADLINES: Mapping[Task, str] = {"fields": "composed", "markdown": "reward", "judge": "accuracy"}
IS_ACCURATE = "is_accurate"


@dataclass(frozen=True, slots=True)
class FieldSpec:
    name: str
    type: str
    family: Literal["values", "rows", "page"]
    """Which metrics it has."""
    tier: Tier
    weight: float
    """0 for noise."""
    lens: str
    feared: str = ""
    table: str | None = None


@dataclass(frozen=True, slots=True)
class Rubric:
    task: Task
    fields: Mapping[str, FieldSpec]
    mix: Mix
    lenient_rules: str = ""
    """The name of the benchmark whose rules it is scored by, if any."""

    @property
    def headline(self) -> str:
        return HEADLINES[self.task]


class Case(NamedTuple):
    """An item with all that a pipeline and the judge have said about it."""

    item: Item
    output: Output
    judgement: Judgement | None = None

    @property
    def failed(self) -> bool:
        return self.output.error is not None or self.output.abstained


class Scorer(Protocol):
    rubric: Rubric
    notes: tuple[str, ...]
    rules: str
    """A hash of the rules and the scorer's version."""
    batch: int
    """Items to one entry of the cache: more where an item is cheap to score."""

    def context(self, case: Case) -> object:
        """As JSON, all that its score depends on besides the rules, gold and output's value."""

    def score(self, case: Case, rulings: Rulings | None = None) -> ItemScore: ...

    def cells(
        self, case: Case, rulings: Rulings, document: str, fields: Collection[str] | None = None
    ) -> list[Cell]:
        """In full: those of the given fields, or all that the item has."""

    def renamed(self, case: Case, verdicts: Iterable[Verdict]) -> Renamed:
        """Of the item's verdicts that record row keys, those whose keys are not the present."""

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        """Those whose values are still there, in any spelling, each as it reads now."""

    def searched(self, case: Case, field: str) -> Json:
        """The values that a search among this field's cells looks through."""

    def grounding(self, case: Case) -> Mapping[str, Counts] | None:
        """By field, how many output values stand in the document. None if it cannot be read."""
