"""Doubts about the gold under a decision: it is a draft, disputed, or the outputs themselves."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from parseval_tui.config.schema import Clause, Config
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.gate.clauses import implied_clauses
from parseval_tui.jsonio import loads
from parseval_tui.model import Dataset, Doubt, Output
from parseval_tui.pipelines.origins import Origins
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.remarks import CellSource, Remark, item_remarks
from parseval_tui.scoreboard.ledger import Ledger, Scored, Where, is_within, where_of
from parseval_tui.scoreboard.metrics import GROUNDING
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.table import task_of
from parseval_tui.tasks.task import Case, Rubric
from parseval_tui.wording import plural

DRAFT = "draft"
"""The meta key that marks them."""


def draft_ids(config: Config, dataset: Dataset) -> frozenset[str]:
    if not task_of(dataset).has_records:
        return frozenset()
    marked = [item for item in dataset.items if DRAFT in item.meta]
    labels = {item.id: item.strata(DRAFT) for item in marked}
    # Documents may be drafts too. Whoever breaks scores down by that has a key of their own.
    if ("false",) in labels.values() and _is_stratum(config):
        return frozenset()
    return frozenset(id for id in labels if labels[id] == ("true",))


def _is_stratum(config: Config) -> bool:
    in_clauses = any(DRAFT in (clause.each, *clause.where) for clause in config.gate.require)
    return in_clauses or DRAFT in config.dataset.strata


_WITHOUT_GOLD = {
    *GROUNDING,
    *("failed", "failed_share", "abstained", "correction_time_s"),
    *("cost_usd", "total_cost_usd", "latency_median_s", "latency_p95_s"),
}
_VERIFY = (
    "Accept or correct each against its document, then gate on the file that "
    "`parseval-tui export gold` writes."
)


@dataclass(frozen=True, slots=True)
class _Reach:
    """The cells whose gold one clause rests on."""

    where: Where
    fields: frozenset[str] | None
    """None stands for the pinned ones."""
    named: str | None
    """The clause's own field. There, a draft that found no value needs checking too."""


@dataclass(frozen=True, slots=True)
class _Reviewed:
    """What people have said of one item's gold, by field."""

    verified: frozenset[str] = frozenset()
    disputed: frozenset[str] = frozenset()


class Sourced(Protocol):
    """A pipeline's outputs, by where they were read from and by a hash of them."""

    pipeline: str

    @property
    def origins(self) -> Origins: ...

    @property
    def content(self) -> str: ...


def own_gold_doubts(candidate: Sourced, baselines: Mapping[str, Sourced]) -> Iterator[Doubt]:
    origins = candidate.origins
    for path in origins.gold:
        text = f'The outputs of "{candidate.pipeline}" ({path.name}) are the gold itself'
        yield Doubt("own-gold", text)
    for name, baseline in baselines.items():
        is_shared = origins.is_all_frozen and origins.frozen <= baseline.origins.frozen
        # A route may share every file with its baseline, and still pick other outputs.
        if baseline is candidate or (is_shared and baseline.content == candidate.content):
            text = f'The pipeline is its own baseline: "{name}" has the outputs that are gated'
            yield Doubt("own-gold", text, "Give the baseline the outputs of the last release.")
        elif origins.made_by and origins.made_by == baseline.origins.made_by:
            text = f'The pipeline is its own baseline: "{name}" runs the same, so an edit hits both'
            yield Doubt("own-gold", text, "Export the last release's outputs as the baseline.")


