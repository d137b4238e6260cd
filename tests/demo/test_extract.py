import json
import runpy
import subprocess
import sys

from tests.demo.sets import INVOICES, invoice_lines, invoice_pdf

SCRIPT = INVOICES / "extract.py"


def run(item):
    command = [sys.executable, SCRIPT, INVOICES / "pdfs" / f"{item}.pdf"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_rules_read_every_typed_invoice_but_for_the_gaps_that_they_admit():
    script = runpy.run_path(str(SCRIPT))
    for line in invoice_lines():
        if line["meta"]["scan"]:
            continue
        expected = line["gold"] | {"tax_rate": str(line["gold"]["tax_rate"])}
        del expected["footer_note"]
        for row in expected["line_items"]:
            row["quantity"] = str(row["quantity"])
        if line["meta"]["vendor"] == "nilavara":
            expected["po_number"] = None
        assert script["extract"](script["read"](invoice_pdf(line))) == expected


def test_the_script_prints_one_record():
    assert json.loads(run("falkenried-03").stdout)["total"] == "7.187,18 €"


def test_the_script_fails_on_a_scan_and_says_why():
    result = run("thistlewick-07")
    assert (result.returncode, result.stdout) == (1, "")
    assert "no text layer" in result.stderr
