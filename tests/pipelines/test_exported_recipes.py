"""Gating exported outputs against the pipeline as it is now."""

import json
import shutil

import pytest

from tests.pipelines.test_inputs import SCRIPTED, ask, repository


def exported(bench, form="jsonl", name="p"):
    bench.run()
    text = ask(bench, "export", "outputs", "--format", form, "--pipeline", name).out
    shutil.rmtree(bench.folder / ".parseval")
    return bench.write(f"out.{form}", text)


def gate(bench, path, name="p"):
    ran = ask(bench, "gate", "--outputs", path, "--pipeline", name, "--json")
    return ran.code, {doubt["code"]: doubt["text"] for doubt in ran.json["doubts"]}, ran.out


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_export_is_stale_once_an_input_changes(bench, form):
    repository(bench)
    path = exported(bench, form)
    assert gate(bench, path)[:2] == (0, {})
    for name, said in [("docs/b.txt", "the document of b"), ("scripts/parse.py", "parse.py")]:
        bench.write(name, "raise SystemExit(1)")
        code, doubts, _ = gate(bench, path)
        assert (code, said in doubts["stale-outputs"]) == (2, True)


def test_export_of_a_route_is_stale_once_a_branch_changes(bench):
    repository(bench)
    bench.configure(pipelines={"p": {"command": SCRIPTED}, "r": {"route": [{"use": "p"}]}})
    path = exported(bench, name="r")
    assert gate(bench, path, "r")[0] == 0
    bench.write("prompt.txt", "Guess.")
    assert "prompt.txt" in gate(bench, path, "r")[1]["stale-outputs"]


def test_export_with_no_recipe_and_a_frozen_baseline_are_not_stale(bench):
    repository(bench)
    path = exported(bench)
    bench.write("prompt.txt", "Guess.")
    lines = [json.loads(line) for line in path.read_text().splitlines()]
    bare = [{key: line[key] for key in line if key != "recipe"} for line in lines]
    assert gate(bench, bench.write_lines("old.jsonl", bare))[:2] == (0, {})
    bench.configure(pipelines={"p": {"command": SCRIPTED}, "old": {"outputs": path.name}})
    assert ask(bench, "gate", "--pipeline", "old").code == 0


def test_checkout_that_lacks_the_script_says_so_and_checks_the_rest(bench):
    repository(bench)
    path = exported(bench)
    assert "Could not check" not in gate(bench, path)[2]
    shutil.rmtree(bench.folder / "scripts")
    code, _, said = gate(bench, path)
    assert (code, "Could not check" in said, "scripts/parse.py" in said) == (0, True, True)
    bench.write("prompt.txt", "Guess.")
    assert "prompt.txt" in gate(bench, path)[1]["stale-outputs"]


def test_export_that_was_sorted_and_saved_as_utf_16_is_still_checked(bench):
    repository(bench)
    path = exported(bench)
    path.write_text("\r\n".join(reversed(path.read_text().splitlines())), encoding="utf-16")
    bench.write("prompt.txt", "Guess.")
    assert "stale-outputs" in gate(bench, path)[1]


def test_damaged_recipe_is_an_error_that_names_the_line(bench):
    repository(bench)
    path = exported(bench)
    path.write_text(path.read_text().replace("prompt.txt", "other.txt"))
    ran = ask(bench, "gate", "--outputs", path)
    assert (ran.code, "out.jsonl:1" in ran.err, "damaged" in ran.err) == (2, True, True)


def test_keys_in_a_dotenv_file_make_no_export_stale_but_a_model_does(bench):
    repository(bench)
    bench.write("src/tools/clean.py", "def load():\n    import dotenv\n")
    path = exported(bench)
    bench.write(".env", "OPENAI_API_KEY=abc\n")
    assert gate(bench, path)[:2] == (0, {})
    bench.write(".env", "OPENAI_API_KEY=abc\nMODEL=small\n")
    assert ".env" in gate(bench, path)[1]["stale-outputs"]
