"""The corrections that the gold does not hold yet, and what the gate would say with them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from parseval_tui.datasets.entries import with_key
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator, Variant
from parseval_tui.evaluation.gold_doubts import draft_ids
from parseval_tui.evaluation.workspace import Workspace, workspace_of
from parseval_tui.gate.decision import Answer, Waiting
from parseval_tui.jsonio import Json, canonical, digest, loads
from parseval_tui.review.desk.gold_types import GoldTypes
from parseval_tui.review.verdicts.remarks import Remark, cells_named, item_remarks, remarked_ids
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.fields.records import is_row

_ABOUT_THE_GOLD = ("gold-disputed", "draft-gold")


@dataclass(frozen=True, slots=True)
class GoldChange:
    id: str
    field: str
    """With the row or entry, if it is about one. Empty for a whole page."""
    old: Json
    new: Json
    is_label: bool = False


@dataclass(frozen=True, slots=True)
class MendedCell:
    new: Json
    changes: tuple[GoldChange, ...]


@dataclass(slots=True)
class Mended:
    cells: dict[tuple[str, str], MendedCell] = field(default_factory=dict)
    """By item and outermost field."""
    left: dict[str, None] = field(default_factory=dict)
    """Why each of the other corrections cannot become gold."""

    @property
    def changes(self) -> list[GoldChange]:
        return [change for _, cell in sorted(self.cells.items()) for change in cell.changes]

    def laid_over(self, golds: Mapping[str, Json]) -> dict[str, Json]:
        """The new gold of the items that change."""
        new: dict[str, Json] = {}
        for (id, name), cell in self.cells.items():
            gold = new[id] if id in new else golds[id]
            new[id] = with_key(gold, name, cell.new) if name else cell.new
        return new


def corrections(evaluator: Evaluator, first: Evaluation) -> Mended:
    """A correction of an invented row shows only beside that output, so all pipelines are read."""
    mended, book = Mended(), first.book
    said = (book.said(id, "gold") for id in book.ids_with("gold")) if book else ()
    made = [verdict for verdicts in said for verdict in verdicts if verdict.action == "correct"]
    if not made or first.rubric.task.is_judged:
        return mended
    _add(mended, first)
    if any(verdict.part or verdict.id not in first.cases for verdict in made):
        for name in evaluator.config.pipelines:
            try:
                other = evaluator.evaluate(name)
            except ParsevalError:
                continue
            if other is not first:
                _add(mended, other)
    return mended


def add_labels(mended: Mended, workspace: Workspace) -> None:
    """Those that give a value. A correction of a labelled cell has the last word."""
    for id in workspace.labels.ids & workspace.items.keys():
        for name, value in workspace.labels.of(id).values.items():
            cell = mended.cells.get((id, name), MendedCell(value, ()))
            label = GoldChange(id, name, None, value, is_label=True)
            mended.cells[id, name] = replace(cell, changes=(label, *cell.changes))


def waiting(evaluator: Evaluator, evaluation: Evaluation) -> Waiting | None:
    mended = corrections(evaluator, evaluation)
    if not mended.cells:
        return None
    return Waiting(len(mended.changes), answer_with(mended, evaluator, evaluation))


def answer_with(mended: Mended, evaluator: Evaluator, evaluation: Evaluation) -> Answer:
    now = evaluation.workspace
    golds = mended.laid_over({id: now.items[id].gold for id, _ in mended.cells})
    items = tuple(replace(i, gold=golds[i.id]) if i.id in golds else i for i in now.dataset.items)
    dataset = replace(now.dataset, items=items, checksum=digest(now.dataset.checksum, golds))
    try:
        book = evaluator.verdicts.book
        then = workspace_of(now.config, dataset, now.store, now.documents, book, now.output_keys)
        baseline = Variant(then, evaluator, None).evaluate
        tried = Evaluation(
            then, evaluation.pipeline, evaluation.book, given=evaluation.outputs, baseline=baseline
        )
        tried.follow_outputs()
        answer = tried.decision().answer
    except ParsevalError:
        return "undecided"
    # Outputs that are handed over carry no history, and other gold lifts no doubt about that.
    doubts = evaluation.decision().doubts if answer == "ship" else ()
    is_held = any(doubt.blocks and doubt.code not in _ABOUT_THE_GOLD for doubt in doubts)
    return "undecided" if is_held else answer


def _add(mended: Mended, evaluation: Evaluation) -> None:
    workspace, book, rubric = evaluation.workspace, evaluation.book, evaluation.rubric
    assert book is not None
    drafts = draft_ids(workspace.config, workspace.dataset)
    for id in remarked_ids(evaluation, book, ["gold"]):
        remarks = item_remarks(evaluation, book, id, ["gold"])
        named = {rubric.outermost(r.cell.field) for r in remarks if r.verdict.action == "correct"}
        if not named:
            continue
        if id in drafts:
            mended.left[f"item {id} is a draft, which `parseval-tui export gold` settles"] = None
            continue
        mender = _Mender(id, remarks, GoldTypes.of(workspace, id), rubric.task.has_records)
        cells = cells_named(evaluation, id, named)
        for name, cell in mender.cells(cells, workspace.items[id].gold):
            mended.cells.setdefault((id, name), cell)
        mended.left |= dict.fromkeys(mender.left)


class _Mender:
    """Lays one item's corrections over its gold. An accept is none, and rows keep their order."""

    def __init__(
        self, id: str, remarks: Sequence[Remark], types: GoldTypes, has_records: bool
    ) -> None:
        self.left: list[str] = []
        self._id, self._types, self._has_records = id, types, has_records
        self._changes: list[GoldChange] = []
        self._said: defaultdict[tuple[str, str], list[Remark]] = defaultdict(list)
        for remark in remarks:
            about = remark.verdict.field, remark.verdict.part
            self._said[about if has_records else ("", "")].append(remark)

    def cells(self, cells: Sequence[Cell], gold: Json) -> Iterable[tuple[str, MendedCell]]:
        for cell in cells if self._has_records else [replace(cells[0], field="", gold=gold)]:
            self._changes = []
            new = self._value(cell, "")
            if self._changes:
                yield cell.field, MendedCell(new, tuple(self._changes))

    def _value(self, target: Cell | Part, address: str) -> Json:
        said = [remark.verdict for remark in self._said[target.field, address]]
        values = {verdict.value for verdict in said if verdict.action == "correct"}
        if not values:
            return self._inside(target)
        name, new = " ".join(filter(None, (target.field, address))), loads(min(values))
        if len(values) > 1 or any(verdict.action == "unresolved" for verdict in said):
            self.left.append(f"item {self._id}: reviewers disagree on {name or 'the page'}")
        elif objection := self._types.objection(target, new):
            self.left.append(f"item {self._id}: {objection}")
        elif canonical(new) != canonical(target.gold):
            self._changes.append(GoldChange(self._id, name, target.gold, new))
            return new
        return target.gold

    def _inside(self, target: Cell | Part) -> Json:
        if not target.parts:
            return target.gold
        is_a_row = isinstance(target, Part) and target.parts[0].field != target.field
        if not is_a_row:
            return self._entries(target)
        row = target.gold
        for cell in target.parts:
            if (value := self._value(cell, cell.address)) is not cell.gold:
                name = cell.field.removeprefix(f"{target.field}.")
                row = with_key(row if is_row(row) else {}, name, value)
        return row

    def _entries(self, target: Cell | Part) -> Json:
        old = target.gold if isinstance(target.gold, list) else []
        places: defaultdict[bytes, list[int]] = defaultdict(list)
        for place, entry in enumerate(old):
            places[canonical(entry)].append(place)
        # For each old entry, what stands in its place. The first slot is for what goes before all.
        slots, slot, count = [[], *([entry] for entry in old)], 0, len(self._changes)
        for part in target.parts:
            new, free = self._value(part, part.address), places[canonical(part.gold)]
            is_gold = bool(free) and part.gold is not None and part.status != "duplicate"
            slot = free.pop(0) + 1 if is_gold else slot
            if new is not part.gold:
                added = [] if new is None else [new]
                slots[slot] = added if is_gold else slots[slot] + added
        if len(self._changes) == count:
            return target.gold
        return [entry for entries in slots for entry in entries]
