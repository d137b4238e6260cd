"""Numbers, money, dates and texts: what is read, and what counts as equal."""

import random
import re
import unicodedata
from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from babel.dates import format_date
from babel.localedata import locale_identifiers
from babel.numbers import format_currency, format_decimal, format_scientific

from parseval_tui.config.schema import FieldRule, ValueType
from parseval_tui.tasks.fields.grounding import Haystack
from parseval_tui.tasks.fields.types.locales import conventions
from parseval_tui.tasks.fields.values import Comparer
from scripts.fuzz.target import SIDES, Target, parts, words

_LOCALES = sorted(locale_identifiers())
_COMPARERS = {
    kind: [
        Comparer(FieldRule(type=kind, **keys), locale and conventions(locale))
        for locale, keys in (
            (None, {}),
            ("de_DE", {"currency": "required"}),
            ("en_US", {"ignore_case": True, "ignore_punctuation": True}),
        )
    ]
    for kind in ("number", "money", "date", "text")
}


def spellings(kind: ValueType, text: str) -> None:
    gold, output = parts(text, 2)
    for comparer in _COMPARERS[kind]:
        if comparer.absent(gold) or comparer.absent(output):
            return
        equal = comparer.equal(gold, output)
        assert equal == comparer.equal(output, gold), "not symmetric"
        assert 0 <= comparer.similarity(gold, output) == comparer.similarity(output, gold) < 1
        if equal is not False and unicodedata.is_normalized("NFKC", text):
            assert comparer.buckets(gold, kind) & comparer.buckets(output, kind, nearby=True)
        if keys := comparer.exact_keys([gold, output]):
            assert (keys[0] == keys[1]) == equal, "rows and single values disagree"
        if equal and kind == "text":
            assert _figures(gold) == _figures(output), "different numbers are equal"
        for value in (comparer.read(gold, kind) or ())[:2]:
            _check_reading(comparer, kind, gold, value)
        Haystack(output).holds(comparer, gold, kind)


def _check_reading(comparer: Comparer, kind: ValueType, text: str, value: object) -> None:
    if isinstance(value, date):
        assert comparer.equal(value.isoformat(), text) is not False
        assert str(value.day) in "".join(_figures(text))
    elif isinstance(value, Decimal) and not re.search("[eEｅＥ]", text):
        digits = "".join(map(str, value.as_tuple().digits))
        assert digits.strip("0") == "".join(_figures(text)).strip("0"), "digits are lost"
        assert kind == "money" or comparer.equal(value, text) is not False


def _figures(text: str) -> list[str]:
    runs = re.findall(r"\d+", unicodedata.normalize("NFKC", text))
    return ["".join(str(unicodedata.decimal(digit)) for digit in run) for run in runs]


def formatted(text: str) -> None:
    """What Babel writes for a locale is read as that value, or not at all. The text is a seed."""
    draw = random.Random(text)
    locale = draw.choice(_LOCALES)
    number = Decimal(draw.randint(-(top := 10 ** draw.randint(1, 9)), top))
    number = number.scaleb(-draw.randint(0, 3))
    day = date(1970, 1, 1) + timedelta(draw.randrange(36_000))
    currency = draw.choice(("USD", "EUR", "CHF", "INR", "JPY", "KWD", "SEK", "BRL", "CAD"))
    keys = {"locale": locale, "numbering_system": draw.choice(("latn", "default"))}
    style = draw.choice(("standard", "accounting"))
    money = format_currency(number, currency, format_type=style, decimal_quantization=False, **keys)
    cases: list[tuple[ValueType, object, str]] = [
        ("number", number, format_decimal(number, **keys)),
        ("number", number, format_scientific(number, decimal_quantization=False, **keys)),
        ("money", number, money),
        *(("date", day, format_date(day, width, locale)) for width in ("medium", "long", "full")),
    ]
    for kind, value, written in cases:
        reading = Comparer(FieldRule(type=kind), conventions(locale)).read(written, kind)
        assert reading is None or reading[:2] == (value, value), (locale, written, reading)


def _target(kind: ValueType, tokens: tuple[str, ...], *values: str) -> Target:
    return Target(partial(spellings, kind), [a + SIDES + b for a in values for b in values], tokens)


_NUMERIC = (*words("0 00 000 1 12 234 1234 e E-3 ٫ ٬ ,- ∞ nan"), *".,'-+() ")
TARGETS = {
    "numbers": _target(
        "number", _NUMERIC, "1,234.50", "(1 234,5)", "−1.25e3", "12,34,567", "５,-", "1.234"
    ),
    "money": _target(
        "money",
        (*_NUMERIC, *words("$ € US$ USD eur kr Rs. R 円 KES k M CR")),
        *("€5", "-$1,234.50 USD", "(5 EUR)", "Rs. 1,00,000", "CHF 1'200.–"),
    ),
    "dates": _target(
        "date",
        (
            *words("0 1 04 13 31 69 2024 0000 th of de may avril mon T 10:00 pm +02:00 年"),
            *"./-, '",
        ),
        *("2024-04-03T10:00Z", "Mon, 3rd of April '24", "3.4.24", "2024年4月3日", "20240403"),
    ),
    "texts": _target(
        "text",
        (*_NUMERIC, *words("not no n't % $ / : _ ① ⁻ ⁄ ß İ")),
        *("Do not add 1.5 kg, No. 5", "INV-10/2 at -5%", "10² m² 1½ 北京"),
    ),
    "formatted": Target(formatted, ["0"], _NUMERIC),
}
