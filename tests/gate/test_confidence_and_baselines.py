import pytest
import tomli_w

from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, outputs_of, require, totals, vendors
from tests.projects import Sample

Z_SQUARED = 1.6448536269514722**2


@pytest.mark.parametrize("target", [{"field": "total", "metric": "exact"}, {"field": "total"}, {}])
def test_perfect_items_clear_a_line_only_once_there_are_enough(tmp_path, target):
    # Wilson's bound on n of n is n / (n + z²), which passes 0.9 between 24 and 25.
    toml = require(**target, min=0.9, confidence=0.95)
    few = totals(tmp_path, "r" * 24, toml).gate()
    assert few.code == UNDECIDED
    assert few.json["clauses"][0]["bound"] == pytest.approx(24 / (24 + Z_SQUARED))
    assert few.json["clauses"][0]["more_needed"] == 1
    assert totals(tmp_path, "r" * 25, toml).gate().code == SHIP


def test_items_with_no_gold_value_lend_no_confidence(tmp_path):
    toml = require(field="total", metric="exact", min=0.9, confidence=0.95)
    assert totals(tmp_path, "r" * 5 + "e" * 100, toml).gate().code == UNDECIDED


def test_a_point_value_under_the_line_fails_at_any_confidence(tmp_path):
    toml = require(field="total", min=0.9, confidence=0.95)
    assert totals(tmp_path, "rrw", toml).gate().code == NO_SHIP


def test_a_max_is_held_against_the_upper_bound(tmp_path):
    toml = require(metric="failed_share", max=0.1, confidence=0.95)
    assert totals(tmp_path, "r" * 24, toml).gate().code == UNDECIDED
    assert totals(tmp_path, "r" * 25, toml).gate().code == SHIP


def against(folder, candidate, baseline, meta=None, **keys):
    toml = '[pipelines.old]\noutputs = "old.jsonl"\n[gate]\npipeline = "p"\n'
    clause = require(**{"field": "total", "metric": "exact", "baseline": "old", **keys})
    sample = totals(folder, candidate, toml + clause, meta=meta)
    sample.set_outputs(outputs_of(baseline), "old")
    return sample


@pytest.mark.parametrize(
    ("candidate", "baseline", "max_drop", "code"),
    [
        ("rrrw", "rrwr", 0.0, SHIP),
        ("rrww", "rrrw", 0.25, SHIP),
        ("rrww", "rrrw", 0.24, NO_SHIP),
        ("rrrr", "wwww", 0.0, SHIP),
        ("rrrw", "rrff", 0.0, NO_SHIP),  # the baseline's failures count as right
    ],
)
def test_max_drop(tmp_path, candidate, baseline, max_drop, code):
    assert against(tmp_path, candidate, baseline, max_drop=max_drop).gate().code == code


def test_a_drop_in_one_stratum_is_not_made_up_for_by_another(tmp_path):
    sample = against(tmp_path, "rrwr", "wwrr", vendors("aabb"), max_drop=0.1, each="vendor")
    clause = sample.gate().json["clauses"][0]
    assert (
        clause.items()
        >= {"stratum": "b", "value": 0.5, "baseline_value": 1, "holds": False}.items()
    )


def test_failing_does_not_hide_a_drop(tmp_path):
    assert against(tmp_path, "rf", "rr", metric="precision", max_drop=0.1).gate().code == UNDECIDED


def test_a_min_beside_a_max_drop_must_hold_too(tmp_path):
    assert against(tmp_path, "rw", "ww", max_drop=0.0, min=0.9).gate().code == NO_SHIP


def test_with_confidence_a_drop_must_be_small_beyond_doubt(tmp_path):
    options = {"max_drop": 0.02, "confidence": 0.95}
    traded = against(tmp_path, "w" * 5 + "r" * 25, "r" * 25 + "w" * 5, **options).gate()
    assert traded.code == UNDECIDED
    assert traded.json["clauses"][0]["more_needed"] > 0
    assert against(tmp_path, "r" * 30, "r" * 20 + "w" * 10, **options).gate().code == SHIP


