"""A table as rows of cells, whatever it was written in, and its grid for review."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape
from typing import NamedTuple, TypeAlias

from rapidfuzz.distance import Levenshtein

from parseval_tui.tasks.markdown.teds import Node, TableTree
from parseval_tui.tasks.page_detail import Grid, GridCell, TablePair

MAX_COLSPAN = 1000
"""HTML's own limit."""


class TableCell(NamedTuple):
    text: str
    colspan: int = 1
    rowspan: int = 1


Rows: TypeAlias = Sequence[Sequence[TableCell]]


def as_tree(rows: Rows) -> TableTree:
    nodes: list[Node] = []
    for row in rows:
        first = len(nodes)
        nodes += [Node("td", first + place, *cell) for place, cell in enumerate(row)]
        nodes.append(Node("tr", first))
    return TableTree((*nodes, Node("table", 0)), len(nodes))


def tree_rows(tree: TableTree) -> Rows:
    rows: list[list[TableCell]] = [[]]
    for node in tree.nodes:
        if node.tag == "td":
            rows[-1].append(TableCell("".join(node.content), node.colspan, node.rowspan))
        elif node.tag == "tr":
            rows.append([])
    return rows if rows[-1] else rows[:-1]


def as_html(rows: Rows) -> str:
    def element(cell: TableCell) -> str:
        spans = {"colspan": cell.colspan, "rowspan": cell.rowspan}
        attributes = "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)
        return f"<td{attributes}>{escape(cell.text, quote=False)}</td>"

    return f"<table>{''.join('<tr>' + ''.join(map(element, r)) + '</tr>' for r in rows)}</table>"


def as_grid(raw: str, rows: Rows) -> Grid:
    """Give each cell its row and column. Spans are cut to what can be drawn."""
    free_from: dict[int, int] = {}
    placed = []
    for top, row in enumerate(rows):
        cells, column = [], 0
        for cell in row:
            while free_from.get(column, 0) > top:
                column += 1
            colspan = max(1, min(cell.colspan, MAX_COLSPAN - column))
            rowspan = max(1, min(cell.rowspan, len(rows) - top))
            cells.append(GridCell(cell.text, top, column, rowspan, colspan))
            if rowspan > 1 and column < MAX_COLSPAN:
                free_from.update(dict.fromkeys(range(column, column + colspan), top + rowspan))
            column += colspan
        placed.append(tuple(cells))
    return Grid(raw, tuple(placed))


def mark_wrong_cells(pair: TablePair) -> TablePair:
    """Mark the cells that have no equal at their place on the other side."""
    if pair.score == pair.teds == 1:
        return pair
    gold, output = _cell_keys(pair.gold), _cell_keys(pair.output)
    right_gold: set[int] = set()
    right_output: set[int] = set()
    for block in Levenshtein.opcodes(gold, output).as_matching_blocks():
        right_gold.update(range(block.a, block.a + block.size))
        right_output.update(range(block.b, block.b + block.size))
    return replace(
        pair, gold=_marked(pair.gold, right_gold), output=_marked(pair.output, right_output)
    )


def _cell_keys(grid: Grid | None) -> list[str]:
    """A key for each cell, and an empty one at each row's end."""
    return [
        key
        for row in (grid.rows if grid else ())
        for key in (*(f"{cell.colspan} {cell.rowspan} {cell.text}" for cell in row), "")
    ]


def _marked(grid: Grid | None, right: set[int]) -> Grid | None:
    if grid is None:
        return None
    rows, start = [], 0
    for row in grid.rows:
        rows.append(tuple(replace(c, wrong=i not in right) for i, c in enumerate(row, start)))
        start += len(row) + 1
    return Grid(grid.raw, tuple(rows))


def inside_pipes(pieces: list[str]) -> list[str]:
    """Of a line that was cut at its pipes: without the empty pieces outside the outer ones."""
    start = 0 if pieces[0] else 1
    return pieces[start:] if pieces[-1] else pieces[start:-1]
