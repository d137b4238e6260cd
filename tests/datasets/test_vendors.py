"""Vendors' replies, in the shapes that their SDKs declare."""

import json
from decimal import Decimal

import pytest

from parseval_tui.datasets import read_output
from parseval_tui.tasks.table import task_for
from tests.projects import Sample, cli, write_lines
from tests.runner.projects import Bench
from tests.setup.test_find_outputs import Initialised

BOX = (0.25, 0.5, 0.75, 0.6)
UNNAMED = {"type": "number", "value": {"number": 1}}


def read(form, reply, content="record"):
    return read_output("a", json.dumps(reply), task_for(content), None, form)


def azure(*totals, unit=(8, 10)):
    width, height = unit
    corners = [(0.25, 0.5), (0.75, 0.5), (0.75, 0.6), (0.25, 0.6)]
    polygon = [round(at, 3) for x, y in corners for at in (x * width, y * height)]

    def document(total):
        amount = {"type": "currency", "valueCurrency": {"amount": total}, "content": "misread"}
        placed = {"confidence": 0.8, "boundingRegions": [{"pageNumber": 2, "polygon": polygon}]}
        row = {"type": "object", "valueObject": {"Amount": {**amount, "confidence": 0.6}}}
        items = {"type": "array", "valueArray": [row]}
        return {"fields": {"InvoiceTotal": amount | placed, "Items": items}}

    pages = [{"pageNumber": 2, "width": width, "height": height}]
    result = {"pages": pages, "documents": [document(total) for total in totals]}
    return {"status": "succeeded", "analyzeResult": result}


def textract(*totals):
    def field(kind, total, confidence):
        box = {"Left": 0.25, "Top": 0.5, "Width": 0.5, "Height": 0.1}
        value = {"Text": str(total), "Confidence": confidence, "Geometry": {"BoundingBox": box}}
        return {"Type": {"Text": kind, "Confidence": 99}, "ValueDetection": value, "PageNumber": 2}

    rows = [{"LineItemExpenseFields": [field("PRICE", total, 60)]} for total in totals]
    fields = [field("TOTAL", total, 80) for total in totals]
    document = {"SummaryFields": fields, "LineItemGroups": [{"LineItems": rows}]}
    return {"DocumentMetadata": {"Pages": 2}, "ExpenseDocuments": [document]}


def documentai(*totals):
    corners = [{"x": 0.25, "y": 0.5}, {"x": 0.75, "y": 0.6}]
    place = {"pageRefs": [{"page": "1", "boundingPoly": {"normalizedVertices": corners}}]}
    entities = []
    for total in totals:
        said = {"mentionText": "?", "normalizedValue": {"moneyValue": {"units": str(total)}}}
        entities.append({"type": "total_amount", **said, "confidence": 0.8, "pageAnchor": place})
        amount = {"type": "line_item/amount", **said, "confidence": 0.6}
        entities.append({"type": "line_item", "properties": [amount]})
    return {"document": {"text": "", "entities": entities}}


def reducto(*totals):
    def cited(total, confidence):
        box = {"left": 0.25, "top": 0.5, "width": 0.5, "height": 0.1, "page": 1, "original_page": 2}
        sure = {"confidence": "high", "granular_confidence": {"extract_confidence": confidence}}
        return {"value": total, "citations": [{"bbox": box, **sure}]}

    chunks = [{"total": cited(t, 0.8), "items": [{"amount": cited(t, 0.6)}]} for t in totals]
    return {"result": chunks, "usage": {"num_pages": 2}}


def openai(id, text, finish="stop"):
    body = {"choices": [{"index": 0, "message": {"content": text}, "finish_reason": finish}]}
    return {"id": "batch_req_1", "custom_id": id, "response": {"status_code": 200, "body": body}}


def anthropic(id, text, stop="end_turn"):
    content = [{"type": "thinking", "thinking": '{"total": 0}'}, {"type": "text", "text": text}]
    message = {"content": content, "stop_reason": stop}
    return {"custom_id": id, "result": {"type": "succeeded", "message": message}}


