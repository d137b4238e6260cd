"""Lays people's verdicts over a compared item. Verdicts change marks, never the pairing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from parseval_tui.jsonio import Json, canonical, digest
from parseval_tui.tasks.fields import grades
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.grades import EMPTY, RIGHT, Grade
from parseval_tui.tasks.fields.pairs import Pair, has_fault, paired_row_mark, walk
from parseval_tui.tasks.fields.records import raw
from parseval_tui.tasks.fields.values import as_text
from parseval_tui.tasks.tally import Human, Rulings

KeyOf: TypeAlias = Callable[[Field], Sequence[str]]


def _own_key(table: Field) -> Sequence[str]:
    return table.rule.key_columns


def set_addresses(pair: Pair, key_of: KeyOf = _own_key) -> None:
    """Names all inside the pair by key or content, never by position. Cells share their row's."""
    labels = [_label(part, key_of) for part in pair.parts]
    seen: Counter[str] = Counter()
    ordered = zip(labels, pair.parts, strict=True)
    for label, part in sorted(ordered, key=lambda entry: (entry[0], *_precedence(entry[1]))):
        seen[label] += 1
        own = label if seen[label] == 1 else f"{label}#{seen[label]}"
        part.address = f"{pair.address}/{own}" if pair.address else own
        for cell in part.parts:
            cell.address = part.address
            set_addresses(cell, key_of)


def _precedence(part: Pair) -> tuple[bool, bool, bytes]:
    return part.gold is None, part.mark is grades.DUPLICATE_ROW, canonical([part.gold, part.output])


def _label(part: Pair, key_of: KeyOf) -> str:
    value = raw(part.output if part.gold is None else part.gold)
    if part.kind == "entry":
        return as_text(value).strip() or "(blank)"
    assert part.field.table is not None
    cells = {cell.field.name: cell for cell in part.parts}
    key = [cells.get(part.field.table.prefix + name) for name in key_of(part.field)]
    values = [cell and raw(cell.output if part.gold is None else cell.gold) for cell in key]
    label = "|".join("" if value is None else as_text(value).strip() for value in values)
    return label if label.strip("|") else digest(value)[:8]


def cell_pairs(pairs: Sequence[Pair]) -> dict[str, list[Pair]]:
    """What each field's cell is made of: one pair, or for a column one in each row."""
    cells: defaultdict[str, list[Pair]] = defaultdict(list)
    for pair in walk(pairs):
        if pair.kind not in ("entry", "row"):
            cells[pair.field.name].append(pair)
    return cells


def cell_values(cell: Sequence[Pair]) -> tuple[Json, Json]:
    """A cell's gold and output. A column's are lists, aligned row by row."""
    if len(cell) == 1 and cell[0].field.parent is None:
        return cell[0].gold, raw(cell[0].output)
    return [pair.gold for pair in cell], [raw(pair.output) for pair in cell]


def cell_content(cell: Sequence[Pair]) -> str:
    if len(cell) == 1 and cell[0].field.parent is None:
        return part_content(cell[0])
    return digest(sorted((pair.address, part_content(pair)) for pair in cell))


def part_content(pair: Pair) -> str:
    return digest(pair.gold, raw(pair.output))


def with_rulings(pairs: Sequence[Pair], rulings: Rulings) -> list[Pair]:
    """The pairs have their addresses, and stay as they are. What is ruled on is copied, and the
    copy has its verdict, the mark under that, and the machine's."""
    ruled = {field for field, _, _ in rulings}
    places = {(field, address) for field, address, _ in rulings if address}
    rows = {address.partition("/")[0] for _, address in places}
    wholes = {field for field, address, _ in rulings if not address}

    def copy(pair: Pair, is_whole: bool) -> Pair:
        """Of a long table, only the rows that have a verdict, unless it or a column has one."""
        parts = [
            copy(part, True) if is_whole or part.address.partition("/")[0] in rows else part
            for part in pair.parts
        ]
        return Pair(
            pair.field, pair.gold, pair.output, pair.mark, pair.kind, parts, pair.address, pair.mark
        )

    laid = [copy(pair, _holds(pair, wholes)) if _holds(pair, ruled) else pair for pair in pairs]
    copies = [pair for pair in laid if pair.machine]
    cells = cell_pairs(copies) if wholes else {}
    whole = {
        name: ruling
        for name in wholes & cells.keys()
        if (ruling := rulings.get((name, "", cell_content(cells[name]))))
    }

    def rule(pair: Pair, outer: Human | None) -> None:
        place = pair.field.name, pair.address
        own = rulings.get((*place, part_content(pair))) if place in places else None
        said = (own, outer, whole.get(pair.field.name))
        pair.human = "reject" if "reject" in said else "accept" if "accept" in said else None
        if pair.human:
            pair.mark = _ruled(pair.mark, pair.human)
        for part in pair.parts:
            if part.machine:
                rule(part, pair.human)
        if own == "reject" and not has_fault(pair):
            _miss(pair)

    for pair in copies:
        rule(pair, None)
    for name, ruling in whole.items():
        if ruling == "reject" and not any(map(has_fault, cells[name])):
            _miss(cells[name][0])
    _mark_rows(copies)
    return laid


def _holds(pair: Pair, fields: Iterable[str]) -> bool:
    """Whether one of the fields is this one, or may be a column of it."""
    return any(f"{name}.".startswith(f"{pair.field.name}.") for name in fields)


def _mark_rows(pairs: Sequence[Pair]) -> None:
    """A row is as right as its cells now are."""
    for pair in pairs:
        if pair.machine and pair.parts:
            _mark_rows(pair.parts)
            if pair.kind == "row" and pair.mark in (RIGHT, grades.INEXACT_ROW):
                pair.mark = paired_row_mark(pair.parts)


def _ruled(mark: Grade, ruling: Human) -> Grade:
    if mark is grades.UNRESOLVED:
        return mark
    if ruling == "accept":
        return RIGHT if mark.gold else EMPTY
    return grades.WRONG if mark.gold and mark.output else mark


def _miss(pair: Pair) -> None:
    """To reject "nothing here" is to say that a value was missed."""
    if pair.mark is EMPTY:
        pair.mark = grades.MISSING
