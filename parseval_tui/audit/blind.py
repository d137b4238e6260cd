"""The audit as a reviewer goes through it: what is left, and each page without its verdict."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from parseval_tui.audit.auditor import Auditor
from parseval_tui.jsonio import digest
from parseval_tui.review.verdicts.authorship import author
from parseval_tui.review.verdicts.book import Book, Subject
from parseval_tui.tasks.cells import Cell
from parseval_tui.tasks.task import IS_ACCURATE


@dataclass(frozen=True, slots=True)
class AuditProgress:
    size: int
    """0 where no sample is in force."""
    done: int
    todo: tuple[str, ...]
    """The pages that this reviewer can label now, in the order to show them."""
    seen: tuple[str, ...]
    """Those whose verdict this reviewer has seen: a colleague labels them, or they are forfeit."""
    why_not: str
    """Why there is no corrected accuracy yet, with the remedy; empty where there is one."""


def progress(auditor: Auditor, book: Book, scored: Collection[str]) -> AuditProgress:
    audit, me = auditor.labels(), author()
    size = sum(len(stratum.ids) for stratum in audit.sample.strata) if audit.sample else 0
    ready = [id for id in audit.waiting if id in scored]
    seen = tuple(id for id in ready if _has_seen(auditor, book, id, me))
    todo = tuple(id for id in ready if id not in seen)
    return AuditProgress(size, size - len(audit.waiting), todo, seen, audit.why_not)


def blinded(cell: Cell) -> Cell:
    """A label can still be given on it, but it tells nothing of what anyone said."""
    return replace(cell, score=None, verdict="unjudged", machine="unjudged", human=None, reason="")


def _has_seen(auditor: Auditor, book: Book, id: str, by: str) -> bool:
    if id not in book.ids_with("seen"):
        return False
    content = digest(None, auditor.outputs.by_id[id].value)
    document = auditor.documents.page_digest(auditor.items[id])
    return book.latest(id, Subject(IS_ACCURATE, "", content, document), by, "seen") is not None
