"""A reject ends when its value really changes, and not before. Only an accept lapses easily."""

import json
import shutil

import pytest

from parseval_tui.project import Project
from tests.gate.cases import NO_SHIP, SHIP, require
from tests.projects import Sample, write_lines

MONEY, DATE = 'type = "money"', 'type = "date"'
X, Y, Z = ({"sku": sku, "qty": qty, "price": "2.50"} for sku, qty in zip("xyz", "123", strict=True))
ROWS = 'type = "rows"\n[fields."f.price"]\ntype = "money"'
KEYED = f'key = "sku"\n{ROWS}'
ON_TABLES = [("f",), ("f", "--part", "y"), ("f.price",)]


def project(folder, gold, output, rule=""):
    toml = f"[fields.f]\n{rule}\n{require(metric='complete', min=1)}"
    return Sample(folder, {"a": {"f": gold}}, {"a": {"f": output}}, toml)


def say(sample, action, field="f", *more):
    ran = sample.cli("verdict", "a", field, action, *more)
    assert ran.code == 0, ran.err


def human(sample, field="f"):
    with Project.load(sample.config) as opened:
        return opened.current().cell("a", field).human


def rejected_parts(sample, field):
    with Project.load(sample.config) as opened:
        cell = opened.current().cell("a", field)
    return [(part.gold, part.output) for part in cell.parts if part.human == "reject"]


def as_release_0_2(sample):
    """Leave the store with only what that release recorded."""
    lines = sample.cli("export", "verdicts").lines
    shutil.rmtree(sample.folder / ".parseval")
    old = [{k: v for k, v in line.items() if k not in ("judged", "replaces")} for line in lines]
    write_lines(sample.folder / "old.jsonl", old)
    assert sample.cli("import", "verdicts", sample.folder / "old.jsonl").code == 0


@pytest.fixture(params=[lambda _: None, as_release_0_2], ids=["today", "0.2"])
def recorded(request):
    return request.param


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (MONEY, ("12.50", "12.50"), ("12.50", 12.5)),
        (MONEY, ("12.50", "12.50"), (12.5, "12.50")),
        (MONEY, ("1200", "$1,200.00"), ("1200", 1200)),
        (DATE, ("2024-03-25", "25 March 2024"), ("2024-03-25", "2024-03-25")),
        ("ignore_case = true", ("Acme", "ACME"), ("Acme", "acme")),
        ('aliases = [["USD", "dollar"]]', ("USD", "USD"), ("USD", "dollar")),
        ("", ("a b", "a b"), ("a b", " a  b")),
        ("", (None, None), (None, "")),
        ('type = "list"\norder = "set"', (["a", "b"], ["b", "a"]), (["a", "b"], ["a", "b"])),
    ],
)
def test_a_reject_outlives_a_respelling(tmp_path, recorded, rule, before, after):
    sample = project(tmp_path, *before, rule)
    say(sample, "reject")
    recorded(sample)
    sample = project(tmp_path, *after, rule)
    assert (sample.gate("--verdicts", "machine").code, sample.gate().code) == (SHIP, NO_SHIP)


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (MONEY, ("12.50", "21.50"), ("12.50", "12.50")),
        (MONEY, ("12.50", "12.50"), ("13", "13")),
        (MONEY, ("12", "13"), ("13", "13")),
        (MONEY, ("$12", "€12"), ("$12", "$12")),
        (f"{MONEY}\ntolerance = 0.05", ("12.50", "12.51"), ("12.50", "12.50")),
        ("", ("Acme", "ACME"), ("Acme", "Acme")),
        ('type = "list"', (["a", "b"], ["b", "a"]), (["a", "b"], ["a", "b"])),
        (KEYED, ([X, Y], [X]), ([X, Y], [Y, X])),
    ],
)
def test_a_reject_ends_when_the_value_really_changes(tmp_path, recorded, rule, before, after):
    sample = project(tmp_path, *before, rule)
    say(sample, "reject")
    recorded(sample)
    assert project(tmp_path, *after, rule).gate().code == SHIP


