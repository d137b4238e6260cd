import pytest

from parseval_tui.errors import ConfigError, InputError
from parseval_tui.evaluation import evaluation
from parseval_tui.project import Project
from tests.gate.cases import outputs_of, require, totals, vendors
from tests.projects import Sample

EXACT = require(field="total", metric="exact", min=1.0)


def test_an_open_project_sees_new_outputs_rules_and_other_peoples_verdicts(tmp_path):
    sample = totals(tmp_path, "rw", EXACT)
    with Project.load(sample.config) as project:
        assert project.gate().answer == "no-ship"
        assert not project.refresh()
        sample.cli("verdict", "1", "total", "accept")
        assert project.gate().answer == "ship"
        sample.set_outputs(outputs_of("wr"))
        assert project.gate().answer == "no-ship"
        sample.set_toml(require(min=0.5))
        assert project.gate().answer == "ship"


def test_true_in_place_of_one_is_a_changed_output(tmp_path):
    sample = Sample(tmp_path, {"a": {"total": 1}}, {"a": {"total": 1}}, EXACT)
    with Project.load(sample.config) as project:
        assert project.gate().answer == "ship"
        sample.set_outputs({"a": {"total": True}})
        assert project.gate().answer == "no-ship"


@pytest.mark.parametrize(("name", "error"), [("gates.toml", ConfigError), ("p.jsonl", InputError)])
def test_a_broken_edit_raises_until_mended_and_keeps_the_last_scores(tmp_path, name, error):
    sample = totals(tmp_path, "rw", EXACT)
    with Project.load(sample.config) as project:
        last = project.evaluate()
        good = (tmp_path / name).read_text()
        (tmp_path / name).write_text(good + "{[")
        for _ in range(2):
            with pytest.raises(error):
                project.gate()
            with pytest.raises(error):
                project.refresh(files=False)
        assert last.scoreboard().fields[0].score == 0.5
        (tmp_path / name).write_text(good)
        assert project.gate().answer == "no-ship"


def test_outputs_rewritten_while_they_are_scored_are_read_again(tmp_path, monkeypatch):
    sample, score_cases = totals(tmp_path, "rr", EXACT), evaluation.score_cases

    def rewrite_once(*arguments):
        monkeypatch.setattr(evaluation, "score_cases", score_cases)
        sample.set_outputs(outputs_of("rw"))
        return score_cases(*arguments)

    monkeypatch.setattr(evaluation, "score_cases", rewrite_once)
    assert sample.gate().json["decision"] == "no-ship"


def test_the_signature_follows_gold_and_rules_but_not_outputs_or_clauses(tmp_path):
    def signature(pattern, toml):
        return totals(tmp_path, pattern, toml).report()["signature"]

    plain = signature("rr", "")
    assert signature("rw", EXACT) == plain
    rules = ["ignore_case = true", "weight = 2", 'type = "number"', 'lens = "recall"']
    others = [signature("rr", f"[fields.total]\n{rule}") for rule in rules]
    assert len({plain, signature("re", ""), *others}) == 6


def test_cells_with_equal_scores_are_listed_as_people_count(tmp_path):
    gold = {id: {"total": 1} for id in ("p10", "q1", "p9", "p009", "p100")}
    with Project.load(Sample(tmp_path, gold, gold).config) as project:
        listed = [line.id for line in project.evaluate().cell_lines()]
    assert listed == ["p009", "p9", "p10", "p100", "q1"]


def test_cells_are_listed_wrong_first_and_can_be_narrowed(tmp_path):
    with Project.load(totals(tmp_path, "refwm", "", meta=vendors("aabba")).config) as project:

        def ids(**narrowing):
            return "".join(line.id for line in project.evaluate().cell_lines("total", **narrowing))

        assert ids() == "34201"
        assert ids(where={"vendor": "a"}) == "401"
        assert ids(show="unreviewed") == "34"
        assert ids(show="failed") == "2"
        assert ids(search="11") == "3"
