"""Markdown split into pieces as OmniDocBench splits a prediction."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from parseval_tui.tasks.markdown.latex_tables import read_tabular
from parseval_tui.tasks.markdown.limits import (
    MAX_BLOCKS,
    MAX_TABLE_CELLS,
    MAX_TABLES,
    PageSide,
    check_size,
)
from parseval_tui.tasks.markdown.omnidocbench.normalise import INLINE_MATH
from parseval_tui.tasks.markdown.scanning import Scanner, admit, delimited, outermost
from parseval_tui.tasks.markdown.tables import as_html
from parseval_tui.textio import splice

_MATH = {"$$": "$$", "\\[": "\\]", **INLINE_MATH}
_HTML_TABLE_EDGES = re.compile(r"<table[^<>]*>|(</table>)")
_TABULAR_EDGES = re.compile(r"\\(?:begin|(end))\{tabular\}")
_ARRAY = re.compile(r"\\begin\{array\}\{([^}]{0,200})\}")
_WRAPPERS = re.compile(r"\\(?:title\s*|text\s*|section\*?)\{")


class Piece(NamedTuple):
    kind: Literal["text", "formula", "inline", "table"]
    """An inline formula is a second copy: the text around it keeps the first."""
    content: str
    position: int


def split_page(markdown: str, side: PageSide) -> list[Piece]:
    """The pieces by position. Each is blanked out once taken, so that offsets hold."""
    text = _tidy(admit(markdown, side))
    check_size(side, text.count("|") + text.count("&"), 2 * MAX_TABLE_CELLS, "cell separators")
    pieces: list[Piece] = []
    text = _take_latex_tables(text, pieces)
    text = _take_tables(text, outermost(text, _HTML_TABLE_EDGES), pieces)
    text = _take_formulas(text, pieces)
    if (converted := pipe_tables_to_html(text)) != text:
        found = delimited(converted, {"<table": "</table>"})
        text = _take_tables(converted, [(span.start, span.end) for span in found], pieces)
    pieces += _paragraphs(_unwrap(_take_code(text, pieces)))
    check_size(side, len(pieces), MAX_BLOCKS[side], "blocks")
    check_size(side, sum(piece.kind == "table" for piece in pieces), MAX_TABLES, "tables")
    return sorted(pieces, key=lambda piece: piece.position)


def array_rows(latex: str) -> list[tuple[int, str]] | None:
    """The rows of a one-column array, each with its offset. None for any other formula."""
    array = _ARRAY.search(latex)
    if not array or (end := latex.find("\\end{array}", array.end())) < 0:
        return None
    if re.sub(r"[\s|]", "", array[1]) not in ("l", "c", "r"):
        return None
    rows, offset = [], array.end()
    for row in latex[offset:end].split("\\\\"):
        if row.strip():
            rows.append((offset + len(row) - len(row.lstrip()), f"\\[{row.strip()}\\]"))
        offset += len(row) + 2
    return rows


def _tidy(text: str) -> str:
    text = splice(text, _images(text))
    for language in ("markdown", "html", "latex"):
        text = re.sub(rf"(?m)^```{language}\n?", "", text)
    text = re.sub(r"(?m)```\n?$", "", text)
    text = re.sub(" {5,}", "    ", re.sub("_{5,}", "____", text))
    return re.sub("</?(?:html|body)>", "", text)


def _images(text: str) -> Iterator[tuple[int, int, str]]:
    finder = Scanner(text)
    position = 0
    while (start := finder.find("![", position)) < len(text):
        close = finder.find(")", min(finder.find("](", start), len(text)))
        position = finder.find("\n", start)
        if close < position:
            position = close + 1
            yield start, position, ""


def _blank(text: str, spans: Iterable[tuple[int, int]]) -> str:
    return splice(text, [(start, end, " " * (end - start)) for start, end in spans])


def _take_latex_tables(text: str, pieces: list[Piece]) -> str:
    if "\\begin{tab" not in text:
        return text
    tabulars = outermost(text, _TABULAR_EDGES)
    for start, end in tabulars:
        pieces.append(Piece("table", as_html(read_tabular(text[start:end])), start))
    text = _blank(text, tabulars)
    floats = delimited(text, {"\\begin{table}": "\\end{table}"})
    return _blank(text, [(span.start, span.end) for span in floats])


def _take_tables(text: str, spans: list[tuple[int, int]], pieces: list[Piece]) -> str:
    pieces += [Piece("table", text[start:end], start) for start, end in spans]
    return _blank(text, spans)


def _take_formulas(text: str, pieces: list[Piece]) -> str:
    displayed = []
    for span in delimited(text, _MATH):
        latex = span.inner.replace("\n", " ")
        holds_inline = span.opener == "\\[" and any(delimited(latex, INLINE_MATH))
        inline = span.opener in INLINE_MATH or holds_inline or not latex
        pieces.append(Piece("inline" if inline else "formula", f"\\[{latex}\\]", span.start))
        if not inline:
            displayed.append((span.start, span.end))
    return _blank(text, displayed)


def _take_code(text: str, pieces: list[Piece]) -> str:
    finder = Scanner(text)
    spans = [(0, 0)]
    for fence in re.finditer(r"```\w+\n", text):
        close = finder.find("```", fence.end())
        if fence.start() >= spans[-1][1] and close < len(text):
            pieces.append(Piece("text", text[fence.end() : close].strip(), fence.start()))
            spans.append((fence.start(), close + 3))
    return _blank(text, spans)


def _unwrap(text: str) -> str:
    finder = Scanner(text)
    changes = [(0, 0, "")]
    for wrapper in _WRAPPERS.finditer(text):
        close = finder.find("}", wrapper.end())
        if wrapper.start() >= changes[-1][1] and close < len(text):
            changes.append((wrapper.start(), close + 1, text[wrapper.end() : close].strip()))
    return splice(text, changes)


def _paragraphs(text: str) -> Iterator[Piece]:
    position = 0
    for paragraph in text.split("\n\n" if "\n\n" in text else "\n"):
        content = "\n".join(filter(None, map(str.strip, paragraph.split("\n"))))
        if content.startswith("<table") and content.endswith("</table>"):
            yield Piece("table", content, position)
        elif content.startswith("$") and content.endswith("$"):
            if content.replace("$", "").strip():
                yield Piece("formula", content, position)
        elif content:
            yield Piece("text", content, position)
        # The reference leaves the separators out of this sum, so text drifts ahead of formulas.
        position += len(paragraph)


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
            if position:
                lines.append(_table(table))
            lines += above[:-1]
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
