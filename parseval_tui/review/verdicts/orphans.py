"""Rejects and pins that name an item or field which the dataset lacks."""

import shlex
from collections.abc import Collection, Iterator

from parseval_tui.model import Doubt, Verdict
from parseval_tui.review.verdicts.book import Book, replaced_times

_MOST_NAMED = 3


def orphans(items: Collection[str], fields: Collection[str], book: Book) -> list[Verdict]:
    """Anyone can clear an orphaned reject. It counts again if its cell returns, unless that was
    its own author."""

    def is_gone(verdict: Verdict) -> bool:
        return verdict.id not in items or verdict.field not in fields

    found = []
    for id in sorted(book.ids):
        if gone := list(filter(is_gone, book.rejects(id))):
            clears = (verdict for verdict in book.on_item(id) if verdict.action == "clear")
            cleared = {time for clear in clears for time in replaced_times(clear)}
            found += [reject for reject in gone if reject.time not in cleared]
    for id, pinned in sorted(book.pins().items()):
        last = {verdict.field: verdict for verdict in book.said(id, "pin")}
        found += filter(is_gone, (last[field] for field in sorted(pinned)))
    return found


def orphan_doubts(items: Collection[str], fields: Collection[str], book: Book) -> Iterator[Doubt]:
    cells = list(dict.fromkeys((v.id, v.field, v.action) for v in orphans(items, fields, book)))
    for id, field, action in cells[:_MOST_NAMED]:
        gone = "field" if id in items else "item"
        command = shlex.join([id, field, "unpin" if action == "pin" else "clear"])
        yield Doubt(
            "orphaned",
            f'A {action} names "{field}" of item "{id}", and the dataset has no such {gone}.',
            remedy=f"Put the {gone} back, or run `parseval-tui verdict {command}`.",
        )
    if rest := cells[_MOST_NAMED:]:
        text = f"Other rejects and pins that name what the dataset lacks: {len(rest):,}."
        yield Doubt("orphaned", text, remedy="`parseval-tui export verdicts` lists them all.")
