"""A comparison's first changed cells, with the values of their wrong side."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from parseval_tui.analysis.comparison import Change, ChangedCell
from parseval_tui.analysis.examples import Example, example_of
from parseval_tui.analysis.pictures import with_crops
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.task import Rubric

_OF_ONE_FIELD = 3


@dataclass(frozen=True, slots=True)
class ShownCell:
    cell: ChangedCell
    example: Example
    """Of its wrong side."""
    path: str
    """Of its document, for a terminal. Empty where there is none."""
    others: int = 0
    """Further changed cells that it stands for, as they all come of one failed output."""


def shown_cells(
    a: Evaluation, b: Evaluation, cells: Sequence[ChangedCell], most: int, *, crops: bool = False
) -> tuple[ShownCell, ...]:
    """A failed output changes all of its item's cells, so one with gold stands for them."""
    groups: dict[tuple[str, Change, str | None], list[ChangedCell]] = {}
    for changed in cells:
        failed = (b if changed.is_regression else a).cases[changed.id].failed
        key = changed.id, changed.change, None if failed else changed.field
        groups.setdefault(key, []).append(changed)
    keys, chosen, found = list(groups)[:most], {}, {}
    # Item by item, as a scorer keeps only the one that it compared last.
    for key in sorted(keys, key=lambda key: (groups[key][0].is_regression, key[0])):
        group = groups[key]
        side = b if group[0].is_regression else a
        by_field = {one.field: one for one in group}
        place = {name: number for number, name in enumerate(by_field)}
        cell = min(
            side.cells_of(group[0].id, by_field), key=lambda c: (c.gold is None, place[c.field])
        )
        chosen[key] = by_field[cell.field], _path(cell), len(group) - 1
        found[key] = example_of(side, cell)
    examples = with_crops(b, [found[key] for key in keys], crops)
    return tuple(
        ShownCell(changed, example, path, others)
        for (changed, path, others), example in zip(
            map(chosen.__getitem__, keys), examples, strict=True
        )
    )


def telling_breaks(rubric: Rubric, cells: Iterable[ChangedCell]) -> list[ChangedCell]:
    """The broken cells that count: gate fields first, and a few of each field before the rest."""
    fields = rubric.fields
    broken = [c for c in cells if c.change == "broken" and fields[c.field].tier != "noise"]
    # A table's broken cells are also those of its columns, which say more.
    tables = {(cell.id, fields[cell.field].table) for cell in broken}
    seen: Counter[str] = Counter()
    ranks = {}
    for cell in broken:
        if (cell.id, cell.field) not in tables:
            ranks[cell] = seen[cell.field] >= _OF_ONE_FIELD, fields[cell.field].tier != "gate"
            seen[cell.field] += 1
    return sorted(ranks, key=ranks.__getitem__)


def _path(cell: Cell) -> str:
    if cell.file is None or not cell.file.exists():
        return ""
    path = str(cell.file)
    with suppress(ValueError):  # It is on another drive.
        path = min(path, os.path.relpath(path), key=len)
    return path
