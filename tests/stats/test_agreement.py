import pytest

from parseval_tui.stats.agreement import Confusion, confusion


def test_rates_and_kappa_of_a_table_worked_by_hand():
    pairs = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15
    counts = confusion(pairs)
    assert counts == Confusion(true_pass=20, false_pass=5, false_fail=10, true_fail=15)
    assert counts.agreement == 0.7
    assert counts.false_pass_rate == 5 / 20
    assert counts.false_fail_rate == 10 / 30
    # By chance they agree on 0.5 · 0.6 + 0.5 · 0.4 of the pages.
    assert counts.kappa == pytest.approx((0.7 - 0.5) / (1 - 0.5))


def test_a_judge_that_passes_everything_has_high_agreement_and_no_kappa():
    counts = Confusion(true_pass=95, false_pass=5)
    assert (counts.agreement, counts.kappa, counts.false_pass_rate) == (0.95, 0, 1)


def test_nothing_to_count_is_not_a_number():
    assert Confusion(true_pass=9).kappa is None
    assert Confusion(true_pass=9).false_pass_rate is None
    assert Confusion().agreement is None
