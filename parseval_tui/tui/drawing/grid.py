"""A table as a grid, with merged cells and the wrong ones marked."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import TypeAlias

from rich.text import Text

from parseval_tui.tasks.page_detail import Grid, GridCell
from parseval_tui.tui.drawing.diff import shown
from parseval_tui.tui.drawing.text import TextBlock, fitted, plain, shared_out, widest, wrapped

MOST_COLUMNS = 100
_MOST_ROWS = 300
_LEAST_FOLDED = 3
_LONGEST_WORD = 14
"""Up to this, no word or figure is broken to make room for another column."""

Widths: TypeAlias = dict[int, int]
Row: TypeAlias = Sequence[GridCell]


def natural_width(grid: Grid) -> int:
    needs = _needs(grid, str.splitlines)
    return sum(needs) + len(needs) + 1


def grid_lines(grid: Grid, width: int, look: str) -> list[Text]:
    """`look` marks the wrong cells, which are wrapped. Others are cut, or folded away."""

    def box(cell: GridCell, room: int) -> list[Text]:
        text = plain(cell.text[:500])
        return wrapped(Text.assemble((text.plain or "∅", look)), room)[:6] if cell.wrong else [text]

    rows, lines = grid.rows[:_MOST_ROWS], []
    wrong = {cell.column for row in rows for cell in row if cell.wrong}
    faulty = (n for n, row in enumerate(rows) if any(cell.wrong for cell in row))
    near = {0, *(n + step for n in faulty for step in (-1, 0, 1))}
    # The first column is in each part, so only the others say which part has the error.
    for widths in sorted(_parts(grid, width), key=lambda part: wrong.isdisjoint([*part][1:])):
        lines.append(_edge("┌┬┐", widths))
        for is_shown, run in groupby(enumerate(rows), lambda entry: entry[0] in near):
            some = [row for _, row in run]
            if is_shown or len(some) < _LEAST_FOLDED or not wrong:
                lines += [line for row in some for line in _row(row, widths, box)]
            else:
                lines.append(plain(f"┊ {len(some):,} rows are the same", "muted"))
        lines.append(_edge("└┴┘", widths))
    if len(grid.rows) > _MOST_ROWS:
        lines.append(plain(f"… and {len(grid.rows) - _MOST_ROWS:,} more rows", "muted"))
    return lines


def whole_grid_blocks(
    grid: Grid, width: int, stressed: re.Pattern[str], opening: re.Pattern[str]
) -> Iterator[TextBlock]:
    """A block a row, with nothing cut. The first row stays in view above the others."""

    def box(cell: GridCell, room: int) -> list[Text]:
        text = Text(shown(cell.text, lines=True))
        text.highlight_regex(stressed, "figure")
        return wrapped(text, room)

    for widths in _parts(grid, width):
        heading = _row(grid.rows[0], widths, box)
        for n, row in enumerate(grid.rows):
            is_opening = any(cell.column in widths and opening.search(cell.text) for cell in row)
            if n:
                yield TextBlock(_row(row, widths, box), heading=heading, is_opening=is_opening)
            else:
                lines = [_edge("┌┬┐", widths), *heading, _edge("├┼┤", widths)]
                yield TextBlock(lines, is_opening=is_opening)
        yield TextBlock([_edge("└┴┘", widths)])


def _parts(grid: Grid, width: int) -> list[Widths]:
    """Columns that have no room go into further grids, each led by the first column."""
    needs = _needs(grid, str.splitlines)
    most = min(_LONGEST_WORD, max((width - 3) // 2, 1))
    least = [min(word, most) for word in _needs(grid, str.split)]
    groups = [[0]] if needs else []
    for column in range(1, len(needs)):
        if len(groups[-1]) > 1 and sum(least[n] + 1 for n in (*groups[-1], column)) >= width:
            groups.append([0])
        groups[-1].append(column)
    parts = []
    for group in groups:
        spare = max(width - 1 - sum(least[n] + 1 for n in group), 0)
        # Counted from 1, which is the least that `shared_out` gives.
        more = shared_out([needs[n] - least[n] + 1 for n in group], spare + len(group))
        parts.append({n: least[n] + each - 1 for n, each in zip(group, more, strict=True)})
    return parts


def _needs(grid: Grid, split: Callable[[str], list[str]]) -> list[int]:
    """For each column, the width of its widest piece."""
    needs: dict[int, int] = {}
    for row in grid.rows:
        for cell in row:
            each = -(-widest(split(cell.text[:500]), 1) // cell.colspan)
            for column in range(cell.column, min(cell.column + cell.colspan, MOST_COLUMNS)):
                needs[column] = max(needs.get(column, 1), each)
    return [needs.get(column, 1) for column in range(max(needs, default=-1) + 1)]


def _edge(corners: str, widths: Widths) -> Text:
    middle = corners[1].join("─" * width for width in widths.values())
    return Text(corners[0] + middle + corners[2], "faint")


def _row(row: Row, widths: Widths, box: Callable[[GridCell, int], list[Text]]) -> list[Text]:
    boxes: list[tuple[list[Text], int]] = []
    columns = list(widths)
    while columns:
        first = columns[0]
        covering = (cell for cell in row if cell.column <= first < cell.column + cell.colspan)
        cell = next(covering, None) or GridCell("", 0, first)
        spanned = [widths[n] for n in columns if n < cell.column + cell.colspan]
        room = sum(spanned) + len(spanned) - 1
        boxes.append((box(cell, room), room))
        del columns[: len(spanned)]
    lines = []
    for y in range(max(len(texts) for texts, _ in boxes)):
        line = Text.assemble(("│", "faint"))
        for texts, room in boxes:
            text = texts[y].copy() if y < len(texts) else Text()
            text.rstrip()
            line.append(fitted(text, room)).append("│", "faint")
        lines.append(line)
    return lines
