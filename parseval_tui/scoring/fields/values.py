"""When two single values are equal, under one field's rule and one locale."""

import decimal
from collections.abc import Hashable, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from parseval_tui.config.schema import FieldRule, ValueType
from parseval_tui.jsonio import Json, dumps
from parseval_tui.scoring.fields import texts
from parseval_tui.scoring.fields.dates import read_date
from parseval_tui.scoring.fields.locales import Conventions
from parseval_tui.scoring.fields.money import read_money
from parseval_tui.scoring.fields.numbers import (
    is_not_finite,
    plain_characters,
    read_number,
    show_number,
)
from parseval_tui.scoring.fields.records import is_marker

_BOOLS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_JSON_TYPES: dict[type, ValueType] = {int: "number", Decimal: "number", bool: "bool"}
_TEXTS = {str, type(None)}
_NUMBERS = {int, Decimal, type(None)}
_INFINITIES = frozenset({Decimal("Infinity"), Decimal("-Infinity")})
_WIDE = decimal.Context(prec=500, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])


class Reading(NamedTuple):
    """A value as its type. Where no locale settles it, `first` and `second` may differ."""

    first: Decimal | date | bool
    second: Decimal | date | bool
    currencies: tuple[str, ...] = ()


def as_text(value: Json) -> str:
    if isinstance(value, str):
        return value
    return show_number(value) if isinstance(value, Decimal) else dumps(value)


def verbatim_types(rule: FieldRule) -> frozenset[type]:
    """The JSON types of which no value can turn out to spell absence or NaN."""
    nulls = [_fold(spelling) for spelling in rule.null_values or ()]
    types: set[type] = set()
    if not nulls and rule.type in (None, "text", "id") and rule.entries is None:
        types.add(str)
    if not any(spelling in _BOOLS or read_number(spelling) for spelling in nulls):
        types |= {int, Decimal, bool}
    return frozenset(types)


class Absence:
    """What counts as no value under one field's rule."""

    def __init__(self, rule: FieldRule) -> None:
        self.nulls = frozenset(_fold(spelling) for spelling in rule.null_values or ())

    def absent(self, value: Json) -> bool:
        """Not on the document. A list or record is absent when all that it holds is."""
        if type(value) is str:
            return not value.strip() or (bool(self.nulls) and _fold(value) in self.nulls)
        if type(value) is list:
            return all(map(self.absent, value))
        if type(value) is dict:
            return not is_marker(value) and all(map(self.absent, value.values()))
        return value is None or (bool(self.nulls) and as_text(value).lower() in self.nulls)

    def settled(self, gold: Json) -> bool:
        """Whether it holds a value that is not unresolved."""
        if type(gold) is list:
            return any(map(self.settled, gold))
        if type(gold) is dict:
            return not is_marker(gold) and any(map(self.settled, gold.values()))
        return not self.absent(gold)


