"""What a task is, and what its scorer has to provide."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, TypeAlias

from parseval_tui.config.schema import Config, Mix, Tier
from parseval_tui.jsonio import Json
from parseval_tui.model import Box, Dataset, Item, Judgement, Output, Renamed, Verdict
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.tally import Counts, ItemScore, Rulings
from parseval_tui.tasks.text_layer import TextLayer

IS_ACCURATE = "is_accurate"
FIDELITY_FIELDS = ("numbers", "words", "figure_rows", "repetition")
"""Those that hold an output against the page's own text."""
CRITERION = "judge:"
"""With a criterion's name appended, its field."""

Content: TypeAlias = Literal["record", "page"]
"""A JSON record, or a page's text."""


def is_judges(field: str) -> bool:
    """Whether the field's cells come from the judge's reply."""
    return field == IS_ACCURATE or field.startswith(CRITERION)


class DocumentFacts(Protocol):
    """What a scorer may ask about documents. All except `digest` raise on an unreadable one."""

    def digest(self, path: Path | None) -> str: ...

    def text(self, path: Path, page: int | None) -> str: ...

    def layer(self, path: Path, page: int | None) -> tuple[TextLayer, bool]: ...

    def text_in_box(self, path: Path, page: int, box: Box) -> str: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Task:
    """Other code asks a task for these traits, and never compares its name."""

    name: str
    output: Content
    gold: Content | None
    """How its gold is read. With none, a judge says which outputs are right."""
    headline: str
    headline_field: str | None = None
    """The tally whose mean is the headline. With none, that is a weighted mean of the fields."""
    metrics: tuple[str, ...] = ()
    """Of the whole dataset, besides those that every task has."""
    scorer: Callable[[Config, Dataset, DocumentFacts], "Scorer"]

    @property
    def has_records(self) -> bool:
        return self.output == "record"

    @property
    def is_judged(self) -> bool:
        return self.gold is None


@dataclass(frozen=True, slots=True)
class FieldSpec:
    name: str
    type: str
    family: Literal["values", "rows", "page", "assertions"]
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
    unasked: frozenset[str] = frozenset()
    """The fields of checks that appear by themselves. Only a clause on them bears on a decision."""
    stand_in: str = ""
    """The metric that is shown in the headline's place, where nothing can give that a value."""

    @property
    def asked(self) -> dict[str, FieldSpec]:
        return {name: spec for name, spec in self.fields.items() if name not in self.unasked}

    @property
    def headline(self) -> str:
        return self.task.headline

    @property
    def shown_headline(self) -> str:
        return self.stand_in or self.task.headline

    def outermost(self, field: str) -> str:
        """The table that a column lies in. Any other field is its own."""
        while table := self.fields[field].table:
            field = table
        return field

    def is_hidden(self, field: str) -> bool:
        """The judge's verdict, where there is no judge and nothing asks for it."""
        return bool(self.stand_in) and field == IS_ACCURATE


class Case(NamedTuple):
    """An item with all that a pipeline and the judge have said about it."""

    item: Item
    output: Output
    judgement: Judgement | None = None

    @property
    def failed(self) -> bool:
        return self.output.error is not None or self.output.abstained


class Scorer(Protocol):
    """Inherit from it for the defaults."""

    rubric: Rubric
    notes: tuple[str, ...] = ()
    rules: str
    """A hash of the rules and the scorer's version."""
    reads_documents: bool
    """Scoring asks for them, so it cannot be forked: their cache has an open connection."""
    batch: int
    """Items to one entry of the cache: more where an item is cheap to score."""

    def context(self, case: Case) -> object:
        """As JSON, all that its score depends on besides the rules, gold and output's value."""

    def score(self, case: Case, rulings: Rulings | None = None) -> ItemScore: ...

    def cells(
        self,
        case: Case,
        rulings: Rulings,
        document: str,
        fields: Collection[str] | None = None,
        only: Collection[str] | None = None,
    ) -> list[Cell]:
        """In full: those of the given fields, or all that the item has.

        `only` has the addresses of the rows that are wanted as parts. Others may be left out.
        """

    def renamed(self, case: Case, verdicts: Iterable[Verdict]) -> Renamed:
        """Of the item's verdicts that record row keys, those whose keys are not the present."""
        return {}

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict]:
        """Those whose values are still there, in any spelling, each as it reads now."""

    def searched(self, case: Case, field: str) -> Json:
        """The values that a search among this field's cells looks through."""

    def grounding(self, case: Case) -> Mapping[str, Counts] | None:
        """By field, how many output values stand in the document. None if it cannot be read."""
        return {}
