"""A file of JSON: one value a line, an array, or an object with a value for each id."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from parseval_tui.datasets.checked_json import (
    SCANNER,
    UnreadableError,
    explained,
    flaws,
    parse,
    parse_unchecked,
    sound_lines,
)
from parseval_tui.datasets.entries import MISSING, Entry, composed, lookup
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json, dumps, loads

_SPACE = re.compile(r"\s*")
_OPENS_AS_ARRAY = re.compile(r"\s*\[")
_REMEDY = "Correct it, or write the file again."
_PIECE = 1 << 16
"""Characters: few enough that a piece is checked while it is still in the processor's cache."""


def read_json(text: str, path: Path, id_key: str) -> list[Entry]:
    """The file's entries, each a JSON object. What it holds decides the form, not its name."""
    try:
        entries = _by_line(text, path)
        if entries is None:
            entries = _entries(*_by_value(text), path)
    except UnreadableError as error:
        raise InputError(str(error), _REMEDY, path, error.line) from None
    for entry in entries:
        if not isinstance(entry.data, dict):
            raise entry.error(
                f"expected a JSON object, not {dumps(entry.data)[:40]}",
                'Write each item as {"id": "a", …}.',
            )
    if len(entries) == 1 and not _OPENS_AS_ARRAY.match(text):
        return _inside(entries[0], id_key)
    return entries


def read_json_file(text: str, path: Path, name: str) -> Entry:
    """One file of a folder. If it is not JSON, it stays text: it may hold a record in a fence."""
    try:
        return Entry(parse(text), path, name=name)
    except UnreadableError as error:
        return Entry(text, path, error.line, flaw=str(error), name=name)


def _entries(lines: list[int], texts: list[str], values: list[Json], path: Path) -> list[Entry]:
    entries = [Entry(value, path, line) for value, line in zip(values, lines, strict=True)]
    for position, flaw in flaws(texts, values).items():
        entries[position].flaw = flaw
    return entries


def _by_line(text: str, path: Path) -> list[Entry] | None:
    """The common form, quickly. None if the file is anything else, or has a fault to explain."""
    if _OPENS_AS_ARRAY.match(text):
        return None
    entries: list[Entry] = []
    first = 1
    for piece in _pieces(text):
        if sound := sound_lines(piece):
            entries += [Entry(value, path, line) for line, value in enumerate(sound, first)]
            first += len(sound)
            continue
        # Not splitlines(): U+2028 and form feeds may stand inside a JSON text.
        lines = {n: line for n, line in enumerate(piece.split("\n"), first) if line.strip()}
        values = []
        for number, line in lines.items():
            try:
                values.append(parse_unchecked(line))
            except UnreadableError as error:
                if not (entries or values) or line.rstrip() == "{":
                    return None
                raise UnreadableError(str(error), number) from None
        entries += _entries(list(lines), list(lines.values()), values, path)
        first += piece.count("\n") + 1
    return entries


def _pieces(text: str) -> Iterator[str]:
    """Runs of whole lines."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE)
        if end < 0:
            end = len(text) - 1 if text.endswith("\n") else len(text)
        yield text[start:end]
        start = end + 1


def _by_value(text: str) -> tuple[list[int], list[str], list[Json]]:
    """An array, or values one after another on any number of lines, as jq prints them."""
    lines, texts, values = [], [], []
    line, counted = 1, 0
    for start, end in _spans(text):
        line += text.count("\n", counted, start)
        counted = start
        lines.append(line)
        texts.append(text[start:end])
        try:
            values.append(parse_unchecked(texts[-1]))
        except UnreadableError as error:
            raise UnreadableError(str(error), line) from None
    return lines, texts, values


def _spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    position = _skip_space(text, 0)
    in_array = text.startswith("[", position)
    if in_array:
        position = _skip_space(text, position + 1)
    try:
        while position < len(text) and not (in_array and text[position] == "]"):
            if in_array and spans:
                if text[position] != ",":
                    raise json.JSONDecodeError("Expecting ',' delimiter", text, position)
                position = _skip_space(text, position + 1)
            end = SCANNER.raw_decode(text, position)[1]
            spans.append((position, end))
            position = _skip_space(text, end)
        if in_array and text[position:].strip() != "]":
            loads(text)  # raises: the array is not closed, or something follows it
    except (ValueError, RecursionError) as error:
        raise explained(error) from None
    return spans


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _inside(whole: Entry, id_key: str) -> list[Entry]:
    """The entries of a file that is one object: itself, its one list of items, or its values."""

    def has_id(value: Json) -> bool:
        return isinstance(value, dict) and ("id" in value or lookup(value, id_key) is not MISSING)

    if has_id(whole.data):
        return [whole]
    if whole.flaw:
        raise whole.error(whole.flaw, _REMEDY)
    values = whole.data.values()
    lists = [v for v in values if isinstance(v, list) and v and all(map(has_id, v))]
    if len(lists) == 1:
        return [Entry(value, whole.source) for value in lists[0]]
    if all(isinstance(value, dict) for value in values) and not {"gold", "output"} & {*whole.data}:
        return [
            Entry(value, whole.source, name=composed(name.strip()))
            for name, value in whole.data.items()
        ]
    return [whole]
