import csv
import io
import json
import subprocess
import sys

import pytest

from parseval_tui.errors import InputError
from parseval_tui.project import Project
from tests.projects import Sample

GATE = '[[gate.require]]\nfield = "total"\nmetric = "exact"\nmin = 1\n'
COMMITTED = f'[review]\nverdicts = "verdicts.jsonl"\n{GATE}'
GOLD = {"007": {"total": "1"}, "b": {"total": "2"}}


@pytest.fixture
def team(tmp_path):
    return Sample(tmp_path, GOLD, GOLD, COMMITTED)


@pytest.fixture
def use_store(monkeypatch, tmp_path):
    return lambda name: monkeypatch.setenv("PARSEVAL_STORE", str(tmp_path / name))


def commit_reject(team, use_store):
    use_store("first")
    assert team.cli("verdict", "b", "total", "reject", "--author", "ann").code == 0
    assert team.cli("export", "verdicts", "--write").code == 0
    use_store("second")
    return team.folder / "verdicts.jsonl"


def test_a_committed_reject_stops_the_gate_and_a_missing_file_is_no_way_round(team, use_store):
    file = commit_reject(team, use_store)
    assert team.gate().code == 1
    file.unlink()
    assert (team.gate().code, "is missing" in team.gate().err) == (2, True)


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[:-20],
        lambda text: f"<<<<<<< HEAD\n{text}",
        lambda text: text.replace("reject", "rejected"),
        lambda text: text.replace('"content"', '"contents"'),
        lambda text: text.replace('"document"', '"documents"'),
        lambda text: text.replace("+00:00", ""),
        lambda text: text.replace('"blind":false', '"blind":"maybe"'),
        lambda text: text.replace('"seconds":null', '"seconds":-1'),
        lambda text: '{"action": "sample", "value": {"strata": []}}\n' + text,
        lambda text: "[]",
        lambda text: "version https://git-lfs.github.com/spec/v1\n",
    ],
)
def test_a_damaged_file_is_an_error_at_its_line_and_is_not_overwritten(team, use_store, damage):
    file = commit_reject(team, use_store)
    damaged = damage(file.read_text())
    file.write_text(damaged)
    ran = team.gate()
    assert (ran.code, "verdicts.jsonl:1:" in ran.err) == (2, True)
    assert team.cli("export", "verdicts", "--write").code == 2
    assert file.read_text() == damaged


def test_an_open_project_follows_the_file_as_it_changes_breaks_and_is_mended(team, use_store):
    file = commit_reject(team, use_store)
    text = file.read_text()
    with Project.load(team.config) as project:
        assert project.gate().answer == "no-ship"
        file.write_text("")
        assert project.gate().answer == "ship"
        file.write_text("{")
        for _ in range(2):
            with pytest.raises(InputError):
                project.gate()
        file.write_text(text)
        assert project.gate().answer == "no-ship"


def test_redirecting_the_export_onto_the_file_keeps_a_colleagues_verdict(team, use_store):
    file = commit_reject(team, use_store)
    team.cli("verdict", "007", "total", "accept")
    file.write_text("")
    assert [line["author"] for line in team.cli("export", "verdicts").lines] == ["tester", "ann"]


def test_the_count_of_unexported_verdicts_follows_the_committed_file(team, use_store):
    commit_reject(team, use_store)
    with Project.load(team.config) as project:
        project.judge(project.current().cell("007", "total"), "accept")
        assert project.review.unexported() == 1
        project.review.write_committed()
        assert project.review.unexported() == 0


def test_with_no_committed_file_the_count_runs_from_the_last_export(team):
    team.set_toml(GATE)
    team.cli("verdict", "b", "total", "reject")
    team.cli("export", "verdicts")
    team.cli("verdict", "b", "total", "clear")
    with Project.load(team.config) as project:
        project.current()
        assert project.review.unexported() == 1


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_export_and_import_lose_nothing_and_a_second_import_adds_nothing(team, use_store, form):
    team.set_toml(GATE)
    notes = ["=1+1", "'=quoted", 'two\r\nlines, "x"; \u2028 é', "-", "\t@x"]
    for note in notes:
        team.cli("verdict", "007", "total", "reject", f"--note={note}", "--category", "ocr")
    team.cli("verdict", "b", "total", "correct", "--value=-2.50")
    team.cli("verdict", "b", "total", "pin")
    before, file = team.cli("export", "verdicts").out, team.folder / f"out.{form}"
    assert [json.loads(line)["note"] for line in before.split("\n")[:5]] == notes
    file.write_bytes(team.cli("export", "verdicts", "--format", form).out.encode())
    use_store("other")
    assert team.cli("import", "verdicts", file).out == "7 new, 0 already here.\n"
    assert team.cli("import", "verdicts", file).out == "0 new, 7 already here.\n"
    assert team.cli("export", "verdicts").out == before


def test_no_csv_value_is_a_formula(team):
    team.cli("verdict", "b", "total", "reject", "--note", "=cmd|x", "--author", "@ann")
    text = team.cli("export", "verdicts", "--format", "csv").out
    [row] = csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))
    assert (text[0], row["note"], row["author"]) == ("\ufeff", "'=cmd|x", "'@ann")


def test_one_bad_line_imports_nothing(team, use_store):
    file = commit_reject(team, use_store)
    team.set_toml(GATE)
    file.write_text(file.read_text() + "{}\n")
    assert "verdicts.jsonl:2:" in team.cli("import", "verdicts", file).err
    assert team.cli("export", "verdicts").out == ""


REVIEWER = """
import sys
from parseval_tui.project import Project
with Project.load(sys.argv[1]) as project:
    cell = project.current().cell("b", "total")
    for number in range(25):
        project.judge(cell, "reject", by=sys.argv[2], note=str(number))
"""


def test_reviewers_on_one_store_see_each_other_and_lose_nothing(team):
    team.set_toml(GATE)
    with Project.load(team.config) as watching:
        assert watching.gate().answer == "ship"
        command = [sys.executable, "-c", REVIEWER, team.config]
        reviewers = [subprocess.Popen([*command, name]) for name in ("ann", "bob")]
        assert [reviewer.wait() for reviewer in reviewers] == [0, 0]
        assert watching.gate().answer == "no-ship"
        assert len(watching.review.export()) == 50
