"""Which sample audits a pipeline as it is now, and which labels count on it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import is_
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from parseval_tui.jsonio import digest
from parseval_tui.model import Output, Outputs, Verdict
from parseval_tui.pipelines.judging import is_judged
from parseval_tui.pipelines.recipes import judge_recipe
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.sample import Sample, pooled
from parseval_tui.tasks.task import IS_ACCURATE

if TYPE_CHECKING:
    from parseval_tui.evaluation.evaluation import Evaluation
from typing import TYPE_CHECKING

from parseval_tui.scoreboard.ledger import Slice
from parseval_tui.stats.corrected import (
    Corrected,
    JudgedPart,
    confidence_at,
    estimate,
    judged_part,
    more_labels,
)
from parseval_tui.tasks.tally import NOTHING

if TYPE_CHECKING:
    from parseval_tui.evaluation.evaluation import Evaluation


@dataclass(frozen=True, slots=True)
class Audited:
    """Hashes of what a sample speaks for. A change to any of them may have been led by its labels,
    or may have fallen on pages that it cannot see."""

    pages: str
    judge: str
    outputs: str
    """Empty until every output is made."""


@dataclass(frozen=True, slots=True)
class Audit:
    sample: Sample | None
    passed: Mapping[str, bool]
    """The labels that count, by item id."""
    waiting: tuple[str, ...]
    """The sampled pages that still need one. A failed page is wrong without."""
    why_not: str
    """Why there is no corrected accuracy; empty where there is one."""
    attempt: int = 1
    """One more than the smaller sizes at which the sample was fully labelled, and then grown."""


_DRAW = "`parseval-tui sample`"
_hashes: WeakKeyDictionary["Evaluation", tuple[Outputs, Audited]] = WeakKeyDictionary()
_audits: WeakKeyDictionary["Evaluation", tuple[object, int, Audit]] = WeakKeyDictionary()


def audited(evaluation: "Evaluation") -> Audited:
    known, outputs = _hashes.get(evaluation), evaluation.outputs
    hashes = known[1] if known and _is_unchanged(known[0], outputs) else _hash(evaluation)
    _hashes[evaluation] = outputs, hashes
    return hashes


def audit_of(evaluation: "Evaluation") -> Audit:
    """Kept until the outputs or the verdicts change, as every stratum asks for it."""
    book = evaluation.book
    if book is None:
        return Audit(None, {}, (), "people's verdicts are left out")
    known = _audits.get(evaluation)
    if known is None or known[0] is not evaluation.outputs or known[1] != book.version:
        known = _audits[evaluation] = evaluation.outputs, book.version, _audit(evaluation, book)
    return known[2]


def labels_on(evaluation: "Evaluation", id: str, since: str = "") -> list[Verdict]:
    """Each author's blind label or forfeit on the page's present output."""
    output, workspace = evaluation.outputs.by_id.get(id), evaluation.workspace
    if evaluation.book is None or output is None or not is_judged(output):
        return []
    labels = evaluation.book.standing(id, workspace.document(workspace.items[id]), "label")
    about = IS_ACCURATE, "", digest(None, output.value) if labels else ""
    labels = [label for label in labels if (label.field, label.part, label.content) == about]
    if not any(label.time > since for label in labels):
        return []
    # A reject is never too old: labelling a page again must not lose a colleague's.
    return [label for label in labels if label.time > since or label.action == "reject"]


def _audit(evaluation: "Evaluation", book: Book) -> Audit:
    if not book.samples:
        return Audit(None, {}, (), f"no audit sample has been drawn: draw one with {_DRAW}")
    now = audited(evaluation)
    sample = _in_force(book, evaluation.pipeline, now)
    if sample is None:
        return Audit(None, {}, (), _what_changed(book, evaluation.pipeline, now))
    passed, waiting, outputs = {}, [], evaluation.outputs
    for id in sample.ids:
        if labels := labels_on(evaluation, id, sample.since):
            given = [label.action == "accept" for label in labels if label.action != "forfeit"]
            passed[id] = bool(given) and all(given)
        elif id in outputs.untried or is_judged(outputs.by_id.get(id)):
            waiting.append(id)
    why_not = _why_not(evaluation, sample, len(waiting))
    return Audit(sample, passed, tuple(waiting), why_not, _attempt(book, sample, passed))


def _attempt(book: Book, sample: Sample, labelled: Collection[str]) -> int:
    own = sample.pages, sample.judge, sample.outputs, sample.since
    draws = [s for s in book.samples if (s.pages, s.judge, s.outputs, s.since) == own]
    finished = set()
    for smaller, larger in pairwise(draws):
        # From the history, as a page may have been labelled again since.
        before = (v for v in book.history if sample.since < v.time < larger.time)
        done = {v.id for v in before if v.blind or v.action == "forfeit"}
        needed = (id for id in smaller.ids if id in labelled)
        if len(smaller.ids) < len(larger.ids) and done.issuperset(needed):
            finished.add(len(smaller.ids))
    return len(finished) + 1


def _in_force(book: Book, pipeline: str, now: Audited) -> Sample | None:
    """By the outputs' content and not their name, so that exported ones keep their audit."""
    fitting = [s for s in book.samples if (s.pages, s.judge) == (now.pages, now.judge)]
    bound = [sample for sample in fitting if sample.outputs and sample.outputs == now.outputs]
    replaced = {time for sample in bound for time in sample.replaces}
    if standing := [sample for sample in bound if sample.time not in replaced]:
        # Several come from stores that drew apart. The luckier one must not stand alone.
        return reduce(pooled, sorted(standing, key=lambda sample: not book.is_begun(sample)))
    own = [sample for sample in fitting if sample.pipeline == pipeline]
    return own[-1] if own and not own[-1].outputs else None


