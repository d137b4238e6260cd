"""HTML and pipe tables as rows of cells whose text is still markdown."""

import re
from typing import NamedTuple

from parseval_tui.tasks.markdown.html_tree import spans
from parseval_tui.tasks.markdown.limits import MAX_TABLE_CELLS, PageSide, check_size
from parseval_tui.tasks.markdown.strict.inline import DOLLAR_MATH
from parseval_tui.tasks.markdown.tables import TableCell, inside_pipes

PIPE_RULE = r"[ \t]*+(?=[^|\n]*+\|)\|?+(?:[ \t]*+:?-++:?[ \t]*+(?:\||$))++[ \t]*+$"

_PIPE_RULE = re.compile(PIPE_RULE, re.M)
_PIPE = re.compile(r"(?<!\\)\|")
_TABLE_TAG = re.compile(
    r"<!--(?:(?!<!--|-->).)*+-->"
    r"|<(/?)(table|thead|tbody|tfoot|tr|td|th|caption|colgroup|col)(?=[\s/>])([^<>]*+)>",
    re.I | re.S,
)


class SourceTable(NamedTuple):
    rows: list[list[TableCell]]
    end: int
    outside: str = ""
    """A caption, and any text that stands in the table but in no cell."""


def read_html_table(text: str, start: int) -> SourceTable:
    """A table inside a cell is that cell's text. An unclosed table ends after its last tag."""
    rows: list[list[TableCell]] = []
    outside: list[str] = []
    cell: tuple[int, int] | None = None
    row_open = False
    position, depth = start, 0
    for tag in _TABLE_TAG.finditer(text, start):
        if not tag[2]:
            continue
        name, closing = tag[2].lower(), bool(tag[1])
        if name == "table" and not closing and position > start and cell is None:
            break
        if name == "table" and position > start and (depth or not closing):
            depth += -1 if closing else 1
            continue
        if depth:
            continue
        if cell is None:
            outside.append(text[position : tag.start()])
        else:
            rows[-1].append(TableCell(text[position : tag.start()], *cell))
        position = tag.end()
        cell = spans(tag[3]) if name in ("td", "th") and not closing else None
        row_open = row_open and name in ("td", "th")
        if not row_open and not closing and name in ("tr", "td", "th"):
            rows.append([])
            row_open = True
        if name == "table" and closing:
            break
    if cell is not None:
        stop = len(text) if depth else text.find("\n\n", position)
        stop = len(text) if stop < 0 else stop
        rows[-1].append(TableCell(text[position:stop], *cell))
        position = stop
    return SourceTable(rows, position, " ".join(outside).strip())


def read_pipe_table(text: str, start: int, side: PageSide) -> SourceTable:
    """Short rows are filled up, as in GitHub's markdown. Unlike there, long ones are kept whole."""
    lines: list[str] = []
    position = start
    while position < len(text):
        stop = text.find("\n", position)
        stop = len(text) if stop < 0 else stop
        line = text[position:stop].strip()
        if len(lines) > 1 and not _continues(lines[0], line, text, stop + 1):
            break
        lines.append(line)
        position = stop + 1
    width = len(_split_row(lines.pop(1), 0))
    check_size(side, width * len(lines), MAX_TABLE_CELLS, "table cells")
    rows = [_split_row(line, width) for line in lines]
    padded = [[TableCell(cell) for cell in row + [""] * (width - len(row))] for row in rows]
    return SourceTable(padded, min(position, len(text)))


def _continues(header: str, line: str, text: str, next_line: int) -> bool:
    if not _PIPE.search(line):
        return False
    # A row of dashes under a row is a new table's rule only if it is written as one.
    rule = _PIPE_RULE.match(text, next_line)
    if rule and "---" in rule[0]:
        return False
    return line.startswith("|") or line.endswith("|") or line.count("|") >= header.count("|") - 2


def _split_row(line: str, width: int) -> list[str]:
    cuts = [pipe.start() for pipe in _PIPE.finditer(line)]
    cells = _cut(line, cuts)
    if len(cells) > width and "$" in line:
        # The surplus may be the bars of a formula such as $|x|$.
        in_math = {i for math in DOLLAR_MATH.finditer(line) for i in range(*math.span())}
        mended = _cut(line, [cut for cut in cuts if cut not in in_math])
        cells = mended if len(mended) == width else cells
    return [cell.replace("\\|", "|") for cell in cells]


def _cut(line: str, cuts: list[int]) -> list[str]:
    cells = [line[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(line)], strict=True)]
    return inside_pipes(cells)
