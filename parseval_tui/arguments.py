"""Checks what a Python program passes in, where a slip would otherwise be a traceback."""

from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeAlias

from parseval_tui.errors import InputError, suggest

AnyPath: TypeAlias = str | PathLike[str]


def as_path(given: AnyPath) -> Path:
    if not isinstance(given, str | PathLike) or given == "":
        raise InputError(f"{given!r} is not a path", "Give a file's name as text, or a Path.")
    return Path(given)


def optional_path(given: AnyPath | None) -> Path | None:
    return None if given is None else as_path(given)


def as_keys(given: Sequence[str]) -> tuple[str, ...]:
    """A lone key is one key, and not its letters."""
    if isinstance(given, str):
        return (given,)
    if not isinstance(given, Collection) or not all(isinstance(key, str) for key in given):
        raise InputError(f"{given!r} is not a list of meta keys", 'Write it as ["vendor"].')
    return tuple(given)


def check_meta_keys(given: Iterable[str], known: Collection[str]) -> None:
    for key in given:
        if key not in known:
            raise InputError(f'no item\'s meta has the key "{key}"', suggest(key, known))


def check_choice(what: str, given: object, choices: Collection[str]) -> None:
    if not isinstance(given, str) or given not in choices:
        raise InputError(f'there is no {what} "{given}"', suggest(str(given), choices))
