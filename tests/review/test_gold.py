import json

import pytest

from parseval_tui.project import Project
from parseval_tui.setup.demo import copy_demo
from tests.projects import Sample, cli

ROWS = '[fields.items]\ntype = "rows"\nkey = ["sku"]\n'


def row(sku, price):
    return {"sku": sku, "price": price}


def say(project, *verdicts):
    for verdict in verdicts:
        ran = project.cli("verdict", *verdict.split())
        assert ran.code == 0, ran.err


def golds(project, *arguments):
    ran = project.cli("export", "gold", *arguments)
    assert ran.code == 0, ran.err
    return {line["id"]: line["gold"] for line in ran.lines}


@pytest.fixture
def values(tmp_path):
    gold = {"total": "10", "count": 1, "to": {"city": "Rome", "zip": "1"}}
    output = {**gold, "total": "11"}
    meta = {"a": {"vendor": "acme"}}
    return Sample(tmp_path, {"a": gold, "b": gold}, {"a": output, "b": output}, meta=meta)


def unresolved(why):
    return {"$unresolved": why}


@pytest.mark.parametrize(
    ("verdicts", "field", "expected"),
    [
        (["total accept"], "total", "11"),
        (["total reject"], "total", "10"),
        (["total correct --value 012"], "total", "012"),
        (["total correct --value 12.50", "total accept"], "total", "12.50"),
        (["total correct --value null"], "total", None),
        (["count correct --value 2"], "count", 2),
        (["to.city correct --value Pisa"], "to", {"city": "Pisa", "zip": "1"}),
        (["total gold-wrong"], "total", unresolved("the gold is wrong")),
        (["total gold-wrong", "total accept"], "total", "11"),
        (["total unresolved --note smudged"], "total", unresolved("smudged")),
        (["count reject"], "count", unresolved("the gold is wrong")),
        (["total accept", "total reject --author x"], "total", unresolved("reviewers disagree")),
        (
            ["total correct --value 1", "total correct --value 2 --author x"],
            "total",
            unresolved("reviewers disagree"),
        ),
        (["total correct --value 1", "total withdraw", "count accept"], "total", "10"),
    ],
)
def test_what_was_said_of_a_value_becomes_its_gold(values, verdicts, field, expected):
    say(values, *(f"a {verdict}" for verdict in verdicts))
    old = {"total": "10", "count": 1, "to": {"city": "Rome", "zip": "1"}}
    assert golds(values) == {"a": {**old, field: expected}}


def test_the_new_set_says_who_verified_what_and_leaves_the_old_one_alone(values):
    file = values.folder / "gold.jsonl"
    before = file.read_bytes()
    say(values, "a total accept --author ann")
    [line] = values.cli("export", "gold").lines
    assert line["meta"] == {"vendor": "acme"}
    assert [(v["field"], v["author"]) for v in line["verified"]] == [("total", "ann")]
    assert golds(values, "--all")["b"]["total"] == "10"
    assert values.cli("export", "gold", "--output", file).code == 2
    assert file.read_bytes() == before


def test_a_correction_outlives_the_output_and_lapses_with_the_gold(values):
    say(values, "a total correct --value 12")
    values.set_outputs({"a": {"total": "99"}})
    assert golds(values)["a"]["total"] == "12"
    assert golds(Sample(values.folder, {"a": {"total": "13"}}, {})) == {}


@pytest.fixture
def table(tmp_path):
    gold = {"items": [row("A", "1"), row("B", "2"), row("C", "3")], "tags": ["x", "y"]}
    output = {"items": [row("B", "20"), row("A", "1"), row("D", "4")], "tags": ["x", "z"]}
    return Sample(tmp_path, {"a": gold}, {"a": output}, ROWS)


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        ("items reject", "A1 B2 C3"),
        ("items accept", "A1 B20 D4"),
        ("items accept --part C", "A1 B2"),
        ("items accept --part D", "A1 B2 C3 D4"),
        ("items.price accept --part B", "A1 B20 C3"),
        ("items.price correct --part C --value 7", "A1 B2 C7"),
        ("items correct --part A --value null", "B2 C3"),
        ('items correct --part D --value {"sku":"E","price":"5"}', "A1 B2 C3 E5"),
    ],
)
def test_what_was_said_of_a_row_changes_that_row_only(table, verdict, expected):
    say(table, f"a {verdict}")
    assert golds(table)["a"] == {
        "items": [row(each[0], each[1:]) for each in expected.split()],
        "tags": ["x", "y"],
    }


def test_one_entry_of_a_list_is_corrected(table):
    say(table, "a tags correct --part y --value w")
    assert golds(table)["a"]["tags"] == ["x", "w"]


@pytest.mark.parametrize(
    "verdict", ["items correct --value x", "items.price correct --value 1", "tags correct"]
)
def test_a_correction_that_cannot_be_gold_is_refused(table, verdict):
    assert table.cli("verdict", "a", *verdict.split()).code == 2
    assert golds(table) == {}


def test_a_judged_set_becomes_a_markdown_set(judged):
    page = judged.folder / "a3.md"
    page.write_text("# Mended\n")
    judged.label(["a1", "a2", "a3"], rejected=["a2", "a3"])
    judged.cli("verdict", "a3", "is_accurate", "correct", "--value-file", page)
    assert golds(judged) == {"a1": "Page a1", "a3": "# Mended\n"}
    assert judged.cli("export", "gold", "--output", judged.folder / "new.jsonl").code == 0
    judged.config.write_text(
        '[dataset]\npath = "new.jsonl"\n[pipelines.p]\noutputs = "p.jsonl"\nignore_unknown = true'
    )
    cells = judged.cli("export", "cells", "--field", "text_block").lines
    assert {cell["id"]: cell["verdict"] for cell in cells} == {"a1": "right", "a3": "wrong"}


