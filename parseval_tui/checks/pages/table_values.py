"""`table_values`: the F1 of the tables' (row label, column heading, value) triples."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parseval_tui.checks.checker import Checked
from parseval_tui.jsonio import Json
from parseval_tui.tasks.markdown.limits import MAX_TABLE_CELLS, WorkLimit
from parseval_tui.tasks.markdown.strict.blocks import Block, read_blocks
from parseval_tui.tasks.markdown.strict.characters import squeeze
from parseval_tui.tasks.markdown.strict.score import read_gold, without_ignored
from parseval_tui.tasks.markdown.tables import Rows, as_grid
from parseval_tui.tasks.page_detail import BlockPair, Numbers, PageDetail, ReadingOrder, Text

_CURRENCY = re.compile(r"[$€£¥₹]")
_FIGURE = re.compile(r"\W*\d[\W\d]*")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/]\d{2,4})?")
_CLOSERS = (")", "%", ")%", "%)")
_MOST_HEADING_ROWS = 4
_MOST_SHOWN = 40


class _Triple(NamedTuple):
    label: str
    heading: str
    value: str

    def __str__(self) -> str:
        return " | ".join(filter(None, self))


def check_table_values(gold: Json, output: str, explains: bool) -> Checked | None:
    """Raises `PageTooLarge`."""
    blocks, _, ignored = read_gold(gold)
    budget = WorkLimit(sum(len(block.raw) for block in blocks))
    shown: dict[_Triple, _Triple] = {}
    owed = _bag(blocks, shown)
    given = _bag(without_ignored(read_blocks(output, "output"), blocks, ignored, budget), shown)
    missed, invented = owed - given, given - owed
    if not missed and not invented:
        return Checked(1.0) if owed else None
    pairs = list(_paired(missed, invented))
    cause, how = Counter(_cause(*pair) for pair in pairs).most_common(1)[0][0]

    def side(triple: _Triple | None) -> Text | None:
        return Text(str(shown[triple]), str(triple)) if triple else None

    detail = None
    if explains:
        texts = tuple(BlockPair(side(one), side(other), 0.0) for one, other in pairs[:_MOST_SHOWN])
        detail = PageDetail({}, texts, (), (), ReadingOrder(), Numbers())
    said = f"{missed.total():,} of {owed.total():,} values are not under their label and heading"
    return Checked(
        2 * (owed & given).total() / (owed.total() + given.total()),
        said if missed else f"values are added: {invented.total():,}",
        cause=cause,
        how=how,
        detail=detail,
        has_gold=bool(owed),
    )


def _bag(blocks: Sequence[Block], shown: dict[_Triple, _Triple]) -> Counter[_Triple]:
    """`shown` is given each triple as it was written."""
    bag: Counter[_Triple] = Counter()
    for triple in (triple for block in blocks if block.rows for triple in _triples(block.rows)):
        key = _Triple(*map(squeeze, triple))
        shown.setdefault(key, triple)
        bag[key] += 1
    return bag


def _triples(rows: Rows) -> Iterator[_Triple]:
    grid, copies = _spread(rows)
    depth = _heading_rows(grid)
    width = max(map(len, grid))
    headings = _headings([row + [""] * (width - len(row)) for row in grid[:depth]], width)
    label = ""
    for number, row in enumerate(grid[depth:], depth):
        label = (row[0] if row else "") or label  # A blank is a merged cell, written without spans.
        for column in range(min(1, width - 1), len(row)):
            is_label = column and row[column] == row[0] and not _FIGURE.fullmatch(row[0])
            if row[column] and not is_label and (number, column) not in copies:
                yield _Triple(label if width > 1 else "", headings[column], row[column])


def _spread(rows: Rows) -> tuple[list[list[str]], set[tuple[int, int]]]:
    """A text for each place, with no currency sign; and the places that only continue a cell.

    A merged heading or label is in all that it covers, and a merged value only in the first.
    """
    grid: list[list[str]] = [[] for _ in rows]
    copies: set[tuple[int, int]] = set()
    for cell in (cell for row in as_grid("", rows).rows for cell in row):
        text = " ".join(_CURRENCY.sub("", cell.text).split()) if cell.text else ""
        fits = len(copies) + cell.rowspan * cell.colspan <= MAX_TABLE_CELLS
        for row in range(cell.row, cell.row + (cell.rowspan if fits else 1)):
            end = cell.column + (cell.colspan if fits else 1)
            grid[row] += [""] * (end - len(grid[row]))
            if text in _CLOSERS and cell.column and _is_amount(grid[row][cell.column - 1]):
                grid[row][cell.column - 1] += text
                continue
            grid[row][cell.column : end] = [text] * (end - cell.column)
            places = ((row, column) for column in range(cell.column, end))
            copies.update(place for place in places if place != (cell.row, cell.column))
    return grid, copies


def _is_amount(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text)) and not _YEAR.fullmatch(text)


def _heading_rows(grid: Sequence[Sequence[str]]) -> int:
    """The first row, and each further one that has no label of its own and no amount."""
    if len(grid) == 1:
        return 0
    depth = 1
    while depth < min(len(grid) - 1, _MOST_HEADING_ROWS):
        above, (label, *cells) = grid[depth - 1], grid[depth] or [""]
        is_title = len(above) > 2 and len(set(filter(None, above))) == 1 and above[0]
        if (label and [label] != above[:1] and not is_title) or any(map(_is_amount, cells)):
            break
        depth += 1
    return depth


def _headings(rows: Sequence[Sequence[str]], width: int) -> list[str]:
    """Each column's, from the top down. A blank continues the heading to its left."""
    stacks: list[list[str]] = [[] for _ in range(width)]
    for number, row in enumerate(rows):
        is_title = number == 0 and len(rows) > 1 and not any(set(row) - {row[0]})
        for column in range(width):
            text = row[0] if is_title else row[column]
            is_under_same = column > 1 and stacks[column] == stacks[column - 1][:-1]
            stacks[column].append(text or (stacks[column - 1][-1] if is_under_same else ""))
    return [" ".join(dict.fromkeys(filter(None, stack))) for stack in stacks]


def _paired(
    missed: Counter[_Triple], invented: Counter[_Triple]
) -> Iterator[tuple[_Triple | None, _Triple | None]]:
    """Each missed triple with an invented one that differs from it in one part, if there is one."""
    left, spare = list(missed.elements()), list(invented.elements())
    for part in (1, 0, 2):
        alike: dict[tuple[str, ...], list[_Triple]] = {}
        for triple in spare:
            alike.setdefault(triple[:part] + triple[part + 1 :], []).append(triple)
        waiting, left = left, []
        for triple in waiting:
            if partners := alike.get(triple[:part] + triple[part + 1 :]):
                yield triple, partners.pop()
            else:
                left.append(triple)
        spare = [triple for partners in alike.values() for triple in partners]
    yield from ((triple, None) for triple in left)
    yield from ((None, triple) for triple in spare)


def _cause(owed: _Triple | None, given: _Triple | None) -> tuple[str, str]:
    if owed is None or given is None:
        return "invented" if owed is None else "missing", ""
    if owed.value != given.value:
        return "misread", ""
    other = "heading" if owed.heading != given.heading else "label"
    return "structure", f"values are under another {other}"
