"""Small plots in braille dots, with letters and marks laid over them."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from rich.text import Text

_DOTS = ((0x01, 0x02, 0x04, 0x40), (0x08, 0x10, 0x20, 0x80))
_BLOCKS = " ▁▂▃▄▅▆▇█"
MARGIN = 7
"""The columns that a plot's left labels and axis take."""


class Plot:
    """Both coordinates go from 0 to 1, and y upwards. `width` includes the margin."""

    def __init__(self, width: int, height: int) -> None:
        self.columns, self.rows = max(width - MARGIN, 2), max(height, 2)
        self._cells: dict[tuple[int, int], tuple[str, str]] = {}

    def column_of(self, x: float) -> int:
        return self._dot_at(x, 0)[0] // 2

    def line(self, points: Sequence[tuple[float, float]], look: str, every: int = 1) -> None:
        """With `every` above 1 it is dashed."""
        dots = [self._dot_at(*point) for point in points]
        for (x0, y0), (x1, y1) in pairwise([*dots[:1], *dots]):
            steps = max(abs(x1 - x0), abs(y1 - y0), 1)
            for n in range(0, steps + 1, every):
                x, y = round(x0 + (x1 - x0) * n / steps), round(y0 + (y1 - y0) * n / steps)
                before = ord(self._cells.get((x // 2, y // 4), " ")[0]) - 0x2800
                bits = (before if 0 <= before < 256 else 0) | _DOTS[x % 2][y % 4]
                self._cells[x // 2, y // 4] = chr(0x2800 + bits), look

    def mark(self, x: float, y: float, symbol: str, look: str) -> None:
        across, down = self._dot_at(x, y)
        self._cells[across // 2, down // 4] = symbol, look

    def divide(self, x: float, look: str) -> None:
        for row in range(self.rows):
            self._cells[self.column_of(x), row] = "┊", look

    def bar(self, columns: range, y: float, look: str, *, hollow: bool = False) -> None:
        """Even at 0 it leaves a trace, as no bar means no items."""
        eighths = max(round(y * self.rows * 8), 1)
        for up in range(-(-eighths // 8)):
            filled = min(eighths - 8 * up, 8)
            symbol = "░" if hollow and filled > 3 else _BLOCKS[filled]
            self._cells.update({(n, self.rows - 1 - up): (symbol, look) for n in columns})

    def lines(self, low: str, high: str) -> list[Text]:
        lines = []
        for row in range(self.rows):
            label = high if row == 0 else low if row == self.rows - 1 else ""
            line = Text.assemble((f"{label:>{MARGIN - 1}}{'┤' if label else '│'}", "muted"))
            cells = (self._cells.get((n, row), (" ", "")) for n in range(self.columns))
            for look, alike in groupby(cells, lambda cell: cell[1]):
                line.append("".join(symbol for symbol, _ in alike), look or None)
            lines.append(line)
        return lines

    def axis(self, low: str, title: str, high: str) -> Text:
        middle = f" {title} ".center(max(self.columns - len(low) - len(high) - 2, 0), "─")
        return Text(f"{'└':>{MARGIN}}{low} {middle} {high}", "muted")

    def _dot_at(self, x: float, y: float) -> tuple[int, int]:
        x, y = (min(max(value, 0), 1) for value in (x, y))
        return round(x * (2 * self.columns - 1)), round((1 - y) * (4 * self.rows - 1))
