"""The wrong cells that best explain a decision, each narrowed to what a reader should look at."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.gate.decision import Decision
from parseval_tui.jsonio import Json
from parseval_tui.model import Evidence
from parseval_tui.pages.target import Target
from parseval_tui.reports.dossier import Example
from parseval_tui.scoreboard.cells import Cell, CellLine, Part
from parseval_tui.scoreboard.ledger import is_within, where_of
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.scoring.fields.values import as_text

_OF_ONE_FIELD = 3
_SHOWN_CHARACTERS = 600
_SOUGHT_CHARACTERS = 120


def worst_examples(
    evaluation: Evaluation, decision: Decision, board: Scoreboard, most: int
) -> list[tuple[Example, Target]]:
    """Those behind a failing clause first, then those of gate fields, then one field at a time."""
    tiers = {field.name: field.tier for field in board.fields}
    wrong: defaultdict[str, list[CellLine]] = defaultdict(list)
    for line in evaluation.cell_lines(show="wrong"):
        if not line.failed and line.verdict != "unjudged":
            wrong[line.field].append(line)
    chosen = dict.fromkeys(_behind_clauses(evaluation, decision, wrong))
    # A table's wrong cells are also those of its columns, which say more.
    tables = {field.table for field in board.fields if wrong[field.name]}
    names = [f.name for f in board.fields if f.tier != "noise" and f.name not in tables]
    names.sort(key=lambda name: tiers[name] != "gate")
    for turn in range(_OF_ONE_FIELD):
        chosen |= dict.fromkeys(wrong[name][turn] for name in names if len(wrong[name]) > turn)
    return [
        _example(evaluation, evaluation.cell(line.id, line.field))
        for line in _varied(list(chosen), most)
    ]


def _behind_clauses(
    evaluation: Evaluation, decision: Decision, wrong: defaultdict[str, list[CellLine]]
) -> Iterator[CellLine]:
    items = evaluation.workspace.items
    for result in decision.clauses:
        clause, stratum = result.clause, result.worst.stratum
        if result.holds is not True and clause.field is not None:
            each = {clause.each: stratum} if clause.each and stratum else {}
            where = (*where_of({**clause.where, **each}), *evaluation.workspace.scope)
            lines = [line for line in wrong[clause.field] if is_within(items[line.id], where)]
            yield from lines[:_OF_ONE_FIELD]


def _varied(lines: Sequence[CellLine], most: int) -> list[CellLine]:
    """One bad document must not fill the report."""
    seen: defaultdict[str, int] = defaultdict(int)
    first: list[CellLine] = []
    rest: list[CellLine] = []
    for line in lines:
        seen[line.id] += 1
        (first if seen[line.id] <= 2 else rest).append(line)
    return [*first, *rest][:most]


def _example(evaluation: Evaluation, cell: Cell) -> tuple[Example, Target]:
    workspace = evaluation.workspace
    item, fields = workspace.items[cell.id], workspace.scorer.rubric.fields
    part, reason, target = narrowed(cell)
    if target.label in fields:
        target = replace(target, type=fields[target.label].type)
    example = Example(
        id=cell.id,
        field=cell.field,
        tier=fields[cell.field].tier,
        part=part,
        gold=_cut(target.gold, _SHOWN_CHARACTERS),
        output=_cut(target.output, _SHOWN_CHARACTERS),
        reason=reason,
        strata=tuple((k, ", ".join(item.strata(k))) for k in workspace.strata),
        file=cell.file.name if cell.file else "",
    )
    return example, _sought(target)


def narrowed(cell: Cell) -> tuple[str, str, Target]:
    """The name of the cell's first wrong part, why it is wrong, and its values on the page."""
    whole = Target(cell.file, cell.page, _text(cell.gold), _text(cell.output), label=cell.field)
    if cell.detail is not None:
        return "", cell.reason, _of_page(cell, whole)
    if cell.type in ("page", "judge"):
        return "", cell.reason, replace(whole, gold=None)
    path = _first_wrong(cell.parts)
    if not path:
        cited = replace(whole, gold_evidence=cell.gold_evidence)
        return "", cell.reason, replace(cited, output_evidence=cell.output_evidence)
    part = path[-1]
    beside = path[-2].parts if len(path) > 1 else ()
    near = tuple(filter(None, (_text(other.gold) for other in beside if other is not part)))
    name = part.address if part.field == cell.field else f"{part.field}, {part.address}"
    values = _text(part.gold), _text(part.output)
    row = part.gold if isinstance(part.gold, dict) else part.output
    if isinstance(row, dict):
        near = tuple(sorted(filter(None, map(_text, row.values())), key=len, reverse=True))
    target = Target(cell.file, cell.page, *values, near=near, label=part.field)
    return name, part.reason or cell.reason, target


def _first_wrong(parts: Sequence[Part]) -> list[Part]:
    """From the outermost part inward, as far as both sides have it."""
    for part in parts:
        if part.verdict in ("wrong", "ambiguous"):
            return [part, *(_first_wrong(part.parts) if part.status == "matched" else ())]
    return []


def _of_page(cell: Cell, whole: Target) -> Target:
    detail = cell.detail
    assert detail is not None
    if cell.field == "numbers":
        missed, invented = detail.numbers.missed, detail.numbers.invented
        return replace(whole, gold=_text(", ".join(missed)), output=_text(", ".join(invented)))
    if cell.field == "reading_order":
        orders = detail.order.gold, detail.order.output
        gold, output = (" ".join(str(entry.number) for entry in side) for side in orders)
        return replace(whole, gold=f"blocks {gold}", output=f"blocks {output}")
    blocks = {"text_block": detail.text, "display_formula": detail.formulas}
    pairs = blocks.get(cell.field, detail.tables)
    if not pairs:
        return whole
    pair = pairs[0]
    return replace(
        whole,
        gold=pair.gold.raw if pair.gold else None,
        output=pair.output.raw if pair.output else None,
        gold_evidence=Evidence(cell.page, pair.box) if pair.box else None,
    )


def _sought(target: Target) -> Target:
    """A row stands on the page as its values, of which the longest is easiest to find."""
    if target.type == "rows" and target.near:
        gold, output = (target.near[0], None) if target.gold else (None, target.near[0])
        return replace(target, gold=gold, output=output, near=target.near[1:], type="text")
    gold, output = (text and text[:_SOUGHT_CHARACTERS] for text in (target.gold, target.output))
    return replace(target, gold=gold, output=output)


def _text(value: Json) -> str | None:
    return None if value is None or value in ("", [], {}) else as_text(value)


def _cut(text: str | None, most: int) -> str | None:
    return text if text is None or len(text) <= most else f"{text[:most]}…"
