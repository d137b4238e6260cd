"""What a kind of check has to provide."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from parseval_tui.jsonio import Json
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
    parts: tuple[CheckedPart, ...] = ()
    """With these, the score is the share of them that passed."""


class Checker(Protocol):
    fields: Mapping[str, FieldSpec]
    rules: str
    """A hash of its settings and version."""

    def context(self, case: Case) -> object:
        """As JSON, all that its results depend on besides the rules and the output's value."""

    def results(self, case: Case) -> Mapping[str, Checked]:
        """By field, where the item has a cell. A failed item is asked too, and gets 0 in each."""
