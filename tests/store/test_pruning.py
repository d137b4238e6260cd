"""`prune` frees space, and changes no score, verdict or bill."""

import io
import os

import pytest

from parseval_tui.store import cache
from tests.projects import Sample, cli
from tests.runner.fixtures import bench
from tests.runner.projects import SCRIPT

__all__ = ["bench"]

CLAUSE = {"require": [{"field": "total", "metric": "exact", "min": 1}]}


def ask(bench, *arguments):
    return cli(*arguments, "--config", bench.path)


def run_version(bench, number):
    bench.write("parse.py", f"{SCRIPT}\n# {number}")
    bench.run()


def test_outputs_of_old_scripts_go_and_all_that_counts_stays(bench, monkeypatch):
    bench.records("ab")
    bench.configure(gate=CLAUSE)
    for number in (1, 2, 3):
        run_version(bench, number)
    ask(bench, "verdict", "a", "total", "reject")
    bench.write("parse.py", f"{SCRIPT}\n# 1")
    assert "Nothing to drop" in ask(bench, "prune").out

    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    refused = ask(bench, "prune", "--days", 0)
    assert (refused.code, "drops 2 outputs" in refused.out) == (2, True)
    assert ask(bench, "compare", "p@2", "p").code == 0

    assert ask(bench, "prune", "--days", 0, "--yes").code == 0
    assert "were pruned" in ask(bench, "compare", "p@2", "p").err
    assert ask(bench, "gate").code == 1
    for number, untried in ((1, 0), (3, 0), (2, 2)):
        bench.write("parse.py", f"{SCRIPT}\n# {number}")
        assert bool(bench.collect().outdated) == bool(untried)
    assert ask(bench, "trend").code == 0


def test_the_trend_keeps_its_scores_without_the_old_copies(tmp_path):
    gold = {id: {"total": 1} for id in "ab"}
    sample = Sample(tmp_path, gold, {}, "[[gate.require]]\nmin = 1")
    for totals in ((0, 0), (1, 0), (1, 1)):
        sample.set_outputs({id: {"total": total} for id, total in zip("ab", totals, strict=True)})
        sample.gate()
    assert "2 old points" in sample.cli("prune", "--days", 0, "--yes").out
    points = sample.cli("trend", "--json").json["points"]
    assert [point["then"]["headline"] for point in points] == [0, 0.5, 1]
    assert [point["headline"] for point in points] == [None, None, 1]
    assert sample.gate().code == 0
    assert "kB" in sample.cli("doctor").out


@pytest.mark.parametrize("at_once", [1, 200])
def test_a_full_cache_drops_its_oldest_entries(tmp_path, monkeypatch, at_once):
    monkeypatch.setattr(cache, "MAX_BYTES", 200_000)
    kept = cache.Cache(tmp_path)
    for start in range(0, 200, at_once):
        kept.put({str(n): os.urandom(5000) for n in range(start, start + at_once)})
    left = sorted(map(int, kept.get(list(map(str, range(200))))))
    assert left == list(range(200 - len(left), 200))
    assert 10 <= len(left) <= 40
