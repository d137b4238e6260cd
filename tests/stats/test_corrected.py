import math
from functools import cache

import numpy as np
import pytest

from parseval_tui.stats.corrected import confidence_at, estimate, judged_part, more_labels
from tests.stats.audit_simulation import simulate

AUDITS = 300


def part(pages, passes, fails):
    return judged_part(pages, [(1.0, True)] * passes + [(1.0, False)] * fails)


def test_labels_are_weighted_and_unequal_weights_count_for_less():
    found = judged_part(100, [(3.0, True), (1.0, False)])
    assert (found.rate, found.effective) == (0.75, 16 / 10)


def test_the_estimate_mixes_the_parts_by_their_shares_of_all_pages():
    found = estimate((part(80, 9, 1), part(15, 1, 4)), 100)
    assert found.value == pytest.approx(0.8 * 0.9 + 0.15 * 0.2)
    assert found.labels == 15


def test_a_part_with_no_labels_is_wrong_in_the_value_and_in_both_bounds():
    found = estimate((part(50, 10, 0), part(50, 0, 0)), 100)
    assert found.low < found.value == found.high == 0.5


def test_one_label_gives_the_quantiles_of_its_beta_distribution():
    def beta_cdf(x):  # Of Beta(3/2, 1/2).
        return 2 / math.pi * (math.asin(math.sqrt(x)) - math.sqrt(x * (1 - x)))

    parts = (part(10, 1, 0),)
    assert beta_cdf(estimate(parts, 10).low) == pytest.approx(0.025, abs=0.004)
    assert beta_cdf(estimate(parts, 10, one_sided=True).low) == pytest.approx(0.05, abs=0.005)


def test_the_labels_said_to_settle_a_line_do_and_far_fewer_do_not():
    more = more_labels([part(5000, 19, 1)], 5000, 0.9, 0.95)

    def bound(labels):
        weights = [(1.0, True)] * round(labels * 0.95) + [(1.0, False)] * round(labels * 0.05)
        return estimate((judged_part(5000, weights),), 5000, one_sided=True).low

    assert bound(20 * math.ceil((20 + more) / 20)) >= 0.9 > bound(20 * ((20 + more) // 20) - 20)


def test_no_labels_are_needed_past_the_line_and_none_suffice_on_it():
    assert more_labels([part(5000, 19, 1)], 5000, 0.5, 0.95) == 0
    assert more_labels([part(100, 19, 1)], 100, 0.95, 0.95) is None


@pytest.mark.parametrize("pass_rate", [0.6, 0.9, 0.98])
def test_the_interval_holds_the_truth_on_skewed_strata(pass_rate):
    found = simulate(pass_rate, AUDITS)
    two_standard_errors = 2 * math.sqrt(0.95 * 0.05 / AUDITS)
    assert found.held >= 0.95 - two_standard_errors
    assert found.too_high <= 0.05 + two_standard_errors
    assert abs(found.bias) < 0.01


def test_growing_a_sample_until_it_passes_seldom_passes_a_false_line():
    """Accuracy is just under 0.8, and the gate is asked at 50, 100, 150, 200 and 250 labels."""
    right = (np.random.default_rng(0).random((2000, 250)) < 0.799).cumsum(axis=1)

    @cache
    def passes(good, size, confidence):
        labels = (part(5000, good, size - good),)
        return good > 0.8 * size and estimate(labels, 5000, confidence, one_sided=True).low >= 0.8

    def false_ships(confidences):
        looks = list(zip(range(50, 251, 50), confidences, strict=True))
        return np.mean([any(passes(int(r[n - 1]), n, c) for n, c in looks) for r in right])

    assert false_ships([0.95] * 5) > 0.1
    assert false_ships([confidence_at(attempt, 0.95) for attempt in range(1, 6)]) < 0.07
