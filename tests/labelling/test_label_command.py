import json
import shutil

import pytest

from parseval_tui import Project
from tests.labelling.projects import EXACT, NET, TOTAL, Unlabelled, changes, totals
from tests.projects import cli, write_lines

TYPED = f"""{TOTAL}
[fields.name]
type = "text"
[fields.rows]
type = "rows"
[fields."rows.n"]
type = "number"
"""


@pytest.fixture
def pair(tmp_path):
    """One item, on which the pipelines differ."""
    new, old = ({"a": {"total": total, "note": "x"}} for total in ("12.50", "21.50"))
    return Unlabelled(tmp_path, new, old, NET.format(0), fields=TYPED)


def test_next_lists_a_cell_with_its_candidates_until_it_is_decided(pair):
    asked = pair.cli("label", "--next", 5, "--json").json
    (cell,) = asked["cells"]
    assert (asked["format"], asked["decision"]) == (1, "undecided")
    assert (cell["id"], cell["field"]) == ("a", "total")
    assert sorted(cell["candidates"]) == ["12.50", "21.50"]
    assert "✓ SHIP" in pair.cli("label", "a", "total", "12.5").out
    asked = pair.cli("label", "--next", 5, "--json").json
    assert (asked["decision"], asked["cells"]) == ("ship", [])


@pytest.mark.parametrize(
    ("answer", "decision"),
    [
        ("21.50", "no-ship"),
        ("-3", "ship"),
        ("null", "ship"),
        ("--none", "ship"),
        ("--unresolved", "ship"),
    ],
)
def test_each_answer_settles_the_cell_and_clear_opens_it_again(pair, answer, decision):
    assert pair.cli("label", "a", "total", answer).code == 0
    assert pair.gate()["decision"] == pair.gate("--verdicts", "machine")["decision"] == decision
    assert pair.cli("label", "a", "total", "--clear").code == 0
    assert pair.gate()["decision"] == "undecided"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["a", "total", "much"], '"total" takes an amount, not "much"'),
        (["a", "total", " "], "empty"),
        (["b", "total", "1"], '"b"'),
        (["a", "totl", "1"], '"total"'),
        (["a", "note", "x"], "no declared type"),
        (["a", "rows.n", "1"], "is a column"),
        (["a", "rows", "1"], "JSON list"),
        (["a", "rows", '[{"n": "many"}]'], "takes a number"),
        (["a", "rows", '[{"m": 1}]'], 'no column "m"'),
        (["a", "name", "--nnoe"], "no option --nnoe"),
        (["a", "total"], "one answer"),
        (["a", "total", "1", "--none"], "one answer"),
        (["--next", "0"], "from 1 up"),
    ],
)
def test_a_bad_label_gets_one_error_and_saves_nothing(pair, arguments, cause):
    ran = pair.cli("label", *arguments)
    assert (ran.code, ran.err.count("error:")) == (2, 1)
    assert cause in ran.err
    assert pair.cli("export", "verdicts").out == ""


def test_none_settles_only_the_outputs_that_were_there_under_the_rule_that_was(pair):
    pair.cli("label", "a", "total", "--none")
    pair.set_gate(NET.format(0), fields=TYPED.replace('"money"', '"money"\ntolerance = 1'))
    assert pair.next() == [("a", "total")]
    pair.set_gate(NET.format(0), fields=TYPED)
    pair.set_outputs("old", {"a": {"total": "7"}})
    assert pair.next() == [("a", "total")]
    pair.cli("label", "a", "total", "--none")
    pair.set_outputs("old", {"a": {"total": "21.5"}})
    assert pair.gate()["decision"] == "ship"


@pytest.mark.parametrize("other", ["21.50", "null", "--none", "--unresolved"])
def test_labels_that_differ_leave_the_cell_unlabelled_and_queue_it(pair, other):
    pair.cli("label", "a", "total", "12.50", "--author", "one")
    assert "stays unlabelled" in pair.cli("label", "a", "total", other, "--author", "two").out
    assert pair.gate()["decision"] == "undecided"
    assert pair.next() == [("a", "total")]
    with Project.load(pair.config) as project:
        assert [(line.id, line.field) for line in project.review.queue("reviewers")] == pair.next()
    pair.cli("label", "a", "total", "12.5", "--author", "two")
    assert pair.gate()["decision"] == "ship"


def test_the_gold_file_wins_over_a_label(pair):
    pair.cli("label", "a", "total", "12.50")
    pair.set_gold({"a": {"total": "21.50"}})
    assert pair.gate()["decision"] == "no-ship"
    assert "already has" in pair.cli("label", "a", "total", "12.50").err


def test_an_accept_is_no_label(pair):
    assert "no gold yet" in pair.cli("verdict", "a", "total", "accept").err


def test_a_file_with_one_bad_line_imports_nothing(pair):
    file, good = pair.folder / "labels.jsonl", {"id": "a", "field": "total", "value": 12.5}
    for bad in (
        {"id": "a", "field": "rows", "value": 3},
        {"id": "a", "field": "name"},
        {"id": "b", "field": "name", "value": "x"},
        {**good, "value": "13"},
    ):
        write_lines(file, [good, bad])
        ran = pair.cli("label", "--file", file)
        assert (ran.code, "labels.jsonl:2" in ran.err) == (2, True), ran.err
    assert pair.cli("export", "verdicts").out == ""
    sheet = pair.folder / "labels.csv"
    sheet.write_text('ID;Field;Value\na;total;12.50\na;name;\na;rows;"[{""n"": 1}]"\n')
    assert "2 new labels" in pair.cli("label", "--file", sheet).out
    assert "0 new labels" in pair.cli("label", "--file", sheet).out
    assert pair.gate()["decision"] == "ship"


