"""Dates that a spreadsheet saved as its count of days, such as 45355 for 2024-03-04."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path

from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.model import Dataset, Output
from parseval_tui.tasks.fields.types.dates import read_date

_SERIAL = re.compile(r"([1-7]\d{4})(?:[.,]\d+)?")
_DAY_ZERO = date(1899, 12, 30)
_REMEDY = "Format that column as a date in the spreadsheet, and save it again."


def refuse_date_serials(dataset: Dataset, outputs: Mapping[str, Output], path: Path) -> None:
    """Stop where one side holds the very day of the other as a serial: that is no coincidence."""
    for item in dataset.items:
        output = outputs.get(item.id)
        for name, value in output.value.items() if output and output.value else ():
            gold = item.gold.get(name)
            for serial, day, place in (
                (gold, value, (item.source, item.line)),
                (value, gold, (path, None)),
            ):
                if _is_serial_of(serial, day):
                    cause = (
                        f'"{name}" of "{item.id}" is {serial}, a spreadsheet\'s number for {day}'
                    )
                    raise InputError(cause, _REMEDY, *place)


def _is_serial_of(serial: Json, day: Json) -> bool:
    if not isinstance(day, str) or serial == day or isinstance(serial, dict | list):
        return False
    match = _SERIAL.fullmatch(str(serial))
    if match is None:
        return False
    return _DAY_ZERO + timedelta(int(match[1])) in (read_date(day) or ())
