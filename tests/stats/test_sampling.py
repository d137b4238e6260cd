from collections import Counter

from parseval_tui.stats.sampling import allocate, draw

STRATA = {"big": [f"b{n}" for n in range(90)], "small": [f"s{n}" for n in range(9)], "one": ["o"]}


def test_each_stratum_gets_its_share_rounded_up_and_no_more_than_it_has():
    assert allocate({"a": 90, "b": 9, "c": 1}, 20) == {"a": 18, "b": 2, "c": 1}
    assert allocate({"a": 3, "b": 1}, 100) == {"a": 3, "b": 1}


def test_a_whole_share_is_not_rounded_up_by_floating_point():
    assert 100 * (7 / 100) > 7
    assert allocate({"a": 7, "b": 93}, 100) == {"a": 7, "b": 93}
    assert allocate({"a": 70, "b": 930}, 100) == {"a": 7, "b": 93}


def test_a_larger_sample_holds_the_smaller_whatever_the_order_of_the_ids():
    backwards = {name: ids[::-1] for name, ids in STRATA.items()}
    assert set(draw(STRATA, 10, seed=3)["big"]) < set(draw(backwards, 30, seed=3)["big"])


def test_every_page_is_as_likely_as_another():
    counts = Counter(id for seed in range(900) for id in draw({"s": STRATA["small"]}, 3, seed)["s"])
    # Each count is binomial, with mean 300 and deviation 14.
    assert len(counts) == 9
    assert all(250 < count < 350 for count in counts.values())


def test_used_pages_are_taken_only_when_the_others_run_out():
    used = {*STRATA["big"][:70], "o"}
    drawn = draw(STRATA, 20, seed=0, last=used)
    assert used.isdisjoint(drawn["big"])
    assert drawn["one"] == ["o"]
