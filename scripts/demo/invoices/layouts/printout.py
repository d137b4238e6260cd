"""An Indian mill's invoice, from an accounting system that prints in one typewriter font."""

from scripts.demo.canvas import A4, INK, Canvas, Pen
from scripts.demo.invoices.invoice import Invoice
from scripts.demo.invoices.layouts import parts

_STYLE = parts.Style(
    pen=Pen("cour", 10).bold,
    accent=INK,
    tint=(0.9, 0.9, 0.9),
    edges=(52, 122, 315, 375, 448, 543),
    ruling="dashes",
)


def draw(invoice: Invoice) -> Canvas:
    canvas, vendor, pen = Canvas(A4), invoice.vendor, _STYLE.pen
    canvas.frame((38, 40, 557, 640), width=0.9)
    canvas.text(52, 72, vendor.name, pen.sized(16), name="supplier.name")
    canvas.lines(52, 90, (", ".join(vendor.address), vendor.email), pen)
    canvas.text(543, 72, f"* {vendor.wording.title} *", pen.sized(12), "right")
    canvas.text(543, 90, "Original for recipient", pen.sized(9), "right")
    canvas.rule((38, 120, 557, 120))
    canvas.rule((315, 120, 315, 216))
    canvas.rule((38, 216, 557, 216))
    parts.customer(canvas, invoice, 52, 141, _STYLE)
    parts.fact_rows(canvas, [*parts.facts(invoice), parts.tax_id(invoice)], (329, 543), 141, pen)
    parts.body(canvas, invoice, 238, _STYLE)
    canvas.rule((38, 610, 557, 610))
    canvas.text(canvas.width / 2, 628, invoice.note, pen, "centre", "footer_note")
    return canvas
