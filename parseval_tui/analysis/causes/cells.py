"""The cause of one cell, for exports, examples and the reviewer."""

from dataclasses import replace

from parseval_tui.analysis.causes.items import causes_by_item
from parseval_tui.analysis.causes.kinds import CAUSES, CellCause
from parseval_tui.analysis.causes.sentences import reason
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.tasks.cells import Cell

_VAGUE = ("different ", "similar (", "the numbers differ", "differs from the gold")
_TELLING = ("different sign", "different currency", "different by ")


def cause_of(
    evaluation: Evaluation, id: str, field: str, *, opens: bool = True
) -> CellCause | None:
    """None unless the cell is wrong."""
    causes = causes_by_item(evaluation, [id], opens=opens)[id].get(field)
    return causes[0] if causes else None


def category_for(evaluation: Evaluation, id: str, field: str) -> str:
    """The reviewers' error category that the cell's cause suggests, if any."""
    found = cause_of(evaluation, id, field, opens=False)
    return CAUSES[found.cause].category if found and found.cause in CAUSES else ""


def with_cause_as_reason(evaluation: Evaluation, cell: Cell) -> Cell:
    """Where its own reason says no more than that the values differ."""
    is_vague = cell.reason.startswith(_VAGUE) and not cell.reason.startswith(_TELLING)
    if not is_vague or cell.failed or cell.parts:
        return cell
    found = cause_of(evaluation, cell.id, cell.field, opens=False)
    if found is None or found.cause == "other":
        return cell
    spec = evaluation.rubric.fields[cell.field]
    return replace(cell, reason=reason(spec, found.cause, found.detail))


def cells_with(evaluation: Evaluation, cause: str) -> set[tuple[str, str]]:
    """By id and field."""
    return {
        (id, field)
        for id, by_field in causes_by_item(evaluation, evaluation.cases).items()
        for field, causes in by_field.items()
        if causes[0].cause == cause
    }
