"""JSON that has one meaning and a bounded depth.

A parser keeps the last of two values for one key without a word, and which of them the author
meant cannot be known. The checks here run on bytes, so that sound input pays little for them.
"""

import json
import re
from collections.abc import Sequence
from decimal import Decimal

import msgspec

from parseval_tui.datasets.limits import MAX_DEPTH, MAX_RECORD_CHARS, MEBIBYTE
from parseval_tui.jsonio import Json, canonical, loads, strict_values

TOO_DEEP = f"lists and records are nested more than {MAX_DEPTH} deep"
TOO_LARGE = f"one record is larger than the limit of {MAX_RECORD_CHARS // MEBIBYTE} MiB"

SCANNER = json.JSONDecoder(parse_float=str, parse_int=str)
"""Only for finding where a value ends."""

_ENCODER = msgspec.json.Encoder()
_ONE_BRACKET = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}":'))
_NOT_OPENING = bytes(set(range(256)) - set(b"[{:\n"))
_STRING = re.compile(rb'"[^"]*"')
_ESCAPED_COLON = re.compile(rb"\\u003[aA]")
_BATCH = 64


class UnreadableError(ValueError):
    """Text that holds no one value: an error in gold, and a failed item in an output."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line


def parse(text: str) -> Json:
    """The value of a JSON text. Raises `UnreadableError`."""
    value = parse_unchecked(text)
    if found := flaws([text], [value]):
        raise UnreadableError(found[0])
    return value


def parse_unchecked(text: str) -> Json:
    """As `parse`, for a caller that will ask for the `flaws` of many values at once."""
    if len(text) > MAX_RECORD_CHARS:
        raise UnreadableError(TOO_LARGE)
    try:
        return loads(text)
    except (ValueError, RecursionError) as error:
        raise explained(error) from None


def sound_lines(lines: str) -> list[Json] | None:
    """The object on each line, in one go. None unless each surely has one, with no flaw."""
    values = strict_values(lines) if len(lines) <= MAX_RECORD_CHARS else None
    # `}` and `{` with no comma between them are never inside one value.
    if values and len(values) - 1 == lines.count("\n") == lines.count("}\n{"):
        return values if _surely_sound(lines, values) else None
    return None


def explained(error: ValueError | RecursionError) -> UnreadableError:
    """A parser's complaint in the user's terms."""
    if isinstance(error, RecursionError):
        return UnreadableError(TOO_DEEP)
    if not isinstance(error, json.JSONDecodeError):
        return UnreadableError(f"not valid JSON: {str(error).partition(';')[0]}")
    rest = error.doc[error.pos : error.pos + 200].strip()
    before = error.doc[max(0, error.pos - 200) : error.pos].rstrip()
    if not rest or error.msg.startswith("Unterminated"):
        cause = "it is cut off before its end"
    elif (rest[0] in "]}" and before.endswith(",")) or re.fullmatch(r"(?s),\s*([]}].*)?", rest):
        cause = "there is a comma after the last entry"
    elif rest.startswith(("//", "/*", "#")):
        cause = "JSON has no comments"
    elif rest[0] in "'‘’“”":
        cause = f'texts need straight double quotes ("), not {rest[0]}'
    else:
        complaint = error.msg.removesuffix(" at").lower()
        cause = f"{complaint} at column {error.colno}, before {rest[:20]!r}"
    return UnreadableError(f"not valid JSON: {cause}", error.lineno)


def flaws(texts: Sequence[str], values: Sequence[Json]) -> dict[int, str]:
    """By position, why parsed values cannot be relied on: a repeated key, or too much depth."""
    found = {}
    for start in range(0, len(texts), _BATCH):
        stop = min(start + _BATCH, len(texts))
        lines = "\n".join(text.replace("\n", " ") for text in texts[start:stop])
        if _surely_sound(lines, values[start:stop]):
            continue
        for position in range(start, stop):
            if flaw := _flaw(texts[position], values[position]):
                found[position] = flaw
    return found


def _surely_sound(lines: str, values: Sequence[Json]) -> bool:
    text = lines.encode(errors="replace")
    marks = text.translate(_ONE_BRACKET, _NOT_OPENING)
    openings = marks.replace(b":", b"")
    if b"[" * (MAX_DEPTH + 1) not in openings:  # none has enough brackets to be too deep
        kept = _ENCODER.encode(values)
    elif (structure := _structure(values)) and not _too_deep(structure):
        kept = structure
    else:
        return False
    # A dropped key takes its colon with it. Only an escaped colon could make up for that.
    has_escaped_colon = b"\\" in text and _ESCAPED_COLON.search(text)
    return len(marks) - len(openings) == kept.count(b":") and not has_escaped_colon


def _flaw(text: str, value: Json) -> str | None:
    structure = _structure([value])
    if structure is None or _too_deep(structure):
        return TOO_DEEP
    try:
        json.loads(text, object_pairs_hook=_one_value_a_key, parse_float=Decimal)
    except UnreadableError as error:
        return str(error)
    except RecursionError:
        return TOO_DEEP
    return None


def _one_value_a_key(pairs: list[tuple[str, Json]]) -> Json:
    record: dict[str, Json] = {}
    for key, value in pairs:
        if record.setdefault(key, value) is not value and _differ(record[key], value):
            raise UnreadableError(f"the key {key!r} stands twice, with different values")
    return record


def _differ(first: Json, second: Json) -> bool:
    try:
        return canonical(first) != canonical(second)
    except UnicodeError:  # half a surrogate pair
        return bool(first != second)


def _structure(values: Sequence[Json]) -> bytes | None:
    """Only the brackets, quotes and colons of the values' JSON. None if it is far too deep."""
    try:
        encoded = _ENCODER.encode(values)
    except RecursionError:
        return None
    if b"\\" in encoded:
        encoded = encoded.replace(b"\\\\", b"").replace(b'\\"', b"")
    return encoded.translate(_ONE_BRACKET, _NOT_STRUCTURE)


def _too_deep(structure: bytes) -> bool:
    if structure.count(b"[") <= MAX_DEPTH:
        return False
    brackets = _STRING.sub(b"", structure.translate(None, b":").replace(b'""', b""))
    for _ in range(MAX_DEPTH + 1):  # one more for the list around the values
        brackets = brackets.replace(b"[]", b"")  # takes off the innermost level
    return bool(brackets)
