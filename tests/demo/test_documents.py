import csv
import re
from decimal import Decimal

import pymupdf
import pytest

from tests.demo.sets import INVOICES, PAGES, invoice_lines, invoice_pdf

TYPED = [line for line in invoice_lines() if not line["meta"]["scan"]]
SCANS = [line for line in invoice_lines() if line["meta"]["scan"]]


def cents(printed):
    return int(re.sub(r"\D", "", printed))


def test_the_invoice_set_is_as_its_readme_describes_it():
    lengths = [len(pymupdf.open(path)) for path in (INVOICES / "pdfs").iterdir()]
    assert (len(TYPED), len(SCANS)) == (48, 12)
    assert (lengths.count(1), lengths.count(2)) == (57, 3)
    assert len({line["meta"]["locale"] for line in TYPED}) == 5


def test_each_gold_value_stands_in_its_evidence_box():
    for line in TYPED:
        document, gold = pymupdf.open(invoice_pdf(line)), line["gold"]
        values = gold | {f"supplier.{key}": value for key, value in gold["supplier"].items()}
        for field, value in values.items():
            if isinstance(value, bool | list | dict | None):
                continue
            place = line["evidence"][field]
            box = pymupdf.Rect(place["box"])
            words = document[place["page"] - 1].get_text("words")
            inside = [w[4] for w in words if ((w[0] + w[2]) / 2, (w[1] + w[3]) / 2) in box]
            assert " ".join(inside).rstrip(" %") == str(value), (line["id"], field)


def test_gold_rows_steps_and_stamps_stand_on_the_pdf():
    for line in TYPED:
        gold = line["gold"]
        text = "".join(page.get_text() for page in pymupdf.open(invoice_pdf(line)))
        rows = re.findall(r"^([A-Z]{2}-?\d{3,4})\n(.+)\n(\d+)\n.+\n(.+)$", text, re.MULTILINE)
        assert rows == [tuple(map(str, row.values())) for row in gold["line_items"]]
        assert re.findall(r"^\d\. (.+)$", text, re.MULTILINE) == gold["payment_steps"]
        assert bool(re.search("PAID|BEZAHLT|ACQUITTÉE", text)) == gold["paid"]


def test_gold_amounts_add_up():
    for line in TYPED + SCANS:
        gold = line["gold"]
        subtotal = cents(gold["subtotal"])
        assert sum(cents(row["amount"]) for row in gold["line_items"]) == subtotal
        taxed = subtotal * (1 + Decimal(str(gold["tax_rate"])) / 100)
        assert abs(cents(gold["total"]) - taxed) <= Decimal("0.5")


def test_a_scan_has_no_text_layer_and_has_ink_in_each_evidence_box():
    for line in SCANS:
        (page,) = pymupdf.open(invoice_pdf(line))
        assert page.get_text() == ""
        for field, place in line["evidence"].items():
            crop = page.get_pixmap(clip=place["box"], dpi=130, colorspace=pymupdf.csGRAY).samples
            assert sum(shade < 180 for shade in crop) > len(crop) / 50, (line["id"], field)


def page_rows():
    return list(csv.DictReader((PAGES / "meta.csv").read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("row", page_rows(), ids=lambda row: row["id"])
def test_a_pages_gold_text_stands_on_its_pdf_in_order(row):
    (page,) = pymupdf.open(PAGES / "pdfs" / f"{row['id']}.pdf")
    printed = re.sub(r"\s", "", page.get_text())
    gold = (PAGES / "gold" / f"{row['id']}.md").read_text(encoding="utf-8")
    pieces = [
        re.escape(re.sub(r"\s|<.+?>|!\[.*|---|[#|]", "", piece))
        for piece in re.split(r"\$\$[^$]+\$\$", gold)
    ]
    # A formula is typeset, so any few characters may stand for its LaTeX.
    assert re.fullmatch("" if row["scan"] == "true" else ".{3,20}".join(pieces), printed)
