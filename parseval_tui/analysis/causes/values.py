"""Why one value is not its gold, as far as the two values alone can tell."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import combinations
from typing import Any

from parseval_tui.analysis.causes import spelling
from parseval_tui.analysis.causes.kinds import CellCause, RuleKeys
from parseval_tui.jsonio import Json
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.types.data_type import Reading
from parseval_tui.tasks.fields.types.locales import conventions
from parseval_tui.tasks.fields.values import Comparer, as_text

_SWITCHES = {
    "ignore_case": "case",
    "ignore_spacing": "spacing",
    "ignore_punctuation": "punctuation",
}
_LOST = {
    "before": "at the start",
    "after": "at the end",
    "around": "at both ends",
    "inside": "in the middle",
}
_READ_AS = ("date", "number", "money", "bool")
_LONGEST_FIGURE = 40
_FIGURE = re.compile(r"\d")

Readings = tuple[Reading, Reading]


class ValueCauses:
    """Of two single values of one field that are present and unequal."""

    def __init__(self, field: Field, locale: str | None, gold: Json, output: Json) -> None:
        self._field, self._locale = field, locale
        self._gold, self._output = gold, output
        self._texts = as_text(gold), as_text(output)
        self._comparer = field.comparer(locale)
        self._kind = self._comparer.type_of(gold)
        self._readings = self._read(self._kind)
        self._is_typed = TYPES[self._kind].read is not None
        if self._readings is None and self._may_be_retyped():
            is_date = self._comparer.read(gold, "date") is not None
            self._readings = (self._read("date") if is_date else None) or self._read("money")
            self._is_typed = self._is_typed or is_date

    def harmless(self) -> CellCause | None:
        """The same value, written in another way: with the narrowest rule that accepts it."""
        if self._field.own:
            return None
        gold, output = self._texts
        rule: RuleKeys
        if not TYPES[self._kind].read and spelling.bare(gold) == spelling.bare(output):
            for count in range(1, len(_SWITCHES) + 1):
                for keys in combinations(_SWITCHES, count):
                    if self._accepts(rule := tuple((key, True) for key in keys)):
                        ignored = " and ".join(_SWITCHES[key] for key in keys)
                        return self._cause("format", ignored, rule)
        if self._readings is None or {*self._readings[0][:2]}.isdisjoint(self._readings[1][:2]):
            return None
        if self._comparer.declared is None:
            for name in _READ_AS:
                rule = (("entries" if self._field.shape == "list" else "type", name),)
                if self._accepts(rule):
                    return self._cause("format", f"how the {name} is written", rule)
        return None

    def converted(self) -> CellCause | None:
        """The right figures with the wrong sign, scale, currency or order."""
        if self._readings is None:
            return None
        gold, output = self._readings
        if isinstance(gold.first, date) and isinstance(output.first, date):
            return self._of_dates(gold, output)
        if not isinstance(gold.first, Decimal) or not isinstance(output.first, Decimal):
            return None
        if gold.currencies and output.currencies:
            if set(gold.currencies).isdisjoint(output.currencies):
                return self._cause("currency", f"{output.currencies[0]} for {gold.currencies[0]}")
        elif gold.first == output.first and gold.currencies != output.currencies:
            rule: RuleKeys = (("currency", "optional"),)
            return self._cause("currency", "on one side only", rule if self._accepts(rule) else ())
        if gold.first == output.first or gold.second == output.second:
            return self._cause("format", "the locale")
        if gold.first == output.first.copy_negate():
            return self._cause("sign")
        power = output.first.adjusted() - gold.first.adjusted()
        if power and _digits(gold.first) == _digits(output.first) != "":
            factor = f"{10 ** abs(power):,}" if abs(power) < 10 else f"10^{abs(power)}"
            return self._cause("scale", f"{factor} times too {'large' if power > 0 else 'small'}")
        return None

    def resized(self) -> CellCause | None:
        """Two figures are never parts of each other: 12 is no piece of 120.50."""
        if self._readings is not None:
            return None
        gold, output = self._texts
        if where := spelling.surplus(gold, output):
            return self._cause("extra-text", where)
        if where := spelling.surplus(output, gold):
            return self._cause("cut-short", _LOST[where])
        return None

    def misread(self) -> CellCause | None:
        spellings = [self._texts]
        if self._readings is not None:
            gold, output = (reading.first for reading in self._readings)
            if isinstance(gold, Decimal) and isinstance(output, Decimal):
                spellings.append(_to_same_places(gold, output))
            else:
                spellings.append((str(gold), str(output)))
        # What no longer reads as its type cannot be some other value of that type.
        is_figure = self._readings is not None or not self._is_typed
        for texts in spellings:
            if self._kind != "bool" and spelling.is_misread(*texts, is_figure=is_figure):
                return CellCause(
                    self._field.name, "misread", confusions=spelling.confusions(*texts)
                )
        return None

    def remnant(self) -> CellCause | None:
        """What is left to say of a value that has little of its gold."""
        gold, output = self._texts
        if self._readings is not None:
            is_zero = type(number := self._readings[1].first) is Decimal and not number
            return self._cause("missing", "given as 0") if is_zero else None
        if spelling.is_stray(gold, output):
            return self._cause("missing", "given as stray characters")
        if spelling.overlap(gold, output):
            is_longer = len(output) > len(gold)
            return self._cause("extra-text" if is_longer else "cut-short")
        return None

    def _of_dates(self, gold: Reading, output: Reading) -> CellCause | None:
        left, right = gold.first, output.first
        assert isinstance(left, date) and isinstance(right, date)
        if left == right or gold.second == output.second:
            return self._cause("format", "the locale")
        is_swapped = (left.year, left.month, left.day) == (right.year, right.day, right.month)
        return self._cause("day-month") if is_swapped else None

    def _may_be_retyped(self) -> bool:
        """A field with no declared type holds dates and amounts as texts."""
        is_short = max(map(len, self._texts)) <= _LONGEST_FIGURE
        return self._comparer.declared is None and is_short and all(map(has_figure, self._texts))

    def _read(self, kind: str) -> Readings | None:
        gold = self._comparer.read(self._gold, kind)
        output = gold and self._comparer.read(self._output, kind)
        return (gold, output) if gold and output else None

    def _accepts(self, rule: RuleKeys) -> bool:
        return bool(_comparer(self._field, self._locale, rule).equal(self._gold, self._output))

    def _cause(self, cause: str, detail: str = "", rule: RuleKeys = ()) -> CellCause:
        return CellCause(self._field.name, cause, detail, rule)


@lru_cache(maxsize=1 << 10)
def _comparer(field: Field, locale: str | None, rule: RuleKeys) -> Comparer:
    keys: dict[str, Any] = dict(rule)
    name = field.rule.locale or locale
    return Comparer(replace(field.rule, **keys), conventions(name) if name else None)


def has_figure(text: str) -> bool:
    return _FIGURE.search(text) is not None


def _digits(number: Decimal) -> str:
    return "".join(map(str, number.as_tuple().digits)).strip("0")


def _to_same_places(gold: Decimal, output: Decimal) -> tuple[str, str]:
    """JSON drops the 0 of 12.50, which would then be two edits away from 12.58 and 72.50."""
    exponents = [number.as_tuple().exponent for number in (gold, output)]
    if not all(isinstance(each, int) and abs(each) < _LONGEST_FIGURE for each in exponents):
        return str(gold), str(output)
    places = max(0, *(-int(each) for each in exponents))
    return f"{gold:.{places}f}", f"{output:.{places}f}"
