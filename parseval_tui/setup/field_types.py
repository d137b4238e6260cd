"""A field's type and a table's key, from the gold's values and the field's name."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from parseval_tui.config.schema import FieldRule
from parseval_tui.datasets.entries import folded
from parseval_tui.jsonio import Json
from parseval_tui.setup.words import vocabulary, words
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.types.money import read_money
from parseval_tui.tasks.fields.types.numbers import read_number

_SAMPLE = 500
_ENOUGH = 0.8
"""The share of values that must read as a type. Real gold has the odd `on receipt`."""

_ID = vocabulary(
    "id no nr num number code sku ref reference iban bic swift zip postcode isbn ean upc gtin "
    "ssn ein tin vin po serial account phone cusip isin"
)
_MONEY = vocabulary(
    "total subtotal amount price cost tax vat fee fees balance discount gross net payment charge "
    "premium salary tip shipping"
)
_NOT_MONEY = vocabulary("rate percent percentage pct count quantity qty weight pages hours days")
_ROW_KEY = vocabulary("sku id code isbn ean upc gtin")
_BOOLS = vocabulary("true false yes no")
_LEADING_ZERO = re.compile(r"0\d+")
_CODE = re.compile(r"(?=.*\d)[A-Z0-9][A-Z0-9/._#-]{3,}")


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
        """A lone value counts as a list, and a lone record as a table."""
        return bool(self.values or self.entries) + bool(self.tables or self.is_record)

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


def infer_rule(name: str, observed: Observed, nulls: Collection[str]) -> FieldRule | None:
    """None for a nested record, and for a name that has no one shape."""
    if (observed.is_record and not observed.tables) or observed.shapes > 1:
        return None
    if observed.tables:
        return FieldRule(type="rows", key_columns=row_key(observed.tables, nulls))
    if observed.entries:
        if any(isinstance(entry, list) for entry in observed.entries):
            return None
        entries = value_type(name, observed.entries + observed.values, nulls)
        return FieldRule(type="list", entries=None if entries == "text" else entries)
    return FieldRule(type=value_type(name, observed.values, nulls))


def value_type(name: str, values: Sequence[Json], nulls: Collection[str]) -> str | None:
    """`nulls` are folded spellings of absence. None where there is no value to go by."""
    values = [value for value in values[:_SAMPLE] if folded(str(value)) not in nulls]
    if not values:
        return None
    hints = words(name.rpartition(".")[2])
    texts = [value.strip() for value in values if isinstance(value, str)]
    numbers = sum(type(value) in (int, Decimal) for value in values)

    def mostly(reads: Callable[[str], object], others: int = 0) -> bool:
        return others + sum(bool(reads(text)) for text in texts) >= _ENOUGH * len(values)

    if all(folded(str(value)) in _BOOLS for value in values):
        return "bool"
    for kind, data_type in TYPES.items():
        fits = data_type.looks_like
        if fits and sum(fits(text, hints) for text in texts) >= _ENOUGH * len(values):
            return kind
    is_named_id = bool(hints) and hints[-1] in _ID and _MONEY.isdisjoint(hints[-2:-1])
    if texts and (is_named_id or any(map(_LEADING_ZERO.fullmatch, texts))):
        is_code = mostly(lambda text: len(text.split()) == 1 or read_number(text), numbers)
        return "id" if is_code else "text"
    if mostly(read_money, numbers):
        has_currency = any(m and (m.currencies or m.side) for m in map(read_money, texts))
        is_named_money = not _MONEY.isdisjoint(hints) and _NOT_MONEY.isdisjoint(hints)
        # `R1234` reads as so many rand, but is far more often a code.
        if is_named_money or not mostly(lambda text: text.isalnum() and not text.isdecimal()):
            return "money" if has_currency or is_named_money else "number"
    return "id" if mostly(_CODE.fullmatch) else "text"


def row_key(tables: Sequence[Sequence[dict[str, Json]]], nulls: Collection[str]) -> tuple[str, ...]:
    """A column that is named as an identifier, and is filled and unique in every table.

    A description would be unique too, but one typo in it would then cost the whole row.
    """
    if all(len(rows) < 2 for rows in tables):
        return ()
    for column in tables[0][0]:
        hints = words(column)
        is_named = not _ROW_KEY.isdisjoint(hints[-1:]) or (
            hints[:1] in (["part"], ["item"], ["article"]) and hints[-1] in _ID
        )
        if is_named and all(_identifies(rows, column, nulls) for rows in tables):
            return (column,)
    return ()


def _identifies(rows: Sequence[dict[str, Json]], column: str, nulls: Collection[str]) -> bool:
    values = [row.get(column) for row in rows]
    keys = {folded(str(value)) for value in values if isinstance(value, str | int)}
    return len(keys - {"", *nulls}) == len(rows)
