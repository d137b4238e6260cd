"""An output that is too large fails its own item. One that equals its gold never is."""

import pytest

from parseval_tui.tasks.fields import limits
from tests.gate.cases import NO_SHIP, SHIP, require
from tests.projects import Sample
from tests.tasks.fields.scored import Scored, one

ROW = {"unit": "kg", "currency": "EUR", "size": 1}
SET = 'order = "set"'


@pytest.fixture
def few_pairs(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CANDIDATES", 100)


def test_a_loop_fails_its_item_with_its_rows_invented_and_the_gate_decides(tmp_path):
    rows = [ROW | {"size": n} for n in range(300)]
    gold = {"a": {"rows": rows}, "b": {"rows": rows}}
    outputs = gold | {"a": {"rows": [ROW] * 40_000}}
    sample = Sample(tmp_path, gold, outputs, require(field="rows", metric="precision", min=0.4))
    assert sample.cli("gate").code == NO_SHIP
    report = sample.cli("report", "--format", "json").json
    (table,) = (field for field in report["fields"] if field["name"] == "rows")
    assert (table["tp"], table["fp"], table["fn"], report["failed"]) == (300, 40_000, 300, 1)


@pytest.mark.parametrize(
    ("gold", "output", "rule"),
    [
        ([ROW] * 5, [ROW] * 50, ""),
        (["a"] * 5, ["a"] * 50, SET),
        (list("abcde"), ["z"] * 50, SET),
        (list("abcde"), ["z"] * 50, f'{SET}\nmatch = "partial"'),
    ],
)
def test_a_loop_in_a_table_or_a_set_is_a_failure_that_says_why(few_pairs, gold, output, rule):
    scored = one(gold, output, rule)
    assert scored.counts("x") == (0, 50, 5)
    assert scored.cell("x").failed
    assert "50 entries where the gold has 5" in scored.cell("x").reason


def test_a_loop_inside_a_row_fails_the_whole_item(few_pairs):
    gold, output = ({"n": 1, "t": [{"k": 1, "in": [ROW] * rows}]} for rows in (5, 50))
    scored = Scored((gold, output))
    assert [scored.counts(name) for name in ("n", "t.in")] == [(0, 0, 1), (0, 50, 5)]


def test_twenty_thousand_rows_without_a_key_equal_their_gold(tmp_path):
    rows = [ROW | {"size": n % 3} for n in range(20_000)]
    ran = Sample(tmp_path, {"a": {"t": rows}}, {"a": {"t": rows[::-1]}}, require(min=1.0)).gate()
    assert (ran.code, ran.json["clauses"][0]["value"]) == (SHIP, 1)


def test_a_value_of_sixty_megabytes_fails_its_item_and_the_gate_decides(tmp_path):
    gold = {id: {"name": "Ann"} for id in "ab"}
    outputs = gold | {"a": {"name": "word " * 12_000_000}}
    ran = Sample(tmp_path, gold, outputs, require(field="name", metric="exact", min=0.6)).gate()
    assert (ran.code, ran.json["failed"], ran.json["clauses"][0]["value"]) == (NO_SHIP, 1, 0.5)


def test_the_few_wrong_rows_of_a_long_table_are_paired_after_the_exact_ones(few_pairs):
    output = [ROW | {"size": "1.0"}] * 38 + [ROW | {"size": 2}, {"unit": "kg", "currency": "EUR"}]
    scored = one([ROW] * 41, output)
    assert scored.counts("x") == (40, 0, 1)
    assert scored.counts("x.size") == (38, 1, 3)


@pytest.mark.parametrize("match", ["exact", "partial"])
def test_a_long_set_with_one_wrong_entry_is_scored(few_pairs, match):
    for gold in (["a"] * 40, [f"w{n}" for n in range(40)]):
        assert one(gold, ["z", *gold[1:]], f'{SET}\nmatch = "{match}"').counts("x") == (39, 1, 1)


def test_too_many_inexact_rows_fail_the_item_and_ask_for_a_key(few_pairs):
    assert "`key`" in one([ROW] * 20, [ROW | {"size": 2}] * 20).scores[0].error


LONG = "word " * 200_001


@pytest.mark.parametrize(
    ("gold", "output"),
    [("a", LONG), (None, LONG), (["a"], [LONG]), ([ROW], [{"unit": LONG}]), ({"y": "a"}, LONG)],
    ids=["value", "invented", "entry", "cell", "record"],
)
def test_a_text_over_the_limit_fails_its_item(gold, output):
    assert "1,000,005 characters, where the limit is 1,000,000" in one(gold, output).scores[0].error


def test_a_long_text_that_is_the_gold_or_is_not_scored_fails_nothing():
    assert one(LONG, LONG).headline["composed"] == 1
    scored = Scored(({"t": [ROW]}, {"t": [ROW | {"crop": LONG}], "image": LONG}))
    assert scored.headline["composed"] == 1
