"""A French design studio's invoice: its facts stand in a coloured column."""

from scripts.demo.canvas import A4, GREY, Canvas, Pen
from scripts.demo.invoices.invoice import Invoice
from scripts.demo.invoices.layouts import parts

_STYLE = parts.Style(
    pen=Pen("helv", 9.5),
    accent=(0.62, 0.33, 0.14),
    tint=(0.98, 0.93, 0.85),
    edges=(190, 245, 395, 432, 494, 563),
    ruling="lines",
)


def draw(invoice: Invoice) -> Canvas:
    canvas, vendor, pen = Canvas(A4), invoice.vendor, _STYLE.pen
    serif = Pen("tiro", 19, _STYLE.accent)
    canvas.fill((0, 0, 165, 842), _STYLE.tint)
    canvas.rule((82, 0, 82, 62), _STYLE.accent, 1.2)
    canvas.fill((76, 56, 88, 70), _STYLE.accent)
    canvas.disc(82, 90, 23, (0.97, 0.75, 0.3))
    canvas.text(190, 72, vendor.name, serif, name="supplier.name")
    canvas.lines(190, 90, (", ".join(vendor.address), vendor.email), pen.coloured(GREY))
    canvas.text(190, 176, vendor.wording.title, serif.italic.sized(34))
    for n, fact in enumerate([*parts.facts(invoice), parts.tax_id(invoice)]):
        parts.stacked_fact(canvas, fact, 28, 212 + 44 * n, pen.sized(10), _STYLE.accent)
    parts.customer(canvas, invoice, 190, 212, _STYLE)
    parts.body(canvas, invoice, 290, _STYLE)
    canvas.text(190, 796, invoice.note, serif.italic.sized(11), name="footer_note")
    return canvas
