"""From the draw to the gate: what the corrected accuracy is, and when there is none."""

import pickle
import re
from collections import Counter

import pytest

from tests.review.judged import CLAUSE, COMMITTED, Judged

SHIP, NO_SHIP, UNDECIDED = 0, 1, 2
SECOND = '[pipelines.q]\noutputs = "q.jsonl"\n'


def test_the_sample_follows_the_strata_and_is_the_same_each_time(judged):
    ids = judged.sample(12, "--by", "kind")
    assert Counter(id[0] for id in ids) == {"a": 10, "b": 3}
    assert judged.sample(12, "--by", "kind") == ids
    assert set(judged.sample(12, "--by", "kind", "--seed", 1)) != set(ids)
    assert len(judged.sample(1, "--by", "kind,odd")) == 4


@pytest.mark.parametrize(
    ("arguments", "said"), [(("--size", 0), "from 1 up"), (("--by", "knd"), 'mean "kind"')]
)
def test_a_bad_request_for_a_sample_is_explained(judged, arguments, said):
    ran = judged.cli("sample", *arguments)
    assert (ran.code, said in ran.err) == (2, True)


def test_the_commands_alone_take_a_judge_from_undecided_to_ship(judged):
    *ids, last = judged.sample(20)
    for id in ids:
        ran = judged.cli("verdict", id, "is_accurate", "accept", "--blind")
        assert (ran.code, "machine" in ran.out) == (0, False)
    assert judged.cli("report", "--format", "json").json["metrics"]["corrected"] is None
    assert judged.gate() == UNDECIDED
    judged.cli("verdict", last, "is_accurate", "accept", "--blind")
    metrics = judged.cli("report", "--format", "json").json["metrics"]
    assert 0.8 < metrics["corrected_low"] < metrics["corrected"] == 1
    assert judged.gate() == SHIP
    assert judged.gate("--verdicts", "machine") == UNDECIDED


def test_labels_are_weighted_by_their_stratum_within_the_judges_verdict(judged):
    ids = judged.sample(6)
    a, b = ([id for id in ids if id[0] == kind] for kind in "ab")
    assert (len(a), len(b)) == (5, 2)
    others = [id for id in judged.ids if id not in ids]
    judged.write(replies=dict.fromkeys([a[0], b[0], *others[:8]], False))
    judged.label(ids, rejected=[a[0], a[1]])
    # A label of kind a stands for 16 pages, and one of kind b for 10.
    assert judged.corrected() == 0.9 * (48 + 10) / (64 + 10) + 0.1 * 10 / (16 + 10)


def test_failed_and_unjudged_pages_and_a_part_with_no_labels_are_wrong(judged):
    ids = judged.sample(20)
    others = [id for id in judged.ids if id not in ids]
    replies = dict.fromkeys(others[:5], False) | dict.fromkeys([ids[0], others[5]], "invalid")
    judged.write(replies=replies, outputs={ids[1]: None})
    assert judged.sample(20) == ids
    judged.label(id for id in ids if id != ids[1])
    assert judged.corrected() == 0.92
    with judged.open() as project:
        evaluation = project.current()
        assert (
            evaluation.auditor.corrected(evaluation.ledger.whole, unjudged_right=True).value == 0.94
        )


def test_a_stratum_is_corrected_by_its_own_labels(judged):
    ids = judged.sample(20)
    judged.label(ids, rejected=[next(id for id in ids if id[0] == "b")])
    with judged.open() as project:
        evaluation = project.current()
        strata = evaluation.ledger.groups(["kind"])
        found = {kind: evaluation.auditor.corrected(items) for (kind,), items in strata.items()}
    assert {kind: (c.value, c.labels) for kind, c in found.items()} == {
        "a": (1, 16),
        "b": (0.75, 4),
    }


