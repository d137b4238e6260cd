import pickle

import pymupdf
import pytest

from parseval_tui.project import Project
from tests.projects import Sample

TOML = """
[pipelines.q]
outputs = "q.jsonl"
[gate]
pipeline = "p"
[[gate.require]]
field = "total"
each = "vendor"
min = 0.6
"""
RIGHT = {"total": "10", "name": "Ann"}


@pytest.fixture
def shop(tmp_path):
    """`name` is wrong on three items, and `total` on two: one of y's three and x's only one."""
    meta = {id: {"vendor": "x" if id == "a" else "y"} for id in "abcd"}
    outputs = {
        "a": {"total": "11", "name": "An"},
        "b": {"total": "12", "name": "Anne"},
        "c": {"total": "10", "name": "Nan"},
        "d": RIGHT,
    }
    gold = dict.fromkeys("abcd", RIGHT)
    made = Sample(tmp_path, gold, outputs, TOML, meta=meta, dataset='strata = ["vendor"]')
    made.set_outputs({**gold, "a": {**RIGHT, "total": "11"}, "b": {**RIGHT, "total": "13"}}, "q")
    return made


def queue(project, name):
    ran = project.cli("queue", name, "--json")
    assert ran.code == 0, ran.err
    return [f"{cell['id']} {cell['field']}" for cell in ran.json["cells"]]


def test_wrong_cells_come_by_worst_field_and_leave_when_reviewed(shop):
    assert queue(shop, "wrong") == ["a name", "b name", "c name", "a total", "b total"]
    shop.cli("verdict", "b", "name", "reject")
    assert "b name" not in queue(shop, "wrong")


def test_only_the_failing_stratum_of_the_failing_clause_blocks_the_gate(shop):
    assert queue(shop, "blocking") == ["a total"]
    shop.cli("verdict", "a", "total", "accept")
    assert queue(shop, "blocking") == []


def test_the_gold_is_suspect_only_where_all_pipelines_give_the_same_other_value(shop):
    assert queue(shop, "gold") == ["a total"]


def test_pipelines_agree_against_the_gold_on_one_cell_of_a_table(tmp_path):
    def table(*prices):
        return {"a": {"rows": [{"k": n, "price": price} for n, price in enumerate(prices)]}}

    toml = TOML.partition("[[")[0] + '[fields.rows]\ntype = "rows"\nkey = ["k"]'
    made = Sample(tmp_path, table(1, 2), table(9, 3), toml)
    made.set_outputs(table(9, 2), "q")
    assert queue(made, "gold") == ["a rows.price"]


def test_doubts_wait_until_someone_corrects_them(tmp_path):
    gold = {"a": {"total": {"$unresolved": "torn"}}, "b": {"total": "1"}, "c": {"total": "1"}}
    made = Sample(tmp_path, gold, {id: {"total": "1"} for id in gold})
    made.cli("verdict", "b", "total", "gold-wrong")
    assert queue(made, "unresolved") == ["b total", "a total"]
    for id in "ab":
        made.cli("verdict", id, "total", "correct", "--value", "2", "--author", "ann")
    assert queue(made, "unresolved") == []


def test_reviewers_disagree_until_one_gives_way_or_the_output_changes(shop):
    for id in "ab":
        shop.cli("verdict", id, "total", "accept", "--author", "ann")
        shop.cli("verdict", id, "total", "reject", "--author", "bob")
    assert queue(shop, "reviewers") == ["a total", "b total"]
    shop.cli("verdict", "a", "total", "clear", "--author", "ann")
    assert queue(shop, "reviewers") == ["b total"]
    shop.set_outputs({"b": RIGHT})
    assert queue(shop, "reviewers") == []


def test_a_pin_outlives_the_output_and_anyone_can_lift_it(shop):
    shop.cli("verdict", "d", "total", "pin", "--author", "ann")
    shop.set_toml('[[gate.require]]\nmetric = "pinned"\nmin = 1')
    assert shop.gate().code == 0
    shop.set_outputs({"d": {"total": "0", "name": "?"}})
    assert shop.gate().code == 1
    assert queue(shop, "pinned") == queue(shop, "blocking") == ["d total"]
    shop.cli("verdict", "d", "total", "unpin", "--author", "bob")
    assert queue(shop, "pinned") == []


