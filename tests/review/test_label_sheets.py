"""Labels that were kept in a spreadsheet before there was a store."""

import pytest

from tests.projects import Sample


@pytest.fixture
def sample(tmp_path):
    gold = {"007": {"total": "1"}, "b": {"total": "2"}, "c": {"total": "3"}}
    return Sample(tmp_path, gold, {"007": {"total": "1"}, "b": {"total": "two"}})


def imported(sample, text):
    (sheet := sample.folder / "labels.csv").write_text(text, encoding="utf-8")
    return sample.cli("import", "verdicts", sheet)


def test_a_sheet_is_tied_to_the_present_values_and_is_never_blind(sample):
    text = "ID;Field;Verdict;blind\n7;Total;Reject;true\nb;total;accept;true\nc;total;;\n"
    assert imported(sample, text).out.startswith("2 new, 0 already")
    assert imported(sample, text).out.startswith("0 new, 2 already")
    verdicts = sample.cli("export", "verdicts").lines
    said = [(each["id"], each["action"], each["blind"]) for each in verdicts]
    assert said == [("007", "reject", False), ("b", "accept", False)]
    assert sample.field("total")["tp"] == 1
    sample.set_outputs({"007": {"total": "1"}, "b": {"total": "deux"}})
    assert sample.field("total")["tp"] == 0


def test_an_old_accept_does_not_lift_a_reject(sample):
    sample.cli("verdict", "007", "total", "reject")
    imported(sample, "id,field,action\n007,total,accept\n")
    assert sample.field("total")["tp"] == 0


@pytest.mark.parametrize(
    "row",
    ["b,total,maybe", "z,total,reject", "b,sum,reject", "c,total,accept", "007,total,accept"],
)
def test_one_bad_row_is_named_and_nothing_is_imported(sample, row):
    ran = imported(sample, f"id,field,action\n007,total,reject\n{row}\n")
    assert (ran.code, "labels.csv:3" in ran.err) == (2, True)
    assert sample.cli("export", "verdicts").out == ""
