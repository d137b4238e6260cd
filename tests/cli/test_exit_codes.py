"""Every way in which `gate` cannot decide ends in exit 2 and one message."""

import os
import subprocess
import sys

import pytest

from parseval_tui import __version__
from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require, totals, vendors
from tests.projects import Sample, cli, write_lines

PROGRAM = [sys.executable, "-m", "parseval_tui"]
EASY = require(min=0.1)


def assert_cannot_decide(sample, *phrases, arguments=()):
    ran = sample.gate(*arguments)
    assert (ran.code, ran.json["decision"]) == (UNDECIDED, "undecided")
    assert all(phrase in ran.json["error"] for phrase in phrases), ran.json["error"]
    assert "itself failed" not in ran.json["error"]
    text = sample.cli("gate", *arguments)
    assert text.code == UNDECIDED
    assert text.out.startswith("? CANNOT DECIDE")
    assert "Traceback" not in text.out + text.err


@pytest.mark.parametrize(
    ("toml", "phrases"),
    [
        ("", ["no clauses"]),
        ("[[gate.require]\n", ["gates.toml:6", "not valid TOML"]),
        (require(mni=0.9), ["gates.toml:7", '"mni"', '"min"']),
        (require(field="totl", min=0.9), ["gates.toml:7", '"totl"', '"total"']),
        (require(field="total", metric="recal", min=0.9), ["gates.toml:8", '"recall"']),
        (require(field="total", metric="row_f1", min=0.9), ['no metric "row_f1"']),
        (require(metric="reward", min=0.9), ['no metric "reward"']),
        (require(metric="corrected", min=0.9), ['no metric "corrected"']),
        (require(min=0.9, each="vendr"), ['"vendr"', '"vendor"']),
        (require(min=0.9, where={"vendor": "acne"}), ['"acne"', '"acme"']),
        (require(min=90), ["runs from 0 to 1", "Write 0.9"]),
        (require(max=-0.1), ["runs from 0 to 1"]),
        ("[[gate.require]]\nmin = nan\n", ["finite"]),
        (require(min="0.9"), ["must be a number"]),
        (require(min=0.9, max=0.1), ["min is above max"]),
        (require(field="total"), ["no line"]),
        (require(min=0.5, confidence=95), ["confidence"]),
        (require(metric="failed", max=1, confidence=0.9), ["no confidence bound"]),
        (require(max_drop=0.1), ["go together"]),
        (require(baseline="q", max_drop=0.1), ['no pipeline "q"']),
        (require(baseline="p", metric="failed", max_drop=1), ["cannot be held against"]),
        ('[gate]\nsplit = "held-out"\n' + EASY, ["is in no split"]),
        ('[pipelines.q]\noutputs = "p.jsonl"\n' + EASY, ["several pipelines"]),
    ],
)
def test_bad_config(tmp_path, toml, phrases):
    assert_cannot_decide(totals(tmp_path, "r", toml, meta=vendors(["acme"])), *phrases)


@pytest.mark.parametrize(
    ("name", "content", "phrase"),
    [
        ("gold.jsonl", "", "gold.jsonl"),
        ("gold.jsonl", None, "gold.jsonl"),
        ("gold.jsonl", '{"id": "0", "gold": {"total": 1}}\n{"id": "1", "go', "gold.jsonl:2"),
        ("p.jsonl", None, "p.jsonl"),
        ("p.jsonl", '{"id": "0", "output": {}}\n' * 2, "p.jsonl:2"),
        ("p.jsonl", '{"id": "0", "output": {}}\n{"id": "zz", "output": {}}\n', '"zz"'),
        ("p.jsonl", '{"id": "0", "output": {"total": 1, "a.b": 1, "a": {"b": 2}}}\n', '"a.b"'),
        ("gates.toml", None, "does not exist"),
        (".parseval/store.db", "not a database" * 100, "store.db"),
        (".parseval/store.db", "", "is empty"),
    ],
)
def test_bad_input(tmp_path, name, content, phrase):
    sample = totals(tmp_path, "r", EASY)
    (tmp_path / ".parseval").mkdir()
    if content is None:
        (tmp_path / name).unlink()
    else:
        (tmp_path / name).write_text(content)
    assert_cannot_decide(sample, phrase)


def test_an_unknown_pipeline(tmp_path):
    assert_cannot_decide(totals(tmp_path, "r", EASY), '"q"', arguments=["--pipeline", "q"])


def test_a_missing_unfinished_or_outdated_run(tmp_path):
    script = tmp_path / "parse.py"
    script.write_text('print(\'{"total": "10"}\')')
    command = '[pipelines.mine]\ncommand = ["python", "parse.py"]\n[gate]\npipeline = "mine"\n'
    sample = totals(tmp_path, "rrr", command + EASY)
    assert_cannot_decide(sample, "has not been run")
    assert sample.cli("report").code == UNDECIDED
    assert sample.cli("run", "--limit", "2").code == 0
    assert_cannot_decide(sample, "unfinished: 1 of 3")
    partial = sample.report()
    assert (partial["items"], partial["provisional"]) == (2, True)
    assert "latest selection" in " ".join(partial["notes"])
    assert sample.cli("run").code == 0
    assert sample.gate().code == SHIP
    script.write_text('print(\'{"total": "11"}\')')
    assert_cannot_decide(sample, "outdated", "parse.py")
    assert sample.cli("run").code == 0
    assert sample.gate().code == NO_SHIP


