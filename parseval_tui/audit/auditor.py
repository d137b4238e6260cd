"""Which sample audits a pipeline as it is now, its labels, and the accuracy that they give."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import is_

from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.jsonio import digest
from parseval_tui.model import Item, Output, Outputs, Verdict
from parseval_tui.pipelines.judging import is_judged
from parseval_tui.pipelines.recipes import judge_recipe
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.sample import Sample, pooled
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
from parseval_tui.tasks.task import IS_ACCURATE

_DRAW = "`parseval-tui sample`"


@dataclass(frozen=True, slots=True)
class Audited:
    """Hashes of what a sample speaks for. A change to any of them may have been led by its labels,
    or may have fallen on pages that it cannot see."""

    pages: str
    judge: str
    outputs: str
    """Empty until every output is made."""


@dataclass(frozen=True, slots=True)
class SampleLabels:
    sample: Sample | None
    passed: Mapping[str, bool]
    """The labels that count, by item id."""
    waiting: tuple[str, ...]
    """The sampled pages that still need one. A failed page is wrong without."""
    why_not: str
    """Why there is no corrected accuracy; empty where there is one."""
    attempt: int = 1
    """One more than the smaller sizes at which the sample was fully labelled, and then grown."""


class Auditor:
    """Of one pipeline. Its owner sets `outputs` whenever they change."""

    def __init__(
        self,
        pipeline: str,
        config: Config,
        items: Mapping[str, Item],
        documents: Documents,
        book: Book | None,
        *,
        has_judge: bool,
    ) -> None:
        self.pipeline = pipeline
        self.config = config
        self.items = items
        self.documents = documents
        self.book = book
        self.has_judge = has_judge
        self.outputs = Outputs({})
        self._hashed: tuple[Outputs, Audited] | None = None
        self._labelled: tuple[Outputs, int, SampleLabels] | None = None

    def audited(self) -> Audited:
        known, outputs = self._hashed, self.outputs
        hashes = known[1] if known and _is_unchanged(known[0], outputs) else self._hash()
        self._hashed = outputs, hashes
        return hashes

    def labels(self) -> SampleLabels:
        """Kept until the outputs or the verdicts change, as every stratum asks for them."""
        book, known = self.book, self._labelled
        if book is None:
            return SampleLabels(None, {}, (), "people's verdicts are left out")
        if known is None or known[0] is not self.outputs or known[1] != book.version:
            known = self._labelled = self.outputs, book.version, self._read_labels(book)
        return known[2]

    def why_not(self) -> str:
        """Cause and remedy, with no capital or full stop. Empty where there is a correction."""
        return self.labels().why_not

    def labels_on(self, id: str, since: str = "") -> list[Verdict]:
        """Each author's blind label or forfeit on the page's present output."""
        output = self.outputs.by_id.get(id)
        if self.book is None or output is None or not is_judged(output):
            return []
        labels = self.book.standing(id, self.documents.page_digest(self.items[id]), "label")
        about = IS_ACCURATE, "", digest(None, output.value) if labels else ""
        labels = [label for label in labels if (label.field, label.part, label.content) == about]
        if not any(label.time > since for label in labels):
            return []
        # A reject is never too old: labelling a page again must not lose a colleague's.
        return [label for label in labels if label.time > since or label.action == "reject"]

    def corrected(
        self,
        items: Slice,
        confidence: float = 0.95,
        *,
        one_sided: bool = False,
        unjudged_right: bool = False,
    ) -> Corrected | None:
        """None until a sample is fully labelled. Pages that no label speaks for count as wrong.

        With `one_sided`, each bound taken alone has the confidence, allowing for how often the
        sample was grown: these are the gate's bounds.
        """
        audit = self.labels()
        if audit.why_not or not items.entries:
            return None
        unjudged = items.totals(machine=True).get(IS_ACCURATE, NOTHING).open
        parts, right = self._parts(audit, items), unjudged if unjudged_right else 0
        if one_sided:
            confidence = confidence_at(audit.attempt, confidence)
        return estimate(parts, len(items.entries), confidence, one_sided=one_sided, right=right)

    def labels_to_settle(self, items: Slice, line: float, confidence: float) -> int | None:
        """How many more labels among `items` would probably take the gate's bound past the line.

        0 where it is past it. None where there is no correction, or labelling every page would not.
        """
        audit = self.labels()
        if audit.why_not:
            return None
        parts, pages = self._parts(audit, items), len(items.entries)
        if more_labels(parts, pages, line, confidence_at(audit.attempt, confidence)) == 0:
            return 0
        return more_labels(parts, pages, line, confidence_at(audit.attempt + 1, confidence))

    def _read_labels(self, book: Book) -> SampleLabels:
        if not book.samples:
            return SampleLabels(
                None, {}, (), f"no audit sample has been drawn: draw one with {_DRAW}"
            )
        now = self.audited()
        sample = _in_force(book, self.pipeline, now)
        if sample is None:
            return SampleLabels(None, {}, (), _what_changed(book, self.pipeline, now))
        passed, waiting, outputs = {}, [], self.outputs
        for id in sample.ids:
            if labels := self.labels_on(id, sample.since):
                given = [label.action == "accept" for label in labels if label.action != "forfeit"]
                passed[id] = bool(given) and all(given)
            elif id in outputs.untried or is_judged(outputs.by_id.get(id)):
                waiting.append(id)
        why_not = self._missing(sample, len(waiting))
        return SampleLabels(sample, passed, tuple(waiting), why_not, _attempt(book, sample, passed))

    def _missing(self, sample: Sample, waiting: int) -> str:
        if not self.has_judge:
            return "only the judge task has a corrected accuracy"
        if waiting:
            return f"{waiting:,} of the {len(sample.ids):,} sampled pages still need a blind label"
        if self.outputs.untried or self.outputs.outdated:
            return f"not every page is judged yet: run `parseval-tui run {self.pipeline}`"
        if not sample.outputs:
            return f"the sample was labelled before the run ended: run {_DRAW} again to confirm it"
        return ""

    def _hash(self) -> Audited:
        outputs = self.outputs
        ids, settings = sorted(self.items), self.config.judge
        pages = digest([(id, self.documents.page_digest(self.items[id])) for id in ids])
        recipe = dict(judge_recipe(settings).parts) if settings else {}
        recipe.pop("`api_base`", None)
        is_made = not outputs.outdated and outputs.untried <= outputs.by_id.keys()
        made = digest([_said(outputs.by_id.get(id)) for id in ids]) if is_made else ""
        return Audited(pages, digest(recipe), made)

    def _parts(self, audit: SampleLabels, items: Slice) -> tuple[JudgedPart, ...]:
        """The pages that the judge passed and those that it failed, whatever people said since."""
        assert audit.sample is not None
        counts = items.totals(machine=True).get(IS_ACCURATE, NOTHING)
        pages = {True: counts.exact, False: counts.with_gold - counts.exact}
        labels: dict[bool, list[tuple[float, bool]]] = {True: [], False: []}
        for stratum in audit.sample.strata:
            for id in filter(items.entries.__contains__, stratum.ids):
                judgement = self.outputs.judgements.get(id)
                if id in audit.passed and judgement and judgement.accurate is not None:
                    labels[judgement.accurate].append((stratum.weight, audit.passed[id]))
        return tuple(judged_part(pages[verdict], labels[verdict]) for verdict in labels)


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


def _said(output: Output | None) -> object:
    return output.value if output is not None and is_judged(output) else None