def _why_not(evaluation: "Evaluation", sample: Sample, waiting: int) -> str:
    if evaluation.workspace.dataset.task != "judge":
        return "only the judge task has a corrected accuracy"
    if waiting:
        return f"{waiting:,} of the {len(sample.ids):,} sampled pages still need a blind label"
    if evaluation.outputs.untried or evaluation.outputs.outdated:
        return f"not every page is judged yet: run `parseval-tui run {evaluation.pipeline}`"
    if not sample.outputs:
        return f"the sample was labelled before the run ended: run {_DRAW} again to confirm it"
    return ""


def _what_changed(book: Book, pipeline: str, now: Audited) -> str:
    own = [sample for sample in book.samples if sample.pipeline == pipeline]
    if not own:
        return f'no audit sample has been drawn for "{pipeline}": draw one with {_DRAW}'
    if own[-1].pages != now.pages:
        cause = "the dataset's pages have changed since the sample was drawn"
    elif own[-1].judge != now.judge:
        cause = "the judge has changed since the sample was drawn, and may be tuned on its labels"
    else:
        cause = "the outputs have changed since the sample was drawn"
    return f"{cause}: draw a fresh one with {_DRAW}"


def _is_unchanged(old: Outputs, new: Outputs) -> bool:
    """Every verdict makes outputs be collected again, and hashing them would hold up the next.

    A changed document shows here too, as its page gets another judgement or none.
    """
    return (old.untried, old.outdated) == (new.untried, new.outdated) and all(
        before is after
        or (before.keys() == after.keys() and all(map(is_, before.values(), after.values())))
        for before, after in ((old.by_id, new.by_id), (old.judgements, new.judgements))
    )


def _hash(evaluation: "Evaluation") -> Audited:
    workspace, outputs = evaluation.workspace, evaluation.outputs
    ids, settings = sorted(workspace.items), workspace.config.judge
    pages = digest([(id, workspace.document(workspace.items[id])) for id in ids])
    recipe = dict(judge_recipe(settings).parts) if settings else {}
    recipe.pop("`api_base`", None)
    is_made = not outputs.outdated and outputs.untried <= outputs.by_id.keys()
    made = digest([_said(outputs.by_id.get(id)) for id in ids]) if is_made else ""
    return Audited(pages, digest(recipe), made)


def _said(output: Output | None) -> object:
    return output.value if output is not None and is_judged(output) else None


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
