"""A model's keys: whose turn it is, and when."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from parseval_tui.config.pipelines import ModelSettings
from parseval_tui.jsonio import digest
from parseval_tui.llm.pace import Pace, Sent
from parseval_tui.runner.job import Halt

CountRequest = Callable[[str, int], Awaitable[bool]]
"""Counts a request on an account in the store, unless that would pass the daily limit."""


@dataclass(slots=True)
class Account:
    """One key for one model. Pipelines that use the same pair share its limits."""

    id: str
    variable: str | None
    """None leaves it to litellm to find the provider's usual variable."""
    pace: Pace = field(default_factory=Pace)
    rpd: int | None = None
    spent: str | None = None
    """Why it can take no more requests today."""

    @property
    def key(self) -> str | None:
        return os.environ.get(self.variable, "").strip() if self.variable else None


def accounts_of(settings: ModelSettings, known: dict[str, Account]) -> list[Account]:
    accounts = []
    for variable in dict.fromkeys(settings.api_key_env or [None]):
        id = digest(settings.model, settings.api_base, variable)
        account = known.setdefault(id, Account(id, variable))
        account.pace.rpm = _tighter(account.pace.rpm, settings.rpm)
        account.pace.tpm = _tighter(account.pace.tpm, settings.tpm)
        account.rpd = _tighter(account.rpd, settings.rpd)
        accounts.append(account)
    return accounts


class Rotation:
    def __init__(self, model: str, accounts: list[Account], count_request: CountRequest) -> None:
        self.accounts = accounts
        self._model = model
        self._count_request = count_request
        self._queue = asyncio.Lock()

    async def turn(self, tokens: int, check: Callable[[], None]) -> tuple[Account, Sent]:
        """Wait for the first key that may take a request. `check` raises to give up."""
        async with self._queue:
            while True:
                check()
                now = time.monotonic()
                account = min(self._usable(), key=lambda one: one.pace.wait(now, tokens))
                if wait := account.pace.wait(now, tokens):
                    await asyncio.sleep(min(wait, 0.25))
                    continue
                sent = account.pace.take(now, tokens)
                if account.rpd and not await self._count_request(account.id, account.rpd):
                    account.spent = f"rpd = {account.rpd} is reached for the last 24 hours"
                    continue
                self.accounts.remove(account)
                self.accounts.append(account)
                return account, sent

    def _usable(self) -> list[Account]:
        usable = [account for account in self.accounts if account.spent is None]
        if not usable:
            raise Halt(
                "paused",
                f"The quota for {self._model} is spent: {self.accounts[-1].spent}. "
                "Run again when it is renewed, or add a key to api_key_env.",
            )
        return usable


def _tighter(one: int | None, other: int | None) -> int | None:
    return min(one, other) if one and other else one or other
