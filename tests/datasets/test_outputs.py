import pytest

from parseval_tui.datasets import load_outputs
from parseval_tui.errors import InputError
from parseval_tui.model import Evidence, Output
from tests.datasets.files import dataset_at, write

RECORD = {"total": "1"}


@pytest.fixture
def dataset(tmp_path):
    lines = [{"id": id, "gold": RECORD} for id in ("a", "007")]
    return dataset_at(write(tmp_path / "gold.jsonl", lines))


@pytest.fixture
def read(tmp_path, dataset):
    def read(content, name="out.jsonl", **options):
        return load_outputs(write(tmp_path / name, content), dataset, **options)

    return read


def test_a_line_carries_its_notes(read):
    notes = {"error": None, "latency_s": 1.2, "cost_usd": 0, "confidence": 0.9}
    places = {"abstained": ["po"], "evidence": {"total": {"page": 1}}}
    assert read([{"id": "a", "output": RECORD, **notes, **places}]) == {
        "a": Output(
            "a", RECORD, None, 1.2, 0, 0.9, False, frozenset({"po"}), {"total": Evidence(1)}
        )
    }


@pytest.mark.parametrize(
    "sign",
    [
        *({"error": error} for error in ("boom", {"message": "boom"}, {"code": 5}, ["x"], True, 5)),
        {"errors": ["boom"]},
        {"status": "FAILED"},
        {"success": False},
        {"error": "boom", "abstained": True},
    ],
)
@pytest.mark.parametrize("record", [{"output": RECORD}, RECORD])
def test_any_sign_of_an_error_fails_the_item(read, record, sign):
    output = read([{"id": "a", **record, **sign, "cost_usd": 2}])["a"]
    assert output.error
    assert (output.value, output.abstained, output.cost_usd) == (None, False, 2)


@pytest.mark.parametrize("error", [None, "", " ", False, [], {}, float("nan")])
def test_an_empty_error_is_none(read, error):
    assert read([{"id": "a", "output": RECORD, "error": error}])["a"] == Output("a", RECORD)


@pytest.mark.parametrize(
    "rest", ["", ', "output": null', ', "output": "sorry"', ', "output": {"n": 1, "n": 2}']
)
def test_a_line_without_one_readable_record_fails_its_item(read, rest):
    assert read('{"id": "a"' + rest + "}\n")["a"].error


def test_an_empty_record_and_an_abstention_are_not_failures(read):
    outputs = read([{"id": "a", "output": {}}, {"id": "007", "abstained": True}])
    assert outputs == {"a": Output("a", {}), "007": Output("007", {}, abstained=True)}


def test_a_key_that_the_gold_has_belongs_to_a_flat_record(tmp_path):
    record = {"error": "E1", "confidence": "high", "page": "iv", "status": "failed", "output": "5"}
    dataset = dataset_at(write(tmp_path / "gold.jsonl", [{"id": "a", "gold": record}]))
    for line in (record, {"output": record}):
        outputs = load_outputs(write(tmp_path / "out.jsonl", [{"id": "a", **line}]), dataset)
        assert outputs == {"a": Output("a", record)}


def test_a_table_carries_notes_as_text(read):
    text = "id;Total;Error;latency_s;abstained\na;1;N/A;1,5;FALSE\n007;1;timeout;;\n"
    assert read(text, "out.csv", null_values=["n/a"]) == {
        "a": Output("a", RECORD, latency_s=1.5),
        "007": Output("007", error="timeout"),
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"id": "a"}, 'the id "a" is repeated'),
        ({"id": "b"}, 'the id "b" is not in the dataset.*ignore_unknown'),
        ({"id": 7}, "leading zeros"),
        ({"id": "007", "latency_s": "fast"}, '"latency_s" must be a number'),
        ({"id": "007", "cost_usd": -1}, '"cost_usd" must be a number'),
        ({"id": "007", "abstained": "maybe"}, '"abstained" must be'),
    ],
)
def test_a_bad_line_is_an_error_with_its_line(read, line, message):
    with pytest.raises(InputError, match=message) as raised:
        read([{"id": "a", "output": RECORD}, {"output": RECORD, **line}])
    assert raised.value.line == 2


def test_unknown_ids_can_be_passed_over(read):
    lines = [{"doc": id, "data": RECORD} for id in "az"]
    outputs = read(lines, id_key="doc", record_key="data", ignore_unknown=True)
    assert outputs == {"a": Output("a", RECORD)}


def test_a_record_key_that_no_line_has_is_an_error(read):
    with pytest.raises(InputError, match='Did you mean "data"'):
        read([{"id": "a", "data": RECORD}], record_key="date")


def test_a_missing_file_is_an_error_and_an_empty_one_has_no_outputs(tmp_path, dataset, read):
    assert read("") == {}
    with pytest.raises(InputError, match="cannot be read"):
        load_outputs(tmp_path / "missing.jsonl", dataset)


def test_one_broken_file_of_a_folder_fails_only_its_item(tmp_path, dataset):
    write(tmp_path / "out" / "a.json", 'Here:\n```json\n{"id": "INV-1", "total": "1"}\n```')
    write(tmp_path / "out" / "007.json", '{"total": "1"')
    write(tmp_path / "out" / "log.txt", "done")
    outputs = load_outputs(tmp_path / "out", dataset)
    assert outputs["a"] == Output("a", {"id": "INV-1", "total": "1"})
    assert "cut off" in outputs["007"].error


@pytest.mark.parametrize("line", [{"note": "skipped"}, {"error": "timeout"}])
def test_among_lines_with_an_output_one_without_it_has_failed(tmp_path, line):
    gold = [{"id": id, "gold": {"total": 1, "error": None}} for id in "ab"]
    path = write(tmp_path / "out.jsonl", [{"id": "a", "output": RECORD}, {"id": "b", **line}])
    assert load_outputs(path, dataset_at(write(tmp_path / "gold.jsonl", gold)))["b"].error
