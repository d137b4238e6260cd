"""What to look at next, after a decision other than SHIP."""

from collections.abc import Sequence
from itertools import islice

from parseval_tui.gate.clauses import scope_of
from parseval_tui.gate.decision import ClauseResult
from parseval_tui.gate.measurements import Facts, scale_of
from parseval_tui.model import stratum_label
from parseval_tui.scoreboard.ledger import Slice, where_of
from parseval_tui.scoreboard.ranking import field_scores
from parseval_tui.tasks.tally import NOTHING
from parseval_tui.tasks.task import Rubric

_NAMED = 3


def next_steps(facts: Facts, results: Sequence[ClauseResult]) -> tuple[str, ...]:
    steps = [_wrong_cells(facts, result) for result in results if result.holds is False]
    return tuple(dict.fromkeys(filter(None, steps)))


def _wrong_cells(facts: Facts, result: ClauseResult) -> str:
    clause, stratum = result.clause, result.worst.stratum
    if clause.field is None and scale_of(facts.rubric, clause) == "amount":
        return ""
    meta = {**clause.where, **({clause.each: stratum} if clause.each and stratum else {})}
    items = facts.ledger.within((*scope_of(clause, facts.scope), *where_of(meta)))
    within = "".join(f", {key} = {stratum_label(value)}" for key, value in meta.items())
    field = clause.field or _worst_field(facts.rubric, items)
    counts = items.totals().get(field or "", NOTHING)
    if not (wrong := counts.n - counts.exact):
        return ""
    ids = (
        id
        for id, entry in items.entries.items()
        for cell in entry.reviewed.shown
        if cell.field == field and cell.counts.n > cell.counts.exact
    )
    named = ", ".join(islice(ids, min(wrong, _NAMED)))
    named += f" and {wrong - _NAMED:,} more" * (wrong > _NAMED)
    worst = "" if clause.field else " (the worst field)"
    return f"{field}{worst}{within}: wrong on {named}"


def _worst_field(rubric: Rubric, items: Slice) -> str | None:
    fields = field_scores(rubric, items)
    return next((field.name for field in fields if field.tier != "noise" and field.wrong), None)
