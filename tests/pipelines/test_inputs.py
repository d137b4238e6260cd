"""What outdates a command that has no `watch`, and what does not."""

import json
import sys

import pytest

from parseval_tui.pipelines.recipes import Recipe
from parseval_tui.pipelines.reuse import RecipeHistory
from parseval_tui.store.runs import Scope
from tests.projects import cli
from tests.runner.projects import COMMAND, SCRIPT

PYTHON = [sys.executable, "-S"]
ANSWER = 'import json, sys; print(json.dumps({"total": sys.argv[-1]}))\n'
HERE = "import sys; from pathlib import Path; HERE = Path(__file__).parent\n"
REPOSITORY = {
    "scripts/parse.py": "import sys; sys.path[:0] = ['.', 'src']\nimport myparser, tools.clean\n"
    "open('prompt.txt').read(); open('settings.yaml').read()\n" + ANSWER,
    "myparser/__init__.py": HERE + "(HERE / 'templates' / 'page.j2').read_text()\n",
    "myparser/templates/page.j2": "{{ page }}",
    "myparser/__main__.py": "import runpy; runpy.run_path('scripts/parse.py')\n",
    "src/tools/__init__.py": "",
    "src/tools/clean.py": "x = 1\n",
    "prompt.txt": "Read it.",
    "settings.yaml": "system: prompts/call_log.md\n",
    "prompts/call_log.md": "Be exact.",
    "bin/go.sh": f'cd "$(dirname "$0")/.." && {" ".join(PYTHON)} scripts/parse.py "$1"\n',
    "README.md": "About.",
    "notebooks/idea.py": "y = 2\n",
}
INPUTS = (
    *("scripts/parse.py", "myparser/__init__.py", "myparser/templates/page.j2", "prompt.txt"),
    *("src/tools/clean.py", "settings.yaml", "prompts/call_log.md"),
)
SCRIPTED = [*PYTHON, "scripts/parse.py", "{id}"]
GATE = {"require": [{"field": "total", "metric": "exact", "min": 1}]}


def repository(bench, command=SCRIPTED):
    bench.records("ab", command=command)
    (bench.folder / "parse.py").unlink()
    bench.configure(gate=GATE)
    for name, text in REPOSITORY.items():
        bench.write(name, text)


def ask(bench, *arguments):
    return cli(*arguments, "--config", bench.path)


@pytest.mark.parametrize(
    "command", [SCRIPTED, [*PYTHON, "-m", "myparser", "{id}"], ["sh", "bin/go.sh", "{id}"]]
)
def test_packages_prompts_templates_and_settings_outdate_a_run(bench, command):
    repository(bench, command)
    assert bench.run().progress.failed == 0
    for name in INPUTS:
        bench.write(name, REPOSITORY[name] + "\n# edited\n")
        assert bench.collect().outdated == f"{name} changed"
        bench.write(name, REPOSITORY[name])
    for name in ("README.md", "notebooks/idea.py"):
        bench.write(name, "# edited")
    assert bench.collect().outdated is None


@pytest.mark.parametrize("text", ["Guess.", "", None])
def test_gate_names_a_prompt_that_was_edited_emptied_or_deleted(bench, text):
    repository(bench)
    bench.run()
    assert ask(bench, "gate").code == 0
    if text is None:
        (bench.folder / "prompt.txt").unlink()
    else:
        bench.write("prompt.txt", text)
    gate = ask(bench, "gate")
    assert (gate.code, "prompt.txt changed" in gate.out + gate.err) == (2, True)
    run = ask(bench, "run")
    assert "prompt.txt changed" in run.out + run.err
    assert "2 calls" in run.out + run.err


@pytest.mark.parametrize(
    "writes",
    [
        "open('seen.json', 'a').write(id)",
        "os.makedirs('out', exist_ok=True); open(f'out/{id}.txt', 'w').write(str(time.time()))",
        "import sqlite3; db = sqlite3.connect('seen.db', isolation_level=None)\n"
        "db.execute('create table if not exists t (a)'); db.execute('insert into t values (1)')",
    ],
)
def test_what_the_command_writes_is_no_input(bench, writes):
    bench.records(concurrency=1)
    bench.write("parse.py", SCRIPT + writes)
    runs = bench.run(), bench.run(), bench.run(fresh=True), bench.run()
    assert [(run.state, run.progress.calls) for run in runs] == [
        ("finished", 3),
        ("finished", 0),
    ] * 2


