"""Records as JSON lines, or as CSV that a spreadsheet opens and never runs."""

from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.textio import Record

CELL_COLUMNS = ("id", "field", "gold", "output", "score", "verdict", "human", "machine", "reason")


def cell_record(cell: Cell) -> Record:
    record = {name: getattr(cell, name) for name in CELL_COLUMNS}
    if cell.parts:
        record["parts"] = [_part_record(part) for part in cell.parts]
    return record


def _part_record(part: Part) -> Record:
    said = {"status": part.status, "verdict": part.verdict, "human": part.human}
    return {"part": part.address, **said, "reason": part.reason}
