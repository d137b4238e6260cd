"""The facts of each invoice, drawn from a seed."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from random import Random

from scripts.demo.invoices.vendor import Customer, Vendor
from scripts.demo.invoices.vendors import VENDORS

SEED = 2025
_PER_VENDOR = 12
_SCANS = {
    "harborline": (4, 9),
    "thistlewick": (2, 7, 11),
    "falkenried": (5, 10),
    "brumelle": (3, 8),
    "nilavara": (1, 6, 12),
}
_TWO_PAGES = ("falkenried-03", "falkenried-07", "falkenried-11")
_BLOTS = {"thistlewick-07": "due_date", "nilavara-06": "issue_date"}


@dataclass(frozen=True, slots=True)
class Line:
    sku: str
    description: str
    quantity: int
    unit_price: Decimal

    @property
    def amount(self) -> Decimal:
        return self.quantity * self.unit_price


@dataclass(frozen=True, slots=True, kw_only=True)
class Invoice:
    id: str
    vendor: Vendor
    customer: Customer
    number: str
    order: str | None
    issued: date
    due: date
    lines: tuple[Line, ...]
    paid: bool
    note: str
    scan: bool
    blotted: str | None
    """The field that spilt ink hides."""

    @property
    def subtotal(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal(0))

    @property
    def tax(self) -> Decimal:
        return (self.subtotal * self.vendor.tax_rate / 100).quantize(Decimal("0.01"), ROUND_HALF_UP)

    @property
    def total(self) -> Decimal:
        return self.subtotal + self.tax


def invoices() -> list[Invoice]:
    return [_invoice(vendor, n) for vendor in VENDORS for n in range(1, _PER_VENDOR + 1)]


def _invoice(vendor: Vendor, n: int) -> Invoice:
    item_id = f"{vendor.key}-{n:02}"
    random = Random(f"{SEED} {item_id}")
    count = random.randint(26, 29) if item_id in _TWO_PAGES else random.randint(3, 6)
    issued = date(2025, 1, 2) + timedelta(days=24 * (n - 1) + random.randrange(20))
    return Invoice(
        id=item_id,
        vendor=vendor,
        customer=random.choice(vendor.customers),
        number=vendor.number_pattern.format(1000 + 67 * n + random.randrange(60)),
        order=vendor.order_pattern.format(random.randint(40100, 58999)) if n % 3 else None,
        issued=issued,
        due=issued + timedelta(days=30),
        lines=tuple(
            Line(sku, description, random.choice(vendor.quantities), Decimal(price))
            for sku, description, price in sorted(random.sample(vendor.goods, count))
        ),
        paid=n % 4 == 0,
        note=random.choice(vendor.notes),
        scan=n in _SCANS[vendor.key],
        blotted=_BLOTS.get(item_id),
    )