def test_free_picks_and_open_verdicts_are_no_labels(judged):
    ids = judged.sample(20)
    judged.cli("verdict", ids[0], "is_accurate", "accept")
    judged.label([*ids[1:], *(id for id in judged.ids if id not in ids)], rejected=ids[1:6])
    assert judged.corrected() is None
    judged.label(ids[:1])
    assert judged.corrected() == 0.75


def test_labels_from_before_the_draw_do_not_count(judged):
    judged.label(judged.ids)
    judged.sample(20)
    assert judged.corrected() is None


def test_an_open_accept_does_not_undo_a_blind_reject_and_clear_leaves_a_gap(judged):
    ids = judged.sample(20)
    judged.label(ids, rejected=ids[:5])
    judged.cli("verdict", ids[0], "is_accurate", "accept")
    assert judged.corrected() == 0.75
    judged.cli("verdict", ids[0], "is_accurate", "clear")
    assert judged.corrected() is None


def test_reject_wins_between_two_blind_labels(judged):
    ids = judged.sample(20)
    judged.label(ids[:2], rejected=ids, by="ann")
    judged.label(ids, by="bob")
    assert judged.corrected() == 0.9


def test_a_sample_with_a_label_cannot_be_drawn_away(judged):
    ids = judged.sample(20)
    judged.label(ids, rejected=ids[:8])
    assert judged.sample(2) == ids
    assert judged.cli("sample", "--by", "odd").code == 2
    assert judged.gate() == NO_SHIP
    grown = judged.sample(20, "--seed", 1)
    assert set(ids) < set(grown)
    assert judged.gate() == UNDECIDED
    assert set(judged.audit()["sample"]["todo"]) == set(grown) - set(ids)


def test_a_labelled_sample_grows_under_its_own_seed(judged):
    judged.label(judged.sample(10, "--seed", 7))
    assert len(judged.sample(20)) == 20
    assert len(judged.audit()["sample"]["todo"]) == 10


def test_clearing_every_label_does_not_free_the_sample(judged):
    ids = judged.sample(5)
    judged.label(ids[:1], rejected=ids)
    judged.cli("verdict", ids[0], "is_accurate", "clear")
    assert set(ids) < set(judged.sample(5, "--seed", 1))


def test_mending_the_rejected_pages_needs_a_fresh_sample(judged):
    ids = judged.sample(20)
    judged.label(ids, rejected=ids[:8])
    judged.write(outputs=dict.fromkeys(ids[:8], "mended"))
    judged.label(ids)
    assert judged.gate() == UNDECIDED
    assert "outputs have changed" in judged.audit()["why_not"]
    assert set(judged.sample(20)).isdisjoint(ids)
    assert judged.audit()["earlier_audits"] == 1


@pytest.mark.parametrize("change", ["output", "more pages", "fewer pages"])
def test_a_change_outside_the_sample_ends_the_audit(judged, change):
    ids = judged.sample(20)
    judged.label(ids)
    assert judged.gate() == SHIP
    other = next(id for id in judged.ids if id not in ids)
    changes = {
        "output": {"outputs": {other: "nonsense"}},
        "more pages": {"ids": [*judged.ids, "a100"]},
        "fewer pages": {"ids": [id for id in judged.ids if id != other]},
    }
    judged.write(**changes[change])
    assert judged.gate() == UNDECIDED


def test_other_outputs_given_to_the_gate_do_not_borrow_the_audit(judged):
    ids = judged.sample(20)
    judged.label(ids)
    judged.write_outputs("same", {})
    judged.write_outputs("other", {id: "nonsense" for id in judged.ids if id not in ids})
    assert judged.gate("--outputs", judged.folder / "same.jsonl") == SHIP
    assert judged.gate("--outputs", judged.folder / "other.jsonl") == UNDECIDED


