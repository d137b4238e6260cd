"""The table of report formats is all that a format needs, and all that names one."""

import json

import pytest

from parseval_tui.reports.formats import FORMATS, ReportFormat
from tests.projects import Sample


@pytest.fixture
def sample(tmp_path):
    clause = '[[gate.require]]\nmetric = "composed"\nmin = 1'
    return Sample(tmp_path, {"a": {"n": 1}, "b": {"n": 2}}, {"a": {"n": 1}, "b": {"n": 3}}, clause)


def test_a_format_that_is_added_to_the_table_is_printed_and_gated_with(sample, monkeypatch):
    badge = ReportFormat(lambda data: f"{data.decision().answer} on {data.board.items}")
    monkeypatch.setitem(FORMATS, "badge", badge)
    assert sample.cli("report", "--format", "badge").out == "no-ship on 2"

    file = sample.folder / "badge.txt"
    assert sample.cli("gate", "--report", f"badge={file}").code == 1
    assert file.read_text() == "no-ship on 2"
    sample.set_toml("[nonsense]")
    assert sample.cli("gate", "--report", f"badge={file}").code == 2
    assert file.read_text().startswith("CANNOT DECIDE: ")


def test_gate_writes_the_scores_as_json(sample):
    file = sample.folder / "scores.json"
    sample.cli("gate", "--report", f"json={file}")
    assert json.loads(file.read_text())["fields"][0]["exact"] == 0.5


@pytest.mark.parametrize("call", ["report --format htm", "gate --report htm=report.html"])
def test_an_unknown_format_is_refused(sample, call):
    ran = sample.cli(*call.split())
    assert (ran.code, ran.out) == (2, "")
    assert 'no report format "htm". Did you mean "html"?' in ran.err
