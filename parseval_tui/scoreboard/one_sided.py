"""Verdicts that tilt a comparison, as people looked at one pipeline's cell and not at the other's.

A verdict is about one output. Where two pipelines make the same mistake in other words and only one
is reviewed, that one alone is rejected for it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from parseval_tui.scoreboard.ledger import Ledger, Scenario, Scored
from parseval_tui.tasks.tally import ItemScore, Tally
from parseval_tui.tasks.task import Rubric

_NOISE = 1e-9
_AS_SHOWN: Scenario = "shown"


class Tilt(NamedTuple):
    """One item on which verdicts favour B over A."""

    id: str
    fields: tuple[str, ...]
    """Those with a reject on A or an accept on B that the other side lacks."""
    moved: tuple[str, ...]
    """Those, and the scores that follow from them, as a table's does from its columns."""
    levelled: tuple[Tally, ...]
    """A's tallies, had those verdicts been no harder on it than on B."""


def tilts(rubric: Rubric, a: Ledger, b: Ledger, scenario: Scenario = "shown") -> Iterator[Tilt]:
    """In the order of the ids. `scenario` is A's. A failed item has nothing to review."""
    first, second = a.whole.entries, b.whole.entries
    for id in sorted(a.remarkable.keys() | b.remarkable.keys()):
        if id in first and id in second and not first[id].machine.error:
            tilt = tilt_of(rubric, first[id], second[id], scenario)
            if tilt.fields:
                yield tilt


def levelled(ledger: Ledger, found: list[Tilt]) -> Ledger:
    """A's ledger without the tilts."""
    if not found:
        return ledger
    entries = dict(ledger.whole.entries)
    for tilt in found:
        entries[tilt.id] = structs.replace(entries[tilt.id], reviewed=ItemScore(tilt.levelled))
    level = Ledger()
    level.update(entries.values())
    return level


def tilt_of(rubric: Rubric, a: Scored, b: Scored, scenario: Scenario) -> Tilt:
    said_a, said_b = dict(a.reviewed.reviewed), dict(b.reviewed.reviewed)
    if not (said_a or said_b):
        return Tilt(a.item.id, (), (), ())
    machine_a, cells_a, machine_b, cells_b = (
        {cell.field: cell for cell in entry.tallies(view, machine)}
        for entry, view in zip((a, b), (scenario, _AS_SHOWN), strict=True)
        for machine in (True, False)
    )
    moved, level = [], dict[str, Tally | None](cells_a)
    for name in machine_a | cells_a | machine_b | cells_b:
        score_a, score_b = _score(cells_a.get(name)), _score(cells_b.get(name))
        gain_a = score_a - _score(machine_a.get(name))
        gain_b = score_b - _score(machine_b.get(name))
        if gain_b <= gain_a + _NOISE or score_a == 1 or score_b == 0:
            continue
        # One value has one verdict, but a list or table may have been reviewed in part.
        on_both = name in said_a and name in said_b
        if on_both and (said_a[name] != said_b[name] or not _has_parts(rubric, name)):
            continue
        options = [cells_a.get(name), machine_a.get(name)]
        if gain_b > 0:
            options.append(cells_b.get(name))
        level[name] = max(options, key=_score)
        moved.append(name)
    fields = tuple(name for name in moved if name in said_a or name in said_b)
    return Tilt(a.item.id, fields, tuple(moved), tuple(filter(None, level.values())))


def _score(cell: Tally | None) -> float:
    """A cell with no tally is rightly empty."""
    if cell is None or cell.counts.exact == cell.counts.n:
        return 1.0
    return min(cell.score or 0.0, 1 - 2 * _NOISE)


def _has_parts(rubric: Rubric, name: str) -> bool:
    spec = rubric.fields[name]
    return spec.type in ("list", "rows") or spec.table is not None or spec.family == "assertions"
