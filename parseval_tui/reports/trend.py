"""A pipeline's scores over time: plain results, safe to send between processes."""

from collections.abc import Mapping
from dataclasses import dataclass

from parseval_tui.gate.decision import Answer
from parseval_tui.store.evaluations import Versions


@dataclass(frozen=True, slots=True)
class Recorded:
    """An evaluation's result under the rules of its day. Never to be joined to another."""

    signature: str
    decision: Answer
    headline: float | None
    machine: bool
    """People's verdicts were left out."""


@dataclass(frozen=True, slots=True)
class Point:
    reference: str
    """What `compare` takes to mean these outputs."""
    time: float
    git_commit: str
    versions: Versions
    then: Recorded | None
    """None for a run that nobody evaluated at the time."""
    rules_changed: tuple[str, ...]
    """What differs from the evaluation before: dataset, field rules, judge, clauses."""
    items: int = 0
    """This and all below are from rescoring the outputs under the trend's signature."""
    headline: float | None = None
    fields: Mapping[str, float | None] | None = None
    """The gate fields' scores. None where the outputs could not be rescored."""
    decision: Answer | None = None
    note: str = ""
    """Why it was not rescored, or only on a part of today's items. Leave it off the line."""


@dataclass(frozen=True, slots=True)
class Trend:
    pipeline: str
    signature: str
    headline: str
    gate_fields: tuple[str, ...]
    points: tuple[Point, ...]
    """Oldest first."""
    earlier: int
    """How many older points were not asked for."""
