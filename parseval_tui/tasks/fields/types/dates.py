"""Days as documents spell them. Nothing is guessed: a month alone is not a day."""

import re
from collections.abc import Sequence
from datetime import date

from parseval_tui.tasks.fields.types.data_type import DataType, Reading, settled
from parseval_tui.tasks.fields.types.locales import (
    Conventions,
    month_names,
    widespread_month_names,
    widespread_weekdays,
)
from parseval_tui.tasks.fields.types.numbers import MAX_LENGTH, plain_characters
from parseval_tui.tasks.fields.types.texts import normalise

DateReadings = tuple[date, date]
"""A date where the month comes first, and where the day does. Mostly the same twice.

With no language, they are also the two meanings of a month's name.
"""

_MONTHS = "january february march april may june july august september october november december"
_ENGLISH = {
    spelling: number
    for number, name in enumerate(_MONTHS.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}
_WEEKDAY = re.compile(r"^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b[.,]* *")
_OPENING_WORD = re.compile(r"([^\W\d]+(?:-feira)?),? +(?=(?:den |le )?\d{1,2}\.? \D)")
_TIME = re.compile(
    r"(?:t|,? +(?:at +)?)\d{1,2}:\d{2}(?::\d{2}(?:[.,]\d+)?)? ?(?:[ap]m)?"
    r" ?(?:z|utc|gmt|[-+]\d{2}:?\d{2})?$"
)
# The word for "year" in Slavic languages, and the weekday in Chinese, Japanese and Korean.
_CLOSING_WORD = re.compile(
    r"(?<=\d) ?(?:г|года|р|r)\.?$|(?<=[日일]) ?(?:\(\w\)|\w曜日|星期\w|\w요일)$"
)
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|º|°)\b|\b(?:of|the|day|de|del|den|le|г|года|r)\b")
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/. 年년] ?(\d{1,2}) ?[-/. 月월] ?(\d{1,2}) ?[.日일]?|(\d{4})(\d{2})(\d{2})"
)
_YEAR_LAST = re.compile(r"(\d{1,2}) ?[-/. ] ?(\d{1,2}) ?[-/. ] ?(\d{4}|\d{2})\.?")
_TOKEN = re.compile(r"\d+|[^\d\s,./'-]+")
_IN_TEXT = re.compile(
    r"(?<![^\W_])(?=(\d{1,4} ?[-/.年] ?\d{1,2} ?[-/.月] ?\d{1,4}"
    r"|\d{1,2}\w{0,2}\.?[ /-](?:de |of )?[^\W\d]{3,12}\.?,?[ /-](?:de )?\d{2,4}"
    r"|[^\W\d]{3,12}\.? \d{1,2}\w{0,2},? \d{2,4}))"
)
_LOOSE_MARK = re.compile(r" (?=[,.]|(?<=\d )(?:st|nd|rd|th)\b)")
_MONTH_IN_TEXT = re.compile(r"(?<![^\W_])(?=([^\W\d]{3,12}\.?,? \d{4}|\d{2}/\d{4}|\d{4}-\d{2})\b)")
_MONTH_OF_YEAR = re.compile(
    r"(?P<year>\d{4}) ?(?:[-/年년] ?|\.(?=\d\d))(?P<month>\d{1,2})[月월]?"
    r"|(?P<month_first>\d{1,2}(?=[-/])|\d\d)[-/.](?P<year_last>\d{4})"
)
_YEAR_BEFORE_ERA = {
    "令和": 2018,
    "平成": 1988,
    "昭和": 1925,
    "大正": 1911,
    "民國": 1911,
    "民国": 1911,
}
_ERA_INITIALS = {"r": "令和", "h": "平成", "s": "昭和"}
_ERA = re.compile(
    rf"(?:中[華华])?({'|'.join(_YEAR_BEFORE_ERA)}) ?(元|[1-9]\d{{0,2}}|0[1-9]) ?(?=[年./-])"
)
_BUDDHIST_YEAR = re.compile(r"(?<!\d)2[4-6]\d\d(?!\d)")
_TIME_OF_DAY = re.compile(r"\d:\d\d")
_NAMES = frozenset({"date", "dated", "dob", "datum", "fecha", "issued", "due", "expiry"})


