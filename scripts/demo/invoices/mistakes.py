"""The kinds of mistake that extractors make, each as an edit to a right record."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import TypeAlias

from parseval_tui.jsonio import Json
from scripts.demo.invoices.invoice import Invoice
from scripts.demo.invoices.layouts.parts import ROWS_ON_FIRST_PAGE
from scripts.demo.invoices.records import Notation, Record

Change: TypeAlias = Callable[[Json, Invoice, Notation], Json]


@dataclass(frozen=True, slots=True)
class Mistake:
    field: str
    change: Change
    """From the right value to the wrong one."""
    abstained: bool = False

    def apply(self, record: Record, invoice: Invoice, notation: Notation) -> None:
        *parents, name = self.field.split(".")
        for parent in parents:
            record = record[parent]
        wrong = self.change(record[name], invoice, notation)
        if wrong == record[name]:
            raise ValueError(f"the mistake in {self.field} changes nothing on {invoice.id}")
        record[name] = wrong


def says(field: str, value: Json) -> Mistake:
    return Mistake(field, lambda *_: value)


def abstains(field: str) -> Mistake:
    return Mistake(field, lambda *_: None, abstained=True)


def misreads(field: str, right: str, wrong: str) -> Mistake:
    return Mistake(field, lambda value, *_: value.replace(right, wrong, 1))


def shouts(field: str) -> Mistake:
    return Mistake(field, lambda value, *_: value.upper())


def misreads_row(column: str, right: str, wrong: str) -> Mistake:
    """In the first row whose column holds `right`."""

    def change(rows: list[Record], *_: object) -> list[Record]:
        hit = next(row for row in rows if right in str(row[column]))
        misread = str(hit[column]).replace(right, wrong, 1)
        return [{**row, column: misread} if row is hit else row for row in rows]

    return Mistake("line_items", change)


def _carried_forward(_: Json, invoice: Invoice, notation: Notation) -> Json:
    first_page = invoice.lines[:ROWS_ON_FIRST_PAGE]
    return notation.money(sum((line.amount for line in first_page), Decimal(0)))


def _month_for_day(_: Json, invoice: Invoice, notation: Notation) -> Json:
    return notation.date(date(invoice.issued.year, invoice.issued.day, invoice.issued.month))


def _tax_as_row(rows: list[Record], invoice: Invoice, notation: Notation) -> Json:
    label, amount = invoice.vendor.wording.tax, notation.amount(invoice.tax)
    return [*rows, {"sku": "TAX", "description": label, "quantity": 1, "amount": amount}]


def _amounts_swapped(rows: list[Record], *_: object) -> Json:
    first, second, *rest = rows
    return [{**first, "amount": second["amount"]}, {**second, "amount": first["amount"]}, *rest]


SUBTOTAL_FOR_TOTAL = Mistake("total", lambda _, invoice, notation: notation.money(invoice.subtotal))
CARRIED_FORWARD_FOR_TOTAL = Mistake("total", _carried_forward)
MONTH_FOR_DAY = Mistake("issue_date", _month_for_day)
ISSUE_DATE_FOR_DUE = Mistake("due_date", lambda _, invoice, notation: notation.date(invoice.issued))
INVOICE_NUMBER_FOR_ORDER = Mistake("po_number", lambda _, invoice, __: invoice.number)
SUPPLIER_FOR_CUSTOMER = Mistake("customer", lambda _, invoice, __: invoice.vendor.name)
LAST_ROW_MISSED = Mistake("line_items", lambda rows, *_: rows[:-1])
SECOND_PAGE_MISSED = Mistake("line_items", lambda rows, *_: rows[:ROWS_ON_FIRST_PAGE])
ROW_REPEATED = Mistake("line_items", lambda rows, *_: [*rows, rows[-1]])
TAX_AS_ROW = Mistake("line_items", _tax_as_row)
AMOUNTS_SWAPPED = Mistake("line_items", _amounts_swapped)
STEPS_SWAPPED = Mistake("payment_steps", lambda s, *_: [s[0], s[2], s[1], *s[3:]])
LAST_STEP_MISSED = Mistake("payment_steps", lambda steps, *_: steps[:-1])
NEGATION_LOST = Mistake(
    "payment_steps", lambda steps, *_: [s.replace("Do not deduct", "Deduct") for s in steps]
)
STEP_REWORDED = Mistake(
    "payment_steps", lambda steps, *_: [steps[0].replace(" the ", " all "), *steps[1:]]
)
