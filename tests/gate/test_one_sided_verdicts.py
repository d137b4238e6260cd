"""Two pipelines make the same mistakes in other words, and people review only one of them."""

import pytest

from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require
from tests.projects import Sample
from tests.review.judged import CLAUSE, Judged

OLD = '[pipelines.old]\noutputs = "old.jsonl"\n[gate]\npipeline = "p"\n'
PAGE = "Net sales rose in the third quarter of the year"


def pair(folder, **clause):
    """Both get `a` nearly right. Only `old` gets `b` right."""
    gold = dict.fromkeys("abcd", PAGE)
    # A page is a quarter of the reward, and its text is half of that.
    toml = OLD + require(**{"baseline": "old", "max_drop": 0.15, **clause})
    new = gold | {"a": PAGE + ",", "b": "?"}
    sample = Sample(folder, gold, new, toml, dataset='task = "markdown"')
    sample.set_outputs(gold | {"a": PAGE + "."}, "old")
    return sample


def say(sample, pipeline, id, verdict, field="text_block"):
    ran = sample.cli("verdict", id, field, verdict, "--pipeline", pipeline)
    assert ran.code == 0, ran.err


def notes(sample, *arguments):
    return sample.cli("compare", *arguments, "--json").json["notes"]


@pytest.mark.parametrize("clause", [{}, {"field": "text_block"}])
def test_a_reject_on_the_baseline_alone_hides_no_drop(tmp_path, clause):
    sample = pair(tmp_path, **clause)
    assert sample.gate().code == NO_SHIP
    say(sample, "old", "a", "reject")
    ran = sample.gate()
    assert ran.code == UNDECIDED
    assert "only one side was reviewed on a:" in ran.json["clauses"][0]["reason"]
    say(sample, "p", "a", "reject")
    assert sample.gate().code == NO_SHIP


def test_a_gain_counts_once_both_sides_are_reviewed(tmp_path):
    sample = pair(tmp_path)
    say(sample, "old", "a", "reject")
    say(sample, "p", "a", "accept")
    assert sample.gate().code == SHIP


def test_a_reject_where_the_candidate_is_wrong_too_is_like_for_like(tmp_path):
    sample = pair(tmp_path)
    say(sample, "p", "b", "reject")
    say(sample, "old", "b", "reject")
    assert (sample.gate().code, notes(sample, "old", "p")) == (SHIP, [])


def test_an_accept_on_the_candidate_alone_hides_no_drop(tmp_path):
    gold = {id: {"name": "Ann"} for id in "ab"}
    toml = OLD + require(field="name", metric="exact", baseline="old", max_drop=0.1)
    sample = Sample(tmp_path, gold, {"a": {"name": "Mrs Ann"}, "b": {"name": "x"}}, toml)
    sample.set_outputs(gold | {"a": {"name": "Ms Ann"}}, "old")
    say(sample, "p", "a", "accept", "name")
    assert sample.gate().code == UNDECIDED
    say(sample, "old", "a", "accept", "name")
    assert sample.gate().code == NO_SHIP


def test_a_reject_on_the_candidate_alone_counts_and_is_called_one_sided(tmp_path):
    sample = pair(tmp_path, max_drop=0.3)
    assert sample.gate().code == SHIP
    say(sample, "p", "a", "reject")
    ran = sample.gate()
    assert (ran.code, "not like for like" in ran.json["clauses"][0]["reason"]) == (NO_SHIP, True)


def test_a_reject_on_the_baseline_alone_does_not_narrow_a_bound(tmp_path):
    sample = pair(tmp_path, max_drop=0.9, confidence=0.95)
    before = sample.gate().json["clauses"][0]["bound"]
    say(sample, "old", "a", "reject")
    assert sample.gate().json["clauses"][0]["bound"] == before


@pytest.mark.parametrize("sides", [("old", "p"), ("p", "old"), ()])
def test_compare_says_so_until_both_are_reviewed(tmp_path, sides):
    sample = pair(tmp_path)
    say(sample, "old", "a", "reject")
    (note,) = notes(sample, *sides)
    assert 'favour "p" over "old" in 1 cell, such as text_block of a' in note
    assert "Not like for like" in sample.cli("compare", *sides).out
    assert notes(sample, *sides, "--verdicts", "machine") == []
    say(sample, "p", "a", "reject")
    assert notes(sample, *sides) == []


def test_a_verdict_on_an_output_that_both_give_counts_for_both(tmp_path):
    sample = pair(tmp_path)
    say(sample, "old", "c", "reject")
    assert notes(sample, "old", "p") == []


def test_auditing_one_of_two_judged_pipelines_is_not_like_for_like(tmp_path):
    judged = Judged(tmp_path)
    judged.write(toml='[pipelines.q]\noutputs = "q.jsonl"\n' + CLAUSE.format(0.8))
    judged.write_outputs("q", {id: f"Page {id}." for id in judged.ids})
    ids = judged.sample(20)
    judged.label(ids, rejected=ids[:6])
    assert 'favour "q" over "p" in 6 cells' in notes(judged, "p", "q")[0]
    assert 'favour "q" over "p" in 6 cells' in notes(judged)[0]
    judged.label(ids, rejected=ids[:6], pipeline="q")
    assert notes(judged, "p", "q") == []
