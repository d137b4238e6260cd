"""What a locale settles: the decimal mark, the order of day and month, and month names."""

from dataclasses import dataclass
from functools import cache

_WIDESPREAD = (
    "de de_AT fr es pt it ca ro nl sv da nb fi et hu lt lv"
    " pl cs sk hr ru uk bg el tr id ms he ar hi"
)


@dataclass(frozen=True, slots=True)
class Conventions:
    language: str
    decimal_comma: bool
    day_first: bool


@cache
def conventions(locale: str) -> Conventions | None:
    """None for an unknown locale. `de`, `de-DE` and `de_DE.UTF-8` all name one."""
    from babel.core import Locale, UnknownLocaleError

    try:
        found = Locale.parse(locale.strip().replace("-", "_"))
    except (UnknownLocaleError, ValueError, TypeError):
        return None
    pattern = found.date_formats["short"].pattern
    return Conventions(
        language=str(found),
        decimal_comma=found.number_symbols["latn"]["decimal"] == ",",
        day_first=pattern.index("d") < pattern.index("M"),
    )


def known_locales() -> list[str]:
    from babel.localedata import locale_identifiers

    return locale_identifiers()


@cache
def month_names(language: str) -> dict[str, int]:
    """Case-folded names and abbreviations, without their full stops."""
    from babel.core import Locale

    months = Locale.parse(language).months
    return {
        name.casefold().replace(".", "").removeprefix("de "): number
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in months[context][width].items()
    }


@cache
def widespread_weekdays() -> frozenset[str]:
    from babel.core import Locale

    weeks = (Locale.parse(language).days["format"]["wide"] for language in _WIDESPREAD.split())
    return frozenset(name.casefold() for week in weeks for name in week.values())


@cache
def widespread_month_names() -> dict[str, list[int]]:
    """What a name means in many languages. `listopad` is October in Croatian, else November."""
    meanings: dict[str, set[int]] = {}
    for language in _WIDESPREAD.split():
        for name, number in month_names(language).items():
            meanings.setdefault(name, set()).add(number)
    return {name: sorted(numbers) for name, numbers in meanings.items()}
