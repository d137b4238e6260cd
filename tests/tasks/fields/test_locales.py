"""What Babel writes for a locale is read back as the same value."""

from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal, format_scientific

from parseval_tui.config.schema import FieldRule
from parseval_tui.tasks.fields.types.locales import conventions
from parseval_tui.tasks.fields.values import Comparer

LOCALES = ["en_US", "en_IN", "de_DE", "de_CH", "fr_FR", "pt_BR", "pl", "hr", "ru", "ja", "ar_KW"]
NUMBERS = [Decimal(text) for text in ("1234", "1.234", "-1234567.5", "-0.05")]


def comparer(kind, locale):
    return Comparer(FieldRule(type=kind), conventions(locale))


@pytest.mark.parametrize("locale", LOCALES)
def test_numbers_and_amounts_are_read_back(locale):
    keys = {"locale": locale, "decimal_quantization": False}
    for number in NUMBERS:
        plain = format_decimal(number, numbering_system="default", **keys)
        for text in (plain, format_scientific(number, **keys)):
            assert comparer("number", locale).equal(number, text), text
        for style in ("standard", "accounting"):
            text = format_currency(
                number, "EUR", format_type=style, numbering_system="default", **keys
            )
            assert comparer("money", locale).equal(number, text), text


@pytest.mark.parametrize("locale", LOCALES)
def test_days_are_read_back(locale):
    for day in (date(2024, month, 3) for month in range(1, 13)):
        for width in ("short", "medium", "long"):
            text = format_date(day, width, locale)
            assert comparer("date", locale).equal(day.isoformat(), text), text
