"""Gathers what the gate needs from an evaluation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING

from parseval_tui.evaluation.blockers import gate_blocker
from parseval_tui.evaluation.rerolls import reroll_doubts
from parseval_tui.evaluation.workload import accept_threshold
from parseval_tui.gate.conjunction import decide
from parseval_tui.gate.decision import Decision
from parseval_tui.gate.readings import Corrected, Facts
from parseval_tui.model import Doubt
from parseval_tui.review.verdicts.effort import correction_seconds
from parseval_tui.review.verdicts.orphans import orphan_doubts
from parseval_tui.scoreboard.ledger import Slice
from parseval_tui.scoreboard.metrics import GROUNDING

if TYPE_CHECKING:
    from parseval_tui.evaluation.evaluation import Evaluation


def decision_of(evaluation: "Evaluation", baselines: Mapping[str, "Evaluation"]) -> Decision:
    workspace = evaluation.workspace
    clauses = workspace.config.gate.require
    metrics = {clause.metric for clause in clauses}
    facts = Facts(
        rubric=workspace.scorer.rubric,
        ledger=evaluation.ledger,
        scope=workspace.scope,
        baselines={name: baseline.ledger for name, baseline in baselines.items()},
        baseline_warnings={name: each.outputs.warnings for name, each in baselines.items()},
        unread=frozenset() if metrics.isdisjoint(GROUNDING) else evaluation.unread,
        pins=evaluation.book.pins() if evaluation.book and "pinned" in metrics else {},
        correction_seconds=correction_seconds(evaluation) if "correction_time_s" in metrics else {},
        threshold=cache(partial(accept_threshold, evaluation, gating=True)),
        audit=_Audit(evaluation),
    )
    blockers = (
        gate_blocker(workspace, each.pipeline, each.outputs, each.ledger.whole.entries, facts.pins)
        for each in (evaluation, *baselines.values())
    )
    why_not = next(filter(None, blockers), None)
    doubts = _doubts(evaluation, baselines)
    decision = decide(facts, workspace.config, evaluation.pipeline, why_not, doubts)
    return replace(decision, split=workspace.split, changes=evaluation.changes)


def _doubts(evaluation: "Evaluation", baselines: Mapping[str, "Evaluation"]) -> Iterator[Doubt]:
    """All but those about the clauses themselves, which the gate finds."""
    yield from evaluation.workspace.doubts
    if evaluation.book is not None:
        yield from orphan_doubts(evaluation.workspace, evaluation.book)
    yield from evaluation.gold_doubts.raised(baselines)
    for each in (evaluation, *baselines.values()):
        yield from each.outputs.doubts
    if not evaluation.is_past:
        yield from reroll_doubts(evaluation)


@dataclass(frozen=True, slots=True)
class _Audit:
    evaluation: "Evaluation"

    def corrected(self, items: Slice, tail: float, *, open_right: bool) -> Corrected | None:
        from parseval_tui.audit.auditor import corrected

        return corrected(
            self.evaluation, items, 1 - tail, one_sided=True, unjudged_right=open_right
        )

    def why_not(self) -> str:
        from parseval_tui.audit.auditor import why_no_correction

        return why_no_correction(self.evaluation)

    def labels_to_settle(self, items: Slice, line: float, tail: float) -> int | None:
        from parseval_tui.audit.auditor import labels_to_settle

        return labels_to_settle(self.evaluation, items, line, 1 - tail)
