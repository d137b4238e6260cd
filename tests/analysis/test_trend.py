import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from parseval_tui.project import Project
from tests.projects import Sample, write_lines

GOLD = {"a": {"name": "Ann"}, "b": {"name": "Bob"}}
SHOUTED = {"a": {"name": "ANN"}, "b": {"name": "Bob"}}
GATE = '[fields.name]\ntier = "gate"\n'


@pytest.fixture
def sample(tmp_path):
    return Sample(tmp_path, GOLD, SHOUTED, GATE)


def points(sample, *arguments):
    return sample.cli("trend", "--json", *arguments).json["points"]


def test_each_evaluation_is_kept_once_and_a_return_to_old_outputs_again(sample):
    for outputs in (SHOUTED, SHOUTED, GOLD, GOLD, SHOUTED):
        sample.set_outputs(outputs)
        sample.gate()
        sample.report()
    found = [(p["fields"]["name"], p["then"]["decision"]) for p in points(sample)]
    assert found == [(0.5, "no-ship"), (1, "ship"), (0.5, "no-ship")]
    assert [p["reference"] for p in points(sample, "--last", 1)] == ["p@e3"]


def test_old_outputs_are_rescored_under_new_rules_and_the_change_is_marked(sample):
    sample.gate()
    sample.set_toml(GATE + "ignore_case = true")
    sample.set_outputs(GOLD | {"b": {"name": "x"}})
    trend = sample.cli("trend", "--json").json
    old, new = trend["points"]
    assert (old["fields"], old["decision"]) == ({"name": 1}, "ship")
    assert (old["then"]["headline"] < 1, old["then"]["decision"]) == (True, "no-ship")
    assert old["then"]["signature"] != trend["signature"] == new["then"]["signature"]
    assert (old["rules_changed"], new["rules_changed"]) == ([], ["field rules"])
    assert "-- changed: field rules" in sample.cli("trend").out


def test_a_moved_line_is_marked_though_the_signature_stays(sample):
    sample.gate()
    sample.set_toml(GATE + '[[gate.require]]\nfield = "name"\nmin = 0.5')
    old, new = points(sample)
    assert old["then"]["signature"] == new["then"]["signature"]
    assert (new["rules_changed"], new["then"]["decision"]) == (["clauses"], "ship")


def test_a_new_item_is_untried_by_old_outputs_but_a_lost_one_stays_failed(sample):
    sample.set_outputs({"a": GOLD["a"]})
    sample.gate()
    gold = GOLD | {"c": {"name": "Cy"}}
    write_lines(sample.folder / "gold.jsonl", [{"id": id, "gold": gold[id]} for id in gold])
    old, new = points(sample)
    assert (old["items"], old["decision"]) == (2, "undecided")
    assert old["fields"]["name"] == pytest.approx(2 / 3)
    assert "2 of today's 3" in old["note"]
    assert new["rules_changed"] == ["dataset"]


def test_history_outlives_the_outputs_file(sample):
    sample.gate()
    (sample.folder / "p.jsonl").unlink()
    assert [point["fields"] for point in points(sample)] == [{"name": 0.5}]


def test_the_commit_and_version_are_kept(sample):
    def git(*arguments):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments]
        done = subprocess.run(command, cwd=sample.folder, check=True, capture_output=True)
        return done.stdout.decode()

    sample.set_toml(f'version = "v7"\n{GATE}')
    git("init")
    git("commit", "--allow-empty", "--no-gpg-sign", "-m", "first")
    (point,) = points(sample)
    assert point["git_commit"] == git("rev-parse", "HEAD")[:10]
    assert point["versions"]["version"] == "v7"


def test_a_fresh_ci_checkout_gets_no_store_unless_one_is_named(sample, monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert sample.gate().code == 1
    assert not list(sample.folder.rglob("store.db"))
    monkeypatch.setenv("PARSEVAL_STORE", str(sample.folder / "kept"))
    sample.gate()
    with Project.load(sample.config) as project:
        assert len(project.analysis.trend().points) == 1


def test_a_store_that_cannot_be_written_changes_no_answer(sample, monkeypatch):
    sample.gate()
    sample.set_outputs(GOLD)
    with closing(sqlite3.connect(sample.folder / ".parseval" / "store.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        locked = sample.gate()
    monkeypatch.setenv("PARSEVAL_STORE", str(sample.config / "below a file"))
    assert [(ran.code, ran.err) for ran in (locked, sample.gate())] == [(0, "")] * 2


def test_a_gate_with_nothing_new_loads_no_heavy_library(sample):
    sample.gate()
    code = (
        "import sys; from parseval_tui.cli.main import run_command;"
        "run_command(['gate', '--junit', 'j.xml']); print('--', *sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=sample.folder, capture_output=True)
    loaded = set(done.stdout.decode().rpartition("-- ")[2].split())
    assert "parseval_tui.analysis.history" in loaded
    heavy = {"sqlite_utils", "numpy", "jinja2", "tomlkit", "pymupdf"}
    assert not loaded & heavy
