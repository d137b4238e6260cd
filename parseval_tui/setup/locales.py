"""A locale from the values that can be read only one way, such as 25/12/2018 and 12,50."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from parseval_tui.config.schema import FieldRule
from parseval_tui.tasks.fields.types.dates import read_date
from parseval_tui.tasks.fields.types.money import read_money

Habit = Literal["day first", "month first", "decimal point", "decimal comma"]

_LOCALES: Mapping[str, set[Habit]] = {
    "en_US": {"month first", "decimal point"},
    "en_GB": {"day first", "decimal point"},
    "de_DE": {"day first", "decimal comma"},
}
_NUMERIC_DATE = re.compile(r"(\d{1,2}) ?[-/. ] ?(\d{1,2}) ?[-/. ] ?\d{2}")
_LAST_MARK = re.compile(r"([.,])(\d+)\D*$")


@dataclass(frozen=True, slots=True)
class Spelling:
    """How one field's values are written."""

    habits: Mapping[Habit, str]
    """Each habit that shows, with a value that shows it."""
    ambiguous: str | None
    """A value that can be read two ways."""
    is_date: bool


@dataclass(frozen=True, slots=True)
class LocaleGuess:
    dataset: str | None
    by_field: Mapping[str, str]
    notes: Sequence[str]


def spelling_of(rule: FieldRule, texts: Iterable[str]) -> Spelling | None:
    kind = rule.entries or rule.type
    if kind not in ("date", "number", "money"):
        return None
    habits: dict[Habit, str] = {}
    ambiguous = None
    for text in dict.fromkeys(texts):
        money = None if kind == "date" else read_money(text)
        readings = read_date(text) if kind == "date" else money and money.amounts
        if readings and readings[0] != readings[1]:
            ambiguous = ambiguous or text
        elif readings and (habit := _date_habit(text) if kind == "date" else _number_habit(text)):
            habits.setdefault(habit, text)
    return Spelling(habits, ambiguous, kind == "date")


def _date_habit(text: str) -> Habit | None:
    match = _NUMERIC_DATE.match(text.strip())
    if match is None or max(int(match[1]), int(match[2])) <= 12:
        return None
    return "day first" if int(match[1]) > 12 else "month first"


def _number_habit(text: str) -> Habit | None:
    match = _LAST_MARK.search(text)
    if match is None:
        return None
    is_grouping = text.count(match[1]) > 1 and len(match[2]) == 3
    return "decimal point" if (match[1] == ".") != is_grouping else "decimal comma"


def guess_locale(spellings: Mapping[str, Spelling]) -> LocaleGuess:
    """One locale where the values agree on it and show all that it would settle."""
    habits = {habit: text for one in spellings.values() for habit, text in one.habits.items()}
    shown = {one.is_date for one in spellings.values() if one.habits}
    needed = {one.is_date for one in spellings.values() if one.ambiguous}
    locale = _fitting(habits)
    # Decimal points alone say too little: the outputs may hold dates of either order.
    has_dates = any(one.is_date for one in spellings.values())
    if locale and needed <= shown and (True in shown or not has_dates):
        return LocaleGuess(locale, {}, [f"Locale {locale}: {_reasons(habits)}."])
    by_field, notes = {}, []
    for name, one in spellings.items():
        own = _fitting(one.habits)
        if own and one.ambiguous:
            by_field[name] = own
            notes.append(f"Locale {own} for {name}: {_reasons(one.habits)}.")
        elif one.ambiguous:
            notes.append(
                f"No locale for {name}, though {one.ambiguous} can be read two ways. "
                "Set one, or such cells may stay ambiguous."
            )
    return LocaleGuess(None, by_field, notes)


def _fitting(habits: Mapping[Habit, str]) -> str | None:
    fitting = (locale for locale, own in _LOCALES.items() if habits.keys() <= own)
    return next(fitting, None) if habits else None


def _reasons(habits: Mapping[Habit, str]) -> str:
    return ", ".join(f"{habit} as in {text}" for habit, text in sorted(habits.items()))
