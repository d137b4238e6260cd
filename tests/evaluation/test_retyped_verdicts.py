"""A reject in a file that somebody retyped still counts, or an error names its line."""

import csv
import io
import shutil

import pytest

from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require
from tests.projects import Sample

GATE = require(metric="complete", min=1)
COMMITTED = f'[review]\nverdicts = "verdicts.csv"\n{GATE}'
AS_IN_0_2 = {"judged": "", "replaces": ""}
ROWS = [{"sku": "01", "qty": 1}, {"sku": "02", "qty": 1}]


def retyped(folder, changes, ids=("007", "b"), target=("total",)):
    """A project whose one verdict, a reject on the first id, is in a CSV with these changes."""
    gold = {id: {"total": id, "rows": ROWS} for id in ids}
    keyed = '[fields.rows]\nkey = "sku"\n'
    sample = Sample(folder, gold, gold, keyed + GATE)
    assert sample.cli("verdict", ids[0], target[0], "reject", *target[1:]).code == 0
    text = sample.cli("export", "verdicts", "--format", "csv").out.removeprefix("\ufeff")
    (row,) = csv.DictReader(io.StringIO(text))
    row = {name: value for name, value in (row | changes).items() if value is not None}
    with (folder / "verdicts.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([row, row.values()])
    shutil.rmtree(folder / ".parseval")
    sample.set_toml(keyed + COMMITTED)
    return sample


@pytest.mark.parametrize("release", [{}, AS_IN_0_2], ids=["today", "0.2"])
@pytest.mark.parametrize(
    "changes",
    [
        {"id": "7"},
        {"id": "7.0"},
        {"id": "'007 "},
        {"field": " Total"},
        {"replaces": "2026-01-30 09:30:00+00:00 2026-01-31 09:30:00Z"},
        {"action": "Reject ", "blind": "FALSE", "seconds": "1,5"},
    ],
    ids=str,
)
def test_a_retyped_reject_counts(tmp_path, release, changes):
    gated = retyped(tmp_path, release | changes).gate()
    assert (gated.code, gated.json["doubts"]) == (NO_SHIP, [])


@pytest.mark.parametrize("release", [{}, AS_IN_0_2], ids=["today", "0.2"])
def test_a_reject_finds_the_row_whose_key_lost_its_zero(tmp_path, release):
    sample = retyped(tmp_path, release | {"part": "2"}, target=("rows.qty", "--part", "02"))
    (cell, _) = sample.cli("export", "cells", "--field", "rows.qty").lines
    assert [part["human"] for part in cell["parts"]] == [None, "reject"]


@pytest.mark.parametrize(
    ("ids", "typed"), [(("007", "7"), "7"), (("1-2",), "02-Jan"), (("123456789012",), "1.23E+11")]
)
def test_a_reject_knows_its_item_whatever_a_spreadsheet_made_of_the_id(tmp_path, ids, typed):
    assert retyped(tmp_path, {"id": typed}, ids).gate().code == NO_SHIP


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"content": "1.23457E+31"}, ':2: this is not a verdict: "content"'),
        ({"document": "1E+31"}, ':2: this is not a verdict: "document"'),
        ({"time": "1/31/2026 9:30"}, "is not a time with its zone"),
        ({"judged": '{"id": "007", "fie'}, '"judged" is cut short'),
        ({"part": None}, ':1: the column "part" is missing'),
        (AS_IN_0_2 | {"id": "02-Jan"}, 'there is no item "02-Jan"'),
        (AS_IN_0_2 | {"id": "7"}, 'could be "007" or "07"'),
    ],
)
def test_what_cannot_be_mended_is_an_error_at_its_line(tmp_path, changes, said):
    ran = retyped(tmp_path, changes, ("007", "07")).gate()
    assert (ran.code, "verdicts.csv:" in ran.err, said in ran.err) == (UNDECIDED, True, True)


def test_a_retyped_reject_is_imported_cleared_and_written_back_under_its_real_name(tmp_path):
    sample = retyped(tmp_path, {"id": "7", "field": "Total"})
    assert sample.cli("import", "verdicts", tmp_path / "verdicts.csv").err == ""
    assert sample.cli("verdict", "007", "total", "clear").code == 0
    assert sample.cli("export", "verdicts", "--write").code == 0
    rows = (tmp_path / "verdicts.csv").read_text("utf-8").splitlines()[1:]
    assert [row[:17] for row in rows] == ["007,total,,reject", "007,total,,clear,"]
    assert sample.gate().code == SHIP
