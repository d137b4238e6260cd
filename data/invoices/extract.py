"""A rule-based invoice extractor: `python extract.py FILE.pdf` prints one JSON record.

It finds a value by its label, to the right of it or below it, and copies it as printed. It has no
OCR, so it fails on a scan rather than guess. It has no rule for the footer's note, and does not
know that one vendor calls an order an "Indent no.": add that label, and run it again.
"""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

import pymupdf

LABELS = {
    "invoice_number": r"Invoice no\.|Bill no\.|Rechnungsnr\.|Facture n°",
    "po_number": r"PO number|Your order|Ihre Bestellung|Bon de commande",
    "issue_date": r"Invoice date|Tax point|Dated|Rechnungsdatum|Date d'émission",
    "due_date": r"Due date|Payment due|Pay by|Fällig am|Échéance",
    "subtotal": r"Subtotal|Goods total|Taxable value|Gesamt netto|Total HT",
    "total": r"Total|Invoice total|Grand total|Zahlbetrag|Total TTC",
}
TAX_ID = r"EIN|VAT reg\.|GSTIN|USt-IdNr\.|N° TVA"
CUSTOMER = r"Bill to|Invoice to|Buyer|Rechnung an|Facturé à"
COMPANY = r".+ (?:Inc\.|Ltd|GmbH|SARL)"
STAMP = r"PAID|BEZAHLT|ACQUITTÉE"
SKU = r"[A-Z]{2}-?\d{3,4}"
REACH = 230
"""How far to the right of its label a value may end, in points."""


@dataclass(frozen=True, slots=True)
class Phrase:
    page: int
    left: float
    right: float
    baseline: float
    text: str


def read(path: str) -> list[Phrase]:
    phrases = [
        Phrase(number, span["bbox"][0], span["bbox"][2], span["origin"][1], span["text"].strip())
        for number, page in enumerate(pymupdf.open(path).pages())
        for block in page.get_text("dict")["blocks"]
        for line in block.get("lines", ())
        for span in line["spans"]
        if span["text"].strip()
    ]
    return sorted(phrases, key=lambda phrase: (phrase.page, phrase.baseline, phrase.left))


def matching(phrases: list[Phrase], pattern: str) -> Iterator[Phrase]:
    return (phrase for phrase in phrases if re.fullmatch(pattern, phrase.text))


def beside(phrases: list[Phrase], start: Phrase) -> list[Phrase]:
    return [
        phrase
        for phrase in phrases
        if phrase.page == start.page
        and abs(phrase.baseline - start.baseline) < 1
        and phrase.left > start.right
    ]


def below(phrases: list[Phrase], start: Phrase) -> list[Phrase]:
    return [
        phrase
        for phrase in phrases
        if phrase.page == start.page
        and 0 < phrase.baseline - start.baseline < 20
        and abs(phrase.left - start.left) < 1
    ]


def labelled(phrases: list[Phrase], pattern: str) -> str | None:
    for label in matching(phrases, pattern):
        near = [phrase for phrase in beside(phrases, label) if phrase.right < label.left + REACH]
        for value in near + below(phrases, label):
            if not re.fullmatch(CUSTOMER, value.text):
                return value.text
    return None


def captured(phrases: list[Phrase], pattern: str) -> list[str]:
    return [found[1] for phrase in phrases if (found := re.fullmatch(pattern, phrase.text))]


def line_items(phrases: list[Phrase]) -> Iterator[dict[str, str]]:
    for sku in matching(phrases, SKU):
        match [phrase.text for phrase in beside(phrases, sku)]:
            case [description, quantity, _, amount]:
                yield {
                    "sku": sku.text,
                    "description": description,
                    "quantity": quantity,
                    "amount": amount,
                }


def extract(phrases: list[Phrase]) -> dict[str, object]:
    return {
        **{field: labelled(phrases, pattern) for field, pattern in LABELS.items()},
        "supplier": {
            "name": next((phrase.text for phrase in matching(phrases, COMPANY)), None),
            "tax_id": labelled(phrases, TAX_ID),
        },
        "customer": labelled(phrases, CUSTOMER),
        "line_items": list(line_items(phrases)),
        "tax_rate": next(iter(captured(phrases, r".*?([\d.]+) ?%")), None),
        "paid": any(matching(phrases, STAMP)),
        "payment_steps": captured(phrases, r"\d\. (.+)"),
    }


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: python extract.py FILE.pdf")
    phrases = read(sys.argv[1])
    if not phrases:
        sys.exit("this is a scan with no text layer, and the rules have no OCR")
    print(json.dumps(extract(phrases)))


if __name__ == "__main__":
    main()
