"""What people have said about cells: on one, as queues of them, summed up, and in a file."""

from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from parseval_tui.analysis.causes.cells import category_for, with_cause_as_reason
from parseval_tui.model import Verdict
from parseval_tui.project import Project
from parseval_tui.review.verdicts.authorship import author
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tui.backend.cells import CellKey, key_of, with_numbers


@dataclass(frozen=True, slots=True)
class Said:
    """What stands on a cell and its parts."""

    remarks: tuple[Verdict, ...] = ()
    own: tuple[Verdict, ...] = ()
    """Those of them that are this reviewer's."""
    is_pinned: bool = False
    category: str = ""
    """The error category that the cell's cause suggests."""


@dataclass(frozen=True, slots=True)
class NamedQueue:
    name: str
    title: str
    cells: tuple[CellKey, ...]


def read_with_remarks(project: Project, pipeline: str, key: CellKey) -> tuple[Cell, Said]:
    evaluation = project.evaluate(pipeline)
    cell = with_numbers(evaluation, evaluation.cell(*key))
    said = replace(said_on(project, cell), category=category_for(evaluation, *key))
    return with_cause_as_reason(evaluation, cell), said


def read_row(project: Project, pipeline: str, key: CellKey, address: str) -> Cell:
    """With no other part than the outermost row that this address is in."""
    outer = accumulate(address.split("/"), "{}/{}".format)
    return project.evaluate(pipeline).cell(*key, only=set(outer))


def said_on(project: Project, cell: Cell) -> Said:
    remarks, me = project.review.remarks(cell), author()
    own = tuple(remark for remark in remarks if remark.author == me)
    return Said(remarks, own, project.review.is_pinned(cell))


def note(project: Project, /, cell: Cell, part: Part | None, **details: Any) -> Recorded:
    """A note and a category are one verdict, so giving either keeps the other."""
    before = project.verdicts.own(cell, part, "note")
    kept = {"note": before.note, "category": before.category} if before else {}
    return project.judge(cell, "note", part, **kept | details)


def toggle_pin(project: Project, /, cell: Cell, **details: Any) -> Recorded:
    return project.judge(cell, "unpin" if project.review.is_pinned(cell) else "pin", **details)


def queues(project: Project, pipeline: str) -> list[NamedQueue]:
    desk = project.review
    return [
        NamedQueue(queue.name, queue.title, tuple(map(key_of, desk.queue(queue.name, pipeline))))
        for queue in desk.queues()
    ]


def unexported(project: Project) -> int:
    book = project.verdicts.book
    return project.review.unexported() if book.history or book.samples else 0


def write_verdicts(project: Project, name: str | None) -> Path:
    """To a file beside gates.toml, or with no name to the file of `[review] verdicts`."""
    if name is None:
        return project.review.write_committed()
    path = project.config.folder / Path(name.strip()).expanduser()
    project.review.write_to(path)
    return path
