"""Questions about whole items: which are worst, and all the cells of one."""

from dataclasses import dataclass

from parseval_tui.project import Project
from parseval_tui.scoreboard.ledger import Scored
from parseval_tui.scoreboard.metrics import dataset_metrics
from parseval_tui.scoreboard.ranking import lowest_first
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.task import Rubric
from parseval_tui.tui.backend.cells import MOST_LINES


@dataclass(frozen=True, slots=True)
class ItemLine:
    id: str
    score: float | None
    """The headline, of this item alone."""
    wrong: tuple[str, ...]
    """Its fields that are not right, gate fields first."""
    error: str | None
    unlabelled: int


def worst_items(project: Project, pipeline: str, search: str) -> list[ItemLine]:
    evaluation, wanted = project.evaluate(pipeline), search.strip().casefold()
    entries = evaluation.ledger.whole.entries
    lines = [_line(evaluation.rubric, e) for id, e in entries.items() if wanted in id.casefold()]
    lines.sort(key=lambda line: (lowest_first(line.score), -len(line.wrong), line.id))
    return lines[:MOST_LINES]


def item_cells(project: Project, pipeline: str, id: str) -> list[Cell]:
    """In the order of the fields. A table's columns are shown inside it."""
    evaluation = project.evaluate(pipeline)
    cells = {cell.field: cell for cell in evaluation.cells_of(id) if cell.type != "column"}
    rubric = evaluation.rubric
    return [cells[name] for name in rubric.fields if name in cells and not rubric.is_hidden(name)]


def _line(rubric: Rubric, entry: Scored) -> ItemLine:
    tallies, fields = entry.tallies(), rubric.fields
    faults = (t.field for t in tallies if t.outcome in ("wrong", "ambiguous") and t.field in fields)
    wrong = [name for name in faults if not fields[name].table and fields[name].tier != "noise"]
    wrong.sort(key=lambda name: fields[name].tier != "gate")
    score = dataset_metrics(rubric, {t.field: t.counts for t in tallies})[rubric.shown_headline]
    unknown = (t.field for t in tallies if t.outcome == "unlabelled" and t.field in fields)
    unlabelled = sum(not fields[name].table for name in unknown)
    return ItemLine(entry.item.id, score, tuple(wrong), entry.machine.error, unlabelled)