def test_a_page_replaces_its_gold_only_when_the_gold_was_called_wrong(tmp_path):
    pages = Sample(tmp_path, dict.fromkeys("abc", "Old text"), dict.fromkeys("abc", "New text"))
    say(pages, "a text_block accept", "b text_block accept")
    say(pages, "b text_block gold-wrong", "c text_block gold-wrong")
    assert golds(pages) == {"a": "Old text", "b": "New text"}


@pytest.mark.parametrize("task", [{}, {"task": "fields"}])
def test_bare_documents_and_outputs_become_a_first_fields_set(bench, task):
    for name in "ab":
        bench.pdf(name, "one", "two")
    outputs = [{"id": "a", "total": "1", "po": "7"}, {"id": "b", "total": "2"}]
    bench.write_lines("p.jsonl", outputs)
    bench.configure(dataset={"path": "pdfs", **task}, pipelines={"p": {"outputs": "p.jsonl"}})
    draft, config = bench.folder / "draft.jsonl", ("--config", bench.path)
    assert "review it" in cli("export", "gold", "--draft", "--output", draft, *config).err
    assert json.loads(draft.read_text().splitlines()[1])["gold"] == {"total": "2", "po": None}
    assert all("draft" in json.loads(line)["meta"] for line in draft.read_text().splitlines())
    bench.configure(dataset={"path": "draft.jsonl"})
    cli("verdict", "a", "total", "accept", *config)
    [line] = cli("export", "gold", "--all", *config).lines
    assert line["gold"] == {"total": "1", "po": unresolved("not verified")}
    assert (line["file"], "draft" in line.get("meta", {})) == ("pdfs/a.pdf", False)


def test_gold_grown_from_accepting_everything_agrees_with_the_outputs(tmp_path):
    config = copy_demo("invoices", tmp_path / "demo")
    with Project.load(config) as project:
        evaluation, gold = project.current("baseline"), project.config.dataset.path
        wrong = project.review.queue("wrong", "baseline")
        for line in wrong:
            project.judge(evaluation.cell(line.id, line.field), "accept")
    options = "--pipeline", "baseline", "--config", config
    gold.write_text(cli("export", "gold", "--all", *options).out, "utf-8")
    left = cli("export", "cells", "--show", "unreviewed", "--verdicts", "machine", *options).lines
    assert len(wrong) > 20
    # The gold cannot repeat a row's key.
    against_gold = (cell for cell in left if not cell["field"].startswith("check:"))
    assert {cell["reason"] for cell in against_gold} == {"duplicate"}


TYPED = """
[fields.day]
type = "date"
[fields.total]
type = "money"
[fields.days]
type = "list"
entries = "date"
[fields.items]
type = "rows"
key = ["sku"]
[fields."items.price"]
type = "money"
"""
TYPED_GOLD = {
    "day": "2015-07-11",
    "total": None,
    "count": 1,
    "paid": True,
    "cite": "x",
    "days": ["2015-07-11"],
    "items": [row("A", "1")],
}


@pytest.fixture
def typed(tmp_path):
    output = {
        "day": "7/11",
        "total": "see note",
        "count": {"n": 1},
        "paid": "Y?",
        "cite": "x",
        "days": ["2015-07-11"],
        "items": [row("A", "one")],
    }
    return Sample(tmp_path, {"a": TYPED_GOLD}, {"a": output}, TYPED)


@pytest.mark.parametrize("field", ["day", "count", "paid", "items"])
def test_an_accepted_output_that_does_not_parse_leaves_the_gold_as_it_was(typed, field):
    say(typed, f"a {field} accept")
    ran = typed.cli("export", "gold")
    assert ran.lines[0]["gold"] == TYPED_GOLD
    assert "1 accepted or corrected value did not become gold" in ran.err


def test_it_leaves_the_gold_unresolved_where_that_is_absent_or_wrong(typed):
    say(typed, "a total accept", "a day accept", "a day gold-wrong")
    gold = golds(typed)["a"]
    assert [[*gold["total"]], [*gold["day"]]] == [["$unresolved"], ["$unresolved"]]


@pytest.mark.parametrize(
    "verdict",
    [
        "day correct --value banana",
        "total correct --value banana",
        "total correct --value NaN",
        "total correct --value [1]",
        "count correct --value banana",
        "paid correct --value maybe",
        'days correct --value ["2015-07-11","soon"]',
        "days correct --part 2015-07-11 --value soon",
        "items.price correct --part A --value banana",
        'items correct --part A --value {"sku":"A","price":"banana"}',
        'items correct --value [{"sku":"A","price":"banana"}]',
        "items correct --value [1]",
    ],
)
def test_a_correction_that_does_not_parse_as_its_type_is_refused(typed, verdict):
    ran = typed.cli("verdict", "a", *verdict.split())
    assert (ran.code, " takes " in ran.err) == (2, True)
    assert golds(typed) == {}


def test_text_that_looks_like_json_stays_text(typed):
    say(typed, "a cite correct --value [1]")
    assert golds(typed)["a"]["cite"] == "[1]"


def test_a_correction_from_before_the_field_had_its_type_does_not_become_gold(values):
    say(values, "a total correct --value banana")
    values.set_toml('[fields.total]\ntype = "money"')
    assert [*golds(values)["a"]["total"]] == ["$unresolved"]


def test_rejecting_another_value_does_not_verify_the_draft(tmp_path):
    draft = Sample(tmp_path, {"a": {"n": "1"}}, {"a": {"n": "2"}}, meta={"a": {"draft": True}})
    say(draft, "a n reject")
    assert golds(draft) == {"a": {"n": unresolved("not verified")}}
