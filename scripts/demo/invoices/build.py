"""Writing the invoice set's documents, gold and frozen outputs."""

from collections.abc import Mapping
from pathlib import Path
from random import Random

from parseval_tui.jsonio import Json
from parseval_tui.model import UNRESOLVED
from scripts.demo.canvas import Place
from scripts.demo.files import write_bytes, write_lines
from scripts.demo.invoices.invoice import SEED, Invoice, invoices
from scripts.demo.invoices.layouts import LAYOUTS
from scripts.demo.invoices.pipelines import PIPELINES
from scripts.demo.invoices.records import as_printed, record
from scripts.demo.scan import scan


def write_invoices(folder: Path) -> None:
    gold = []
    for invoice in invoices():
        pdf, places = _document(invoice)
        write_bytes(folder / "pdfs" / f"{invoice.id}.pdf", pdf)
        gold.append(_gold_line(invoice, places))
    write_lines(folder / "gold.jsonl", gold)
    for pipeline in PIPELINES:
        write_lines(folder / "outputs" / f"{pipeline.name}.jsonl", map(pipeline.line, invoices()))


def _document(invoice: Invoice) -> tuple[bytes, Mapping[str, Place]]:
    canvas = LAYOUTS[invoice.vendor.key](invoice)
    pdf = canvas.finish()
    if not invoice.scan:
        return pdf, canvas.places
    blot = canvas.places[invoice.blotted] if invoice.blotted else None
    return scan(pdf, canvas.places, Random(f"{SEED} scan {invoice.id}"), blot)


def _gold_line(invoice: Invoice, places: Mapping[str, Place]) -> Json:
    gold = record(invoice, as_printed(invoice))
    if invoice.blotted:
        gold[invoice.blotted] = {UNRESOLVED: "an ink blot hides the day and the month"}
    vendor = invoice.vendor
    return {
        "id": invoice.id,
        "meta": {"vendor": vendor.key, "scan": invoice.scan, "locale": vendor.locale},
        "gold": gold,
        "evidence": {
            name: {"page": place.page, "box": [round(edge) for edge in place.box]}
            for name, place in places.items()
        },
    }
