"""Lays what people said over one item's gold. What they dispute and do not settle is unresolved."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from parseval_tui.datasets.entries import with_key
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json, loads
from parseval_tui.model import UNRESOLVED
from parseval_tui.review.desk.gold_types import GoldTypes
from parseval_tui.review.verdicts.remarks import Remark
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.fields.records import is_abstention, is_row
from parseval_tui.tasks.task import IS_ACCURATE

_UNSAID = object()
_NOT_VERIFIED = {UNRESOLVED: "not verified"}
_AGREEING = ("right", "empty")


def correction_value(cell: Cell, part: Part | None, text: str, types: GoldTypes) -> Json:
    """What a reviewer typed, as gold: `null` is absence, and a list, table or row is JSON."""
    if cell.type in ("page", "judge"):
        return text
    target = part or cell
    like = target.output if target.gold is None else target.gold
    needs_json = cell.type == "rows" or (cell.type == "list" and part is None)
    try:
        value = loads(text)
    except (ValueError, RecursionError):
        value = text if text.strip() else None
    if needs_json and not isinstance(value, (dict if part else list) | None):
        example = '{"sku": "A1", "price": "2.50"}' if part else '["a", "b"], or a list of rows'
        raise InputError(f'this correction of "{cell.field}" must be JSON', f"Such as {example}.")
    is_text = not isinstance(like, int | Decimal | list) and not isinstance(value, list | dict)
    value = text if is_text and value is not None else value
    objection = types.objection(target, value)
    if objection and not needs_json and not types.objection(target, text):
        return text  # such as the citation `[1]`, which only looks like JSON
    if objection:
        raise InputError(objection, "Write it that way, or `null` if the document has none.")
    return value


def corrected_page(cells: Sequence[Cell], remarks: Sequence[Remark]) -> str | None:
    """The page's markdown as people have settled it. None where they have not."""
    said = [remark.verdict for remark in remarks]
    actions = {verdict.action for verdict in said}
    if corrections := {verdict.value for verdict in said if verdict.action == "correct"}:
        value = loads(corrections.pop())
        is_settled = isinstance(value, str) and not corrections and "unresolved" not in actions
        return value if is_settled else None
    if "unresolved" in actions or not actions & {"accept", "reject"}:
        return None
    first = remarks[0].cell
    if first.field == IS_ACCURATE or any(cell.field == IS_ACCURATE for cell in cells):
        is_passed = any(v.action == "accept" and v.field == IS_ACCURATE for v in said)
        return first.output if is_passed and not actions & {"reject", "gold-wrong"} else None
    if "gold-wrong" in actions:
        is_passed = "reject" not in actions and all(c.verdict in _AGREEING for c in cells)
        return first.output if is_passed else None
    return None if any(map(_disputes_gold, remarks)) else first.gold


class CorrectedRecord:
    def __init__(self, remarks: Sequence[Remark], types: GoldTypes) -> None:
        self.refused: list[str] = []
        """Why each accepted or corrected value that did not become gold could not."""
        self._types = types
        self._remarks: defaultdict[tuple[str, str], list[Remark]] = defaultdict(list)
        for remark in remarks:
            self._remarks[remark.verdict.field, remark.verdict.part].append(remark)

    def of(self, gold: dict[str, Json], cells: Sequence[Cell], is_draft: bool) -> Json:
        """`cells` leaves columns out. Of a draft, only what was checked stays."""
        for cell in cells:
            value = self._value(cell, "", is_draft)
            if value is not cell.gold:
                gold = with_key(gold, cell.field, value)
        return gold

    def _value(self, target: Cell | Part, address: str, is_draft: bool) -> Json:
        said = self._said(target, address)
        if said is not _UNSAID:
            return said
        if target.parts:
            entries = [self._entry(part, is_draft) for part in target.parts]
            if all(entry is part.gold for entry, part in zip(entries, target.parts, strict=True)):
                return target.gold
            return [entry for entry in entries if entry is not None]
        remarks = self._remarks[target.field, address]
        is_disowned = any(remark.verdict.action == "gold-wrong" for remark in remarks)
        if target.human == "accept" and target.machine not in (*_AGREEING, "unresolved"):
            output = None if is_abstention(target.output) else target.output
            if (objection := self._refusal(target, output)) is None:
                return output
            # The accept then says that the output is another spelling of the gold, if there is any.
            if is_draft or is_disowned or target.gold is None:
                return {UNRESOLVED: objection}
        if is_disowned:
            return _unresolved("the gold is wrong", remarks)
        if not is_draft:
            return target.gold
        # To reject another pipeline's value says nothing of the draft's.
        return self._checked(target, target.gold) if target.human == "accept" else _NOT_VERIFIED

    def _checked(self, target: Cell | Part, value: Json) -> Json:
        objection = self._refusal(target, value)
        return value if objection is None else {UNRESOLVED: objection}

    def _refusal(self, target: Cell | Part, value: Json) -> str | None:
        if objection := self._types.objection(target, value):
            self.refused.append(objection)
        return objection

    def _entry(self, part: Part, is_draft: bool) -> Json:
        if not (is_row(part.gold) or is_row(part.output)) or not part.parts:
            return self._value(part, part.address, is_draft)
        if (said := self._said(part, part.address)) is not _UNSAID:
            return said
        is_accepted = part.human == "accept"
        if part.status == "duplicate" or part.status == ("missed" if is_accepted else "invented"):
            return None
        row = part.gold
        for cell in part.parts:
            value = self._value(cell, cell.address, is_draft)
            if value is not cell.gold:
                row = with_key(row or {}, cell.field.removeprefix(f"{part.field}."), value)
        return row

    def _said(self, target: Cell | Part, address: str) -> Json:
        """The value that words on this very cell or part give it, whatever is inside it."""
        remarks = self._remarks[target.field, address]
        actions = {remark.verdict.action for remark in remarks}
        corrections = {r.verdict.value for r in remarks if r.verdict.action == "correct"}
        if "unresolved" in actions:
            return _unresolved("the source is ambiguous", remarks)
        if len(corrections) > 1 or (not corrections and {"accept", "reject"} <= actions):
            return {UNRESOLVED: "reviewers disagree"}
        if corrections:
            return self._checked(target, loads(corrections.pop()))
        is_disputed = any(map(_disputes_gold, [*remarks, *self._remarks[target.field, ""]]))
        if is_disputed or ("gold-wrong" in actions and target.parts and target.human != "accept"):
            return _unresolved("the gold is wrong", remarks)
        return _UNSAID


def _disputes_gold(remark: Remark) -> bool:
    """To reject an output that equals the gold is to say that both are wrong."""
    return remark.verdict.action == "reject" and remark.target.machine in _AGREEING


def _unresolved(why: str, remarks: Sequence[Remark]) -> Json:
    return {UNRESOLVED: next((r.verdict.note for r in reversed(remarks) if r.verdict.note), why)}
