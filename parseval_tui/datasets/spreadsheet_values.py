"""Values that a spreadsheet changed in saving: decimal commas, and dates as counts of days."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from parseval_tui.datasets.entries import Entry
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.model import Dataset, Item, Output
from parseval_tui.tasks.fields.types.dates import read_date

_COMMA_NUMBER = re.compile(r"[-+]?(?:\d+|\d{1,3}(?:[. \xa0\u202f]\d{3})+)(?:,\d+)?")
_POINT_NUMBER = re.compile(r"[-+]?(?:\d+|\d{1,3}(?:,\d{3})+)\.\d+")
_TWO_READINGS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_SERIAL = re.compile(r"([1-7]\d{4})(?:[.,]\d+)?")
_DAY_ZERO = date(1899, 12, 30)
_REMEDY = "Format that column as a date in the spreadsheet, and save it again."


def settle_decimal_commas(entries: Sequence[Entry], id_key: str) -> None:
    """Make a number of `1,234` and `1.234` in a column that also has the likes of `12,5`.

    The spreadsheet chose that spelling, not the document, so the dataset's locale must not read it.
    """
    for column in entries[0].data.keys() - {id_key, "id"}:
        cells = [entry.data[column] or "" for entry in entries]
        plain = [cell for cell in cells if not _TWO_READINGS.fullmatch(cell)]
        if len(plain) == len(cells) or any(map(_POINT_NUMBER.fullmatch, plain)):
            continue
        if any("," in cell and _COMMA_NUMBER.fullmatch(cell) for cell in plain):
            for entry, cell in zip(entries, cells, strict=True):
                if _TWO_READINGS.fullmatch(cell):
                    entry.data[column] = _comma_number(cell)


def refuse_mixed_marks(
    dataset: Dataset, outputs: Mapping[str, Output], declared: Collection[str], path: Path
) -> None:
    """Stop where a column would be compared as text only because one side was saved again.

    That is so when all of a field's decimals have a comma on one side and a point on the other.
    """
    marks: dict[str, set[tuple[str, str]]] = {}
    examples: dict[str, tuple[str, str, str]] = {}
    for item, name, gold, value in _cells(dataset, outputs):
        if name in declared or not isinstance(gold, str):
            continue
        (gold_mark, gold_number), (mark, number) = _decimal(gold), _decimal(value)
        if gold_mark and mark:
            marks.setdefault(name, set()).add((gold_mark, mark))
            if gold_number == number:
                examples.setdefault(name, (item.id, gold, str(value)))
    for name, (id, gold, value) in examples.items():
        if marks[name] in ({(",", ".")}, {(".", ",")}):
            raise InputError(
                f'"{name}" has a decimal comma on one side only: for "{id}" the gold is {gold} '
                f"and the output {value}",
                f'Add [fields."{name}"] with type = "number" to gates.toml, or with type = "text" '
                "if the spelling matters.",
                path,
            )


def _cells(
    dataset: Dataset, outputs: Mapping[str, Output]
) -> Iterator[tuple[Item, str, Json, Json]]:
    """The item, name, gold and output of each value that an output has."""
    for item in dataset.items:
        if (output := outputs.get(item.id)) and output.value:
            for name, value in output.value.items():
                yield item, name, item.gold.get(name), value


def _decimal(value: Json) -> tuple[str | None, Decimal | None]:
    """A number's decimal mark and value, where its spelling shows the mark."""
    if isinstance(value, Decimal) and value.is_finite():
        return ".", value
    if not isinstance(value, str) or _TWO_READINGS.fullmatch(value):
        return None, None
    if "," in value and _COMMA_NUMBER.fullmatch(value):
        return ",", _comma_number(value)
    if _POINT_NUMBER.fullmatch(value):
        return ".", Decimal(value.replace(",", ""))
    return None, None


def _comma_number(text: str) -> Decimal:
    return Decimal(re.sub(r"[.\s]", "", text).replace(",", "."))


def refuse_date_serials(dataset: Dataset, outputs: Mapping[str, Output], path: Path) -> None:
    """Stop where one side holds the very day of the other as a serial: that is no coincidence."""
    for item, name, gold, value in _cells(dataset, outputs):
        sides = (gold, value, item.source, item.line), (value, gold, path, None)
        for serial, day, file, line in sides:
            if _is_serial_of(serial, day):
                cause = f'"{name}" of "{item.id}" is {serial}, a spreadsheet\'s number for {day}'
                raise InputError(cause, _REMEDY, file, line)


def _is_serial_of(serial: Json, day: Json) -> bool:
    if not isinstance(day, str) or serial == day or isinstance(serial, dict | list):
        return False
    match = _SERIAL.fullmatch(str(serial))
    if match is None:
        return False
    return _DAY_ZERO + timedelta(int(match[1])) in (read_date(day) or ())
