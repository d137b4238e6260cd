"""Calls to one model: within its limits, retried, and accounted for."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from parseval_tui.config.pipelines import ModelSettings
from parseval_tui.llm.catalogue import CHARACTERS_A_TOKEN, page_tokens
from parseval_tui.llm.faults import TRANSIENT, ProviderFault
from parseval_tui.llm.messages import Reply, Request
from parseval_tui.llm.pace import backoff
from parseval_tui.runner.accounts import Account, Rotation
from parseval_tui.runner.budget import Budget
from parseval_tui.runner.job import Halt, Job, result_of, shared
from parseval_tui.store.results import Result

if TYPE_CHECKING:
    from parseval_tui.llm.client import Client

Flaw = Callable[[str], str | None]
"""Says what is wrong with a reply's text, if anything."""

_UNREACHABLE_AFTER = 50
"""Items in a row that could not connect."""
_UNFINISHED = {
    "length": ("cut off", "the reply was cut off: raise max_tokens in `options`"),
    "repetition": ("cut off", "the reply was cut off, as the model kept repeating itself"),
    "unfinished": ("cut off", "the server sent the reply before it was done"),
    "content_filter": ("filtered", "the provider's content filter withheld the reply"),
    "error": ("broken off", "the provider failed in the middle of the reply"),
}


