"""What a field's score, and the gate, would be if some cells were right."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache

from msgspec import structs

from parseval_tui.analysis.causes.groups import CauseGroup
from parseval_tui.analysis.causes.kinds import ItemCauses
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.gate.checks import try_clause
from parseval_tui.gate.decision import Decision
from parseval_tui.scoreboard.ledger import Ledger, Scored
from parseval_tui.scoreboard.metrics import field_metric
from parseval_tui.tasks.fields.grades import FAULTS
from parseval_tui.tasks.page_cells import page_tally
from parseval_tui.tasks.tally import (
    ASSERTED,
    FIDELITY,
    ITEM,
    NOTHING,
    ONE,
    REWARD,
    Counts,
    ItemScore,
    Tally,
    item_tally,
    tally,
    total,
)
from parseval_tui.tasks.task import Rubric


def gain_of(evaluation: Evaluation, group: CauseGroup) -> float:
    """A field that is only ever invented would have no score left, which counts as 1."""
    spec, whole = evaluation.rubric.fields[group.field], evaluation.ledger.whole
    shown = (whole.entries[id].reviewed.shown for id in group.ids)
    cells = Counter(cell for cells in shown for cell in cells if cell.field == group.field)
    before = whole.totals().get(group.field, NOTHING)
    changes = (
        [
            times * (new - old)
            for new, old in zip(_right(cell, spec.family).counts, cell.counts, strict=True)
        ]
        for cell, times in cells.items()
    )
    metric = field_metric(spec, "score")
    now, then = metric.of(before), metric.of(total((before, *changes)))
    return 0.0 if now is None else (1.0 if then is None else then) - now


class GateTrial:
    """Tries the clauses on a copy of the ledger, in which one cause at a time is mended."""

    def __init__(self, evaluation: Evaluation, decision: Decision) -> None:
        self._evaluation = evaluation
        self._results = sorted(decision.clauses, key=lambda result: result.holds is True)

    def holds_without(self, group: CauseGroup, causes: Mapping[str, ItemCauses]) -> bool:
        ledger, rubric = self._ledger, self._evaluation.rubric
        entries = [ledger.whole.entries[id] for id in group.ids]
        ledger.update([_mended(rubric, e, group, causes[e.item.id]) for e in entries])
        facts = replace(self._evaluation.facts(), ledger=ledger)
        holds = all(try_clause(facts, r.clause, r.implied).holds for r in self._results)
        ledger.update(entries)
        return holds

    @cached_property
    def _ledger(self) -> Ledger:
        ledger = Ledger()
        ledger.update(list(self._evaluation.ledger.whole.entries.values()))
        return ledger


def _mended(rubric: Rubric, entry: Scored, group: CauseGroup, causes: ItemCauses) -> Scored:
    """A cell that has a further cause stays wrong. A failed item is mended whole."""
    if group.cause == "failed":
        names: Collection[str] = causes
    else:
        names = [name for name, all in causes.items() if {c[:2] for c in all} == {group.key}]
    before = entry.reviewed
    best = before.best and _with_right(rubric, before.best, names)
    score = structs.replace(before, shown=_with_right(rubric, before.shown, names), best=best)
    if group.cause == "failed":
        score = ItemScore(score.shown)
    return structs.replace(entry, machine=score, reviewed=score)


def _with_right(
    rubric: Rubric, cells: Iterable[Tally], names: Collection[str]
) -> tuple[Tally, ...]:
    """With the tallies about the whole item worked out again."""
    fields = rubric.fields
    new = {c.field: _right(c, fields[c.field].family) if c.field in names else c for c in cells}
    for mean in new.keys() & {REWARD, FIDELITY}:
        parts = (new.get(name.removeprefix(mean)) for name in new if name.startswith(mean))
        scores = [part.score for part in parts if part and part.score is not None]
        new[mean] = page_tally(mean, sum(scores) / len(scores) if scores else 1.0)
    wrong = [fields.get(cell.field) for cell in new.values() if cell.outcome in FAULTS]
    if not any(spec and spec.family == "assertions" for spec in wrong):
        new |= {
            name: _right(c, "assertions") for name, c in new.items() if name.startswith(ASSERTED)
        }
    is_complete = not any(spec and spec.weight for spec in wrong)
    whole = new[ITEM].counts
    new[ITEM] = item_tally(is_complete, bool(whole.with_gold or whole.failed), bool(whole.open))
    return tuple(new.values())


@lru_cache(maxsize=1 << 12)
def _right(cell: Tally, family: str) -> Tally:
    """Had its output been its gold. A cell with no gold is then no cell at all."""
    counts = cell.counts
    if family == "page":
        if not counts.with_gold and not counts.failed:
            return tally(cell.field, "empty", None, NOTHING)
        right = counts._replace(exact=1, similarity=ONE, failed=0, with_gold=1, with_both=1)
        return tally(cell.field, "right", 1.0, right)
    gold = counts.tp + counts.fn
    if not gold:
        return tally(cell.field, "empty", None, Counts(unresolved=counts.unresolved))
    right = Counts(1, 1, ONE, gold, right=gold // ONE, with_gold=1, with_both=1)
    kept = {name: getattr(counts, name) for name in ("sought", "found", "cited", "valid")}
    return tally(cell.field, "right", 1.0, right._replace(unresolved=counts.unresolved, **kept))
