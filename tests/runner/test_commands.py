"""Runs of commands and built-in parsers, and the ways in which they end."""

import os
import pickle
import signal
import sys
import time

import psutil
import pytest

from parseval_tui.errors import InputError, RunError, StoreError
from parseval_tui.pages import PageError
from parseval_tui.pipelines.history import run_outputs
from parseval_tui.runner import writer as ledger
from parseval_tui.runner.page_workers import PageTimeout, PageWorkers
from parseval_tui.runner.request import RunRequest
from parseval_tui.store.runs import latest_run
from parseval_tui.store.store import Store
from tests.runner.projects import is_gone, until


def python(code, *arguments):
    return [sys.executable, "-S", "-c", code, *arguments]


def driver_pid(bench):
    with Store.read(bench.folder / ".parseval") as store:
        return latest_run(store, "p").pid


def test_second_run_calls_only_what_failed(bench):
    bench.records()
    flag = bench.write("fail-b")
    status = bench.run()
    assert (status.state, status.progress.failures) == ("finished", {"exit 1": 1})
    collector = bench.collector()
    assert collector.collect().by_id["b"].error == "exit code 1: no good: b"
    assert collector.raw_reply("b").raw == "no good: b\n"
    flag.unlink()
    bench.run()
    bench.run()
    assert bench.calls() == "abbc"
    assert bench.collect().by_id["b"].value == {"total": "b"}


def test_unreadable_output_is_retried(bench):
    bench.records("a", command=python("print('no json')"), retries=1)
    assert bench.run().progress.calls == 2
    assert bench.run().progress.failures == {"unreadable": 1}


def test_arguments_reach_the_command_as_they_are(bench):
    id = "$(touch pwned); {file} *"
    bench.records()
    bench.write_lines("gold.jsonl", [{"id": id, "page": 2, "gold": {"total": "x"}}])
    echo = python("import sys, json; print(json.dumps({'total': sys.argv[1:]}))", "{id}", "p{page}")
    bench.configure(pipelines={"p": {"command": echo}})
    bench.run()
    assert bench.collect().by_id[id].value == {"total": [id, "p2"]}


def test_missing_program_halts_the_run_and_fails_no_item(bench):
    bench.records(command=["./no-such-program"])
    status = bench.run()
    assert (status.state, bench.collect().untried) == ("failed", set("abc"))
    assert "cannot start" in status.message


def test_missing_document_fails_its_item_without_a_call(bench):
    bench.records("ab", command=python("print('{}')", "{file}"))
    (bench.folder / "docs/b.txt").unlink()
    progress = bench.run().progress
    assert (progress.calls, progress.failures) == (1, {"document": 1})


def test_key_in_a_commands_stderr_is_hidden(bench, monkeypatch):
    monkeypatch.setenv("PARSER_API_KEY", "llx-0123456789")
    bench.records("a", command=python("import os, sys; sys.exit(os.environ['PARSER_API_KEY'])"))
    bench.run()
    assert bench.collect().by_id["a"].error == "exit code 1: [key]"


def test_key_is_hidden_where_the_error_is_cut_short_inside_it(bench, monkeypatch):
    monkeypatch.setenv("PARSER_KEY", "llx-" + "0123456789" * 3)
    code = "import os, sys; key = os.environ['PARSER_KEY']; sys.exit(f'{key} {key} ' + 'x' * 340)"
    bench.records("a", command=python(code))
    bench.run()
    assert bench.collect().by_id["a"].error == "exit code 1: … [key] " + "x" * 340


def test_timeout_ends_children_too_even_those_that_left_the_group(bench):
    code = (
        "import subprocess, sys, time\n"
        "for new in False, True:\n"
        "    sleep = [sys.executable, '-S', '-c', 'import time; time.sleep(90)']\n"
        "    child = subprocess.Popen(sleep, start_new_session=new)\n"
        "    print('a', child.pid, file=open('calls' + '.log', 'a'))\n"
        "time.sleep(90)"
    )
    bench.records("a", command=python(code), timeout_s=3)
    assert bench.run().progress.failures == {"timeout": 1}
    assert len(bench.log()) == 2
    until(lambda: all(is_gone(pid) for _, pid in bench.log()))


@pytest.mark.parametrize(
    ("ending", "state"), [("stop", "stopped"), ("SIGINT", "stopped"), ("SIGKILL", "died")]
)
def test_interrupted_run_ends_its_children_and_loses_only_the_call_in_flight(bench, ending, state):
    bench.records("abcde", concurrency=1)
    flag = bench.write("hang-d")
    for interruptions in (1, 2):
        bench.runs.start()
        until(lambda n=interruptions: bench.calls().count("d") == n)
        until(lambda: bench.runs.status("p").progress.done == 3)
        if ending == "stop":
            bench.runs.stop()
        else:
            os.kill(driver_pid(bench), getattr(signal, ending))
        assert bench.ended().state == state
        until(lambda: all(is_gone(pid) for _, pid in bench.log()))
    assert bench.collect().untried == {"d", "e"}
    flag.unlink()
    assert bench.run().state == "finished"
    assert bench.calls() == "abcddde"
    assert [run.status.state for run in bench.runs.history()] == ["finished", state, state]


