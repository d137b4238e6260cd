"""One pipeline's part in a run, while it goes on: its counts, and whether it has been halted."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from parseval_tui.runner.plan import Plan
from parseval_tui.runner.status import Progress, RunStatus, StageProgress
from parseval_tui.store.disk import is_nearly_full
from parseval_tui.store.results import Stage
from parseval_tui.store.runs import State

T = TypeVar("T")

_RATE_WINDOW_S = 30
_GRACE_S = 3
"""How long a stopped run waits for replies that are already being paid for."""


class Halt(Exception):
    """The pipeline cannot go on. The items that it has not reached stay untried."""

    def __init__(self, state: State, message: str) -> None:
        super().__init__(message)
        self.state = state
        self.message = message


def shared(future: asyncio.Future[T]) -> asyncio.Future[T]:
    """For work that outlives a halt, whose failure then concerns nobody and is not printed."""
    future.add_done_callback(lambda done: done.cancelled() or done.exception())
    return future


async def result_of(future: asyncio.Future[T]) -> T:
    """Cancelling one task that waits leaves the work to the others."""
    await asyncio.wait([future])
    return future.result()


class Job:
    def __init__(self, plan: Plan, run: int) -> None:
        self.plan = plan
        self.run = run
        self.halted: Halt | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self.total = len(plan.work.items) * plan.work.request.repeats
        self.done = self.failed = self.calls = self.tokens = self.unpriced = 0
        self.spend_usd = 0.0
        self.saved: tuple[int, float | None] = 0, None
        """The calls and money that the rest would take, once the gate is decided."""
        self.retried: Counter[str] = Counter()
        self.accounts: set[str] = set()
        self._started = time.time()
        self._failures: Counter[str] = Counter()
        self._first_error = ""
        self._counts: Counter[tuple[Stage, str]] = Counter()
        self._in_flight: Counter[bool] = Counter()
        self._cut_off_at: float | None = None
        self._first_call: float | None = None
        self._finishes: deque[float] = deque()

    @property
    def state(self) -> State:
        if self.done == self.total:
            return "finished"
        return "running" if self.halted is None or self._tasks else self.halted.state

    def start(self, visit: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(visit)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def halt(self, halt: Halt) -> None:
        """Start nothing more. What is in flight may finish."""
        self.halted = self.halted or halt

    def stop(self, *, at_once: bool = False) -> None:
        self.halt(Halt("stopped", "What it finished is saved: run again to resume."))
        if at_once or self._cut_off_at is None:
            self._cut_off_at = time.monotonic() + (0 if at_once else _GRACE_S)

    def cancel_when_quiet(self) -> None:
        """Of a halted job, end the tasks that are only waiting their turn or out of grace."""
        if self._cut_off_at is None:
            quiet = not self._in_flight.total()
        else:
            quiet = not self._in_flight[True] or time.monotonic() >= self._cut_off_at
        if self.halted and quiet:
            for task in self._tasks:
                task.cancel()

    def check(self) -> None:
        """Raises if no further call may start."""
        if self.halted:
            raise Halt(self.halted.state, self.halted.message)
        folder = self.plan.work.store.folder
        if is_nearly_full(folder):
            raise Halt(
                "paused",
                f"The disk of {folder} is nearly full, so a reply might not be saved. "
                "Free some space and run again.",
            )

    @contextmanager
    def in_flight(self, *, paid: bool) -> Iterator[None]:
        self._first_call = self._first_call or time.monotonic()
        self._in_flight[paid] += 1
        try:
            yield
        finally:
            self._in_flight[paid] -= 1

    def count_result(self, stage: Stage, *, reused: bool) -> None:
        self._counts[stage, "reused" if reused else "made"] += 1

    def count_failure(self, stage: Stage, item: str, cause: str, error: str) -> None:
        self._counts[stage, "failed"] += 1
        self._failures[cause if stage == "parse" else f"{stage}: {cause}"] += 1
        self._first_error = self._first_error or f"{item}: {error}"

    def count_item(self, *, failed: bool, called: bool) -> None:
        self.done += 1
        self.failed += failed
        if called:
            self._finishes.append(time.monotonic())

    def status(self) -> RunStatus:
        counts = self._counts
        stages = {
            stage: StageProgress(*(counts[stage, kind] for kind in ("made", "reused", "failed")))
            for stage in self.plan.steps
        }
        rate = self._rate()
        state = self.state
        progress = Progress(
            total=self.total,
            done=self.done,
            failed=self.failed,
            stage=self._stage(stages),
            stages=stages,
            rate=rate,
            eta_s=(self.total - self.done) / rate if rate and state == "running" else None,
            calls=self.calls,
            tokens=self.tokens,
            spend_usd=self.spend_usd,
            unpriced=self.unpriced,
            failures=dict(self._failures.most_common()),
            retried=dict(self.retried.most_common()),
            first_error=self._first_error,
            accounts=tuple(sorted(self.accounts)),
            outdated=self.plan.outdated,
            written=tuple(sorted(self.plan.written)),
            saved_calls=self.saved[0],
            saved_usd=self.saved[1],
        )
        message = self.halted.message if self.halted and state != "finished" else ""
        name = self.plan.name
        return RunStatus(self.run, name, state, message, self._started, time.time(), progress)

    def _stage(self, stages: dict[Stage, StageProgress]) -> Stage:
        for stage, counts in stages.items():
            total = len(self.plan.work.items) if stage == "features" else self.total
            if counts.made + counts.reused < total:
                return stage
        return next(reversed(stages), "parse")

    def _rate(self) -> float | None:
        finishes = self._finishes
        if not finishes or self._first_call is None:
            return None
        now = time.monotonic() if self.state == "running" else finishes[-1]
        # A slow pipeline keeps a few, however old, so that it has a rate at all.
        while len(finishes) > 10 and finishes[0] < now - _RATE_WINDOW_S:
            self._first_call = finishes.popleft()
        return len(finishes) / max(now - self._first_call, 1e-3)
