"""Draws the audit sample. Once it has a label it can only grow, so no draw can be tried twice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from parseval_tui.arguments import check_meta_keys
from parseval_tui.audit.auditor import Auditor
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.model import Item
from parseval_tui.review.verdicts.authorship import stored_author, time_after
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.recording import Verdicts
from parseval_tui.review.verdicts.records import Records
from parseval_tui.review.verdicts.sample import Sample, SampledStratum
from parseval_tui.stats.sampling import draw

Strata = Mapping[tuple[str, ...], Sequence[str]]


def draw_sample(
    auditor: Auditor,
    others: Callable[[str], Auditor],
    verdicts: Verdicts,
    size: int,
    by: Sequence[str] | None,
    seed: int | None,
) -> Sample:
    """With `by` left out, the keys are those of the sample so far, or the dataset's strata.

    `others` gives the auditor of another pipeline.
    """
    if size < 1:
        raise InputError(f"the sample's size is {size}", "Give a number from 1 up.")
    book = verdicts.book
    old = auditor.labels().sample
    begun = old if old and book.is_begun(old) else None
    keys = _keys(auditor, by, old, begun)
    if seed is None:
        seed = begun.seed if begun else 0
    strata = _strata(auditor.items.values(), keys)
    spent = {id for sample in spent_samples(book, begun) for id in sample.ids}
    drawn = draw(strata, size, seed, last=spent)
    kept = _kept(begun, strata) if begun else {}
    sampled = tuple(
        SampledStratum(values, len(ids), tuple(sorted({*drawn[values], *kept.get(values, ())})))
        for values, ids in sorted(strata.items())
    )
    now, time = auditor.audited(), _now(book)
    if old and (old.by, old.strata, old.outputs) == (keys, sampled, now.outputs):
        return old
    known = {s.time for s in book.samples if (s.pages, s.judge) == (now.pages, now.judge)}
    sample = Sample(
        pipeline=auditor.pipeline,
        pages=now.pages,
        judge=now.judge,
        outputs=now.outputs,
        by=keys,
        seed=seed,
        strata=sampled,
        since=begun.since if begun else time,
        author=stored_author(),
        time=time,
        replaces=tuple(sorted(known)),
    )
    paired = () if begun else _shared(auditor.config.pipelines, others, book, sample)
    _keep(verdicts, [sample, *paired])
    return sample


def bind_sample(auditor: Auditor, verdicts: Verdicts) -> None:
    """Tie a sample that was drawn before the run to the outputs that are about to be labelled."""
    sample = auditor.labels().sample
    if sample and not sample.outputs and (outputs := auditor.audited().outputs):
        _keep(verdicts, [replace(sample, outputs=outputs, time=_now(verdicts.book))])


def spent_samples(book: Book, current: Sample | None) -> list[Sample]:
    """Those of other audits that got labels, on which a prompt or a parser may have been tuned."""
    own = current and (current.pages, current.judge, current.outputs)
    since = {s.since for s in book.samples if (s.pages, s.judge, s.outputs) == own}
    others = (sample for sample in book.samples if sample.since not in since)
    return [sample for sample in others if book.is_begun(sample)]


def _keys(
    auditor: Auditor, by: Sequence[str] | None, old: Sample | None, begun: Sample | None
) -> tuple[str, ...]:
    if by is None:
        by = old.by if old else auditor.config.dataset.strata
    if begun and set(by) != set(begun.by):
        cause = f"the sample by {','.join(begun.by) or 'no key'} has labels, so its strata stay"
        raise InputError(cause, "Leave --by out. A larger --size adds pages to it.")
    check_meta_keys(by, {key for item in auditor.items.values() for key in item.meta})
    return begun.by if begun else tuple(dict.fromkeys(by))


def _strata(items: Iterable[Item], by: Sequence[str]) -> Strata:
    """A page with several values under a key is in one stratum, that of the whole list."""
    strata = defaultdict(list)
    for item in items:
        strata[tuple(" + ".join(sorted(item.strata(key))) for key in by)].append(item.id)
    return strata


def _kept(sample: Sample, strata: Strata) -> Strata:
    for stratum in sample.strata:
        ids = strata.get(stratum.values, ())
        if len(ids) != stratum.size or not set(stratum.ids) <= set(ids):
            cause = "pages have moved to other strata since the sample got its first label"
            raise InputError(cause, "It still counts, but can grow only under the meta it had.")
    return {stratum.values: stratum.ids for stratum in sample.strata}


def _shared(
    pipelines: Iterable[str], auditor_of: Callable[[str], Auditor], book: Book, sample: Sample
) -> Iterator[Sample]:
    """The same pages for each pipeline that has not been audited yet, so that audits are paired."""
    taken = {sample.pipeline, *(spent.pipeline for spent in spent_samples(book, None))}
    for name in sorted(set(pipelines) - taken):
        # One whose outputs cannot be read now gets its sample when it is asked for.
        with suppress(ParsevalError):
            auditor = auditor_of(name)
            own = auditor.labels().sample
            if own is None or not book.is_begun(own):
                yield replace(sample, pipeline=name, outputs=auditor.audited().outputs)


def _now(book: Book) -> str:
    """After every sample and label, whatever the clocks of the machines that made them said."""
    labels = (v.time for id in book.ids_with("label") for v in book.said(id, "label"))
    return time_after(max([*labels, *(sample.time for sample in book.samples)], default=None))


def _keep(verdicts: Verdicts, samples: Sequence[Sample]) -> None:
    verdicts.keep(Records(samples=frozenset(samples)))
    verdicts.book.add((), samples)
