import pytest

from parseval_tui.analysis.causes.acceptance import alike
from parseval_tui.project import Project
from tests.projects import Sample

CLAUSE = '[[gate.require]]\nfield = "total"\nmetric = "exact"\nmin = 0.9\n'


@pytest.fixture
def sample(tmp_path):
    """Of 40 invoices, the 5 of acme give the subtotal as the total, and 10 shout the name."""
    gold = {str(n): {"total": 120 + n, "subtotal": 900 + n, "name": "Ann Lee"} for n in range(40)}
    outputs = {id: dict(record) for id, record in gold.items()}
    for n in range(5):
        outputs[str(n)]["total"] = 900 + n
    for n in range(0, 40, 4):
        outputs[str(n)]["name"] = "ANN LEE"
    meta = {id: {"vendor": "acme" if int(id) < 5 else f"v{int(id) % 3}"} for id in gold}
    toml = f'{CLAUSE}[pipelines.q]\noutputs = "q.jsonl"\n[gate]\npipeline = "p"'
    sample = Sample(tmp_path, gold, outputs, toml, meta=meta, dataset='strata = ["vendor"]')
    sample.set_outputs(gold | {"7": gold["7"] | {"total": -127}}, "q")
    return sample


SENTENCE = "5 totals are the subtotal, all from vendor acme."


def test_what_blocks_the_gate_comes_before_a_larger_gain(sample):
    first, second = sample.cli("explain", "--json").json["causes"]
    assert (first["text"], first["gain"], first["would_ship"]) == (SENTENCE, 5 / 40, True)
    assert first["stratum"] == {"by": "vendor", "value": "acme"}
    assert (second["gain"], second["rule"]) == (10 / 40, {"ignore_case": True})
    assert (second["blocks"], second["stratum"]) == (False, None)


def test_the_gate_names_only_causes_that_count_against_the_clause(sample):
    out = sample.cli("gate").out
    assert SENTENCE in out
    assert "case" not in out


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_reports_use_the_same_sentence(sample, format):
    assert SENTENCE in sample.cli("report", "--format", format).out


def test_compare_says_which_causes_are_new_and_which_are_gone(sample):
    causes = sample.cli("compare", "p", "q", "--json").json["causes"]
    assert [each["cause"] for each in causes["new"]] == ["sign"]
    assert [each["cause"] for each in causes["gone"]] == ["format", "other-field"]
    assert SENTENCE in sample.cli("compare", "p", "q").out


def test_exported_cells_have_their_cause(sample):
    cells = [cell for cell in sample.cli("export", "cells").lines if cell["id"] == "0"]
    causes = {cell["field"]: cell["cause"] for cell in cells}
    assert causes == {"total": "other-field", "name": "format", "subtotal": None}


def test_a_failed_item_has_the_cause_failed(tmp_path):
    causes = Sample(tmp_path, {"a": {"n": 1}, "b": {"n": 1}}, {"a": {"n": 1}}).cli(
        "explain", "--json"
    )
    assert [(each["cause"], each["ids"]) for each in causes.json["causes"]] == [("failed", ["b"])]


def test_rules_are_proposed_for_fields_that_only_some_gold_has(tmp_path):
    gold = {"a": {"city": "Ulm"}, "b": {"town": "Bonn"}}
    Sample(tmp_path, gold, {"a": {"city": "ULM"}, "b": {"town": "BONN"}})
    with Project.load(tmp_path) as project:
        causes = project.analysis.explain().causes
        one, every = map(project.analysis.propose_rule, (causes[:1], alike(causes[0], causes)))
    assert [each.effects[0].accepted for each in (one, every)] == [1, 2]
    assert every.draft.after.count("ignore_case") == 1
