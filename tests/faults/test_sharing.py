"""Several people and a run on one store, and inputs that change under a run."""

import string
from concurrent.futures import ThreadPoolExecutor

import pytest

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
