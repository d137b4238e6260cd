"""The pages drawn for a blind audit, with all that they were drawn from."""

from dataclasses import dataclass, replace

import msgspec

from parseval_tui.jsonio import Json, canonical, digest, loads


@dataclass(frozen=True, slots=True)
class SampledStratum:
    values: tuple[str, ...]
    """One for each key of the sample's `by`."""
    size: int
    ids: tuple[str, ...]

    @property
    def weight(self) -> float:
        """The pages that each drawn one stands for."""
        return self.size / len(self.ids)


@dataclass(frozen=True, slots=True)
class Sample:
    """Never edited: a later one for the same pages, judge and outputs takes its place."""

    pipeline: str
    pages: str
    judge: str
    outputs: str
    """Hashes of what was audited. This one is empty where the outputs were not all made yet."""
    by: tuple[str, ...]
    seed: int
    strata: tuple[SampledStratum, ...]
    since: str
    """Labels count from this time on: that of the first draw, in a sample that has grown."""
    author: str
    time: str
    replaces: tuple[str, ...] = ()
    """The times of the draws that its store knew. Draws that did not know each other are pooled."""

    @property
    def ids(self) -> list[str]:
        """Shuffled, so that a page's place says nothing about its stratum."""
        ids = (id for stratum in self.strata for id in stratum.ids)
        return sorted(ids, key=lambda id: digest("order", id))


def pooled(first: Sample, other: Sample) -> Sample:
    """The pages of both, which are again a stratified sample; `first` if their strata differ."""
    designs = [(s.by, [(each.values, each.size) for each in s.strata]) for s in (first, other)]
    if designs[0] != designs[1]:
        return first
    strata = tuple(
        replace(own, ids=tuple(sorted({*own.ids, *more.ids})))
        for own, more in zip(first.strata, other.strata, strict=True)
    )
    return replace(first, strata=strata, since=min(first.since, other.since))


def sample_text(sample: Sample) -> str:
    return canonical(sample).decode()


def read_sample(record: Json) -> Sample:
    """From its text or its JSON. Raises `ValueError`."""
    try:
        sample = msgspec.convert(loads(record) if isinstance(record, str) else record, Sample)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from None
    if not sample.strata or not all(0 < len(s.ids) <= s.size for s in sample.strata):
        raise ValueError("a stratum has no pages, or more than its size")
    if len(set(sample.ids)) < len(sample.ids):
        raise ValueError("a page is in it twice")
    return sample
