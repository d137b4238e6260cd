"""What the reviewer has in front of them, since when, and for how long they have looked at it."""

import math

IDLE_AFTER_S = 60.0
"""Of a pause between two keys, no more than this counts as time spent on the cell."""


class Attention:
    def __init__(self) -> None:
        self.subject: object = None
        self._drawn_at = math.inf
        self._active_at = 0.0
        self._seconds = 0.0

    def turn_to(self, subject: object) -> None:
        """Until it is drawn, no key can be about it."""
        self.subject, self._drawn_at = subject, math.inf

    def drawn(self, subject: object, now: float) -> None:
        if subject is self.subject and now < self._drawn_at:
            self._drawn_at = now

    def was_seen_by(self, pressed_at: float) -> bool:
        return self._drawn_at <= pressed_at

    def start_clock(self, now: float) -> None:
        self._active_at, self._seconds = now, 0.0

    def seconds(self, now: float) -> float:
        """Since the clock was started. Call it at each key, so that pauses are known."""
        self._seconds += min(max(now - self._active_at, 0), IDLE_AFTER_S)
        self._active_at = max(now, self._active_at)
        return round(self._seconds, 2)
