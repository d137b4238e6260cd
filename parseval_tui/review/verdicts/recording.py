"""Records verdicts, and follows those that others record in the store or commit in a file."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from parseval_tui.arguments import check_choice
from parseval_tui.errors import InputError, StoreError
from parseval_tui.jsonio import Json, digest, dumps
from parseval_tui.model import NOTHING_REPLACED, Action, Renamed, Verdict
from parseval_tui.review.verdicts.actions import CATEGORIES, RETRACTIONS, TOPICS, Topic, topics_of
from parseval_tui.review.verdicts.authorship import (
    author,
    stored_author,
    stored_seconds,
    time_after,
)
from parseval_tui.review.verdicts.book import Book, Subject, subject_of
from parseval_tui.review.verdicts.files import read_verdict_file
from parseval_tui.review.verdicts.labels import unreplaced_labels
from parseval_tui.review.verdicts.names import CellNames
from parseval_tui.review.verdicts.records import Records, records_of
from parseval_tui.review.verdicts.sample import Sample, read_sample, sample_text
from parseval_tui.stamps import stamp
from parseval_tui.store.review import add_samples, samples_after, verdicts_after
from parseval_tui.store.store import Store, storable
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.judged_values import Judged, judged_text, unordered_hash
from parseval_tui.tasks.task import IS_ACCURATE


@dataclass(frozen=True, slots=True)
class Recorded:
    """A verdict that is on disk, with the one of the same author that it replaced."""

    verdict: Verdict
    replaced: Verdict | None
    replaced_label: Verdict | None = None
    """The audit label that it replaced, which may be older than `replaced`."""


class Verdicts:
    def __init__(self, store: Store) -> None:
        """`store` is for reading. One for writing is opened with the first verdict."""
        self.book = Book()
        self.file: Path | None = None
        self.names = CellNames()
        """What the lines of a file are read against."""
        self.committed = Records()
        """What `file` held at the last `follow`."""
        self.file_may_be_missing = False
        """For commands that decide nothing, and may come before the first export."""
        self._store = store
        self._writable: Store | None = None
        self._seen: Hashable = None
        self._sources: Hashable = None
        self._read_up_to = 0, 0
        self._kept = self.committed

    def use_file(self, path: Path | None) -> None:
        """From the next `follow` on, the verdicts in this file count beside the store's."""
        self.file = path

    def follow(self) -> set[str]:
        """Read the store and the file again. Gives the ids of the items whose verdicts changed.

        Raises for as long as the file is missing or broken.
        """
        changes = self._store.changes()
        file = self.file, self.file and stamp(self.file), self.file_may_be_missing
        sources = file, self.file and self.names, self._store.generation
        if sources != self._sources:
            committed = self._read_file()
            verdicts, samples = self._read_store(0, 0)
            self.committed = committed
            changed = self.book.reset(
                [*verdicts, *committed.verdicts], [*samples, *committed.samples]
            )
        elif changes != self._seen:
            changed = self.book.add(*self._read_store(*self._read_up_to))
        else:
            return set()
        self._seen, self._sources = changes, sources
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
        value: Json = None,
    ) -> Recorded:
        """The verdict is tied to the cell as it was shown, even if the files have moved on.

        `value` is a correction's. A label is not `blind` once its author has seen the judge's.
        """
        _check(cell, part, action, category, blind)
        by = stored_author(by)
        field, address, content, document = subject(cell, part, TOPICS[action])
        verdict = Verdict(
            id=cell.id,
            field=field,
            part=address,
            action=action,
            document=document,
            content=content,
            author=by,
            time="",
            note=storable(note),
            category=category,
            blind=blind and not self.has_seen(cell, by),
            seconds=stored_seconds(seconds),
            value=dumps(value) if action == "correct" else "",
            row_keys=cell.row_keys if address or (content and cell.type == "column") else "",
            judged=_judged(cell, part, action),
        )
        return self._append(verdict, cell.renamed)

    def label(self, labels: Sequence[Verdict]) -> list[Recorded]:
        """All or none. Each gets its time here, and replaces its author's on that cell."""
        recorded = []
        for label in labels:
            said = unreplaced_labels(self.book, label.id)
            own = [v for v in said if (v.field, v.author) == (label.field, label.author)]
            times = sorted({each.time for each in own})
            time, replaces = time_after(max(times, default=None)), " ".join(times)
            timed = replace(label, time=time, replaces=replaces or NOTHING_REPLACED)
            recorded.append(Recorded(timed, own[-1] if own else None))
        self._write([each.verdict for each in recorded])
        return recorded

    def undo(self, recorded: Recorded) -> Recorded:
        """Verdicts are never deleted: this appends the one that stood before, or a retraction."""
        verdict = recorded.verdict
        blank = _retraction(verdict)
        if TOPICS[verdict.action] == "value":
            return self.label([replace(recorded.replaced or blank, seconds=None)])[0]
        steps = [recorded.replaced or blank]
        if verdict.blind or verdict.action == "clear":
            label = recorded.replaced_label or blank
            steps = [label] if label == steps[0] else [label, *steps]
        undone = [self._append(replace(step, seconds=None)) for step in steps]
        return Recorded(undone[-1].verdict, verdict, undone[0].replaced_label)

    def retract(self, verdict: Verdict, by: str | None = None) -> Recorded:
        """Take back a verdict whose cell is gone, and so cannot be shown."""
        retraction = replace(_retraction(verdict), author=stored_author(by), seconds=None)
        return self._append(retraction, also_replaces=[verdict])

    def own(self, cell: Cell, part: Part | None = None, topic: Topic = "ruling") -> Verdict | None:
        """This user's latest verdict on a cell or part."""
        book = self.book.as_named(cell.id, cell.renamed)
        return book.latest(cell.id, subject(cell, part, topic), author(), topic)

    def has_seen(self, cell: Cell, by: str | None = None) -> bool:
        return bool(self.book.latest(cell.id, subject(cell, None, "seen"), by or author(), "seen"))

    def saw(self, cell: Cell) -> None:
        """Note that the judge's verdict on this cell was shown. Writes only the first time."""
        if cell.field == IS_ACCURATE and cell.type == "judge" and not self.has_seen(cell):
            self.record(cell, "seen")

    def records(self) -> Records:
        """All that an export holds, as of the last `follow`."""
        return records_of([*self.book.history, *self.book.samples])

    def keep(self, records: Records) -> None:
        """Put these in the store. The book has them after the next `follow`."""
        if self._writable is None:
            self._writable = Store.open(self._store.folder)
        if records.samples:
            add_samples(self._writable, list(map(sample_text, records.samples)))
        if records.verdicts:
            self._writable.add_verdicts(sorted(records.verdicts, key=lambda v: v.time))

    def close(self) -> None:
        if self._writable is not None:
            self._writable.close()

    def _append(
        self,
        verdict: Verdict,
        renamed: Renamed | None = None,
        also_replaces: Sequence[Verdict] = (),
    ) -> Recorded:
        topic, about = TOPICS[verdict.action], (verdict.id, subject_of(verdict), verdict.author)
        book = self.book.as_named(verdict.id, renamed)
        replaced, label = book.latest(*about, topic), book.latest(*about, "label")
        seen = [*also_replaces, *(v for each in topics_of(verdict) for v in book.own(*about, each))]
        if topic == "ruling":
            # An accept of this spelling may be hiding a reject that was given on another.
            carried = (now for now in (renamed or {}).values() if now and now.action == "reject")
            seen += [now for now in carried if (now.id, subject_of(now), now.author) == about]
        replaces = " ".join(sorted({each.time for each in seen})) or NOTHING_REPLACED
        earlier = [each.time for each in (*seen, label) if each]
        if topic in ("pin", "gold"):
            earlier += [each.time for each in self.book.said(verdict.id, topic)]
        if verdict.blind or topic == "label":
            earlier += [sample.time for sample in self.book.samples]
        verdict = replace(verdict, time=time_after(max(earlier, default=None)), replaces=replaces)
        self._write([verdict])
        return Recorded(verdict, replaced, label)

    def _write(self, verdicts: Sequence[Verdict]) -> None:
        # `export verdicts > FILE` empties the file before it can be read, so the store keeps what
        # others have committed.
        others = Records() if self._kept is self.committed else self.committed
        self.keep(others | Records(frozenset(verdicts)))
        self._kept = self.committed
        self.book.add(verdicts)

    def _read_store(self, verdict: int, sample: int) -> tuple[list[Verdict], list[Sample]]:
        verdicts, verdict = verdicts_after(self._store, verdict)
        texts, sample = samples_after(self._store, sample)
        try:
            samples = list(map(read_sample, texts))
        except ValueError as error:
            remedy = "Restore the store from a backup."
            raise StoreError(f"a sample is damaged: {error}", remedy, self._store.path) from None
        self._read_up_to = verdict, sample
        return verdicts, samples

    def _read_file(self) -> Records:
        if self.file is None or (self.file_may_be_missing and not self.file.exists()):
            return Records()
        if not self.file.exists():
            remedy = "Restore it, or start it with `parseval-tui export verdicts --write`."
            raise InputError("the file of [review] verdicts is missing", remedy, self.file)
        return read_verdict_file(self.file, self.names)