def test_one_run_owns_a_pipeline(bench):
    bench.records("a")
    bench.write("hang-a")
    (status,) = bench.runs.start()
    assert pickle.loads(pickle.dumps(status)) == status
    for again in (bench.runs.run, bench.runs.start):
        with pytest.raises(RunError, match="already running"):
            again()
    assert bench.runs.status("p").state == "running"


def test_stopping_one_pipeline_leaves_the_other_running(bench):
    bench.records("a", concurrency=1)
    pipeline = bench.tables["pipelines"]["p"]
    bench.configure(pipelines={"p": pipeline, "q": {**pipeline, "version": "2"}})
    flag = bench.write("hang-a")
    bench.runs.start()
    until(lambda: bench.calls() == "aa")
    bench.runs.stop(["p"])
    flag.unlink()
    assert (bench.ended("p").state, bench.ended("q").state) == ("stopped", "finished")


def test_interrupted_fresh_run_is_unfinished_until_it_is_resumed(bench):
    bench.records(concurrency=1)
    first = bench.run()
    flag = bench.write("hang-b")
    bench.runs.start(RunRequest(fresh=True))
    until(lambda: bench.calls() == "aabbc")
    bench.runs.stop()
    assert bench.collect().untried == {"b", "c"}
    flag.unlink()
    assert bench.run().progress.calls == 2
    config, dataset, store, documents = bench.open()
    assert run_outputs(config, dataset, store, documents, first.id).by_id.keys() == set("abc")


def test_full_disk_halts_the_run_and_keeps_what_was_saved(bench, monkeypatch):
    bench.records("abcdefgh", concurrency=1)
    add_result = ledger.add_result

    def fill_up(store, recipe, key, result, link):
        if link.item != "a":
            raise StoreError("the disk is full")
        return add_result(store, recipe, key, result, link)

    monkeypatch.setattr(ledger, "add_result", fill_up)
    status = bench.run()
    assert (status.state, status.message) == ("failed", "the disk is full.")
    assert bench.collect().by_id.keys() == {"a"}
    assert len(bench.calls()) <= 3


def test_repeats_are_separate_calls(bench):
    bench.records("a", command=python("import os; print('{\"total\": %d}' % os.getpid())"))
    bench.run()
    status = bench.run(repeats=3)
    assert (status.progress.calls, status.progress.done) == (2, 3)
    config, dataset, store, documents = bench.open()
    repeats = [
        run_outputs(config, dataset, store, documents, status.id, n).by_id["a"] for n in range(3)
    ]
    assert len({output.value["total"] for output in repeats}) == 3


def test_selection_is_repeatable_nested_and_checked(bench):
    bench.records("abcdefghij")
    items = bench.open()[1].items

    def ids(**options):
        return {item.id for item in RunRequest(**options).select(items)}

    assert ids(limit=2, seed=1) < ids(limit=5, seed=1) != ids(limit=5, seed=2)
    assert ids(limit=2, seed=-1) == {"a", "b"}
    with pytest.raises(InputError, match='no item "z"'):
        ids(items=("z",))
    with pytest.raises(InputError, match="--limit"):
        ids(limit=0)


def test_built_in_parsers_need_no_key_and_no_gold(bench):
    parsers = {name: {"builtin": name} for name in ("pymupdf", "pymupdf4llm")}
    bench.pages(1, pipelines=parsers)
    bench.run()
    for name in parsers:
        outputs = bench.collect(name)
        assert "Page 1" in outputs.by_id["d:1"].value
        assert (outputs.untried, outputs.judgements) == (frozenset(), {})


def test_page_that_hangs_or_crashes_its_worker_fails_alone():
    workers = PageWorkers()
    with pytest.raises(PageTimeout):
        workers.call(0.2, time.sleep, 60)
    with pytest.raises(PageError, match="crashed"):
        workers.call(60, os._exit, 3)
    pid = workers.call(60, os.getpid)
    assert workers.call(60, os.getpid) == pid
    workers.close()
    assert not psutil.pid_exists(pid)


def test_python_command_prints_utf8_where_it_would_choose_cp1252(bench, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    bench.records("a", command=python("""print('{"total": "\\u2264 5"}')"""))
    bench.run()
    assert bench.collect().by_id["a"].value == {"total": "≤ 5"}
