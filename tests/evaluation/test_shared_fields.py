"""Outputs that have none of the gold's fields."""

import pytest

from tests.projects import Sample

GOLD = {id: {"total": 1, "party": {"name": "x"}} for id in "abc"}
DROP = """
[pipelines.old]
outputs = "old.jsonl"
[gate]
pipeline = "p"
[[gate.require]]
baseline = "old"
max_drop = 0.01
"""


@pytest.mark.parametrize("record", [{"data": GOLD["a"]}, {"Sum": 1}, {"party": {"Name": "x"}}])
def test_a_baseline_that_is_misread_lets_nothing_ship(tmp_path, record):
    sample = Sample(tmp_path, GOLD, {id: {"total": int(id == "a")} for id in GOLD}, DROP)
    sample.set_outputs(dict.fromkeys(GOLD, record), "old")
    for ran in (sample.cli("gate"), sample.cli("report", "--pipeline", "old")):
        assert ran.code == 2
        assert '"old" shares no field with the gold' in ran.err
        assert "record_key" in ran.err


@pytest.mark.parametrize("record", [{}, {"total": None}, {"party.name": "y"}])
def test_outputs_that_are_only_wrong_are_scored(tmp_path, record):
    assert Sample(tmp_path, GOLD, dict.fromkeys(GOLD, record)).field("total")["score"] == 0


def test_one_odd_output_among_others_is_scored(tmp_path):
    assert Sample(tmp_path, GOLD, {**GOLD, "a": {"Sum": 1}}).field("total")["fn"] == 1


def test_sharing_only_noise_is_sharing_nothing(tmp_path):
    gold, outputs = {"a": {"name": "a", "total": 1}}, {"a": {"name": "a", "data": {"total": 1}}}
    ran = Sample(tmp_path, gold, outputs, '[fields.name]\ntier = "noise"').cli("report")
    assert (ran.code, "shares no field" in ran.err) == (2, True)


def test_a_baseline_of_empty_records_lets_nothing_ship(tmp_path):
    sample = Sample(tmp_path, GOLD, GOLD, DROP)
    sample.set_outputs({id: {} for id in GOLD}, "old")
    ran = sample.cli("gate")
    assert (ran.code, '"old" shares no field with the gold: it has none' in ran.err) == (2, True)