@pytest.mark.parametrize("crash", [ZeroDivisionError(), MemoryError(), KeyboardInterrupt()])
def test_a_crash_is_neither_answer(tmp_path, monkeypatch, crash):
    def fail(*_):
        raise crash

    monkeypatch.setattr("parseval_tui.evaluation.evaluation.decide", fail)
    ran = totals(tmp_path, "r", EASY).cli("gate")
    assert ran.code == UNDECIDED
    assert "Traceback" not in ran.err


@pytest.mark.parametrize("arguments", [["gate", "--jsn"], ["gat"], ["gate", "--verdicts", "x"]])
def test_a_mistyped_command_is_neither_answer(arguments):
    ran = cli(*arguments)
    assert (ran.code, ran.out) == (UNDECIDED, "")
    assert ran.err.startswith("error: ")


def test_options_before_the_command_mean_what_they_mean_after_it(tmp_path, monkeypatch):
    for name, pattern in (("good", "r"), ("bad", "w")):
        (tmp_path / name).mkdir()
        totals(tmp_path / name, pattern, EASY)
    (tmp_path / "good" / "below").mkdir()
    monkeypatch.chdir(tmp_path / "good" / "below")
    assert cli("gate").code == SHIP
    assert cli("--config", tmp_path / "bad", "gate").code == NO_SHIP
    assert cli("--config", tmp_path / "bad", "export", "cells").lines[0]["verdict"] == "wrong"


def test_outputs_replaces_the_frozen_file(tmp_path):
    sample = totals(tmp_path, "r", EASY)
    write_lines(tmp_path / "other.jsonl", [{"id": "0", "output": {"total": "11"}}])
    assert sample.gate("--outputs", tmp_path / "other.jsonl").code == NO_SHIP


@pytest.mark.parametrize("arguments", [[], ["--json"]])
@pytest.mark.parametrize(("pattern", "code"), [("w", NO_SHIP), ("r", SHIP)])
def test_a_closed_pipe_changes_no_answer(tmp_path, arguments, pattern, code):
    totals(tmp_path, pattern, EASY)
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run(
        [*PROGRAM, "gate", *arguments], cwd=tmp_path, stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (code, b"")


def test_gate_imports_no_heavy_library(tmp_path):
    totals(tmp_path, "rw", EASY).cli("verdict", "1", "total", "accept")
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", *PROGRAM[1:], "gate"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    imported = {
        line.rpartition("|")[2].strip().partition(".")[0] for line in ran.stderr.splitlines()
    }
    assert ran.returncode == SHIP
    assert "parseval_tui" in imported
    assert not imported & {"textual", "litellm", "pymupdf", "fitz", "numpy", "term_image", "babel"}


def test_with_no_terminal_the_bare_command_says_which_to_use():
    ran = cli()
    assert ran.code == UNDECIDED
    assert "parseval-tui gate" in ran.err and "parseval-tui report" in ran.err


def test_version():
    assert cli("--version").out == f"parseval-tui {__version__}\n"


@pytest.mark.parametrize("command", [["gate"], ["report"], ["gate", "--json"], ["export", "cells"]])
def test_markup_and_escape_sequences_stay_text(tmp_path, command):
    name = "[bold]\x1b[2Jx"
    gold = {"a\x1b]0;t\x07": {name: "1"}}
    toml = require(min=0.9, each="vendor")
    meta = {id: {"vendor": "[red]\x1b[31m"} for id in gold}
    sample = Sample(tmp_path, gold, {id: {name: "2"} for id in gold}, toml, meta=meta)
    out = sample.cli(*command).out
    assert "[bold]" in out
    assert "\x1b" not in out and "\x07" not in out


@pytest.mark.parametrize("name", ["invoices", "pages"])
def test_a_demo_is_copied_anywhere_and_says_no_ship(tmp_path, name):
    ran = cli("demo", name, "--dir", tmp_path / "demo")
    assert ran.code == 0
    assert "parseval-tui gate --config" in ran.out
    assert cli("gate", "--config", tmp_path / "demo").code == NO_SHIP


def test_a_demo_overwrites_nothing(tmp_path):
    (tmp_path / "mine.txt").write_text("keep")
    assert cli("demo", "--dir", tmp_path).code == UNDECIDED
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


@pytest.mark.parametrize("text", ["- first item", "-5 degrees", "=SUM(A1)", "'=kept"])
def test_outputs_exported_as_csv_gate_as_they_did(tmp_path, text):
    sample = Sample(tmp_path, {"=a": text}, {"=a": text}, require(min=1.0))
    exported = sample.cli("export", "outputs", "--format", "csv").out
    assert f"'=a,'{text}" in exported
    (tmp_path / "frozen.csv").write_text(exported, encoding="utf-8")
    assert sample.gate("--outputs", tmp_path / "frozen.csv").code == SHIP


def test_a_commands_own_log_does_not_outdate_it(tmp_path):
    script = """import sys; open(sys.argv[1], "a").write("x"); print('{"total": "10"}')"""
    (tmp_path / "parse.py").write_text(script)
    toml = '[pipelines.mine]\ncommand = ["python", "parse.py", "calls.log"]\n' + EASY
    sample = totals(tmp_path, "rr", toml)
    assert [sample.cli("run", "mine").code for _ in range(2)] == [0, 0]
    assert (tmp_path / "calls.log").read_text() == "xx"
    assert sample.gate("--pipeline", "mine").code == SHIP
