"""Records as JSON lines, or as CSV that a spreadsheet opens and never runs."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from parseval_tui.jsonio import Json, dumps
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.textio import guarded

Record = Mapping[str, Json]

CELL_COLUMNS = ("id", "field", "gold", "output", "score", "verdict", "human", "machine", "reason")


def cell_record(cell: Cell) -> Record:
    record = {name: getattr(cell, name) for name in CELL_COLUMNS}
    if cell.parts:
        record["parts"] = [_part_record(part) for part in cell.parts]
    return record


def _part_record(part: Part) -> Record:
    said = {"status": part.status, "verdict": part.verdict, "human": part.human}
    return {"part": part.address, **said, "reason": part.reason}


def jsonl_lines(records: Iterable[Record]) -> Iterator[str]:
    return (f"{dumps(record)}\n" for record in records)


def csv_lines(records: Iterable[Record], columns: Sequence[str]) -> Iterator[str]:
    """With the byte-order mark by which Excel knows UTF-8. A list or record is its JSON."""
    yield "\ufeff" + _csv_line(columns)
    yield from (_csv_line([record.get(column) for column in columns]) for record in records)


def _csv_line(values: Sequence[Json]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_csv_value, values))
    return line.getvalue()


def _csv_value(value: Json) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float | Decimal):
        return dumps(value).strip('"').replace("-Infinity", "'-Infinity")
    text = value if isinstance(value, str) else dumps(value)
    return guarded(text)
