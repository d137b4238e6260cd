"""What the gate answers: plain results, safe to send between processes."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from parseval_tui.config.schema import Clause
from parseval_tui.model import Doubt

Answer: TypeAlias = Literal["ship", "no-ship", "undecided"]

SLACK = 1e-12
"""Above the rounding error of a weighted mean, and far below the step of one cell in any set."""


def side(clause: Clause, value: float) -> int:
    """-1 below the clause's range, 1 above it, 0 within it."""
    if clause.min is not None and value < clause.min - SLACK:
        return -1
    return int(clause.max is not None and value > clause.max + SLACK)


@dataclass(frozen=True, slots=True)
class Check:
    """A clause tried on one set of items."""

    stratum: str | None
    """The value of the clause's `each` key, if it has one."""
    value: float | None
    n: int
    holds: bool | None
    """None is undecided."""
    reason: str = ""
    """Why it is undecided or passed over, with the remedy. Where it holds, any caveat."""
    passed_over: bool = False
    leaning: bool | None = None
    """What `holds` would be, where only an unfinished or outdated run leaves it undecided."""
    machine_value: float | None = None
    """The value with people's verdicts left out."""
    baseline_value: float | None = None
    """With the baseline's failed items and open cells counted as right."""
    bound: float | None = None
    """With `confidence`, the one-sided bound nearest its line: for `max_drop`, of the drop."""
    more_needed: int | None = None
    """About how many more documents, or audit labels, would settle it if the value stays."""
    unknown: int = 0
    """The unlabelled cells, or untried items, that it could still depend on."""
    obstacle: str = ""
    """Why no sample can show that it holds, and what to write instead."""
    sampled: bool = False
    """A sample settled it, and not all of its items."""
    whole: float | None = None
    """Where the value is a share of things that can be counted, how many there are."""


@dataclass(frozen=True, slots=True)
class ClauseResult:
    clause: Clause
    implied: bool
    """It is the `exact ≥ 1` of a gate-tier field, not a clause of gates.toml."""
    worst: Check
    """The check that settles the clause: with `each`, that of its worst stratum."""
    strata: tuple[Check, ...] = ()
    """With `each`, a check for every stratum, worst first."""
    metric: str = ""
    """The clause's, or what its `score` stands for: the field's lens, or the headline."""
    kind: str = ""
    """Of its field: `values`, `rows`, `page`, `assertions`, or `verdict` for a pass or fail."""

    @property
    def holds(self) -> bool | None:
        return self.worst.holds


@dataclass(frozen=True, slots=True)
class Veto:
    """Would the headline alone notice if this gate field were always wrong?"""

    field: str
    feared: str
    headline_if_zero: float | None
    still_clears: bool | None
    """None where no clause gives the headline a line."""
    weight_needed: float | None
    """The field's weight above which the headline would miss its line."""


@dataclass(frozen=True, slots=True)
class Waiting:
    """Corrections that the gold does not hold yet."""

    corrections: int
    answer: Answer
    """What the gate would say once they are written."""


@dataclass(frozen=True, slots=True)
class Sampled:
    """The sample that an answer rests on."""

    risk: float
    labels: int
    """Its cells. Of an unfinished run, its items."""
    items: int
    """All that the answer speaks for."""
    is_of_run: bool = False


@dataclass(frozen=True, slots=True)
class Decision:
    answer: Answer
    pipeline: str
    clauses: tuple[ClauseResult, ...]
    """In the order of gates.toml, then the implied ones."""
    blocker: str | None = None
    """Why no clause could be decided: no clauses, or a missing, unfinished or outdated run."""
    veto: tuple[Veto, ...] = ()
    rests_on_verdicts: bool = False
    """It is SHIP, and would not be with people's verdicts left out."""
    next_steps: tuple[str, ...] = ()
    split: str | None = None
    """The split that it was decided on, if not the whole dataset."""
    doubts: tuple[Doubt, ...] = ()
    """Those that block first."""
    changes: tuple[str, ...] = ()
    """What has made the gate easier since the last evaluation that the store knows."""
    sampled: Sampled | None = None
    untried: int = 0
    """The gated items that `run --until-decided` has left, and that the answer allows for."""
    earlier_tries: int = 0
    """Samples of this pipeline's other outputs or rules that the store knows. Each spent `risk`."""
    waiting: Waiting | None = None
