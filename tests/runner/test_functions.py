"""`python` pipelines: a function in long-lived workers."""

import venv

import pytest

from parseval_tui import Project
from parseval_tui.runner import functions
from parseval_tui.runner.request import RunRequest
from tests.runner.projects import is_gone, until

# The file's stem is the item's id. `mishap` is what goes wrong on item b.
FUNCTION = """\
import os, pathlib, sys, time
{top}
def parse(file, page=None):
    id = pathlib.Path(file).stem
    with open("calls.log", "a") as log:
        print(id, os.getpid(), file=log)
    print("working on", id, "≤")
    if id == "b":
        {mishap}
    return {{"total": {value}}}
"""


def use(bench, ids="abc", top="", mishap="pass", value="id", **settings):
    bench.records(ids)
    bench.write("mine.py", FUNCTION.format(top=top, mishap=mishap, value=value))
    bench.configure(pipelines={"p": {"python": "mine.py:parse", "concurrency": 1, **settings}})


def totals(bench):
    return {id: out.error or out.value["total"] for id, out in bench.collect().by_id.items()}


def workers(bench):
    return {pid for _, pid in bench.log()}


def test_file_is_imported_once_by_an_interpreter_that_has_nothing_of_ours(bench):
    venv.create(bench.folder / "env", symlinks=True)
    (site,) = bench.folder.glob("env/lib/*/site-packages")
    (site / "theirs.py").write_text("")
    top = "import theirs, importlib.util; assert not importlib.util.find_spec('psutil')"
    use(bench, top=top, mishap="os.write(1, b'from C')", interpreter="env/bin/python")
    assert bench.run().progress.calls == 3
    assert (totals(bench), len(workers(bench))) == ({"a": "a", "b": "b", "c": "c"}, 1)
    collector = bench.collector()
    collector.collect()
    assert collector.raw_reply("b").raw == "working on b ≤\nfrom C"
    assert all(map(is_gone, workers(bench)))
    assert bench.run().progress.calls == 0


@pytest.mark.parametrize(
    ("mishap", "error", "processes"),
    [
        ("raise ValueError('no total')", "ValueError: no total", 1),
        ("sys.exit(3)", "SystemExit: 3", 1),
        ("return None", "returned None", 1),
        ("return object()", "not JSON", 1),
        ("os.kill(os.getpid(), 9)", "ended by signal 9: working on b", 2),
        ("os.fork() or time.sleep(60); os._exit(0)", "exit code 0", 2),
        ("time.sleep(60)", "timed out after 1 s", 2),
        ("raise MemoryError", "MemoryError", 2),
        ("sys.kept = b'x' * (60 << 20)", "b", 2),
    ],
)
def test_mishap_costs_one_item_at_most(bench, monkeypatch, mishap, error, processes):
    monkeypatch.setattr(functions, "_LEAK_BYTES", 30 << 20)
    use(bench, mishap=mishap, timeout_s=1 if "timed" in error else 60)
    assert bench.run().state == "finished"
    found = totals(bench)
    assert error in found.pop("b")
    assert (found, len(workers(bench))) == ({"a": "a", "c": "c"}, processes)


@pytest.mark.parametrize(
    ("top", "settings", "words"),
    [
        ("import not_there", {}, "No module named 'not_there'. Install it, or set `interpreter`"),
        ("os._exit(4)", {}, "cannot be loaded: exit code 4"),
        ("", {"python": "mine.py:other"}, "has no attribute 'other'"),
        ("def two(file, schema): pass", {"python": "mine.py:two"}, "'schema'"),
        ("", {"interpreter": "env/bin/python"}, '"env/bin/python" cannot start'),
    ],
)
def test_function_that_cannot_be_loaded_fails_the_run_and_no_item(bench, top, settings, words):
    use(bench, top=top, **settings)
    status = bench.run()
    assert (status.state, bench.collect().untried) == ("failed", set("abc"))
    assert words in status.message


def test_stop_ends_the_worker(bench):
    use(bench, "b", mishap="time.sleep(60)")
    bench.runs.start(RunRequest())
    until(bench.log)
    assert bench.runs.stop()[0].state == "stopped"
    until(lambda: all(map(is_gone, workers(bench))))


def test_keys_stay_out_of_the_store_even_those_that_only_the_worker_has(bench, monkeypatch):
    monkeypatch.setenv("OUR_API_KEY", "sk-ours-0123456789")
    top = "os.environ['LATE_API_KEY'] = 'sk-late-' + '0123456789'"
    keys = "os.environ['OUR_API_KEY'] + ' ' + os.environ['LATE_API_KEY']"
    use(bench, "ab", top=top, mishap=f"raise ValueError({keys})", value=f"print({keys}) or {keys}")
    bench.run()
    assert totals(bench) == {"a": "[key] [key]", "b": "ValueError: [key] [key]"}
    stored = b"".join(path.read_bytes() for path in bench.folder.glob(".parseval/*.db*"))
    assert b"working on" in stored and b"-0123456789" not in stored


def test_async_function_in_a_package_may_return_a_dataclass(bench):
    bench.records("a")
    bench.write("ours/__init__.py")
    bench.write(
        "ours/shapes.py", "import dataclasses\n@dataclasses.dataclass\nclass R: total: object"
    )
    code = "import datetime\nfrom .shapes import R\n"
    code += "async def go(f): return R(datetime.date(2026, 1, 2))"
    bench.write("ours/run.py", code)
    bench.configure(pipelines={"p": {"python": "ours/run.py:go"}})
    bench.run()
    assert totals(bench) == {"a": "2026-01-02"}


# No reading of the code could find these names.
HIDDEN = "''.join(reversed('txt.drow'))"


def test_it_is_outdated_by_what_it_imported_or_opened_and_nothing_else(bench):
    top = "helper = __import__('repleh'[::-1])"
    use(bench, top=top, mishap=f"id = open({HIDDEN}).read()")
    bench.write("helper.py")
    bench.write("word.txt", "one")
    with Project.load(bench.path) as project:
        assert project.gate().answer != "ship"
        bench.run()
        bench.write("parse.py", "# never imported")
        assert project.evaluate().outputs.outdated is None
        bench.write("word.txt", "two")
        assert project.evaluate().outputs.outdated == "word.txt changed"
    assert (bench.run().progress.calls, totals(bench)["b"]) == (3, "two")
    bench.write("helper.py", "# edited")
    assert bench.collect().outdated == "helper.py changed"
    bench.write("helper.py")
    bench.write("word.txt", "one")
    assert (bench.collect().outdated, totals(bench)["b"]) == (None, "one")
    assert bench.run().progress.calls == 0
    export = bench.write_lines("out.jsonl", bench.collector().export_lines())
    assert not bench.collect(outputs_path=export).doubts
    bench.write("word.txt", "three")
    assert "word.txt changed" in bench.collect(outputs_path=export).doubts[0].text


def test_file_that_it_looked_for_in_vain_outdates_it_by_appearing(bench):
    use(bench, top=f"try: open({HIDDEN})\nexcept OSError: pass")
    bench.run()
    bench.write("word.txt", "new")
    assert bench.collect().outdated == "word.txt changed"


def test_file_that_it_writes_is_no_input(bench):
    use(bench, mishap=f"old = open({HIDDEN}).read(); open({HIDDEN}, 'w').write(old + 'x')")
    bench.write("word.txt", "x")
    bench.run()
    assert (bench.collect().outdated, bench.run().progress.calls) == (None, 0)
