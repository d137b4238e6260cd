"""Ends a run once the gate is decided. Scoring has a process of its own, so it delays no call."""

import asyncio

from parseval_tui.errors import ParsevalError
from parseval_tui.model import Item
from parseval_tui.processes.workers import Worker
from parseval_tui.runner.job import Halt, Job
from parseval_tui.runner.request import Referee

DECIDED = "The gate is decided. A plain `run` tries the rest."


class StopRule:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._worker = Worker(type(referee).__module__, holds_state=True)
        self._worker.start()
        self._asking = asyncio.Lock()
        self._awaited: set[str] = set()
        self._has_news = True

    async def items(self, job: Job) -> list[Item]:
        """The job's, in the gate's order. Ask once its run is in the store."""
        ids, awaited = await asyncio.to_thread(self._worker.call, None, self._referee.order)
        items = {item.id: item for item in job.plan.work.items}
        self._awaited = items.keys() & awaited
        return [*(items.pop(id) for id in ids if id in items), *items.values()]

    def tried(self, item: Item, *, called: bool) -> None:
        self._awaited.discard(item.id)
        self._has_news |= called

    async def consult(self, job: Job) -> None:
        """Before each item. Those that come together share one answer."""
        async with self._asking:
            if job.halted or self._awaited or not self._has_news:
                return
            self._has_news = False
            try:
                if await asyncio.to_thread(self._worker.call, None, self._referee.is_decided):
                    job.halt(Halt("decided", DECIDED))
            except ParsevalError as error:
                job.halt(Halt("paused", f"The gate cannot be read: {error}"))

    def close(self) -> None:
        self._worker.close()
