"""Labels: verdicts that give the gold of a cell which has none."""

from collections import defaultdict

from parseval_tui.jsonio import digest
from parseval_tui.model import Verdict
from parseval_tui.review.verdicts.actions import TOPICS
from parseval_tui.review.verdicts.book import Book, replaced_times

CONTENT = digest("label")
"""A label is tied to its document alone, and to no output."""


def unreplaced_labels(book: Book, id: str) -> list[Verdict]:
    """Oldest first. A label replaces its author's on that cell, whatever the document then was."""
    given = (verdict for verdict in book.on_item(id) if TOPICS[verdict.action] == "value")
    replaced = {(v.field, v.author, time) for v in given for time in replaced_times(v)}
    return [v for v in book.said(id, "value") if (v.field, v.author, v.time) not in replaced]


def standing_labels(book: Book, id: str, document: str) -> dict[str, list[Verdict]]:
    """By field. One lapses only where its document is seen to have changed, so that a checkout
    without the documents decides alike."""
    labels = defaultdict(list)
    for label in unreplaced_labels(book, id):
        is_current = label.document == document or not (label.document and document)
        if is_current and label.action != "unlabel":
            labels[label.field].append(label)
    return dict(labels)
