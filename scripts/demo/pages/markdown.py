"""Blocks as markdown, in the gold's dialect and in each parser's."""

import textwrap
from collections.abc import Callable, Iterable

from scripts.demo.pages.blocks import Block, Figure, Formula, Heading, Paragraph, Steps, Table


def document(blocks: Iterable[Block], dialect: Callable[[Block], str]) -> str:
    return "\n".join(f"{text}\n" for text in map(dialect, blocks) if text)


def gold_dialect(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {text}"
        case Paragraph(text):
            return text
        case Steps(entries):
            return "\n".join(f"{n}. {entry}" for n, entry in enumerate(entries, 1))
        case Formula(latex):
            return f"$$\n{latex}\n$$"
        case Figure():
            return "![](figure.png)"
        case Table():
            return _html(block, "td") if block.merged else _pipes(block)


def layout_dialect(block: Block) -> str:
    """Keeps line breaks and drops figures, which is harmless, and cannot merge cells."""
    match block:
        case Heading(text):
            return f"**{text}**"
        case Paragraph(text):
            return textwrap.fill(text, 72, break_long_words=False, break_on_hyphens=False)
        case Figure():
            return ""
        case Table():
            return _pipes(block)
        case _:
            return gold_dialect(block)


def model_dialect(block: Block) -> str:
    """Differs from the gold only in harmless ways."""
    match block:
        case Heading(text, level):
            return f"{'#' * (level + 1)} {text}"
        case Formula(latex):
            return "\\[ " + latex.replace("^{2}", "^2").replace("_{0}", "_0") + " \\]"
        case Table():
            return _html(block, "th")
        case _:
            return gold_dialect(block)


def _pipes(table: Table) -> str:
    head, *rest = [["" if text in ("<", "^") else text for text in row] for row in table.grid]
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rest))


def _html(table: Table, header_tag: str) -> str:
    rows = [""] * len(table.rows)
    for cell in table.cells():
        tag = header_tag if cell.row < table.header_rows else "td"
        spans = (("rowspan", cell.rowspan), ("colspan", cell.colspan))
        attributes = "".join(f' {name}="{span}"' for name, span in spans if span > 1)
        rows[cell.row] += f"<{tag}{attributes}>{cell.text}</{tag}>"
    return "\n".join(("<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>"))