def test_agreeing_items_show_a_small_drop_only_once_there_are_enough(tmp_path):
    # A drop of d leaves n items untouched with the chance (1 − d)^n, and 0.99^299 < 0.05.
    options = {"max_drop": 0.01, "confidence": 0.95, "min_items": 30}
    few = against(tmp_path, "r" * 50, "r" * 50, **options).gate()
    clause = few.json["clauses"][0]
    assert few.code == UNDECIDED
    assert clause["bound"] == pytest.approx(1 - 0.05 ** (1 / 50), rel=0.03)
    assert clause["more_needed"] == pytest.approx(299 - 50, abs=6)
    assert f"{clause['more_needed']} more documents" in clause["reason"]
    assert against(tmp_path, "r" * 290, "r" * 290, **options).gate().code == UNDECIDED
    assert against(tmp_path, "r" * 305, "r" * 305, **options).gate().code == SHIP


def test_items_without_the_field_lend_no_confidence_to_a_drop(tmp_path):
    rare = "r" * 5 + "e" * 300
    assert against(tmp_path, rare, rare, max_drop=0.1, confidence=0.95).gate().code == UNDECIDED


def test_no_number_of_items_shows_that_there_is_no_drop_at_all(tmp_path):
    ran = against(tmp_path, "r" * 50, "r" * 50, max_drop=0, confidence=0.95).gate()
    assert (ran.code, ran.json["clauses"][0].get("more_needed")) == (UNDECIDED, None)


def test_a_baseline_that_has_not_run_leaves_nothing_to_decide(tmp_path):
    toml = '[pipelines.old]\ncommand = ["true"]\n[gate]\npipeline = "p"\n'
    ran = totals(tmp_path, "rr", toml + require(baseline="old", max_drop=0.1)).gate()
    assert ran.code == UNDECIDED
    assert '"old" has not been run' in ran.json["error"]


@pytest.mark.parametrize(
    ("baseline", "keys", "said"),
    [
        ("mm", {}, "no drop could fail"),
        ("rw", {}, None),
    ],
)
def test_a_drop_that_proves_little_holds_and_says_so(tmp_path, baseline, keys, said):
    ran = against(tmp_path, "rw", baseline, max_drop=0.1, **keys).gate()
    reason = ran.json["clauses"][0].get("reason")
    assert ran.code == SHIP
    assert said in reason if said else reason is None


@pytest.mark.parametrize("clause", [{"max_drop": 0.1}, {"metric": "net_broken", "max": 0}])
@pytest.mark.parametrize(("other", "code"), [({"Total": 1}, UNDECIDED), ({}, SHIP)])
def test_a_baseline_with_the_field_under_another_name_is_doubted(tmp_path, clause, other, code):
    toml = '[pipelines.old]\noutputs = "old.jsonl"\n[gate]\npipeline = "p"\nstrict = true\n'
    toml += f'[[gate.require]]\nfield = "total"\nbaseline = "old"\n{tomli_w.dumps(clause)}'
    sample = Sample(tmp_path, {"a": {"n": 1, "total": 1}}, {"a": {"n": 1, "total": 2}}, toml)
    sample.set_outputs({"a": {"n": 1, **other}}, "old")
    ran = sample.gate()
    assert ran.code == code
    assert [doubt["code"] for doubt in ran.json["doubts"]] == ["misnamed-baseline"] * len(other)


def test_a_baseline_that_may_be_outdated_unseen_is_warned_of(tmp_path):
    toml = """[pipelines.old]\ncommand = ["echo", '{"total": 10}']\n[gate]\npipeline = "p"\n"""
    sample = totals(tmp_path, "r", toml + require(baseline="old", max_drop=0.1))
    sample.cli("run", "old")
    (warning,) = sample.gate("--pipeline", "old").json["notes"]
    assert warning.rstrip(".") in sample.cli("gate").out


def test_a_pipeline_that_is_its_own_baseline_is_told_so(tmp_path):
    sample = totals(tmp_path, "rrw", require(baseline="p", max_drop=0))
    assert sample.gate().code == UNDECIDED
    assert "its own baseline" in sample.cli("gate").out
    (tmp_path / "new.jsonl").write_text((tmp_path / "p.jsonl").read_text())
    replaced = sample.cli("gate", "--outputs", tmp_path / "new.jsonl")
    assert replaced.code == SHIP
    assert "its own baseline" not in replaced.out


def test_a_drop_of_one_is_said_to_be_no_limit(tmp_path):
    toml = '[pipelines.old]\noutputs = "old.jsonl"\n[gate]\npipeline = "p"\n'
    sample = totals(tmp_path, "rw", toml + require(baseline="old", max_drop=1))
    sample.set_outputs(outputs_of("rr"), "old")
    assert "write max_drop = 0.01" in sample.cli("gate").out
