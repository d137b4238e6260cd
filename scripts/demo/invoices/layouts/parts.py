"""The parts that every layout arranges in its own way."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from scripts.demo.canvas import GREY, WHITE, Align, Canvas, Colour, Pen
from scripts.demo.invoices.invoice import Invoice, Line

ROWS_ON_FIRST_PAGE = 21
_ROW = 19.0
_PAD = 6.0
_STAMP: Colour = (0.75, 0.13, 0.13)


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    pen: Pen
    accent: Colour
    tint: Colour
    edges: tuple[float, float, float, float, float, float]
    """Of the five columns of line items."""
    ruling: Literal["stripes", "grid", "lines", "dashes"]


@dataclass(frozen=True, slots=True)
class Fact:
    field: str
    label: str
    value: str


def facts(invoice: Invoice) -> list[Fact]:
    vendor, wording = invoice.vendor, invoice.vendor.wording
    return [
        Fact("invoice_number", wording.number, invoice.number),
        Fact("issue_date", wording.issued, vendor.date(invoice.issued)),
        Fact("due_date", wording.due, vendor.date(invoice.due)),
        *([Fact("po_number", wording.order, invoice.order)] if invoice.order else []),
    ]


def tax_id(invoice: Invoice) -> Fact:
    return Fact("supplier.tax_id", invoice.vendor.wording.tax_id, invoice.vendor.tax_id)


def fact_rows(
    canvas: Canvas, rows: list[Fact], span: tuple[float, float], y: float, pen: Pen
) -> None:
    for n, fact in enumerate(rows):
        canvas.text(span[0], y + 15 * n, fact.label, pen.coloured(GREY))
        canvas.text(span[1], y + 15 * n, fact.value, pen, "right", fact.field)


def stacked_fact(canvas: Canvas, fact: Fact, x: float, y: float, pen: Pen, label: Colour) -> None:
    canvas.text(x, y, fact.label, pen.sized(8.5).coloured(label))
    canvas.text(x, y + 14, fact.value, pen.bold, name=fact.field)


def customer(canvas: Canvas, invoice: Invoice, x: float, y: float, style: Style) -> None:
    pen, buyer = style.pen, invoice.customer
    canvas.text(x, y, invoice.vendor.wording.customer, pen.bold.sized(8.5).coloured(style.accent))
    canvas.text(x, y + 16, buyer.name, pen.bold.sized(pen.size + 1), name="customer")
    canvas.lines(x, y + 30, (buyer.street, buyer.town), pen)


def body(canvas: Canvas, invoice: Invoice, y: float, style: Style) -> None:
    """Line items, totals and payment steps, on a second page where one is not enough."""
    first, rest = invoice.lines[:ROWS_ON_FIRST_PAGE], invoice.lines[ROWS_ON_FIRST_PAGE:]
    y = _table(canvas, invoice, first, y, style)
    if rest:
        carried = invoice.vendor.money(sum((line.amount for line in first), Decimal(0)))
        _sum(
            canvas, Fact("", invoice.vendor.wording.carried, carried), y + 18, style.pen.bold, style
        )
        canvas.new_page()
        heading = f"{invoice.vendor.wording.title} {invoice.number} (2/2)"
        canvas.text(style.edges[0], 70, heading, style.pen.bold.sized(11))
        y = _table(canvas, invoice, rest, 90, style)
    _totals(canvas, invoice, y + 22, style)
    if invoice.paid:
        _stamp(canvas, invoice.vendor.wording.paid, style.edges[0] + 14, y + 28)
    _steps(canvas, invoice, y + 118, style)


def _table(
    canvas: Canvas, invoice: Invoice, lines: tuple[Line, ...], top: float, style: Style
) -> float:
    vendor = invoice.vendor
    bottom = top + _ROW * (len(lines) + 1)
    _ruling(canvas, top, len(lines), style)
    head = style.pen.bold.coloured(WHITE if style.ruling == "stripes" else style.accent)
    _row(canvas, vendor.wording.columns, top, head, style)
    for n, line in enumerate(lines, 1):
        prices = vendor.amount(line.unit_price), vendor.amount(line.amount)
        texts = (line.sku, line.description, str(line.quantity), *prices)
        _row(canvas, texts, top + _ROW * n, style.pen, style)
    canvas.note("line_items", (style.edges[0], top, style.edges[-1], bottom))
    return bottom


def _row(canvas: Canvas, texts: tuple[str, ...], top: float, pen: Pen, style: Style) -> None:
    for column, text in enumerate(texts):
        align: Align = "left" if column < 2 else "right"
        x = style.edges[column] + _PAD if align == "left" else style.edges[column + 1] - _PAD
        canvas.text(x, top + 13, text, pen, align)


def _ruling(canvas: Canvas, top: float, rows: int, style: Style) -> None:
    left, right = style.edges[0], style.edges[-1]
    ys = [top + _ROW * n for n in range(rows + 2)]
    match style.ruling:
        case "stripes":
            canvas.fill((left, top, right, ys[1]), style.accent)
            for y in ys[2:-1:2]:
                canvas.fill((left, y, right, y + _ROW), style.tint)
            canvas.rule((left, ys[-1], right, ys[-1]), style.accent)
        case "grid":
            canvas.fill((left, top, right, ys[1]), style.tint)
            for y in ys:
                canvas.rule((left, y, right, y), style.accent)
            for x in style.edges:
                canvas.rule((x, top, x, ys[-1]), style.accent)
        case "lines":
            canvas.rule((left, ys[1], right, ys[1]), style.accent, 1.2)
            for y in ys[2:]:
                canvas.rule((left, y, right, y), (0.8, 0.8, 0.8))
        case "dashes":
            for y in (top, ys[1], ys[-1]):
                canvas.rule((left, y, right, y), dashes="[4 2] 0")


def _totals(canvas: Canvas, invoice: Invoice, y: float, style: Style) -> None:
    vendor, wording, pen = invoice.vendor, invoice.vendor.wording, style.pen
    left, right = _sum_span(style)
    _sum(canvas, Fact("subtotal", wording.subtotal, vendor.money(invoice.subtotal)), y, pen, style)
    _sum(canvas, Fact("", wording.tax, vendor.money(invoice.tax)), y + 17, pen, style)
    rate = f"{vendor.tax_rate}%" if vendor.locale.startswith("en") else f"{vendor.tax_rate} %"
    canvas.text(left + pen.width(f"{wording.tax} "), y + 17, rate, pen, name="tax_rate")
    canvas.fill((left - _PAD, y + 26, right + _PAD, y + 49), style.tint)
    total = Fact("total", wording.total, vendor.money(invoice.total))
    _sum(canvas, total, y + 41.5, pen.bold.sized(pen.size + 1.5), style)


def _sum_span(style: Style) -> tuple[float, float]:
    return style.edges[-1] - 205, style.edges[-1] - _PAD


def _sum(canvas: Canvas, fact: Fact, y: float, pen: Pen, style: Style) -> None:
    left, right = _sum_span(style)
    canvas.text(left, y, fact.label, pen)
    canvas.text(right, y, fact.value, pen, "right", fact.field)


def _stamp(canvas: Canvas, word: str, x: float, y: float) -> None:
    pen = Pen(size=16, colour=_STAMP).bold
    canvas.frame((x, y, x + pen.width(word) + 20, y + 28), _STAMP, 1.8)
    canvas.text(x + 10, y + 20, word, pen, name="paid")


def _steps(canvas: Canvas, invoice: Invoice, y: float, style: Style) -> None:
    left, steps = style.edges[0], invoice.vendor.steps
    canvas.text(left, y, invoice.vendor.wording.steps, style.pen.bold.coloured(style.accent))
    for n, step in enumerate(steps, 1):
        canvas.text(left, y + 3 + 15 * n, f"{n}. {step}", style.pen)
    right = left + max(style.pen.width(f"0. {step}") for step in steps)
    canvas.note("payment_steps", (left, y + 8, right, y + 7 + 15 * len(steps)))
