"""A run's writes to the store, in order and off the event loop, since each waits for the disk."""

import asyncio
import os
import socket
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TypeVar

from parseval_tui.pipelines.frozen import copy_frozen
from parseval_tui.pipelines.opened import Opened
from parseval_tui.runner.plan import Plan, Work
from parseval_tui.runner.status import Progress, RunStatus, decode, encode
from parseval_tui.store import runs
from parseval_tui.store.git import git_commit
from parseval_tui.store.opened import add_opened
from parseval_tui.store.results import Link, Result, Stored, add_result, add_reuses
from parseval_tui.store.runs import take_request
from parseval_tui.store.store import Store

T = TypeVar("T")

_ALIVE_EVERY_S = 3


class RunWriter:
    def __init__(self, work: Work, store: Store) -> None:
        self._work = work
        self._store = store
        self._thread = ThreadPoolExecutor(1)
        self._reuses: list[tuple[Link, int]] = []
        self._written: dict[int, RunStatus] = {}
        self._commit = git_commit(work.config.folder)
        self._process = socket.gethostname(), os.getpid()

    def begin(self, plan: Plan) -> int:
        request, now = self._work.request, time.time()
        is_frozen = plan.maker is None and not plan.is_route
        run = runs.Run(
            pipeline=plan.name,
            state="running",
            started=now,
            updated=now,
            host=self._process[0],
            pid=self._process[1],
            git_commit=self._commit,
            fresh_after=self._work.began_after if request.fresh else None,
            repeats=request.repeats,
            frozen=copy_frozen(self._store, plan.given.by_id.values()) if is_frozen else "",
            progress=encode(Progress(total=len(self._work.items) * request.repeats)),
        )
        return runs.add_run(self._store, run, plan.scope)

    async def keep_routed(self, run: int, plan: Plan) -> None:
        digest = await self._write(partial(copy_frozen, self._store, plan.given.by_id.values()))
        await self._write(partial(runs.set_frozen, self._store, run, digest))

    async def save(self, recipe: str, key: str, result: Result, link: Link | None) -> Stored:
        return await self._write(partial(add_result, self._store, recipe, key, result, link))

    async def save_opened(self, plan: Plan, files: Opened) -> None:
        filing = plan.steps["parse"].recipe.digest
        await self._write(partial(add_opened, self._store, plan.first_filing, filing, files))

    def reuse(self, link: Link, stored: Stored) -> None:
        """Written with the next status: losing one loses no result."""
        self._reuses.append((link, stored.seq))

    async def count_request(self, account: str, limit: int) -> bool:
        return await self._write(partial(take_request, self._store, account, limit, time.time()))

    async def report(self, status: RunStatus) -> None:
        reuses, self._reuses = self._reuses, []
        await self._write(partial(add_reuses, self._store, reuses))
        last = self._written.get(status.id)
        if last is not None and _counts(last) == _counts(status):
            quiet = status.updated - last.updated < _ALIVE_EVERY_S
            if quiet or status.state != "running":
                return
        news = status.id, status.state, status.message, encode(status.progress)
        await self._write(partial(runs.update_run, self._store, *news))
        self._written[status.id] = status

    def look_around(self) -> tuple[set[int], Counter[str]]:
        """The runs that were asked to stop, and how many other processes use each account."""
        active = runs.running(self._work.store)
        users = {
            (run.host, run.pid, account)
            for run in active
            if (run.host, run.pid) != self._process
            and time.time() - run.updated < 3 * _ALIVE_EVERY_S
            for account in decode(run.progress).accounts
        }
        return {run.id for run in active if run.stop_asked}, Counter(user[2] for user in users)

    def close(self) -> None:
        self._thread.shutdown()

    async def _write(self, write: Callable[[], T]) -> T:
        # Shielded: a result that has arrived is written even if its task is cancelled.
        return await asyncio.shield(asyncio.get_running_loop().run_in_executor(self._thread, write))


def _counts(status: RunStatus) -> object:
    return status.state, status.message, replace(status.progress, rate=None, eta_s=None)
