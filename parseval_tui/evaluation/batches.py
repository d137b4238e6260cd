"""Scores many items in batches, each of which is taken from the cache where it can be."""

import zlib
from collections.abc import Iterator, Sequence

import msgspec

from parseval_tui import __version__
from parseval_tui.evaluation.forks import in_forks
from parseval_tui.jsonio import digest
from parseval_tui.store.cache import Cache
from parseval_tui.tasks import REVISION
from parseval_tui.tasks.tally import Ambiguity, Counts, ItemScore, Tally, tally
from parseval_tui.tasks.task import Case, Scorer


def score_cases(
    scorer: Scorer, cases: Sequence[Case], cache: Cache, content: object = None
) -> list[ItemScore]:
    """The machine's scores, in the order of the cases.

    `content` holds hashes that the caller has anyway, which between them cover every case's gold
    and output by its id. Where they are the same as before, no batch needs hashing again.
    """
    if len(cases) < scorer.batch:
        return [scorer.score(case) for case in cases]
    batches = list(_batches(cases, scorer.batch))
    keys = _keys(scorer, batches, cache, content)
    scores = {key: _unpack(packed) for key, packed in cache.get(keys).items()}
    missing = {key: batch for key, batch in zip(keys, batches, strict=True) if key not in scores}
    fresh = dict(zip(missing, _score_batches(scorer, list(missing.values())), strict=True))
    cache.put(fresh)
    scores.update((key, _unpack(packed)) for key, packed in fresh.items())
    return [score for key in keys for score in scores[key]]


def _batches(cases: Sequence[Case], size: int) -> Iterator[Sequence[Case]]:
    """Cut where an id's hash says, so that adding an item changes one batch and not all after."""
    start = 0
    for end, case in enumerate(cases, 1):
        if end == len(cases) or zlib.crc32(case.item.id.encode()) % size == 0:
            yield cases[start:end]
            start = end


def _keys(
    scorer: Scorer, batches: Sequence[Sequence[Case]], cache: Cache, content: object
) -> list[str]:
    def key(batch: Sequence[Case]) -> str:
        inputs = [(case.item.gold, case.output.value, scorer.context(case)) for case in batch]
        return digest(__version__, REVISION, scorer.rules, inputs)

    if content is None:
        return list(map(key, batches))
    contexts = [[(case.item.id, scorer.context(case)) for case in batch] for batch in batches]
    whole = digest(__version__, REVISION, scorer.rules, content, contexts)
    if known := cache.value(whole):
        return known.decode().split()
    keys = list(map(key, batches))
    cache.put({whole: " ".join(keys).encode()})
    return keys


def _score_batches(scorer: Scorer, batches: Sequence[Sequence[Case]]) -> list[bytes]:
    def score(batch: Sequence[Case]) -> bytes:
        return _pack([scorer.score(case) for case in batch])

    return list(map(score, batches)) if scorer.reads_documents else in_forks(score, batches)


def _pack(scores: Sequence[ItemScore]) -> bytes:
    """Each different tally once, and the items as positions among them."""
    places: dict[Tally, int] = {}

    def placed(tallies: tuple[Tally, ...] | None) -> list[int] | None:
        return None if tallies is None else [places.setdefault(t, len(places)) for t in tallies]

    items = [
        (
            *map(placed, (s.shown, s.best, s.worst)),
            s.error,
            s.abstained,
            s.unscored_keys,
            s.ambiguities,
        )
        for s in scores
    ]
    return msgspec.json.encode(([(t.field, t.outcome, t.score, t.counts) for t in places], items))


def _unpack(packed: bytes) -> list[ItemScore]:
    rows, items = msgspec.json.decode(packed)
    at = [tally(*row[:3], Counts(*row[3])) for row in rows].__getitem__
    return [
        ItemScore(
            tuple(map(at, shown)),
            best and tuple(map(at, best)),
            worst and tuple(map(at, worst)),
            error,
            abstained,
            tuple(unscored),
            tuple(Ambiguity(*ambiguity) for ambiguity in ambiguities) if ambiguities else (),
        )
        for shown, best, worst, error, abstained, unscored, ambiguities in items
    ]
