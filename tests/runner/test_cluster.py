import os

import psutil
import pytest

from parseval_tui.errors import RunError
from parseval_tui.runner import cluster as cluster_module
from parseval_tui.runner.request import RunRequest
from tests.runner.projects import is_gone, until

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def address():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


def test_built_in_parser_runs_on_workers(bench, address):
    bench.pages(3, pipelines={"p": {"builtin": "pymupdf"}})
    assert bench.run(scheduler=address).progress.failed == 0
    assert "Page 3" in bench.collect().by_id["d:3"].value


def test_stop_ends_the_command_on_its_worker(bench, address):
    bench.records("a")
    bench.write("hang-a")
    bench.runs.start(RunRequest(scheduler=address))
    until(bench.log)
    assert bench.runs.stop()[0].state == "stopped"
    until(lambda: is_gone(bench.log()[0][1]))


def test_killed_worker_costs_only_its_call(bench, address):
    bench.records("abcdef")
    flag = bench.write("hang-c")
    bench.runs.start(RunRequest(scheduler=address))
    until(lambda: "c" in bench.calls())
    command = dict(bench.log())["c"]
    worker = psutil.Process(command).parent()
    assert worker in psutil.Process().children(recursive=True)
    worker.kill()
    until(lambda: is_gone(command))
    flag.unlink()
    status = bench.ended()
    assert (status.state, status.progress.failed) == ("finished", 0)
    assert {id: o.value["total"] for id, o in bench.collect().by_id.items()} == {
        id: id for id in "abcdef"
    }
    assert bench.calls().count("c") == 2


def test_key_that_only_a_worker_has_is_hidden(bench, address):
    with distributed.Client(address, set_as_default=False) as client:
        client.run(lambda: os.environ.update(PARSER_API_KEY="llx-0123456789"))
    code = "import os, sys; sys.exit(os.environ['PARSER_API_KEY'])"
    bench.records("a", command=["{python}", "-c", code])
    bench.run(scheduler=address)
    assert bench.collect().by_id["a"].error == "exit code 1: [key]"


def test_worker_with_another_copy_of_a_file_is_refused(tmp_path):
    (tmp_path / "parse.py").write_text("older")
    with pytest.raises(RunError, match="different on a Dask worker"):
        cluster_module._check_files({str(tmp_path / "parse.py"): "the driver's hash"})


def test_function_lives_on_the_workers_for_one_run(bench, address):
    bench.pages(6, pipelines={"p": {"python": "mine.py:parse"}})
    code = "import os\nparse = lambda file, page: open('txt.drow'[::-1]).read() + str(os.getpid())"
    bench.write("mine.py", code)
    bench.write("word.txt", "pid ")
    assert bench.run(scheduler=address).progress.calls == 6
    pids = {int(output.value.removeprefix("pid ")) for output in bench.collect().by_id.values()}
    assert len(pids) <= 2 and all(map(is_gone, pids))
    bench.write("word.txt", "other")
    assert bench.collect().outdated == "word.txt changed"
