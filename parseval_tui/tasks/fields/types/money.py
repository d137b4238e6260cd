"""Amounts of money: a number, and perhaps a currency before or after it."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache

from parseval_tui.tasks.fields.types.data_type import DataType, Reading, settled
from parseval_tui.tasks.fields.types.locales import Conventions
from parseval_tui.tasks.fields.types.numbers import (
    MAX_LENGTH,
    NumberReadings,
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
_SIDE = re.compile(r"(?:(?<=[\d)])|(?<= ))(?:CR|DR|Cr|Dr|cr|dr)\.?$")
_MINOR = re.compile(r"(.*\d) ?(¢|cents?|p|pence)", re.IGNORECASE)
_CENTS_IN_TEXT = re.compile(r"(?<![\d.,])(\d{1,6}) ?¢")
_MYRIADS = re.compile(r"(¥?)(\d{1,4}(?:\.\d{1,4})?)万(?:(\d,?\d{3}))?([円元]?)")
# A dash closes a yen amount so that no digit can be added. Elsewhere it is a minus sign.
_YEN = re.compile(r"金?(?=.*[¥円])(.*[\d円]) ?(?:[-ー―—]|也)?")


@dataclass(frozen=True, slots=True)
class Money:
    amounts: NumberReadings
    currencies: tuple[str, ...]
    """The ISO codes that its symbol can mean; empty where it has none."""
    side: str = ""


def read_money(text: str, language: str = "") -> Money | None:
    """None unless the text is one amount: `5M` and `5 apples` are not."""
    if len(text) > MAX_LENGTH:
        return None
    if bare := read_number(text):
        return Money(bare, ())
    text = plain_characters(text)
    if side := _SIDE.search(text):
        money = _amount(text[: side.start()].strip())
        return money and replace(money, side=side[0].strip(".").upper())
    if minor := _MINOR.fullmatch(text):
        return _hundredths(minor[1], "£" if minor[2].lower().startswith("p") else "$€")
    if language.startswith("ja"):
        text = re.sub("^(¥?)[▲△]", r"-\1", text)
        text = yen[1] if (yen := _YEN.fullmatch(text)) else text
    if (myriads := _MYRIADS.fullmatch(text)) and not ("." in myriads[2] and myriads[3]):
        whole = Decimal(myriads[2]) * 10_000 + int((myriads[3] or "0").replace(",", ""))
        text = f"{myriads[1]}{int(whole)}{myriads[4]}"
    return _amount(text.removesuffix("/-"))  # India's mark for a round amount


def _hundredths(number: str, symbols: str) -> Money | None:
    if (amounts := read_number(number)) is None or "e" in number.lower():
        return None
    codes = tuple(code for symbol in symbols for code in _CURRENCIES[symbol])
    return Money((Decimal(f"{amounts[0]:f}e-2"), Decimal(f"{amounts[1]:f}e-2")), codes)


def _amount(text: str) -> Money | None:
    outer_negative, rest = split_sign(text)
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
    money = read_money(text, locale.language if locale else "")
    if money is None:
        return None
    reading = settled(money.amounts, locale.decimal_comma if locale else None, money.currencies)
    return reading._replace(side=money.side) if money.side else reading


def _amounts_in(text: str) -> set[Decimal]:
    cents = {Decimal(digits) / 100 for digits in _CENTS_IN_TEXT.findall(text)}
    return unsigned_numbers_in(text) | cents


MONEY = DataType(
    noun="an amount",
    difference="different amount",
    read=_read,
    is_numeric=True,
    scan=_amounts_in,
    most_words=4,
)
