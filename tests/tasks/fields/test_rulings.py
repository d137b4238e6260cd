"""People's verdicts, as they bear on a cell's counts."""

import pytest

from tests.tasks.fields.scored import FAILED, OPEN, Scored, one

KEYED = 'key = "k"'
A, B, C = ({"k": key, "v": 1} for key in "abc")


@pytest.mark.parametrize(
    ("gold", "output", "counts"),
    [
        ("a", "b", (1, 0, 0)),
        ("a", None, (1, 0, 0)),
        (None, "b", (0, 0, 0)),
        (1234, "1,234", (1, 0, 0)),
        (["a", "b"], ["c", "d", "e"], (2, 0, 0)),
        ([A, B], [A | {"v": 2}, C, C], (2, 0, 0)),
    ],
)
def test_an_accepted_cell_scores_as_if_the_output_were_the_gold(gold, output, counts):
    scored = one(gold, output).rule("accept", "x")
    assert scored.counts("x") == counts
    assert scored.totals() == scored.totals("best") == one(gold, gold).totals()
    assert scored.cell("x").machine in ("wrong", "ambiguous")


@pytest.mark.parametrize(
    ("gold", "output", "counts"),
    [
        ("a", "a", (0, 1, 1)),
        ("red oak desk", "red oak", (0, 1, 1)),
        (1234, "1,234", (0, 1, 1)),
        (None, None, (0, 0, 1)),
        (["a", "b"], ["a", "b"], (0, 2, 2)),
        ([A, B], [A, B], (0, 2, 2)),
    ],
)
def test_a_rejected_cell_earns_nothing(gold, output, counts):
    scored = one(gold, output, 'match = "partial"').rule("reject", "x")
    assert scored.counts("x") == scored.counts("x", "best") == counts
    assert scored.headline["composed"] == scored.headline["complete"] == 0


def test_accepting_the_one_wrong_cell_of_a_row_makes_the_row_exact():
    scored = one([A, B], [A | {"v": 2}, B | {"v": 2}], KEYED).rule("accept", "x.v", "a")
    assert (scored.counts("x.v"), scored.metrics("x")["exact_row"]) == ((1, 1, 1), 0.5)


def test_rejecting_one_cell_of_a_row_makes_the_row_inexact():
    scored = one([A, B], [A, B], KEYED).rule("reject", "x.v", "b")
    assert (scored.counts("x"), scored.metrics("x")["exact_row"]) == ((2, 0, 0), 0.5)


def test_a_reject_of_a_part_outweighs_an_accept_of_the_whole():
    scored = one([A, B], [A, B], KEYED).rule("accept", "x").rule("reject", "x.v", "b")
    assert scored.counts("x.v") == (1, 1, 1)


@pytest.mark.parametrize("rule", [KEYED, ""])
def test_a_verdict_follows_its_row_to_any_position_and_lapses_with_its_values(rule):
    wrong = A | {"v": 2}
    first = one([A, B], [wrong, B], rule)
    rulings = first.rule("accept", "x.v", first.cell("x.v").parts[0].address).rulings
    assert one([B, A], [C, B, wrong], rule).under(rulings).counts("x.v") == (2, 1, 0)
    assert one([A, B], [A | {"v": 3}, B], rule).under(rulings).counts("x.v") == (1, 1, 1)


def test_a_verdict_on_an_entry_is_tied_to_its_content():
    rulings = one(["a", "b"], ["a", "x"]).rule("accept", "x", "b").rulings
    assert one(["b", "a"], ["x", "y"]).under(rulings).counts("x") == (1, 1, 1)


def test_a_verdict_on_one_of_two_equal_entries_leaves_the_other():
    assert one(["a"], ["a", "x", "x"]).rule("accept", "x", "x").counts("x") == (1, 1, 0)


def test_verdicts_do_not_change_the_pairing():
    scored = one([A], [A | {"k": "A"}], KEYED).rule("accept", "x.k")
    assert (scored.counts("x.k"), scored.counts("x")) == ((1, 0, 0), (0, 1, 1))
    assert one([A], [A]).rule("reject", "x.k").rule("reject", "x.v").counts("x") == (1, 0, 0)


def test_a_failed_item_cannot_be_accepted():
    assert Scored(({"x": 1}, FAILED)).rule("accept", "x").counts("x") == (0, 0, 1)


@pytest.mark.parametrize("action", ["accept", "reject"])
def test_unresolved_gold_stays_out_of_the_scores(action):
    assert one(OPEN, "a").rule(action, "x").n("x") == 0
