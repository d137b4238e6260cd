"""The product, run on the demo sets, finds what was planted in them and nothing else."""

import json
import subprocess
import sys

import pytest

from scripts.demo.invoices.pipelines import PIPELINES
from tests.demo.sets import PAGES, ROOT

MAIN = "from parseval_tui.cli.main import main; main()"


@pytest.fixture(autouse=True)
def store_outside_the_checkout(monkeypatch, tmp_path):
    monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path))


def parseval(folder, *arguments, code=0):
    command = [sys.executable, "-c", MAIN, *arguments, "--config", folder / "gates.toml"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == code, result.stderr
    return result.stdout


def report(folder, pipeline):
    return json.loads(parseval(folder, "report", "--format", "json", "--pipeline", pipeline))


def cells(folder, pipeline):
    text = parseval(folder, "export", "cells", "--format", "jsonl", "--pipeline", pipeline)
    return [json.loads(line) for line in text.splitlines()]


def imperfect_strata(scores, key, name):
    return {
        stratum["value"]: field["exact"]
        for stratum in scores["strata"]
        for field in stratum["fields"]
        if (stratum["by"], field["name"]) == (key, name) and field["exact"] not in (1, None)
    }


@pytest.mark.parametrize(("folder", "field"), [(ROOT, "total"), (PAGES, "numbers")])
def test_one_field_stops_a_candidate_with_the_better_headline(folder, field):
    decision = json.loads(parseval(folder, "gate", "--json", code=1))
    assert [c["field"] for c in decision["clauses"] if not c["holds"]] == [field]
    baseline, candidate = (report(folder, n)["metrics"]["score"] for n in ("baseline", "candidate"))
    assert candidate > max(baseline, 0.9)


def test_the_total_is_the_worst_field_and_fails_for_one_vendor():
    scores = report(ROOT, "candidate")
    assert scores["fields"][0]["name"] == "total"
    assert imperfect_strata(scores, "vendor", "total") == {"falkenried": pytest.approx(7 / 12)}


def test_numbers_fail_only_on_financial_pages():
    scores = report(PAGES, "candidate")
    assert imperfect_strata(scores, "kind", "numbers") == {"financial": pytest.approx(1 / 3)}


@pytest.mark.parametrize("pipeline", PIPELINES, ids=lambda pipeline: pipeline.name)
def test_the_wrong_invoice_cells_are_exactly_the_planted_ones(pipeline):
    planted = {(item, m.field) for item, mistakes in pipeline.mistakes.items() for m in mistakes}
    wrong = {
        (cell["id"], "line_items" if cell["field"].startswith("line_items.") else cell["field"])
        for cell in cells(ROOT, pipeline.name)
        if cell["verdict"] == "wrong" and cell["id"] not in pipeline.unanswered
        if not cell["field"].startswith("check:")
    }
    assert wrong == planted


def test_the_candidates_imperfect_page_cells_are_exactly_the_planted_ones():
    imperfect = {}
    for cell in cells(PAGES, "candidate"):
        if cell["score"] not in (1, None):
            imperfect.setdefault(cell["id"], set()).add(cell["field"])
    assert imperfect == {
        "financial-1": {"text_block", "table", "table_teds", "table_values", "numbers"},
        "financial-2": {"text_block", "table", "table_teds", "table_values", "numbers"},
        "financial-3": {"table", "table_teds"},
        "paper-1": {"display_formula"},
        "manual-1": {"text_block"},
        "manual-2": {"text_block"},
        "newsletter-2": {"text_block"},
        "newsletter-3": {"reading_order"},
    }
