import pytest

from parseval_tui import Project
from tests.labelling.test_sampled_gate import labels_to_win
from tests.projects import cli
from tests.runner.provider import ACCURATE, Error

IDS = [f"i{n:03}" for n in range(50)]
EXACT = {"field": "total", "metric": "exact", "min": 0.7}
FUNCTION = """\
import os, pathlib, time
def parse(file):
    id = pathlib.Path(file).stem
    with open("calls.log", "a") as log:
        print(id, os.getpid(), file=log)
    if os.path.exists("down"):
        raise OSError("the service is down")
    return {"total": pathlib.Path("prefix.txt").read_text() + id}
"""


@pytest.fixture
def records(bench):
    bench.records(IDS)
    bench.write("f.py", FUNCTION)
    bench.write("prefix.txt", "")
    pipelines = {"p": {"python": "f.py:parse", "concurrency": 1}}
    bench.configure(pipelines=pipelines, gate={"risk": 0.05, "require": [EXACT]})
    return bench


def run(bench, *arguments):
    return cli("run", *arguments, "--config", bench.path)


def gate(bench):
    return cli("gate", "--json", "--config", bench.path).json


def test_it_stops_calling_once_decided_and_a_plain_run_finishes(records):
    ran, needed = run(records, "--until-decided"), labels_to_win(50, 0.7, 20)
    calls = len(records.log())
    assert ran.code == 0, ran.err
    assert needed <= calls <= needed + 6
    assert f"saved {50 - calls} calls" in ran.out
    assert gate(records)["decision"] == "ship"
    assert gate(records)["sampled"] == {"risk": 0.05, "labels": calls, "items": 50}
    records.write("prefix.txt", "x")
    assert gate(records)["decision"] == "undecided"
    records.write("prefix.txt", "")
    assert run(records).code == 0
    assert (len(records.log()), gate(records)["sampled"]) == (50, None)


def test_a_pipeline_tuned_on_the_sample_faces_another_and_chosen_items_are_none(records):
    records.write("prefix.txt", "x")
    assert "NO-SHIP" in run(records, "--until-decided").out
    first = [id for id, _ in records.log()]
    records.write("prefix.txt", "")
    assert "This is try 2" in run(records, "--until-decided").out
    second = [id for id, _ in records.log()][len(first) :]
    assert set(first) != set(second[: len(first)])
    run(records, *(f"--item={id}" for id in second))
    assert gate(records)["decision"] == "undecided"


def test_failures_count_and_are_tried_again_by_the_next_run(records):
    down = records.write("down")
    assert "NO-SHIP" in run(records, "--until-decided").out
    down.unlink()
    assert "✓ SHIP" in run(records, "--until-decided").out


def test_every_stratum_is_sampled_and_no_disputed_item_is_left_out(records):
    lines = [
        {"id": id, "file": f"docs/{id}.txt", "gold": {"total": id}, "meta": {"kind": "usual"}}
        for id in IDS
    ]
    lines[7]["meta"]["draft"] = True
    lines[8] |= {"meta": {"kind": "rare"}, "gold": {"total": "another"}}
    records.write_lines("gold.jsonl", lines)
    records.configure(gate={"risk": 0.05, "require": [EXACT | {"each": "kind"}]})
    run(records, "--until-decided")
    assert records.log()[0][0] == IDS[7]
    assert gate(records)["decision"] == "no-ship"


def test_it_says_what_it_refuses_and_which_clause_needs_every_item(records):
    net = {"field": "total", "metric": "net_broken", "baseline": "p", "max": 0}
    for table, cause in ({"require": [EXACT]}, "risk"), ({"risk": 0.1, "require": [net]}, "net_"):
        records.configure(gate=table)
        assert cause in run(records, "--until-decided").err
    records.configure(gate={"risk": 0.1, "require": [EXACT | {"min": 1}]})
    assert (
        "SHIP needs every item for total exact" in run(records, "--until-decided", "--dry-run").err
    )
    assert "draws the items itself" in run(records, "--until-decided", "--limit", 3).err
    dataset = {"path": "gold.jsonl", "absent": "unlabelled"}
    records.configure(dataset=dataset, fields={"tax": {"type": "money"}})
    assert "unlabelled cells" in run(records, "--until-decided").err
    assert records.log() == []


def test_the_judges_accuracy_is_decided_early_and_money_is_saved(bench, provider):
    clause = {"metric": "accuracy", "min": 0.6}
    judge = provider.settings(concurrency=1)
    bench.pages(50, judge=judge, gate={"risk": 0.05, "require": [clause]})
    provider.script = [Error(400, "this page is refused"), ACCURATE]
    (status,) = run(bench, "--until-decided", "--json").json["runs"]
    progress = status["progress"]
    assert (status["state"], gate(bench)["decision"]) == ("decided", "ship")
    assert len(provider.seen) < 40
    assert progress["saved_calls"] == 50 - len(provider.seen) + 1  # The refused one is still owed.
    a_call = progress["spend_usd"] / (len(provider.seen) - 1)
    assert progress["saved_usd"] == pytest.approx(a_call * progress["saved_calls"])
    # Outputs that change once the order is known must not keep it.
    judged = {line.id for line in Project.load(bench.path).evaluate().cell_lines()}
    pages = [(f"d:{n}", f"Page {n}") for n in range(1, 51)]
    lines = [{"id": id, "output": text if id in judged else "Junk"} for id, text in pages]
    bench.write_lines("p.jsonl", lines)
    assert gate(bench)["decision"] == "undecided"


def test_a_pinned_cell_with_no_gold_does_not_let_a_run_stop_at_ship(records):
    lines = [
        {"id": id, "file": f"docs/{id}.txt", "gold": {"total": id}, "meta": {"split": "held-out"}}
        for id in IDS
    ]
    lines[0] |= {"gold": {}, "meta": {"split": "dev"}}
    records.write_lines("gold.jsonl", lines)
    table = {"risk": 0.05, "split": "held-out", "require": [EXACT, {"metric": "pinned", "min": 1}]}
    dataset = {"path": "gold.jsonl", "absent": "unlabelled"}
    records.configure(dataset=dataset, fields={"total": {"type": "text"}}, gate=table)
    run(records, f"--item={IDS[0]}")
    assert cli("verdict", IDS[0], "total", "pin", "--config", records.path).code == 0
    run(records, "--until-decided")
    # Nobody knows whether the pinned cell is right, so its clause cannot hold.
    assert gate(records)["decision"] == "undecided"
