"""Whether two golds, or two outputs, are one value spelled in two ways."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial
from itertools import permutations

from parseval_tui.jsonio import Json, canonical
from parseval_tui.tasks.fields.fields import Field, Table
from parseval_tui.tasks.fields.records import Flat, NameClash, flatten, is_row
from parseval_tui.tasks.fields.values import Comparer

_DATE_FORMS = (
    *("{y}-{m:02}-{d:02}", "{y}/{m:02}/{d:02}", "{d:02}.{m:02}.{y}", "{d:02}-{m:02}-{y}"),
    *("{d:02}/{m:02}/{y}", "{m:02}/{d:02}/{y}", "{d}/{m}/{y}", "{m}/{d}/{y}"),
    *("{d} {day:%B} {y}", "{d} {day:%b} {y}", "{day:%B} {d}, {y}", "{day:%b} {d}, {y}"),
)
_MOST_DIGITS = 20
_MOST_PERMUTED = 5


class Respelling:
    """By the fields' rules, without their tolerances: a near value is another value.

    Where only a locale could tell two values apart, they are the same.
    """

    def __init__(self, locale: str | None) -> None:
        self._locale = locale
        self._comparers: dict[Field, Comparer] = {}

    def same(self, field: Field, then: Json, now: Json) -> bool:
        """Of the field's whole values, or of two of its rows or entries."""
        if canonical(then) == canonical(now):
            return True
        if field.absence.absent(then) or field.absence.absent(now):
            return field.absence.absent(then) and field.absence.absent(now)
        if isinstance(then, list) and isinstance(now, list):
            return self._same_entries(field, then, now)
        if isinstance(then, list) or isinstance(now, list):
            entries = [side if isinstance(side, list) else [side] for side in (then, now)]
            return field.rule.type in ("list", "rows") and self._same_entries(field, *entries)
        if is_row(then) and is_row(now):
            return self._same_record(field, then, now)
        if isinstance(then, dict) or isinstance(now, dict):
            return False
        # With no declared type, the first value's JSON type says how to read the second.
        first, second = (now, then) if isinstance(then, str) else (then, now)
        return self._comparer(field).equal(first, second) is not False

    def same_key(self, field: Field, then: Json, now: Json) -> bool:
        """Whether two rows of a keyed table have one key."""
        if field.table is None or not field.rule.key_columns:
            return False
        left, right = _flat(field.table, then), _flat(field.table, now)
        return all(
            self.same(field.table.columns[name], left.get(name), right.get(name))
            for name in field.rule.key_columns
        )

    def same_pairs(self, field: Field, then: list[list[Json]], now: list[list[Json]]) -> bool:
        """Of a column: each gold with its output, in any order."""
        left, right = (
            sorted((pair for pair in pairs if not field.absence.absent(pair)), key=canonical)
            for pairs in (then, now)
        )
        same = partial(self.same, field)
        return _pair_off(left, right, lambda one, other: all(map(same, one, other)))

    def _same_entries(self, field: Field, then: list[Json], now: list[Json]) -> bool:
        left, right = ([e for e in side if not field.absence.absent(e)] for side in (then, now))
        if len(left) != len(right):
            return False
        if field.table is None and field.rule.order == "sequence":
            return all(self.same(field, *pair) for pair in zip(left, right, strict=True))
        # In this order an entry's twin is nearly always the first that is left.
        key = partial(self._sort_key, field)
        return _pair_off(sorted(left, key=key), sorted(right, key=key), partial(self.same, field))

    def _same_record(self, field: Field, then: Flat, now: Flat) -> bool:
        if field.table is None:
            return all(self.same(field, then.get(key), now.get(key)) for key in then | now)
        left, right = _flat(field.table, then), _flat(field.table, now)
        return all(
            self.same(column, left.get(name), right.get(name))
            for name, column in field.table.columns.items()
        )

    def _sort_key(self, field: Field, value: Json) -> str:
        if field.table is not None:
            row, columns = _flat(field.table, value), field.table.columns
            return "\0".join(self._sort_key(columns[name], row.get(name)) for name in columns)
        if not isinstance(value, str | int | Decimal):
            return ""
        comparer = self._comparer(field)
        reading = comparer.read(value, field.type)
        if reading is None:
            return comparer.text(value, field.type)
        return str(float(reading.first) if isinstance(reading.first, Decimal) else reading.first)

    def _comparer(self, field: Field) -> Comparer:
        if field not in self._comparers:
            exact = replace(field, rule=replace(field.rule, tolerance=None), _comparers={})
            self._comparers[field] = exact.comparer(self._locale)
        return self._comparers[field]


def _pair_off(left: list[Json], right: list[Json], same: Callable[[Json, Json], bool]) -> bool:
    """Whether each entry has its own twin on the other side. Takes the twins out of `right`."""
    for entry in left:
        twin = next((place for place, other in enumerate(right) if same(entry, other)), None)
        if twin is None:
            return False
        del right[twin]
    return not right


def _flat(table: Table, row: Json) -> Flat:
    try:
        return flatten(row, table.leaves) if is_row(row) else {}
    except NameClash:
        return {}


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
