"""Seeded simulations: a 95% interval should hold the truth in about 95 of 100 datasets."""

import random
from pathlib import Path

import numpy as np
import pytest

from parseval_tui.config.load import parse_config
from parseval_tui.model import Dataset, Item, Output
from parseval_tui.scoreboard.intervals import intervals, paired_intervals
from parseval_tui.scoreboard.ledger import Scored, Slice
from parseval_tui.scoreboard.metrics import measure, terms
from parseval_tui.scoreboard.resampling import estimates
from parseval_tui.stats.bootstrap import resampled_sums
from parseval_tui.stats.wilson import wilson
from parseval_tui.tasks.fields.scorer import FieldsScorer
from parseval_tui.tasks.task import Case

GOLD = {"total": 1, "tags": [1, 2, 3, 4]}
SCORER = FieldsScorer(
    parse_config('[dataset]\npath = "g"', Path("/p/gates.toml")),
    Dataset("fields", (Item("a", GOLD),), ""),
    None,
)
# A document is read well or badly as a whole, so its cells are far from independent.
SCORES = {
    good: SCORER.score(
        Case(Item("a", GOLD), Output("a", GOLD if good else {"total": 2, "tags": [1]}))
    )
    for good in (True, False)
}
TARGETS = [("total", "exact"), ("tags", "f1"), (None, "composed")]
TRIALS = 200
LEAST_COVERAGE = 0.95 - 2 * (0.95 * 0.05 / TRIALS) ** 0.5


def items_of(goods):
    items = Slice()
    entries = [
        Scored(Item(f"{n:03}"), Output(""), SCORES[g], SCORES[g]) for n, g in enumerate(goods)
    ]
    items.change([], entries)
    return items


def truths(rate):
    found = 4 * rate + (1 - rate)
    f1 = 2 * found / (4 + found)
    tags = 0.25 * rate + 0.35 * found / 4 + 0.40 * f1
    return [rate, f1, (rate + tags) / 2]


def test_wilson_equals_the_published_example():
    # Newcombe (1998), 81 of 263.
    assert wilson(81 / 263, 263, 0.025) == pytest.approx((0.2553, 0.3662), abs=5e-5)


@pytest.mark.parametrize(("n", "rate"), [(10, 0.9), (40, 0.6), (60, 0.97)])
def test_intervals_cover_the_truth(n, rate):
    draw, held = random.Random(n), np.zeros(len(TARGETS))
    for _ in range(TRIALS):
        found = intervals(SCORER.rubric, items_of(draw.random() < rate for _ in range(n)), TARGETS)
        held += [
            low <= truth <= high for (low, high), truth in zip(found, truths(rate), strict=True)
        ]
    assert min(held) / TRIALS >= LEAST_COVERAGE


@pytest.mark.parametrize(("n", "broken", "fixed"), [(30, 0.15, 0.1), (100, 0.08, 0.02)])
def test_paired_intervals_cover_the_true_difference(n, broken, fixed):
    draw, held = random.Random(n), np.zeros(len(TARGETS))
    pairs = [(True, False), (False, True), (False, False), (True, True)]
    shares = [broken, fixed, 0.1, 0.9 - broken - fixed]
    differences = np.subtract(truths(0.9 - broken), truths(0.9 - fixed))
    for _ in range(TRIALS):
        a, b = map(items_of, zip(*draw.choices(pairs, shares, k=n), strict=True))
        found = paired_intervals(SCORER.rubric, a, b, TARGETS)
        held += [low <= d <= high for (low, high), d in zip(found, differences, strict=True)]
    assert min(held) / TRIALS >= LEAST_COVERAGE


def test_a_pipeline_against_itself_differs_by_nothing():
    items = items_of([True, False, True])
    assert paired_intervals(SCORER.rubric, items, items, TARGETS) == [(0, 0)] * 3


def test_a_few_perfect_items_are_no_surer_than_wilson_says():
    found = intervals(SCORER.rubric, items_of([True] * 3), TARGETS)
    assert [low for low, _ in found] == pytest.approx([3 / (3 + 1.959964**2)] * 3)


def test_resampling_and_the_scoreboard_agree_with_arithmetic():
    items = items_of([False] * 2)
    recipes = [[terms(SCORER.rubric, items.totals(), *target)] for target in TARGETS]
    drawn = estimates(2, [items.holders()], recipes)
    for target, estimate, truth in zip(TARGETS, drawn, truths(0), strict=True):
        assert measure(SCORER.rubric, items.totals(), *target) == pytest.approx(truth)
        assert estimate.bootstrap(0.025) == pytest.approx((truth, truth))


def test_many_fields_are_resampled_as_if_each_were_drawn_alone():
    """Fields that share their denominators are pooled before the draw, which must not show."""
    rng, rubric_gold = np.random.default_rng(1), {f"f{n}": 1 for n in range(40)}
    config = parse_config('[dataset]\npath = "g"\n[fields.f0]\nweight = 7', Path("/p/gates.toml"))
    scorer = FieldsScorer(config, Dataset("fields", (Item("a", rubric_gold),), ""), None)
    # Some fields are in every item, and some in a few.
    present = rng.random((12, 40)) < np.repeat([1, 0.2], 20)
    rights = rng.random((2, 12, 40)) < 0.7
    sides = [Slice(), Slice()]
    for side, right in zip(sides, rights, strict=True):
        for number in range(12):
            names = np.flatnonzero(present[number])
            item = Item(f"{number:02}", {f"f{n}": 1 for n in names})
            output = Output(item.id, {f"f{n}": 1 if right[number, n] else 2 for n in names})
            score = scorer.score(Case(item, output, None))
            side.change((), [Scored(item, output, score, score)])
    recipes = [terms(scorer.rubric, side.totals(), None, "exact") for side in sides]
    (change,) = estimates(12, [side.holders() for side in sides], [recipes])

    times = resampled_sums(np.eye(12)).T
    cells = times @ present
    weights = np.array([7] + [1] * 39) * (cells > 0)
    shares = times @ (rights & present) / np.maximum(cells, 1)
    a, b = (shares * weights).sum(axis=2) / weights.sum(axis=1)
    assert change.draws() == pytest.approx(b - a)
