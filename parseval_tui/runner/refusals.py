"""Tells a provider's refusal of every item from its refusal of one, whatever the words.

Until a call of a recipe has worked, its refusals are held back from the store. If many items get
the same one, the run ends and they stay untried. Otherwise they fail once the rest have been tried.
"""

import re
from collections import defaultdict

from parseval_tui.config.pipelines import ModelSettings
from parseval_tui.runner.job import Halt
from parseval_tui.runner.model_lane import concurrency_of
from parseval_tui.runner.plan import Call, Step
from parseval_tui.store.results import Result

_MANY = 5
_ENOUGH = 20
"""So many end the run before the other items have been tried."""
_CAUSES = ("rejected", "server error", "connection")
_REQUEST_ID = re.compile(r"(?=[\w-]*\d)[\w-]{16,}")


class Held(Exception):
    """The item has to be visited again, after `release`."""


class Refusals:
    def __init__(self) -> None:
        self._held: dict[str, Result] = {}
        self._released: set[str] = set()
        self._items: dict[Step, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        self._working: set[Step] = set()

    def held(self, key: str) -> Result | None:
        return self._held.get(key)

    def release(self) -> None:
        """No other item is left to try."""
        self._released.update(self._held)

    def check(self, call: Call, key: str, result: Result) -> None:
        """Raises `Held` or `Halt`, unless the result may be stored."""
        step, settings = call.step, call.step.settings
        if not isinstance(settings, ModelSettings) or step in self._working:
            return
        has_reply = result.latency_s is not None
        if has_reply or step.index.successes():
            self._working.add(step)
            return
        if result.error is None or result.cause not in _CAUSES:
            return
        self._held[key] = result
        alike = self._items[step][_REQUEST_ID.sub("", result.error)]
        alike.add(call.item.id)
        if key in self._released:
            if len(alike) >= _MANY:
                raise _halt(settings, result, len(alike))
        # Refusals come back sooner than the replies to calls that were sent with them.
        elif len(alike) >= max(_ENOUGH, 2 * concurrency_of(settings)):
            raise _halt(settings, result, len(alike))
        else:
            raise Held


def _halt(settings: ModelSettings, result: Result, count: int) -> Halt:
    cause = f"No call to {settings.model} has worked, and {count} items got the same error"
    words = f"{cause}: {result.raw.rstrip('.')}."
    if result.cause == "connection":
        return Halt("paused", f"{words} Check the network and api_base; run again.")
    return Halt(
        "failed",
        f"{words} Check the account, model and options. "
        "If these items are at fault, first run one that works, with --item.",
    )
