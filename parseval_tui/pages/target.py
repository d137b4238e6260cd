"""What to look for on a document."""

from dataclasses import dataclass
from pathlib import Path

from parseval_tui.model import Evidence


@dataclass(frozen=True, slots=True)
class Target:
    file: Path | None
    page: int | None = None
    """The item's page. Without one, the whole document is searched."""
    gold: str | None = None
    output: str | None = None
    type: str = "text"
    """The field's type: a number, an amount or a date is found in any spelling."""
    gold_evidence: Evidence | None = None
    output_evidence: Evidence | None = None
    near: tuple[str, ...] = ()
    """Other values of the same row, to pick among repeats."""
    label: str = ""
    """The field's name, also to pick among repeats: a total tends to stand beside "Total"."""
    candidates: tuple[str | None, ...] = ()
    """While labelling, in place of gold and output. Each is marked with its number, from 1."""

    @property
    def values(self) -> dict[str, str | None]:
        """By the side that each is marked as."""
        if self.candidates:
            return {str(number): value for number, value in enumerate(self.candidates, 1)}
        return {"gold": self.gold, "output": self.output}
