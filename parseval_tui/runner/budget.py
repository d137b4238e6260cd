"""`max_cost_usd`: calls in flight count against it before their cost is known."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from parseval_tui.runner.job import Halt


class Budget:
    def __init__(self, model: str, limit_usd: float | None) -> None:
        self._model = model
        self._limit = limit_usd
        self._spent = 0.0
        self._dearest: float | None = None
        self._unpriced = False
        self._open = 0
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def room(self) -> AsyncIterator[None]:
        """For one attempt. Near the limit, and until a price is known, they go one at a time."""
        while self._limit is not None:
            self._check(self._limit)
            if not self._open or (
                self._dearest is not None and self._spent + self._open * self._dearest < self._limit
            ):
                break
            self._changed.clear()
            await self._changed.wait()
        self._open += 1
        try:
            yield
        finally:
            self._open -= 1
            self._changed.set()

    def spend(self, cost_usd: float | None) -> None:
        if cost_usd is None:
            self._unpriced = True
        else:
            self._spent += cost_usd
            self._dearest = max(self._dearest or 0, cost_usd)

    def _check(self, limit: float) -> None:
        if self._unpriced:
            raise Halt(
                "paused",
                f"The cost of a call to {self._model} is unknown, so max_cost_usd cannot be kept. "
                "Set input_cost_per_token and output_cost_per_token, or remove the limit.",
            )
        if self._spent >= limit - 1e-12:
            raise Halt(
                "paused",
                f"${self._spent:.4g} is spent on {self._model}, and max_cost_usd is {limit:g}. "
                "Run again to spend as much once more, or raise the limit.",
            )
