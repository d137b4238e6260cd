"""The run itself: takes each item through every pipeline's stages, and commits as it goes.

All pipelines move through the items together. So a page is rendered once, its image is let go
soon after, and a judged score starts to fill in with the first page.
"""

import asyncio
import signal
import threading
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from parseval_tui.errors import ParsevalError, StoreError
from parseval_tui.machine import release_free_memory
from parseval_tui.model import Item, Output
from parseval_tui.runner import locks
from parseval_tui.runner.estimate import estimate
from parseval_tui.runner.functions import WrongGuess
from parseval_tui.runner.job import Halt, Job
from parseval_tui.runner.lanes import Lanes, Renders
from parseval_tui.runner.plan import Call, Plan, Work
from parseval_tui.runner.refusals import Held, Refusals
from parseval_tui.runner.request import RunRequest
from parseval_tui.runner.secrets import Secrets
from parseval_tui.runner.status import RunStatus
from parseval_tui.runner.stopping import StopRule
from parseval_tui.runner.writer import RunWriter
from parseval_tui.store.results import Link, Result, Stage, Stored
from parseval_tui.store.store import Store

OnProgress: TypeAlias = Callable[[Sequence[RunStatus]], None]

_TICK_S = 0.25
_TICKS_TO_RELEASE = 8


def drive(config_path: Path, request: RunRequest, on_progress: OnProgress) -> list[RunStatus]:
    """Raises `ParsevalError` if it cannot start. After that, each status says how it ended."""
    with ExitStack() as stack:
        work = stack.enter_context(closing(Work(config_path, request)))
        store = stack.enter_context(Store.open(work.store.folder))
        owned = {name: stack.enter_context(locks.own(store.folder, name)) for name in work.names}
        work.begin()
        plans = [Plan(work, name) for name in work.names]
        writer = stack.enter_context(closing(RunWriter(work, store)))
        driver = _Driver(work, writer, on_progress, lambda name: owned[name].close())
        return asyncio.run(driver.run(plans))


@dataclass(slots=True)
class _Visit:
    """One pipeline at one item."""

    job: Job
    item: Item
    repeat: int
    renders: Renders
    called: bool = False
    failed: bool = False
    obtained: dict[Stage, Stored] = field(default_factory=dict)


