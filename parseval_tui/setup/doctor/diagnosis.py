"""What one check found."""

from dataclasses import dataclass
from typing import Literal, Self, TypeAlias

from parseval_tui.errors import ParsevalError

Health: TypeAlias = Literal["ok", "warning", "fault"]
"""A fault stops `gate` or a `run` of what gates.toml describes. A warning stops neither."""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    topic: str
    state: Health
    text: str
    remedy: str = ""

    @classmethod
    def of_error(cls, topic: str, error: ParsevalError, state: Health = "fault") -> Self:
        without_remedy = ParsevalError(error.cause, "", error.file, error.line)
        return cls(topic, state, str(without_remedy), error.remedy)
