"""What labelling asks and how far it has come: plain results, safe to send between processes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from parseval_tui.gate.decision import Answer, ClauseResult
from parseval_tui.jsonio import Json
from parseval_tui.model import Verdict

LabelState: TypeAlias = Literal["unlabelled", "conflict", "labelled", "none", "unresolved", "gold"]


@dataclass(frozen=True, slots=True)
class Candidate:
    """A value that some pipeline gives. Which one is not told, so that it cannot sway a label."""

    value: Json
    parses: bool
    """As the field's type. If not, it cannot be a label."""


@dataclass(frozen=True, slots=True)
class Question:
    """One cell that can be labelled."""

    id: str
    field: str
    type: str
    """A value type, `list` or `rows`."""
    file: Path | None
    page: int | None
    candidates: tuple[Candidate, ...]
    """Shuffled, and without the pipelines that give no value."""
    state: LabelState
    value: Json
    """Its gold, if it has any."""
    is_needed: bool
    """An undecided clause depends on it."""
    labels: tuple[Verdict, ...] = ()


@dataclass(frozen=True, slots=True)
class LabellingProgress:
    answer: Answer
    is_done: bool
    """The gate needs no more labels: it is decided, or labels cannot decide it."""
    labels: int
    """The cells that have one."""
    about: int
    """About how many more would decide it."""
    unlabelled: int
    """The cells that can still be labelled, needed or not."""
    text: str
    advice: tuple[str, ...]
    clauses: tuple[ClauseResult, ...]

    @property
    def share(self) -> float:
        """Of the way to the decision."""
        return 1.0 if self.is_done else self.labels / max(self.labels + self.about, 1)