class _Driver:
    def __init__(
        self, work: Work, writer: RunWriter, on_progress: OnProgress, release: Callable[[str], None]
    ) -> None:
        self._work = work
        self._writer = writer
        self._on_progress = on_progress
        self._release = release
        self._secrets = Secrets(work.config)
        self._jobs: list[Job] = []
        self._pending: dict[str, asyncio.Event] = {}
        self._refusals = Refusals()
        self._lanes: Lanes
        self._stop_rule: StopRule | None = None

    async def run(self, plans: list[Plan]) -> list[RunStatus]:
        async with AsyncExitStack() as stack:
            cluster = None
            if self._work.request.scheduler:
                from parseval_tui.runner.cluster import Cluster

                cluster = await Cluster.connect(self._work.request.scheduler)
                stack.push_async_callback(cluster.close)
            if referee := self._work.request.referee:
                self._stop_rule = stack.enter_context(closing(StopRule(referee)))
            self._lanes = Lanes(plans, cluster, self._writer)
            stack.push_async_callback(self._lanes.close)
            stack.enter_context(_stopping_on_signals(self._stop_all))
            self._jobs = [Job(plan, self._writer.begin(plan)) for plan in plans]
            passes = asyncio.create_task(self._passes())
            try:
                ticks = 0
                while not passes.done():
                    await self._tick()
                    if (ticks := ticks + 1) % _TICKS_TO_RELEASE == 0:
                        release_free_memory()
                    await asyncio.wait([passes], timeout=_TICK_S)
                passes.result()
            finally:
                passes.cancel()
                await asyncio.wait([passes])
        for job in self._jobs:
            if job.state == "decided":
                with suppress(ParsevalError):
                    plain = replace(self._work.request, fresh=False, referee=None)
                    rest = estimate(self._work.config.path, plain)
                    job.saved = rest.calls, rest.cost_usd
        return await self._tick(last=True)

    async def _passes(self) -> None:
        """Routes go last: they pick among the outputs of the others."""
        items: Sequence[Item] = self._work.items
        if self._stop_rule:
            with self._halting(self._jobs[0]):
                items = await self._stop_rule.items(self._jobs[0])
        elif any(job.plan.converts_whole for job in self._jobs):
            items = _one_of_each_document_first(items)
        await self._each_item(items, self._jobs, self._visit)
        routes = [job for job in self._jobs if job.plan.is_route and not job.halted]
        for job in routes:
            with self._halting(job):
                job.plan.read_given()
                if why := job.plan.unready_sources():
                    raise Halt("failed", f"Run the pipelines of this route first: {why}.")
                await self._writer.keep_routed(job.run, job.plan)
        if routes:
            await self._each_item(self._work.items, routes, self._finish)

    async def _each_item(
        self,
        ordered: Sequence[Item],
        jobs: list[Job],
        visit: Callable[[_Visit], Coroutine[Any, Any, None]],
    ) -> None:
        items, stop_rule = iter(ordered), self._stop_rule
        held: list[_Visit] = []

        async def guarded(one: _Visit) -> None:
            with self._halting(one.job):
                try:
                    await visit(one)
                    if stop_rule:
                        stop_rule.tried(one.item, called=one.called)
                except Held:
                    held.append(replace(one, renders=Renders(one.renders.document)))

        async def take_items() -> None:
            for item in items:
                if stop_rule:
                    # A refusal that is still held back would leave a gap in the sample.
                    again, held[:] = held[:], []
                    await asyncio.gather(*map(guarded, again))
                    await stop_rule.consult(jobs[0])
                renders = Renders(self._work.documents.digest(item.file))
                tasks = [
                    job.start(guarded(_Visit(job, item, repeat, renders)))
                    for job in jobs
                    if not job.halted
                    for repeat in range(self._work.request.repeats)
                ]
                if not tasks:
                    return
                await asyncio.gather(*tasks, return_exceptions=True)

        at_once = self._lanes.items_at_once(self._work.request.repeats)
        await asyncio.gather(*(take_items() for _ in range(at_once)))
        while held:
            self._refusals.release()
            again, held = held, []
            for start in range(0, len(again), at_once):
                some = again[start : start + at_once]
                tasks = [one.job.start(guarded(one)) for one in some if not one.job.halted]
                await asyncio.gather(*tasks, return_exceptions=True)

    async def _visit(self, visit: _Visit) -> None:
        plan = visit.job.plan
        if "features" in plan.steps and not visit.repeat:
            await self._obtain(visit, Call(plan.steps["features"], visit.item))
        if not plan.is_route:
            await self._finish(visit)

    async def _finish(self, visit: _Visit) -> None:
        job, plan, item = visit.job, visit.job.plan, visit.item
        if "parse" in plan.steps:
            output = await self._parse(visit)
        elif (given := plan.given.by_id.get(item.id)) and given.error is None:
            output = given
        else:
            error = given.error if given else None
            job.count_failure("parse", item.id, "no output", error or "no output")
            job.count_item(failed=True, called=False)
            return
        judging = plan.judge_call(item, output, visit.repeat)
        if judging and not plan.is_carried(judging, plan.key(judging)):
            await self._obtain(visit, judging)
        job.count_item(failed=visit.failed, called=visit.called)

    async def _parse(self, visit: _Visit) -> Output:
        plan = visit.job.plan
        call = plan.parse_call(visit.item, visit.repeat)
        try:
            return plan.output(call, await self._obtain(visit, call))
        except WrongGuess:
            plan.converts_whole = not call.is_whole
        call = plan.parse_call(visit.item, visit.repeat)
        return plan.output(call, await self._obtain(visit, call))

    async def _obtain(self, visit: _Visit, call: Call) -> Stored:
        """From the store, from another visit that is making the same call, or by calling."""
        if call.step.stage in visit.obtained:
            return visit.obtained[call.step.stage]
        job, plan = visit.job, visit.job.plan
        link = Link(job.run, call.step.stage, call.item.id, call.repeat)
        key = plan.key(call)
        while key in self._pending:
            await self._pending[key].wait()
        stored = plan.reusable(call, key)
        if stored is None:
            call.step.index.refresh()
            stored = plan.reusable(call, key)
        is_reused = stored is not None
        if stored is not None:
            self._writer.reuse(link, stored)
        else:
            self._pending[key] = asyncio.Event()
            try:
                stored = await self._call(visit, call, key, link)
            finally:
                self._pending.pop(key).set()
        job.count_result(link.stage, reused=is_reused)
        error = (plan.output(call, stored) if link.stage == "parse" else stored.result).error
        if error is not None:
            job.count_failure(link.stage, link.item, stored.result.cause or "unreadable", error)
            visit.failed = True
        visit.obtained[link.stage] = stored
        return stored

    async def _call(self, visit: _Visit, call: Call, key: str, link: Link) -> Stored:
        job, recipe = visit.job, call.step.index.recipe

        async def save(key: str, link: Link | None, result: Result) -> Stored:
            with job.in_flight(paid=True):
                return await self._writer.save(recipe, key, self._secrets.hide_in(result), link)

        set_aside = partial(save, f"changed:{key}", None)  # Nothing asks for that key.
        visit.called = True
        result = self._refusals.held(key)
        if result is None:
            result = await self._lanes.call(job, call, visit.renders, set_aside)
        self._refusals.check(call, key, result)
        # A command may have written a file that it names, which is part of the key.
        key = job.plan.key(call)
        if self._work.documents.digest(call.item.file) != visit.renders.document:
            await set_aside(result)
            raise Halt("failed", f"The document of {link.item} changed mid-run. Run again.")
        return await save(key, link, result)

    @contextmanager
    def _halting(self, job: Job) -> Iterator[None]:
        try:
            yield
        except Halt as halt:
            job.halt(Halt(halt.state, self._secrets.hide(halt.message)))
        except Exception as error:
            known = isinstance(error, ParsevalError | OSError)
            message = str(error) if known else f"Internal error: {error!r}. Please report it."
            job.halt(Halt("failed", self._secrets.hide(message)))

    async def _tick(self, *, last: bool = False) -> list[RunStatus]:
        with suppress(StoreError):
            asked_to_stop, others = self._writer.look_around()
            self._lanes.share(others)
            for job in self._jobs:
                if job.run in asked_to_stop:
                    job.stop()
        statuses = []
        for job in self._jobs:
            job.cancel_when_quiet()
            status = job.status()
            try:
                await self._writer.report(status)
            except StoreError as error:
                job.halt(Halt("failed", str(error)))
                if last and status.state == "finished":
                    status = replace(status, state="failed", message=str(error))
            else:
                if status.state != "running":
                    self._release(job.plan.name)
            statuses.append(status)
        self._on_progress(statuses)
        return statuses

    def _stop_all(self) -> None:
        again = all(job.halted for job in self._jobs)
        for job in self._jobs:
            job.stop(at_once=again)


def _one_of_each_document_first(items: Sequence[Item]) -> list[Item]:
    """Or the pages that wait for one document's call would keep the next from starting."""
    first = {item.file: item.id for item in reversed(items)}
    return sorted(items, key=lambda item: item.page is not None and first[item.file] != item.id)


@contextmanager
def _stopping_on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """Ctrl-C, `kill` and a closed terminal stop the run in good order."""
    numbers = []
    if threading.current_thread() is threading.main_thread():
        names = ("SIGINT", "SIGTERM", "SIGHUP")
        numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    # `nohup` asks for SIGHUP to be ignored.
    numbers = [n for n in numbers if n == signal.SIGINT or signal.getsignal(n) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda *_: stop()) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
