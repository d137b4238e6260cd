"""Reads a ledger out as a scoreboard, with what its reader has to know about the run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from parseval_tui.arguments import check_meta_keys
from parseval_tui.audit.auditor import Auditor
from parseval_tui.evaluation.blockers import blocker
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.model import Outputs
from parseval_tui.scoreboard.ledger import Ledger, Scored, Slice
from parseval_tui.scoreboard.metrics import dataset_metrics
from parseval_tui.scoreboard.ranking import field_scores, stand_in_interval, strata, with_intervals
from parseval_tui.scoreboard.results import Failure, Scoreboard
from parseval_tui.tasks.tally import FIDELITY, ITEM, NOTHING
from parseval_tui.tasks.task import Rubric

LABELLED_ONLY = "Scores cover the labelled cells only. Those are often the hard ones."


def summarise(
    workspace: Workspace,
    pipeline: str,
    outputs: Outputs,
    ledger: Ledger,
    auditor: Auditor,
    keys: Sequence[tuple[str, ...]],
    uncertainty: bool,
) -> Scoreboard:
    rubric, totals = workspace.scorer.rubric, ledger.whole.totals()
    whole, metrics = totals.get(ITEM, NOTHING), partial(_metrics, rubric, auditor)
    remarkable = sorted(ledger.remarkable.values(), key=lambda entry: entry.item.id)
    why_not = blocker(workspace, pipeline, outputs)
    notes = [why_not] if why_not else []
    if outputs.selection is not None and ledger.whole.entries.keys() <= outputs.selection:
        notes.append(f"These scores are of the latest selection only: {whole.n:,} items.")
    notes += [*outputs.warnings, *workspace.notes, *_ambiguities(remarkable)]
    if any(counts.unlabelled for counts in totals.values()):
        notes.append(LABELLED_ONLY)
    unscored = Counter(key for entry in remarkable for key in entry.machine.unscored_keys)
    interval, fields = None, field_scores(rubric, ledger.whole)
    if uncertainty:
        interval, fields = with_intervals(rubric, ledger.whole, fields)
    return Scoreboard(
        pipeline=pipeline,
        task=rubric.task.name,
        has_records=rubric.task.has_records,
        is_judged=rubric.task.is_judged,
        signature=workspace.signature,
        items=whole.n,
        dataset_items=len(workspace.items),
        failed=whole.failed - whole.abstained,
        abstained=whole.abstained,
        unjudged=whole.open,
        headline=rubric.headline,
        metrics=metrics(ledger.whole),
        machine_metrics=dataset_metrics(rubric, ledger.whole.totals(machine=True)),
        fields=fields,
        strata=strata(rubric, ledger, keys, metrics, uncertainty),
        failures=tuple(
            Failure(entry.item.id, entry.machine.error, entry.machine.abstained)
            for entry in remarkable
            if entry.machine.error is not None
        ),
        unscored_keys=dict(unscored.most_common()),
        nothing_to_score=tuple(e.item.id for e in remarkable if len(e.machine.shown) == 1),
        reviewed=sum(len(entry.reviewed.reviewed) for entry in remarkable),
        provisional=why_not is not None,
        notes=tuple(dict.fromkeys(notes)),
        interval=interval,
        stand_in=rubric.stand_in,
        stand_in_interval=stand_in_interval(rubric, ledger.whole) if uncertainty else None,
        no_text_layer=whole.n - totals.get(FIDELITY, NOTHING).n if rubric.task.is_judged else 0,
    )


def _metrics(rubric: Rubric, auditor: Auditor, items: Slice) -> dict[str, float | None]:
    metrics = dataset_metrics(rubric, items.totals())
    if auditor.has_judge:
        found = auditor.corrected(items)
        values = (found.value, found.low, found.high) if found else (None,) * 3
        metrics.update(zip(("corrected", "corrected_low", "corrected_high"), values, strict=True))
    return metrics


def groupings(workspace: Workspace, by: Sequence[str]) -> list[tuple[str, ...]]:
    check_meta_keys(by, workspace.meta_keys)
    singles = [(key,) for key in workspace.strata]
    return list(dict.fromkeys([*singles, tuple(by)] if by else singles))


def _ambiguities(entries: Sequence[Scored]) -> Iterator[str]:
    """A sentence for each field, with its first ambiguous value."""
    found = [(entry.item.id, each) for entry in entries for each in entry.reviewed.ambiguities]
    counts = Counter(each.field for _, each in found)
    for id, (field, gold, output) in found:
        if count := counts.pop(field, 0):
            more = f", and so are {count - 1:,} more" if count > 1 else ""
            yield (
                f'{field}: "{output}" against the gold "{gold}" (item {id}) is ambiguous{more}. '
                "Set `locale` under [dataset] or on the field."
            )
