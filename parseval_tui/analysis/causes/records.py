"""The causes of a record's wrong cells: of its values, lists and tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import cast

from parseval_tui.analysis.causes import spelling
from parseval_tui.analysis.causes.kinds import CellCause, ItemCauses
from parseval_tui.analysis.causes.values import ValueCauses, has_figure
from parseval_tui.jsonio import Json, canonical
from parseval_tui.tasks.fields import grades
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.grades import FAULTS, RIGHT
from parseval_tui.tasks.fields.grounding import Haystack
from parseval_tui.tasks.fields.pairs import Pair, walk
from parseval_tui.tasks.fields.records import NotARecord
from parseval_tui.tasks.fields.types import TYPES
from parseval_tui.tasks.fields.types.dates import read_date
from parseval_tui.tasks.fields.values import as_text

REJECTED = "rejected by a reviewer"

_NESTED = (list, dict, NotARecord)
_SINGLE = (str, int, Decimal)
_TELLING = 3
"""Characters. A shorter value equals some other value by chance."""
_MOST_LOOSE_ENTRIES = 30
_LABEL = re.compile(r"[^\W\d_][^\d]*[^\W\d_]")
_LONGEST_LABEL = 30

_read_date = lru_cache(maxsize=1 << 12)(read_date)


class RecordCauses:
    def __init__(self, pairs: Sequence[Pair], locale: str | None, text: Callable[[], str]) -> None:
        """`text` gives the document's own text, and is called only if a value needs it."""
        self._pairs, self._locale, self._read_text = pairs, locale, text
        self._found: defaultdict[str, list[CellCause]] = defaultdict(list)

    def by_field(self) -> ItemCauses:
        for pair in self._pairs:
            if pair.mark is not RIGHT:
                self._cell(pair, ())
        return {name: _main_first(name, causes) for name, causes in self._found.items()}

    def _cell(self, pair: Pair, tables: tuple[str, ...]) -> None:
        """`tables` are those that it lies in, which are wrong with it."""
        if pair.kind == "table":
            self._table(pair, tables)
        elif pair.kind == "list":
            for cause in self._list(pair):
                self._add(cause, pair.field, tables)
        elif pair.mark.outcome in FAULTS:
            self._add(self._value(pair), pair.field, tables)

    def _add(self, cause: CellCause, field: Field, tables: tuple[str, ...]) -> None:
        self._found[field.name].append(cause)
        if field.rule.tier != "noise":
            for table in tables:
                self._found[table].append(cause)

    def _table(self, table: Pair, outer: tuple[str, ...]) -> None:
        paired = [row for row in table.parts if row.mark.gold and row.mark.output]
        for row, cause in _unpaired_rows(table, paired):
            self._add(cause, table.field, outer)
            for cell in walk(row.parts):
                if cell.mark.outcome in FAULTS:
                    self._found[cell.field.name].append(cause)
        columns: defaultdict[Field, dict[int, Pair]] = defaultdict(dict)
        for place, row in enumerate(paired):
            for cell in row.parts:
                if cell.mark is not RIGHT:
                    columns[cell.field][place] = cell
        tables = (*outer, table.field.name)
        for column, cells in columns.items():
            shifted = self._shifted(column, cells, paired) if len(cells) > 1 else ()
            for place, cell in cells.items():
                if place in shifted:
                    self._add(CellCause(column.name, "shifted"), column, tables)
                else:
                    self._cell(cell, tables)

    def _shifted(self, column: Field, wrong: dict[int, Pair], rows: Sequence[Pair]) -> set[int]:
        """Two or more rows that have the value of the row above, or all that of the row below."""

        def gold_at(place: int) -> Hashable:
            cells = rows[place].parts if 0 <= place < len(rows) else ()
            return next((self._key(column, c.gold) for c in cells if c.field is column), None)

        keys = {
            place: self._key(column, cell.output)
            for place, cell in wrong.items()
            if cell.mark.outcome in FAULTS
        }
        for step in (1, -1):
            moved = {at for at, key in keys.items() if key and key == gold_at(at + step)}
            if len(moved) > 1 and 2 * len(moved) >= len(keys):
                return moved | (keys.keys() & {at + by for at in moved for by in (1, -1)})
        return set()

    def _list(self, pair: Pair) -> Iterator[CellCause]:
        """By content: in a sequence, one lost entry makes all those after it wrong."""
        field, name = pair.field, pair.field.name
        entries = [entry for entry in pair.parts if entry.mark.outcome in FAULTS]
        if any(entry.machine is RIGHT for entry in entries):
            yield CellCause(name, "other", REJECTED)
            return
        golds = [entry.gold for entry in entries if entry.mark.gold]
        outputs = [entry.output for entry in entries if entry.mark.output]
        lost, added = self._unmatched(field, golds, outputs), self._unmatched(field, outputs, golds)
        if entries and not lost and not added:
            yield CellCause(name, "order", rule=(("order", "set"),))
        if len(lost) * len(added) <= _MOST_LOOSE_ENTRIES**2:
            for gold in list(lost):
                for output in added:
                    if cause := self._difference(field, gold, output):
                        lost.remove(gold)
                        added.remove(output)
                        yield cause
                        break
        every = [entry.gold for entry in pair.parts if entry.mark.gold]
        is_end = not added and len(lost) < len(every) and every[-len(lost) :] == lost
        yield from (CellCause(name, "cut-off" if is_end else "missing") for _ in lost)
        known = {self._key(field, gold) for gold in every}
        for output in added:
            yield CellCause(name, "duplicated" if self._key(field, output) in known else "invented")

    def _unmatched(self, field: Field, values: list[Json], others: list[Json]) -> list[Json]:
        spare = Counter(self._key(field, value) for value in others)
        left = []
        for value in values:
            key = self._key(field, value)
            spare[key] -= 1
            if spare[key] < 0:
                left.append(value)
        return left

    def _difference(self, field: Field, gold: Json, output: Json) -> CellCause | None:
        if isinstance(gold, _NESTED) or isinstance(output, _NESTED):
            return None
        value = ValueCauses(field, self._locale, gold, output)
        return value.harmless() or value.converted() or value.resized() or value.misread()

    def _value(self, pair: Pair) -> CellCause:
        name, mark = pair.field.name, pair.mark
        if pair.human == "reject" and pair.machine and pair.machine.outcome not in FAULTS:
            return CellCause(name, "other", REJECTED)
        if not mark.output:
            return CellCause(name, "missing", "abstained" if mark is grades.ABSTAINED else "")
        if not mark.gold:
            return CellCause(name, "invented")
        if isinstance(pair.gold, _NESTED) or isinstance(pair.output, _NESTED):
            return CellCause(name, "other", "of another shape")
        value = ValueCauses(pair.field, self._locale, pair.gold, pair.output)
        return (
            value.harmless()
            or self._misplaced(pair)
            or value.converted()
            or value.resized()
            or self._elsewhere(pair)
            or value.misread()
            or self._copied(pair)
            or value.remnant()
            or CellCause(name, "other")
        )

    def _misplaced(self, pair: Pair) -> CellCause | None:
        field, key = pair.field, self._key(pair.field, pair.output)
        found = self._owners.get(key, ())
        if type(pair.output) is str and pair.output != key:
            found = [*found, *self._owners.get(pair.output, ())]
        owners = [owner for owner in found if owner is not pair]
        if not owners or isinstance(pair.output, bool) or key == self._key(field, pair.gold):
            return None
        if len(as_text(pair.output)) < _TELLING:
            # Only a swap tells it from chance.
            gold = self._key(field, pair.gold)
            owners = [owner for owner in owners if self._key(owner.field, owner.output) == gold]
        if any(owner.field is field for owner in owners):
            return CellCause(field.name, "other-row")
        nearest = min(owners, key=lambda owner: owner.field.parent != field.parent, default=None)
        return CellCause(field.name, "other-field", nearest.field.name) if nearest else None

    def _copied(self, pair: Pair) -> CellCause | None:
        """Another field's value in another spelling, or with other text around it."""
        if type(pair.output) is not str or len(pair.output) < spelling.SHORTEST_PART:
            return None
        day = _read_date(pair.output) if has_figure(pair.output) else None
        for other in self._pairs:
            if other is pair or type(other.gold) is not str:
                continue
            is_same_day = day and not {*day}.isdisjoint(_read_date(other.gold) or ())
            if is_same_day or spelling.is_copy(pair.output, other.gold):
                return CellCause(pair.field.name, "other-field", other.field.name)
        return None

    def _elsewhere(self, pair: Pair) -> CellCause | None:
        if not self._text:
            return None
        comparer = pair.field.comparer(self._locale)
        kind, output = comparer.type_of(pair.gold), pair.output
        if not TYPES[kind].is_printed or len(as_text(output)) < _TELLING:
            return None
        if not self._document.holds(comparer, output, kind):
            return None
        lines = [line for line in self._text.splitlines() if line.strip()]
        places = (n for n, line in enumerate(lines) if Haystack(line).holds(comparer, output, kind))
        place = next(places, None)
        beside = "" if place is None else _label(lines, place, as_text(output))
        return CellCause(pair.field.name, "elsewhere", beside)

    def _key(self, field: Field, value: Json) -> Hashable:
        """Equal for equal values, also of fields of different types."""
        return _keyer(field, self._locale)(value)

    @cached_property
    def _owners(self) -> dict[Hashable, list[Pair]]:
        """By the gold's key; in a field that is not declared, by the gold as it stands."""
        owners: dict[Hashable, list[Pair]] = {}
        pairs = list(self._pairs)
        for pair in pairs:  # It grows, which is much quicker here than `walk`.
            if pair.parts:
                pairs += pair.parts
            elif pair.kind == "value" and pair.mark.gold and type(pair.gold) is not bool:
                is_bare = not pair.field.declared and type(pair.gold) in _SINGLE
                key = pair.gold if is_bare else self._key(pair.field, pair.gold)
                owners.setdefault(key, []).append(pair)
        return owners

    @cached_property
    def _text(self) -> str:
        return self._read_text()

    @cached_property
    def _document(self) -> Haystack:
        return Haystack(self._text)


