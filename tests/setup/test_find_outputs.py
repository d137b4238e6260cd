"""`init` finds the prediction, and never takes a copy of the gold for it."""

import json
import tomllib

import pytest

from tests.datasets.files import write
from tests.projects import cli
from tests.runner.projects import Bench

RIGHT, WRONG = {"name": "a", "total": 10}, {"name": "x", "total": 0}


def lines(**keys):
    return [{"id": id, **keys} for id in "abc"]


class Initialised:
    def __init__(self, folder, files, *options):
        for name, content in files.items():
            write(folder / name, content)
        self.path = folder / "gates.toml"
        ran = cli("init", folder, "--config", self.path, *options)
        assert ran.code == 0, ran.err
        self.said = ran.out
        self.config = tomllib.loads(self.path.read_text(encoding="utf-8"))
        self.pipelines = self.config["pipelines"]

    def cli(self, *arguments):
        return cli(*arguments, "--config", self.path)

    def gate(self):
        return cli("gate", "--config", self.path).code

    def scores(self, *options):
        ran = cli("report", "--format", "json", "--config", self.path, *options)
        assert ran.code == 0, ran.err
        return {field["name"]: field["score"] for field in ran.json["fields"]}


@pytest.mark.parametrize(
    ("keys", "chosen"),
    [
        ({"expected": RIGHT, "actual": WRONG}, '"actual", not from "expected"'),
        ({"expected": RIGHT, "actual": None}, '"actual"'),
        ({"gold": RIGHT, "result": json.dumps(WRONG)}, '"result"'),
        ({"soll": RIGHT, "ist": WRONG}, '"ist", not from "soll"'),
        ({"output": RIGHT, "predict": WRONG}, '"predict"'),
        ({"case": {"truth": RIGHT, "model": WRONG}}, '"case.model"'),
        ({**RIGHT, "prediction": {"total": 0}}, '"prediction"'),
        ({**RIGHT, "pred_name": "x", "pred_total": 0}, "pred_name"),
        ({**RIGHT, "pred_total": 0}, "pred_total"),
        ({**RIGHT, "name_gpt": "x", "total_gpt": 0}, "name_gpt"),
        ({"true_total": 10, "true_name": "a", "total": 0, "name": "x"}, "not from the columns"),
        ({"total_expected": 10, "total_actual": 0}, "total_actual"),
    ],
)
def test_a_copy_of_the_gold_beside_the_prediction_is_not_scored(tmp_path, keys, chosen):
    made = Initialised(tmp_path, {"gold.jsonl": lines(**RIGHT), "results.jsonl": lines(**keys)})
    assert made.scores() == {"name": 0, "total": 0}
    assert made.gate() != 0
    assert chosen in made.said


@pytest.mark.parametrize(
    ("column", "total"), [("pred_total", 0), ("prediction", 0), ("actual", 10)]
)
def test_a_table_is_scored_on_its_predicted_column(tmp_path, column, total):
    files = {"gold.csv": "id,total\na,10\n", "preds.csv": f"id,total,{column}\na,10,{total}\n"}
    assert Initialised(tmp_path, files).gate() == (0 if total == 10 else 1)


@pytest.mark.parametrize(
    "keys",
    [
        {"expected": WRONG, "actual": RIGHT},
        {**RIGHT, "total_confidence": 0.2, "name_confidence": 0.1, "response": None},
        {"output": RIGHT, "meta": WRONG},
        {"entities": RIGHT},
        {"output": [RIGHT]},
        {"choices": [{"message": {"content": f"```json\n{json.dumps({'data': RIGHT})}\n```"}}]},
        {"result": {"FullName": "A", "Sum": "10.00"}},
    ],
)
def test_a_right_prediction_is_found_wherever_it_stands(tmp_path, keys):
    made = Initialised(tmp_path, {"gold.jsonl": lines(**RIGHT), "results.jsonl": lines(**keys)})
    assert (len(made.pipelines), made.scores()["total"]) == (1, 1)


def test_one_file_may_hold_both_sides(tmp_path):
    made = Initialised(tmp_path, {"results.jsonl": lines(expected=RIGHT, actual=WRONG)})
    assert (made.config["dataset"]["record_key"], made.gate()) == ("expected", 1)
    assert made.pipelines["results"]["record_key"] == "actual"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("candidate.jsonl", ""),
        ("candidate.json", "[]"),
        ("candidate.jsonl", lines(error="timeout")),
        ("candidate.jsonl", '{"id": "a", "outp'),
        ("candidate.jsonl", [{"id": "other", "output": RIGHT}]),
        ("candidate/a.json", {"error": "timeout"}),
        ("v2.jsonl", lines(error="timeout")),
        ("v2.jsonl", '{"id": "a", "outp'),
        ("v2.csv", "id,total\n"),
    ],
)
def test_the_baseline_is_not_gated_in_place_of_a_failing_candidate(tmp_path, name, content):
    files = {"gold.jsonl": lines(gold=RIGHT), "outputs/baseline.jsonl": lines(output=RIGHT)}
    made = Initialised(tmp_path, {**files, f"outputs/{name}": content})
    assert made.config["gate"]["pipeline"] != "baseline"
    assert made.gate() != 0
    assert name.partition("/")[0].partition(".")[0] in made.said


