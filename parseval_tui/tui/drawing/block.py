"""The unit that long content is drawn in, so that only what comes into view is drawn at all."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from rich.text import Text

from parseval_tui.pages.target import Target
from parseval_tui.scoreboard.cells import Part
from parseval_tui.tui.drawing.text import wrapped

_CHUNK = 2000


@dataclass(frozen=True, slots=True)
class Block:
    lines: Sequence[Text]
    target: Target | None = None
    """Its place on the page. The cursor stops only on blocks that have one."""
    part: Part | None = None
    """What a verdict is about while the cursor is here."""


Drawing: TypeAlias = Callable[[int], Iterable[Block]]
"""Given the width."""


def paragraphs(text: str, width: int) -> Iterator[Block]:
    for line in text.splitlines() if "\r\n" in text else text.split("\n"):
        for start in range(0, len(line) or 1, _CHUNK):
            yield Block(wrapped(line[start : start + _CHUNK], width))
