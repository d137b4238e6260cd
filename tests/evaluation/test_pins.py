"""A pin is a regression example for the whole dataset, whichever split is gated."""

import pytest

from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require, totals

SIDES = {"0": {"split": "dev"}, "1": {"split": "held-out"}}
HELD_OUT = '[gate]\nsplit = "held-out"\n'
PINS = require(metric="pinned", min=1)


def pinned(folder, pattern, toml):
    sample = totals(folder, pattern, toml, meta=SIDES)
    for id in SIDES:
        assert sample.cli("verdict", id, "total", "pin").code == 0
    return sample


@pytest.mark.parametrize(("pattern", "code", "share"), [("wr", NO_SHIP, 0.5), ("rr", SHIP, 1)])
def test_a_pin_outside_the_gated_split_counts(tmp_path, pattern, code, share):
    gated = pinned(tmp_path, pattern, HELD_OUT + PINS).gate()
    assert (gated.code, gated.json["clauses"][0]["value"]) == (code, share)


def test_a_failing_pin_outside_the_gated_split_is_named_and_queued(tmp_path):
    sample = pinned(tmp_path, "wr", HELD_OUT + PINS)
    assert "wrong on 0" in sample.cli("gate").out
    assert "0  total" in sample.cli("queue", "blocking").out


@pytest.mark.parametrize(("where", "code"), [({}, UNDECIDED), ({"split": "held-out"}, SHIP)])
def test_a_pinned_item_has_to_be_run_unless_the_clause_leaves_it_out(tmp_path, where, code):
    sample = pinned(tmp_path, "rr", PINS)
    (tmp_path / "parse.py").write_text('print(\'{"total": "10"}\')')
    mine = '[pipelines.mine]\ncommand = ["python", "parse.py"]\n'
    sample.set_toml(mine + HELD_OUT + require(metric="pinned", min=1, where=where))
    sample.cli("run", "mine", "--item", "1")
    assert sample.gate("--pipeline", "mine").code == code
    sample.cli("run", "mine")
    assert sample.gate("--pipeline", "mine").code == SHIP