@lru_cache(maxsize=1 << 12)
def _keyer(field: Field, locale: str | None) -> Callable[[Json], Hashable]:
    comparer, rule = field.comparer(locale), field.rule
    is_plain = comparer.declared is None and not (rule.null_values or rule.aliases)

    def key(value: Json) -> Hashable:
        if is_plain and type(value) in (int, Decimal):
            return cast(Hashable, value)
        if is_plain and type(value) is str:
            return comparer.text(value, "text") if value.strip() else None
        if isinstance(value, _NESTED):
            return repr(value)
        if comparer.absent(value):
            return None
        kind = comparer.type_of(value)
        reading = comparer.read(value, kind)
        return reading.first if reading else comparer.text(value, kind)

    return key


def _unpaired_rows(table: Pair, paired: Sequence[Pair]) -> Iterator[tuple[Pair, CellCause]]:
    name = table.field.name
    wrong = [row for row in table.parts if row.mark.outcome in FAULTS]
    missed = [row for row in wrong if row.mark.gold and not row.mark.output]
    added = [row for row in wrong if not row.mark.gold]
    if missed:
        last = [row for row in table.parts if row.mark.gold][-len(missed) :]
        is_end = paired and not added and last[0] is missed[0]
        yield from ((row, CellCause(name, "cut-off" if is_end else "missing")) for row in missed)
    seen = {canonical(row.output) for row in paired} if added else set()
    for row in added:
        content = canonical(row.output)
        is_copy = row.mark is grades.DUPLICATE_ROW or content in seen
        seen.add(content)
        yield row, CellCause(name, "duplicated" if is_copy else "invented")


def _label(lines: Sequence[str], place: int, value: str) -> str:
    """The words before a value on its line, or else after it, or else those of the line above."""
    before, found, after = lines[place].partition(value)
    for text in (before, after if found else "", lines[place - 1] if place else ""):
        if labels := _LABEL.findall(text):
            return str(labels[-1 if text is not after else 0])[-_LONGEST_LABEL:].strip()
    return ""


def _main_first(name: str, causes: Sequence[CellCause]) -> tuple[CellCause, ...]:
    """The field's own before those of its table or columns, and then the commonest."""
    if len(causes) == 1:
        return tuple(causes)
    counts = Counter(cause[:2] for cause in causes)
    return tuple(
        sorted(causes, key=lambda c: (c.field != name, -counts[c[:2]], c.cause == "other"))
    )
