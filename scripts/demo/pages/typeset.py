"""Laying a page's blocks out as a PDF."""

import re
from dataclasses import dataclass
from itertools import accumulate

from scripts.demo.canvas import GREY, Canvas, Colour, Pen
from scripts.demo.pages.blocks import Block, Figure, Formula, Heading, Page, Paragraph, Steps, Table
from scripts.demo.pages.formulas import draw_formula

_SHEET = (420.0, 595.0)
_MARGIN = 38.0
_GUTTER = 20.0
_ROW = 20.0
_TINT: Colour = (0.92, 0.94, 0.96)
_CJK_FONTS = {"zh": "china-s", "ja": "japan"}
_ACCENTS: dict[str, Colour] = {
    "financial": (0.07, 0.24, 0.44),
    "paper": (0.1, 0.1, 0.12),
    "manual": (0.05, 0.4, 0.38),
    "newsletter": (0.62, 0.2, 0.12),
}


@dataclass(frozen=True, slots=True)
class _Column:
    """Each method draws from `y` down, and returns where it ended."""

    canvas: Canvas
    left: float
    width: float
    pen: Pen
    accent: Colour

    def block(self, block: Block, y: float) -> float:
        match block:
            case Heading(text, level):
                pen = self.pen.bold.sized(17 if level == 1 else 12.5).coloured(self.accent)
                return self._prose(text, y + 4, pen) - 4
            case Paragraph(text):
                return self._prose(text, y, self.pen)
            case Steps(entries):
                for n, entry in enumerate(entries, 1):
                    self.canvas.text(self.left, y + self.pen.size, f"{n}.", self.pen.bold)
                    y = self._prose(entry, y, self.pen, indent=16) + 2
                return y
            case Formula(latex):
                draw_formula(self.canvas, latex, self.left + self.width / 2, y + 19)
                return y + 32
            case Figure():
                return self._figure(block, y)
            case Table():
                return self._table(block, y) + 6

    def _prose(self, text: str, y: float, pen: Pen, indent: float = 0) -> float:
        for line in _wrap(text, pen, self.width - indent):
            self.canvas.text(self.left + indent, y + pen.size, line, pen)
            y += pen.size * (1.6 if pen.cjk else 1.38)
        return y

    def _figure(self, figure: Figure, top: float) -> float:
        bottom, step = top + figure.height, self.width / len(figure.bars)
        self.canvas.fill((self.left, top, self.left + self.width, bottom), _TINT)
        for n, bar in enumerate(figure.bars):
            x, y = self.left + step * n, bottom - figure.height * bar / 100
            self.canvas.fill((x + step * 0.2, y, x + step * 0.8, bottom), self.accent)
        return bottom + 4

    def _table(self, table: Table, top: float) -> float:
        pen = self.pen.sized(9.5)
        needs = [16.0] * len(table.grid[0])
        for cell in table.cells():
            if cell.colspan == 1:
                needs[cell.column] = max(needs[cell.column], pen.bold.width(cell.text) + 16)
        edges = [self.left + self.width * x / sum(needs) for x in accumulate(needs, initial=0.0)]
        for cell in table.cells():
            left, right = edges[cell.column], edges[cell.column + cell.colspan]
            y, height = top + _ROW * cell.row, _ROW * cell.rowspan
            box, baseline = (left, y, right, y + height), y + height / 2 + 3.3
            if cell.row < table.header_rows:
                self.canvas.fill(box, _TINT)
                self.canvas.text((left + right) / 2, baseline, cell.text, pen.bold, "centre")
            elif re.fullmatch(r"[-\d.,%]+", cell.text):
                self.canvas.text(right - 6, baseline, cell.text, Pen(size=9.5), "right")
            else:
                self.canvas.text(left + 6, baseline, cell.text, pen)
            self.canvas.frame(box, GREY, 0.4)
        return top + _ROW * len(table.rows)


def typeset(page: Page) -> bytes:
    canvas, accent = Canvas(_SHEET), _ACCENTS[page.kind]
    serif = page.kind in ("paper", "newsletter")
    pen = Pen(_CJK_FONTS.get(page.language, "tiro" if serif else "helv"), 11 if serif else 10)
    full, top = canvas.width - 2 * _MARGIN, _MARGIN
    if page.title:
        top = _Column(canvas, _MARGIN, full, pen, accent).block(Heading(page.title, 1), top) + 20
        canvas.rule((_MARGIN, top - 12, _MARGIN + full, top - 12), accent, 1)
    width = (full + _GUTTER) / len(page.columns) - _GUTTER
    for n, blocks in enumerate(page.columns):
        column, y = _Column(canvas, _MARGIN + n * (width + _GUTTER), width, pen, accent), top
        for block in blocks:
            y = column.block(block, y) + 9
    return canvas.finish()


def _wrap(text: str, pen: Pen, width: float) -> list[str]:
    # CJK breaks anywhere but before punctuation.
    pieces = re.findall(r".[，。、]?" if pen.cjk else r"\S+ ?", text)
    lines = [""]
    for piece in pieces:
        if pen.width((lines[-1] + piece).rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]
