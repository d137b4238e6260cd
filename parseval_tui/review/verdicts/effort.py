"""Which items needed correcting, and the time that reviewers spent on them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from parseval_tui.jsonio import dumps
from parseval_tui.review.verdicts.book import Book, Subject, subject_of
from parseval_tui.review.verdicts.remarks import CellSource, Remark, item_remarks

Spent: TypeAlias = Mapping[tuple[str, Subject], float]


class Effort(NamedTuple):
    seconds: Mapping[str, float]
    """By reviewed item. 0 where no verdict was timed."""
    faulty: frozenset[str]
    """Items with a rejected cell, or with a correction that differs from the output."""

    @property
    def correction_seconds(self) -> dict[str, float]:
        return {id: self.seconds[id] for id in self.faulty if self.seconds[id]}


def time_spent(book: Book) -> Spent:
    """By item and subject. A verdict that was replaced took its time too."""
    spent: defaultdict[tuple[str, Subject], float] = defaultdict(float)
    for verdict in book.history:
        if verdict.seconds:
            spent[verdict.id, subject_of(verdict)] += verdict.seconds
    return dict(spent)


def effort_of(remarks: Iterable[Remark], spent: Spent) -> Effort:
    subjects: set[tuple[str, Subject]] = set()
    faulty = set()
    for remark in remarks:
        subjects.update((remark.verdict.id, name) for name in _names(remark))
        if _faults_output(remark):
            faulty.add(remark.verdict.id)
    seconds: defaultdict[str, float] = defaultdict(float)
    for about in subjects:
        seconds[about[0]] += spent.get(about, 0)
    # Verdicts are timed in hundredths, and the order of a sum must not decide a clause.
    return Effort({id: round(total, 2) for id, total in seconds.items()}, frozenset(faulty))


def correction_seconds(source: CellSource, book: Book | None) -> dict[str, float]:
    """By item, the time spent on one that needed correcting."""
    if book is None:
        return {}
    spent = time_spent(book)
    # Remarks need an item's cells built, so only of those that can count.
    ids = {v.id for v in book.history if v.action in ("reject", "correct")}
    ids &= {id for id, _ in spent if id in source.cases}
    remarks = (remark for id in ids for remark in item_remarks(source, book, id))
    return effort_of(remarks, spent).correction_seconds


def _names(remark: Remark) -> list[Subject]:
    """Its subject, and what that was called under each earlier `key` or spelling."""
    now, renamed = subject_of(remark.verdict), remark.cell.renamed or {}
    former = (subject_of(old) for old, new in renamed.items() if new and subject_of(new) == now)
    return [now, *former]


def _faults_output(remark: Remark) -> bool:
    verdict = remark.verdict
    is_mended = verdict.action == "correct" and verdict.value != dumps(remark.target.output)
    return is_mended or verdict.action == "reject"