def concurrency_of(settings: ModelSettings) -> int:
    """By default, enough to reach `rpm` when a call takes ten seconds. Memory sets the cap."""
    if settings.concurrency or settings.rpm is None:
        return settings.concurrency or 8
    return min(max(settings.rpm * max(len(settings.api_key_env), 1) // 6, 4), 128)


def input_tokens(settings: ModelSettings, pages: int, characters: int) -> int:
    return pages * page_tokens(settings) + characters // CHARACTERS_A_TOKEN


@dataclass(slots=True)
class _Attempts:
    count: int = 0
    failures: int = 0
    refusals: int = 0
    replies: list[Reply] = field(default_factory=list)
    latency_s: float | None = None


class ModelLane:
    def __init__(self, settings: ModelSettings, rotation: Rotation, sockets: int) -> None:
        self.concurrency = min(concurrency_of(settings), sockets)
        self._settings = settings
        self._rotation = rotation
        self._slots = asyncio.Semaphore(self.concurrency)
        self._budget = Budget(settings.model, settings.max_cost_usd)
        self._loading: asyncio.Future[Client] | None = None
        self._fatal: Halt | None = None
        self._unreachable = 0
        self._last_reply = 0.0
        self._token_ratio = 1.5
        """Tokens used to input tokens guessed, learnt from the replies."""

    @property
    def is_used(self) -> bool:
        return self._loading is not None

    async def call(self, job: Job, request: Callable[[], Awaitable[Request]], flaw: Flaw) -> Result:
        """`request` is awaited only when its turn is near, so that few images are held."""
        client = await self._client()
        job.accounts.update(account.id for account in self._rotation.accounts)
        attempts, began = _Attempts(), time.monotonic()
        while True:
            async with self._slots:
                self._check(job)
                outcome = await self._attempt(job, client, await request(), attempts)
            if isinstance(outcome, Reply):
                failure = _flaw_of(outcome, flaw)
                attempts.failures += 1
                wait = backoff(attempts.failures)
                if failure is None or attempts.failures > self._settings.retries:
                    return self._result(attempts, failure)
            else:
                failure = outcome.kind, f"{outcome.kind}: {outcome.message}"
                pause = self._wait_after(outcome, attempts, began)
                if pause is None:
                    return replace(self._result(attempts, failure), raw=outcome.message)
                wait = pause
            job.retried[failure[0]] += 1
            await asyncio.sleep(wait)

    async def close(self) -> None:
        loading = self._loading
        if loading and loading.done() and not loading.cancelled() and not loading.exception():
            await loading.result().close()

    async def _attempt(
        self, job: Job, client: "Client", request: Request, attempts: _Attempts
    ) -> Reply | ProviderFault:
        characters = len(request.instructions) + len(request.data)
        guess = max(input_tokens(self._settings, len(request.images), characters), 1)
        async with self._budget.room():
            account, sent = await self._rotation.turn(
                round(guess * self._token_ratio), lambda: self._check(job)
            )
            attempts.count += 1
            job.calls += 1
            began = time.monotonic()
            try:
                with job.in_flight(paid=True):
                    reply = await client.ask(request, account.key)
            except ProviderFault as fault:
                if fault.kind == "rate limit":
                    account.pace.refused(time.monotonic(), sent, fault.retry_after_s)
                self._note(fault, account)
                return fault
            self._budget.spend(reply.cost_usd)
        self._last_reply, self._unreachable = time.monotonic(), 0
        attempts.latency_s = self._last_reply - began
        attempts.replies.append(reply)
        tokens = (reply.input_tokens or 0) + (reply.output_tokens or 0)
        account.pace.answered(sent, tokens or None)
        if tokens:
            self._token_ratio += (tokens / guess - self._token_ratio) / 4
        job.tokens += tokens
        job.spend_usd += reply.cost_usd or 0
        job.unpriced += reply.cost_usd is None
        return reply

    def _note(self, fault: ProviderFault, account: Account) -> None:
        """What a fault means for the calls still to come."""
        if fault.kind == "quota" or account.pace.is_hopeless(time.monotonic()):
            account.spent = fault.message.rstrip(".")
        elif fault.kind == "key":
            place = account.variable or "the provider's usual variable, or name one in api_key_env"
            self._give_up(f"{self._settings.model} refused the key", fault, f"Check {place}.")
        elif fault.kind == "settings":
            remedy = "Check model, api_base and options in gates.toml."
            self._give_up(f"The model {self._settings.model} cannot be used", fault, remedy)

    def _give_up(self, cause: str, fault: ProviderFault, remedy: str) -> None:
        self._fatal = Halt(
            "failed", f"{cause}: {fault.message.rstrip('.')}. {fault.remedy or remedy}"
        )
        raise self._fatal

    def _wait_after(self, fault: ProviderFault, attempts: _Attempts, began: float) -> float | None:
        """Seconds until the next attempt, or None if there is to be none."""
        retries = self._settings.retries
        if fault.kind == "quota":
            return 0  # The next key takes over, or the run pauses.
        if fault.kind == "rate limit":
            # Being told to wait is no failure of the item, unless others are being served.
            attempts.refusals += 1
            is_singled_out = self._last_reply > began and not fault.is_crowded
            if attempts.refusals > 2 * retries + 2 and is_singled_out:
                return None
            return backoff(1 if fault.retry_after_s else attempts.refusals)
        attempts.failures += 1
        if fault.kind in TRANSIENT and attempts.failures <= retries:
            return max(backoff(attempts.failures), fault.retry_after_s or 0)
        self._unreachable = self._unreachable + 1 if fault.kind == "connection" else 0
        if self._unreachable >= _UNREACHABLE_AFTER:
            message = f"{self._settings.model} cannot be reached: {fault.message.rstrip('.')}."
            self._fatal = Halt("paused", f"{message} Check the network and api_base; run again.")
        return None

    def _result(self, attempts: _Attempts, failure: tuple[str, str] | None) -> Result:
        """Tokens and cost are those of every reply, since an unreadable one is paid for too."""
        replies = attempts.replies
        cause, error = failure or ("", None)
        result = Result(
            error=error, cause=cause, requested_model=self._settings.model, attempts=attempts.count
        )
        if not replies:
            return result
        counted = all(reply.input_tokens is not None for reply in replies)
        priced = all(reply.cost_usd is not None for reply in replies)
        return replace(
            result,
            text=replies[-1].text,
            returned_model=replies[-1].model,
            input_tokens=sum(reply.input_tokens or 0 for reply in replies) if counted else None,
            output_tokens=sum(reply.output_tokens or 0 for reply in replies) if counted else None,
            cost_usd=sum(reply.cost_usd or 0.0 for reply in replies) if priced else None,
            latency_s=attempts.latency_s,
            cached=replies[-1].cached,
            raw=replies[-1].raw,
        )

    def _check(self, job: Job) -> None:
        job.check()
        if self._fatal:
            raise Halt(self._fatal.state, self._fatal.message)

    async def _client(self) -> "Client":
        if self._loading is None:
            for account in self._rotation.accounts:
                if account.key == "":
                    message = f"{account.variable} is not set, and {self._settings.model} needs it."
                    raise Halt("failed", f"{message} Export the key, or take it from api_key_env.")
            # In a thread, so that progress and `stop` go on during the import.
            self._loading = shared(asyncio.ensure_future(asyncio.to_thread(self._load)))
        return await result_of(self._loading)

    def _load(self) -> "Client":
        from parseval_tui.llm.client import Client

        try:
            return Client(self._settings)
        except ProviderFault as fault:
            message = f"The model {self._settings.model} cannot be used: {fault.message}."
            raise Halt("failed", message) from None


def _flaw_of(reply: Reply, flaw: Flaw) -> tuple[str, str] | None:
    """The cause and the words."""
    if reply.finish_reason in _UNFINISHED:
        return _UNFINISHED[reply.finish_reason]
    found = flaw(reply.text)
    if found is None:
        return None
    return ("unreadable", found) if reply.text.strip() else ("empty reply", "the reply is empty")
