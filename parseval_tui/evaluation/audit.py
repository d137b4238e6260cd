"""The judge-corrected accuracy of any set of a pipeline's pages."""

from typing import TYPE_CHECKING

from parseval_tui.evaluation.audited import Audit, audit_of
from parseval_tui.scoreboard.ledger import Slice
from parseval_tui.scoreboard.rubric import IS_ACCURATE
from parseval_tui.scoring.tally import NOTHING
from parseval_tui.stats.corrected import (
    Corrected,
    JudgedPart,
    confidence_at,
    estimate,
    judged_part,
    more_labels,
)

if TYPE_CHECKING:
    from parseval_tui.evaluation.evaluation import Evaluation

__all__ = ["Corrected", "corrected", "labels_to_settle", "why_no_correction"]


def corrected(
    evaluation: "Evaluation",
    items: Slice,
    confidence: float = 0.95,
    *,
    one_sided: bool = False,
    unjudged_right: bool = False,
) -> Corrected | None:
    """None until a sample is fully labelled. Pages that no label speaks for count as wrong.

    With `one_sided`, each bound taken alone has the confidence, allowing for how often the sample
    was grown: these are the gate's bounds.
    """
    audit = audit_of(evaluation)
    if audit.why_not or not items.entries:
        return None
    unjudged = items.totals(machine=True).get(IS_ACCURATE, NOTHING).open
    parts, right = _parts(evaluation, audit, items), unjudged if unjudged_right else 0
    if one_sided:
        confidence = confidence_at(audit.attempt, confidence)
    return estimate(parts, len(items.entries), confidence, one_sided=one_sided, right=right)


def why_no_correction(evaluation: "Evaluation") -> str:
    """Cause and remedy, with no capital or full stop. Empty where there is a correction."""
    return audit_of(evaluation).why_not


def labels_to_settle(
    evaluation: "Evaluation", items: Slice, line: float, confidence: float
) -> int | None:
    """How many more labels among `items` would probably take the one-sided bound past the line.

    0 where it is past it. None where there is no correction, or labelling every page would not.
    """
    audit = audit_of(evaluation)
    if audit.why_not:
        return None
    parts, pages = _parts(evaluation, audit, items), len(items.entries)
    if more_labels(parts, pages, line, confidence_at(audit.attempt, confidence)) == 0:
        return 0
    return more_labels(parts, pages, line, confidence_at(audit.attempt + 1, confidence))


def _parts(evaluation: "Evaluation", audit: Audit, items: Slice) -> tuple[JudgedPart, ...]:
    """The pages that the judge passed and those that it failed, whatever people said since."""
    assert audit.sample is not None
    counts = items.totals(machine=True).get(IS_ACCURATE, NOTHING)
    pages = {True: counts.exact, False: counts.with_gold - counts.exact}
    labels: dict[bool, list[tuple[float, bool]]] = {True: [], False: []}
    for stratum in audit.sample.strata:
        for id in filter(items.entries.__contains__, stratum.ids):
            judgement = evaluation.cases[id].judgement
            if id in audit.passed and judgement and judgement.accurate is not None:
                labels[judgement.accurate].append((stratum.weight, audit.passed[id]))
    return tuple(judged_part(pages[verdict], labels[verdict]) for verdict in labels)
