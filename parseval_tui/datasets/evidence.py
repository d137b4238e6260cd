"""The `evidence` of a gold or output line, and page numbers."""

from decimal import Decimal

from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.tables import cell_value
from parseval_tui.jsonio import Json, dumps
from parseval_tui.model import Box, Evidence

_FORM = '{"total": {"page": 1, "box": [left, top, right, bottom], "quote": "…"}}'


def read_evidence(raw: Json) -> dict[str, Evidence]:
    """Places by field name. A bare text is a quote. Raises `UnreadableError`."""
    raw = cell_value(raw)
    if not raw:
        return {}
    if not isinstance(raw, dict):
        raise UnreadableError(f"evidence must have the form {_FORM}")
    return {name: _place(name, place) for name, place in raw.items() if place}


def read_page(raw: Json) -> int | None:
    """Raises `UnreadableError`."""
    if raw is None or (type(raw) is int and raw >= 1):
        return raw
    text = str(raw).strip().removesuffix(".0")
    if not text:
        return None
    if not (text.isdecimal() and len(text) < 9 and int(text)):
        raise UnreadableError(f"the page {dumps(raw)[:40]} is not a whole number from 1 up")
    return int(text)


def _place(name: str, place: Json) -> Evidence:
    if isinstance(place, str):
        return Evidence(quote=place)
    if not isinstance(place, dict):
        raise UnreadableError(f'the evidence for "{name}" must have the form {_FORM}')
    quote = place.get("quote")
    return Evidence(
        read_page(place.get("page")),
        _box(name, place.get("box")),
        None if quote is None else str(quote),
    )


def _box(name: str, raw: Json) -> Box | None:
    if raw is None:
        return None
    if isinstance(raw, list) and len(raw) == 4 and all(map(_is_coordinate, raw)):
        left, top, right, bottom = map(float, raw)
        if left <= right and top <= bottom:
            return left, top, right, bottom
    raise UnreadableError(f'the box for "{name}" is not [left, top, right, bottom]')


def _is_coordinate(value: Json) -> bool:
    is_number = type(value) is int or (isinstance(value, Decimal) and value.is_finite())
    return is_number and -(10**9) < value < 10**9
