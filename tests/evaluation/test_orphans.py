"""A reject or pin whose item or field has left the dataset is a doubt until somebody ends it."""

import pytest

from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require
from tests.projects import Sample

STRICT = f"[gate]\nstrict = true\n{require(metric='complete', min=1)}"
GOLD = {"a": {"total": "1", "tax": "2"}, "b": {"total": "3", "tax": "4"}}
WITHOUT = {"item": {"b": GOLD["b"]}, "field": {"a": {"total": "1"}, "b": {"total": "3"}}}


@pytest.mark.parametrize("gone", WITHOUT)
@pytest.mark.parametrize(("action", "ending"), [("reject", "clear"), ("pin", "unpin")])
def test_an_orphan_blocks_a_strict_gate_until_it_is_ended(tmp_path, gone, action, ending):
    Sample(tmp_path, GOLD, GOLD, STRICT).cli("verdict", "a", "tax", action)
    sample = Sample(tmp_path, WITHOUT[gone], WITHOUT[gone], STRICT)
    gated = sample.gate()
    (doubt,) = gated.json["doubts"]
    assert (gated.code, doubt["code"]) == (UNDECIDED, "orphaned")
    assert f"no such {gone}" in doubt["text"] and f"verdict a tax {ending}`" in doubt["text"]
    assert sample.cli("verdict", "a", "tax", ending).code == 0
    assert (sample.gate().code, sample.gate().json["doubts"]) == (SHIP, [])
    assert sample.cli("verdict", "a", "tax", ending).code == UNDECIDED


@pytest.mark.parametrize("actions", [["accept"], ["reject", "clear"], ["pin", "unpin"]])
def test_an_accept_or_an_ended_verdict_is_no_orphan(tmp_path, actions):
    for action in actions:
        Sample(tmp_path, GOLD, GOLD, STRICT).cli("verdict", "a", "tax", action)
    assert Sample(tmp_path, WITHOUT["item"], WITHOUT["item"], STRICT).gate().code == SHIP


def test_a_colleague_can_end_the_doubt_but_the_reject_returns_with_its_item(tmp_path):
    Sample(tmp_path, GOLD, GOLD, STRICT).cli("verdict", "a", "tax", "reject", "--author", "first")
    sample = Sample(tmp_path, WITHOUT["item"], WITHOUT["item"], STRICT)
    sample.cli("verdict", "a", "tax", "clear", "--author", "second")
    assert sample.gate().code == SHIP
    assert Sample(tmp_path, GOLD, GOLD, STRICT).gate().code == NO_SHIP
