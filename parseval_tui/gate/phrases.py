"""Counts and lists, as the gate words them in its reasons."""

from collections.abc import Iterable


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def some_of(names: Iterable[str], most: int = 5) -> str:
    listed = list(names)
    more = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + more


def too_few(items: int, needed: int) -> str:
    return f"it has {items:,} of the {needed:,} items needed"


def settling(more: int | None, unit: str = "document") -> str:
    if more is None:
        return f"more {unit}s would hardly settle it"
    return f"about {plural(more, f'more {unit}')} would probably settle it"
