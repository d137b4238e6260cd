"""A sheet of labels from before this tool: an id, a field, and accept or reject on each row."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.datasets.entries import Entry, folded, id_of
from parseval_tui.datasets.formats import read_entries
from parseval_tui.datasets.tables import Names
from parseval_tui.errors import InputError, suggest
from parseval_tui.evaluation.evaluator import Evaluator
from parseval_tui.model import Action, Verdict
from parseval_tui.review.verdicts.authorship import author
from parseval_tui.review.verdicts.recording import subject
from parseval_tui.tasks.cells import Cell

_ACTION_COLUMNS = ("action", "verdict", "label", "decision")
_OF_AN_EXPORT = ("content", "document")
_NAMES = Names("id", ("field", "author", "note", *_ACTION_COLUMNS, *_OF_AN_EXPORT))
_ACTIONS: dict[str, Action] = {
    **dict.fromkeys(("accept", "accepted"), "accept"),
    **dict.fromkeys(("reject", "rejected"), "reject"),
}


@dataclass(frozen=True, slots=True)
class SheetRow:
    cell: Cell
    action: Action
    author: str
    note: str


def label_sheet(path: Path) -> list[Entry] | None:
    """None for any other file. An export has the hashes that tie its verdicts to their values."""
    if not path.is_file():  # a pipe can be read only once
        return None
    try:
        entries = read_entries(path, _NAMES)
    except InputError:
        return None
    keys = {folded(key) for entry in entries for key in entry.data}
    is_sheet = "field" in keys and not keys.isdisjoint(_ACTION_COLUMNS)
    return entries if is_sheet and keys.isdisjoint((*_OF_AN_EXPORT, "part")) else None


def sheet_rows(evaluator: Evaluator, entries: list[Entry], unknown: set[str]) -> list[SheetRow]:
    """All are checked before any is recorded. `unknown` gains the ids that the dataset lacks."""
    rows: dict[tuple[str, str, str], SheetRow] = {}
    for entry, row in _rows(evaluator, entries, unknown):
        earlier = rows.setdefault((row.cell.id, row.cell.field, row.author), row)
        if earlier.action != row.action:
            cause = f'"{row.cell.field}" of "{row.cell.id}" is both accepted and rejected'
            raise entry.error(cause, "Keep one of the two rows.")
    return list(rows.values())


def is_recorded(evaluator: Evaluator, row: SheetRow) -> bool:
    cell = row.cell
    book = evaluator.verdicts.book.as_named(cell.id, cell.renamed)
    latest = book.latest(cell.id, subject(cell, None, "ruling"), row.author, "ruling")
    return latest is not None and latest.action == row.action


def _rows(
    evaluator: Evaluator, entries: list[Entry], unknown: set[str]
) -> Iterator[tuple[Entry, SheetRow]]:
    evaluation = evaluator.evaluate(None)
    for entry in entries:
        texts = {folded(k): str(v).strip() for k, v in entry.data.items() if v is not None}
        word = next((texts[key] for key in _ACTION_COLUMNS if texts.get(key)), None)
        if word is None:
            continue
        if (action := _ACTIONS.get(folded(word))) is None:
            raise entry.error(f'"{word}" is neither accept nor reject', "Mend the row.")
        typed = Verdict(id_of(entry, "id"), texts.get("field", ""), "", action, "", "", "", "")
        try:
            meant = evaluator.verdicts.names.mended(typed)
        except ValueError as error:
            raise entry.error(str(error), "Mend the row.") from None
        if meant.id not in evaluator.workspace.items:
            if action == "reject":
                remedy = suggest(meant.id, evaluator.workspace.items)
                raise entry.error(f'there is no item "{meant.id}" to reject', remedy)
            unknown.add(meant.id)
            continue
        try:
            cell = evaluation.cell(meant.id, meant.field)
        except InputError as error:
            raise entry.error(error.cause, error.remedy) from None
        if cell.machine == "unresolved" or (cell.failed and action == "accept"):
            why = "it failed" if cell.failed else "its gold is unresolved"
            raise entry.error(f'cannot {action} "{cell.id}": {why}', "Leave the row out.")
        # Under a name of its own, an old accept cannot replace a reject given since.
        by = f"{texts.get('author') or author()} (sheet)"
        yield entry, SheetRow(cell, action, by, texts.get("note", ""))
