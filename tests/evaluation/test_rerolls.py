"""`--fresh` on some items gives the wrong ones another chance, and the right ones none to fail."""

import pytest

from tests.projects import cli
from tests.runner.fixtures import bench, provider
from tests.runner.projects import COMMAND, SCRIPT
from tests.runner.provider import ACCURATE

__all__ = ["bench", "provider"]

FLAKY = SCRIPT.replace(": id}", ': "x" if os.path.exists(f"wrong-{id}") else id}')
GATE = {"strict": True, "require": [{"field": "total", "metric": "exact", "min": 1}]}


def gate(bench, *arguments):
    ran = cli("gate", "--json", "--config", bench.path, *arguments)
    return ran.code, [doubt["text"] for doubt in ran.json["doubts"] if doubt["code"] == "rerolled"]


def unlucky(bench, flag, **tables):
    bench.records()
    bench.write("parse.py", FLAKY)
    bench.configure(gate=GATE, **tables)
    flag = bench.write(flag)
    bench.run()
    flag.unlink()


@pytest.mark.parametrize("flag", ["wrong-b", "fail-b"])
def test_replacing_a_bad_output_is_a_doubt_until_all_are_made_again(bench, flag):
    unlucky(bench, flag)
    bench.run(items=("a", "b"), fresh=True)
    bench.run(items=("b",), fresh=True)
    code, (text,) = gate(bench)
    assert (code, "output of b." in text) == (2, True)
    bench.run(fresh=True)
    assert gate(bench) == (0, [])


def test_retrying_a_failure_and_redoing_a_right_output_are_no_doubt(bench):
    unlucky(bench, "fail-b")
    bench.run()
    bench.run(items=("b",), fresh=True)
    assert gate(bench) == (0, [])


def test_a_route_has_the_doubt_of_its_branch(bench):
    unlucky(bench, "wrong-b", pipelines={"p": {"command": COMMAND}, "r": {"route": [{"use": "p"}]}})
    bench.run("p", items=("b",), fresh=True)
    assert len(gate(bench, "--pipeline", "r")[1]) == 1


def test_asking_the_judge_again_about_a_failed_page_is_a_doubt(bench, provider):
    clauses = [{"metric": "accuracy", "min": 1}]
    bench.pages(2, judge=provider.settings(), gate={"require": clauses})
    provider.answer = lambda seen: '{"is_accurate": false}' if "Page 2" in seen.body else ACCURATE
    bench.run()
    provider.answer = lambda seen: ACCURATE
    bench.run(items=("d:2",), fresh=True)
    code, (text,) = gate(bench)
    assert (code, "d:2" in text) == (0, True)


def test_the_doubt_travels_with_an_export(bench):
    unlucky(bench, "wrong-b")
    bench.run(items=("b",), fresh=True)
    export = bench.write("export.jsonl", cli("export", "outputs", "--config", bench.path).out)
    code, (text,) = gate(bench, "--outputs", export)
    assert (code, "output of b." in text) == (2, True)
