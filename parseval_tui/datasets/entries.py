"""One line, row or file of input, before it is known to be gold, output or meta."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.unwrap import json_in
from parseval_tui.errors import InputError, suggest
from parseval_tui.jsonio import Json, dumps
from parseval_tui.tasks.fields.records import is_row

MISSING: Any = object()


# Not frozen: there is one for each line, and a frozen dataclass takes three times as long to make.
@dataclass(slots=True)
class Entry:
    data: Json
    source: Path
    line: int | None = None
    flaw: str | None = None
    """Why `data` cannot be relied on, though its id may be."""
    name: str | None = None
    """The id that it has from outside: its file's name, or its key in a JSON object."""
    tabular: bool = False

    def error(self, cause: str, remedy: str = "") -> InputError:
        return InputError(cause, remedy, self.source, self.line)

    @property
    def place(self) -> str:
        return f"line {self.line}" if self.line else self.source.name


def lookup(record: Json, key: str) -> Json:
    """The value at a key; else `MISSING`.

    The key may be a dotted path, which takes positions in lists and enters texts that hold JSON.
    """
    if isinstance(record, dict) and key in record:
        return record[key]
    head, dot, rest = key.partition(".")
    if isinstance(record, list):
        if not (head.isdecimal() and len(head) < 9):
            return lookup(record[0], key) if len(record) == 1 else MISSING
        inner = record[int(head)] if int(head) < len(record) else MISSING
        return lookup(opened(inner), rest) if dot else inner
    if dot and isinstance(record, dict) and head in record:
        return lookup(opened(record[head]), rest)
    return MISSING


def opened(value: Json) -> Json:
    """The JSON that a text holds. Any other value as it is."""
    if isinstance(value, str) and "{" in value:
        with suppress(UnreadableError):
            return json_in(value)
    return value


def with_key(record: dict[str, Json], name: str, value: Json) -> dict[str, Json]:
    """A copy with a dotted name set, nested as the record nests it."""
    if name not in record:
        for key, inner in record.items():
            if name.startswith(f"{key}.") and is_row(inner):
                return {**record, key: with_key(inner, name.removeprefix(f"{key}."), value)}
        head, _, rest = name.partition(".")
        if rest and record.get(head) is None:
            return {**record, head: with_key({}, rest, value)}
    return {**record, name: value}


def without(record: Mapping[str, Json], keys: Collection[str]) -> dict[str, Json]:
    return {key: value for key, value in record.items() if key not in keys}


def folded(name: str) -> str:
    """What is left of a name without its case and padding."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def composed(text: str) -> str:
    """macOS writes an accent as a character of its own, which other systems do not."""
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def id_key_in(entries: Sequence[Entry], id_key: str | None) -> str:
    """The key of the entries' ids. One `id_key` serves gold and meta, so either may use `id`."""
    if id_key and any(lookup(entry.data, id_key) is not MISSING for entry in entries):
        return id_key
    return "id" if not id_key or any("id" in entry.data for entry in entries) else id_key


def id_of(entry: Entry, key: str) -> str:
    """The entry's id as text: 7, 7.0 and "7" are one id, and "007" is another."""
    if entry.name is not None:
        return entry.name
    value = lookup(entry.data, key)
    if isinstance(value, str) and (text := value.strip()):
        return composed(text)
    if type(value) is int:
        return str(value)
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 100:
        return str(int(value)) if value == int(value) else str(value)
    if value is MISSING:
        likely = [name for name in entry.data if "id" in name.lower()] or entry.data
        advice = f"Add it, or set id_key to the key that holds the id. {suggest(key, likely)}"
        raise entry.error(f'there is no "{key}"', advice)
    if value is None or isinstance(value, str):
        advice = "Fill it in, or delete the row if it holds units, totals or a note."
        raise entry.error(f'"{key}" is empty', advice if entry.tabular else "Fill it in.")
    raise entry.error(f"the id {dumps(value)[:60]} is not a text or a number", "Put it in quotes.")


def with_ids(entries: Iterable[Entry], key: str) -> Iterator[tuple[str, Entry]]:
    """Raises `InputError` at an id that is repeated."""
    seen: dict[str, Entry] = {}
    for entry in entries:
        id = id_of(entry, key)
        if (first := seen.setdefault(id, entry)) is not entry:
            cause = f'the id "{id}" is repeated: it is also in {first.place}'
            raise entry.error(cause, "Keep one of the two.")
        yield id, entry