def read_date(text: str, language: str | None = None) -> DateReadings | None:
    """None unless the text is one day. A weekday before it and a time after it are passed over."""
    if len(text) > MAX_LENGTH:
        return None
    text = _in_common_form(text, language)
    text = _CLOSING_WORD.sub("", _TIME.sub("", _WEEKDAY.sub("", text)))
    if (opening := _OPENING_WORD.match(text)) and opening[1] in widespread_weekdays():
        text = text[opening.end() :]
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = filter(None, match.groups())
        return _readings(_day(year, int(month), day))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = match.groups()
        return _readings(_day(year, int(first), second), _day(year, int(second), first))
    return _with_month_name(_TOKEN.findall(_FILLER.sub(" ", text)), language)


def read_month(text: str, language: str | None = None) -> tuple[str, str] | None:
    """As `2023-05`, which equals no day of that month."""
    if len(text) > MAX_LENGTH:
        return None
    text = _in_common_form(text, language)
    days = None
    if match := _MONTH_OF_YEAR.fullmatch(text):
        month = int(match["month"] or match["month_first"])
        days = _readings(_day(match["year"] or match["year_last"], month, "1"))
    elif len(tokens := _TOKEN.findall(_FILLER.sub(" ", text))) == 2:
        name, year = sorted(tokens, key=str.isdecimal)
        is_year = len(year) == 4 and year.isdecimal()
        days = _with_month_name(["1", name, year], language) if is_year else None
    return days and (days[0].isoformat()[:7], days[1].isoformat()[:7])


def _in_common_form(text: str, language: str | None) -> str:
    """In lower case, without brackets around it, and with the year of the common era."""
    text = plain_characters(text).casefold()
    if text[:1] + text[-1:] in ("()", "[]"):
        text = text[1:-1].strip()
    if language and language.startswith("ja") and re.match(r"[rhs]\d", text):
        text = _ERA_INITIALS[text[0]] + text[1:]
    if language and language.startswith("th"):
        text = _BUDDHIST_YEAR.sub(lambda year: str(int(year[0]) - 543), text.replace("พ.ศ.", ""))
    return text if text.isascii() else _ERA.sub(_common_year, text)


def _common_year(era: re.Match[str]) -> str:
    """Babel has no calendar but the Gregorian."""
    return str(_YEAR_BEFORE_ERA[era[1]] + int(era[2].replace("元", "1")))


def _with_month_name(tokens: list[str], language: str | None) -> DateReadings | None:
    numbers = [token for token in tokens if token.isdecimal()]
    if len(tokens) != 3 or len(numbers) != 2:
        return None
    (name,) = (token for token in tokens if not token.isdecimal())
    year, day = numbers if len(numbers[0]) == 4 else reversed(numbers)
    if name == tokens[-1] and len(year) != 4:  # 13-14 April is two days, and no day of 2014
        return None
    month = (language and month_names(language).get(name)) or _ENGLISH.get(name)
    months = [month] if month else widespread_month_names().get(name, [])
    # A locale of another language cannot say which of two months a name means.
    if not months or (language and len(months) > 1):
        return None
    return _readings(_day(year, months[0], day), _day(year, months[-1], day))


def _day(year: str, month: int, day: str) -> date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    # POSIX's rule, since a rule that read the clock would let scores change by themselves.
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    try:
        return date(century + int(year), month, int(day))
    except ValueError:
        return None


def _readings(*days: date | None) -> DateReadings | None:
    real = [day for day in days if day]
    return (real[0], real[-1]) if real else None


def _read(text: str, locale: Conventions | None) -> Reading | None:
    language = locale.language if locale else None
    days = read_date(text, language) or read_month(text, language)
    return days and settled(days, locale.day_first if locale else None)


def _days_in(text: str) -> set[date | str]:
    text = normalise(text, ignore_case=True)
    tidy = _ERA.sub(lambda era: f" {_common_year(era)}", _LOOSE_MARK.sub("", text))
    spelled = {
        *_IN_TEXT.findall(text),
        *_IN_TEXT.findall(tidy.replace(",", ", ").replace("  ", " ")),
    }
    months = (
        month for each in set(_MONTH_IN_TEXT.findall(tidy)) for month in read_month(each) or ()
    )
    return {*(day for each in spelled for day in read_date(each) or ()), *months}


def _is_date(text: str, hints: Sequence[str]) -> bool:
    """A date is compared as a day, which would hide a wrong time. 20240304 may be a number."""
    is_named_date = not _NAMES.isdisjoint(hints) and "time" not in hints
    is_plain = not text.isdecimal() and not _TIME_OF_DAY.search(text)
    if (is_named_date or "month" in hints) and read_month(text):
        return True
    return (is_plain or is_named_date) and read_date(text) is not None


DATE = DataType(
    noun="a date",
    difference="different date",
    read=_read,
    scan=_days_in,
    most_words=5,
    looks_like=_is_date,
)
