"""Finds the items that were given another chance, while the right ones kept their luck."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from parseval_tui.model import Doubt, Outputs
from parseval_tui.pipelines.recipes import listed

if TYPE_CHECKING:
    from parseval_tui.evaluation.evaluation import Evaluation


def reroll_doubts(evaluation: "Evaluation") -> Iterator[Doubt]:
    workspace, rerolled = evaluation.workspace, set[str]()
    for old in evaluation.collector.replaced(workspace.gated):
        ids = {id for id in old.by_id if _answer(old, id) != _answer(evaluation.outputs, id)}
        if ids:
            others = frozenset(workspace.items.keys() - ids)
            by_id = {id: old.by_id[id] for id in ids}
            then = evaluation.rescored(replace(old, by_id=by_id, untried=others))
            rerolled.update(id for id, case in then.cases.items() if case.failed)
            rerolled.update(line.id for line in then.cell_lines(show="wrong"))
    if rerolled:
        yield Doubt(
            "rerolled",
            f'`--fresh` on some items of "{evaluation.pipeline}" replaced the wrong or failed '
            f"output of {listed(sorted(rerolled))}",
        )


def _answer(outputs: Outputs, id: str) -> object:
    output, judgement = outputs.by_id.get(id), outputs.judgements.get(id)
    given = output and (repr(output.value), output.error is None, output.abstained)
    return given, judgement and judgement.accurate
