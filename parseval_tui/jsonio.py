"""JSON with exact decimals, and the content hashes built on it.

Every JSON value in the program comes from `loads`: a number is an `int` or a `Decimal`, never a
`float`, so that no digit is lost before it is compared.
"""

import dataclasses
import hashlib
import json
import re
from collections.abc import Collection
from decimal import Decimal
from operator import itemgetter
from typing import Any, TypeAlias

import msgspec

Json: TypeAlias = Any
"""None, bool, int, Decimal, str, or lists and string-keyed dicts of them."""

_DECODER = msgspec.json.Decoder(float_hook=Decimal)
_ENCODER = msgspec.json.Encoder(decimal_format="number", enc_hook=str)
_SORTED_ENCODER = msgspec.json.Encoder(decimal_format="number", enc_hook=str, order="sorted")
# Slower, for content with NaN or Infinity, which the others refuse.
_LAX_ENCODER = msgspec.json.Encoder(
    decimal_format=lambda number: msgspec.Raw(str(number).encode()), enc_hook=str, order="sorted"
)
_QUOTING_ENCODER = msgspec.json.Encoder(
    decimal_format=lambda n: msgspec.Raw(str(n).encode()) if n.is_finite() else str(n), enc_hook=str
)
# JSON lets these stand unescaped, and a terminal would act on them.
_ESCAPES = {code: f"\\u{code:04x}" for code in range(0x7F, 0xA0)}
_PART = 64
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def loads(text: str | bytes) -> Json:
    """Parse JSON, also with the NaN and Infinity that Python writes.

    Raises `ValueError` (a `json.JSONDecodeError` where there is a position) or `RecursionError`.
    """
    try:
        try:
            return _DECODER.decode(text)
        except (msgspec.DecodeError, UnicodeError):
            return _encodable(json.loads(text, parse_float=Decimal, parse_constant=Decimal))
    except ArithmeticError:
        raise ValueError("a number's exponent is out of range") from None


def strict_values(text: str) -> list[Json] | None:
    """Values that stand one after another. None unless all are JSON by the standard."""
    try:
        return _DECODER.decode_lines(text)
    except (msgspec.DecodeError, ValueError, ArithmeticError, RecursionError):
        return None


def dumps(value: object, *, indent: int = 0) -> str:
    """Valid JSON for other programs to read: NaN and infinity become strings."""
    try:
        encoded = _ENCODER.encode(value)
    except ValueError:
        encoded = _QUOTING_ENCODER.encode(value)
    return (msgspec.json.format(encoded, indent=indent) if indent else encoded).decode()


def printed(value: object) -> str:
    """As the commands print it."""
    return dumps(value, indent=2).translate(_ESCAPES) + "\n"


def canonical(value: object) -> bytes:
    """The same bytes for the same content, whatever the order of its keys. `loads` reads them."""
    try:
        return _SORTED_ENCODER.encode(value)
    except ValueError:
        return _LAX_ENCODER.encode(value)


def digest(*values: object) -> str:
    """A hash of content: 32 hex digits."""
    return hashlib.sha256(canonical(values)).hexdigest()[:32]


def hashed_as(record: Any, released: Collection[str]) -> dict[str, object]:
    """A dataclass for a hash that is stored. An attribute that came after the `released` ones
    counts only where it is set, so that adding one changes no hash."""
    return {
        spec.name: value
        for spec in dataclasses.fields(record)
        if (value := getattr(record, spec.name)) != spec.default or spec.name in released
    }


def digest_in_parts(whole: list[Any] | dict[str, Any]) -> str:
    """`digest(whole)`, without all of its JSON in memory at once."""
    is_record = isinstance(whole, dict)
    entries = sorted(whole.items(), key=itemgetter(0)) if isinstance(whole, dict) else whole
    hashed = hashlib.sha256(b"[{" if is_record else b"[[")
    for start in range(0, len(entries), _PART):
        part = entries[start : start + _PART]
        if start:
            hashed.update(b",")
        hashed.update(canonical(dict(part) if is_record else part)[1:-1])
    hashed.update(b"}]" if is_record else b"]]")
    return hashed.hexdigest()[:32]


def _encodable(value: Json) -> Json:
    """Replace half surrogate pairs, which a cut-off reply can hold and UTF-8 cannot."""
    if isinstance(value, str):
        return _LONE_SURROGATE.sub("\ufffd", value)
    if isinstance(value, list):
        return [_encodable(entry) for entry in value]
    if isinstance(value, dict):
        return {_encodable(key): _encodable(entry) for key, entry in value.items()}
    return value