def test_reports_and_exports_in_a_folder_that_is_read_are_no_inputs(bench):
    bench.records()
    bench.configure(gate=GATE)
    bench.write("parse.py", SCRIPT + "os.listdir('data/')")
    bench.write("data/words.txt", "a")
    bench.run()
    bench.write("data/frozen.jsonl", ask(bench, "export", "outputs").out)
    data = bench.folder / "data"
    assert ask(bench, "gate", "--junit", data / "j.xml", "--html", data / "r.html").code == 0
    assert bench.collect().outdated is None
    bench.write("data/words.txt", "b")
    assert bench.collect().outdated == "data/words.txt changed"


def test_narrowing_watch_costs_no_call(bench):
    repository(bench)
    bench.run()
    bench.configure(pipelines={"p": {"command": SCRIPTED, "watch": ["prompt.txt"]}})
    assert bench.run().progress.calls == 0
    bench.write("settings.yaml", "a: 1")
    assert bench.collect().outdated is None
    bench.write("prompt.txt", "Guess.")
    assert bench.collect().outdated == "prompt.txt changed"


def test_doctor_and_dry_run_list_what_is_watched(bench):
    repository(bench)
    for ran in ask(bench, "doctor"), ask(bench, "run", "--dry-run"):
        assert all(name in ran.out for name in INPUTS)
        assert "README.md" not in ran.out
    assert set(ask(bench, "run", "--dry-run", "--json").json["watched"]["p"]) >= set(INPUTS)


def test_server_variable_that_the_script_reads_outdates_it_but_a_key_does_not(bench, monkeypatch):
    bench.records("a")
    bench.write("parse.py", SCRIPT + "os.getenv('LLM_BASE_URL'), os.getenv('LLM_API_KEY')")
    monkeypatch.setenv("LLM_BASE_URL", "http://127.0.0.1:1")
    bench.run()
    monkeypatch.setenv("LLM_API_KEY", "another")
    assert bench.collect().outdated is None
    monkeypatch.setenv("LLM_BASE_URL", "http://127.0.0.1:2")
    assert bench.collect().outdated == "$LLM_BASE_URL changed"


@pytest.mark.parametrize("role", ["parser", "judge"])
def test_another_server_or_header_outdates_a_model(bench, provider, monkeypatch, role):
    def configure(**headers):
        model = {**settings, "options": {"extra_headers": headers}}
        bench.configure(**{"judge": model} if role == "judge" else {"pipelines": {"p": model}})

    settings = provider.settings()
    address = settings.pop("api_base")
    bench.pages(1)
    configure(route="a", authorization="one")
    monkeypatch.setenv("OPENAI_BASE_URL", address)
    assert bench.run().progress.calls == 1
    configure(route="a", authorization="two")
    assert bench.collect().outdated is None
    configure(route="b")
    assert "headers changed" in bench.collect().outdated
    configure(route="a")
    monkeypatch.setenv("OPENAI_BASE_URL", address.replace("127.0.0.1", "localhost"))
    assert bench.collect().outdated.endswith("changed")
    assert [bench.run().progress.calls for _ in range(2)] == [1, 0]
    monkeypatch.setenv("OPENAI_BASE_URL", address)
    assert bench.run().progress.calls == 0


def test_id_like_an_option_reaches_the_script_after_two_dashes(bench):
    bench.records(["-h"], command=[*COMMAND[:-1], "--", "{id}"])
    parse = "import argparse; p = argparse.ArgumentParser(); p.add_argument('id'); p.parse_args()\n"
    bench.write("parse.py", parse + ANSWER)
    bench.run()
    assert bench.collect().by_id["-h"].value == {"total": "-h"}