def test_old_labels_score_a_tuned_prompt_but_do_not_correct_it(judged):
    ids, first = judged.sample(20), judged.prompt
    judged.label(ids, rejected=ids[:2])
    assert judged.audit()["false_pass"] == 2
    judged.write(prompt="Be strict.", replies=dict.fromkeys(ids[:2], False))
    found = judged.audit()
    assert (found["agreement"], found["kappa"], found["corrected"]) == (1, 1, None)
    fresh = judged.sample(20)
    assert set(fresh).isdisjoint(ids)
    judged.label(fresh)
    assert judged.corrected() == 0.98
    judged.write(prompt=first, replies={})
    assert judged.corrected() == 0.9


def test_a_page_drawn_again_for_a_tuned_prompt_is_labelled_again(judged):
    judged.label(judged.sample(100))
    judged.write(prompt="Be strict.")
    assert len(judged.sample(100)) == len(judged.audit()["sample"]["todo"]) == 100


def test_pipelines_share_the_pages_and_a_label_where_the_output_is_the_same(judged):
    judged.write(toml=SECOND + CLAUSE.format(0.8))
    judged.write_outputs("q", {id: "other" for id in judged.ids if id[0] == "b"})
    ids = judged.sample(20)
    judged.label(ids)
    todo = judged.audit("--pipeline", "q")["sample"]["todo"]
    assert todo == [id for id in ids if id[0] == "b"]
    judged.label(todo, rejected=todo, pipeline="q")
    assert (judged.corrected(), judged.corrected("--pipeline", "q")) == (1, 0.8)


def test_the_page_to_label_tells_nothing_of_its_verdict(judged):
    judged.write(replies={"a1": False}, outputs={"a1": "same", "a2": "same"})
    judged.cli("verdict", "a2", "is_accurate", "accept")
    with judged.open() as project:
        failed, passed = map(project.review.blind_cell, ("a1", "a2"))
    assert repr(failed).replace("a1", "a2") == repr(passed)
    assert "because" not in repr(failed)


def test_a_label_after_the_verdict_was_seen_is_not_blind(judged, monkeypatch):
    seen, *ids = judged.sample(20)
    with judged.open() as project:
        project.review.saw(project.current().cell(seen, "is_accurate"))
    judged.label(ids)
    assert "not blind" in judged.cli("verdict", seen, "is_accurate", "accept", "--blind").err
    assert judged.corrected() is None
    assert judged.corrected("--forfeit") == 0.95
    assert judged.audit()["labels"] == 19
    monkeypatch.setenv("PARSEVAL_AUTHOR", "colleague")
    judged.label([seen])
    assert judged.corrected() == 1


def test_a_listed_disagreement_cannot_be_relabelled_blind(judged):
    ids = judged.sample(20)
    judged.label(ids, rejected=ids[:1])
    assert [cell["id"] for cell in judged.cli("queue", "judge", "--json").json["cells"]] == ids[:1]
    judged.label(ids[:1])
    assert judged.corrected() == 0.95


def test_undo_takes_a_label_back_and_gives_a_cleared_one_back(judged):
    [first, *_] = ids = judged.sample(5)
    with judged.open() as project:
        desk = project.review
        cell = desk.blind_cell(first)
        project.judge(cell, "accept")
        project.undo(desk.label(cell, "reject"))
        assert desk.progress().todo == tuple(ids)
        assert project.verdicts.own(cell).action == "accept"
        desk.label(cell, "reject")
        desk.saw(cell)
        project.judge(cell, "accept")
        project.undo(project.judge(cell, "clear"))
        assert desk.audit().agreement.disagreements == (first,)
        assert project.verdicts.own(cell).action == "accept"
        assert pickle.loads(pickle.dumps(desk.audit())) == desk.audit()


