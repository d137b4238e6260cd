import json

import pytest

from tests.labelling.projects import EXACT, TOTAL, Unlabelled, totals


def with_dataset(folder, dataset, files, size=3):
    """`dataset` takes the place of the usual table. All outputs have the total 1."""
    made = Unlabelled(folder, totals(["1"] * size), None, EXACT.format(0.6))
    usual = 'path = "items.jsonl"\nabsent = "unlabelled"'
    made.config.write_text(made.config.read_text().replace(usual, dataset))
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return made


def documents(size):
    return {f"docs/{id}.png": id for id in totals(range(size))}


def outcome(made):
    gate = made.gate()
    unlabelled = made.cli("report", "--format", "json").json["fields"][0]["unlabelled"]
    return gate["decision"], gate["items"], gate["sampled"], unlabelled


def test_with_no_gold_file_apply_makes_one_that_decides_alike(tmp_path):
    made = with_dataset(tmp_path, 'path = "docs"\ntask = "fields"', documents(60), 60)
    asked = made.label_until_done(totals(["1"] * 60))
    before = outcome(made)
    assert before[0] == "ship" and len(asked) < 30
    ran = made.cli("apply", "--yes")
    assert '+ path = "gold.jsonl"' in ran.out, ran.err
    lines = [json.loads(line) for line in (tmp_path / "gold.jsonl").read_text().splitlines()]
    assert len(lines) == 60
    assert {line["id"] for line in lines if line["gold"]} == {id for id, _ in asked}
    assert outcome(made) == before
    assert "Nothing to write" in made.cli("apply", "--yes").out


def test_another_file_of_that_name_is_not_overwritten(tmp_path):
    files = {**documents(3), "gold.jsonl": "mine"}
    made = with_dataset(tmp_path, 'path = "docs"\ntask = "fields"', files)
    made.cli("label", "i0000", "total", "1")
    assert "gold-2.jsonl" in made.cli("apply", "--yes").out
    assert (tmp_path / "gold.jsonl").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "g.jsonl",
            '{"id": "i0000"}\n{"id": "i0001"}\n{"id": "i0002"}\n',
            '{"id": "i0000", "gold": {"total": "5"}}\n'
            '{"id": "i0001", "gold": {"total": null}}\n{"id": "i0002"}\n',
        ),
        ("g.csv", "id,total\ni0000,\ni0001,\ni0002,\n", "id,total\ni0000,5\ni0001,null\ni0002,\n"),
    ],
)
def test_labels_go_into_the_gold_and_none_stays_unlabelled(tmp_path, name, before, after):
    made = with_dataset(tmp_path, f'path = "{name}"\nabsent = "unlabelled"', {name: before})
    for id, value in (("i0000", "5"), ("i0001", "null"), ("i0002", "--none")):
        assert made.cli("label", id, "total", value).code == 0
    decided = outcome(made)
    ran = made.cli("apply", "--yes")
    assert "Wrote 2 labels" in ran.out, ran.err
    assert (tmp_path / name).read_text() == after
    assert outcome(made) == decided


def test_a_document_in_a_folder_of_gold_gets_a_file_like_the_others(tmp_path):
    files = {**documents(3), "docs/i0000.gold.json": '{"total": "1"}'}
    made = with_dataset(tmp_path, 'path = "docs"\nabsent = "unlabelled"', files)
    made.cli("label", "i0001", "total", "5")
    assert made.cli("apply", "--yes").code == 0
    assert json.loads((tmp_path / "docs/i0001.gold.json").read_text()) == {"total": "5"}
    assert made.gate()["items"] == 3


def test_a_correction_of_a_labelled_cell_has_the_last_word(tmp_path):
    made = Unlabelled(tmp_path, totals(["1"]), fields=TOTAL)
    made.cli("label", "i0000", "total", "5")
    assert made.cli("verdict", "i0000", "total", "correct", "--value", "6").code == 0
    assert made.cli("apply", "--yes").code == 0
    assert json.loads((tmp_path / "items.jsonl").read_text())["gold"] == {"total": "6"}


def test_documents_that_come_after_apply_are_gated_and_get_their_lines(tmp_path):
    made = with_dataset(tmp_path, 'path = "docs"\ntask = "fields"', documents(2), 2)
    made.label_until_done(totals(["1"] * 2))
    made.cli("apply", "--yes")
    before = (tmp_path / "gold.jsonl").read_text()
    assert outcome(made)[:2] == ("ship", 2)
    for name, text in documents(5).items():
        (tmp_path / name).write_text(text)
    assert outcome(made)[:2] == ("undecided", 5)
    made.cli("label", "i0003", "total", "7")
    assert made.cli("apply", "--yes").code == 0
    after = (tmp_path / "gold.jsonl").read_text()
    assert json.loads(after.removeprefix(before)) == {"id": "i0003", "gold": {"total": "7"}}


@pytest.mark.parametrize(
    ("path", "name", "text", "written"),
    [
        ("g.jsonl", "g.jsonl", '{"id": "i0000", "total": "1"}', 0),
        ("g", "g/i0000.json", '{"total": "1"}', 0),
        ("g.csv", "g.csv", "id,total\ni0000,1\n", 2),
    ],
)
def test_gold_for_some_of_the_documents_is_not_the_whole_set(tmp_path, path, name, text, written):
    dataset = f'path = "{path}"\nfiles = "docs"\nabsent = "unlabelled"'
    made = with_dataset(tmp_path, dataset, {**documents(3), "docs/i0000.jpg": "", name: text})
    assert outcome(made) == ("undecided", 3, None, 2)
    made.cli("label", "i0001", "total", "1")
    assert made.cli("apply", "--yes").code == written
    assert outcome(made) == ("ship", 3, None, 1)
