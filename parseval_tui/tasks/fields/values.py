"""When two single values are equal, under one field's rule and one locale."""

import decimal
from collections.abc import Hashable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from parseval_tui.config.schema import FieldRule
from parseval_tui.jsonio import Json, dumps
from parseval_tui.tasks.fields.records import is_marker
from parseval_tui.tasks.fields.types import TYPES, texts
from parseval_tui.tasks.fields.types.bools import read_bool
from parseval_tui.tasks.fields.types.data_type import Reading
from parseval_tui.tasks.fields.types.locales import Conventions
from parseval_tui.tasks.fields.types.numbers import (
    is_not_finite,
    plain_characters,
    read_number,
    show_number,
)

JSON_TYPES = {str: "text", int: "number", Decimal: "number", bool: "bool"}
_AS_JSON = Conventions("en", decimal_comma=False, day_first=False)
"""A document's locale says nothing about a JSON number."""
_TEXTS = {str, type(None)}
_NUMBERS = {int, Decimal, type(None)}
_INFINITIES = frozenset({Decimal("Infinity"), Decimal("-Infinity")})
_WIDE = decimal.Context(prec=500, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN, traps=[])


def as_text(value: Json) -> str:
    if isinstance(value, str):
        return value
    return show_number(value) if isinstance(value, Decimal) else dumps(value)


def declared_type(rule: FieldRule) -> str | None:
    """Of a field's single values: for a list, of its entries."""
    return rule.entries if rule.type in ("list", "rows", None) else rule.type


