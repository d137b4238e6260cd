"""What a kind of check has to provide."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from parseval_tui.jsonio import Json
from parseval_tui.model import Verdict
from parseval_tui.tasks.page_detail import PageDetail
from parseval_tui.tasks.task import Case, FieldSpec


@dataclass(frozen=True, slots=True)
class CheckedPart:
    """One assertion of a cell, which takes verdicts of its own."""

    address: str
    passed: bool
    against: Json
    found: Json = None
    """What the output has in its place."""
    reason: str = ""
    group: str = ""
    """Each group weighs the same in the metric `assertions`."""


@dataclass(frozen=True, slots=True)
class Checked:
    score: float | None
    """From 0 to 1, where only 1 is right. None leaves the cell open."""
    reason: str = ""
    against: Json = None
    """What the output was held against, shown in the gold's place."""
    cause: str = ""
    """Of a wrong cell, where that is clear: one of those that `explain` names."""
    how: str = ""
    """The cause in more words, the same for cells that went wrong alike."""
    parts: tuple[CheckedPart, ...] = ()
    """With these, the score is the share of them that passed."""
    found: Json = None
    """What it read of the output, if not all of it."""
    content: str = ""
    """The hash that ties a verdict to it, if not that of the output."""
    detail: PageDetail | None = None
    has_gold: bool = True
    """There was something to be right about: the cell is not there only for an invention."""


def check_fields(names: Iterable[str], type: str = "page") -> dict[str, FieldSpec]:
    """Fields with one score a cell, which have no weight in the headline."""
    return {name: FieldSpec(name, type, "page", "credit", 0.0, "score") for name in names}


class Checker(Protocol):
    """Inherit from it for the defaults."""

    fields: Mapping[str, FieldSpec]
    rules: str
    """A hash of its settings and version."""
    is_declared: bool = True
    """The user asked for it. One that appears by itself is no part of the signature."""
    reads_documents: bool = False
    notes: tuple[str, ...] = ()

    def context(self, case: Case) -> object:
        """As JSON, all that its results depend on besides the rules and the output's value."""

    def results(self, case: Case) -> Mapping[str, Checked]:
        """By field, where the item has a cell. A failed item is asked too, and gets 0 in each."""

    def explained(self, case: Case) -> Mapping[str, Checked]:
        """The results, with what only a reviewer or a verdict needs."""
        return self.results(case)

    def carried(self, case: Case, rejects: Iterable[Verdict]) -> Mapping[Verdict, Verdict] | None:
        """As a scorer's. With None, a reject lasts while the page reads the same."""
        return None
