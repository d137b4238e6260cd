"""A short run of `simulation`, at a risk that is high enough for so few trials to test."""

import pytest

from tests.labelling.simulation import FALSE, TRUE, wrong_answers, wrong_ships_of_a_run

TRIALS, RISK = 6, 0.3


@pytest.mark.parametrize(("sets", "ships"), [(FALSE, False), (TRUE, True)], ids=["false", "true"])
def test_one_item_from_the_threshold_wrong_answers_stay_within_the_risk(tmp_path, sets, ships):
    wrong = 0
    for number, (clause, items) in enumerate(sets.values()):
        would_ship, count = wrong_answers(tmp_path / str(number), clause, items, TRIALS, RISK)
        assert would_ship == ships
        wrong += count
    assert 0 < wrong <= RISK * TRIALS * len(sets)


def test_a_run_that_stops_early_stays_within_the_risk(tmp_path):
    assert 0 < wrong_ships_of_a_run(tmp_path, 40, RISK) <= RISK * 40