def test_a_reject_outlives_a_type_that_is_declared_with_the_respelling(tmp_path):
    say(project(tmp_path, "RM 12.50", "RM 12.50"), "reject")
    assert project(tmp_path, "RM 12.50", 12.5, MONEY).gate().code == NO_SHIP


def test_an_accept_lapses_with_a_respelling(tmp_path):
    say(project(tmp_path, "12.50", "13.50", MONEY), "accept")
    assert project(tmp_path, "12.50", 13.5, MONEY).gate().code == NO_SHIP


@pytest.mark.parametrize(("action", "first_spelling"), [("clear", SHIP), ("accept", NO_SHIP)])
def test_clear_ends_a_reject_in_every_spelling_and_accept_in_one(
    tmp_path, recorded, action, first_spelling
):
    sample = project(tmp_path, "12.50", "12.50", MONEY)
    say(sample, "reject")
    recorded(sample)
    sample.set_outputs({"a": {"f": 12.5}})
    say(sample, action)
    assert sample.gate().code == SHIP
    sample.set_outputs({"a": {"f": "12.50"}})
    assert sample.gate().code == first_spelling


def test_a_reject_that_was_replaced_does_not_return_with_a_respelling(tmp_path, recorded):
    sample = project(tmp_path, "12.50", "12.50", MONEY)
    say(sample, "reject")
    say(sample, "accept")
    recorded(sample)
    assert sample.gate().code == SHIP
    assert project(tmp_path, "12.50", 12.5, MONEY).gate().code == SHIP


def test_undo_brings_back_a_reject_of_another_spelling(tmp_path):
    say(project(tmp_path, "12.50", "12.50", MONEY), "reject")
    with Project.load(project(tmp_path, "12.50", 12.5, MONEY).config) as opened:
        accepted = opened.judge(opened.current().cell("a", "f"), "accept")
        assert opened.gate().answer == "ship"
        opened.undo(accepted)
        assert opened.gate().answer == "no-ship"


@pytest.mark.parametrize("rule", [ROWS, KEYED])
@pytest.mark.parametrize("target", ON_TABLES)
def test_a_reject_outlives_reordered_rows(tmp_path, recorded, rule, target):
    sample = project(tmp_path, [X, Y, Z], [Z, X, Y], rule)
    say(sample, "reject", *target)
    recorded(sample)
    assert project(tmp_path, [X, Y, Z], [Y, X, Z], rule).gate().code == NO_SHIP


@pytest.mark.parametrize("target", [*ON_TABLES, ("f.price", "--part", "y")])
def test_a_reject_outlives_respelled_rows(tmp_path, recorded, target):
    sample = project(tmp_path, [X, Y], [X, Y], KEYED)
    say(sample, "reject", *target)
    recorded(sample)
    respelled = [row | {"price": 2.5} for row in (Y, X)]
    assert project(tmp_path, [X, Y], respelled, KEYED).gate().code == NO_SHIP


def test_a_reject_stays_in_its_own_row_when_gold_and_output_are_respelled(tmp_path):
    with Project.load(project(tmp_path, [X, Y], [X, Y], ROWS).config) as opened:
        cell = opened.current().cell("a", "f.price")
        opened.judge(cell, "reject", cell.parts[1])
    rows = [X | {"price": "2.5"}, Y | {"price": "$2.5"}]
    assert rejected_parts(project(tmp_path, rows, rows, ROWS), "f.price") == [("$2.5", "$2.5")]


@pytest.mark.parametrize(
    ("gold", "output", "target"),
    [
        ([X, Y], [X, Y | {"qty": "1"}], ("f.qty", "--part", "y")),
        ([X, Y], [X | {"qty": "2"}, Y | {"qty": "1"}], ("f.qty",)),
        ([X, Y], [X, Y, Y], ("f", "--part", "y#2")),
        ([X, Y], [X], ("f", "--part", "y")),
        (["a", "b"], ["b", "b"], ("f", "--part", "a")),
    ],
)
def test_a_reject_does_not_pass_to_a_mended_part(tmp_path, recorded, gold, output, target):
    rule = KEYED if gold == [X, Y] else ""
    sample = project(tmp_path, gold, output, rule)
    say(sample, "reject", *target)
    recorded(sample)
    assert project(tmp_path, gold, gold, rule).gate().code == SHIP