def test_a_fresh_checkout_gates_on_the_committed_audit(judged, monkeypatch, tmp_path):
    judged.write(toml=COMMITTED + CLAUSE.format(0.8))
    judged.label(judged.sample(20))
    assert judged.cli("export", "verdicts", "--write").code == 0
    monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path / "fresh"))
    assert judged.gate() == SHIP
    path = tmp_path / "verdicts.jsonl"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert judged.gate() == UNDECIDED


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_an_audit_survives_export_and_import(judged, tmp_path, form):
    ids = judged.sample(20)
    judged.label(ids, rejected=ids[:3])
    file = tmp_path / f"out.{form}"
    file.write_bytes(judged.cli("export", "verdicts", "--format", form).out.encode())
    (tmp_path / "other").mkdir()
    other = Judged(tmp_path / "other")
    assert other.cli("import", "verdicts", file).out == "21 new, 0 already here.\n"
    assert other.corrected() == 0.85


def test_a_smaller_draw_replaces_one_that_has_no_label(judged):
    judged.sample(50)
    judged.label(judged.sample(10))
    assert judged.audit()["corrected"]["labels"] == 10


def merge_from(judged, folder, work):
    folder.mkdir()
    other = Judged(folder)
    work(other)
    (folder / "out.jsonl").write_text(other.cli("export", "verdicts").out)
    assert judged.cli("import", "verdicts", folder / "out.jsonl").code == 0


def test_two_people_who_each_drew_the_sample_can_share_its_labelling(judged, tmp_path):
    judged.label(judged.sample(20)[:10])
    merge_from(judged, tmp_path / "bob", lambda bob: bob.label(bob.sample(20)[10:]))
    assert judged.corrected() == 1


def test_a_luckier_sample_from_another_store_is_pooled_with_the_first(judged, tmp_path):
    ids = judged.sample(20)
    judged.label(ids, rejected=ids[:12])
    merge_from(judged, tmp_path / "bob", lambda bob: bob.label(bob.sample(20, "--seed", 1)))
    assert judged.audit()["corrected"]["labels"] > 20
    assert judged.gate() == NO_SHIP


@pytest.mark.parametrize(("first", "expected"), [(0, SHIP), (4, SHIP), (5, UNDECIDED)])
def test_a_sample_that_grew_after_its_result_was_known_has_to_show_more(judged, first, expected):
    """For ten right labels the bound is 0.83 at 95%, and 0.74 at a second attempt's 98.75%."""
    judged.label(judged.sample(5)[:first])
    ids = judged.sample(10)
    judged.label(ids)
    assert (len(ids), judged.gate()) == (10, expected)


def test_the_labels_that_the_gate_asks_for_allow_for_the_next_attempt(judged):
    judged.label(judged.sample(5))
    asked = re.search(r"about (\d+) more labels", judged.cli("gate").out)
    judged.label(judged.sample(5 + int(asked[1])))
    assert judged.gate() == SHIP


@pytest.mark.parametrize(
    ("clause", "is_unused"),
    [
        ('field = "numbers"\nmin = 0.9', True),
        ('metric = "failed"\nmax = 0', True),
        ('metric = "unjudged"\nmax = 0', True),
        ("min = 0.9", False),
        ('metric = "accuracy"\nmin = 0.9', False),
        ('metric = "corrected"\nmin = 0.9', False),
        ('metric = "complete"\nmin = 0.9', False),
        ('field = "is_accurate"\nmin = 0.9', False),
    ],
)
def test_a_judge_whose_verdicts_no_clause_reads_is_a_doubt(judged, clause, is_unused):
    judged.write(toml=f"[[gate.require]]\n{clause}")
    codes = [doubt["code"] for doubt in judged.cli("gate", "--json").json["doubts"]]
    assert ("unused-judge" in codes) == is_unused


def test_an_unused_judge_stops_a_strict_gate_from_shipping_pages_that_it_failed(judged):
    clause = '[[gate.require]]\nmetric = "failed"\nmax = 0'
    judged.write(replies=dict.fromkeys(judged.ids, False), toml=clause)
    assert judged.gate() == SHIP
    judged.write(toml=f"[gate]\nstrict = true\n{clause}")
    assert judged.gate() == UNDECIDED
