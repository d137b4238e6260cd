"""What is highlighted on a page."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from parseval_tui.model import Box

Side: TypeAlias = Literal["gold", "output"]

MARK_COLOURS: dict[Side, tuple[int, int, int]] = {"gold": (230, 145, 0), "output": (0, 110, 255)}
"""Amber and blue stay apart under every common kind of colour blindness."""


@dataclass(frozen=True, slots=True)
class Mark:
    box: Box
    side: Side = "gold"
