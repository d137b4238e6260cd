"""Lists cells from their tallies, without rebuilding any in full."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Literal, TypeAlias

from parseval_tui.jsonio import Json
from parseval_tui.scoreboard.ledger import Slice
from parseval_tui.tasks.cells import CellLine
from parseval_tui.tasks.task import Case, FieldSpec, Scorer

Shown: TypeAlias = Literal["all", "wrong", "unreviewed", "reviewed", "right", "open", "failed"]

_DIGITS = re.compile(r"[0-9]+")
_FAULTS = ("wrong", "ambiguous", "unjudged")
_ORDER = {"wrong": 0, "ambiguous": 0, "unjudged": 1, "right": 2, "unresolved": 3, "empty": 4}
_ORDER["unlabelled"] = 5

FILTERS: Mapping[Shown, Callable[[CellLine], bool]] = {
    "all": lambda line: True,
    "wrong": lambda line: line.verdict in _FAULTS,
    "unreviewed": lambda line: line.verdict in _FAULTS and not line.human and not line.failed,
    "reviewed": lambda line: line.human is not None,
    "right": lambda line: line.verdict == "right",
    "open": lambda line: line.verdict in ("ambiguous", "unjudged", "unresolved", "unlabelled"),
    "failed": lambda line: line.failed,
}


def cell_lines(
    scorer: Scorer,
    items: Slice,
    cases: Mapping[str, Case],
    field: str | None,
    show: Shown,
    search: str,
) -> list[CellLine]:
    fields = scorer.rubric.fields if field is None else (field,)
    lines = []
    for id, entry in items.entries.items():
        score = entry.reviewed
        humans, failed = dict(score.reviewed), score.error is not None
        for cell in score.shown:
            if cell.field in fields:
                human = humans.pop(cell.field, None)
                lines.append(CellLine(id, cell.field, cell.score, cell.outcome, human, failed))
        # An accepted invention leaves no tally, but its verdict must stay within reach.
        lines += [
            CellLine(id, f, None, "empty", h, failed) for f, h in humans.items() if f in fields
        ]
    lines = list(filter(FILTERS[show], lines))
    if field is None and show in ("wrong", "unreviewed"):
        lines = [line for line in lines if line.human or not scorer.rubric.is_hidden(line.field)]
    if wanted := search.strip().casefold():
        lines = [line for line in lines if _mentions(scorer, cases[line.id], line, wanted)]
    place = cache(_in_counting_order)
    lines.sort(key=lambda c: (_ORDER[c.verdict], c.failed, c.score or 0.0, place(c.id), c.field))
    return lines


def each_once(lines: Iterable[CellLine], fields: Mapping[str, FieldSpec]) -> list[CellLine]:
    """A wrong value makes its column and its table wrong. Where both are listed, the table stands
    for its columns, in the place of the first of them."""
    lines = list(lines)
    tables = {spec.table for spec in fields.values()}
    wrong = {(c.id, c.field): c for c in lines if c.field in tables and c.verdict in _FAULTS}

    def outermost(line: CellLine) -> CellLine:
        spec = fields.get(line.field) if line.verdict in _FAULTS else None
        while spec and spec.table:
            line, spec = wrong.get((line.id, spec.table), line), fields.get(spec.table)
        return line

    return list(dict.fromkeys(map(outermost, lines))) if wrong else lines


def _in_counting_order(id: str) -> str:
    """Puts `page 9` before `page 10`."""
    return f"{_DIGITS.sub(lambda number: number[0].zfill(20), id)}\0{id}"


def _mentions(scorer: Scorer, case: Case, line: CellLine, wanted: str) -> bool:
    values = [line.id, line.field, case.output.error]
    if not line.failed or case.failed:
        values.append(scorer.searched(case, line.field))
    return any(wanted in text.casefold() for text in _texts(values))


def _texts(value: Json) -> Iterator[str]:
    if isinstance(value, list | dict):
        for entry in value.values() if isinstance(value, dict) else value:
            yield from _texts(entry)
    elif value is not None:
        yield str(value)
