"""A modern American invoice: a coloured banner and a striped table."""

from scripts.demo.canvas import GREY, LETTER, WHITE, Canvas, Pen
from scripts.demo.invoices.invoice import Invoice
from scripts.demo.invoices.layouts import parts

_STYLE = parts.Style(
    pen=Pen("helv", 10),
    accent=(0.07, 0.24, 0.44),
    tint=(0.91, 0.94, 0.98),
    edges=(48, 122, 350, 400, 482, 564),
    ruling="stripes",
)


def draw(invoice: Invoice) -> Canvas:
    canvas, vendor, pen = Canvas(LETTER), invoice.vendor, _STYLE.pen
    white = pen.coloured(WHITE)
    canvas.fill((0, 0, 612, 112), _STYLE.accent)
    canvas.fill((0, 112, 612, 116), (0.96, 0.66, 0.2))
    canvas.disc(69, 58, 21, WHITE)
    for y, half in ((51, 9), (58, 14), (65, 9)):
        canvas.rule((69 - half, y, 69 + half, y), _STYLE.accent, 3)
    canvas.text(104, 51, vendor.name, white.bold.sized(16), name="supplier.name")
    canvas.lines(104, 67, (", ".join(vendor.address), vendor.email), white.sized(9))
    canvas.text(564, 66, vendor.wording.title, white.bold.sized(25), "right")
    parts.customer(canvas, invoice, 48, 158, _STYLE)
    parts.fact_rows(canvas, [*parts.facts(invoice), parts.tax_id(invoice)], (390, 564), 158, pen)
    parts.body(canvas, invoice, 252, _STYLE)
    canvas.rule((48, 730, 564, 730), GREY)
    canvas.text(306, 748, invoice.note, pen.coloured(GREY), "centre", "footer_note")
    return canvas
