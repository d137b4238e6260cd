import pytest

from parseval_tui.project import Project
from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, outputs_of, require, totals
from tests.projects import write_lines

EXACT = require(field="total", metric="exact", min=1.0)


def test_an_accept_turns_the_gate_and_ship_says_that_it_rests_on_it(tmp_path):
    sample = totals(tmp_path, "rw", EXACT)
    assert sample.gate().code == NO_SHIP
    assert sample.cli("verdict", "1", "total", "accept").out == "1 total: right (machine: wrong)\n"
    ran = sample.cli("gate")
    assert ran.code == SHIP
    assert "rests on human verdicts" in ran.out and "50% before review" in ran.out
    assert sample.field("total").items() >= {"score": 1, "machine_score": 0.5}.items()
    assert sample.gate("--verdicts", "machine").code == NO_SHIP
    sample.cli("verdict", "1", "total", "clear")
    assert sample.gate().code == NO_SHIP


def test_a_verdict_that_changes_nothing_is_not_what_ship_rests_on(tmp_path):
    sample = totals(tmp_path, "rr", EXACT)
    sample.cli("verdict", "1", "total", "accept")
    assert sample.gate().json["rests_on_verdicts"] is False


def test_each_authors_latest_stands_and_reject_wins_between_authors(tmp_path):
    sample = totals(tmp_path, "r", EXACT)
    for author, action, code in [
        ("first", "reject", NO_SHIP),
        ("second", "accept", NO_SHIP),
        ("second", "clear", NO_SHIP),
        ("first", "accept", SHIP),
    ]:
        sample.cli("verdict", "0", "total", action, "--author", author)
        assert sample.gate().code == code


def test_a_verdict_follows_the_content(tmp_path):
    other = '[pipelines.q]\noutputs = "q.jsonl"\n[gate]\npipeline = "p"\n'
    sample = totals(tmp_path, "w", other + EXACT)
    sample.cli("verdict", "0", "total", "accept")
    sample.set_outputs(outputs_of("w"), "q")
    assert sample.gate("--pipeline", "q").code == SHIP
    sample.set_outputs({"0": {"total": "12"}})
    assert sample.gate().code == NO_SHIP
    sample.set_outputs({"0": {"total": "11", "extra": "a change to another field"}})
    assert sample.gate().code == SHIP
    write_lines(tmp_path / "gold.jsonl", [{"id": "0", "gold": {"total": "9"}}])
    assert sample.gate().code == NO_SHIP


@pytest.mark.parametrize(
    ("pattern", "action", "changed", "deleted"),
    [("w", "accept", NO_SHIP, NO_SHIP), ("r", "reject", NO_SHIP, NO_SHIP)],
)
def test_an_accept_lapses_with_its_document_and_a_reject_does_not(
    tmp_path, pattern, action, changed, deleted
):
    sample, document = totals(tmp_path, pattern, EXACT, dataset='files = "."'), tmp_path / "0.pdf"
    document.write_bytes(b"first")
    sample.cli("verdict", "0", "total", action)
    assert sample.gate().code == (SHIP if action == "accept" else NO_SHIP)
    document.write_bytes(b"other")
    assert sample.gate().code == changed
    document.unlink()
    assert sample.gate().code == deleted


def test_a_failed_items_cell_cannot_be_accepted(tmp_path):
    ran = totals(tmp_path, "f", EXACT).cli("verdict", "0", "total", "accept")
    assert (ran.code, "cannot be accepted" in ran.err) == (UNDECIDED, True)


def test_an_accepted_miss_does_not_carry_over_to_a_failure(tmp_path):
    sample = totals(tmp_path, "m", EXACT)
    sample.cli("verdict", "0", "total", "accept")
    assert sample.gate().code == SHIP
    write_lines(tmp_path / "p.jsonl", [{"id": "0", "error": "timeout"}])
    assert sample.gate().code == NO_SHIP


@pytest.mark.parametrize(("id", "field", "nearest"), [("00", "total", "0"), ("0", "totl", "total")])
def test_an_unknown_item_or_field_is_named_with_the_nearest(tmp_path, id, field, nearest):
    ran = totals(tmp_path, "w", EXACT).cli("verdict", id, field, "accept")
    assert (ran.code, f'Did you mean "{nearest}"?' in ran.err) == (UNDECIDED, True)


def test_undo_brings_back_the_verdict_before(tmp_path):
    with Project.load(totals(tmp_path, "w", EXACT).config) as project:
        cell = project.evaluate().cell("0", "total")
        first, second = project.judge(cell, "accept"), project.judge(cell, "reject")
        project.undo(second)
        assert project.gate().answer == "ship"
        project.undo(first)
        assert project.evaluate().cell("0", "total").human is None


def test_exported_cells_show_both_verdicts(tmp_path):
    sample = totals(tmp_path, "wwe", EXACT)
    sample.cli("verdict", "1", "total", "accept")
    keys = ("id", "field", "gold", "output", "score", "verdict", "human")
    assert [tuple(line[key] for key in keys) for line in sample.cli("export", "cells").lines] == [
        ("0", "total", "10", "11", 0.0, "wrong", None),
        ("1", "total", "10", "11", 1.0, "right", "accept"),
        ("2", "total", None, None, None, "empty", None),
    ]