class Comparer(Absence):
    def __init__(self, rule: FieldRule, locale: Conventions | None) -> None:
        super().__init__(rule)
        self.rule = rule
        self.declared = rule.entries if rule.type in ("list", "rows", None) else rule.type
        self._locale = locale
        self._aliases = {self._plain(value): same[0] for same in rule.aliases for value in same}
        self._is_literal = not (self.nulls or self._aliases or rule.ignore_punctuation)
        self._takes_numbers = self.declared in (None, "number", "money") and not self._aliases
        self._text = lru_cache(maxsize=1 << 14)(self._normal_text)
        self._read = lru_cache(maxsize=1 << 14)(self._read_text)

    def type_of(self, gold: Json) -> ValueType:
        return self.declared or _JSON_TYPES.get(type(gold), "text")

    def equal(self, gold: Json, output: Json) -> bool | None:
        """Of two single values that are present. None where it depends on the locale."""
        kind = self.declared or _JSON_TYPES.get(type(gold), "text")
        if kind == "text" or kind == "id":
            return self.text(gold, kind) == self.text(output, kind)
        if type(gold) is type(output) and gold == output:
            return not _is_not_finite(gold)
        if type(gold) in _NUMBERS and type(output) in _NUMBERS and self._takes_numbers:
            return not _is_not_finite(gold) and self._close(Decimal(gold), Decimal(output))
        left, right = self.read(gold, kind), self.read(output, kind)
        if left is None or right is None:
            is_finite = not (_is_not_finite(gold) or _is_not_finite(output))
            return is_finite and self.text(gold, kind) == self.text(output, kind)
        if not self._currencies_agree(left.currencies, right.currencies):
            return False
        first, second = self._close(left.first, right.first), self._close(left.second, right.second)
        if first == second or (first and _is_quoted_number(gold, output)):
            return first
        return None

    def similarity(self, gold: Json, output: Json) -> float:
        """Of two single values that are present and unequal."""
        if self.type_of(gold) != "text":
            return 0.0
        left, right = self.text(gold, "text"), self.text(output, "text")
        return texts.similarity(left, right, self.rule.threshold)

    def text(self, value: Json, kind: ValueType) -> str:
        return self._text(value if type(value) is str else as_text(value), kind == "id")

    def read(self, value: Json, kind: ValueType) -> Reading | None:
        """None for text and ids, and for a value that does not parse as its type."""
        if kind == "text" or kind == "id":
            return None
        if type(value) in (int, Decimal) and kind in ("number", "money") and not self._aliases:
            number = Decimal(value)
            return Reading(number, number) if number.is_finite() else None
        return self._read(as_text(value), kind, type(value) is str)

    def normalised(self, value: Json, kind: ValueType) -> str:
        """What was compared, for a reviewer to see."""
        reading = self.read(value, kind)
        if reading is None:
            return self.text(value, kind)
        shown = " or ".join(dict.fromkeys(map(_show, reading[:2])))
        return f"{shown} {reading.currencies[0]}" if reading.currencies else shown

    def buckets(self, value: Json, kind: ValueType, *, nearby: bool = False) -> set[Hashable]:
        """Keys such that a gold value shares one with the `nearby` keys of any equal output."""
        reading = self.read(value, kind)
        if reading is None:
            return {self.text(value, kind)}
        keys: set[Hashable] = set()
        if self.rule.ignore_case or self.rule.ignore_punctuation:
            keys.add(self.text(value, kind))  # 5 then equals `5*`, which is only a text
        if not self.rule.tolerance or not isinstance(reading.first, Decimal):
            return keys | {reading.first, reading.second}
        steps = (_WIDE.divide(number, self.rule.tolerance) for number in _numbers(reading))
        floors = [step.to_integral_value(decimal.ROUND_FLOOR) for step in steps]
        offsets = (-1, 0, 1) if nearby else (0,)
        return keys | {_WIDE.add(floor, by) for floor in floors for by in offsets}

    def exact_keys(self, values: Sequence[Json]) -> Sequence[Hashable] | None:
        """Keys that are equal exactly when the values are, with None for an absent one.

        Most columns have such keys, and finding their equal cells takes one dictionary.
        """
        kinds = set(map(type, values))
        if kinds <= _TEXTS and self.declared in (None, "text", "id"):
            if type(None) not in kinds and self._are_normal(values):
                return values
            text, absent, is_id = self._text, self.absent, self.declared == "id"
            return [None if absent(value) else text(value, is_id) for value in values]
        if self.rule.tolerance or not kinds <= _TEXTS | _NUMBERS:
            return None
        if kinds <= _NUMBERS and self._takes_numbers and not self.nulls:
            return None if _INFINITIES.intersection(values) else values
        return self._typed_keys(values, self.declared) if self.declared else None

    def _are_normal(self, values: Sequence[str]) -> bool:
        """Whether each is its own normal form, which one look at them all together shows."""
        joined = " ".join(values)
        return self._is_literal and joined.isascii() and self._plain(joined) == joined

    def _typed_keys(self, values: Sequence[Json], kind: ValueType) -> list[Hashable] | None:
        """None unless all read one way only, and in one currency."""
        keys: list[Hashable] = []
        currencies = set()
        for value in values:
            if self.absent(value):
                keys.append(None)
            elif (reading := self.read(value, kind)) and reading.first == reading.second:
                keys.append(reading.first)
                currencies.add(reading.currencies)
            else:
                return None
        return keys if len(currencies) <= 1 else None

    def _plain(self, text: str) -> str:
        return texts.normalise(text, self.rule.ignore_case, self.rule.ignore_punctuation)

    def _normal_text(self, text: str, is_id: bool) -> str:
        if self._aliases:
            text = self._aliases.get(self._plain(text), text)
        if not is_id:
            return self._plain(text)
        if self.rule.ignore_punctuation:
            text = texts.without_separators(text) or text
        return text.strip().casefold() if self.rule.ignore_case else text.strip()

    def _read_text(self, text: str, kind: ValueType, spelled: bool) -> Reading | None:
        if self._aliases and (alias := self._aliases.get(self._plain(text))):
            text, spelled = alias, True
        locale = self._locale
        if kind == "bool":
            truth = _BOOLS.get(_fold(text))
            return None if truth is None else Reading(truth, truth)
        if kind == "date":
            days = read_date(text, locale.language if locale else None)
            return days and Reading(*_settled(days, locale.day_first if locale else None))
        # A locale says nothing about a JSON number.
        comma = False if not spelled else locale.decimal_comma if locale else None
        if kind == "number":
            numbers = read_number(text)
            return numbers and Reading(*_settled(numbers, comma))
        money = read_money(text)
        return Reading(*_settled(money.amounts, comma), money.currencies) if money else None

    def _currencies_agree(self, left: tuple[str, ...], right: tuple[str, ...]) -> bool:
        if left and right:
            return not set(left).isdisjoint(right)
        return left == right or self.rule.currency == "optional"

    def _close(self, left: object, right: object) -> bool:
        if self.rule.tolerance and isinstance(left, Decimal) and isinstance(right, Decimal):
            apart = _WIDE.subtract(left, right).copy_abs()
            return apart.is_finite() and apart <= self.rule.tolerance
        return left == right


def _settled(
    readings: tuple[Decimal | date, Decimal | date], second: bool | None
) -> tuple[Decimal | date, Decimal | date]:
    return readings if second is None else (readings[second], readings[second])


def _numbers(reading: Reading) -> list[Decimal]:
    return [number for number in reading[:2] if isinstance(number, Decimal)]


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())


def _is_not_finite(value: Json) -> bool:
    if type(value) is Decimal:
        return not value.is_finite()
    return type(value) is str and is_not_finite(value)


def _is_quoted_number(gold: Json, output: Json) -> bool:
    """`"1.234"` against 1.234, digit for digit. `"60.000"` against 60.0 may be a misreading."""
    text, number = (gold, output) if type(gold) is str else (output, gold)
    if type(text) is not str or type(number) not in (int, Decimal):
        return False
    return plain_characters(text).removeprefix("+") == str(number)


def _show(value: object) -> str:
    return show_number(value) if isinstance(value, Decimal) else str(value).lower()
