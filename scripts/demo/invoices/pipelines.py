"""Two simulated extractors: how each spells its values, and the mistakes planted in it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random

from parseval_tui.jsonio import Json
from scripts.demo.invoices import mistakes as m
from scripts.demo.invoices.invoice import SEED, Invoice
from scripts.demo.invoices.records import Notation, Record, record


@dataclass(frozen=True, slots=True, kw_only=True)
class Simulated:
    name: str
    notation: Callable[[Invoice], Notation]
    """Never the gold's, and never wrong: scoring has to see through it."""
    seconds: float
    usd: float
    mistakes: Mapping[str, tuple[m.Mistake, ...]]
    unanswered: Mapping[str, Record] = field(default_factory=dict)
    """What the line holds in place of an output."""

    def line(self, invoice: Invoice) -> dict[str, Json]:
        random = Random(f"{SEED} {self.name} {invoice.id}")
        effort = (1 + len(invoice.lines) / 12 + 0.6 * invoice.scan) * random.uniform(0.8, 1.2)
        spent = {
            "latency_s": Decimal(f"{self.seconds * effort:.2f}"),
            "cost_usd": Decimal(f"{self.usd * effort:.5f}"),
        }
        if invoice.id in self.unanswered:
            return {"id": invoice.id, **spent, **self.unanswered[invoice.id]}
        notation = self.notation(invoice)
        output = record(invoice, notation)
        planted = self.mistakes.get(invoice.id, ())
        for mistake in planted:
            mistake.apply(output, invoice, notation)
        abstained = [mistake.field for mistake in planted if mistake.abstained]
        # The ranges overlap, as a real model is sure of some of its mistakes.
        confidence = random.uniform(0.62, 0.95) if planted else random.uniform(0.84, 0.99)
        return {
            "id": invoice.id,
            "output": output,
            "confidence": Decimal(f"{confidence:.2f}"),
            **({"abstained": abstained} if abstained else {}),
            **spent,
        }


def _template_notation(invoice: Invoice) -> Notation:
    return Notation(
        date=lambda day: f"{day.day} {day:%B %Y}",
        money=lambda value: f"{invoice.vendor.currency} {value:,}",
        amount=str,
        flag=lambda paid: "yes" if paid else "no",
        absent="N/A",
    )


def _model_notation(invoice: Invoice) -> Notation:
    return Notation(
        date=lambda day: day.isoformat(),
        money=lambda value: f"{value} {invoice.vendor.currency}",
        amount=lambda value: value,
    )


BASELINE = Simulated(
    name="baseline",
    notation=_template_notation,
    seconds=0.9,
    usd=0.0011,
    unanswered={
        "brumelle-08": {"error": "no reply within 30 s", "latency_s": 30, "cost_usd": 0},
        "nilavara-12": {"abstained": True, "confidence": Decimal("0.21")},
    },
    mistakes={
        "harborline-02": (m.shouts("customer"), m.TAX_AS_ROW),
        "harborline-03": (m.INVOICE_NUMBER_FOR_ORDER,),
        "harborline-04": (m.misreads("invoice_number", "0", "O"), m.says("paid", "no")),
        "harborline-06": (m.STEPS_SWAPPED, m.says("footer_note", None)),
        "harborline-07": (m.TAX_AS_ROW,),
        "harborline-09": (m.misreads_row("sku", "0", "O"), m.says("tax_rate", Decimal("6.25"))),
        "harborline-11": (m.SUBTOTAL_FOR_TOTAL,),
        "thistlewick-01": (m.MONTH_FOR_DAY,),
        "thistlewick-02": (m.misreads("supplier.name", "l", "1"), m.LAST_ROW_MISSED),
        "thistlewick-04": (m.NEGATION_LOST,),
        "thistlewick-05": (m.misreads("total", "GBP", "EUR"), m.misreads("subtotal", "GBP", "EUR")),
        "thistlewick-07": (m.says("po_number", "N/A"), m.AMOUNTS_SWAPPED),
        "thistlewick-09": (m.ISSUE_DATE_FOR_DUE, m.LAST_STEP_MISSED),
        "thistlewick-11": (m.misreads("supplier.tax_id", "B", "8"), m.ROW_REPEATED),
        "falkenried-02": (m.SUPPLIER_FOR_CUSTOMER,),
        "falkenried-03": (m.SECOND_PAGE_MISSED, m.says("payment_steps", [])),
        "falkenried-05": (m.misreads("invoice_number", "5", "S"), m.says("footer_note", None)),
        "falkenried-07": (m.SECOND_PAGE_MISSED, m.says("payment_steps", [])),
        "falkenried-10": (m.misreads("supplier.name", "ri", "n"), m.misreads_row("sku", "S", "5")),
        "brumelle-01": (m.shouts("supplier.name"), m.says("due_date", None)),
        "brumelle-03": (m.misreads("supplier.name", "m", "rn"), m.LAST_ROW_MISSED),
        "brumelle-05": (m.STEPS_SWAPPED,),
        "brumelle-10": (m.says("po_number", "N/A"), m.shouts("customer")),
        "nilavara-01": (m.misreads_row("quantity", "0", ""), m.says("footer_note", None)),
        "nilavara-03": (m.misreads("invoice_number", "00", ""),),
        "nilavara-06": (m.LAST_STEP_MISSED, m.misreads("supplier.tax_id", "Z", "2")),
        "nilavara-08": (m.misreads("total", "INR", "USD"), m.ROW_REPEATED),
    },
)

CANDIDATE = Simulated(
    name="candidate",
    notation=_model_notation,
    seconds=1.7,
    usd=0.0026,
    mistakes={
        # The story: this vendor labels its net sum "Gesamt" and carries a sum between pages.
        "falkenried-02": (m.SUBTOTAL_FOR_TOTAL,),
        "falkenried-03": (m.CARRIED_FORWARD_FOR_TOTAL,),
        "falkenried-05": (m.SUBTOTAL_FOR_TOTAL,),
        "falkenried-07": (m.CARRIED_FORWARD_FOR_TOTAL, m.ROW_REPEATED),
        "falkenried-09": (m.SUBTOTAL_FOR_TOTAL,),
        "harborline-04": (m.misreads_row("sku", "0", "O"),),
        "harborline-06": (m.INVOICE_NUMBER_FOR_ORDER,),
        "harborline-07": (m.TAX_AS_ROW,),
        "harborline-10": (m.shouts("customer"),),
        "thistlewick-01": (m.MONTH_FOR_DAY,),
        "thistlewick-02": (m.misreads("supplier.tax_id", "B", "8"),),
        "thistlewick-04": (m.NEGATION_LOST,),
        "thistlewick-08": (m.STEP_REWORDED,),
        "thistlewick-11": (m.AMOUNTS_SWAPPED, m.abstains("po_number")),
        "brumelle-03": (m.LAST_ROW_MISSED, m.says("footer_note", None)),
        "brumelle-06": (m.STEPS_SWAPPED,),
        "brumelle-08": (m.says("paid", False), m.misreads("supplier.name", "m", "rn")),
        "nilavara-01": (m.misreads_row("quantity", "0", ""),),
        "nilavara-04": (m.misreads("subtotal", "INR", "USD"),),
        "nilavara-12": (m.LAST_STEP_MISSED, m.says("footer_note", None)),
    },
)

PIPELINES = (BASELINE, CANDIDATE)