def test_a_folder_of_documents_has_an_item_each_and_a_label_lapses_with_its_document(pair):
    (pair.folder / "pdfs").mkdir()
    document = pair.folder / "pdfs" / "a.pdf"
    document.write_bytes(b"one")
    text = pair.config.read_text().replace("items.jsonl", "pdfs")
    pair.config.write_text(text.replace('absent = "unlabelled"', 'task = "fields"'))
    with Project.load(pair.config) as project:
        project.labelling.label("a", "total", "12.50")
        assert project.gate().answer == "ship"
        document.write_bytes(b"another")
        assert project.gate().answer == pair.gate()["decision"] == "undecided"


def test_documents_beside_gold_files_and_blank_cells_of_a_sheet_are_unlabelled(tmp_path):
    files = Unlabelled(tmp_path, {"a": {"total": "1"}, "b": {}}, None, EXACT.format(1))
    (tmp_path / "set").mkdir()
    for name, text in ("a.json", '{"total": "1"}'), ("a.pdf", "a"), ("b.pdf", "b"):
        (tmp_path / "set" / name).write_text(text)
    (tmp_path / "set.csv").write_text("id,total\na,1\nb,\n")
    text = files.config.read_text()
    for path in "set", "set.csv":
        files.config.write_text(text.replace("items.jsonl", path))
        assert files.next(5) == [("b", "total")]
    (tmp_path / "set.csv").write_text("id,total\na,1\nb,null\n")
    assert files.gate()["decision"] == "ship"


def test_a_fresh_checkout_and_exported_gold_decide_alike(tmp_path):
    truth, new, old = changes(100, fixed=60, broken=5)
    files = Unlabelled(tmp_path, new, old, NET.format(0.01))
    asked = files.label_until_done(truth)
    sampled = {"risk": 0.05, "labels": len(asked), "items": 100}
    assert len(asked) < 30
    assert (files.gate()["decision"], files.gate()["sampled"]) == ("ship", sampled)
    gold, verdicts = files.cli("export", "gold"), files.cli("export", "verdicts")
    shutil.rmtree(tmp_path / ".parseval")
    assert files.gate()["decision"] == "undecided"
    (tmp_path / "verdicts.jsonl").write_text(verdicts.out)
    files.set_gate(NET.format(0.01), fields=TOTAL + '[review]\nverdicts = "verdicts.jsonl"')
    assert files.gate()["sampled"] == sampled
    assert [bool(line["gold"]) for line in gold.lines] == [(id, "total") in asked for id in truth]
    (tmp_path / "items.jsonl").write_text(gold.out)
    files.set_gate(NET.format(0.01))
    assert files.gate()["sampled"] == sampled


def test_every_report_says_that_it_rests_on_a_sample(tmp_path):
    files = Unlabelled(tmp_path, totals(["1"] * 100), None, EXACT.format(0.8))
    labels = len(files.label_until_done(totals(["1"] * 100)))
    sentence = f"This rests on a sample of {labels} labels for 100 items, at a risk of 5%."
    assert sentence in files.cli("gate").out
    for form in "html", "markdown", "junit":
        assert sentence in files.cli("report", "--format", form).out.replace("\\", "")
    (field,) = files.cli("report", "--format", "json").json["fields"]
    assert (field["n"], field["exact"], field["unlabelled"]) == (labels, 1, 100 - labels)


def test_two_people_never_get_the_same_document(tmp_path):
    new = {id: {"total": "1", "name": "x"} for id in "abcdef"}
    files = Unlabelled(tmp_path, new, None, 'metric = "complete"\nmin = 0.9', fields=TYPED)
    first, second = (files.next(4, "--author", name) for name in ("one", "two"))
    assert (len(first), len(second)) == (4, 4)
    assert {id for id, _ in first}.isdisjoint(id for id, _ in second)
    assert files.next(4, "--author", "one") == first
    with Project.load(files.config) as project:
        project.labelling.release("one")
    assert files.next(4, "--author", "three") == first


def test_undo_brings_back_the_label_before(pair):
    with Project.load(pair.config) as project:
        first = project.labelling.label("a", "total", "21.50")
        project.labelling.undo(project.labelling.none("a", "total"))
        assert project.gate().answer == "no-ship"
        project.labelling.undo(first)
        assert project.gate().answer == "undecided"


def test_the_rest_of_a_document_is_accepted_only_where_the_pipelines_agree(pair):
    with Project.load(pair.config) as project:
        given = project.labelling.accept_rest("a")
    assert {r.verdict.field: json.loads(r.verdict.value) for r in given} == {
        "name": None,
        "rows": None,
    }


def test_a_dataset_with_full_gold_takes_no_label(pair):
    pair.set_gold({"a": {"total": "1", "name": None, "rows": []}})
    pair.config.write_text(pair.config.read_text().replace('absent = "unlabelled"', ""))
    assert 'absent = "unlabelled"' in cli("label", "a", "total", "1", "--config", pair.config).err


def test_the_workload_leaves_out_items_that_are_not_wholly_labelled(tmp_path):
    files = Unlabelled(tmp_path, totals(["1"] * 4), gold=totals(["1", "2"]))
    with Project.load(files.config) as project:
        assert project.evaluate().workload().whole.correction_share == 1 / 2
