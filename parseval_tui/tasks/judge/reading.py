"""An output as a reader sees it, read once for all the checks against the page's own text."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from parseval_tui.tasks.markdown.strict.blocks import Block, read_blocks
from parseval_tui.tasks.markdown.tables import Rows, as_grid


class PlainOutput(NamedTuple):
    blocks: Sequence[Block]
    rows: Sequence[Sequence[str]]
    """Each table row as its cells, and each line of text as a row of one."""


@lru_cache(maxsize=4)
def read_output(markdown: str) -> PlainOutput:
    """Raises `PageTooLarge`."""
    blocks = read_blocks(markdown, "output")
    rows: list[Sequence[str]] = []
    for block in blocks:
        if block.kind == "table":
            rows += _table_rows(block.rows)
        else:
            rows += ((line,) for line in (block.mark + block.text).split("\n"))
    return PlainOutput(blocks, rows)


def _table_rows(rows: Rows) -> list[list[str]]:
    """A cell that spans rows is in each of them."""
    if all(cell.rowspan == 1 for row in rows for cell in row):
        return [[cell.text.replace("\n", " ") for cell in row] for row in rows]
    placed: list[list[tuple[int, str]]] = [[] for _ in rows]
    for cell in (cell for row in as_grid("", rows).rows for cell in row):
        for row in placed[cell.row : cell.row + min(cell.rowspan, 50)]:
            row.append((cell.column, cell.text.replace("\n", " ")))
    return [[text for _, text in sorted(row)] for row in placed]