def task(id, *totals, predicted=None):
    def result(total):
        value = {"x": 25, "y": 50, "width": 50, "height": 10}
        label = {"id": "r", "type": "labels", "value": {**value, "labels": ["total"]}}
        text = {"id": "r", "type": "textarea", "value": {**value, "text": [total]}}
        return {"result": [label, {**text, "from_name": "transcription"}]}

    return {
        "id": ord(id),
        "data": {"ocr": f"/data/upload/3/0a1b2c3d-{id}.png"},
        "annotations": [result(total) for total in totals],
        "predictions": [{**result(predicted), "score": 0.8}] if predicted else [],
    }


EXTRACTORS = {"azure": azure, "textract": textract, "documentai": documentai, "reducto": reducto}


def record(total):
    return {"total": total, "items": [{"amount": total}]}


def initialised(folder, form, **replies):
    files = {f"{form}/{id}.json": reply for id, reply in replies.items()}
    gold = [{"id": "a", "gold": record(12)}, {"id": "b", "gold": record(7)}]
    return Initialised(folder, {"gold.jsonl": gold, **files})


@pytest.mark.parametrize(("form", "reply"), EXTRACTORS.items())
def test_init_finds_the_format_and_keeps_confidences_and_boxes(tmp_path, form, reply):
    made = initialised(tmp_path, form, a=reply(12), b=reply(7))
    assert (made.pipelines[form]["format"], set(made.scores().values())) == (form, {1})
    line = made.cli("export", "outputs").lines[0]
    assert line["confidence"] == {"total": 0.8, "items.amount": 0.6}
    assert line["evidence"] == {"total": {"page": 2, "box": list(BOX), "quote": None}}


@pytest.mark.parametrize(("form", "reply"), EXTRACTORS.items())
def test_of_two_values_the_right_one_is_not_picked(tmp_path, form, reply):
    made = initialised(tmp_path, form, a=reply(12, 99), b=reply(99, 7))
    assert made.scores()["total"] == 0
    rows = made.cli("export", "outputs").lines[0]["output"]["items"]
    assert [int(row["amount"]) for row in rows] == [12, 99]


@pytest.mark.parametrize(("form", "reply"), EXTRACTORS.items())
def test_a_value_that_is_printed_twice_is_one_value(tmp_path, form, reply):
    assert initialised(tmp_path, form, a=reply(12, 12), b=reply(7)).scores()["total"] == 1


def test_a_box_in_pixels_is_the_same_share_of_the_page():
    assert read("azure", azure(1, unit=(1600, 2000))).evidence["InvoiceTotal"].box == BOX


def test_the_python_clients_spelling_and_a_page_that_is_left_out_as_zero():
    money = {"money_value": {"units": "-3", "nanos": -250000000}}
    corners = {"vertices": [{}, {"x": 50, "y": 100}]}
    place = {"page_refs": [{"bounding_poly": corners}]}
    entity = {"type_": "total", "normalized_value": money, "page_anchor": place}
    pages = [{"dimension": {"width": 100, "height": 400}}]
    output = read("documentai", {"entities": [entity], "pages": pages})
    at = output.evidence["total"]
    assert (output.value, at.page, at.box) == ({"total": Decimal("-3.25")}, 1, (0, 0, 0.5, 0.25))


def test_textracts_pages_are_parted_and_a_blank_one_keeps_its_place():
    blocks = [{"BlockType": "PAGE", "Page": page} for page in (1, 2, 3)]
    blocks += [{"BlockType": "LINE", "Page": page, "Text": f"p{page}"} for page in (1, 3)]
    assert read("textract", {"Blocks": blocks}, "page").value == "p1\f\fp3"


