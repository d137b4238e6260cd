"""The fields of an evaluation, and how each counts in the headline."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from parseval_tui.config.schema import Mix, Tier
from parseval_tui.model import Task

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
