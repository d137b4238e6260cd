"""The demo with no gold: an old and a new extractor's records for the same invoices."""

from collections.abc import Mapping
from pathlib import Path
from random import Random

from parseval_tui.jsonio import Json
from scripts.demo.files import write_lines
from scripts.demo.invoices import mistakes as m
from scripts.demo.invoices.invoice import SEED, Invoice, invoices
from scripts.demo.invoices.records import Notation, Record, record

_FIELDS = ("invoice_number", "po_number", "due_date", "line_items", "total")
_NOTATION = Notation(
    date=lambda day: day.isoformat(), money=lambda sum: sum, amount=lambda sum: sum
)

_SHARES: Mapping[str, Mapping[m.Mistake, float]] = {
    "old": {
        m.SUBTOTAL_FOR_TOTAL: 0.45,
        m.ISSUE_DATE_FOR_DUE: 0.4,
        m.INVOICE_NUMBER_FOR_ORDER: 0.06,
        m.TAX_AS_ROW: 0.04,
    },
    "new": {m.SUBTOTAL_FOR_TOTAL: 0.04, m.ISSUE_DATE_FOR_DUE: 0.02, m.LAST_ROW_MISSED: 0.02},
}
"""Of the invoices, those on which each extractor makes each mistake."""


def write_unlabelled(folder: Path) -> None:
    for name in _SHARES:
        write_lines(folder / "outputs" / f"{name}.jsonl", (_line(name, i) for i in invoices()))


def truth(invoice: Invoice) -> Record:
    return {name: value for name, value in record(invoice, _NOTATION).items() if name in _FIELDS}


def _line(name: str, invoice: Invoice) -> Json:
    output = truth(invoice)
    for mistake, share in _SHARES[name].items():
        random = Random(f"{SEED} unlabelled {name} {mistake.field} {invoice.id}")
        # The two agree on scans, which take longer to read in a terminal.
        if random.random() < share and not invoice.scan:
            mistake.apply(output, invoice, _NOTATION)
    return {"id": invoice.id, "output": output}
