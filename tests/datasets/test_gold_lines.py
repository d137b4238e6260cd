import json
import subprocess
import sys
from decimal import Decimal

import pytest

from parseval_tui.errors import InputError
from parseval_tui.model import Evidence
from tests.datasets.files import dataset_at, golds, write

LINES = [
    {"id": "a", "meta": {"vendor": "acme"}, "gold": {"total": "12.50", "name": "Café"}},
    {"id": "b", "meta": {"vendor": "beta"}, "gold": {"total": None, "name": "x\u2028y"}},
]
GOLD = {line["id"]: line["gold"] for line in LINES}
TEXT = "".join(json.dumps(line) + "\n" for line in LINES)


def test_a_line_gives_an_item_with_its_place_document_and_evidence(tmp_path):
    evidence = {"total": {"page": 2, "box": [1, 2, 3.5, 4], "quote": "12.50"}}
    line = {"id": "a", "file": "pdfs\\a.pdf", "page": 2, "gold": {"total": 12.5}}
    path = write(tmp_path / "gold.jsonl", "\n" + json.dumps({**line, "evidence": evidence}))
    (item,) = dataset_at(path).items
    assert (item.source, item.line) == (path, 2)
    assert (item.file, item.page) == (tmp_path / "pdfs" / "a.pdf", 2)
    assert item.gold == {"total": Decimal("12.5")}
    assert item.evidence == {"total": Evidence(2, (1, 2, 3.5, 4), "12.50")}


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "\n  \n\ufeff").removesuffix("\ufeff"),
        TEXT.replace("\\u2028", "\u2028"),
        f"```jsonl\n{TEXT}```\n",
        json.dumps(LINES[::-1]),
        json.dumps(LINES, indent=2),
        "".join(json.dumps(line, indent=2) for line in LINES),
        json.dumps({"version": 2, "items": LINES}),
        json.dumps({line["id"]: {"meta": line["meta"], "gold": line["gold"]} for line in LINES}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_saved_another_way_is_the_same_dataset(tmp_path, text, encoding):
    dataset = dataset_at(write(tmp_path / "gold.json", text, encoding))
    assert golds(dataset) == GOLD
    assert dataset.checksum == dataset_at(write(tmp_path / "clean.jsonl", LINES)).checksum


@pytest.mark.parametrize("change", [{"id": "c"}, {"meta": {}}, {"gold": {"total": "1"}}])
def test_the_checksum_follows_ids_gold_and_meta(tmp_path, change):
    changed = write(tmp_path / "changed.jsonl", [LINES[0], LINES[1] | change])
    assert dataset_at(changed).checksum != dataset_at(write(tmp_path / "a.jsonl", LINES)).checksum


def test_an_id_is_text(tmp_path):
    lines = [{"id": id, "gold": {}} for id in (7, "007", 8.0, " e\u0301 ")]
    assert [*golds(dataset_at(write(tmp_path / "gold.jsonl", lines)))] == ["7", "007", "8", "é"]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('{"id": "7", "gold": {}}', 'the id "7" is repeated: it is also in line 1'),
        ('{"doc_id": "b", "gold": {}}', 'Did you mean "doc_id"'),
        ('{"id": true, "gold": {}}', "not a text or a number"),
        ('{"id": "b", "gold": {"a": 1', "cut off"),
        ('{"id": "b", "gold": {},}', "comma after the last"),
        ("// note", "no comments"),
        ("{'id': 'b'}", "double quotes"),
        ('"b"', "expected a JSON object"),
        ('{"id": "b", "Gold": {"a": 1}}', 'Did you mean "Gold"'),
        ('{"id": "b", "gold": [1]}', "not a list"),
        ('{"id": "b", "gold": {}, "page": 0}', "from 1 up"),
        ('{"id": "b", "gold": {}, "meta": "x"}', '"meta" must be an object'),
        ('{"id": "b", "gold": {}, "evidence": {"a": {"box": [1]}}}', "left, top, right, bottom"),
        ('{"id": "b", "gold": {"a": 1, "a": 2}}', "'a' stands twice"),
        ('{"id": "b", "gold": {"a": 1, "a": "\\u003a"}}', "'a' stands twice"),
        ('{"id": "b", "gold": {"a": ' + "[" * 70 + "]" * 70 + "}}", "more than 64 deep"),
        ('{"id": "b", "gold": {"a": ' + "[" * 100_000, "more than 64 deep"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_line_is_an_error_with_its_line_and_cause(tmp_path, second, message):
    path = write(tmp_path / "gold.jsonl", '{"id": 7, "gold": {"a": 1}}\n' + second + "\n")
    with pytest.raises(InputError, match=message) as raised:
        dataset_at(path)
    assert (raised.value.file, raised.value.line) == (path, 2)


def test_brackets_in_a_text_are_no_nesting_and_a_key_may_repeat_its_value(tmp_path):
    text = '\\"' + "[" * 200
    path = write(
        tmp_path / "gold.jsonl", '{"id": "a", "gold": {"n": 1, "n": 1, "t": "' + text + '"}}'
    )
    assert golds(dataset_at(path)) == {"a": {"n": 1, "t": text[1:]}}


@pytest.mark.parametrize("text", ["", "\n\n", "[]"])
def test_an_empty_dataset_is_an_error(tmp_path, text):
    with pytest.raises(InputError, match="no items"):
        dataset_at(write(tmp_path / "gold.jsonl", text))


def test_a_flat_line_sets_its_id_file_page_and_strata_apart(tmp_path):
    line = {"id": "a", "file": "a.pdf", "page": 3, "vendor": "acme", "total": 1, "error": "E1"}
    (item,) = dataset_at(write(tmp_path / "gold.jsonl", [line]), strata=("vendor",)).items
    assert (item.gold, item.meta, item.page) == ({"total": 1, "error": "E1"}, {"vendor": "acme"}, 3)


def test_a_declared_field_stays_in_a_flat_record(tmp_path):
    record = {"page": "iv", "vendor": "acme", "gold": "5 oz"}
    path = write(tmp_path / "gold.jsonl", [{"id": "a", **record}])
    (item,) = dataset_at(path, declared=record, strata=("vendor",)).items
    assert (item.gold, item.meta, item.page) == (record, {"vendor": "acme"}, None)


def test_id_key_and_record_key_may_be_dotted(tmp_path):
    path = write(tmp_path / "gold.jsonl", [{"doc": {"name": "a"}, "truth": {"data": {"id": 5}}}])
    assert golds(dataset_at(path, id_key="doc.name", record_key="truth.data")) == {"a": {"id": 5}}


@pytest.mark.parametrize(
    ("line", "task", "gold"),
    [
        ({"gold": {"a": 1}}, "fields", {"a": 1}),
        ({"gold": '```json\n{"a": 1}\n```'}, "fields", {"a": 1}),
        ({"gold": '# Title\n\n{"a": 1}'}, "markdown", '# Title\n\n{"a": 1}'),
        ({"gold": ""}, "markdown", ""),
        ({"file": "a.pdf", "meta": {"scan": True}}, "judge", None),
    ],
)
def test_the_task_follows_the_gold(tmp_path, line, task, gold):
    dataset = dataset_at(write(tmp_path / "gold.jsonl", [{"id": "a", **line}]))
    assert (dataset.task, golds(dataset)) == (task, {"a": gold})


def test_a_page_without_gold_among_pages_with_it_is_an_error(tmp_path):
    with pytest.raises(InputError, match='the gold of "b" is null'):
        dataset_at(write(tmp_path / "gold.jsonl", [{"id": "a", "gold": "text"}, {"id": "b"}]))


def test_reading_lines_imports_nothing_heavy(tmp_path):
    script = (
        "import sys, pathlib; from tests.datasets.files import dataset_at;"
        "dataset_at(pathlib.Path(sys.argv[1]));"
        "print(*{'numpy', 'openpyxl', 'pymupdf', 'babel'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", script, write(tmp_path / "gold.jsonl", LINES)]
    root = __file__.rpartition("tests")[0]
    assert subprocess.check_output(command, cwd=root, text=True).strip() == ""
