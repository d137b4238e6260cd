"""Values, lists and tables, fitted to lines of text."""

from collections.abc import Sequence
from itertools import takewhile

from rich.cells import cell_len

from parseval_tui.jsonio import Json, dumps
from parseval_tui.textio import visible

NOTHING = "(nothing)"


def brief(value: Json, most: int = 60) -> str:
    """A value short enough for a table."""
    if value is None:
        return NOTHING
    text = value if isinstance(value, str) else dumps(value)
    return text if len(text) <= most else f"{text[: most - 1]}…"


def around_difference(gold: str | None, output: str | None, most: int) -> list[str | None]:
    """Both, cut to a length. Cut only at their ends, two long values could look the same."""
    pairs = zip(gold or "", output or "", strict=False)
    same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    fits = max(len(gold or ""), len(output or "")) <= most
    start = 0 if fits or same < most * 3 // 4 else same - most // 4
    lead = "…" if start else ""
    return [text and brief(lead + text[start:], most) for text in (gold, output)]


def paragraphs(sections: Sequence[Sequence[str]]) -> list[str]:
    """Their lines, safe to print, with a blank one between those that have any."""
    return [visible(line) for section in sections if section for line in ("", *section)][1:]


def aligned(rows: Sequence[Sequence[str]], sides: str) -> list[str]:
    """`sides` has `<` or `>` for each column. Nothing is cut, so nothing is lost in a log."""
    cells = [[visible(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        padded = [
            cell + " " * gap if side == "<" else " " * gap + cell
            for cell, width, side in zip(row, widths, sides, strict=True)
            if width
            for gap in [width - cell_len(cell)]
        ]
        lines.append("  ".join(padded).rstrip())
    return lines