@pytest.mark.parametrize(
    ("output", "rename"),
    [
        ({"SubTotal": 10, "InvoiceTotal": 12}, {"InvoiceTotal": "total"}),
        ({"expected_total": 10, "Betrag": 12}, None),
        ({"Netto": 10, "TotalGross": 12}, None),
        ({"Betrag": "10.00", "Steuer": 2}, {"Betrag": "total"}),
    ],
)
def test_agreeing_with_the_gold_does_not_win_a_key_its_name(tmp_path, output, rename):
    files = {"gold.jsonl": lines(**RIGHT), "out.jsonl": lines(name="a", **output)}
    assert Initialised(tmp_path, files).pipelines["out"].get("rename") == rename


def test_a_table_and_its_columns_are_renamed(tmp_path):
    gold = lines(items=[{"what": "Bolt", "cost": 2}, {"what": "Nut", "cost": 3}])
    given = lines(Zeilen=[{"Was": "Nut", "Preis": "3.00"}, {"Was": "Bolt", "Preis": "2.00"}])
    made = Initialised(tmp_path, {"gold.jsonl": gold, "out.jsonl": given})
    assert (made.scores()["items"], "Zeilen.Was to items.what" in made.said) == (1, True)


def test_a_wrapper_inside_the_golds_json_text_is_found(tmp_path):
    gold = lines(ground_truth=json.dumps({"gt_parse": RIGHT, "meta": {"version": 2}}))
    made = Initialised(tmp_path, {"gold.jsonl": gold, "mine.jsonl": lines(entities=RIGHT)})
    assert made.config["dataset"]["record_key"] == "ground_truth.gt_parse"
    assert made.scores() == {"name": 1, "total": 1}


@pytest.mark.parametrize("layout", ["parser/{0}/{0}.md", "parser/{0}/auto/{0}.md"])
def test_a_folder_for_each_document_is_one_pipeline(tmp_path, layout):
    files = {name.format(id): f"Page {id}" for id in "ab" for name in ("gold/{}.md", layout)}
    made = Initialised(tmp_path, files | {f"parser/{id}/{id}_meta.json": {"n": 1} for id in "ab"})
    assert ([*made.pipelines], made.scores()["text_block"]) == (["parser"], 1)
    assert "Left out" not in made.said


def test_an_output_may_keep_its_documents_extension(tmp_path):
    made = Initialised(tmp_path, {"gold/a.json": RIGHT, "out/a.pdf.json": RIGHT})
    assert made.scores() == {"name": 1, "total": 1}


def test_markdown_below_a_gold_folder_is_the_gold_of_its_task(tmp_path):
    files = {"gold/reference.json": {"a.pdf": {"elements": []}}, "gold/markdown/a.md": "One"}
    made = Initialised(tmp_path, {**files, "mine/a.md": "One"}, "--task", "markdown")
    assert (made.config["dataset"]["path"], made.scores()["text_block"]) == ("gold/markdown", 1)


def test_each_file_that_is_passed_over_is_named_with_the_reason(tmp_path):
    files = {"gold.jsonl": lines(**RIGHT), "mine.jsonl": lines(**RIGHT), "gold_v1.csv": "id\na\n"}
    files |= {"other.csv": "id,total\nz,1\n", "results.ods": "", "old/y.json": WRONG}
    said = Initialised(tmp_path, files).said
    assert "gold_v1.csv: it is named as gold" in said
    assert "other.csv: it has none of the gold's ids" in said
    assert "old: it has none of the gold's ids" in said
    assert "results.ods: save it as" in said
    assert said.count("Left out") == 4


def parsers_table(**more):
    return [
        {
            "id": id,
            "image": f"scans/{at}.png",
            "text_docling": "Total",
            "text_marker": "Tot",
            **more,
        }
        for at, id in enumerate("ab")
    ]


@pytest.mark.parametrize("name", ["pages.jsonl", "results.jsonl"])
def test_each_text_column_beside_an_image_is_a_pipeline(tmp_path, name):
    made = Initialised(tmp_path, {name: parsers_table(), "scans/0.png": "", "scans/1.png": ""})
    assert "Task judge, 2 items, 2 with a document" in made.said
    frozen = [name for name, pipeline in made.pipelines.items() if "outputs" in pipeline]
    exported = {p: made.cli("export", "outputs", "--pipeline", p).lines for p in frozen}
    texts = {p: [line["output"] for line in lines] for p, lines in exported.items()}
    assert texts == {"text_docling": ["Total"] * 2, "text_marker": ["Tot"] * 2}


def test_a_column_that_equals_the_gold_is_a_pipeline_but_not_the_gated_one(tmp_path):
    made = Initialised(tmp_path, {"pages.jsonl": parsers_table(ground_truth="Total")})
    assert made.config["gate"]["pipeline"] == "text_marker"
    assert made.scores("--pipeline", "text_docling")["text_block"] == 1


@pytest.mark.parametrize(
    ("name", "keys"), [("gold", ("text_de", "text_en")), ("pages", ("header_text", "footer_text"))]
)
def test_texts_that_are_fields_stay_fields(tmp_path, name, keys):
    made = Initialised(tmp_path, {f"{name}.jsonl": lines(file="a.png", **dict.fromkeys(keys, "x"))})
    assert made.config["fields"].keys() == set(keys)


@pytest.mark.parametrize("is_named", [False, True])
def test_a_file_for_a_whole_document_is_the_output_of_its_pages(tmp_path, is_named):
    Bench(tmp_path).pdf("d", "One", "Two")
    options = ["--outputs", tmp_path / "marker"] if is_named else []
    made = Initialised(tmp_path, {"marker/d.md": "One\fTwo"}, *options)
    assert "Pipeline marker: outputs for 2 of 2 items" in made.said
    assert made.scores("--pipeline", "marker")["words"] == 1
