"""A table as a grid, with merged cells and the wrong ones marked."""

from rich.text import Text

from parseval_tui.tasks.page_detail import Grid, GridCell
from parseval_tui.tui.drawing.text import fitted, plain, shared_out, widest, wrapped

_MOST_ROWS = 300
_LEAST_COLUMN = 4


def natural_width(grid: Grid) -> int:
    needs = _needs(grid)
    return sum(needs) + len(needs) + 1


def grid_lines(grid: Grid, width: int, look: str) -> list[Text]:
    """Columns that have no room go into further grids below. `look` marks the wrong cells."""
    needs, lines = _needs(grid), []
    at_once = max((width - 1) // (_LEAST_COLUMN + 1), 1)
    for first in range(0, len(needs), at_once):
        some = needs[first : first + at_once]
        widths = dict(enumerate(shared_out(some, width - len(some) - 1), first))
        lines.append(_edge("┌┬┐", widths))
        for row in grid.rows[:_MOST_ROWS]:
            lines += _row(row, widths, look)
        lines.append(_edge("└┴┘", widths))
    if len(grid.rows) > _MOST_ROWS:
        lines.append(plain(f"… and {len(grid.rows) - _MOST_ROWS:,} more rows", "muted"))
    return lines


def _needs(grid: Grid) -> list[int]:
    needs: dict[int, int] = {}
    for row in grid.rows[:_MOST_ROWS]:
        for cell in row:
            each = -(-widest([cell.text], 1) // cell.colspan)
            for column in range(cell.column, min(cell.column + cell.colspan, 100)):
                needs[column] = max(needs.get(column, 1), each)
    return [needs.get(column, 1) for column in range(max(needs, default=-1) + 1)]


def _edge(corners: str, widths: dict[int, int]) -> Text:
    middle = corners[1].join("─" * width for width in widths.values())
    return Text(corners[0] + middle + corners[2], "faint")


def _row(row: tuple[GridCell, ...], widths: dict[int, int], look: str) -> list[Text]:
    """A wrong cell is wrapped, so that it can be read whole. Others are cut."""
    starting = {cell.column: cell for cell in row}
    boxes: list[tuple[list[Text], int]] = []
    column = min(widths)
    while column in widths:
        cell = starting.get(column) or GridCell("", 0, column)
        spanned = [widths[n] for n in widths if column <= n < column + cell.colspan]
        room = sum(spanned) + len(spanned) - 1
        text = plain(cell.text[:500])
        if cell.wrong:
            text = Text.assemble((text.plain or "∅", look))
        boxes.append((wrapped(text, room)[:6] if cell.wrong else [text], room))
        column += len(spanned)
    lines = []
    for y in range(max(len(texts) for texts, _ in boxes)):
        line = Text.assemble(("│", "faint"))
        for texts, room in boxes:
            line.append(fitted(texts[y] if y < len(texts) else "", room)).append("│", "faint")
        lines.append(line)
    return lines
