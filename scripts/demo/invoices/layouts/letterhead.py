"""A traditional British invoice: a centred serif letterhead and a ruled grid."""

from scripts.demo.canvas import A4, GREY, Canvas, Pen
from scripts.demo.invoices.invoice import Invoice
from scripts.demo.invoices.layouts import parts

_STYLE = parts.Style(
    pen=Pen("tiro", 11),
    accent=(0.13, 0.33, 0.22),
    tint=(0.91, 0.95, 0.9),
    edges=(60, 122, 345, 395, 460, 535),
    ruling="grid",
)


def draw(invoice: Invoice) -> Canvas:
    canvas, vendor, pen = Canvas(A4), invoice.vendor, _STYLE.pen
    green, middle = pen.coloured(_STYLE.accent), canvas.width / 2
    canvas.text(middle, 78, vendor.name, green.bold.sized(25), "centre", "supplier.name")
    canvas.text(middle, 98, " · ".join((*vendor.address, vendor.email)), pen.sized(10), "centre")
    canvas.rule((60, 112, 535, 112), _STYLE.accent, 1.6)
    canvas.rule((60, 115.5, 535, 115.5), _STYLE.accent)
    canvas.text(middle, 148, vendor.wording.title, pen.italic.sized(18), "centre")
    canvas.frame((60, 168, 290, 258), _STYLE.accent)
    canvas.frame((305, 168, 535, 258), _STYLE.accent)
    parts.customer(canvas, invoice, 72, 187, _STYLE)
    parts.fact_rows(canvas, [*parts.facts(invoice), parts.tax_id(invoice)], (317, 523), 187, pen)
    parts.body(canvas, invoice, 282, _STYLE)
    canvas.rule((200, 772, 395, 772), _STYLE.accent)
    canvas.text(middle, 790, invoice.note, pen.italic.coloured(GREY), "centre", "footer_note")
    return canvas
