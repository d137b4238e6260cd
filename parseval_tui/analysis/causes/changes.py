"""The causes that one pipeline has and another has not."""

from dataclasses import dataclass

from parseval_tui.analysis.causes.groups import CauseGroup, grouped, own_cells
from parseval_tui.analysis.causes.items import causes_by_item
from parseval_tui.evaluation.evaluation import Evaluation


@dataclass(frozen=True, slots=True)
class CauseChanges:
    """From A to B, on the items that both have. Those with the most cells come first."""

    new: tuple[CauseGroup, ...]
    gone: tuple[CauseGroup, ...]


def cause_changes(a: Evaluation, b: Evaluation) -> CauseChanges:
    ids = [id for id in b.cases if id in a.cases]
    before, after = _groups(a, ids), _groups(b, ids)
    return CauseChanges(
        new=tuple(group for key, group in after.items() if key not in before),
        gone=tuple(group for key, group in before.items() if key not in after),
    )


def _groups(evaluation: Evaluation, ids: list[str]) -> dict[tuple[str, str], CauseGroup]:
    among = {id: evaluation.ledger.whole.entries[id] for id in ids}
    groups = grouped(evaluation, own_cells(causes_by_item(evaluation, ids)), among)
    return {group.key: group for group in sorted(groups, key=lambda g: (-len(g.ids), g.key))}
