"""What `init` makes of the layouts in which other tools keep their gold and outputs."""

import pytest

from parseval_tui.datasets import load_dataset
from parseval_tui.errors import InputError
from parseval_tui.setup.draft import Given, draft
from tests.datasets.files import write
from tests.projects import cli, write_lines


@pytest.fixture
def drafted(tmp_path):
    def make(files, **given):
        for name, content in files.items():
            write(tmp_path / name, content)
        made = draft(Given(config=tmp_path / "gates.toml", folder=tmp_path, **given), lambda _: 1)
        return made.config, "\n".join(made.notes)

    return make


def ids(config):
    return [item.id for item in load_dataset(config.dataset, lambda _: 1).items]


@pytest.mark.parametrize(
    "files",
    [
        {"a.json": {"order_id": "7"}, "b.json": {"total": 2}, "a.pdf": "", "b.pdf": ""},
        {"x/a.json": {"order_id": "7"}, "x/b.json": {"order_id": "8"}},
        {"a.json": {"rows": [{"id": 1}, {"id": 2}]}, "b.json": {"rows": []}, "pdfs/a.pdf": ""},
        {"ground_truths/test/a.json": {"n": 1}, "ground_truths/test/b.json": {"n": 2}},
    ],
)
def test_a_few_files_with_a_record_each_are_one_dataset(drafted, files):
    assert ids(drafted(files)[0]) == ["a", "b"]


@pytest.mark.parametrize("name", ["labels/test.json", "gold/labels.json"])
def test_an_array_in_a_folder_named_as_gold_is_the_dataset(drafted, name):
    assert ids(drafted({name: '[{"id": "a", "n": 1}, {"id": "b", "n": 2}]'})[0]) == ["a", "b"]


def test_a_file_of_an_outputs_folder_is_no_pipeline_of_its_own(drafted):
    files = {f"{side}/{id}.json": {"id": id, "n": 1} for side in ("gold", "mine") for id in "ab"}
    assert [*drafted(files)[0].pipelines] == ["mine"]


def test_a_file_of_the_gold_folder_never_stands_in_for_outputs(drafted, tmp_path):
    config, said = drafted({"cases/a.json": {"id": "a", "n": 1}}, gold=tmp_path / "cases")
    assert ([*config.pipelines], "No outputs found" in said) == (["candidate"], True)


@pytest.mark.parametrize(
    ("header", "id_key"),
    [
        ("invoice_id,image_file", "image_file"),
        ("sample_id,image_file", "sample_id"),
        ("invoice_id,attachment", "invoice_id"),
        ("index,attachment", "index"),
    ],
)
def test_the_id_is_what_names_the_item_and_not_what_stands_on_it(drafted, header, id_key):
    config, said = drafted({"gold.csv": f"{header},total\n1,a.png,5\n2,b.png,6\n"})
    assert (config.dataset.id_key, f"Ids: under {id_key}" in said) == (id_key, True)


def test_of_two_unique_keys_the_id_is_the_one_that_the_outputs_have(drafted):
    gold = "filename,receipt_id,total\na.png,r1,5\nb.png,r2,6\n"
    config, _ = drafted({"gold.csv": gold, "mine.csv": "receipt_id,total\nr1,5\n"})
    assert (ids(config), [*config.pipelines]) == (["r1", "r2"], ["mine"])


def test_the_documents_name_earns_nothing(drafted):
    table = "id,filename,attachment\n1,a.pdf,x.pdf\n2,b.pdf,y.pdf\n"
    config, _ = drafted({"gold.csv": table, "mine.csv": table})
    tiers = {name: rule.tier for name, rule in config.fields.items()}
    assert tiers == {"filename": "noise", "attachment": "credit"}


@pytest.mark.parametrize("name", ["gold.csv", "addresses.csv"])
def test_with_no_likely_id_the_error_names_the_option_that_mends_it(drafted, name):
    files = {name: "raw,zip\n1 Elm St 60601,60601\n2 Oak St 60601,60601\n"}
    with pytest.raises(InputError, match="--id-key with one of: raw, zip"):
        drafted(files)
    with pytest.raises(InputError, match='Did you mean "raw"'):
        drafted(files, id_key="row")
    assert ids(drafted(files, id_key="raw")[0]) == ["1 Elm St 60601", "2 Oak St 60601"]


def test_a_folder_with_records_and_markdown_is_read_as_the_task_says(drafted):
    files = {"gold/v2/a.json": {"data": {"n": 1}}, "gold/v2/a.md": "# Title"}
    with pytest.raises(InputError, match="--task markdown"):
        drafted(files)
    for task, gold in (("fields", {"n": 1}), ("markdown", "# Title")):
        (item,) = load_dataset(drafted(files, task=task)[0].dataset, lambda _: 1).items
        assert item.gold == gold


def test_gold_that_cannot_be_read_is_not_passed_over_in_silence(drafted):
    config, said = drafted({"expected.jsonl": '{"id": "a", "n": 1}\n{"id"\n', "pdfs/a.pdf": ""})
    assert (config.dataset.task, "expected.jsonl:2" in said) == ("judge", True)


@pytest.mark.parametrize(
    ("line", "why"),
    [({"id": "A", "total": 1}, 'gold\'s ids, such as "a"'), ({"id": "a", "Sum": 2}, "`rename`")],
)
def test_it_says_why_a_file_named_as_outputs_is_left_out(drafted, line, why):
    _, said = drafted({"gold.jsonl": [{"id": "a", "total": 1}], "predictions.jsonl": [line]})
    assert ("Left out predictions.jsonl" in said, why in said) == (True, True)


def test_a_field_that_no_output_has_is_pointed_out_and_still_counts(drafted):
    gold = [{"id": "a", "gold": {"raw": "x", "zip": "1", "po": "2", "unused": None}}]
    config, said = drafted({"gold.jsonl": gold, "out.jsonl": [{"id": "a", "zip": "1", "po": None}]})
    assert ("No output has raw," in said, config.fields["raw"].tier) == (True, "credit")


def test_it_says_that_a_lists_order_counts(drafted):
    _, said = drafted({"gold.jsonl": [{"id": "a", "party": ["Ann", "Bob"]}]})
    assert 'order = "set": party' in said


def test_a_project_in_a_folder_named_gold_takes_its_gold_file(tmp_path):
    folder = tmp_path / "gold"
    folder.mkdir()
    write_lines(folder / "gold.jsonl", [{"id": id, "gold": {"total": "1"}} for id in "ab"])
    (folder / "expected.json").write_text('{"total": {"tp": 2}}')
    assert "Gold: gold.jsonl." in cli("init", folder, "--config", folder).out
