"""Comparisons, trends and spreads of what real runs have left in the store."""

import json
import sys
from statistics import stdev

import pytest

from tests.projects import Sample, cli

SCRIPT = """
import json, pathlib, sys
count = pathlib.Path(__file__).with_name(sys.argv[1] + ".count")
turn = count.stat().st_size if count.exists() else 0
count.write_text("x" * (turn + 1))
totals = {"a": ["1", "1.0", "1.00"], "b": [2, 9, 2], "c": [7, 8, 7]}[sys.argv[1]]
print(json.dumps({"total": totals[turn % 3], "name": "same"}))
"""


@pytest.fixture
def sample(tmp_path):
    gold = {id: {"total": n, "name": "same"} for n, id in enumerate("abc", 1)}
    (tmp_path / "parse.py").write_text(SCRIPT)
    command = json.dumps([sys.executable, "parse.py", "{id}"])
    toml = f'[pipelines.c]\ncommand = {command}\nconcurrency = 1\n[gate]\npipeline = "c"'
    return Sample(tmp_path, gold, gold, f'{toml}\n[fields.total]\ntier = "gate"')


def test_the_spread_has_its_sample_size_and_the_cells_that_change(sample):
    ran = sample.cli("run", "c", "--repeats", 3)
    assert (ran.code, "3 repeats of 3 items" in ran.out) == (0, True)
    spread = sample.cli("repeats", "--json").json
    total, name = spread["fields"]
    assert (spread["repeats"], spread["items"]) == (3, 3)
    assert sorted(total["scores"]) == pytest.approx([1 / 3, 2 / 3, 2 / 3])
    assert total["deviation"] == pytest.approx(stdev([1 / 3, 2 / 3, 2 / 3]))
    assert (name["deviation"], name["changing"]) == (0, 0)
    # `a` is only spelled in other ways; `c` is always wrong, and not always alike.
    assert [(cell["id"], sorted(cell["outputs"])) for cell in spread["cells"]] == [
        ("b", [2, 2, 9]),
        ("c", [7, 7, 8]),
    ]
    assert "3 repeats of 3 items" in sample.cli("repeats").out


def test_repeats_of_a_subset_count_only_its_items(sample):
    sample.cli("run", "c", "--repeats", 2, "--item", "b")
    spread = sample.cli("repeats", "--json").json
    assert (spread["items"], sorted(spread["fields"][0]["scores"])) == (1, [0, 1])


def test_with_no_repeats_it_says_how_to_make_them(sample):
    ran = sample.cli("repeats")
    assert (ran.code, "--repeats 3" in ran.err) == (2, True)


def test_runs_that_nobody_evaluated_are_in_the_trend_and_can_be_paired(sample):
    for arguments in ([], [], ["--fresh"]):
        sample.cli("run", "c", *arguments)
    points = sample.cli("trend", "--json").json["points"]
    assert [point["fields"]["total"] for point in points] == pytest.approx([2 / 3, 1 / 3])
    assert [point["then"] is None for point in points] == [True, False]
    for sides in (["c@1", "c@3"], ["c@previous", "c"]):
        (cell,) = sample.cli("compare", *sides, "--json").json["cells"]
        assert (cell["id"], cell["change"]) == ("b", "broken")


def test_an_unfinished_run_is_paired_on_its_items_and_has_no_score_in_the_trend(sample):
    assert "not been run" in sample.cli("compare", "p", "c").err
    sample.cli("run", "c", "--item", "b")
    found = sample.cli("compare", "p", "c", "--json").json
    assert (found["items"], found["headline"]["delta"]) == (1, 0)
    assert "1 of 3" in found["notes"][0]
    (point,) = sample.cli("trend", "--json").json["points"]
    assert (point["headline"], point["then"]["decision"]) == (None, "undecided")


def test_a_run_and_a_gate_of_the_same_frozen_outputs_are_one_point(sample):
    sample.cli("run", "p")
    (point,) = sample.cli("trend", "--json", "--pipeline", "p").json["points"]
    assert point["then"]["decision"] == "ship"


def test_another_judges_replies_are_never_joined_to_todays(bench, provider):
    def judge(prompt, accurate):
        provider.answer = lambda seen: json.dumps({"is_accurate": accurate, "reason": ""})
        bench.write("judge.md", prompt)
        assert bench.run("p").state == "finished"
        return cli("trend", "--json", "--config", bench.path).json["points"]

    bench.pages(2, judge=provider.settings(prompt="judge.md"))
    assert [point["headline"] for point in judge("Be kind.", True)] == [1]
    bench.write_lines("p.jsonl", [{"id": f"d:{n}", "output": f"New {n}"} for n in (1, 2)])
    old, new = judge("Be strict.", False)
    assert (old["then"]["headline"], old["headline"], new["headline"]) == (1, None, 0)
    assert "today's judge" in old["note"]
    assert new["rules_changed"] == ["judge"]
    assert old["versions"]["judge_prompt"] != new["versions"]["judge_prompt"]
    assert cli("compare", "p@1", "p", "--config", bench.path).code == 2


def test_repeats_show_a_judge_that_wavers(bench, provider):
    replies = iter([True, False])
    provider.answer = lambda seen: json.dumps({"is_accurate": next(replies), "reason": ""})
    bench.pages(1, judge=provider.settings())
    bench.run("p", repeats=2)
    (cell,) = cli("repeats", "--json", "--config", bench.path).json["cells"]
    assert (cell["field"], sorted(cell["verdicts"])) == ("is_accurate", ["right", "wrong"])
