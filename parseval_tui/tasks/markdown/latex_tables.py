"""A LaTeX tabular as rows of cells, whose text is markdown with inline formulas."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from parseval_tui.tasks.markdown.html_tree import span_of
from parseval_tui.tasks.markdown.latex_text import symbol
from parseval_tui.tasks.markdown.tables import MAX_COLSPAN, TableCell

TABULAR = r"(?:tabular[*xy]?|longtable)"
TABULAR_EDGES = re.compile(rf"\\(?:begin|(end))\{{{TABULAR}\}}")

_OPTION = r"(?:\s*\[[^\[\]]{0,40}\])"
_GROUP = r"(?:\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})"
_HEAD = re.compile(
    rf"\\begin\{{(?:tabular[*xy]\}}{_GROUP}?|tabular\}}|longtable\}}){_OPTION}?{_GROUP}?"
)
_COMMENT = re.compile(r"(?m)^[ \t]*%.*|(?<=\\\\)[ \t]*%(?![^\n]{0,999}&).*")
_LAYOUT = re.compile(
    rf"\\(?:(?:top|mid|bottom)rule|addlinespace)\b{_OPTION}?"
    rf"|\\(?:c(?:midrule|line)|hhline|Xhline){_OPTION}?(?:\(\w*\))?{_GROUP}"
    rf"|\\(?:(?:row|cell|text)?color|[vh]space\*?|label|noalign){_OPTION}?{_GROUP}"
    rf"|\\rule{_OPTION}?{_GROUP}{{2}}|\\specialrule{_GROUP}{{3}}"
    r"|\\(?:hline|hdashline|end(?:first)?head|end(?:last)?foot|centering|arraybackslash"
    r"|ragged(?:right|left)|bf(?:series)?|it(?:shape)?|em|tiny|small|(?:script|footnote|normal)size"
    r"|[lL]arge)(?![a-zA-Z])"
)
_STRUCTURE = re.compile(
    r"(?:\\\\|\\tabularnewline\b)\*?(?:\[-?[\d.]+ ?[a-z]{2}\])?|\\(?:begin|end)\b|\\.|[{}&]", re.S
)
_MULTICOLUMN = re.compile(rf"\\multicolumn\s*\{{([^{{}}]*)\}}{_GROUP}")
_MULTIROW = re.compile(
    rf"\\multirow{_OPTION}?\s*\{{\s*(-?)([^{{}}]*)\}}{_OPTION}?(?:\s*[*=]|{_GROUP}){_OPTION}?"
)
_IN_CELL = re.compile(
    r"(?P<math>\$(?:\\.|[^$\\])++\$|\\\((?:(?!\\[()]).)*+\\\))"
    r"|\\text(?P<script>super|sub)script\s*\{(?P<raised>[^{}]*)\}"
    rf"|(?P<braced>[\^_]{_GROUP})"
    rf"|(?P<space>\\\\|~|\\[ ,;]|\\(?:newline|q?quad)\b|{_HEAD.pattern}|\\end\{{{TABULAR}\}})"
    rf"|(?P<style>\\(?:makecell|shortstack|thead){_OPTION}?"
    r"|\\(?:text(?:bf|it|rm|sf|tt|sc|normal)?|emph|underline|mbox)(?![a-zA-Z])|[{}])"
    r"|\\(?P<escaped>[%&#_${}])|(?P<command>\\[a-zA-Z]+)|(?P<dash>---?)",
    re.S,
)


def read_tabular(source: str) -> list[list[TableCell]]:
    """Unlike HTML, LaTeX has a blank cell wherever a \\multirow covers one: those are dropped."""
    head = _HEAD.match(source)
    body = re.sub(rf"\\end\{{{TABULAR}\}}$", "", source[head.end() if head else 0 :])
    rows: list[list[TableCell]] = []
    covered_until: dict[int, int] = {}
    columns: list[list[int]] = []
    for top, sources in enumerate(_split(_LAYOUT.sub("", _COMMENT.sub("", body)))):
        rows.append([])
        columns.append([])
        column = 0
        for cell in map(_cell, sources):
            if cell.rowspan < 0:
                _merge_upward(rows, columns, column, cell)
            elif cell.text or covered_until.get(column, 0) <= top:
                rows[top].append(cell)
                columns[top].append(column)
                if cell.rowspan > 1:
                    stop = min(column + cell.colspan, MAX_COLSPAN)
                    covered_until.update(dict.fromkeys(range(column, stop), top + cell.rowspan))
            column += cell.colspan
    return rows


def _merge_upward(
    rows: list[list[TableCell]], columns: list[list[int]], column: int, cell: TableCell
) -> None:
    """A negative \\multirow stands in the last of its rows and covers the blank cells above."""
    top = len(rows) - 1
    while top > max(len(rows) + cell.rowspan, 0):
        place = bisect_left(columns[top - 1], column)
        is_there = columns[top - 1][place : place + 1] == [column]
        if not is_there or rows[top - 1][place] != TableCell("", cell.colspan):
            break
        top -= 1
        del rows[top][place], columns[top][place]
    place = bisect_left(columns[top], column)
    rows[top].insert(place, cell._replace(rowspan=len(rows) - top))
    columns[top].insert(place, column)


def _split(body: str) -> Iterator[list[str]]:
    cells: list[str] = []
    depth = start = 0
    for found in _STRUCTURE.finditer(body):
        mark = found[0]
        if mark in ("{", "\\begin"):
            depth += 1
        elif mark in ("}", "\\end"):
            depth = max(depth - 1, 0)
        elif not depth and mark.startswith(("&", "\\\\", "\\tabularnewline")):
            cells.append(body[start : found.start()])
            start = found.end()
            if mark != "&":
                yield cells
                cells = []
    if cells or body[start:].strip():
        yield [*cells, body[start:]]


def _cell(source: str) -> TableCell:
    colspan = rowspan = 1
    if "\\multi" in source:
        if wide := _MULTICOLUMN.search(source):
            colspan = max(span_of(wide[1]), 1)
            source = source.replace(wide[0], "", 1)
        if tall := _MULTIROW.search(source):
            rowspan = max(span_of(tall[2]), 1) * (-1 if tall[1] else 1)
            source = source.replace(tall[0], "", 1)
    return TableCell(" ".join(_IN_CELL.sub(_as_markdown, source).split()), colspan, rowspan)


def _as_markdown(found: re.Match[str]) -> str:
    if found["script"]:
        tag = found["script"][:3]
        return f"<{tag}>{found['raised']}</{tag}>"
    if found["braced"]:
        return f"${found[0]}$"
    if found["command"]:
        return symbol(found[0]) or found[0]
    if found["dash"]:
        return "–" if found[0] == "--" else "—"
    if found["space"]:
        return " "
    return "" if found["style"] else found["escaped"] or found[0]
