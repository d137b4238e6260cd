"""Finds the rows, entries and row cells inside a cell."""

from collections.abc import Iterator, Sequence

from parseval_tui.errors import InputError, suggest
from parseval_tui.jsonio import Json
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.fields.values import as_text


def find_part(cell: Cell, name: str) -> Part:
    """The row, entry or row cell with this address; failing that, the only one with this value."""
    parts = [part for part in all_parts(cell.parts) if part.field == cell.field]
    for is_meant in (
        lambda part: part.address == name,
        lambda part: name in _values(part.gold),
        lambda part: name in _values(part.output),
    ):
        found = list(filter(is_meant, parts))
        if len(found) == 1 or (found and found[0].address == name):
            return found[0]
    if not parts:
        raise InputError(f'"{cell.field}" has no parts on item "{cell.id}"', "Leave --part out.")
    remedy = suggest(name, (part.address for part in parts))
    raise InputError(f'no one part of "{cell.field}" is "{name}"', remedy)


def all_parts(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        yield from all_parts(part.parts)


def _values(value: Json) -> list[str]:
    return [as_text(entry) for entry in (value.values() if isinstance(value, dict) else [value])]
