"""A clause leaves out the items that do not match it, and the gate says when that looks unmeant."""

import pytest

from tests.gate.cases import SHIP, require, totals


def gated(folder, key, values, toml):
    meta = {str(n): {key: value} for n, value in enumerate(values) if value is not None}
    ran = totals(folder, "r" * len(values), toml, meta=meta).gate()
    assert ran.code == SHIP
    return ran.json


def notes(*case):
    return "\n".join(gated(*case)["notes"])


def left_out(*case):
    (doubt,) = gated(*case)["doubts"]
    assert doubt["code"] == "left-out"
    return doubt["text"]


@pytest.mark.parametrize(
    ("values", "chosen", "named"),
    [
        (["a", "A", "zed", "ZED"], "zed", 'k = "ZED" (3)'),
        ([True, "yes", 1], True, 'k = "yes", k = "1" (1, 2)'),
        ([1.5, "1.50", 15], 1.5, 'k = "1.50" (1)'),
        (["Café Nord", "cafe-nord."], "Café Nord", 'k = "cafe-nord." (1)'),
    ],
)
def test_another_spelling_of_a_chosen_stratum_is_a_doubt(tmp_path, values, chosen, named):
    assert named in left_out(tmp_path, "k", values, require(min=1.0, where={"k": chosen}))


def test_another_spelling_of_the_key_is_a_doubt(tmp_path):
    meta = {"0": {"vendor": "acme"}, "1": {"Vendor": "acme"}}
    ran = totals(tmp_path, "rw", require(min=1.0, where={"vendor": "acme"}), meta=meta).gate()
    assert 'Vendor = "acme" (1)' in ran.json["doubts"][0]["text"]


def test_another_spelling_of_the_gated_split_is_a_doubt(tmp_path):
    toml = '[gate]\nsplit = "test"\n' + require(min=1.0)
    assert 'split = "Test" (1)' in left_out(tmp_path, "split", ["dev", "Test", "test"], toml)


@pytest.mark.parametrize(
    ("values", "chosen"),
    [(["zed", "ZED"], ["zed", "ZED"]), ([-1, 1, 1.1], 1), (["C", "C++", "C#"], "C")],
)
def test_listed_spellings_and_other_values_are_no_doubt(tmp_path, values, chosen):
    assert gated(tmp_path, "k", values, require(min=1.0, where={"k": chosen}))["doubts"] == []


def test_items_that_where_cannot_place_are_named(tmp_path):
    toml = require(min=1.0, where={"scan": True})
    assert "no value for it (1, 3)" in notes(tmp_path, "scan", [True, None, False, ""], toml)


@pytest.mark.parametrize("values", [[10, 100, 1], [10, None]])
def test_sound_meta_and_tags_get_no_note(tmp_path, values):
    assert notes(tmp_path, "k", values, require(min=1.0, where={"k": 10})) == ""
