"""All causes of one pipeline, ranked by what to fix first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from parseval_tui.analysis.causes.advice import causes_against
from parseval_tui.analysis.causes.groups import CauseGroup, grouped, own_cells
from parseval_tui.analysis.causes.items import causes_by_item, forget_causes
from parseval_tui.analysis.causes.kinds import ItemCauses
from parseval_tui.analysis.causes.mending import GateTrial, gain_of
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.page_text import read_scans
from parseval_tui.gate.advice import cells_against
from parseval_tui.gate.decision import Answer
from parseval_tui.machine import without_garbage_collection


@dataclass(frozen=True, slots=True)
class Explanation:
    pipeline: str
    answer: Answer
    causes: tuple[CauseGroup, ...]
    """Those that block the gate first, then by gain."""
    blocker: str | None = None
    """Why the gate cannot decide on these outputs, such as an unfinished run."""

    @property
    def cells(self) -> int:
        return sum(len(group.ids) for group in self.causes)

    def of(self, fields: Iterable[str]) -> tuple[CauseGroup, ...]:
        """Those of some fields and of their columns."""
        starts = tuple(f"{name}." for name in fields)
        return tuple(group for group in self.causes if f"{group.field}.".startswith(starts))


def explain(evaluation: Evaluation, *, ocr: bool = False) -> Explanation:
    if ocr and evaluation.rubric.task.has_records:
        cells = own_cells(causes_by_item(evaluation, evaluation.cases))
        ids = dict.fromkeys(id for id, causes in cells if causes[0].cause == "other")
        read_scans(evaluation.workspace, [evaluation.workspace.items[id] for id in ids])
        forget_causes(evaluation)
    with without_garbage_collection():
        return next(filter(None, explain_in_steps(evaluation, len(evaluation.cases) or 1)))


def explain_in_steps(evaluation: Evaluation, items_a_step: int) -> Iterator[Explanation | None]:
    """Gives None after each small piece of work, so that the console can answer keys between."""
    ids = list(evaluation.cases)
    causes: dict[str, ItemCauses] = {}
    for start in range(0, len(ids), items_a_step):
        causes |= causes_by_item(evaluation, ids[start : start + items_a_step])
        yield None
    decision, facts = evaluation.decision(), evaluation.facts()
    unmet = [] if decision.blocker else [r for r in decision.clauses if r.holds is not True]
    blocking = []
    for result in unmet:
        yield None
        against = causes_against(result.clause, cells_against(facts, result), causes)
        blocking.append({each[0][:2] for _, each in against})
    # A doubt that blocks would still stand in the way.
    may_ship = bool(unmet) and not any(doubt.blocks for doubt in decision.doubts)
    trial, groups = GateTrial(evaluation, decision), []
    for group in grouped(evaluation, own_cells(causes), evaluation.ledger.whole.entries):
        yield None
        counts = [group.key in keys for keys in blocking]
        is_enough = may_ship and (all(counts) or (group.cause == "failed" and any(counts)))
        ships = is_enough and trial.holds_without(group, causes)
        gain = gain_of(evaluation, group)
        groups.append(replace(group, gain=gain, blocks=any(counts), would_ship=ships))
    groups.sort(key=lambda g: (not g.blocks, -round(g.gain, 12), -len(g.ids), g.key))
    yield Explanation(evaluation.pipeline, decision.answer, tuple(groups), decision.blocker)
