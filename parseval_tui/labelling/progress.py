"""How far labelling has come, and what stands in its way."""

from collections.abc import Iterator

from parseval_tui import wording
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.gate.decision import Decision
from parseval_tui.labelling.needs import Needs
from parseval_tui.labelling.results import LabellingProgress
from parseval_tui.tasks.tally import ITEM, NOTHING
from parseval_tui.wording import plural, some_of


def progress_of(evaluation: Evaluation, decision: Decision, needs: Needs) -> LabellingProgress:
    workspace, totals = evaluation.workspace, evaluation.ledger.whole.totals()
    items = [
        workspace.labels.of(id) for id in sorted(workspace.labels.ids) if id in workspace.items
    ]
    conflicts = [f"{each.item.id} {name}" for each in items for name in sorted(each.conflicts)]
    is_done = next(needs.cells(), None) is None
    about = 0 if is_done else max(needs.about(), 1)
    text = f"{wording.answer_text(decision.answer)}: {wording.decision_summary(decision)}"
    if not is_done:
        text = f"About {plural(about, 'more label')} should decide it."
    advice = [] if decision.answer != "undecided" else _advice(evaluation, decision, needs)
    if conflicts:
        said = f"Two people's labels differ on {some_of(conflicts, 3)}. One has to change theirs."
        advice = [said, *advice]
    return LabellingProgress(
        answer=decision.answer,
        is_done=is_done,
        labels=sum(len(each.labels) - len(each.conflicts) for each in items),
        about=about,
        unlabelled=sum(totals.get(name, NOTHING).unlabelled for name in needs.labellable),
        text=text,
        advice=tuple(advice),
        clauses=decision.clauses,
    )


def _advice(evaluation: Evaluation, decision: Decision, needs: Needs) -> Iterator[str]:
    workspace = evaluation.workspace
    whole = evaluation.ledger.within(workspace.scope).totals().get(ITEM, NOTHING)
    if (failed := whole.failed - whole.abstained) and not decision.blocker:
        yield (
            f'"{evaluation.pipeline}" failed on {plural(failed, "item")}. Retry those before you '
            "label: new outputs draw a new sample."
        )
    if untyped := needs.untyped():
        yield f'Give a `type` to {some_of(untyped)}, or tier = "noise": no label is taken without.'
    if workspace.config.gate.risk is None and needs.about():
        yield "With risk = 0.05 under [gate], a sample would do."
    for result in decision.clauses:
        if result.holds is None and result.worst.obstacle:
            yield f"{wording.clause_subject(result.clause)}: {result.worst.obstacle}."
