"""Commands, functions and built-in parsers: several at a time, on this machine or on a cluster."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from parseval_tui.config.pipelines import BuiltinPipeline, CodePipeline, PythonPipeline
from parseval_tui.llm.pace import backoff
from parseval_tui.machine import cores
from parseval_tui.pipelines.opened import NewlyOpened
from parseval_tui.pipelines.watched import expand
from parseval_tui.pipelines.whole_documents import is_page
from parseval_tui.runner.commands import run_command
from parseval_tui.runner.edits import Edits, Look
from parseval_tui.runner.functions import FunctionCall, FunctionWorkers, WrongGuess
from parseval_tui.runner.job import Halt, Job
from parseval_tui.runner.page_workers import PageWorkers, run_builtin
from parseval_tui.runner.plan import Call, Plan
from parseval_tui.runner.writer import RunWriter
from parseval_tui.store.results import Result

if TYPE_CHECKING:
    from parseval_tui.runner.cluster import Cluster

T = TypeVar("T")

SetAside = Callable[[Result], Awaitable[object]]
"""Stores a result that may have been paid for, and must not count."""


class LocalLane:
    def __init__(
        self,
        plan: Plan,
        settings: CodePipeline | BuiltinPipeline,
        shared_slots: asyncio.Semaphore,
        cluster: "Cluster | None",
        writer: RunWriter,
    ) -> None:
        self.concurrency = settings.concurrency or (cluster.capacity if cluster else cores())
        self._plan = plan
        self._settings = settings
        self._cluster = cluster
        # Pipelines that leave it open share the cores: crowding would time out slow parsers.
        own = settings.concurrency or cluster
        self._slots = asyncio.Semaphore(self.concurrency) if own else shared_slots
        self._threads = ThreadPoolExecutor(self.concurrency)
        self._workers = PageWorkers()
        self._folder = plan.work.config.folder
        self._edits = Edits(plan, settings) if isinstance(settings, CodePipeline) else None
        self._finding_out = asyncio.Lock()
        self._writer = writer
        self._functions: FunctionWorkers | None = None
        self._opened = NewlyOpened(plan.steps["parse"].recipe.opened)

    async def call(self, job: Job, call: Call, set_aside: SetAside) -> Result:
        """If a file changes during a call, a second call shows whether the command wrote it."""
        result, _, edited = await self._with_retries(job, call, set_aside)
        edits = self._edits
        while edits and edits.unexplained(edited) and self._plan.error(call, result) is None:
            await set_aside(result)
            # One at a time, as the answer may spare the others their second call.
            async with self._finding_out:
                if edits.unexplained(edited):
                    job.retried["file edited"] += 1
                    result, before, again = await self._with_retries(job, call, set_aside)
                    try:
                        edits.after_second_call(call.item, before, edited)
                    except Halt as halt:
                        job.halt(halt)
                        await set_aside(result)
                        raise
                    edited = again
        return result

    async def _with_retries(
        self, job: Job, call: Call, set_aside: SetAside
    ) -> tuple[Result, Look, set[str]]:
        """Also the files before the last attempt, and those that changed during it."""
        retries = self._settings.retries if isinstance(self._settings, CodePipeline) else 0
        attempts = 0
        while True:
            async with self._slots:
                job.check()
                before = self._look(call)
                attempts += 1
                with job.in_flight(paid=False):
                    result = replace(await self._attempt(job, call), attempts=attempts)
            failed, edited = self._plan.error(call, result) is not None, set()
            try:
                if self._edits:
                    edited = self._edits.during_call(call.item, before, failed=failed)
            except Halt:
                await set_aside(result)
                raise
            if attempts > retries or not failed:
                return result, before, edited
            job.retried[result.cause or "unreadable"] += 1
            await asyncio.sleep(backoff(attempts))

    def _look(self, call: Call) -> Look:
        return self._edits.look(call.item) if self._edits else Look({})

    def close(self) -> None:
        self._workers.close()
        if self._functions:
            self._functions.close()
        self._threads.shutdown(cancel_futures=True)
        if self._edits:
            self._edits.search_new_files()

    async def _attempt(self, job: Job, call: Call) -> Result:
        settings, item = self._settings, call.item
        job.calls += 1
        if isinstance(settings, PythonPipeline):
            try:
                return await self._call_function(settings, call)
            except WrongGuess:
                job.calls -= 1
                raise
        loop = asyncio.get_running_loop()
        if isinstance(settings, BuiltinPipeline):
            assert item.file is not None
            if self._cluster:
                return await self._cluster.builtin(settings, item, self._digests(call))
            task = settings.builtin, item.file, item.page, settings.timeout_s
            return await loop.run_in_executor(self._threads, run_builtin, self._workers, *task)
        command = [expand(part, item) for part in settings.command], self._folder
        if self._cluster:
            return await self._cluster.command(*command, settings.timeout_s, self._digests(call))
        return await self._in_thread(partial(run_command, *command, settings.timeout_s))

    async def _call_function(self, settings: PythonPipeline, call: Call) -> Result:
        item, plan = call.item, self._plan
        assert item.file is not None
        is_whole = call.is_whole if is_page(item, plan.work.dataset) else None
        asked = FunctionCall(item.file, item.page, is_whole)
        if self._cluster:
            task = plan.name, settings, self._folder, asked, self._digests(call)
            answer = await self._cluster.function(*task)
        else:
            self._functions = self._functions or FunctionWorkers(settings, self._folder)
            answer = await self._in_thread(partial(self._functions.call, asked))
        if settings.watch is None and (opened := self._opened.among(answer.opened)):
            await self._writer.save_opened(plan, opened)
        return answer.result

    async def _in_thread(self, call: Callable[[Callable[[], bool]], T]) -> T:
        """`call` is given a function that says whether anyone still waits for it."""
        cancelled, loop = threading.Event(), asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._threads, call, cancelled.is_set)
        finally:
            cancelled.set()

    def _digests(self, call: Call) -> dict[str, str]:
        named = self._edits.files(call.item) if self._edits else ()
        files = filter(None, (call.item.file, *named))
        return {str(file): self._plan.work.documents.digest(file) for file in files}
