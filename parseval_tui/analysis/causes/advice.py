"""The causes behind each clause that fails, for "Look at next"."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from parseval_tui.analysis.causes.groups import grouped, own_cells
from parseval_tui.analysis.causes.items import causes_by_item
from parseval_tui.analysis.causes.kinds import CellCause, ItemCauses
from parseval_tui.config.schema import Clause
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.gate.advice import cells_against, items_of, next_step
from parseval_tui.gate.decision import ClauseResult, Decision
from parseval_tui.gate.measurements import Facts

_INDENT = "  "
_SHOWN = 3
_MOST_RECORDS = 500
_MOST_PAGES = 50
"""For each clause. With more wrong items it takes a sample, so that `gate` stays quick."""
_MOST_CLAUSES = 10
_LOST = ("missing", "cut-off")
_ADDED = ("invented", "duplicated")
_FREE_IN = {
    **dict.fromkeys(("precision", "fp"), _LOST),
    **dict.fromkeys(("recall", "fn", "tp", "exact_row"), _ADDED),
    "mismatched": (*_LOST, *_ADDED),
}
_COUNTED_BY = {"missing": _LOST, "invented": _ADDED, "duplicates": ("duplicated",)}


def with_causes(evaluation: Evaluation, decision: Decision) -> Decision:
    """Each of its next steps is followed by the main causes of those cells, indented."""
    if not decision.next_steps or any(step.startswith(_INDENT) for step in decision.next_steps):
        return decision
    facts, steps = evaluation.facts(), dict[str, list[str]]()
    for result in decision.clauses:
        if result.holds is False and (step := next_step(facts, result)) and step not in steps:
            is_late = len(steps) >= _MOST_CLAUSES
            steps[step] = [] if is_late else _sentences(evaluation, facts, result)
    lines = (
        line
        for step in decision.next_steps
        for line in (step, *(_INDENT + sentence for sentence in steps.get(step, ())))
    )
    return replace(decision, next_steps=tuple(lines))


def causes_against(
    clause: Clause, cells: Iterable[tuple[str, str]], causes: Mapping[str, ItemCauses]
) -> Iterator[tuple[str, Sequence[CellCause]]]:
    """Of a table's several causes, those that the clause's metric counts."""
    free, counted = _FREE_IN.get(clause.metric, ()), _COUNTED_BY.get(clause.metric)
    for id, field in cells:
        if every := causes.get(id, {}).get(field):
            if counted:
                yield id, [each for each in every if each.cause in counted] or every
            elif free:
                yield id, [each for each in every if each.cause not in free] or every
            else:
                yield id, every


def _sentences(evaluation: Evaluation, facts: Facts, result: ClauseResult) -> list[str]:
    cells = list(cells_against(facts, result))
    ids = list(dict.fromkeys(id for id, _ in cells))
    most = _MOST_RECORDS if evaluation.rubric.task.has_records else _MOST_PAGES
    taken = ids if len(ids) <= most else [ids[n * len(ids) // most] for n in range(most)]
    against = causes_against(result.clause, cells, causes_by_item(evaluation, taken, opens=False))
    among = items_of(facts, result).entries
    # The gate lists failed items anyway, each with its error.
    groups = [g for g in grouped(evaluation, against, among) if g.cause != "failed"]
    if all(group.cause == "other" for group in groups):
        return []
    groups.sort(key=lambda group: (-len(group.ids), group.key))
    shown, texts = groups[:_SHOWN], _as_explained(evaluation, most)
    scopes = []
    if result.clause.field is None and len({group.field for group in shown}) > 1:
        scopes.append("all fields")
    if len(ids) > most:
        scopes.append(f"a sample of {most} of the {len(ids):,} items")
    lead = [f"In {', on '.join(scopes)}:"] if scopes else []
    return [*lead, *(texts.get((g.key, frozenset(g.ids)), g.text) for g in shown)]


def _as_explained(evaluation: Evaluation, most: int) -> dict[object, str]:
    """The sentences of `explain`, which looks for a stratum among all items and all causes."""
    entries = evaluation.ledger.whole.entries
    if len(entries) > most:
        return {}
    groups = grouped(
        evaluation, own_cells(causes_by_item(evaluation, entries, opens=False)), entries
    )
    return {(group.key, frozenset(group.ids)): group.text for group in groups}
