import pytest

from parseval_tui.project import Project
from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require, totals, vendors
from tests.projects import Sample, write_lines


def with_lines(folder, extras, toml, pattern=None, **options):
    """One item for each dict of extra keys on its output line."""
    pattern = pattern or "r" * len(extras)
    sample = totals(folder, pattern, toml, **options)
    lines = [
        {"id": str(n), "output": {"total": "10" if kind == "r" else "11"}, **extra}
        for n, (kind, extra) in enumerate(zip(pattern, extras, strict=True))
    ]
    write_lines(folder / "p.jsonl", lines)
    return sample


@pytest.mark.parametrize(
    ("prices", "metric", "line", "code"),
    [
        ([0.01, 0.03], "cost_usd", 0.02, SHIP),
        ([0.01, 0.03], "total_cost_usd", 0.03, NO_SHIP),
        ([0.01, None], "cost_usd", 0.02, UNDECIDED),
        ([None, None], "cost_usd", 5, UNDECIDED),
    ],
)
def test_an_unknown_cost_is_not_zero(tmp_path, prices, metric, line, code):
    extras = [{"cost_usd": price} for price in prices]
    assert with_lines(tmp_path, extras, require(metric=metric, max=line)).gate().code == code


def test_latency_is_a_median_and_a_nearest_rank_percentile(tmp_path):
    toml = require(metric="latency_median_s", max=99) + require(metric="latency_p95_s", max=99)
    said = with_lines(tmp_path, [{"latency_s": n} for n in range(1, 21)], toml).gate().json
    assert [clause["value"] for clause in said["clauses"]] == [10.5, 19]


def test_failing_fast_does_not_meet_a_latency_line(tmp_path):
    extras = [{"latency_s": 1}, {"latency_s": 0.1, "error": "refused"}]
    sample = with_lines(tmp_path, extras, require(metric="latency_p95_s", max=2))
    assert sample.gate().code == UNDECIDED


@pytest.mark.parametrize(
    ("clause", "code"),
    [
        ({"metric": "failed", "max": 0}, NO_SHIP),
        ({"metric": "failed", "max": 1}, SHIP),
        ({"metric": "failed_share", "max": 0.25}, SHIP),
        ({"metric": "correction_share", "max": 0.49}, NO_SHIP),
        ({"metric": "correction_share", "max": 0.5}, SHIP),
    ],
)
def test_failed_and_corrected_items_can_be_capped(tmp_path, clause, code):
    assert totals(tmp_path, "rrwf", require(**clause)).gate().code == code


class TestAcceptingUnseen:
    # On dev the first error is at 0.6, so 0.8 is the lowest safe threshold.
    CONFIDENCES = (0.9, 0.8, 0.6, 0.5, 0.95, 0.85, 0.82, 0.7)
    PATTERN = "rrwr" + "rwrw"

    def sample(self, folder, toml):
        meta = {
            id: {**each, "split": "dev" if int(id) < 4 else "held-out"}
            for id, each in vendors("aabb" * 2).items()
        }
        extras = [{"confidence": confidence} for confidence in self.CONFIDENCES]
        return with_lines(
            folder, extras, toml, self.PATTERN, meta=meta, dataset='strata = ["vendor"]'
        )

    def test_the_threshold_is_chosen_on_dev_and_reported_on_held_out(self, tmp_path):
        with Project.load(self.sample(tmp_path, "").config) as project:
            workload = project.evaluate().workload()
        assert (workload.threshold.value, workload.threshold.chosen_on) == (0.8, "dev")
        point = workload.whole.operating
        assert (point.review_share, point.auto_error) == (0.25, 1 / 3)
        assert [(s.value, s.operating.auto_error) for s in workload.strata] == [
            ("a", 0.5),
            ("b", 0),
        ]
        assert [(p.accepted, p.errors) for p in workload.whole.curve] == [
            (1, 0),
            (2, 1),
            (3, 1),
            (4, 2),
        ]
        assert [(b.items, b.complete) for b in workload.whole.bins] == [(1, 0), (2, 0.5), (1, 1)]

    @pytest.mark.parametrize(
        ("settings", "clause", "code"),
        [
            ('[gate]\nsplit = "held-out"\n', {"metric": "auto_error", "max": 0.34}, SHIP),
            ('[gate]\nsplit = "held-out"\n', {"metric": "auto_error", "max": 0.3}, NO_SHIP),
            ('[gate]\nsplit = "held-out"\n', {"metric": "review_share", "max": 0.2}, NO_SHIP),
            ('[gate]\nsplit = "dev"\n', {"metric": "auto_error", "max": 0.5}, UNDECIDED),
            ("", {"metric": "auto_error", "max": 0.5}, UNDECIDED),
            ("[review]\nthreshold = 0.9\n", {"metric": "auto_error", "max": 0.0}, SHIP),
        ],
    )
    def test_no_clause_rests_on_the_items_that_chose_it(self, tmp_path, settings, clause, code):
        assert self.sample(tmp_path, settings + require(**clause)).gate().code == code

    def test_abstentions_and_outputs_with_no_confidence_go_to_review(self, tmp_path):
        extras = [
            {"confidence": 1},
            {},
            {"confidence": 1, "abstained": ["total"]},
            {"abstained": True},
        ]
        toml = "[review]\nthreshold = 0.5\n" + require(metric="review_share", max=1.0)
        assert with_lines(tmp_path, extras, toml).gate().json["clauses"][0]["value"] == 0.75


def test_correction_time_is_the_median_over_items_that_needed_it(tmp_path):
    sample = totals(tmp_path, "wwwr", require(metric="correction_time_s", max=5))
    assert sample.gate().code == UNDECIDED
    with Project.load(sample.config) as project:
        for id, action, seconds in (("0", "reject", 2), ("1", "reject", 6), ("3", "accept", 90)):
            project.judge(project.evaluate().cell(id, "total"), action, seconds=seconds)
    assert sample.gate().json["clauses"][0].items() >= {"value": 4, "holds": True}.items()


@pytest.mark.parametrize("field", [{"field": "rows"}, {}])
@pytest.mark.parametrize(("most", "code"), [(1, NO_SHIP), (2, SHIP)])
def test_duplicate_rows_can_be_capped(tmp_path, field, most, code):
    gold, output = {"a": {"rows": [{"k": 1}]}}, {"a": {"rows": [{"k": 1}] * 3}}
    toml = '[fields.rows]\nkey = ["k"]\n' + require(**field, metric="duplicates", max=most)
    assert Sample(tmp_path, gold, output, toml).gate().code == code
