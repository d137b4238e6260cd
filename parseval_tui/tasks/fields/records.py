"""Records as flat dictionaries with dotted names, and the markers that can stand for a value."""

from collections.abc import Container
from dataclasses import dataclass
from decimal import Decimal

from parseval_tui.jsonio import Json
from parseval_tui.model import ABSTAINED, UNRESOLVED

Flat = dict[str, Json]

_RECORDS = {dict, type(None)}


class NameClash(Exception):
    """Two keys flatten to one dotted name, which is the argument."""


@dataclass(frozen=True, slots=True)
class NotARecord:
    """What an output has in place of a record. It is a wrong value for each of its fields."""

    value: Json


def is_unresolved(value: Json) -> bool:
    return type(value) is dict and UNRESOLVED in value


def is_abstention(value: Json) -> bool:
    return type(value) is dict and ABSTAINED in value


def is_row(value: Json) -> bool:
    return type(value) is dict and UNRESOLVED not in value and ABSTAINED not in value


def is_marker(value: Json) -> bool:
    return type(value) is dict and (UNRESOLVED in value or ABSTAINED in value)


def stands_alone(declared: str | None, value: Json) -> bool:
    """Whether it is a table's one row or a list's one entry, without the list around it."""
    if declared == "rows":
        return is_row(value)
    return declared == "list" and type(value) in (str, int, Decimal, bool)


def only_records(entries: list[Json]) -> bool:
    """Whether a list has no other kind of value than records, markers and blanks."""
    return set(map(type, entries)) <= _RECORDS or all(
        type(entry) is dict or entry in (None, []) or (type(entry) is str and not entry.strip())
        for entry in entries
    )


def holds_rows(entries: list[Json]) -> bool:
    """Whether a gold list is a table."""
    return only_records(entries) and any(map(is_row, filter(None, entries)))


def flatten(record: Flat, whole: Container[str] = ()) -> Flat:
    """Lists, markers and the values named in `whole` are not opened."""
    if dict not in map(type, record.values()):
        return record
    flat: Flat = {}
    _flatten_into(flat, record, "", whole)
    return flat


def _flatten_into(flat: Flat, record: Flat, prefix: str, whole: Container[str]) -> None:
    for key, value in record.items():
        name = prefix + key
        if is_row(value) and value and name not in whole:
            _flatten_into(flat, value, f"{name}.", whole)
        elif name in flat:
            raise NameClash(name)
        else:
            flat[name] = value


def records_around(name: str) -> list[str]:
    """`a` and `a.b` for `a.b.c`."""
    return [name[:at] for at, character in enumerate(name) if character == "."]


def raw(value: Json) -> Json:
    return value.value if isinstance(value, NotARecord) else value