@pytest.mark.parametrize(
    "action", ["correct --value 11", "gold-wrong", "unresolved", "withdraw", "pin", "note --note x"]
)
def test_no_other_action_changes_a_score_or_replaces_a_ruling(shop, action):
    shop.cli("verdict", "b", "total", "accept")
    before = shop.report()["fields"]
    for id in "ab":
        assert shop.cli("verdict", id, "total", *action.split()).code == 0
    assert shop.report()["fields"] == before


def test_findings_count_categories_corrections_and_time_by_field_and_stratum(shop):
    with Project.load(shop.config) as project:
        cell = project.current().cell
        project.judge(cell("a", "total"), "accept", seconds=1)
        project.judge(cell("a", "total"), "reject", category="ocr", seconds=3)
        project.judge(cell("a", "name"), "reject", category="ocr", seconds=6)
        project.review.correct(cell("b", "name"), "Anna", category="unsupported", seconds=20)
        project.judge(cell("c", "name"), "accept", seconds=2)
        project.undo(project.judge(cell("d", "name"), "note", note="odd", category="ocr"))
        found = project.review.findings()
        assert [v.action for v in project.review.remarks(cell("a", "total"))] == ["reject"]
    assert pickle.loads(pickle.dumps(found)) == found
    assert (found.whole.reviewed, found.whole.seconds) == (3, 32)
    assert found.whole.categories == {"ocr": 2, "unsupported": 1}
    assert [(f.value, f.share, f.correction_seconds) for f in (*found.fields, *found.strata)] == [
        ("total", 1, 4),
        ("name", 2 / 3, 13),
        ("x", 1, 10),
        ("y", 0.5, 20),
    ]
    assert "OCR error 2, unsupported 1" in shop.cli("findings").out


def test_gate_and_findings_time_a_correction_alike(shop):
    with shop.config.open("a") as config:
        config.write('\n[[gate.require]]\nmetric = "correction_time_s"\nmax = 30\n')
    with Project.load(shop.config) as project:
        cell = project.current().cell
        project.judge(cell("a", "total"), "accept", seconds=50)
        project.judge(cell("a", "total"), "reject", seconds=1)
        project.judge(cell("b", "name"), "reject", seconds=2)
        project.review.correct(cell("b", "name"), "Anna", seconds=59)
        assert project.review.findings().whole.correction_seconds == (51 + 61) / 2
    (clause,) = (c for c in shop.gate().json["clauses"] if c["metric"] == "correction_time_s")
    assert (clause["value"], clause["holds"]) == (56, False)


def test_an_unknown_queue_or_category_names_the_nearest(shop):
    assert 'mean "wrong"' in shop.cli("queue", "wrng").err
    assert 'mean "ocr"' in shop.cli("verdict", "a", "total", "reject", "--category", "orc").err


def test_pages_that_await_a_blind_label_are_in_no_queue(judged):
    sampled = judged.sample(5)[0]
    other = next(id for id in judged.ids if id not in judged.sample(5))
    judged.write(replies={sampled: False, other: False})
    assert queue(judged, "wrong") == [f"{other} is_accurate"]


def test_the_gold_queue_starts_with_values_on_the_page_and_omits_shared_silence(tmp_path):
    totals = {"a": "77.00", "b": None, "c": "55.00", "d": "12.50"}
    (tmp_path / "pdfs").mkdir()
    for id in "abd":
        with pymupdf.open() as document:
            document.new_page().insert_text((72, 100), "Total 12.50")
            document.save(tmp_path / "pdfs" / f"{id}.pdf")
    gold = {id: {"total": "21.50"} for id in totals}
    outputs = {id: {"total": total} for id, total in totals.items()}
    toml = '[pipelines.q]\noutputs = "q.jsonl"\n[gate]\npipeline = "p"'
    made = Sample(tmp_path, gold, outputs, toml, dataset='files = "pdfs"')
    made.set_outputs(outputs, "q")
    assert queue(made, "gold") == ["d total", "c total", "a total"]
