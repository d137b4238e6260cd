"""`gate` writes reports, and its exit code stays the one to trust."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from parseval_tui.project import Project
from tests.projects import Sample

GOLD = {"a": {"total": 1}, "b": {"total": 2}}
WRONG = GOLD | {"b": {"total": 3}}
GATE = '[fields.total]\ntier = "gate"\n'
FORMS = ("junit", "markdown", "html")
DEMO = Path(__file__).resolve().parents[2] / "gates.toml"


def gate(sample):
    paths = [sample.folder / "out" / form for form in FORMS]
    ran = sample.gate(*(word for path in paths for word in (f"--{path.name}", path)))
    return ran, [path.read_text(encoding="utf-8") for path in paths]


@pytest.mark.parametrize(
    ("outputs", "more", "code", "word", "failures", "errors"),
    [
        (GOLD, "", 0, "✓ SHIP", 0, 0),
        (WRONG, "", 1, "✗ NO-SHIP", 2, 0),
        (GOLD, "[[gate.require]]\nmin = 0.5\nmin_items = 9", 2, "? CANNOT DECIDE", 0, 2),
    ],
)
def test_every_report_gives_the_exit_codes_answer(
    tmp_path, outputs, more, code, word, failures, errors
):
    ran, (junit, markdown, html) = gate(Sample(tmp_path, GOLD, outputs, GATE + more))
    assert (ran.code, ran.json["format"]) == (code, 1)
    assert markdown.startswith(f"## {word}")
    assert f"<h1>{word}</h1>" in html
    suite = ElementTree.fromstring(junit).find("testsuite")
    counts = [len(suite.findall(f"testcase{kind}")) for kind in ("", "/failure", "/error")]
    assert counts == [len(ran.json["clauses"]) + 1, failures, errors]
    assert counts == [int(suite.get(name)) for name in ("tests", "failures", "errors")]


def test_a_gate_with_no_clauses_is_not_a_green_suite(tmp_path):
    _, (junit, _, _) = gate(Sample(tmp_path, GOLD, GOLD))
    assert "no clauses" in ElementTree.fromstring(junit).find(".//error").get("message")


def test_an_error_replaces_yesterdays_ship(tmp_path):
    sample = Sample(tmp_path, GOLD, GOLD, GATE)
    gate(sample)
    sample.set_toml("[fields.total]\nteir = 1")
    ran, reports = gate(sample)
    assert ran.code == 2
    for text in reports:
        assert ("CANNOT DECIDE" in text, "teir" in text, "SHIP" in text) == (True, True, False)


def test_a_gate_that_is_killed_leaves_no_stale_ship(tmp_path, monkeypatch):
    sample = Sample(tmp_path, GOLD, GOLD, GATE)
    gate(sample)
    monkeypatch.setattr(Project, "load", lambda *_: sys.exit(137))
    with pytest.raises(SystemExit):
        gate(sample)
    for form in FORMS:
        assert "CANNOT DECIDE" in (tmp_path / "out" / form).read_text(encoding="utf-8")


@pytest.mark.parametrize(("outputs", "code"), [(GOLD, 2), (WRONG, 1)])
def test_a_report_that_cannot_be_written_never_gives_0_nor_stops_the_others(
    tmp_path, outputs, code
):
    sample = Sample(tmp_path, GOLD, outputs, GATE)
    ran = sample.gate("--junit", tmp_path, "--markdown", tmp_path / "r.md")
    assert (ran.code, "cannot be written" in ran.err) == (code, True)
    assert "SHIP" in (tmp_path / "r.md").read_text(encoding="utf-8")


def test_githubs_step_summary_is_added_to(tmp_path, monkeypatch):
    summary = tmp_path / "summary"
    summary.write_text("earlier")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    Sample(tmp_path, GOLD, GOLD, GATE).gate("--markdown", summary)
    assert summary.read_text(encoding="utf-8").startswith("earlier\n## ✓ SHIP")


def test_markdown_and_junit_need_no_heavy_import_even_with_documents(tmp_path, monkeypatch):
    monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path / "store"))
    code = (
        "import sys; from parseval_tui.cli.main import run_command;"
        "run_command(sys.argv[1:]); print('--', *sys.modules)"
    )
    arguments = ["gate", "--config", DEMO, "--junit", "j.xml", "--markdown", "r.md"]
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    loaded = set(done.stdout.decode().rpartition("-- ")[2].split())
    assert "falkenried-02" in (tmp_path / "r.md").read_text(encoding="utf-8")
    assert not loaded & {"textual", "litellm", "pymupdf", "jinja2"}
