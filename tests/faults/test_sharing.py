"""Several people and a run on one store, and inputs that change under a run."""

import sqlite3
import string
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from parseval_tui.project import Project
from parseval_tui.store import connect
from tests.faults.processes import EVERY_TOTAL, finish, here, reviewer, saved_notes, start
from tests.runner.projects import COMMAND, until


def test_four_reviewers_a_run_and_a_gate_share_one_store(bench):
    bench.records(string.ascii_lowercase, concurrency=1)
    bench.configure(gate=EVERY_TOTAL)
    hang = bench.write("hang-c")
    run = start(bench, "run")
    until(lambda: "a" in bench.collect().by_id)
    reviewers = [reviewer(bench, author, 100) for author in "wxyz"]
    until(lambda: saved_notes(bench))
    hang.unlink()
    while any(process.poll() is None for process in (run, *reviewers)):
        ran = here(bench, "gate")
        assert ran.code in (1, 2) and ran.err == ""
    assert [finish(process).code for process in (run, *reviewers)] == [0] * 5
    assert sorted(saved_notes(bench)) == sorted(f"{a}-{n}" for a in "wxyz" for n in range(100))
    assert bench.calls() == string.ascii_lowercase
    assert here(bench, "gate").code == 1


def test_store_moved_to_a_network_file_system_leaves_wal_and_is_still_shared(vetoed, monkeypatch):
    monkeypatch.setattr(connect, "on_network", lambda folder: True)
    monkeypatch.setattr(connect, "BUSY_TIMEOUT_S", 10)

    def review(author):
        with Project.load(vetoed.path) as project:
            for number in range(10):
                cell = project.current().cell("b", "total")
                project.judge(cell, "reject", note=f"{author}-{number}", by=author)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(review, "xyz"))
    assert here(vetoed, "run", "--fresh").code == 0
    assert len(saved_notes(vetoed)) == 31
    assert here(vetoed, "gate").code == 1
    store = vetoed.folder / ".parseval" / "store.db"
    assert not store.with_name("store.db-shm").exists()
    with closing(sqlite3.connect(store)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == ("delete",)


def other_gold(bench):
    path = bench.folder / "gold.jsonl"
    path.write_text(path.read_text().replace('"total": "a"', '"total": "other"'))


def another_item(bench):
    with (bench.folder / "gold.jsonl").open("a") as gold:
        gold.write('{"id": "d", "gold": {"total": "d"}}\n')


def half_a_gold_file(bench):
    path = bench.folder / "gold.jsonl"
    path.write_text(path.read_text()[:-20])


def another_command(bench):
    bench.configure(pipelines={"p": {"command": [*COMMAND, "--new"]}})


def a_finished_items_document(bench):
    bench.write("docs/a.txt", "rescanned")


@pytest.mark.parametrize(
    ("rewrite", "code", "calls_to_catch_up"),
    [
        (other_gold, 1, ""),
        (another_item, 2, "d"),
        (half_a_gold_file, 2, ""),
        (another_command, 2, "abc"),
        (a_finished_items_document, 2, "a"),
    ],
)
def test_gate_goes_by_the_inputs_as_they_are_after_the_run(bench, rewrite, code, calls_to_catch_up):
    bench.records("abc", concurrency=1)
    bench.configure(gate=EVERY_TOTAL)
    hang = bench.write("hang-b")
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(bench.run)
        until(lambda: "a" in bench.collect().by_id)
        rewrite(bench)
        hang.unlink()
        assert run.result().state == "finished"
    assert here(bench, "gate").code == code
    here(bench, "run")
    assert bench.calls() == "".join(sorted("abc" + calls_to_catch_up))
