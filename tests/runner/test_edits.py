"""Files that change while the command that depends on them is running."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.runner.projects import COMMAND, SCRIPT, until

HINTED = [*COMMAND, "hints/{id}.txt"]
READS_FIRST = "import sys; hint = open(sys.argv[2]).read()\n" + SCRIPT.replace(": id}", ": hint}")
WRITES = SCRIPT + "open(sys.argv[2], 'w').write(str(os.getpid()))\n"


def run_during(bench, edit):
    """Makes the edit during the call of item b."""
    flag = bench.write("hang-b")

    def interfere():
        try:
            until(lambda: "b" in bench.calls())
            edit()
        finally:
            flag.unlink()

    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(interfere)
        status = bench.run()
        done.result()
    return status


@pytest.mark.parametrize("edited", ["parse.py", "docs/b.txt"])
def test_output_made_during_an_edit_never_counts(bench, edited):
    bench.records(concurrency=1)
    before = (bench.folder / edited).read_text()
    assert run_during(bench, lambda: bench.write(edited, before + "\n")).state == "failed"
    bench.write(edited, before)
    assert "b" in bench.collect().untried


def test_item_whose_own_file_is_edited_during_its_call_is_called_again(bench):
    bench.records("ab", command=HINTED, concurrency=1)
    bench.write("parse.py", READS_FIRST)
    for id in "ab":
        bench.write(f"hints/{id}.txt", "old")
    assert run_during(bench, lambda: bench.write("hints/b.txt", "newer")).state == "finished"
    outputs = bench.collect()
    assert (outputs.outdated, outputs.by_id["b"].value) == (None, {"total": "newer"})
    assert bench.calls() == "abb"
    assert bench.open()[2].rows("SELECT count(*) FROM results")[0][0] == 3


def test_call_that_spans_an_edit_and_its_undoing_is_made_again(bench):
    bench.records("ab", concurrency=1)
    library = bench.write("library.py", "good")

    def edit_and_undo():
        library.rename(library.with_suffix(".bak"))
        bench.write("library.py", "good")

    assert run_during(bench, edit_and_undo).state == "finished"
    assert bench.calls() == "abb"


def test_command_may_write_a_file_that_it_names(bench):
    bench.records("abcd", command=[*COMMAND, "{id}.out"], concurrency=3)
    bench.write("parse.py", WRITES)
    assert [bench.run().progress.calls for _ in range(2)] == [4, 0]
    # One call more shows that it is the command which overwrites them.
    assert bench.run(fresh=True).progress.calls == 4 + 1
    outputs = bench.collect()
    assert (outputs.outdated, outputs.untried) == (None, frozenset())


@pytest.mark.parametrize(("before", "after"), [(None, "new"), ("old", None)])
def test_item_whose_own_file_comes_or_goes_during_its_call_is_called_again(bench, before, after):
    bench.records("ab", command=HINTED, concurrency=1)
    reads = "import os, sys; hint = os.path.exists(sys.argv[2]) and open(sys.argv[2]).read()\n"
    bench.write("parse.py", reads + SCRIPT.replace(": id}", ': hint or "none"}'))
    hint = bench.write("hints/b.txt", before) if before else None
    run_during(bench, hint.unlink if hint else lambda: bench.write("hints/b.txt", after))
    outputs = bench.collect()
    assert (outputs.outdated, outputs.by_id["b"].value) == (None, {"total": after or "none"})


def test_own_file_that_is_edited_during_two_calls_in_a_row_is_read_a_third_time(bench):
    bench.records("b", command=HINTED)
    waits = 'while hint != "third" and open(sys.argv[2]).read() == hint: time.sleep(0.02)\n'
    bench.write("parse.py", READS_FIRST + waits)
    bench.write("hints/b.txt", "first")

    def edit_twice():
        for calls, text in ("b", "second"), ("bb", "third"):
            until(lambda calls=calls: bench.calls() == calls)
            bench.write("next", text).replace(bench.folder / "hints/b.txt")

    with ThreadPoolExecutor(1) as pool:
        pool.submit(edit_twice)
        bench.run()
    assert bench.collect().by_id["b"].value == {"total": "third"}
