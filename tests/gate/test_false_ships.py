"""With `confidence = 0.95`, a clause that is false passes at most about one time in twenty."""

from math import comb

import pytest

from tests.gate.bound_simulation import BARELY_FALSE, LINES, WORLDS, World, ship_rate

DIPS = [("25 items", "min"), ("60 items", "min")]
"""Wilson's bound is right on average, but passes more than its share at some sizes."""


@pytest.mark.parametrize(
    ("world", "line"), [(w, line) for w in WORLDS for line in LINES if (w, line) not in DIPS]
)
def test_a_false_clause_seldom_ships(world, line):
    assert ship_rate(WORLDS[world], line, BARELY_FALSE, 100) <= 0.05


@pytest.mark.parametrize(("items", "most_wrong"), [(25, 0), (60, 2)])
def test_where_wilsons_bound_dips_the_rate_is_the_binomial_one(items, most_wrong):
    p = BARELY_FALSE
    exact = sum(comb(items, k) * p**k * (1 - p) ** (items - k) for k in range(most_wrong + 1))
    assert ship_rate(World(items), "min", p, 400) == pytest.approx(exact, abs=0.025)


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize(
    "world",
    [World(100), World(400, with_field=0.25), World(150, lambda draw: draw.randint(1, 9))],
    ids=["items", "a rare field", "pages"],
)
def test_a_clearly_good_pipeline_ships(world, line):
    assert ship_rate(world, line, 0.01, 20) >= 0.9
