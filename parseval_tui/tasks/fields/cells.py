"""Turns a compared item into the cells and parts that a reviewer sees."""

from collections.abc import Mapping, Sequence
from typing import Literal

from parseval_tui.jsonio import Json
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.fields import grades
from parseval_tui.tasks.fields.pairs import Pair, sides, walk
from parseval_tui.tasks.fields.reasons import OUT_OF_ORDER, Reasons, machine_mark
from parseval_tui.tasks.fields.records import raw
from parseval_tui.tasks.fields.row_keys import row_keys_text
from parseval_tui.tasks.fields.score import Compared
from parseval_tui.tasks.fields.verdicts import cell_content, cell_values, part_content
from parseval_tui.tasks.tally import NOTHING, ItemScore, Outcome, Tally, tally

_WORST_FIRST: tuple[Outcome, ...] = ("wrong", "ambiguous", "right", "unresolved", "unlabelled")


def field_cell(
    compared: Compared,
    pairs: Sequence[Pair],
    machine: ItemScore,
    reviewed: ItemScore,
    document: str,
    table: Pair,
    rows: Mapping[int, Sequence[Pair]],
) -> Cell:
    """`table` is the outermost one that a column lies in. `rows` is `enclosing_rows`, and has
    the pairs that are wanted as parts."""
    first, item, locale = pairs[0], compared.item, compared.comparison.locale
    name, is_column = first.field.name, first.field.parent is not None
    gold, output = cell_values(pairs)
    is_value = not is_column and first.kind == "value"
    shown = _tally(reviewed, name)
    reasons, inside = compared.reasons, pairs if is_column else first.parts
    wanted = (pair for pair in inside if id(pair) in rows)
    reason = reasons.of(first) if is_value else reasons.summary(wanted)
    return Cell(
        id=item.id,
        field=name,
        type="column" if is_column else _type(first, locale),
        content=cell_content(pairs),
        document=document,
        gold=gold,
        output=output,
        gold_normalised=_normalised(first, gold, locale) if is_value else None,
        output_normalised=_normalised(first, output, locale) if is_value else None,
        score=shown.score,
        verdict=shown.outcome,
        machine=_tally(machine, name).outcome,
        human=dict(reviewed.reviewed).get(name),
        reason=machine.error or reason,
        failed=machine.error is not None,
        file=item.file,
        page=item.page,
        gold_evidence=item.evidence.get(name),
        output_evidence=compared.output.evidence.get(name),
        parts=_parts(inside, reasons, rows),
        row_keys=row_keys_text(compared.form, name),
        table=sides(table) if is_column else None,
        lacks_gold=table.field.name in compared.unlabelled_names,
    )


def _tally(score: ItemScore, name: str) -> Tally:
    return next((t for t in score.shown if t.field == name), tally(name, "empty", None, NOTHING))


def _type(pair: Pair, locale: str | None) -> str:
    if pair.kind in ("list", "table"):
        return "list" if pair.kind == "list" else "rows"
    comparer = pair.field.comparer(locale)
    return pair.field.type if comparer.absent(pair.gold) else comparer.type_of(pair.gold)


def _normalised(pair: Pair, value: Json, locale: str | None) -> str | None:
    comparer = pair.field.comparer(locale)
    if comparer.absent(value) or isinstance(value, list | dict):
        return None
    return comparer.normalised(value, comparer.type_of(pair.gold))


def _parts(
    pairs: Sequence[Pair], reasons: Reasons, rows: Mapping[int, Sequence[Pair]]
) -> tuple[Part, ...]:
    parts = []
    for pair in pairs:
        if id(pair) not in rows:
            continue
        reason = reasons.of(pair)
        inside = list(walk([pair])) if pair.kind in ("list", "table") else [pair]
        part = Part(
            field=pair.field.name,
            address=pair.address,
            content=part_content(pair),
            status=_status(pair, reason),
            gold=pair.gold,
            output=raw(pair.output),
            verdict=_outcome([each.mark for each in inside]),
            machine=_outcome([machine_mark(each) for each in inside]),
            human=pair.human,
            reason=reason,
            parts=_parts(pair.parts, reasons, rows),
            rows=tuple(map(sides, rows[id(pair)])),
        )
        parts.append(part)
    return tuple(parts)


def _outcome(found: Sequence[grades.Grade]) -> Outcome:
    outcomes = {mark.outcome for mark in found}
    return next((outcome for outcome in _WORST_FIRST if outcome in outcomes), "empty")


def _status(
    pair: Pair, reason: str
) -> Literal["matched", "moved", "missed", "invented", "duplicate"]:
    mark = machine_mark(pair)
    if mark.outcome == "unlabelled":
        return "matched"
    if mark is grades.DUPLICATE_ROW:
        return "duplicate"
    if reason == OUT_OF_ORDER:
        return "moved"
    if mark.gold != mark.output:
        return "missed" if mark.gold else "invented"
    return "matched"
