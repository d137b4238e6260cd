"""A German business letter: an address window, an information block and fold marks."""

from scripts.demo.canvas import A4, GREY, INK, Canvas, Pen
from scripts.demo.invoices.invoice import Invoice
from scripts.demo.invoices.layouts import parts

_STYLE = parts.Style(
    pen=Pen("helv", 10),
    accent=(0.68, 0.1, 0.12),
    tint=(0.93, 0.93, 0.93),
    edges=(68, 138, 335, 390, 468, 545),
    ruling="lines",
)


def draw(invoice: Invoice) -> Canvas:
    canvas, vendor, pen = Canvas(A4), invoice.vendor, _STYLE.pen
    small = pen.sized(8).coloured(GREY)
    canvas.fill((513, 44, 545, 76), _STYLE.accent)
    canvas.text(529, 69, "F", Pen(size=25, colour=_STYLE.tint).bold, "centre")
    canvas.text(503, 58, vendor.name, pen.bold.sized(15), "right", "supplier.name")
    canvas.text(503, 73, "Präzision für Werkstatt und Fertigung", small.sized(9), "right")
    for y in (298, 421, 595):
        canvas.rule((12, y, 24, y), GREY)
    canvas.text(68, 132, " · ".join((vendor.name, *vendor.address)), small.sized(7))
    canvas.rule((68, 136, 310, 136), GREY, 0.3)
    parts.customer(canvas, invoice, 68, 154, _STYLE)
    parts.fact_rows(canvas, [*parts.facts(invoice), parts.tax_id(invoice)], (372, 545), 154, pen)
    canvas.text(68, 262, vendor.wording.title, pen.bold.sized(18).coloured(INK))
    canvas.text(68, 282, "Für die gelieferten Waren berechnen wir:", pen)
    parts.body(canvas, invoice, 298, _STYLE)
    canvas.text(68, 764, invoice.note, pen, name="footer_note")
    canvas.rule((68, 778, 545, 778), _STYLE.accent)
    canvas.lines(68, 792, vendor.address, small)
    canvas.lines(545, 792, (vendor.email, f"www.{vendor.key}.example"), small, "right")
    return canvas