@pytest.mark.parametrize(
    ("form", "reply", "why"),
    [
        ("azure", {"status": "failed", "error": {"message": "corrupt"}}, "corrupt"),
        ("azure", {"status": "running"}, "running"),
        ("azure", {"documents": [{"fields": {"a": {"confidence": "N/A"}}}]}, "not a number"),
        ("textract", {**textract(1), "NextToken": "x"}, "NextToken"),
        ("textract", {**textract(1), "JobStatus": "PARTIAL_SUCCESS"}, "PARTIAL"),
        ("documentai", {"text": "", "shardInfo": {"shardCount": "2"}}, "shard"),
        ("reducto", {"result": {"type": "url", "url": "x"}}, "URL"),
        ("openai-batch", {"response": None, "error": {"message": "expired"}}, "expired"),
        ("openai-batch", {"response": {"status_code": 429, "body": {}}}, "429"),
        ("openai-batch", openai("a", '{"total": 1}', "length"), "cut off"),
        ("anthropic-batch", {"result": {"type": "expired"}}, "expired"),
        ("anthropic-batch", anthropic("a", '{"total": 1}', "max_tokens"), "cut off"),
        ("label-studio", task("a", "1"), "no prediction"),
        ("label-studio", {"predictions": [{"result": [UNNAMED]}]}, "no name"),
    ],
)
def test_a_failed_or_partial_reply_fails_its_item(form, reply, why):
    output = read(form, reply)
    assert (output.value, why in output.error) == (None, True)


@pytest.mark.parametrize(("form", "line"), [("openai", openai), ("anthropic", anthropic)])
def test_a_batch_is_paired_by_custom_id_and_its_wrapper_is_found(tmp_path, form, line):
    lines = [line("b", "{", "length"), line("a", '{"invoice": {"total": 1}}')]
    gold = [{"id": id, "total": 1} for id in "ab"]
    made = Initialised(tmp_path, {"gold.jsonl": gold, "batch.jsonl": lines})
    read_as = {"outputs": "batch.jsonl", "format": f"{form}-batch", "record_key": "invoice"}
    assert made.pipelines["batch"] == read_as
    assert made.scores()["total"] == pytest.approx(2 / 3)


def test_a_batch_that_is_not_asked_for_is_no_table_of_strata(tmp_path):
    gold = [{"id": id, "total": 1} for id in "ab"]
    write_lines(tmp_path / "gold.jsonl", gold)
    write_lines(tmp_path / "mine.jsonl", gold[::-1])
    write_lines(tmp_path / "b.jsonl", [openai(id, "{}") | {"id": f"batch_req_{id}"} for id in "ab"])
    config = tmp_path / "gates.toml"
    assert cli("init", tmp_path, "--outputs", tmp_path / "mine.jsonl", "--config", config).code == 0
    assert "b.jsonl" not in config.read_text(encoding="utf-8")


def test_a_field_with_no_type_or_half_a_box_keeps_its_value():
    field = {"Type": {"Text": None}, "ValueDetection": {"Text": "1"}}
    untyped = read("textract", {"ExpenseDocuments": [{"SummaryFields": [field]}]})
    box = {"left": None, "top": 0, "width": 1, "height": 1}
    unplaced = read("reducto", {"result": {"a": {"value": 1, "citations": [{"bbox": box}]}}})
    assert (untyped.value["OTHER"], unplaced.value) == ("1", {"a": 1})


def test_each_vendors_other_calls_are_read():
    cited = [{"total": [{"confidence": "low", "bbox": {"page": 3}}]}]
    older = read("reducto", {"result": [{"total": 1}], "citations": cited})
    assert (older.confidences, older.evidence["total"].page) == ({"total": 0}, 3)
    query = {"Query": {"Text": "What is due?", "Alias": "total"}}
    links = [{"Type": "ANSWER", "Ids": ["r"]}]
    blocks = [
        {"BlockType": "QUERY", "Id": "q", "Relationships": links, **query},
        {"BlockType": "QUERY_RESULT", "Id": "r", "Text": "1"},
    ]
    pair = {"key": {"content": "total:"}, "value": {"content": "1"}, "confidence": 0.5}
    call = {"type": "function_call", "arguments": '{"total": "1"}'}
    body = {"status": "completed", "output": [{"type": "reasoning"}, call]}
    message = {"content": [{"type": "tool_use", "input": {"total": "1"}}]}
    for form, reply in {
        "textract": {"Blocks": blocks},
        "azure": {"analyzeResult": {"keyValuePairs": [pair]}},
        "openai-batch": {"response": {"status_code": 200, "body": body}},
        "anthropic-batch": {"result": {"type": "succeeded", "message": message}},
    }.items():
        assert read(form, reply).value == {"total": "1"}


