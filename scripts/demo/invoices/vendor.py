"""What sets one vendor's invoices apart: language, notation, goods and terms."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from babel.dates import format_date
from babel.numbers import format_decimal


@dataclass(frozen=True, slots=True, kw_only=True)
class Wording:
    title: str
    number: str
    issued: str
    due: str
    order: str
    customer: str
    tax_id: str
    columns: tuple[str, str, str, str, str]
    subtotal: str
    tax: str
    total: str
    carried: str
    steps: str
    paid: str


@dataclass(frozen=True, slots=True)
class Customer:
    name: str
    street: str
    town: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Vendor:
    key: str
    name: str
    address: tuple[str, str]
    tax_id: str
    locale: str
    currency: str
    money_pattern: str
    date_pattern: str
    number_pattern: str
    order_pattern: str
    tax_rate: Decimal
    wording: Wording
    customers: tuple[Customer, ...]
    goods: tuple[tuple[str, str, str], ...]
    """SKU, description and unit price."""
    quantities: tuple[int, ...]
    steps: tuple[str, ...]
    notes: tuple[str, ...]

    @property
    def email(self) -> str:
        return f"billing@{self.key}.example"

    def amount(self, value: Decimal) -> str:
        pattern = "#,##,##0.00" if self.locale == "en_IN" else "#,##0.00"
        # The standard PDF fonts lack the narrow space of French thousands.
        return format_decimal(value, pattern, self.locale).replace("\u202f", " ")

    def money(self, value: Decimal) -> str:
        return self.money_pattern.format(self.amount(value))

    def date(self, day: date) -> str:
        return format_date(day, self.date_pattern, self.locale)
