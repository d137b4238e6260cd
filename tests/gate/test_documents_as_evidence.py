"""The pages of one file are one piece of evidence, for `confidence` and for every interval."""

import pytest

from tests.gate.cases import SHIP, UNDECIDED, require
from tests.projects import Sample, write_lines

OLD = '[pipelines.old]\noutputs = "old.jsonl"\n[gate]\npipeline = "p"\n'


def pages(folder, lengths, toml, gold=None, wrong=(), **options):
    """Documents of these lengths, whose pages are right but for those of the `wrong` documents."""
    gold = gold or {"total": "10"}
    lines = [
        {"id": f"{d}-{p}", "gold": gold, "file": f"{d}.pdf", "page": p + 1, "meta": {"kind": "a"}}
        for d, length in enumerate(lengths)
        for p in range(length)
    ]
    sample = Sample(folder, {}, {}, toml, **options)
    write_lines(folder / "gold.jsonl", lines)
    outputs = [{"id": line["id"], "output": gold, "confidence": 1} for line in lines]
    write_lines(folder / "old.jsonl", outputs)
    for output in outputs:
        if int(output["id"].partition("-")[0]) in wrong:
            output["output"] = {"total": "11"}
    write_lines(folder / "p.jsonl", outputs)
    return sample


def test_right_pages_of_one_pdf_are_one_document(tmp_path):
    toml = require(min=0.98, confidence=0.95)
    ran = pages(tmp_path, [150], toml, "A page.", dataset='task = "markdown"').gate()
    clause = ran.json["clauses"][0]
    assert ran.code == UNDECIDED
    # Of n right documents of one length the bound is 0.05^(1/n), which passes 0.98 at 149.
    assert clause["bound"] == pytest.approx(0.05, abs=0.01)
    assert clause["more_needed"] == pytest.approx(148, abs=4)
    assert "from 1 document; about" in clause["reason"]


@pytest.mark.parametrize(
    "clause",
    [
        {"field": "total", "metric": "exact", "min": 0.9},
        {"min": 0.9},
        {"metric": "complete", "min": 0.9, "each": "kind"},
        {"metric": "failed_share", "max": 0.1},
        {"metric": "correction_share", "max": 0.1},
        {"metric": "review_share", "max": 0.1},
        {"metric": "auto_error", "max": 0.1},
        {"baseline": "old", "max_drop": 0.1},
    ],
)
def test_every_kind_of_clause_counts_documents(tmp_path, clause):
    toml = "[review]\nthreshold = 0.5\n" + OLD + require(**clause, confidence=0.95)
    few = pages(tmp_path, [12] * 5, toml).gate()
    bound = few.json["clauses"][0]["bound"]
    assert few.code == UNDECIDED
    assert (bound if "min" in clause else 1 - bound) == pytest.approx(0.05 ** (1 / 5), abs=0.02)
    assert few.json["clauses"][0]["more_needed"] == pytest.approx(29 - 5, abs=1)
    assert pages(tmp_path, [2] * 30, toml).gate().code == SHIP


def test_pins_on_one_document_are_one_piece_of_evidence(tmp_path):
    sample = pages(tmp_path, [4, 1, 1, 1], require(metric="pinned", min=0.5, confidence=0.95))
    for page in range(4):
        assert sample.cli("verdict", f"0-{page}", "total", "pin").code == 0
    assert sample.gate().json["clauses"][0]["bound"] == pytest.approx(0.05, abs=0.01)


def test_one_long_document_is_not_made_up_for_by_short_ones(tmp_path):
    toml = require(min=0.9, confidence=0.95)
    assert pages(tmp_path, [1] * 40, toml).gate().code == SHIP
    assert pages(tmp_path, [1] * 40 + [60], toml).gate().code == UNDECIDED


def test_pages_are_known_by_their_ids_where_the_files_are_not_at_hand(tmp_path):
    gold = {f"report:{page}": {"total": "10"} for page in range(1, 61)}
    assert Sample(tmp_path, gold, gold, require(min=0.9, confidence=0.95)).gate().code == UNDECIDED


def test_the_intervals_of_a_report_count_documents(tmp_path):
    report = pages(tmp_path, [10] * 6, "", dataset='strata = ["kind"]').report()
    (field,), (stratum,) = report["fields"], report["strata"]
    # From 2,000 draws, this quantile has a standard error of 0.013.
    for scored in (report, field, stratum):
        assert (scored["low"], scored["high"]) == pytest.approx((0.025 ** (1 / 6), 1), abs=0.03)


def test_one_broken_document_is_no_clear_difference_however_long(tmp_path):
    found = pages(tmp_path, [30] * 4, OLD, wrong=[0]).cli("compare", "old", "p", "--json").json
    assert found["headline"]["low"] < found["headline"]["delta"] == -0.25
    assert found["headline"]["high"] > 0