@pytest.mark.parametrize("limit", [2, None])
def test_previous_is_an_earlier_run_of_some_items(bench, limit):
    bench.records("abcd")
    bench.run(limit=2)
    bench.write("parse.py", SCRIPT.replace(": id}", ': "x"}'))
    bench.run(limit=limit)
    ran = ask(bench, "compare", "p@previous", "p", "--json")
    assert ran.code == 0, ran.err
    assert ran.json["items"] == 2
    assert ran.json == json.loads(
        ask(bench, "compare", "p@1", "p", "--json").out.replace("p@1", "p@previous")
    )


def test_run_of_release_0_2_is_not_outdated_until_an_input_changes(bench, monkeypatch):
    # That release recorded the script alone, and filed results under the digest of that record.
    repository(bench)
    bench.configure(pipelines={"p": {"command": SCRIPTED, "watch": ["scripts/*.py"]}})
    with monkeypatch.context() as old:
        old.setattr(RecipeHistory, "_reusing", lambda history: Recipe(history._today.parts))
        old.setattr("parseval_tui.runner.plan.Scope", lambda recipes, *_: Scope(recipes))
        bench.run()
    bench.configure(pipelines={"p": {"command": SCRIPTED}})
    outputs = bench.collect()
    assert (outputs.outdated, outputs.untried) == (None, frozenset())
    bench.write("prompt.txt", "Guess.")
    assert bench.collect().outdated == "prompt.txt changed"
    bench.write("prompt.txt", REPOSITORY["prompt.txt"])
    assert bench.run().progress.calls == 0


@pytest.mark.parametrize("command", [["make", "-s", "parse"], [".venv/bin/parse"]])
def test_the_code_behind_make_or_an_installed_launcher_is_watched(bench, command):
    repository(bench, command)
    bench.write("Makefile", f"parse:\n\t{' '.join(PYTHON)} -m myparser a\n")
    bench.write(".venv/pyvenv.cfg", "")
    launcher = f"#!{sys.executable}\nimport sys; sys.path[:0] = ['.']\nimport myparser\n{ANSWER}"
    bench.write(".venv/bin/parse", launcher).chmod(0o755)
    assert bench.run().progress.failed == 0
    assert bench.collect().warnings == ()
    bench.write("myparser/__init__.py", "")
    assert "myparser/__init__.py" in bench.collect().outdated


def test_a_namesake_a_setting_and_an_installed_package_outdate_a_run(bench, monkeypatch):
    repository(bench, ["sh", "bin/go.sh", "{id}"])
    uses = "Path(__file__).with_suffix('.yaml'); os.getenv('OCR_DPI'); os.getenv('OCR_TIMEOUT')"
    bench.write("scripts/parse.py", f"{ANSWER}def unused():\n import fitz, os\n {uses}\n")
    bench.write("scripts/parse.yaml", "dpi: 1")
    bench.write(".venv/pyvenv.cfg", "")
    site = ".venv/lib/python3.11/site-packages"
    release = bench.write(f"{site}/pymupdf-1.0.dist-info/top_level.txt", "fitz\n").parent
    bench.run()
    monkeypatch.setenv("OCR_TIMEOUT", "5")
    bench.write(f"{site}/ruff-2.0.dist-info/top_level.txt", "ruff\n")
    assert bench.collect().outdated is None
    for name, change in {
        "scripts/parse.yaml": lambda: bench.write("scripts/parse.yaml", "dpi: 300"),
        "$OCR_DPI": lambda: monkeypatch.setenv("OCR_DPI", "72"),
        "the installed fitz": lambda: release.rename(release.with_name("pymupdf-2.0.dist-info")),
    }.items():
        change()
        assert name in bench.collect().outdated


def test_a_baseline_that_runs_the_same_command_is_no_baseline(bench):
    bench.records("ab")
    clauses = [{"baseline": "old", "max_drop": 0}]
    pipelines = {name: {"command": COMMAND} for name in ("p", "old")}
    bench.configure(pipelines=pipelines, gate={"pipeline": "p", "require": clauses})
    bench.run("p", "old")
    ran = ask(bench, "gate", "--json")
    assert (ran.code, [doubt["code"] for doubt in ran.json["doubts"]]) == (2, ["own-gold"])