def verbatim_types(rule: FieldRule) -> frozenset[type]:
    """The JSON types of which no value can turn out to spell absence or NaN."""
    nulls = [_fold(spelling) for spelling in rule.null_values or ()]
    types: set[type] = set()
    if not nulls and not TYPES[declared_type(rule) or "text"].read:
        types.add(str)
    if not any(read_bool(spelling) or read_number(spelling) for spelling in nulls):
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
        self.declared = declared_type(rule)
        self._locale = locale
        self._aliases = {self._plain(value): same[0] for same in rule.aliases for value in same}
        is_loose = rule.ignore_punctuation or rule.ignore_spacing
        self._is_literal = not (self.nulls or self._aliases or is_loose)
        self._spaced = None
        if rule.ignore_spacing:  # Similarity counts words, so it needs the spaces.
            self._spaced = Comparer(replace(rule, ignore_spacing=False), locale)
        self._takes_numbers = TYPES[self.declared or "number"].is_numeric and not self._aliases
        self._text = lru_cache(maxsize=1 << 14)(self._normal_text)
        self._read = lru_cache(maxsize=1 << 14)(self._read_text)

    def type_of(self, gold: Json) -> str:
        return self.declared or JSON_TYPES.get(type(gold), "text")

    def equal(self, gold: Json, output: Json) -> bool | None:
        """Of two single values that are present. None where it depends on the locale."""
        kind = self.declared or JSON_TYPES.get(type(gold), "text")
        if not TYPES[kind].read:
            return self.text(gold, kind) == self.text(output, kind)
        if type(gold) is type(output) and gold == output:
            return not _is_not_finite(gold)
        if type(gold) in _NUMBERS and type(output) in _NUMBERS and self._takes_numbers:
            return not _is_not_finite(gold) and self._close(Decimal(gold), Decimal(output))
        left, right = self.read(gold, kind), self.read(output, kind)
        if left is None or right is None:
            is_finite = not (_is_not_finite(gold) or _is_not_finite(output))
            return is_finite and self.text(gold, kind) == self.text(output, kind)
        if left.side != right.side or not self._currencies_agree(left.currencies, right.currencies):
            return False
        first, second = self._close(left.first, right.first), self._close(left.second, right.second)
        if first == second or (first and _is_quoted_number(gold, output)):
            return first
        return None

    def similarity(self, gold: Json, output: Json) -> float:
        """Of two single values that are present and unequal."""
        kind = self.type_of(gold)
        if not TYPES[kind].is_prose:
            return 0.0
        text = (self._spaced or self).text
        return texts.similarity(text(gold, kind), text(output, kind), self.rule.threshold)

    def has_similar(self, gold: Json) -> bool:
        """Whether an unequal output can earn anything against it."""
        return type(gold) not in (list, dict) and TYPES[self.type_of(gold)].is_prose

    def text(self, value: Json, kind: str) -> str:
        return self._text(value if type(value) is str else as_text(value), kind)

    def read(self, value: Json, kind: str) -> Reading | None:
        """None for a type that is compared as text, and for a value that does not parse."""
        if not TYPES[kind].read:
            return None
        if type(value) in (int, Decimal) and TYPES[kind].is_numeric and not self._aliases:
            number = Decimal(value)
            return Reading(number, number) if number.is_finite() else None
        return self._read(as_text(value), kind, type(value) is str)

    def normalised(self, value: Json, kind: str) -> str:
        """What was compared, for a reviewer to see."""
        reading = self.read(value, kind)
        if reading is None:
            return self.text(value, kind)
        shown = " or ".join(dict.fromkeys(map(_show, reading[:2])))
        return " ".join(filter(None, (shown, *reading.currencies[:1], reading.side)))

    def buckets(self, value: Json, kind: str, *, nearby: bool = False) -> set[Hashable]:
        """Keys such that a gold value shares one with the `nearby` keys of any equal output."""
        reading = self.read(value, kind)
        if reading is None:
            return {self.text(value, kind)}
        keys: set[Hashable] = set()
        if self.rule.ignore_case or self.rule.ignore_punctuation or self.rule.ignore_spacing:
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
        kinds, kind = set(map(type, values)), self.declared or "text"
        if kinds <= _TEXTS and not TYPES[kind].read:
            if type(None) not in kinds and not TYPES[kind].normalise and self._are_normal(values):
                return values
            text, absent = self._text, self.absent
            return [None if absent(value) else text(value, kind) for value in values]
        if self.rule.tolerance or not kinds <= _TEXTS | _NUMBERS:
            return None
        if kinds <= _NUMBERS and self._takes_numbers and not self.nulls:
            return None if _INFINITIES.intersection(values) else values
        return self._typed_keys(values, self.declared) if self.declared else None

    def _are_normal(self, values: Sequence[str]) -> bool:
        """Whether each is its own normal form, which one look at them all together shows."""
        joined = " ".join(values)
        return self._is_literal and joined.isascii() and self._plain(joined) == joined

    def _typed_keys(self, values: Sequence[Json], kind: str) -> list[Hashable] | None:
        """None unless all read one way only, and in one currency."""
        keys: list[Hashable] = []
        currencies = set()
        for value in values:
            if self.absent(value):
                keys.append(None)
            elif (reading := self.read(value, kind)) and reading.first == reading.second:
                keys.append(reading.first)
                currencies.add((reading.currencies, reading.side))
            else:
                return None
        return keys if len(currencies) <= 1 else None

    def _plain(self, text: str) -> str:
        rule = self.rule
        return texts.normalise(text, rule.ignore_case, rule.ignore_punctuation, rule.ignore_spacing)

    def _normal_text(self, text: str, kind: str) -> str:
        if self._aliases:
            text = self._aliases.get(self._plain(text), text)
        normalise = TYPES[kind].normalise
        return normalise(text, self.rule) if normalise else self._plain(text)

    def _read_text(self, text: str, kind: str, spelled: bool) -> Reading | None:
        if self._aliases and (alias := self._aliases.get(self._plain(text))):
            text, spelled = alias, True
        read = TYPES[kind].read
        return read(text, self._locale if spelled else _AS_JSON) if read else None

    def _currencies_agree(self, left: tuple[str, ...], right: tuple[str, ...]) -> bool:
        if left and right:
            return not set(left).isdisjoint(right)
        return left == right or self.rule.currency == "optional"

    def _close(self, left: object, right: object) -> bool:
        if self.rule.tolerance and isinstance(left, Decimal) and isinstance(right, Decimal):
            apart = _WIDE.subtract(left, right).copy_abs()
            return apart.is_finite() and apart <= self.rule.tolerance
        return left == right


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
