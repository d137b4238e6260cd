"""A page of markdown as text blocks, display formulas and tables, in the order written."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from parseval_tui.model import Box
from parseval_tui.tasks.markdown.annotations import Annotation
from parseval_tui.tasks.markdown.latex_tables import TABULAR, TABULAR_EDGES, read_tabular
from parseval_tui.tasks.markdown.limits import (
    MAX_BLOCKS,
    MAX_TABLE_CELLS,
    MAX_TABLES,
    PageSide,
    check_size,
)
from parseval_tui.tasks.markdown.scanning import Scanner, admit
from parseval_tui.tasks.markdown.strict.characters import fold
from parseval_tui.tasks.markdown.strict.formula import as_text, formula_rows
from parseval_tui.tasks.markdown.strict.inline import ATTRIBUTES, dollar_math, is_prose, plain_text
from parseval_tui.tasks.markdown.strict.mathml import math_to_latex
from parseval_tui.tasks.markdown.strict.paragraphs import paragraphs
from parseval_tui.tasks.markdown.strict.table_syntax import (
    PIPE_RULE,
    read_html_table,
    read_pipe_table,
)
from parseval_tui.tasks.markdown.tables import MAX_COLSPAN, Rows, TableCell

_DISPLAYS = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath)\*?"
_MAY_START = re.compile(r"[`~|<\\$]")
_START = re.compile(
    r"^[ \t]*+(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?P<language>[\w+#-]*+)[ \t]*+$"
    rf"|(?P<pipes>^(?=[^\n|]*+\|[^\n]*+\n{PIPE_RULE}))"
    r"|(?=[<\\$`])(?:(?P<html>(?i:<table(?=[\s>])[^<>]*+>))"
    r"|<math\b(?=[^<>]*display=.?block)(?P<math>[^<>]*+)>"
    rf"|(?P<tabular>\\begin\{{{TABULAR}\}})|\\begin\{{(?P<environment>{_DISPLAYS})\}}"
    rf"|<(?P<unseen>(?i:head|style|script)){ATTRIBUTES}>|(?P<meta><(?i:meta)(?=\s){ATTRIBUTES}>)"
    r"|(?P<comment><!--)|(?P<display>\$\$|\\\[)|(?P<dollar>\$)|\\[\\$]|`[^`\n]++`)",
    re.M,
)
_WRAPPER = re.compile(
    r"(`{3,}|~{3,})[ \t]*+(|markdown|md|gfm|html|latex|te?xt|plaintext)\s*?\n", re.I
)
_LABEL = re.compile(
    r"\\tag\*?\s*\{([^{}]*)\}|(?:\\eqno|\\q?quad)\s*+(?:\\text\s*\{\s*)?\((\d[\w.-]*)\)\}?\s*$"
)


@dataclass(frozen=True, slots=True)
class Block:
    kind: Literal["text", "formula", "table"]
    raw: str
    text: str = ""
    """What a reader sees of a text block or formula."""
    mark: str = ""
    """The heading or list mark that was taken off."""
    tokens: tuple[str, ...] = ()
    rows: Rows = ()
    box: Box | None = None


def read_blocks(markdown: str, side: PageSide) -> list[Block]:
    return _Reader(_unfenced(admit(markdown, side)), side).read()


def annotated_blocks(annotations: Iterable[Annotation]) -> list[Block]:
    return [
        replace(block, box=annotation.box)
        for annotation in annotations
        for block in read_blocks(annotation.markdown, "gold")
    ]


def formula_blocks(raw: str, latex: str) -> list[Block]:
    """A block for each line. An equation's number is text, as it is when set beside it."""
    labels = [f"({(tag or number).strip('() ')})" for tag, number in _LABEL.findall(latex)]
    rows = formula_rows(_LABEL.sub("", latex))
    blocks = [Block("formula", raw, as_text(row), tokens=row) for row in rows]
    return blocks + [Block("text", label, plain_text(label)) for label in labels]