CROSSED = [{"name": "ant", "n": "1"}, {"name": "bee", "n": "2"}]
SHOUTED = [{"name": "BEE", "n": "1"}, {"name": "ANT", "n": "2"}]
BY_NAME = 'type = "rows"\nignore_case = true\n[fields."f.n"]\ntype = "number"\ntolerance = 1'


@pytest.mark.parametrize(("field", "place"), [("f", 0), ("f.n", 0), ("f.n", None)])
def test_a_reject_follows_its_output_where_new_rules_pair_rows_otherwise(
    tmp_path, recorded, field, place
):
    sample = project(tmp_path, CROSSED, SHOUTED, 'type = "rows"')
    with Project.load(sample.config) as opened:
        cell = opened.current().cell("a", field)
        opened.judge(cell, "reject", None if place is None else cell.parts[place])
    recorded(sample)
    sample = project(tmp_path, CROSSED, SHOUTED, BY_NAME)
    assert (sample.gate("--verdicts", "machine").code, sample.gate().code) == (SHIP, NO_SHIP)
    if place is not None:
        expected = (CROSSED[1], SHOUTED[0]) if field == "f" else ("2", "1")
        assert rejected_parts(sample, field) == [expected]


@pytest.mark.parametrize("part", ["ant", "ANT"])
def test_a_reject_of_a_missed_or_invented_row_stands_once_rules_pair_them(tmp_path, recorded, part):
    rule, rows = 'type = "rows"\nkey = "name"', ([{"name": "ant"}], [{"name": "ANT"}])
    sample = project(tmp_path, *rows, rule)
    say(sample, "reject", "f", "--part", part)
    recorded(sample)
    assert project(tmp_path, *rows, f"{rule}\nignore_case = true").gate().code == NO_SHIP


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("# Title\n\n- one\n- two\n", "reject"),
        ("Title\n=====\n\n* one\n* two", "reject"),
        ("# Title\n\n- one\n- too", None),
    ],
)
def test_a_reject_of_a_page_outlives_other_markup(tmp_path, output, expected):
    page = "# Title\n\n- one\n- two"
    sample = Sample(tmp_path, {"a": page}, {"a": page}, dataset='task = "markdown"')
    say(sample, "reject", "text_block")
    sample.set_outputs({"a": output})
    assert human(sample, "text_block") == expected


def test_a_reject_outlives_a_resaved_document_and_can_be_cleared_on_it(tmp_path, recorded):
    gold, gate = {"a": {"f": "1"}}, require(metric="complete", min=1)
    sample, document = Sample(tmp_path, gold, gold, gate, dataset='files = "."'), tmp_path / "a.pdf"
    document.write_bytes(b"first")
    say(sample, "reject")
    recorded(sample)
    document.write_bytes(b"saved again")
    assert sample.gate().code == NO_SHIP
    say(sample, "clear")
    document.write_bytes(b"and once more")
    assert sample.gate().code == SHIP


@pytest.mark.parametrize(
    "actions", [("reject", "accept"), ("accept", "reject"), ("reject", "clear")], ids="-".join
)
def test_one_login_in_two_stores_cannot_replace_a_reject_unseen(tmp_path, monkeypatch, actions):
    sample, merged = project(tmp_path, "1", "1"), []
    for action in actions:
        monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path / action))
        say(sample, action, "f", "--author", "root")
        merged += sample.cli("export", "verdicts").lines
    write_lines(tmp_path / "merged.jsonl", merged)
    assert sample.cli("import", "verdicts", tmp_path / "merged.jsonl").code == 0
    assert sample.gate().code == NO_SHIP
    is_queued = '"a"' in json.dumps(sample.cli("queue", "reviewers", "--json").json)
    assert is_queued == ("accept" in actions)
    say(sample, "accept", "f", "--author", "root")
    assert sample.gate().code == SHIP
    assert '"a"' not in json.dumps(sample.cli("queue", "reviewers", "--json").json)
