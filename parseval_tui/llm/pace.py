"""When one key may next be used. The caller supplies the time, so nothing here waits."""

import math
import random
from collections import deque
from dataclasses import dataclass

# A little over a minute, as requests do not arrive exactly as far apart as they were sent.
_WINDOW_S = 61.0
_CATCH_UP_S = 0.25
"""How much of the time that a busy process lost it may make up for in a burst."""
_SLOWDOWN = 0.7
_SLOWEST_RATE = 0.2
_HOPELESS_S = 120.0


@dataclass(slots=True)
class Sent:
    time: float
    tokens: int
    counted: bool = True


class Pace:
    """Spreads requests evenly within `rpm` and `tpm`, slows on a 429 and speeds up on success."""

    def __init__(self, rpm: int | None = None, tpm: int | None = None) -> None:
        self.rpm = rpm
        self.tpm = tpm
        self.sharers = 1
        """The processes that are using this key, each of which takes an equal part."""
        self._slowed_to = math.inf
        self._slowed_at = -math.inf
        self._next = -math.inf
        self._blocked_until = -math.inf
        self._refused_since: float | None = None
        self._refusals = 0
        self._window: deque[Sent] = deque()
        self._tokens = 0

    @property
    def rate(self) -> float:
        """Requests a second."""
        allowed = self.rpm / _WINDOW_S / self.sharers if self.rpm else math.inf
        return min(allowed, self._slowed_to)

    def wait(self, now: float, tokens: int) -> float:
        """Seconds until a request of this size may go; 0 if it may now."""
        while self._window and self._window[0].time <= now - _WINDOW_S:
            self._window[0].counted = False
            self._tokens -= self._window.popleft().tokens
        ready = max(self._next, self._blocked_until)
        # A request larger than `tpm` goes alone, rather than never.
        full = (self.rpm and len(self._window) >= self.rpm) or (
            self.tpm and self._tokens + tokens > self.tpm / self.sharers
        )
        if full and self._window:
            ready = max(ready, self._window[0].time + _WINDOW_S)
        return max(ready - now, 0)

    def take(self, now: float, tokens: int) -> Sent:
        start = max(self._next, now - _CATCH_UP_S) if now - self._next < 1 else now
        self._next = start + 1 / self.rate
        self._window.append(Sent(now, tokens))
        self._tokens += tokens
        return self._window[-1]

    def answered(self, sent: Sent, tokens: int | None) -> None:
        if tokens is not None and sent.counted:
            self._tokens += tokens - sent.tokens
            sent.tokens = tokens
        self._refused_since, self._refusals = None, 0
        if math.isfinite(self._slowed_to):
            # 5% a reply, and at most about 25% a second.
            self._slowed_to *= 1 + min(0.05, 0.25 / self._slowed_to)

    def refused(self, now: float, sent: Sent, retry_after_s: float | None) -> None:
        self._blocked_until = max(self._blocked_until, now + (retry_after_s or 0))
        if self._refused_since is None:
            self._refused_since = now
        # The requests of one burst are refused together, and count as one refusal.
        if sent.time >= self._slowed_at + 1:
            recent = [one.time for one in self._window if one.time > now - 10] or [now]
            seen = max(len(recent) / max(now - recent[0], 1), 2)
            before = self.rate if self.rate < 2 * seen else seen
            self._slowed_to = max(before * _SLOWDOWN, _SLOWEST_RATE)
            self._slowed_at = now
            self._refusals += 1

    def is_hopeless(self, now: float) -> bool:
        """Nothing but refusals for longer than any limit by the minute explains."""
        since = self._refused_since
        return since is not None and now - since > _HOPELESS_S and self._refusals >= 3


def backoff(failures: int) -> float:
    """Seconds before the next attempt: doubling from half a second up to 30, with jitter."""
    return min(0.5 * 2.0 ** min(failures - 1, 10), 30) * random.uniform(0.5, 1)