class GoldDoubts:
    """Of one evaluation. It keeps what it has read of an item until that item is scored again."""

    def __init__(
        self, workspace: Workspace, book: Book | None, ledger: Ledger, cells: CellSource
    ) -> None:
        self._workspace = workspace
        self._book = book
        self._ledger = ledger
        self._cells = cells
        self._known: dict[str, tuple[Scored, _Reviewed]] = {}

    def raised(self) -> Iterator[Doubt]:
        if task_of(self._workspace.dataset).is_judged:
            return
        if cells := list(self._unverified()):
            text = f"The gold of {_some(cells)} is a pipeline's own draft, and not verified"
            yield Doubt("draft-gold", text, _VERIFY)
        if cells := list(self._disputed()):
            text = f"A reviewer says that the gold of {_some(cells)} is wrong"
            yield Doubt("gold-disputed", text)

    def _unverified(self) -> Iterator[tuple[str, str]]:
        fields = self._workspace.scorer.rubric.fields
        for entry, gated, named in self._gated(self._drafts):
            scored = {tally.field for tally in entry.machine.shown if tally.outcome != "unresolved"}
            unresolved = {tally.field for tally in entry.machine.shown} - scored
            # A column is verified with its rows, and has no cell where there are none.
            cells = (gated & scored) | {name for name in named if not fields[name].table}
            for field in sorted(cells - unresolved - self._reviewed(entry).verified):
                yield entry.item.id, field

    def _disputed(self) -> Iterator[tuple[str, str]]:
        book, rubric = self._book, self._workspace.scorer.rubric
        for entry, gated, _ in self._gated(book.ids_with("gold") if book else ()):
            for field in sorted(self._reviewed(entry).disputed):
                if not rubric.task.has_records or gated.intersection(_with_columns(rubric, field)):
                    yield entry.item.id, field

    def _gated(self, ids: Collection[str]) -> Iterator[tuple[Scored, set[str], set[str]]]:
        """Each of these items that a clause rests on, with those fields and the named ones."""
        book, entries = self._book, self._ledger.whole.entries
        pins = book.pins() if book and ids else {}
        known = self._workspace.scorer.rubric.fields.keys()
        for id in sorted(id for id in ids if id in entries):
            gated: set[str] = set()
            named: set[str] = set()
            for reach in self._reaches:
                if reach.fields is None:
                    named |= known & pins.get(id, ())
                elif is_within(entries[id].item, reach.where):
                    gated |= reach.fields
                    named.update(filter(None, [reach.named]))
            if gated or named:
                yield entries[id], gated | named, named

    @cached_property
    def _drafts(self) -> frozenset[str]:
        return draft_ids(self._workspace.config, self._workspace.dataset)

    @cached_property
    def _reaches(self) -> list[_Reach]:
        rubric, written = self._workspace.scorer.rubric, self._workspace.config.gate.require
        return [
            _Reach(
                (*self._workspace.scope, *where_of(clause.where)),
                _fields_of(rubric, clause),
                clause.field,
            )
            for clause in (*written, *implied_clauses(rubric, written))
            if clause.metric not in _WITHOUT_GOLD
        ]

    def _reviewed(self, entry: Scored) -> _Reviewed:
        id = entry.item.id
        if id not in self._known or self._known[id][0] is not entry:
            self._known[id] = entry, self._read(id)
        return self._known[id][1]

    def _read(self, id: str) -> _Reviewed:
        book = self._book
        if book is None:
            return _Reviewed()
        has_remarks = id in book.ids_with("gold")
        remarks = item_remarks(self._cells, book, id, ["gold"]) if has_remarks else []
        disputed = {remark.verdict.field for remark in remarks if self._disputes(remark)}
        confirmed = {
            remark.verdict.field
            for remark in remarks
            if remark.verdict.action == "correct" and not remark.verdict.part
        }
        verified = confirmed - disputed
        if id in self._drafts and id in book.ids:
            verified |= self._ruled(id) - disputed
        rubric = self._workspace.scorer.rubric
        inside = (name for field in verified & confirmed for name in _with_columns(rubric, field))
        return _Reviewed(frozenset(verified.union(inside)), frozenset(disputed))

    def _ruled(self, id: str) -> set[str]:
        """The fields that a person has ruled on in full: here, or where the draft was accepted."""
        workspace = self._workspace
        assert self._book is not None
        item, fields = workspace.items[id], workspace.scorer.rubric.fields
        ruled = {cell.field for cell in self._cells.cells_of(id, fields) if _is_ruled(cell)}
        document = workspace.documents.page_digest(item)
        rulings = self._book.rulings(id, document)
        accepts = {about: ruling for about, ruling in rulings.items() if ruling == "accept"}
        as_drafted = Case(item, Output(id, item.gold))
        cells = workspace.scorer.cells(as_drafted, accepts, document, fields)
        return ruled.union(cell.field for cell in cells if _is_ruled(cell))

    def _disputes(self, remark: Remark) -> bool:
        verdict, workspace = remark.verdict, self._workspace
        if verdict.action != "correct":
            return verdict.action == "gold-wrong"
        value = loads(verdict.value)
        is_single = not verdict.part and not isinstance(value, list | dict)
        if not (is_single and task_of(workspace.dataset).has_records):
            return bool(value != remark.target.gold)
        # Another spelling of the gold is no dispute.
        corrected = Case(workspace.items[verdict.id], Output(verdict.id, {verdict.field: value}))
        cells = workspace.scorer.cells(corrected, {}, "", [verdict.field])
        return any(cell.machine not in ("right", "empty") for cell in cells)


def _fields_of(rubric: Rubric, clause: Clause) -> frozenset[str] | None:
    if clause.field:
        return frozenset(_with_columns(rubric, clause.field))
    if clause.metric == "pinned":
        return None
    return frozenset(name for name, spec in rubric.fields.items() if spec.tier != "noise")


def _with_columns(rubric: Rubric, field: str) -> Iterator[str]:
    yield field
    for name, spec in rubric.fields.items():
        if spec.table == field and spec.tier != "noise":
            yield from _with_columns(rubric, name)


def _is_ruled(target: Cell | Part) -> bool:
    """A verdict on a table reaches each of its parts, and one on a row only that row's."""
    if target.parts:
        return all(_is_ruled(part) for part in target.parts if part.machine != "empty")
    return target.human is not None


def _some(cells: Sequence[tuple[str, str]]) -> str:
    id, field = cells[0]
    if len(cells) == 1:
        return f"{field} on item {id}"
    return f"{plural(len(cells), 'gated cell')}, such as {field} on item {id},"
