"""What a reject was given on, kept with it so that it can be known again in another spelling."""

from typing import TypeAlias

import msgspec

from parseval_tui.jsonio import Json, canonical, digest, loads

Sides: TypeAlias = tuple[Json, Json]
"""A gold and an output."""


class Judged(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    field: str
    """These two again, where a spreadsheet does not rewrite them. A pin has nothing else."""
    gold: Json = None
    output: Json = None
    rows: tuple[Sides, ...] = ()
    """Of a part: the rows that it lies in, outermost first."""
    table: Sides | None = None
    """Of a column: its outermost table."""
    table_hash: str = ""
    """Of a part: `unordered_hash` of its outermost table or list."""


def judged_text(judged: Judged) -> str:
    return canonical(judged).decode()


def read_judged(text: str) -> Judged:
    """Raises `ValueError`."""
    try:
        return msgspec.convert(loads(text), Judged)
    except (ValueError, msgspec.ValidationError):
        raise ValueError('"judged" is cut short or altered') from None


def unordered_hash(sides: Sides) -> str:
    """The same whatever the order of the rows on either side. A list's order counts."""
    return digest([sorted(map(digest, side)) if _has_rows(side) else side for side in sides])


def _has_rows(value: Json) -> bool:
    return isinstance(value, list) and any(isinstance(entry, dict) for entry in value)
