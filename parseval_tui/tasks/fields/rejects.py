"""Finds what a reject was given on, after its values were respelled, reordered or paired anew."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json, digest
from parseval_tui.model import Verdict
from parseval_tui.tasks.fields.pairs import Pair, enclosing_rows, sides, walk
from parseval_tui.tasks.fields.respelling import Respelling, spellings
from parseval_tui.tasks.fields.row_keys import (
    outermost,
    read_row_keys,
    row_keys_text,
    with_plain_rules,
    with_row_keys,
)
from parseval_tui.tasks.fields.score import Compared, compare_item
from parseval_tui.tasks.fields.verdicts import cell_content, cell_pairs, cell_values, part_content
from parseval_tui.tasks.judged_values import Judged, Sides, read_judged, unordered_hash
from parseval_tui.textio import retyped


class _Name(NamedTuple):
    part: str
    content: str


def carried_rejects(compared: Compared, rejects: Iterable[Verdict]) -> dict[Verdict, Verdict]:
    form = compared.form
    rejects = [reject for reject in rejects if reject.field in form.fields]
    item = _Item(compared, {reject.field for reject in rejects})
    carried = {}
    for reject in rejects:
        if name := item.name_of(reject):
            keys = row_keys_text(form, reject.field) if reject.row_keys else ""
            carried[reject] = replace(reject, part=name.part, content=name.content, row_keys=keys)
    return carried


class _Item:
    """One item's gold against its output, searched for the values of a reject."""

    def __init__(self, compared: Compared, fields: set[str]) -> None:
        self._compared, self._fields = compared, fields
        self._form, self._locale = compared.form, compared.comparison.locale
        self._pairs = compared.ruled({}, also=fields)
        self._respelling = Respelling(self._locale)

    @cached_property
    def _cells(self) -> dict[str, list[Pair]]:
        return cell_pairs(self._pairs)

    @cached_property
    def _rows(self) -> dict[int, tuple[Pair, ...]]:
        return enclosing_rows(self._pairs)

    @cached_property
    def _parts(self) -> dict[str, list[Pair]]:
        parts = defaultdict(list)
        for pair in walk(self._pairs):
            if pair.address:
                parts[pair.field.name].append(pair)
        return parts

    def name_of(self, reject: Verdict) -> _Name | None:
        """None once the values have really changed."""
        has_its_keys = reject.row_keys in ("", row_keys_text(self._form, reject.field))
        if has_its_keys and self._named(reject):
            return _Name(reject.part, reject.content)
        judged = read_judged(reject.judged) if reject.judged else self._recalled(reject)
        if judged is None:
            return None
        if reject.part:
            part = self._part(reject, judged)
            return _Name(part.address, part_content(part)) if part else None
        cell = self._cells.get(reject.field)
        return _Name("", cell_content(cell)) if cell and self._is_cell(cell, judged) else None

    def _named(self, reject: Verdict) -> Sequence[Pair]:
        """The cell or part that has the reject's very address and hash."""
        if reject.part:
            parts = (part for part in self._parts[reject.field] if part.address == reject.part)
            return [part for part in parts if part_content(part) == reject.content]
        cell = self._cells.get(reject.field, [])
        return cell if cell and cell_content(cell) == reject.content else []

    def _is_cell(self, cell: Sequence[Pair], judged: Judged) -> bool:
        field, (gold, output) = cell[0].field, cell_values(cell)
        if field.parent is None:
            return self._same(cell[0], (judged.gold, judged.output))
        if judged.table is None:
            return False
        if self._same(self._outermost(field.name), judged.table):
            return True
        then = list(map(list, zip(judged.gold or (), judged.output or (), strict=False)))
        now = list(map(list, zip(gold, output, strict=True)))
        return self._respelling.same_pairs(field, then, now)

    def _part(self, reject: Verdict, judged: Judged) -> Pair | None:
        same, values = self._respelling.same, (judged.gold, judged.output)
        parts = [p for p in self._parts[reject.field] if self._is_in_rows(p, judged.rows)]
        found = [part for part in parts if self._same(part, values)]
        if not found and parts and self._is_only_paired_anew(reject.field, judged):
            # It stays with the output that was rejected, or else with the gold that was missed.
            side = 0 if judged.output is None else 1
            found = [p for p in parts if same(p.field, values[side], sides(p)[side])]
            if judged.rows and judged.rows[-1][1] is not None:
                found = [p for p in found if self._is_in_output_row(p, judged.rows[-1][1])]
        # Equal rows differ only in the number after their address.
        number = reject.part.partition("#")[2]
        found.sort(key=lambda p: (p.address != reject.part, p.address.partition("#")[2] != number))
        return found[0] if found else None

    def _is_in_rows(self, part: Pair, then: Sequence[Sides]) -> bool:
        """A row is known by its gold, or else by its output."""
        rows, same = self._rows[id(part)], self._respelling.same
        return len(rows) == len(then) and all(
            (output is not None and same(row.field, output, sides(row)[1]))
            or (gold is not None and same(row.field, gold, row.gold))
            or self._respelling.same_key(row.field, gold or output, row.gold or sides(row)[1])
            for row, (gold, output) in zip(rows, then, strict=True)
        )

    def _is_in_output_row(self, part: Pair, output: Json) -> bool:
        row = self._rows[id(part)][-1]
        return self._respelling.same(row.field, output, sides(row)[1])

    def _is_only_paired_anew(self, field: str, judged: Judged) -> bool:
        """False if its gold has changed, or if it was one row too many and that row is gone."""
        if judged.table_hash == unordered_hash(sides(self._outermost(field))):
            return True
        if judged.gold is None or judged.output is None:
            return False
        if not judged.rows:
            golds = (part for part in self._parts[field] if part.kind == "row")
            return any(self._respelling.same(p.field, judged.gold, p.gold) for p in golds)
        rows = (row for part in self._parts[field] for row in self._rows[id(part)][-1:])
        return any(self._respelling.same(row.field, judged.rows[-1][0], row.gold) for row in rows)

    def _same(self, pair: Pair, then: Sides) -> bool:
        same, (gold, output) = self._respelling.same, sides(pair)
        return same(pair.field, then[1], output) and same(pair.field, then[0], gold)

    def _outermost(self, field: str) -> Pair:
        return self._cells[outermost(self._form, field).name][0]

    def _recalled(self, reject: Verdict) -> Judged | None:
        """Release 0.2 kept only a hash of the values, so likely ones are tried against it."""
        if found := self._guessed(reject):
            return self._judged(reject, found)
        if not reject.part and self._form.fields[reject.field].parent is None:
            return None
        keyed = with_row_keys(self._form, read_row_keys(reject.row_keys or "{}"))
        item, output = self._compared.item, self._compared.output
        for form in (keyed, with_plain_rules(keyed)):
            try:
                former = _Item(compare_item(form, item, output, self._locale), self._fields)
            except InputError:  # The gold has outgrown those keys.
                continue
            if found := former._named(reject):
                return former._judged(reject, found)
        return None

    def _guessed(self, reject: Verdict) -> Sequence[Pair]:
        cell = self._cells.get(reject.field, [])
        if reject.part:
            # A row's cell is too small to be known by its hash alone. A row or entry is not.
            parts = [
                part
                for part in self._parts[reject.field]
                if retyped(part.address) == retyped(reject.part) or not self._rows[id(part)]
            ]
            parts.sort(key=lambda part: retyped(part.address) != retyped(reject.part))
            return next(([part] for part in parts if self._once_had(part, reject.content)), [])
        if cell and cell[0].field.parent is None:
            return cell if self._once_had(cell[0], reject.content) else []
        as_gold = digest(sorted((pair.address, digest(pair.gold, pair.gold)) for pair in cell))
        is_respelled = all(self._same(pair, (pair.gold, pair.gold)) for pair in cell)
        return cell if as_gold == reject.content and is_respelled else []

    def _once_had(self, pair: Pair, content: str) -> bool:
        return any(digest(*then) == content and self._same(pair, then) for then in self._past(pair))

    def _past(self, pair: Pair) -> Iterator[Sides]:
        gold, output = sides(pair)
        if pair.parts and pair.kind != "row":
            yield gold, [part.output for part in pair.parts if part.output is not None]
        for value in (gold, output):
            for spelling in spellings(pair.field, value, self._locale):
                yield from ((gold, spelling), (spelling, output), (spelling, spelling))

    def _judged(self, reject: Verdict, found: Sequence[Pair]) -> Judged:
        table = sides(self._outermost(reject.field))
        if not reject.part:
            return Judged(reject.id, reject.field, *cell_values(found), table=table)
        rows = tuple(map(sides, self._rows[id(found[0])]))
        return Judged(
            reject.id, reject.field, *sides(found[0]), rows=rows, table_hash=unordered_hash(table)
        )
