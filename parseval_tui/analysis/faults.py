"""Narrows a wrong cell to what a reader should look at: one value, row, number or block."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from parseval_tui.jsonio import Json
from parseval_tui.model import Box, Evidence
from parseval_tui.pages.target import Target
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.fields.values import as_text
from parseval_tui.tasks.page_detail import Grid, PageDetail
from parseval_tui.tasks.row_names import row_names
from parseval_tui.tasks.task import Rubric

_SOUGHT_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Fault:
    part: str
    """The row or column that it is in, where that has a name."""
    reason: str
    gold: str | None
    output: str | None
    target: Target
    """What to look for on the page."""


def fault_of(cell: Cell, rubric: Rubric) -> Fault:
    fault = _narrowed(cell, rubric)
    is_overruled = cell.human == "reject" and cell.machine == "right"
    return replace(fault, reason="rejected by a reviewer") if is_overruled else fault


def _narrowed(cell: Cell, rubric: Rubric) -> Fault:
    page = Target(cell.file, cell.page, label=cell.field)
    if cell.detail is not None:
        return _of_page(cell, cell.detail, page)
    if cell.type in ("page", "judge"):
        return Fault("", cell.reason, None, _text(cell.output), page)
    if path := _first_wrong(cell.parts):
        return _of_part(cell, path, replace(page, type=rubric.fields[path[-1].field].type))
    cited = replace(page, gold_evidence=cell.gold_evidence, output_evidence=cell.output_evidence)
    return _fault(cell.reason, cell.gold, cell.output, replace(cited, type=cell.type))


def _fault(reason: str, gold: Json, output: Json, target: Target) -> Fault:
    texts = _text(gold), _text(output)
    sought = [text and text[:_SOUGHT_CHARACTERS] for text in texts]
    return Fault("", reason, *texts, replace(target, gold=sought[0], output=sought[1]))


def _first_wrong(parts: Sequence[Part]) -> list[Part]:
    """From the outermost part inward, as far as both sides have it."""
    for part in parts:
        if part.verdict in ("wrong", "ambiguous"):
            return [part, *(_first_wrong(part.parts) if part.status == "matched" else ())]
    return []


def _of_part(cell: Cell, path: Sequence[Part], page: Target) -> Fault:
    part = path[-1]
    beside = path[-2].parts if len(path) > 1 else ()
    near = tuple(filter(None, (_text(other.gold) for other in beside if other is not part)))
    target = replace(page, near=near, label=part.field)
    fault = _fault(part.reason or cell.reason, part.gold, part.output, target)
    row = part.gold or part.output
    if isinstance(row, dict):
        # A row stands on the page as its values, of which the longest is the easiest to find.
        plain = (_text(value) for value in row.values() if not isinstance(value, list | dict))
        longest, *rest = sorted(filter(None, plain), key=len, reverse=True) or [""]
        gold, output = (longest, None) if part.gold else (None, longest)
        target = replace(target, gold=gold, output=output, near=tuple(rest), type="text")
        fault = replace(fault, target=target)
    names = [] if part.field == cell.field else [part.field]
    if (name := row_names(cell)[part.address]) not in (fault.gold, fault.output):
        names.append(name)
    return replace(fault, part=", ".join(names))


def _of_page(cell: Cell, detail: PageDetail, page: Target) -> Fault:
    if cell.field == "numbers" and not (detail.against == "page" and detail.text):
        missed, invented = detail.numbers.missed, detail.numbers.invented
        target = replace(page, gold=next(iter(missed), None), type="number")
        return Fault("", cell.reason, _text(", ".join(missed)), _text(", ".join(invented)), target)
    if cell.field == "reading_order":
        orders = detail.order.gold, detail.order.output
        gold, output = (" ".join(str(entry.number) for entry in side) for side in orders)
        return Fault("", cell.reason, f"blocks {gold}", f"blocks {output}", page)
    kinds = {"display_formula": detail.formulas, "table": None, "table_teds": None}
    blocks = kinds.get(cell.field, detail.text)
    if blocks:
        worst = blocks[0]
        texts = [side.raw if side else None for side in (worst.gold, worst.output)]
        return _fault(cell.reason, texts[0], texts[1], _boxed(page, worst.box))
    if blocks is None and detail.tables:
        table = detail.tables[0]
        rows = _wrong_rows(table.gold), _wrong_rows(table.output)
        return Fault("", cell.reason, *rows, _boxed(page, table.box))
    return Fault("", cell.reason, _text(cell.gold), _text(cell.output), page)


def _boxed(page: Target, box: Box | None) -> Target:
    return replace(page, gold_evidence=Evidence(page.page, box)) if box else page


def _wrong_rows(grid: Grid | None) -> str | None:
    if grid is None:
        return None
    wrong = [row for row in grid.rows if any(cell.wrong for cell in row)]
    return "\n".join(" | ".join(cell.text for cell in row) for row in wrong or grid.rows)


def _text(value: Json) -> str | None:
    return None if value is None or value in ("", [], {}) else as_text(value)
