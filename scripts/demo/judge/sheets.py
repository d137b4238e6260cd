"""Short pages that a person can check in a few seconds: a heading, two sentences and a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from scripts.demo.canvas import Canvas, Pen

_SIZE = (420.0, 230.0)
_TOWNS = ("Ashmere", "Brindlow", "Corvane", "Dunwhit", "Elsworn", "Farrowby", "Glenmarr", "Holtry")
_MONTHS = ("January", "March", "April", "June", "August", "October", "November")


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    pages: int
    title: str
    opening: str
    closing: str
    columns: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Sheet:
    id: str
    kind: str
    title: str
    sentences: tuple[str, ...]
    table: tuple[tuple[str, ...], ...]
    """With its header as the first row."""


KINDS = (
    Kind(
        *("accounts", 56, "{town} branch accounts"),
        *("Results for {month}, from {n} trading days.", "These figures are not audited."),
        ("Line", "Budget", "Actual"),
        ("Sales", "Wages", "Rent", "Freight", "Repairs"),
    ),
    Kind(
        *("prices", 40, "{town} depot price list"),
        *("Valid from {n} {month}.", "Prices do not include tax."),
        ("Item", "Trade", "Retail"),
        ("Hinge", "Bracket", "Gasket", "Valve", "Pulley"),
    ),
    Kind(
        *("notices", 40, "Notice to {town} tenants"),
        *("The water will be off on {n} {month}.", "Do not use the lifts on that day."),
    ),
    Kind(
        *("labs", 24, "{town} soil analysis"),
        *("Sampled on {n} {month}, in mg per kg.", "No sample was above its limit."),
        ("Element", "Field", "Garden"),
        ("Zinc", "Copper", "Nickel", "Lead"),
    ),
)


def sheets(kind: Kind) -> Iterator[Sheet]:
    for page in range(1, kind.pages + 1):
        id = f"{kind.name}:{page}"
        random = Random(id)
        words = {
            "town": random.choice(_TOWNS),
            "month": random.choice(_MONTHS),
            "n": random.randint(12, 27),
        }
        rows = [
            (label, *(f"{amount / 10:.1f}" for amount in random.sample(range(105, 990), 2)))
            for label in random.sample(kind.labels, min(3, len(kind.labels)))
        ]
        sentences = kind.opening.format(**words), kind.closing
        table = (kind.columns, *rows) if rows else ()
        yield Sheet(id, kind.name, kind.title.format(**words), sentences, table)


def typeset(pages: Sequence[Sheet]) -> bytes:
    canvas, pen = Canvas(_SIZE), Pen(size=11)
    for number, sheet in enumerate(pages):
        if number:
            canvas.new_page()
        canvas.text(36, 48, sheet.title, pen.bold.sized(16))
        canvas.lines(36, 76, sheet.sentences, pen)
        for row, (label, *amounts) in enumerate(sheet.table):
            y, row_pen = 128 + row * 20, pen if row else pen.bold
            canvas.text(36, y, label, row_pen)
            for right, amount in zip((260, 384), amounts, strict=True):
                canvas.text(right, y, amount, row_pen, "right")
        if sheet.table:
            canvas.rule((36, 134, 384, 134))
    return canvas.finish()
