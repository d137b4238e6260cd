"""Every kind of clause as a sentence. The figures are counted from the letters of each case."""

from dataclasses import replace

import pytest

from parseval_tui.gate.measurements import SPECIAL
from parseval_tui.project import Project
from parseval_tui.reports.table_text import scoreboard_lines
from parseval_tui.scoreboard.metrics import FIELD_METRICS
from tests.gate.cases import require, totals, vendors
from tests.gate.test_confidence_and_baselines import against
from tests.projects import Sample, write_lines
from tests.review.judged import HEAD, Judged

TOTAL = {"field": "total", "metric": "exact"}


def said(sample):
    """The first clause, less its symbol."""
    ran = sample.cli("gate")
    assert not ran.err
    return ran.out.splitlines()[3][4:]


@pytest.mark.parametrize(
    ("cells", "clause", "sentence"),
    [
        ("rrrw", {**TOTAL, "min": 0.98}, "total: 3 of 4 right (75%), needs 98%"),
        ("rrrw", {**TOTAL, "min": 0.5, "max": 0.8}, "total: 3 of 4 right (75%), needs 50% to 80%"),
        ("r" * 299 + "w", {**TOTAL, "min": 0.9}, "total: 299 of 300 right (99.7%), needs 90%"),
        ("r" * 48 + "w", {**TOTAL, "min": 0.98}, "total: 48 of 49 right (97.96%), needs 98%"),
        (
            "rrwm",
            {"field": "total", "metric": "precision", "min": 0.9},
            "total: 2 of 3 given values right (67%), needs 90%",
        ),
        ("rrrw", {"field": "total", "min": 0.9}, "total: F1 0.750 on 4 items, needs 0.9"),
        (
            "rrrm",
            {"field": "total", "metric": "missing", "max": 0},
            "total: 1 missing value in 4 items, allows none",
        ),
        ("rrff", {"metric": "failed", "max": 1}, "items: 2 of 4 failed, allows 1"),
        ("rrrf", {"metric": "failed_share", "max": 0.1}, "items: 1 of 4 failed (25%), allows 10%"),
        (
            "rrrw",
            {"metric": "complete", "min": 1},
            "whole items: 3 of 4 without an error (75%), needs 100%",
        ),
        ("rr", {"min": 0.9}, "overall score: 1.000 on 2 items, needs 0.9"),
        (
            "rr",
            {**TOTAL, "min": 0.9, "confidence": 0.95},
            "total: 2 of 2 right (100%), needs 90% with 95% confidence",
        ),
        ("rr", {"metric": "cost_usd", "max": 0.1}, "cost: n/a, allows $0.10"),
    ],
)
def test_a_clause_says_what_was_counted_found_and_needed(tmp_path, cells, clause, sentence):
    assert said(totals(tmp_path, cells, require(**clause))) == sentence


@pytest.mark.parametrize(
    ("clause", "found"),
    [
        ({"each": "vendor", "min": 0.9}, "1 of 2 right for vendor b (50%), needs 90%"),
        ({"each": "vendor", "min": 0.5}, "1 of 2 right for the worst vendor (50%), needs 50%"),
        ({"where": {"vendor": "a"}, "min": 1}, "2 of 2 right where vendor is a (100%), needs 100%"),
    ],
)
def test_a_clause_names_its_items(tmp_path, clause, found):
    sample = totals(tmp_path, "rrrw", require(**TOTAL, **clause), meta=vendors("aabb"))
    assert said(sample) == f"total: {found}"


@pytest.mark.parametrize(
    ("new", "old", "clause", "found"),
    [
        (
            *("rrww", "rrrw", {"metric": "exact", "max_drop": 0.01}),
            "2 of 4 right (50%) against 75% for old, allows a drop of 1 point",
        ),
        (
            *("rrww", "rrrw", {"metric": "net_broken", "max": 0.01}),
            "a net 25% broken on 4 items against old, allows 1% broken",
        ),
        (
            *("rrrw", "rrww", {"metric": "net_broken", "max": -0.5}),
            "a net 25% fixed on 4 items against old, needs 50% fixed",
        ),
    ],
)
def test_a_clause_names_its_baseline(tmp_path, new, old, clause, found):
    assert said(against(tmp_path, new, old, **clause)) == f"total: {found}"


def test_every_metric_of_records_has_words(tmp_path):
    whole = {*SPECIAL, "failed", "abstained", "exact", "partial", "f1", "duplicates"} - {
        "corrected"
    }
    clauses = [require(field="t", metric=name, min=0) for name in FIELD_METRICS["rows"]]
    clauses += [require(metric=name, min=0) for name in sorted(whole)]
    gold = {"a": {"t": [{"x": 1}, {"x": 2}]}}
    lines = Sample(tmp_path, gold, gold, "".join(clauses)).cli("gate").out.splitlines()
    assert sum(", needs " in line for line in lines) == len(clauses)
    assert "  ✓ t: 2 of 2 rows wholly right (100%), needs 0%" in lines


def test_the_veto_test_is_a_sentence(tmp_path):
    gold = {"a": {"total": "1", "b": "2", "c": "3", "d": "4"}}
    toml = '[fields.total]\ntier = "gate"\n' + require(min=0.7)
    sentence = "If every total were wrong, the overall score would still pass (0.750)."
    assert sentence in Sample(tmp_path, gold, gold, toml).cli("gate").out


@pytest.fixture
def pages(tmp_path):
    """With no verdict on any of them."""
    pages = Judged(tmp_path)
    pages.config.write_text(HEAD.partition("[judge]")[0])
    write_lines(tmp_path / "p.jsonl", [{"id": id, "output": "Text"} for id in pages.ids])
    return pages


def test_a_judge_that_has_answered_for_no_page_has_no_score(pages):
    with Project.load(pages.config) as project:
        board = replace(project.evaluate("p").scoreboard(), stand_in="")
    assert board.metrics["accuracy"] == 0
    text = "\n".join(scoreboard_lines(board))
    assert "accuracy n/a" in text and "0.000" not in text


def test_with_no_judge_a_page_that_nobody_has_looked_at_is_not_wrong(pages):
    pages.cli("verdict", "a0", "is_accurate", "accept")
    pages.cli("verdict", "a1", "is_accurate", "reject")
    lines = pages.cli("report").out.splitlines()
    figures = next(line for line in lines if line.startswith("is_accurate")).split()
    assert (figures[2], figures[-1]) == ("0.500", "2")
