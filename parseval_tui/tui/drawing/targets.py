"""What the page preview should look for, for a cell or a part of one."""

from collections.abc import Iterable
from dataclasses import replace

from parseval_tui.jsonio import Json
from parseval_tui.model import UNRESOLVED, Box, Evidence
from parseval_tui.pages.target import Target
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.page_detail import Grid
from parseval_tui.tasks.row_names import row_values
from parseval_tui.tui.drawing.text import value_text
from parseval_tui.tui.drawing.verdicts import is_fault

_SOUGHT_CHARACTERS = 200


def cell_target(cell: Cell) -> Target:
    """Of a value. A list, a table or a page opens at its first block instead."""
    if cell.type in ("page", "judge"):
        return Target(cell.file, cell.page)
    return Target(
        *(cell.file, cell.page, _sought(cell.gold), _sought(cell.output), cell.type),
        *(cell.gold_evidence, cell.output_evidence),
        label=cell.field,
    )


def part_target(cell: Cell, part: Part, row: Part | None = None) -> Target:
    """A row is found by its first wrong value, among the others of that row."""
    if part.parts:
        filled = [p for p in part.parts if p.gold is not None or p.output is not None]
        faults = (inner for inner in filled if is_fault(inner.machine))
        return part_target(cell, next(faults, (filled or part.parts)[0]), part)
    others = (_sought(other.gold or other.output) for other in (row.parts if row else ()))
    gold, output = _sought(part.gold), _sought(part.output)
    near = [text for text in others if text and text not in (gold, output)]
    if cell.type == "column":
        near = [text for text in row_values(part).values() if text not in (gold, output)]
    is_figure = all(text[-1].isdigit() and " " not in text for text in (gold, output) if text)
    # The evidence of a list or table is a box around all of it: only its page says anything.
    page = cell.gold_evidence and cell.gold_evidence.page
    target = Target(cell.file, cell.page, gold, output, "number" if is_figure else "text")
    return replace(target, near=tuple(near[:12]), gold_evidence=Evidence(page) if page else None)


def block_target(cell: Cell, gold: str, box: Box | None, output: str = "") -> Target:
    evidence = Evidence(cell.page, box) if box else None
    owed, given = (_sought(text.lstrip("#*-$ \n")) for text in (gold, output))
    return Target(cell.file, cell.page, owed, given, gold_evidence=evidence)


def candidates_target(place: Target, values: Iterable[Json]) -> Target:
    """`place` has the document, and the name and type of the field."""
    return replace(place, candidates=tuple(map(_sought, values)))


def grid_text(grid: Grid | None) -> str:
    """Its first wrong cell, or failing that its first."""
    cells = [cell for row in grid.rows for cell in row if cell.text.strip()] if grid else []
    return next((cell.text for cell in cells if cell.wrong), cells[0].text if cells else "")


def _sought(value: Json) -> str | None:
    if isinstance(value, list | dict | bool) or value == UNRESOLVED:
        return None
    text = value_text(value).strip()
    if len(text) > _SOUGHT_CHARACTERS:
        text = text[:_SOUGHT_CHARACTERS].rsplit(" ", 1)[0]
    return text or None
