import json
import random

import pytest

from tests.projects import Sample, write_lines


def two_pipelines(folder, is_right, items=80, costs=(0.001, 0.01)):
    """`p` is cheap and `q` dear. Odd items are scans."""
    gold = {str(n): {"total": "1"} for n in range(items)}
    meta = {id: {"scan": bool(int(id) % 2), "vendor": f'v"{int(id) % 8}'} for id in gold}
    sample = Sample(folder, gold, gold, '[pipelines.q]\noutputs = "q.jsonl"', meta=meta)
    for name, cost in zip("pq", costs, strict=True):
        totals = {id: "1" if is_right(name, int(id)) else "2" for id in gold}
        lines = [{"id": id, "output": {"total": t}, "cost_usd": cost} for id, t in totals.items()]
        write_lines(folder / f"{name}.jsonl", lines)
    return sample


def test_each_stratum_has_its_winner_and_the_route_takes_both(tmp_path):
    sample = two_pipelines(tmp_path, lambda name, n: (name == "q") == bool(n % 2))
    found = sample.cli("compare", "--by", "scan", "--json").json
    winners = {s["value"]: (s["winner"], s["cost_per_1000_usd"]) for s in found["strata"]}
    assert winners == {"false": ("p", pytest.approx(1)), "true": ("q", pytest.approx(10))}
    route = found["route"]
    assert (route["chosen_on"], route["measured_on"], route["gain"]) == (40, 40, 0.5)
    assert route["cost_per_1000_usd"] == pytest.approx(5.5)
    assert route["toml"] in sample.cli("compare", "--by", "scan").out


@pytest.mark.parametrize("by", ["scan", "vendor", "scan,vendor"])
def test_the_proposed_route_works_as_it_is_printed(tmp_path, by):
    sample = two_pipelines(tmp_path, lambda name, n: (name == "q") == bool(n % 2))
    toml = sample.cli("compare", "--by", by, "--json").json["route"]["toml"]
    sample.config.write_text(sample.config.read_text() + toml)
    assert sample.field("total", "--pipeline", "routed")["score"] == 1


def test_of_equal_scores_the_cheaper_wins(tmp_path):
    sample = two_pipelines(tmp_path, lambda name, n: name == "q" or not n % 2)
    route = sample.cli("compare", "--by", "scan", "--json").json["route"]
    assert route["branches"] == [
        {"use": "p", "where": {"scan": "false"}},
        {"use": "q", "where": {}},
    ]
    assert (route["gain"], route["pays"]) == (0, True)


def test_a_route_that_only_fits_dev_shows_its_loss_on_held_out(tmp_path):
    sample = two_pipelines(tmp_path, lambda name, n: ((name == "q") == bool(n % 2)) == (n < 20))
    sides = [{"id": str(n), "split": "dev" if n < 20 else "held-out"} for n in range(80)]
    write_lines(tmp_path / "splits.jsonl", sides)
    route = sample.cli("compare", "--by", "scan", "--json").json["route"]
    assert (route["chosen_on"], route["gain"], route["pays"]) == (20, -0.5, False)
    assert "pipelines.routed" not in sample.cli("compare", "--by", "scan").out


def test_routing_between_equally_good_pipelines_gains_nothing_on_average(tmp_path):
    gains = []
    for seed in range(20):
        rng = random.Random(seed)
        (tmp_path / str(seed)).mkdir()
        sample = two_pipelines(tmp_path / str(seed), lambda *_, rng=rng: rng.random() < 0.5)
        route = sample.cli("compare", "--by", "vendor", "--json").json["route"]
        gains.append(route["gain"] if route else 0)
    assert sum(gains) <= 0


def test_an_unknown_key_is_refused(tmp_path):
    ran = two_pipelines(tmp_path, lambda *_: True).cli("compare", "--by", "vendr")
    assert (ran.code, "vendor" in ran.err) == (2, True)


def test_outputs_that_differ_with_the_same_scores_can_be_read(tmp_path):
    gold = {id: {"total": "1", "n": 1} for id in "abc"}
    first = {"a": {"total": "2", "n": 1}, "b": gold["b"], "c": gold["c"]}
    sample = Sample(tmp_path, gold, first, '[pipelines.q]\noutputs = "q.jsonl"')
    reordered = json.loads('{"n": 1, "total": "1"}')
    sample.set_outputs({"a": {"total": "3", "n": 1}, "b": reordered, "c": gold["c"]}, "q")
    found = sample.cli("compare", "p", "q", "--json").json
    assert (found["cells"], found["differing"]) == ([], ["a"])
    assert "the same scores in 1 item: a." in sample.cli("compare", "p", "q").out
    assert '-total: "2"\n+total: "3"' in sample.cli("compare", "p", "q", "--item", "a").out
