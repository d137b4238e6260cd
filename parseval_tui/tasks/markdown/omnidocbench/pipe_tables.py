"""Pipe tables as OmniDocBench reads them.

A row runs from any pipe to the next pipe that ends a line. What stands before it on its line is
lost, as are the line above a table and every cell that holds a colon.
"""

from parseval_tui.tasks.markdown.scanning import delimited, splice


def pipe_tables_to_html(text: str) -> str:
    """The text with each pipe table as HTML, laid out as the reference does: offsets matter."""
    rows = list(delimited(f"{text}\n", {"|": "|\n"}))
    if len(rows) < 2:
        return text
    lines: list[str] = []
    table: list[str] = []
    position = 0
    for row in rows:
        gap = text[position : row.start] if position else f"\n{text[: row.start]}"
        *above, lead = gap.split("\n")
        if above:
            lines += [_table(table)] * bool(position) + above[:-1]
            table = []
        if not _is_separator(lead):
            table += _html_rows(f"|{row.inner}|")
        position = row.end
    return "\n".join([*lines, _table(table), *f"{text}\n"[position:].split("\n")[:-1]])


def _is_separator(text: str) -> bool:
    return ":" in text or "---" in text


def _html_rows(source: str) -> list[str]:
    first, *rest = source.split("\n")
    lines = []
    for row in (first, *rest[1:]):
        cells = [cell.strip() for cell in row.split("|")[1:-1] if not _is_separator(cell)]
        lines += ["    <tr>", *map(_html_cell, cells), "    </tr>"]
    return lines if len(lines) > 2 else []


def _html_cell(text: str) -> str:
    if "<!--" in text:
        text = splice(text, [(c.start, c.end, "") for c in delimited(text, {"<!--": "-->"})])
    return f'      <td colspan="1" rowspan="1">{text}</td>'


def _table(lines: list[str]) -> str:
    return '\n\n<table border="1" >\n' + "\n".join(lines) + "\n</table>\n\n"
