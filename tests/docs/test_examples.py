"""The manual's command lines: each must be one that exists, and runs if the demo can run it."""

import json
import re
import tomllib

import pytest

from parseval_tui.setup.demo import copy_demo
from scripts.reference import PROGRAM, commands
from tests.docs.manual import GUIDES, PAGES, ROOT, blocks, calls, calls_in_prose
from tests.projects import cli

COMMANDS = commands()
EXAMPLES = [block for block in blocks() if calls(block)]
PROGRAMS = [b for b in blocks() if b.language == "python" and "from parseval_tui" in b.text]
NUMBER_OR_REPORT = re.compile(r"[\d.]+|[\w-]+\.(xml|html|md)")

NOT_ON_THE_DEMO = {
    "init": "the demo has a gates.toml",
    "demo": "it is tested where it is installed",
    "label": "the demo's gold is complete",
    "--detach": "it would outlive the test",
    "--write": "it needs [review] verdicts",
    "--blind": "it needs a drawn sample",
}


def parse(call):
    """The command's path, its options that do not exist, and the values that it is given."""
    path, unknown, values = PROGRAM, [], []
    words = iter(call.words)
    for word in words:
        options = {
            name: one for one in COMMANDS[path].params for name in one.opts + one.secondary_opts
        }
        name, equals, value = word.partition("=")
        if word in ("-h", "--help"):
            continue
        if re.match(r"--?[a-z]", word) and name in options:
            if not options[name].is_flag:
                values.append(value if equals else next(words, ""))
        elif re.match(r"--?[a-z]", word):
            unknown.append(word)
        elif f"{path} {word}" in COMMANDS:
            path += f" {word}"
        elif hasattr(COMMANDS[path], "commands") and word.islower():
            unknown.append(word)
        else:
            values.append(word)
    return path, unknown, values


def names_in_the_demo():
    config = tomllib.loads((ROOT / "gates.toml").read_text(encoding="utf-8"))
    lines = (ROOT / config["dataset"]["path"]).read_text(encoding="utf-8").splitlines()
    ids = [json.loads(line)["id"] for line in lines]
    return {*ids, *config["fields"], *config["pipelines"], *config["dataset"]["strata"]}


def can_run(call, known):
    """Not if it names the reader's own files, items or fields, or starts every pipeline."""
    path, _, values = parse(call)
    words = set(call.words)
    if path == PROGRAM or words & NOT_ON_THE_DEMO.keys():
        return False
    if path.endswith(" run") and not words & {"--dry-run", "--item"}:
        return False
    reference = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    choices = re.findall(r"`([\w-]+)`", " ".join(re.findall(r"One of [^.]*", reference)))
    names = (name for value in values if " " not in value for name in value.split(","))
    return all(
        name in known or name in choices or NUMBER_OR_REPORT.fullmatch(name) for name in names
    )


def runnable(block):
    known, found = names_in_the_demo(), []
    for call in calls(block):
        if can_run(call, known):
            found.append(call)
            known.add(call.saved_to)
    return found


@pytest.mark.parametrize("block", EXAMPLES, ids=str)
def test_example_names_real_commands_and_options(block):
    assert [word for call in calls(block) for word in parse(call)[1]] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_prose_names_real_commands_and_options(page):
    assert [word for call in calls_in_prose(page) for word in parse(call)[1]] == []


@pytest.mark.parametrize(
    "block", [b for b in EXAMPLES if b.page not in GUIDES and runnable(b)], ids=str
)
def test_example_runs_on_the_demo(block, tmp_path, monkeypatch):
    is_audit = any(parse(call)[0] == f"{PROGRAM} audit" for call in calls(block))
    monkeypatch.chdir(copy_demo("judge" if is_audit else "invoices", tmp_path).parent)
    for call in runnable(block):
        ran = cli(*call.words)
        assert ran.code in (0, 1), f"{call.words}: {ran.err}"
        if call.saved_to:
            (tmp_path / re.sub(r"[^\w.-]", "_", call.saved_to)).write_text(ran.out, "utf-8")


@pytest.mark.parametrize("block", PROGRAMS, ids=str)
def test_python_example_runs_on_the_demo(block, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(copy_demo("invoices", tmp_path).parent)
    exec(block.text, {})
    assert bool(capsys.readouterr().out) == ("print(" in block.text)
