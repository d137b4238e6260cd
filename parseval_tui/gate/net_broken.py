"""`net_broken`: the cells that a pipeline breaks, less those that it fixes, against a baseline."""

from collections.abc import Sequence

from parseval_tui.gate.population import Worth
from parseval_tui.scoreboard.ledger import Scenario, Scored
from parseval_tui.scoreboard.one_sided import tilt_of
from parseval_tui.tasks.tally import NOTHING, Counts, Tally
from parseval_tui.tasks.task import Rubric

NET_BROKEN = "net_broken"

_BOTH_FAILED = Worth(0.0, 0.0, 0.5, 0.5, 0.5)
"""No gold could tell them apart. The baseline's failure must not help the clause hold."""


def counts_of(tallies: Sequence[Tally], field: str) -> Counts:
    for cell in tallies:
        if cell.field == field:
            return cell.counts
    return NOTHING


def change_worth(
    rubric: Rubric, old: Scored, new: Scored, field: str, *, are_alike: bool, machine: bool
) -> Worth | None:
    """1 if fixed, 0 if broken, else a half. None where the two cannot differ."""

    def rightness(entry: Scored, scenario: Scenario) -> tuple[bool, bool]:
        return _rightness(counts_of(entry.tallies(scenario, machine), field))

    if old.machine.error and new.machine.error:
        return _BOTH_FAILED
    # People's verdicts can set apart two spellings of one value.
    if are_alike and rightness(old, "shown") == rightness(new, "shown"):
        has_open_cells = any(e.machine.best or e.reviewed.best for e in (old, new))
        if not has_open_cells or rightness(old, "best") == rightness(new, "best"):
            return None
    before = level = (True, True) if old.machine.error else rightness(old, "ideal")
    if (
        not (machine or old.machine.error)
        and field in (tilt := tilt_of(rubric, old, new, "ideal")).moved
    ):
        level = _rightness(counts_of(tilt.levelled, field))

    def span(was: tuple[bool, bool], scenario: Scenario) -> tuple[float, float]:
        now = rightness(new, scenario)
        highest = (1 + now[1] - was[0]) / 2
        return (1 + now[0] - was[1]) / 2, min(highest, 0.5) if new.machine.error else highest

    return Worth(*span(level, "worst"), *span(before, "best"), span(before, "shown")[0])


def _rightness(counts: Counts) -> tuple[bool, bool]:
    """Whether the cell is right for sure, and whether it may be. A rightly empty one is right."""
    if counts.unlabelled:
        return False, True
    return counts.n == counts.exact, counts.n == counts.exact
