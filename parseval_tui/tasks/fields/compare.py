"""Lays one item's output against its gold, field by field."""

from collections.abc import Collection
from decimal import Decimal

from parseval_tui.jsonio import Json
from parseval_tui.tasks.fields import grades
from parseval_tui.tasks.fields.fields import Field, Table
from parseval_tui.tasks.fields.grades import EMPTY, INVENTED, MISSING, RIGHT, WRONG, Grade
from parseval_tui.tasks.fields.lists import absorb_unresolved, align
from parseval_tui.tasks.fields.pairing import Matcher, Pairing
from parseval_tui.tasks.fields.pairs import Pair, has_fault, paired_row_mark, walk
from parseval_tui.tasks.fields.records import (
    Flat,
    NotARecord,
    is_abstention,
    is_row,
    is_unresolved,
    only_records,
    stands_alone,
)
from parseval_tui.tasks.fields.rows import pair_by_agreement, pair_by_key
from parseval_tui.tasks.fields.values import Comparer, as_text
from parseval_tui.tasks.tally import Ambiguity

_SINGLE = frozenset({str, int, Decimal, bool})


class RecordComparer:
    """One pass over one item. `lenient` takes every ambiguous value as equal."""

    def __init__(
        self, locale: str | None, abstained: Collection[str] = (), lenient: bool = False
    ) -> None:
        self.locale = locale
        self.ambiguities: dict[Ambiguity, None] = {}
        self.unscored: set[str] = set()
        self._abstained = abstained
        self._lenient = lenient
        self._agreeing: dict[tuple[Field, int, int], bool] = {}

    def record(self, table: Table, gold: Flat, output: Flat) -> list[Pair]:
        """A pair for each field that the gold mentions or the output fills."""
        return self._cells(table, table.opened(gold), table.opened(output))

    def pair(self, field: Field, gold: Json, output: Json) -> Pair:
        if type(gold) in _SINGLE and type(output) in _SINGLE and not self._abstained:
            if field.shape == "value":
                return Pair(field, gold, output, self._mark(field, gold, output))
        elif is_unresolved(gold):
            return Pair(field, gold, output, grades.UNRESOLVED)
        elif is_abstention(output) or field.name in self._abstained:
            return self._abstention(field, gold, output)
        return self._by_shape(field, gold, output)

    def missed(self, field: Field, output: Json) -> Grade:
        """The mark of an output with no value, where the document has one."""
        has_abstained = is_abstention(output) or field.name in self._abstained
        return grades.ABSTAINED if has_abstained else MISSING

    def _by_shape(self, field: Field, gold: Json, output: Json) -> Pair:
        absent = field.absence.absent
        if field.shape != "value":
            gold, output = _listed(field, gold), _listed(field, output)
        if field.table and type(gold) is list and only_records(gold):
            shape, golds = "rows", gold
        elif absent(gold):
            shape, golds = field.shape, []
        else:
            shape, golds = "list" if type(gold) is list else "value", gold
        if shape == "value":
            return Pair(field, gold, output, self._mark(field, gold, output))
        outputs = output if type(output) is list else []
        if shape == "rows":
            parts = self._rows(field, golds, outputs)
        else:
            aligned = align(Matcher(self.locale, self._same_entry), field, golds, outputs)
            parts = [Pair(field, g, o, self._mark(field, g, o), "entry") for g, o in aligned]
        if type(output) is not list and not absent(output):
            parts.append(Pair(field, None, output, INVENTED, "row" if shape == "rows" else "entry"))
        return Pair(field, gold, output, EMPTY, "table" if shape == "rows" else "list", parts)

    def _abstention(self, field: Field, gold: Json, output: Json) -> Pair:
        pair = self._by_shape(field, gold, None)
        for part in walk([pair]):
            if part.mark is MISSING:
                part.mark = grades.ABSTAINED
        pair.output = output if is_abstention(output) else None
        return pair

    def _mark(self, field: Field, gold: Json, output: Json) -> Grade:
        """Of one value or list entry."""
        comparer = field.comparer(self.locale)
        if comparer.absent(gold):
            return EMPTY if comparer.absent(output) or is_abstention(output) else INVENTED
        if type(gold) not in _SINGLE or type(output) not in _SINGLE:
            return self._nested_mark(field, gold, output)
        if comparer.absent(output):
            return MISSING
        return self._compared(field, comparer, gold, output)

    def _compared(self, field: Field, comparer: Comparer, gold: Json, output: Json) -> Grade:
        equal = comparer.equal(gold, output)
        if equal:
            return RIGHT
        if equal is None:
            self.ambiguities[Ambiguity(field.name, as_text(gold), as_text(output))] = None
            return RIGHT if self._lenient else grades.AMBIGUOUS
        return grades.near(comparer.similarity(gold, output), field.rule.match == "partial")

    def _nested_mark(self, field: Field, gold: Json, output: Json) -> Grade:
        """A list entry that is itself a list or record is right only as a whole."""
        if not field.absence.settled(gold):
            return grades.UNRESOLVED
        if is_abstention(output):
            return grades.ABSTAINED
        if field.absence.absent(output):
            return MISSING
        if field.own and type(output) is not NotARecord:
            return self._compared(field, field.comparer(self.locale), gold, output)
        if type(gold) is not type(output) or (type(gold) is list and len(gold) != len(output)):
            return WRONG
        if type(gold) is list:
            inside = [self._mark(field, g, o) for g, o in zip(gold, output, strict=True)]
        else:
            inside = [self._mark(field, gold.get(k), output.get(k)) for k in gold | output]
        outcomes = {mark.outcome for mark in inside}
        if "wrong" in outcomes:
            return WRONG
        return grades.AMBIGUOUS if "ambiguous" in outcomes else RIGHT

    def _cells(self, table: Table, gold: Flat, output: Flat) -> list[Pair]:
        columns, pair = table.columns, self.pair
        cells = []
        for name, value in gold.items():
            column, other = columns[name], output.get(name)
            kind = type(value)
            # Most cells are a copy of their gold: this spares them four calls.
            if (
                kind is type(other)
                and kind in column.verbatim
                and value == other
                and (value.strip() if kind is str else kind is not Decimal or value.is_finite())
                and not self._abstained
            ):
                cells.append(Pair(column, value, other, RIGHT))
            else:
                cells.append(pair(column, value, other))
        if not output.keys() <= gold.keys():
            for name, value in output.items():
                if name not in columns:
                    self.unscored.add(table.prefix + name)
                elif name not in gold and has_fault(cell := pair(columns[name], None, value)):
                    cells.append(cell)
        return cells

    def _rows(self, field: Field, golds: list[Json], outputs: list[Json]) -> list[Pair]:
        table = field.table
        assert table is not None
        golds, left = self._filled_rows(field, table, golds)
        outputs, right = self._filled_rows(field, table, outputs)
        matcher = Matcher(self.locale, self._same_cell)
        if field.rule.key_columns:
            pairing = pair_by_key(matcher, field, left, right)
        else:
            pairing = Pairing(pair_by_agreement(matcher, table, left, right))
        taken = set(pairing.partners.values())
        unresolved = [n not in taken and _is_open(table, row) for n, row in enumerate(left)]
        absorb_unresolved(
            pairing.partners, unresolved, outputs, lambda o: o not in pairing.duplicates
        )
        partner_of = {gold: output for output, gold in pairing.partners.items()}
        rows = []
        for place, gold in enumerate(golds):
            partner = partner_of.get(place)
            output, flat = (None, {}) if partner is None else (outputs[partner], right[partner])
            if unresolved[place]:
                rows.append(Pair(field, gold, output, grades.UNRESOLVED, "row"))
                continue
            cells = self._cells(table, left[place], flat)
            mark = MISSING if partner is None else paired_row_mark(cells)
            rows.append(Pair(field, gold, output, mark, "row", cells))
        for place, output in enumerate(outputs):
            if place in pairing.duplicates:
                twin = pairing.duplicates[place]
                cells = self._repeated(table, {} if twin is None else left[twin], right[place])
                rows.append(Pair(field, None, output, grades.DUPLICATE_ROW, "row", cells))
            elif place not in pairing.partners:
                cells = self._cells(table, {}, right[place])
                rows.append(Pair(field, None, output, INVENTED, "row", cells))
        return rows

    def _filled_rows(
        self, field: Field, table: Table, rows: list[Json]
    ) -> tuple[list[Json], list[Flat]]:
        """The rows that hold something, as given and opened. What is no record has no cells."""
        columns, filled, opened = table.columns, [], []
        for row in rows:
            if is_row(row):
                flat = table.opened(row)
                for name, value in flat.items():
                    if not columns.get(name, field).absence.absent(value):
                        filled.append(row)
                        opened.append(flat)
                        break
            elif not field.absence.absent(row) and not is_abstention(row):
                filled.append(row)
                opened.append({})
        return filled, opened

    def _repeated(self, table: Table, gold: Flat, output: Flat) -> list[Pair]:
        """A duplicate's cells: those that differ from the gold are invented, the rest free."""
        return [
            self.pair(cell.field, None, cell.output)
            if has_fault(cell)
            else Pair(cell.field, None, cell.output, EMPTY)
            for cell in self._cells(table, gold, output)
        ]

    def _same_entry(self, field: Field, gold: Json, output: Json) -> bool:
        return self._mark(field, gold, output) is RIGHT

    def _same_cell(self, field: Field, gold: Json, output: Json) -> bool:
        if type(gold) is not list and _listed(field, gold) is gold:
            return self._same_entry(field, gold, output)
        # Tables are compared to pair their parents and again once those are paired. Unless that
        # is remembered, each level of nesting doubles the work.
        key = field, id(gold), id(output)
        if key not in self._agreeing:
            self._agreeing[key] = not has_fault(self._by_shape(field, gold, output))
        return self._agreeing[key]


def _listed(field: Field, value: Json) -> Json:
    is_alone = stands_alone(field.rule.type, value) and not field.absence.absent(value)
    return [value] if is_alone else value


def _is_open(table: Table, row: Flat) -> bool:
    """Whether nothing in a gold row is settled, so that it cannot be missed."""
    return not any(table.columns[name].absence.settled(value) for name, value in row.items())
