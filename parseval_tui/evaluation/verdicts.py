"""Records verdicts, and follows those that other people record."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from parseval_tui.errors import InputError, suggest
from parseval_tui.jsonio import Json
from parseval_tui.model import Action, Verdict
from parseval_tui.review.authorship import author, time_after
from parseval_tui.review.book import Book, Subject, subject_of
from parseval_tui.scoreboard.cells import Cell, Part
from parseval_tui.scoring.fields.values import as_text
from parseval_tui.store.store import Store


@dataclass(frozen=True, slots=True)
class Recorded:
    """A verdict that is on disk, with the one of the same author that it replaced."""

    verdict: Verdict
    replaced: Verdict | None


class Verdicts:
    def __init__(self, store: Store) -> None:
        """`store` is for reading. One for writing is opened with the first verdict."""
        self.book = Book()
        self._store = store
        self._writable: Store | None = None
        self._seen: Hashable = None

    def follow(self) -> set[str]:
        """Read the store again. Gives the ids of the items whose verdicts changed."""
        changes = self._store.changes()
        if changes == self._seen:
            return set()
        changed = self.book.add(self._store.verdicts())
        self._seen = changes
        return changed

    def record(
        self,
        cell: Cell,
        action: Action,
        part: Part | None = None,
        *,
        by: str | None = None,
        note: str = "",
        category: str = "",
        blind: bool = False,
        seconds: float | None = None,
    ) -> Recorded:
        """The verdict is tied to the cell as it was shown, even if the files have moved on."""
        _check(cell, part or cell, action)
        target, address = part or cell, part.address if part else ""
        verdict = Verdict(
            *(cell.id, target.field, address, action, cell.document, target.content),
            *(by or author(), "", note, category, blind, seconds),
        )
        return self._append(verdict)

    def undo(self, recorded: Recorded) -> Recorded:
        """Verdicts are never deleted: this appends the one that stood before, or a `clear`."""
        blank = replace(recorded.verdict, action="clear", note="", category="")
        return self._append(replace(recorded.replaced or blank, seconds=None))

    def own(self, cell: Cell, part: Part | None = None) -> Verdict | None:
        """This user's latest verdict on a cell or part."""
        target, address = part or cell, part.address if part else ""
        subject = Subject(target.field, address, target.content, cell.document)
        return self.book.latest(cell.id, subject, author())

    def close(self) -> None:
        if self._writable is not None:
            self._writable.close()

    def _append(self, verdict: Verdict) -> Recorded:
        replaced = self.book.latest(verdict.id, subject_of(verdict), verdict.author)
        verdict = replace(verdict, time=time_after(replaced.time if replaced else None))
        if self._writable is None:
            self._writable = Store.open(self._store.folder)
        self._writable.add_verdicts([verdict])
        self.book.add([verdict])
        return Recorded(verdict, replaced)


def _check(cell: Cell, target: Cell | Part, action: Action) -> None:
    if action == "accept" and cell.failed:
        cause = f'item "{cell.id}" failed, so its cells cannot be accepted'
        raise InputError(cause, "Mend its output, or run it again.")
    if action != "clear" and target.machine == "unresolved":
        cause = f'the gold of "{target.field}" on item "{cell.id}" is unresolved'
        raise InputError(cause, "Settle it in the gold.")


def find_part(cell: Cell, name: str) -> Part:
    """The row, entry or row cell with this address; failing that, the only one with this value."""
    parts = [part for part in _all_parts(cell.parts) if part.field == cell.field]
    for is_meant in (
        lambda part: part.address == name,
        lambda part: name in _values(part.gold),
        lambda part: name in _values(part.output),
    ):
        found = list(filter(is_meant, parts))
        if len(found) == 1 or (found and found[0].address == name):
            return found[0]
    if not parts:
        raise InputError(f'"{cell.field}" has no parts on item "{cell.id}"', "Leave --part out.")
    remedy = suggest(name, (part.address for part in parts))
    raise InputError(f'no one part of "{cell.field}" is "{name}"', remedy)


def _all_parts(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        yield from _all_parts(part.parts)


def _values(value: Json) -> list[str]:
    return [as_text(entry) for entry in (value.values() if isinstance(value, dict) else [value])]
