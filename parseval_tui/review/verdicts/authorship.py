"""Who gives a verdict, when, and after how long a look."""

import getpass
import os
from datetime import UTC, datetime, timedelta

from parseval_tui.store.store import storable


def author() -> str:
    """PARSEVAL_AUTHOR tells apart people who share a login."""
    if name := os.environ.get("PARSEVAL_AUTHOR", "").strip():
        return name
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "unknown"


def stored_author(by: str | None = None) -> str:
    return storable(by or author())


def stored_seconds(seconds: float | None) -> float | None:
    return None if seconds is None else round(max(0.0, float(seconds)), 2)


def time_after(earlier: str | None) -> str:
    """Now, or just after `earlier` if a wrong clock put that ahead: the new verdict must win."""
    now = datetime.now(UTC)
    if earlier is not None:
        now = max(now, datetime.fromisoformat(earlier) + timedelta(microseconds=1))
    return now.astimezone(UTC).isoformat(timespec="microseconds")
