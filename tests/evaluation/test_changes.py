"""The gate says what has been made easier since the last evaluation."""

import pytest

from tests.gate.cases import outputs_of, require, totals

EXACT = {"field": "total", "metric": "exact"}
TOTAL = '[fields.total]\ntype = "number"\n'


def changes(folder, before, after, dataset=""):
    totals(folder, "rrrw", before).gate()
    return "\n".join(totals(folder, "rrrw", after, dataset=dataset).gate().json["changes"])


def test_items_that_are_gone_are_named(tmp_path):
    totals(tmp_path, "rrr" + "w" * 17, require(min=1.0)).gate()
    said = totals(tmp_path, "rrr", require(min=1.0)).cli("gate").out
    assert "Since the last evaluation: 17 of 20 items are gone: 10, 11, 12 and 14 more." in said


def test_items_that_were_swapped_for_others_are_gone_too(tmp_path):
    sample = totals(tmp_path, "rw", require(min=1.0))
    sample.gate()
    for name in ("gold.jsonl", "p.jsonl"):
        path = tmp_path / name
        path.write_text(path.read_text().replace('"id": "1"', '"id": "x"'))
    assert sample.gate().json["changes"] == ["1 of 2 items is gone: 1."]


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ({"min": 1.0}, {"min": 0.1}, "total exact was loosened: min went from 1.0 to 0.1"),
        ({"min": 0.5, "min_items": 9}, {"min": 0.5}, "min_items went from 9 to none"),
        ({"min": 0.5, "confidence": 0.95}, {"min": 0.5, "confidence": 0.8}, "from 0.95 to 0.8"),
        ({"metric": "fn", "max": 0}, {"metric": "fn", "max": 3}, "max went from 0.0 to 3.0"),
        ({"min": 1.0}, {"metric": "precision", "min": 1.0}, "exact (min = 1.0) was removed"),
    ],
)
def test_a_loosened_or_removed_clause_is_told(tmp_path, before, after, said):
    assert said in changes(tmp_path, require(**EXACT | before), require(**EXACT | after))


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (TOTAL, TOTAL + "tolerance = 2\n", "The rule of total: tolerance went from none to 2"),
        (TOTAL + 'tier = "gate"\n', TOTAL, 'tier went from "gate" to "credit"'),
        (TOTAL + 'tier = "gate"\n', "", 'tier went from "gate" to "credit"'),
        ("", "[fields.total]\nignore_case = true\n", "ignore_case went from false to true"),
        ("[gate]\nstrict = true\n", "", "[gate]: strict went from true to false"),
        ("", '[gate]\nallow = ["leakage"]\n', 'allow went from none to ["leakage"]'),
    ],
)
def test_a_kinder_rule_is_told(tmp_path, before, after, said):
    assert said in changes(tmp_path, before + require(min=0.5), after + require(min=0.5))


def test_a_stricter_gate_is_not(tmp_path):
    before = TOTAL + "tolerance = 2\n" + require(min=0.5)
    after = TOTAL + 'tier = "gate"\n[gate]\nstrict = true\n' + require(min=0.9, min_items=2)
    assert changes(tmp_path, before, after + require(**EXACT, min=0.1)) == ""


def test_it_is_told_until_the_outputs_change(tmp_path):
    totals(tmp_path, "rw", require(min=1.0)).gate()
    sample = totals(tmp_path, "rw", require(min=0.1))
    sample.report()
    assert len(sample.gate().json["changes"]) == len(sample.gate().json["changes"]) == 1
    sample.set_outputs(outputs_of("rr"))
    assert sample.gate().json["changes"] == []
