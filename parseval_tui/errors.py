"""The errors that a user can act on: each has a place, a cause and a remedy."""

from collections.abc import Iterable
from pathlib import Path


class ParsevalError(Exception):
    """Shown as one message, never as a traceback."""

    def __init__(
        self, cause: str, remedy: str = "", file: Path | str | None = None, line: int | None = None
    ) -> None:
        # All four go to the base class so that the error survives a trip between processes.
        super().__init__(cause, remedy, file, line)
        self.cause = cause
        self.remedy = remedy
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ""
        if self.file is not None:
            place = f"{self.file}:{self.line}: " if self.line else f"{self.file}: "
        cause = self.cause if self.cause.endswith((".", "?")) else f"{self.cause}."
        return f"{place}{cause} {self.remedy}".rstrip()


class ConfigError(ParsevalError):
    """gates.toml is missing or wrong."""


class InputError(ParsevalError):
    """A dataset, an outputs file or an argument is wrong."""


class StoreError(ParsevalError):
    """The store cannot be read or written."""


class RunError(ParsevalError):
    """A run cannot start or go on."""


def suggest(name: str, valid: Iterable[str]) -> str:
    """A remedy for an unknown name: the nearest valid one."""
    import difflib

    names = sorted(set(valid))
    if not names:
        return "There is none to choose from."
    nearest = max(
        names, key=lambda other: difflib.SequenceMatcher(None, name.lower(), other.lower()).ratio()
    )
    choices = f" Choose from: {', '.join(names)}." if 1 < len(names) <= 8 else ""
    return f'Did you mean "{nearest}"?{choices}'
