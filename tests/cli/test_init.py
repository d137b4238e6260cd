import json

import pytest
import typer
from typer.testing import CliRunner

from parseval_tui.cli.init import init
from parseval_tui.config.load import load_config
from parseval_tui.datasets import load_dataset, load_outputs
from parseval_tui.errors import ParsevalError
from tests.datasets.files import write
from tests.projects import cli


@pytest.fixture
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def run_init(project):
    app = typer.Typer()
    app.command()(init)

    def run(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        return load_config(project / "gates.toml"), result.stdout

    return run


def read(config):
    dataset = load_dataset(config.dataset, lambda _: 1, config.fields)
    return dataset, {
        name: load_outputs(
            pipeline.outputs,
            dataset,
            id_key=pipeline.id_key,
            record_key=pipeline.record_key,
            ignore_unknown=pipeline.ignore_unknown,
        )
        for name, pipeline in config.pipelines.items()
    }


def test_it_infers_a_project_from_other_tools_files(project, run_init):
    def record(n):
        rows = [{"sku": sku, "price": "1.234"} for sku in "AB"]
        total = "-" if n == 1 else "12,50 €"
        return {"date": f"2{n}.03.2024", "total": total, "po": "N/A", "land": "NA", "items": rows}

    write(project / "labels.jsonl", [{"doc_id": f"d{n}", "truth": record(n)} for n in range(4)])
    outputs = [{"name": f"d{n}", "result": {"data": record(n)}} for n in range(5)]
    write(project / "runs" / "vendor a.jsonl", outputs)
    write(project / "sources.csv", "doc_id;lang;title\nd0;de;w\nd1;de;x\nd2;fr;y\nd3;fr;z\n")
    document = write(project / "scans" / "d0.pdf", "")

    config, said = run_init()

    settings, fields = config.dataset, config.fields
    assert (settings.strata, settings.locale, settings.null_values) == (
        ("lang",),
        "de_DE",
        ("N/A",),
    )
    assert [fields[name].type for name in ("date", "total", "land")] == ["date", "money", "text"]
    assert (fields["total"].null_values, fields["land"].null_values) == (("N/A", "-"), None)
    assert fields["items"].key_columns == ("sku",)
    dataset, by_pipeline = read(config)
    assert (dataset.items[0].gold, dataset.items[0].file) == (record(0), document)
    assert [output.value for output in by_pipeline["vendor-a"].values()] == [*map(record, range(4))]
    assert "de_DE" in said
    assert "items by sku" in said
    assert 'path = "labels.jsonl"' in config.path.read_text()


def test_a_column_that_no_output_has_becomes_a_stratum(project, run_init):
    write(project / "a.csv", "File,Vendor,Total\na.pdf,x,1\nb.pdf,x,2\nc.pdf,y,3\n")
    write(project / "b.csv", "File,Total\na.pdf,1\n")
    config, said = run_init("--gold", "a.csv", "--outputs", "b.csv")
    assert (config.dataset.strata, [*config.fields]) == (("Vendor",), ["Total"])
    assert read(config)[1]["b"]["a.pdf"].value == {"Total": "1"}
    assert "not scored as fields: Vendor" in said


def test_gold_alone_gets_an_empty_pipeline_and_never_a_copy_of_itself(project, run_init):
    lines = [{"id": "a", "gold": {"n": 1}}, {"id": "b", "gold": {"m": 1}}]
    write(project / "gold.jsonl", lines)
    write(project / "gold_old.jsonl", [{"id": "a", "n": 1}])
    mine = write(project / "outputs.jsonl", "mine")
    config, _ = run_init()
    assert read(config)[1] == {"candidate": {}}
    assert config.dataset.absent == "null"
    assert mine.read_text() == "mine"


def test_a_schema_alone_gives_fields_and_a_form_to_fill_in(project, run_init):
    write(project / "form.json", {"properties": {"due": {"type": "string", "format": "date"}}})
    write(project / "pdfs" / "a.pdf", "")
    config, _ = run_init("--schema", "form.json")
    (item,) = read(config)[0].items
    assert config.fields["due"].type == "date"
    assert (item.id, item.file.name, [*item.gold["due"]]) == ("a", "a.pdf", ["$unresolved"])


def test_it_never_overwrites(project, run_init):
    write(project / "gold.jsonl", [{"id": "a", "gold": {"n": 1}}])
    mine = write(project / "gates.toml", "# mine")
    with pytest.raises(ParsevalError, match="already exists"):
        run_init()
    assert mine.read_text() == "# mine"


@pytest.mark.parametrize(
    ("names", "message"), [((), "found no gold"), (("a.jsonl", "b.jsonl"), "Pass --gold")]
)
def test_it_writes_nothing_where_it_cannot_tell_the_gold(project, run_init, names, message):
    for name in names:
        write(project / name, [{"id": "a", "n": 1}])
    with pytest.raises(ParsevalError, match=message):
        run_init()
    assert sorted(path.name for path in project.iterdir()) == [*names]


def test_odd_field_names_reach_the_config_and_the_terminal_as_text(project, run_init):
    name = 'a "b"]\n\x1b[31m'
    write(project / "gold.jsonl", json.dumps({"id": "a", "gold": {name: "x"}}))
    config, said = run_init()
    assert [*config.fields] == [name]
    assert "␛[31m" in said


@pytest.mark.parametrize(
    ("name", "task", "items", "pipelines"),
    [
        ("filings", "fields", 7, {"candidate": 0}),
        ("docubench", "fields", 50, {"claude": 50, "gemini": 50, "gpt": 50}),
        ("receipts", "fields", 120, {"ocr": 120, "transcript": 120}),
        ("omnidocbench", "markdown", 18, {"predictions": 18}),
        ("dp-bench", "markdown", 200, {"docling": 200, "pymupdf4llm": 200}),
    ],
)
def test_real_sets_are_read_in_place(real_data, run_init, name, task, items, pipelines):
    dataset, outputs = read(run_init(real_data / name)[0])
    assert (dataset.task, len(dataset.items)) == (task, items)
    assert {name: len(by_id) for name, by_id in outputs.items()} == pipelines


def test_a_folder_of_pdfs_gets_the_built_in_parsers(real_data, run_init):
    config, said = run_init(real_data / "pdfs")
    assert {pipeline.builtin for pipeline in config.pipelines.values()} == {
        "pymupdf",
        "pymupdf4llm",
    }
    assert "261 items" in said


def test_records_in_text_files_are_found_where_their_folder_says_what_they_are(project, run_init):
    for folder in ("entities", "predictions", "ocr"):
        write(project / folder / "x1.txt", {"total": "9.00"})
    config, _ = run_init()
    dataset, outputs = read(config)
    assert [(item.id, item.gold) for item in dataset.items] == [("x1", {"total": "9.00"})]
    assert list(outputs) == ["predictions"]


@pytest.mark.parametrize("name", ["a.json", "data/a.json"])
def test_the_folder_of_one_gold_record_is_not_its_outputs(project, run_init, name):
    write(project / name, {"id": "a", "total": "1"})
    config, said = run_init()
    assert read(config)[1] == {"candidate": {}}
    assert "No outputs found" in said


def test_a_link_to_the_gold_is_not_its_outputs(project, run_init):
    gold = write(project / "gold.jsonl", [{"id": id, "total": "1"} for id in "ab"])
    (project / "predictions.jsonl").hardlink_to(gold)
    assert read(run_init()[0])[1] == {"candidate": {}}


def gate_after_init(project):
    return cli("gate", "--json", "--config", project / "gates.toml")


def test_gold_that_is_cut_after_init_no_longer_ships(project, run_init):
    lines = [{"id": f"i{n}", "total": str(n)} for n in range(20)]
    write(project / "gold.jsonl", lines)
    write(project / "predictions.jsonl", lines)
    gate = run_init()[0].gate
    assert (gate.strict, gate.allow, gate.require[0].min_items) == (True, (), 18)
    assert gate_after_init(project).code == 0
    write(project / "gold.jsonl", lines[:3])
    write(project / "predictions.jsonl", lines[:3])
    assert gate_after_init(project).code == 2


@pytest.mark.parametrize(("filled", "answered", "code"), [(10, 20, 0), (20, 10, 1)])
def test_the_first_gate_decides_despite_empty_gold_or_lost_outputs(
    project, run_init, filled, answered, code
):
    lines = [{"id": f"i{n}", "total": str(n) if n < filled else None} for n in range(20)]
    write(project / "gold.jsonl", lines)
    write(project / "predictions.jsonl", lines[:answered])
    assert run_init()[0].gate.require[0].min_items == 9
    assert gate_after_init(project).code == code


def test_init_waives_the_rules_that_it_chose_and_says_why(project, run_init):
    block = {"category_type": "text_block", "text": "Paid in full.", "order": 1, "anno_id": 1}
    page = {"layout_dets": [block], "page_info": {"image_path": "a.jpg"}, "extra": {"relation": []}}
    (project / "gold.json").write_text(json.dumps([page]))
    write(project / "predictions" / "a.md", "Paid in full.")
    assert "Allowed doubt lenient-rules" in run_init()[1]
    assert 'signs pass.\nallow = ["lenient-rules"]' in (project / "gates.toml").read_text()
    ran = gate_after_init(project)
    assert (ran.code, [doubt["blocks"] for doubt in ran.json["doubts"]]) == (0, [False])


def test_init_does_not_waive_a_doubt_that_always_blocks(project, run_init):
    gold = write(project / "gold.jsonl", [{"id": id, "total": "1"} for id in "ab"])
    assert run_init("--gold", gold, "--outputs", gold)[0].gate.allow == ()