def test_with_no_gold_a_reply_of_text_is_split_into_pages_and_one_of_fields_is_not(tmp_path):
    bench = Bench(tmp_path)
    bench.pdf("d", "One", "Two")
    layout = {"analyzeResult": {"content": "One\n<!-- PageBreak -->\nTwo"}}
    made = Initialised(tmp_path, {"azure/d.json": layout})
    lines = made.cli("export", "outputs", "--pipeline", "azure").lines
    assert {line["id"]: line["output"] for line in lines} == {"d:1": "One", "d:2": "Two"}
    bench.path.unlink()
    assert "InvoiceTotal" in Initialised(tmp_path, {"azure/d.json": azure(1)}).config["fields"]


def test_with_no_gold_a_batchs_items_are_its_custom_ids(tmp_path):
    lines = [openai(id, '{"total": 1}') | {"id": f"batch_req_{id}"} for id in "ab"]
    made = Initialised(tmp_path, {"old.jsonl": lines, "new.jsonl": lines[::-1]})
    assert "Pipeline new: outputs for 2 of 2 items" in made.said


def test_a_reply_may_stand_in_a_line_of_ones_own(tmp_path):
    lines = [{"doc": "a", "response": azure(12)}, {"doc": "b", "error": "timeout"}]
    gold = [{"id": id, "total": 12} for id in "ab"]
    made = Initialised(tmp_path, {"gold.jsonl": gold, "mine.jsonl": lines})
    assert (made.pipelines["mine"]["record_key"], "1 of 2 items" in made.said) == ("response", True)


def test_label_studio_gives_gold_and_outputs_and_leaves_a_dispute_open(tmp_path):
    tasks = [task("a", "1", predicted="1"), task("b", "2", predicted="9"), task("c", "3")]
    made = Initialised(tmp_path, {"export.json": [*tasks, task("d", "4", "5", predicted="4")]})
    (total,) = made.cli("report", "--format", "json").json["fields"]
    assert [total[key] for key in ("tp", "fp", "fn", "unresolved")] == [1, 1, 2, 1]
    assert made.cli("gate", "--json").json["doubts"] == []


def test_annotations_are_not_their_own_outputs(tmp_path):
    sample = Sample(tmp_path, {}, {}, dataset='format = "label-studio"')
    write_lines(tmp_path / "gold.jsonl", [task("a", "1")])
    own = '[pipelines.own]\noutputs = "gold.jsonl"\nformat = "label-studio"\n'
    sample.set_toml(f'{own}[gate]\npipeline = "own"\n[[gate.require]]\nmin = 0.5')
    ran = sample.gate()
    assert (ran.code, [doubt["code"] for doubt in ran.json["doubts"]]) == (2, ["own-gold"])


def test_a_format_that_fits_no_reply_is_an_error(tmp_path):
    ran = Sample(tmp_path, {"a": record(1)}, {"a": azure(1)}, 'format = "textract"').cli("report")
    assert (ran.code, "Check the pipeline's `format`" in ran.err) == (2, True)


def test_a_command_may_print_a_vendors_reply(tmp_path):
    (tmp_path / "call.py").write_text(f"print({json.dumps(reducto(12))!r})", encoding="utf-8")
    toml = '[pipelines.c]\ncommand = ["{python}", "call.py"]\nformat = "reducto"'
    sample = Sample(tmp_path, {"a": record(12)}, {}, toml)
    assert sample.cli("run", "c").code == 0
    assert sample.field("total", "--pipeline", "c")["tp"] == 1


@pytest.mark.parametrize("gold", ["gold.jsonl", "label-studio.json"])
def test_each_shared_shape_scores_one_after_init(tmp_path, real_data, gold):
    config, cases = tmp_path / "gates.toml", real_data.parent / "cases" / "vendors"
    assert cli("init", cases, "--gold", cases / gold, "--config", config).code == 0
    for name in (*EXTRACTORS, "openai-batch"):
        report = cli("report", "--format", "json", "--pipeline", name, "--config", config).json
        assert {field["score"] for field in report["fields"]} == {1}
