"""What the records hold under each dotted name."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from parseval_tui.jsonio import Json


@dataclass(slots=True)
class Observed:
    values: list[Json] = field(default_factory=list)
    """Single values that are not blank."""
    entries: list[Json] = field(default_factory=list)
    """The entries of its lists."""
    tables: list[list[dict[str, Json]]] = field(default_factory=list)
    """Its lists of rows."""
    is_record: bool = False

    @property
    def shapes(self) -> int:
        return sum(map(bool, (self.values, self.entries, self.tables, self.is_record)))

    @property
    def texts(self) -> list[str]:
        return [value for value in self.values + self.entries if isinstance(value, str)]


def observe(records: Iterable[dict[str, Json]]) -> dict[str, Observed]:
    """In the order of first appearance."""
    seen: dict[str, Observed] = {}
    for record in records:
        _add(record, "", seen)
    return seen


def _add(record: dict[str, Json], prefix: str, seen: dict[str, Observed]) -> None:
    for key, value in record.items():
        name = prefix + key
        observed = seen.setdefault(name, Observed())
        if not _is_filled(value):
            continue
        if isinstance(value, dict):
            observed.is_record = True
            _add(value, f"{name}.", seen)
        elif isinstance(value, list):
            filled = list(filter(_is_filled, value))
            observed.entries += [entry for entry in filled if not isinstance(entry, dict)]
            if rows := [entry for entry in filled if isinstance(entry, dict)]:
                observed.tables.append(rows)
            for row in rows:
                _add(row, f"{name}.", seen)
        else:
            observed.values.append(value)


def _is_filled(value: Json) -> bool:
    """Neither absent nor a mark such as `$unresolved`."""
    if isinstance(value, dict):
        return any(not key.startswith("$") for key in value)
    return bool(value.strip()) if isinstance(value, str) else value not in (None, [])
