"""A comparison's first changed cells, with the values of their wrong side."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from parseval_tui.analysis.analyst import Analyst
from parseval_tui.analysis.causes.cells import with_cause_as_reason
from parseval_tui.analysis.comparison import ChangedCell, Comparison
from parseval_tui.tasks.cells import Cell


@dataclass(frozen=True, slots=True)
class ShownCell:
    """A changed cell with the values of its wrong side."""

    cell: ChangedCell
    part: str
    reason: str
    gold: str | None
    output: str | None
    document: str
    others: int = 0
    """Further changed cells that it stands for, as they all come of one failed output."""


def shown_cells(
    analyst: Analyst, comparison: Comparison, cells: Sequence[ChangedCell], most: int, machine: bool
) -> list[ShownCell]:
    """A failed output changes all of its item's cells, so one with gold stands for them."""
    a, b = (analyst.side(side.pipeline, machine) for side in (comparison.a, comparison.b))
    groups: dict[tuple[str, str, str | None], list[ChangedCell]] = {}
    for changed in cells:
        failed = (b if changed.is_regression else a).cases[changed.id].failed
        key = changed.id, changed.change, None if failed else changed.field
        groups.setdefault(key, []).append(changed)
    shown = []
    for group in list(groups.values())[:most]:
        side = b if group[0].is_regression else a
        with_gold = (one for one in group if side.cell(one.id, one.field).gold is not None)
        changed = next(with_gold, group[0])
        cell = side.cell(changed.id, changed.field)
        fault = analyst.fault(with_cause_as_reason(side, cell))
        values = fault.part, fault.reason, fault.gold, fault.output
        shown.append(ShownCell(changed, *values, _document(cell), others=len(group) - 1))
    return shown


def _document(cell: Cell) -> str:
    if cell.file is None or not cell.file.exists():
        return ""
    path = str(cell.file)
    with suppress(ValueError):  # It is on another drive.
        path = min(path, os.path.relpath(path), key=len)
    page = cell.page or (cell.gold_evidence and cell.gold_evidence.page)
    return f"{path}, page {page}" if page else path
