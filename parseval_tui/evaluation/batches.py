"""Scores many items: from the cache where it can, and on several cores where that pays."""

import gc
import os
import sys
import threading
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from parseval_tui import __version__
from parseval_tui.jsonio import digest
from parseval_tui.scoreboard.tasks.scorer import Case, Scorer
from parseval_tui.scoring.tally import Counts, Doubt, ItemScore, Tally, tally
from parseval_tui.store.cache import Cache

_WORTH_FORKING = 24
"""Batches. Each takes some 5 to 30 ms, against about 50 ms to start and stop the workers."""

_forked: tuple[Scorer, Sequence[Sequence[Case]]]


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Reading and scoring make millions of objects and no cycles: collecting doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def score_cases(scorer: Scorer, cases: Sequence[Case], cache: Cache) -> list[ItemScore]:
    """The machine's scores, in the order of the cases."""
    if len(cases) < scorer.batch:
        return [scorer.score(case) for case in cases]
    batches = list(_batches(cases, scorer.batch))
    keys = [digest(__version__, scorer.rules, list(map(scorer.inputs, batch))) for batch in batches]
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


def _score_batches(scorer: Scorer, batches: Sequence[Sequence[Case]]) -> list[bytes]:
    global _forked
    _forked = scorer, batches
    try:
        workers = min(_cores(), len(batches) // (_WORTH_FORKING // 2), 8)
        # Workers inherit the inputs by fork, which is safe only on Linux and with no other thread.
        # The judge's scorer reads the cache, whose connection a child must not share.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        if workers > 1 and can_fork and scorer.rubric.task != "judge":
            from concurrent.futures import BrokenExecutor

            # With no processes or semaphores to be had, or a worker killed, one core will do.
            with suppress(OSError, NotImplementedError, BrokenExecutor):
                return _in_workers(len(batches), workers)
        return [_score_batch(number) for number in range(len(batches))]
    finally:
        del _forked


def _in_workers(batches: int, workers: int) -> list[bytes]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    if multiprocessing.current_process().daemon:
        return [_score_batch(number) for number in range(batches)]
    first = _score_batch(0)  # imports what scoring needs once, not once in each worker
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        return [first, *pool.map(_score_batch, range(1, batches), chunksize=2)]


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1


def _score_batch(number: int) -> bytes:
    scorer, batches = _forked
    return _pack([scorer.score(case) for case in batches[number]])


def _pack(scores: Sequence[ItemScore]) -> bytes:
    """Each different tally once, and the items as positions among them."""
    places: dict[Tally, int] = {}

    def placed(tallies: tuple[Tally, ...] | None) -> list[int] | None:
        return None if tallies is None else [places.setdefault(t, len(places)) for t in tallies]

    items = [
        (*map(placed, (s.shown, s.best, s.worst)), s.error, s.abstained, s.unscored_keys, s.doubts)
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
            tuple(Doubt(*doubt) for doubt in doubts) if doubts else (),
        )
        for shown, best, worst, error, abstained, unscored, doubts in items
    ]
