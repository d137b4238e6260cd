"""Where the committed demo sets are."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "data"
INVOICES = DATA / "invoices"
PAGES = DATA / "pages"


def invoice_lines():
    text = (INVOICES / "gold.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.splitlines()]


def invoice_pdf(line):
    return INVOICES / "pdfs" / f"{line['id']}.pdf"
