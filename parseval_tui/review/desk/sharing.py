"""Verdicts out of a store and into one."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.datasets.entries import Entry
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.jsonio import canonical, loads
from parseval_tui.review.desk.label_sheets import is_recorded, label_sheet, sheet_rows
from parseval_tui.review.verdicts.files import is_csv, read_verdict_file
from parseval_tui.review.verdicts.records import COLUMNS, Records
from parseval_tui.textio import csv_lines, jsonl_lines, write_atomically

_EXPORTED = "review:exported"


@dataclass(frozen=True, slots=True)
class Imported:
    new: int
    known: int
    unknown_ids: tuple[str, ...]
    """Items that the dataset lacks. An export's verdicts on them are kept all the same."""


def export_text(records: Records, form: str) -> Iterator[str]:
    lines = records.lines()
    return csv_lines(lines, COLUMNS) if form == "csv" else jsonl_lines(lines)


def write_committed(evaluator: Evaluator) -> Path:
    """Add the store's verdicts to the file of `[review] verdicts`."""
    path = evaluator.config.review.verdicts
    if path is None:
        remedy = 'Add verdicts = "verdicts.jsonl" under [review].'
        raise evaluator.config.error("no file is named for the verdicts", remedy, "review")
    add_to_file(evaluator, path)
    return path


def add_to_file(evaluator: Evaluator, path: Path) -> None:
    """In one step or not at all. A file that holds anything but verdicts is refused."""
    records, names = evaluator.verdicts.records(), evaluator.verdicts.names
    on_disk = read_verdict_file(path, names) if path.exists() else Records()
    text = "".join(export_text(records | on_disk, "csv" if is_csv(path) else "jsonl"))
    try:
        write_atomically(path, text.encode())
    except OSError as error:
        remedy = "Check the folder's permissions and free space."
        raise InputError(f"cannot be written: {error.strerror}", remedy, path) from None


def import_file(evaluator: Evaluator, path: Path) -> Imported:
    if sheet := label_sheet(path):
        return _import_sheet(evaluator, sheet)
    given = read_verdict_file(path, evaluator.verdicts.names)
    new = given - evaluator.verdicts.records()
    evaluator.verdicts.keep(given)
    unknown = {verdict.id for verdict in given.verdicts} - evaluator.workspace.items.keys()
    return Imported(len(new), len(given) - len(new), tuple(sorted(unknown)))


def _import_sheet(evaluator: Evaluator, sheet: list[Entry]) -> Imported:
    unknown: set[str] = set()
    rows = sheet_rows(evaluator, sheet, unknown)
    new = [row for row in rows if not is_recorded(evaluator, row)]
    for row in new:
        evaluator.judge(row.cell, row.action, None, by=row.author, note=row.note)
    return Imported(len(new), len(rows) - len(new), tuple(sorted(unknown)))


def note_export(evaluator: Evaluator, records: Records) -> None:
    """In the cache, as an export needs no writable store. Without it the count is only too high."""
    evaluator.workspace.documents.cache.put({_EXPORTED: canonical(sorted(_marks(records)))})


def unexported(evaluator: Evaluator) -> int:
    """Those not in the committed file; where there is none, those since the last export."""
    verdicts = evaluator.verdicts
    if evaluator.config.review.verdicts:
        return len(verdicts.records() - verdicts.committed)
    noted = evaluator.workspace.documents.cache.value(_EXPORTED) or b"[]"
    return len(_marks(verdicts.records()).difference(loads(noted)))


def _marks(records: Records) -> set[str]:
    return {
        *(f"{verdict.time} {verdict.id} {verdict.field}" for verdict in records.verdicts),
        *(f"{sample.time} {sample.pipeline}" for sample in records.samples),
    }
