"""An item's verdicts as they read now: on rows with new keys, and rejects on respelled values."""

from dataclasses import replace

from parseval_tui.documents import Documents
from parseval_tui.model import Renamed
from parseval_tui.review.verdicts.book import Book, subject_of
from parseval_tui.tasks.task import Case, Scorer


def renamed_verdicts(scorer: Scorer, documents: Documents, book: Book, case: Case) -> Renamed:
    id = case.item.id
    if not book.on_item(id):
        return {}
    on_rows = book.on_rows(id)
    renamed = dict(scorer.renamed(case, on_rows)) if on_rows else {}
    # One that was taken back under another key is found only once both have the same name.
    standing = book.as_named(id, renamed).rejects(id)
    rejects = {
        reject: renamed.get(reject) or reject
        for reject in book.rejects(id)
        if renamed.get(reject) is None or renamed[reject] in standing
    }
    if not rejects:
        return renamed
    document, carried = documents.page_digest(case.item), scorer.carried(case, rejects.values())
    for reject, named in rejects.items():
        if named in carried:
            now = replace(carried[named], document=document)
            if subject_of(now) != subject_of(reject):
                # An audit label speaks only for the very page that was drawn.
                renamed[reject] = replace(now, blind=False)
            elif reject in renamed:
                renamed[reject] = now
    return renamed
