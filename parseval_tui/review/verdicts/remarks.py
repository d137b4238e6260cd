"""What people have said that still applies to a pipeline's cells as they are now."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from parseval_tui.model import Verdict
from parseval_tui.review.verdicts.actions import Topic
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.parts import all_parts
from parseval_tui.review.verdicts.recording import subject
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.task import Case, Rubric

SPOKEN: tuple[Topic, ...] = ("ruling", "gold", "note")


class CellSource(Protocol):
    """Where a pipeline's cells come from."""

    @property
    def rubric(self) -> Rubric: ...

    @property
    def cases(self) -> Mapping[str, Case]: ...

    def cells_of(self, id: str, fields: Collection[str] | None = None) -> list[Cell]: ...


@dataclass(frozen=True, slots=True)
class Remark:
    verdict: Verdict
    cell: Cell
    target: Cell | Part
    """The cell itself, or the part of it that the verdict is about."""


def remarks_on(book: Book, cell: Cell, topics: Sequence[Topic] = SPOKEN) -> list[Remark]:
    """Each author's latest on the cell and on its parts, oldest first."""
    book, found = book.as_named(cell.id, cell.renamed), []
    for topic in topics:
        standing = book.standing(cell.id, cell.document, topic)
        if not standing:
            continue
        targets = {subject(cell, part, topic)[:3]: part for part in (*all_parts(cell.parts), None)}
        for verdict in standing:
            about = verdict.field, verdict.part, verdict.content
            if about in targets and (topic != "note" or verdict.note or verdict.category):
                found.append(Remark(verdict, cell, targets[about] or cell))
    return sorted(found, key=lambda remark: remark.verdict.time)


def item_remarks(
    source: CellSource, book: Book, id: str, topics: Sequence[Topic] = SPOKEN
) -> list[Remark]:
    """Each once, with the cell of the field that it names."""
    named = {verdict.field for topic in topics for verdict in book.said(id, topic)}
    return [
        remark
        for cell in cells_named(source, id, named)
        for remark in remarks_on(book, cell, topics)
        if remark.verdict.field == cell.field
    ]


def all_remarks(
    source: CellSource, book: Book, topics: Sequence[Topic] = SPOKEN
) -> Iterator[Remark]:
    for id in remarked_ids(source, book, topics):
        yield from item_remarks(source, book, id, topics)


def remarked_ids(source: CellSource, book: Book, topics: Sequence[Topic] = SPOKEN) -> list[str]:
    return sorted({id for topic in topics for id in book.ids_with(topic) if id in source.cases})


def cells_named(source: CellSource, id: str, fields: Iterable[str]) -> list[Cell]:
    """Those of the fields that still exist, even where neither side has a value."""
    wanted = source.rubric.fields.keys() & set(fields)
    if not wanted:
        return []
    # Asking by name makes a page explain its blocks, which costs more than all its cells.
    cells = [cell for cell in source.cells_of(id) if cell.field in wanted]
    unlisted = sorted(wanted - {cell.field for cell in cells})
    return cells + (source.cells_of(id, unlisted) if unlisted else [])
