"""An invoice as a record, in the vendor's notation or in a pipeline's own."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import TypeAlias

from parseval_tui.jsonio import Json
from scripts.demo.invoices.invoice import Invoice

Record: TypeAlias = dict[str, Json]


@dataclass(frozen=True, slots=True, kw_only=True)
class Notation:
    date: Callable[[date], Json]
    money: Callable[[Decimal], Json]
    amount: Callable[[Decimal], Json]
    flag: Callable[[bool], Json] = bool
    absent: Json = None


def as_printed(invoice: Invoice) -> Notation:
    vendor = invoice.vendor
    return Notation(date=vendor.date, money=vendor.money, amount=vendor.amount)


def record(invoice: Invoice, notation: Notation) -> Record:
    return {
        "invoice_number": invoice.number,
        "po_number": invoice.order or notation.absent,
        "issue_date": notation.date(invoice.issued),
        "due_date": notation.date(invoice.due),
        "supplier": {"name": invoice.vendor.name, "tax_id": invoice.vendor.tax_id},
        "customer": invoice.customer.name,
        "line_items": [
            {
                "sku": line.sku,
                "description": line.description,
                "quantity": line.quantity,
                "amount": notation.amount(line.amount),
            }
            for line in invoice.lines
        ],
        "subtotal": notation.money(invoice.subtotal),
        "tax_rate": invoice.vendor.tax_rate,
        "total": notation.money(invoice.total),
        "paid": notation.flag(invoice.paid),
        "payment_steps": list(invoice.vendor.steps),
        "footer_note": invoice.note,
    }
