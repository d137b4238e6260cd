import json
import shutil
import tomllib
from pathlib import Path

import pytest

from tests.projects import cli, write_lines

TWO_PAGES = Path(__file__).parents[2] / "data" / "invoices" / "pdfs" / "falkenried-03.pdf"
OLD = {"a": {"total": "1.50", "day": "2024-01-31", "tip": None}, "b": {"total": "n/a", "tip": None}}
NEW = {"a": {"total": "1.5", "day": "2024-01-30", "rows": [{"n": 1}]}, "b": {"total": "3.00"}}


def enveloped(path, records):
    write_lines(path.with_suffix(".jsonl"), [{"id": id, "output": r} for id, r in records.items()])


def flat(path, records):
    write_lines(path.with_suffix(".jsonl"), [{"doc_id": id, **r} for id, r in records.items()])


def one_file_each(path, records):
    path.mkdir()
    for id, record in records.items():
        (path / f"{id}.json").write_text(json.dumps(record))


def with_documents(folder):
    (folder / "pdfs").mkdir()
    for id in OLD:
        shutil.copy(TWO_PAGES, folder / "pdfs" / f"{id}.pdf")


def init(folder, *arguments):
    ran = cli("init", folder, "--config", folder, *arguments)
    assert ran.code == 0, ran.err
    return ran.out, tomllib.loads((folder / "gates.toml").read_text())


@pytest.mark.parametrize(
    ("write", "has_documents"),
    [(enveloped, False), (flat, True), (one_file_each, True), (one_file_each, False)],
)
def test_two_pipelines_and_no_gold_make_a_project_that_labels_decide(
    tmp_path, write, has_documents
):
    write(tmp_path / "old", OLD)
    write(tmp_path / "new", NEW)
    if has_documents:
        with_documents(tmp_path)
    said, config = init(tmp_path)

    assert "Baseline: old" in said
    assert (config["gate"]["pipeline"], config["gate"]["risk"]) == ("new", 0.05)
    types = {name: rule["type"] for name, rule in config["fields"].items()}
    assert types == {"total": "money", "day": "date", "rows": "rows", "rows.n": "number"}
    clauses = {(c["field"], c["metric"], c["baseline"]) for c in config["gate"]["require"][:-1]}
    assert clauses == {(name, "net_broken", "old") for name in ("total", "day", "rows")}

    gate = cli("gate", "--json", "--config", tmp_path)
    assert (gate.code, gate.json["items"]) == (2, 2)
    for cell in ("a", "day", "2024-01-30"), ("a", "rows", '[{"n": 1}]'), ("b", "total", "3"):
        assert cli("label", *cell, "--config", tmp_path).code == 0
    assert cli("gate", "--config", tmp_path).code == 0


@pytest.mark.parametrize(
    ("names", "baseline", "gated"),
    [(["v10", "v9"], "v9", "v10"), (["candidate", "prod"], "prod", "candidate")],
)
def test_the_baseline_is_told_by_its_name(tmp_path, names, baseline, gated):
    for name in names:
        enveloped(tmp_path / name, NEW)
    gate = init(tmp_path)[1]["gate"]
    assert (gate["require"][0]["baseline"], gate["pipeline"]) == (baseline, gated)


def test_of_outputs_that_are_named_the_first_is_the_baseline(tmp_path):
    flat(tmp_path / "zeta", OLD)
    flat(tmp_path / "alpha", NEW)
    named = "--outputs", tmp_path / "zeta.jsonl", "--outputs", tmp_path / "alpha.jsonl"
    assert "Baseline: zeta" in init(tmp_path, *named)[0]


def test_one_pipeline_must_be_mostly_right_on_each_field(tmp_path):
    with_documents(tmp_path)
    enveloped(tmp_path / "mine", OLD)
    *clauses, size = init(tmp_path)[1]["gate"]["require"]
    assert size == {"metric": "failed_share", "max": 0.1, "min_items": 1}
    assert clauses == [{"field": name, "metric": "exact", "min": 0.9} for name in ("total", "day")]


def test_the_report_says_what_outputs_show_before_any_label(tmp_path):
    with_documents(tmp_path)
    printed, absent = "Falkenried", "Nowhere Ltd"
    enveloped(
        tmp_path / "old", {"a": {"name": printed, "day": "2024-01-31"}, "b": {"name": absent}}
    )
    enveloped(tmp_path / "new", {id: {"name": printed, "day": "2024-01-31"} for id in "ab"})
    init(tmp_path)
    enveloped(tmp_path / "new", {"a": {"name": printed, "day": "soon"}, "b": {"name": printed}})

    report = cli("report", "--format", "json", "--config", tmp_path).json
    name, day = (next(f for f in report["coverage"] if f["name"] == n) for n in ("name", "day"))
    assert (name["differ"], day["differ"]) == (0.5, 0.5)
    assert name["pipelines"]["old"] == {"gives": 1, "parses": 1, "on_page": 0.5}
    assert day["pipelines"]["new"] == {"gives": 0.5, "parses": 0, "on_page": 0}

    shutil.copy(TWO_PAGES.with_name("falkenried-05.pdf"), tmp_path / "pdfs" / "a.pdf")  # A scan.
    rows = [line.split() for line in cli("report", "--config", tmp_path).out.splitlines()]
    assert ["day", "50%", "new", "50%", "0%", "n/a"] in rows


def test_a_broken_candidate_is_an_error_and_the_baseline_is_not_gated_in_its_place(tmp_path):
    enveloped(tmp_path / "old", OLD)
    (tmp_path / "new.jsonl").write_text('{"id": "a", "output": {"total": "1"}}\n{"id": broken')
    ran = cli("init", tmp_path, "--config", tmp_path)
    assert (ran.code, "new.jsonl:2" in ran.err) == (2, True)
    assert not (tmp_path / "gates.toml").exists()


def test_a_table_of_results_is_no_pipeline(tmp_path):
    (tmp_path / "results").mkdir()
    for name in "ab":
        enveloped(tmp_path / "results" / name, NEW)
    (tmp_path / "results" / "summary.csv").write_text("id,accuracy\na,0.5\nb,1\n")
    said, config = init(tmp_path)
    assert (list(config["pipelines"]), "summary.csv" in said) == (["a", "b"], True)


def test_a_sample_that_was_made_gold_is_not_read_as_nulls(tmp_path):
    golds = {"a": {"total": "1.50"}, "b": {}}
    write_lines(tmp_path / "gold.jsonl", [{"id": id, "gold": gold} for id, gold in golds.items()])
    enveloped(tmp_path / "new", {"a": {"total": "1.50"}, "b": {"total": None}})
    assert init(tmp_path)[1]["dataset"]["absent"] == "unlabelled"
    assert cli("gate", "--config", tmp_path).code == 2


def test_a_folder_that_has_lost_its_documents_does_not_ship(tmp_path):
    records = {id: {"total": "1.50"} for id in "abcd"}
    (tmp_path / "pdfs").mkdir()
    for id in records:
        shutil.copy(TWO_PAGES, tmp_path / "pdfs" / f"{id}.pdf")
    for name in ("old", "new"):
        one_file_each(tmp_path / name, records)
    init(tmp_path)
    assert cli("gate", "--config", tmp_path).code == 0
    for path in list(tmp_path.glob("*/[ab].*")):
        path.unlink()
    assert cli("gate", "--config", tmp_path).code == 2
