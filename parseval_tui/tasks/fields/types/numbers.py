"""Numbers as documents spell them, read into exact decimals."""

import re
import unicodedata
from decimal import Decimal

from parseval_tui.tasks.fields.types.data_type import DataType, Reading, settled
from parseval_tui.tasks.fields.types.locales import Conventions

NumberReadings = tuple[Decimal, Decimal]
"""A number where the point is the decimal mark, and where the comma is. Mostly the same twice."""

MAX_LENGTH = 200

_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_SIGNS = str.maketrans("−–‐‑’ʼ٬", "----'''", _DIRECTION_MARKS)
_PLAIN = re.compile(r"\d+\.?\d*|\.\d+")
# No one groups the digits before an exponent, so the comma in 1,234E3 is a decimal mark.
_SCIENTIFIC = re.compile(r"(?:\d+(?:\.\d*|,\d+)?|[.,]\d+)[eE][-+]?\d{1,6}")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<by>[., '])\d{3}(?:(?P=by)\d{3})*"
    r"|[1-9]\d?(?:,\d{2})+,\d{3}"
    r"|\d*)"
    r"(?:(?P<mark>[.,])(?P<fraction>\d+|-{1,2}))?"
)
_FIGURE = re.compile(r"\d+(?:[.,٫']\d+)*")
_SPACED_FIGURE = re.compile(r"\d{1,3}(?: \d{3})+(?:[.,٫]\d+)?")
_NOT_FINITE = re.compile(r"[-+−]?(?:s?nan|inf|infinity|∞)", re.IGNORECASE)


def read_number(text: str) -> NumberReadings | None:
    """None if the text is not one number and nothing else."""
    if len(text) > MAX_LENGTH:
        return None
    negative, digits = split_sign(plain_characters(text))
    readings = read_unsigned(digits)
    if readings is None or not negative:
        return readings
    return readings[0].copy_negate(), readings[1].copy_negate()


def is_not_finite(text: str) -> bool:
    return _NOT_FINITE.fullmatch(text.strip()) is not None


def plain_characters(text: str) -> str:
    """ASCII digits, signs and spaces for their look-alikes. Superscripts stay what they are."""
    if not text.isascii():
        text = "".join(map(_plain_character, text.translate(_SIGNS)))
    return " ".join(text.split())


def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if character.isspace():
        return " "
    if "\uff00" <= character <= "\uffef":
        return unicodedata.normalize("NFKC", character)
    return character


def split_sign(text: str) -> tuple[bool, str]:
    """Whether it is negative, as `-5`, `(5)` or `5-`, and the rest. `5,-` is a round amount."""
    if text.startswith("(") and text.endswith(")"):
        return True, text[1:-1].strip()
    if text.startswith(("-", "+")):
        return text[0] == "-", text[1:].lstrip()
    if text.endswith("-") and not text.endswith((",-", ".-", "--")):
        return True, text[:-1].rstrip()
    return False, text


def read_unsigned(text: str) -> NumberReadings | None:
    if len(text) > MAX_LENGTH:
        return None
    if "٫" in text:  # Arabic's own decimal mark leaves no doubt
        readings = read_unsigned(text.replace("٫", ","))
        return readings and (readings[1], readings[1])
    if either := _EITHER_WAY.fullmatch(text):
        whole, fraction = Decimal(text.replace(either[1], "")), Decimal(text.replace(",", "."))
        return (fraction, whole) if either[1] == "." else (whole, fraction)
    if _PLAIN.fullmatch(text) or _SCIENTIFIC.fullmatch(text):
        return (value := Decimal(text.replace(",", "."))), value
    match = _GROUPED.fullmatch(text)
    if match is None or (match["mark"] and match["mark"] in match["whole"]):
        return None
    digits, decimals = re.sub(r"\D", "", match["whole"]), (match["fraction"] or "").strip("-")
    if not digits and not decimals:
        return None
    return (value := Decimal(f"{digits}.{decimals}")), value


def show_number(value: Decimal) -> str:
    """The shortest plain spelling."""
    if not value.is_finite() or abs(value.adjusted()) > 40:
        return str(value)
    text = format(value, "f") if value else "0"
    return text.rstrip("0").rstrip(".") if "." in text else text


def unsigned_numbers_in(text: str) -> set[Decimal]:
    text = plain_characters(text)
    figures = {*_FIGURE.findall(text), *_SPACED_FIGURE.findall(text)}
    return {number for figure in figures for number in read_unsigned(figure) or ()}


def _read(text: str, locale: Conventions | None) -> Reading | None:
    numbers = read_number(text)
    return numbers and settled(numbers, locale.decimal_comma if locale else None)


NUMBER = DataType(
    noun="a number",
    difference="different number",
    read=_read,
    is_numeric=True,
    scan=unsigned_numbers_in,
    most_words=4,
)
