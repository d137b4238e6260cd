"""All that a report to hand over says: plain results, safe to send between processes."""

from dataclasses import dataclass

from parseval_tui.config.schema import Tier
from parseval_tui.gate.decision import Decision
from parseval_tui.model import Verdict
from parseval_tui.scoreboard.costs import Costs
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.scoreboard.workload import Workload
from parseval_tui.store.evaluations import Versions


@dataclass(frozen=True, slots=True)
class Crop:
    data: bytes
    media_type: str
    page: int
    sides: tuple[str, ...]
    """Which of gold and output are framed. With neither, it is the whole page."""


@dataclass(frozen=True, slots=True)
class Example:
    """A wrong cell; of a list, table or page, its first wrong part."""

    id: str
    field: str
    tier: Tier
    part: str
    gold: str | None
    output: str | None
    reason: str
    strata: tuple[tuple[str, str], ...]
    file: str
    """The document's name, without its folder. Empty where there is none."""
    crop: Crop | None = None
    no_crop: str = ""
    """Why the document cannot be shown."""


@dataclass(frozen=True, slots=True)
class Provenance:
    time: float
    tool_version: str
    git_commit: str
    dataset: str
    dataset_checksum: str
    source: str
    """Where the outputs came from, in words."""
    run: int | None
    versions: Versions
    machine: bool
    """People's verdicts were left out."""


@dataclass(frozen=True, slots=True)
class Dossier:
    decision: Decision
    board: Scoreboard
    examples: tuple[Example, ...]
    verdicts: tuple[Verdict, ...]
    """Those that stand on these outputs."""
    provenance: Provenance
    costs: Costs
    workload: Workload | None
    """None where no output carries a confidence."""
