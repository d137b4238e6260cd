"""Amounts of money: a number, and perhaps a currency before or after it."""

import re
from dataclasses import dataclass
from functools import cache

from parseval_tui.tasks.fields.types.data_type import DataType, Reading, settled
from parseval_tui.tasks.fields.types.locales import Conventions
from parseval_tui.tasks.fields.types.numbers import (
    MAX_LENGTH,
    Readings,
    plain_characters,
    read_number,
    read_unsigned,
    split_sign,
    unsigned_numbers_in,
)

# A symbol that several currencies share agrees with any of them; the first is the one shown.
_SYMBOLS = {
    "$": "USD CAD AUD NZD SGD HKD MXN TWD ARS CLP COP UYU",
    "£": "GBP",
    "€": "EUR",
    "¥": "JPY CNY",
    "kr": "SEK NOK DKK ISK",
    "rs": "INR PKR LKR NPR",
    **dict.fromkeys(("us$", "u$s", "$us"), "USD"),
    **dict.fromkeys(("c$", "ca$", "can$"), "CAD"),
    **dict.fromkeys(("a$", "au$"), "AUD"),
    **dict.fromkeys(("euro", "euros"), "EUR"),
    **dict.fromkeys(("元", "cn¥", "rmb"), "CNY"),
    **dict.fromkeys(("円", "jp¥"), "JPY"),
    **dict.fromkeys(("₩", "원"), "KRW"),
    **dict.fromkeys(("₪", "nis", 'ש"ח', "ש״ח"), "ILS"),
    **dict.fromkeys(("₽", "руб"), "RUB"),
    **dict.fromkeys(("₺", "tl"), "TRY"),
    **dict.fromkeys(("₫", "đ"), "VND"),
    **dict.fromkeys(("fr", "sfr"), "CHF"),
    "nz$": "NZD", "s$": "SGD", "hk$": "HKD", "nt$": "TWD", "mx$": "MXN", "r$": "BRL",
    "₹": "INR", "rm": "MYR", "rp": "IDR", "฿": "THB", "₱": "PHP", "₴": "UAH", "₦": "NGN",
    "zł": "PLN", "kč": "CZK", "ft": "HUF", "lei": "RON", "r": "ZAR",
}  # fmt: skip
_CURRENCIES = {symbol: tuple(codes.split()) for symbol, codes in _SYMBOLS.items()}
_COMMON_CODES = frozenset(code for codes in _CURRENCIES.values() for code in codes)

_MARK = r"[^\d\s()+,.٫-]+"
# A full stop ends an abbreviation in `Rs.50`, but is the decimal point in `$.50` and `USD.50`.
_BEFORE = rf"{_MARK}(?:\.(?!\d)|(?<=[^\W\d])(?<![A-Z]{{3}})\.)?(?: ?[$£¥€])?"
_AMOUNT = re.compile(
    rf"(?P<before>{_BEFORE})? *(?P<number>[-+( ]*[.,٫]?\d(?:[-+\d.,٫ 'eE]*\d)?[-.,) ]*) *"
    rf"(?P<after>{_MARK}\.?(?: ?[$£¥€])?)?"
)


@dataclass(frozen=True, slots=True)
class Money:
    amounts: Readings
    currencies: tuple[str, ...]
    """The ISO codes that its symbol can mean; empty where it has none."""


def read_money(text: str) -> Money | None:
    """None unless the text is one amount: `5M` and `5 apples` are not."""
    if len(text) > MAX_LENGTH:
        return None
    if bare := read_number(text):
        return Money(bare, ())
    outer_negative, rest = split_sign(plain_characters(text))
    match = _AMOUNT.fullmatch(rest)
    if match is None:
        return None
    negative, digits = split_sign(match["number"].strip())
    amounts = read_unsigned(digits)
    currencies = _currencies(f"{match['before'] or ''} {match['after'] or ''}")
    if amounts is None or currencies is None or (negative and outer_negative):
        return None
    if negative or outer_negative:
        amounts = amounts[0].copy_negate(), amounts[1].copy_negate()
    return Money(amounts, currencies)


def _currencies(affixes: str) -> tuple[str, ...] | None:
    """What all the marks agree on, as in `$5 USD`. None if one is no currency or they clash."""
    agreed: tuple[str, ...] = ()
    for mark in affixes.replace(".", " ").split():
        codes = _CURRENCIES.get(mark.casefold()) or _iso_code(mark.removesuffix("$"))
        agreed = tuple(code for code in codes if not agreed or code in agreed)
        if not agreed:
            return None
    return agreed


def _iso_code(mark: str) -> tuple[str, ...]:
    """A rare code counts only in capitals: `5 kgs` and `5 cup` are no amounts."""
    if mark.upper() in _COMMON_CODES:
        return (mark.upper(),)
    return (mark,) if len(mark) == 3 and mark.isupper() and mark in _iso_codes() else ()


@cache
def _iso_codes() -> frozenset[str]:
    from babel.numbers import list_currencies

    return frozenset(list_currencies())


def _read(text: str, locale: Conventions | None) -> Reading | None:
    money, comma = read_money(text), locale.decimal_comma if locale else None
    return settled(money.amounts, comma, money.currencies) if money else None


MONEY = DataType(
    noun="an amount",
    difference="different amount",
    read=_read,
    is_numeric=True,
    scan=unsigned_numbers_in,
    most_words=4,
)
