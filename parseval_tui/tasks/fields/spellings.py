"""The usual spellings of a value, to try against a reject that recorded only a hash."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import permutations

from parseval_tui.jsonio import Json
from parseval_tui.tasks.fields.fields import Field

_DATE_FORMS = (
    *("{y}-{m:02}-{d:02}", "{y}/{m:02}/{d:02}", "{d:02}.{m:02}.{y}", "{d:02}-{m:02}-{y}"),
    *("{d:02}/{m:02}/{y}", "{m:02}/{d:02}/{y}", "{d}/{m}/{y}", "{m}/{d}/{y}"),
    *("{d} {day:%B} {y}", "{d} {day:%b} {y}", "{day:%B} {d}, {y}", "{day:%b} {d}, {y}"),
)
_MOST_DIGITS = 20
_MOST_PERMUTED = 5


def spellings(field: Field, value: Json, locale: str | None) -> Iterator[Json]:
    """Candidates only: the field's rules may tell some of them from the value."""
    yield value
    if field.absence.absent(value):
        yield from (None, "", [])
    elif isinstance(value, list):
        yield value[::-1]
        if len(value) <= _MOST_PERMUTED:
            yield from map(list, permutations(value))
    elif not isinstance(value, dict):
        if isinstance(value, str):
            yield from (value.strip(), value.lower(), value.upper(), value.title())
        kind = field.type if isinstance(value, str) or field.type != "text" else "number"
        reading = field.comparer(locale).read(value, kind)
        for read in dict.fromkeys((reading.first, reading.second) if reading else ()):
            if isinstance(read, Decimal):
                yield from _numbers(read)
            elif isinstance(read, date):
                parts = {"day": read, "y": read.year, "m": read.month, "d": read.day}
                yield from (form.format(**parts) for form in _DATE_FORMS)
            elif isinstance(read, bool):
                yield from (read, str(read), str(read).lower(), "yes" if read else "no")


def _numbers(number: Decimal) -> Iterator[Json]:
    if abs(number.adjusted()) > _MOST_DIGITS:
        return
    for digits in (f"{number.normalize():f}", f"{number:.1f}", f"{number:.2f}"):
        grouped = f"{Decimal(digits):,f}"
        yield from (Decimal(digits), digits, grouped, digits.replace(".", ","))
        yield grouped.translate(str.maketrans(",.", ".,"))
        yield from (f"{sign}{grouped}" for sign in "$€£")
