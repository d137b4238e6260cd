"""Gold laid against output: the tree that tallies, verdicts and a cell's detail all read."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal

import msgspec

from parseval_tui.jsonio import Json
from parseval_tui.tasks.fields.fields import Field
from parseval_tui.tasks.fields.grades import FAULTS, INEXACT_ROW, RIGHT, Grade
from parseval_tui.tasks.fields.records import raw
from parseval_tui.tasks.tally import Human


# A Struct, because one is made for every value of every item, at a fifth of a dataclass's cost.
class Pair(msgspec.Struct, gc=False):
    field: Field
    gold: Json
    output: Json
    mark: Grade
    """EMPTY on a list or table, whose entries and rows carry the marks."""
    kind: Literal["value", "list", "entry", "table", "row"] = "value"
    parts: Sequence["Pair"] = ()
    """A list's entries, a table's rows, or a row's cells."""
    address: str = ""
    machine: Grade | None = None
    human: Human | None = None
    """These two are set only on the copies that verdicts are laid over."""


def walk(pairs: Iterable[Pair]) -> Iterator[Pair]:
    for pair in pairs:
        yield pair
        if pair.parts:
            yield from walk(pair.parts)


def sides(pair: Pair) -> tuple[Json, Json]:
    return pair.gold, raw(pair.output)


def enclosing_rows(
    pairs: Iterable[Pair], only: Collection[str] | None = None, rows: tuple[Pair, ...] = ()
) -> dict[int, tuple[Pair, ...]]:
    """By the `id` of each pair in the tree: the rows that it lies in, outermost first.

    With `only`, the outermost rows and entries that have other addresses are left out.
    """
    found = {}
    for pair in pairs:
        if rows or only is None or not pair.address or pair.address in only:
            found[id(pair)] = rows
            if pair.parts:
                inside = (*rows, pair) if pair.kind == "row" else rows
                found |= enclosing_rows(pair.parts, only, inside)
    return found


def has_fault(pair: Pair) -> bool:
    """Whether anything is wrong in it. A row's mark already speaks for its cells."""
    if pair.mark.outcome in FAULTS:
        return True
    return pair.kind != "row" and any(map(has_fault, pair.parts))


def paired_row_mark(cells: Iterable[Pair]) -> Grade:
    for cell in cells:
        if cell.mark is not RIGHT and cell.field.rule.tier != "noise" and has_fault(cell):
            return INEXACT_ROW
    return RIGHT