def _unfenced(text: str) -> str:
    """Without a code fence around the whole page, closed or not."""
    for _ in range(3):
        text = text.strip()
        opening = _WRAPPER.match(text)
        if not opening:
            break
        inner = text[opening.end() :]
        if inner.endswith(opening[1]):
            text = inner.rstrip(opening[1][0])
        elif opening[1] not in inner:
            text = inner
    return text


class _Reader:
    """Scans once from left to right. Each `_take` method gives the place to go on from."""

    def __init__(self, text: str, side: PageSide) -> None:
        self._text = text
        self._side = side
        self._finder = Scanner(text)
        self._blocks: list[Block] = []
        self._prose: list[str] = []
        self._taken = 0
        self._tables = self._cells = 0

    def read(self) -> list[Block]:
        position = 0 if _MAY_START.search(self._text) else len(self._text)
        while found := _START.search(self._text, position):
            position = self._take(found)
        self._add(len(self._text), len(self._text), [])
        return self._blocks

    def _take(self, found: re.Match[str]) -> int:
        start = found.start()
        if found["fence"]:
            return self._take_fence(found)
        if found["pipes"] is not None or found["html"]:
            if found["html"]:
                table = read_html_table(self._text, start)
            else:
                table = read_pipe_table(self._text, start, self._side)
            blocks = self._paragraphs(table.outside) + self._table(start, table.end, table.rows)
            return self._add(start, table.end, blocks)
        if found["tabular"]:
            return self._take_tabular(start)
        if found["comment"] or found["unseen"] or found["meta"]:
            return self._take_unseen(found)
        if found["dollar"]:
            math = dollar_math(self._text, start)
            return math.end() if math and "\n" not in math[1] else found.end()
        if found["display"] or found["environment"] or found["math"] is not None:
            return self._take_formula(found)
        return found.end()

    def _take_unseen(self, found: re.Match[str]) -> int:
        """One that is never closed is text."""
        if found["meta"]:
            return self._skip(*found.span())
        closer = "-->" if found["comment"] else f"</{found['unseen']}>"
        close = self._finder.find(closer, found.end())
        if close == len(self._text):
            return found.end()
        return self._skip(found.start(), close + len(closer))

    def _skip(self, start: int, end: int) -> int:
        self._prose.append(self._text[self._taken : start])
        self._taken = end
        return end

    def _add(self, start: int, end: int, blocks: list[Block]) -> int:
        self._skip(start, end)
        self._blocks += self._paragraphs("".join(self._prose)) + blocks
        self._prose = []
        check_size(self._side, len(self._blocks), MAX_BLOCKS[self._side], "blocks")
        return end

    def _paragraphs(self, text: str) -> list[Block]:
        found = list(paragraphs(text))
        check_size(self._side, len(found), MAX_BLOCKS[self._side], "blocks")
        blocks = (Block("text", p.raw, plain_text(p.body), p.mark) for p in found)
        return [block for block in blocks if block.text]

    def _take_fence(self, found: re.Match[str]) -> int:
        fence, language = found["fence"], found["language"].lower()
        closing = re.compile(rf"^[ \t]*+{fence[0]}{{{len(fence)},}}+[ \t]*+$|\Z", re.M)
        close = closing.search(self._text, found.end()) if len(fence) < 99 else None
        if close is None or not (close[0] or language):
            # A stray fence opens no code.
            self._prose.append(self._text[self._taken : found.start()] + "\n")
            self._taken = found.end()
            return found.end()
        raw = self._text[found.start() : close.end()]
        code = self._text[found.end() : close.start()]
        holds_markup = language in ("html", "latex", "tex", "") and _holds_block(code)
        if language == "math":
            blocks = formula_blocks(raw, code)
        elif (language in ("markdown", "md") or holds_markup) and not re.search("```|~~~", code):
            blocks = _Reader(code, self._side).read()
            self._count_tables([block.rows for block in blocks if block.rows])
        else:
            blocks = [Block("text", raw, text)] if (text := fold(code)) else []
        return self._add(found.start(), close.end(), blocks)

    def _take_formula(self, found: re.Match[str]) -> int:
        text, start = self._text, found.start()
        closer = {"$$": "$$", "\\[": "\\]"}.get(found["display"], "</math>")
        if found["environment"]:
            closer = f"\\end{{{found['environment']}}}"
        close = self._finder.find(closer, found.end())
        reopened = closer != "$$" and self._finder.find(found[0][:6], found.end()) < close
        if close == len(text) or (reopened and closer == "</math>"):
            return found.end()
        end = close + len(closer)
        if found["display"] and not self._is_display(found, close):
            return found.end()
        raw, latex = text[start:end], text[found.end() : close]
        if found["math"] is not None:
            latex = math_to_latex(found["math"], latex)
        return self._add(start, end, formula_blocks(raw, raw if found["environment"] else latex))

    def _is_display(self, found: re.Match[str], close: int) -> bool:
        """Markdown also escapes brackets, as in \\[1\\], and $$ is also a price rating."""
        text, start = self._text, found.start()
        alone = "\n" in text[start - 1 : start] or not start
        if self._finder.find("\n\n", start) < close:
            return alone and close - start < 5_000 and not is_prose(text[start:close])
        if close - start > 200:
            return True
        latex = text[found.end() : close]
        if found[0] == "$$":
            return bool(latex.strip("$ \n"))
        alone = alone and text[close + 2 : close + 3] in ("", "\n")
        return alone or not re.fullmatch(r"[\w,;.–-][\w\s,;.–-]*", latex) or "_" in latex

    def _take_tabular(self, start: int) -> int:
        depth, end = 0, len(self._text)
        for edge in TABULAR_EDGES.finditer(self._text, start):
            depth += -1 if edge[1] else 1
            if not depth:
                end = edge.end()
                break
        source = self._text[start:end]
        check_size(self._side, source.count("&"), MAX_TABLE_CELLS, "table cells")
        return self._add(start, end, self._table(start, end, read_tabular(source)))

    def _count_tables(self, tables: list[Rows]) -> None:
        self._tables += len(tables)
        self._cells += sum(len(row) or 1 for rows in tables for row in rows)
        check_size(self._side, self._tables, MAX_TABLES, "tables")
        check_size(self._side, self._cells, MAX_TABLE_CELLS, "table cells")

    def _table(self, start: int, end: int, rows: Rows) -> list[Block]:
        self._count_tables([rows])
        rows = _as_seen(rows)
        return [Block("table", self._text[start:end].strip(), rows=rows)] if rows else []


def _holds_block(code: str) -> bool:
    kinds = ("html", "tabular", "pipes", "environment")
    return any(found[kind] is not None for found in _START.finditer(code) for kind in kinds)


def _cell_text(markdown: str) -> str:
    """Without the dots that lead the eye from a label to its figures."""
    text = plain_text(markdown.replace("$$", "$") if markdown.count("$$") == 2 else markdown)
    return text.removesuffix("....").rstrip() or text


def _as_seen(rows: Rows) -> Rows:
    """Cells in plain text, with the spans that a browser gives them."""
    seen: list[list[TableCell]] = []
    covered_until = 0
    for top, row in enumerate(rows):
        left = len(rows) - top
        cells = [
            TableCell(
                _cell_text(cell.text),
                min(cell.colspan or 1, MAX_COLSPAN),
                min(cell.rowspan or left, left),
            )
            for cell in row
        ]
        if cells or top < covered_until:
            seen.append(cells)
        covered_until = max([covered_until, *(top + cell.rowspan for cell in cells)])
    # A pipe table must have a header, so one that has none is written with a blank one.
    if len(seen) > 1 and all(cell == TableCell("") for cell in seen[0]):
        del seen[0]
    return seen
