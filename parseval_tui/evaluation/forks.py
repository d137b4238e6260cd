"""Spreads batches of work over the cores, in forks that inherit their input and so need no copy."""

import math
import os
import sys
import threading
from collections.abc import Callable, Sequence, Sized
from contextlib import suppress
from typing import Any, TypeVar

from parseval_tui.machine import cores

T = TypeVar("T", bound=Sized)
R = TypeVar("R")

_WORTH_A_FORK = 12
"""Batches. Each takes some 5 to 30 ms, against about 50 ms to start and stop the workers."""
_MOST_WORKERS = 8
_ITEMS_A_ROUND = 12_000
"""Reading an object writes its reference count, so a worker ends up with its own copy of all that
it has read. Replacing the workers after each round keeps those copies small."""

_inherited: tuple[Callable[[Any], Any], Sequence[Any]]


def in_forks(work: Callable[[T], R], batches: Sequence[T]) -> list[R]:
    """`map(work, batches)`, in this process alone where forking is unsafe or would not pay."""
    # The first is done here, so that what the work imports is imported once.
    done = dict(enumerate(map(work, batches[:1])))
    workers = min(cores(), len(batches) // _WORTH_A_FORK, _MOST_WORKERS)
    if workers > 1 and _can_fork():
        from concurrent.futures import BrokenExecutor

        rounds = math.ceil(sum(map(len, batches)) / _ITEMS_A_ROUND)
        # With no processes or semaphores to be had, or a worker killed, one core will do.
        with suppress(OSError, NotImplementedError, BrokenExecutor):
            for first in range(1, rounds + 1):
                numbers = range(first, len(batches), rounds)
                done.update(zip(numbers, _round(work, batches, numbers, workers), strict=True))
    return [done[n] if n in done else work(batch) for n, batch in enumerate(batches)]


def _can_fork() -> bool:
    import multiprocessing

    is_safe = sys.platform == "linux" and threading.active_count() == 1
    return is_safe and not multiprocessing.current_process().daemon


def _round(work: Callable[[T], R], batches: Sequence[T], numbers: range, workers: int) -> list[R]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    global _inherited
    _inherited = work, batches
    context = multiprocessing.get_context("fork")
    try:
        with ProcessPoolExecutor(workers, context, _end_with_parent) as pool:
            return list(pool.map(_do, numbers))
    finally:
        del _inherited


def _end_with_parent() -> None:
    """A pool's workers would otherwise wait for ever, memory and all, after a kill -9."""
    from multiprocessing import parent_process

    def wait() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _do(number: int) -> Any:
    work, batches = _inherited
    return work(batches[number])