def subject(cell: Cell, part: Part | None, topic: Topic) -> Subject:
    """A pin outlives every change, and a word on the gold outlives a change of output."""
    target, address = part or cell, part.address if part else ""
    if topic == "pin":
        return Subject(target.field, "", "", "")
    content = digest("gold", target.gold) if topic == "gold" else target.content
    return Subject(target.field, address, content, cell.document)


def _retraction(verdict: Verdict) -> Verdict:
    action = RETRACTIONS[TOPICS[verdict.action]]
    return replace(verdict, action=action, note="", category="", value="", blind=False, judged="")


def _judged(cell: Cell, part: Part | None, action: Action) -> str:
    if action == "pin":
        return judged_text(Judged(cell.id, (part or cell).field))
    if action != "reject":
        return ""
    if part is None:
        return judged_text(Judged(cell.id, cell.field, cell.gold, cell.output, table=cell.table))
    if cell.type == "page":  # Its parts are assertions, each about the whole page.
        return judged_text(Judged(cell.id, cell.field, part.gold, cell.output))
    table_hash = unordered_hash(cell.table or (cell.gold, cell.output))
    return judged_text(
        Judged(cell.id, part.field, part.gold, part.output, part.rows, table_hash=table_hash)
    )


def _check(cell: Cell, part: Part | None, action: Action, category: str, blind: bool) -> None:
    check_choice("action", action, TOPICS)
    if not isinstance(cell, Cell):
        raise InputError(f"{cell!r} is not a cell", "Get one from `evaluate().cell(id, field)`.")
    target = part or cell
    if TOPICS[action] == "value":
        raise InputError(f'"{action}" is a label', "Give it through `project.labelling`.")
    if cell.lacks_gold and action in ("accept", "reject", "correct", "gold-wrong", "unresolved"):
        cause = f'"{cell.field}" on item "{cell.id}" has no gold yet'
        raise InputError(cause, "Give it a label, as with `parseval-tui label ID FIELD VALUE`.")
    if action == "accept" and cell.failed:
        cause = f'item "{cell.id}" failed, so its cells cannot be accepted'
        raise InputError(cause, "Mend its output, or run it again.")
    if action in ("accept", "reject", "pin") and target.machine == "unresolved":
        cause = f'the gold of "{target.field}" on item "{cell.id}" is unresolved'
        raise InputError(cause, "Settle it in the gold.")
    if category:
        check_choice("category", category, CATEGORIES)
    if blind and TOPICS[action] != "ruling":
        raise InputError(f'"{action}" is not an audit label', "Only accept and reject are blind.")
    if TOPICS[action] == "gold" and cell.type == "column" and part is None:
        cause = f'"{cell.field}" is a column, with a value in each row'
        raise InputError(cause, "Name the row with --part.")
