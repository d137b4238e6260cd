import pytest

from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require, totals, vendors
from tests.projects import Sample

GATE_TIER = '[fields.total]\ntier = "gate"\n'


def test_nine_of_ten_meets_a_line_of_nine_tenths(tmp_path):
    for metric in ({"field": "total", "metric": "exact"}, {"metric": "composed"}, {}):
        assert totals(tmp_path, "r" * 9 + "w", require(**metric, min=0.9)).gate().code == SHIP


def test_a_value_just_under_its_line_fails_and_is_printed_as_under_it(tmp_path):
    ran = totals(tmp_path, "rrw", require(field="total", metric="exact", min=0.6667)).cli("gate")
    assert ran.code == NO_SHIP
    assert "2 of 3 right (66.667%), needs 66.67%" in ran.out


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ({"max": 0.5}, SHIP),
        ({"max": 0.49}, NO_SHIP),
        ({"min": 0.5, "max": 0.5}, SHIP),
        ({"min": 0.6, "max": 0.9}, NO_SHIP),
    ],
)
def test_both_lines_are_inclusive(tmp_path, lines, code):
    assert totals(tmp_path, "rw", require(field="total", **lines)).gate().code == code


def test_one_failing_clause_outweighs_an_undecided_one(tmp_path):
    undecided = require(field="total", min=0.1, min_items=5)
    assert totals(tmp_path, "rw", undecided + require(min=0.1)).gate().code == UNDECIDED
    ran = totals(tmp_path, "rw", undecided + require(min=0.9)).gate()
    assert (ran.code, ran.json["decision"]) == (NO_SHIP, "no-ship")
    assert [clause["holds"] for clause in ran.json["clauses"]] == [None, False]


def test_the_json_has_the_published_keys(tmp_path):
    toml = GATE_TIER + require(field="total", metric="exact", min=0.98)
    said = totals(tmp_path, "rw", toml).gate().json
    assert (said["format"], said["decision"]) == (1, "no-ship")
    clause = {"field": "total", "metric": "exact", "min": 0.98, "value": 0.5, "holds": False}
    assert said["clauses"][0].items() >= clause.items()
    assert said["veto"][0].items() >= {"field": "total", "headline_if_zero": 0}.items()


def test_the_text_gives_the_decision_then_failing_clauses_then_where_to_look(tmp_path):
    toml = require(min=0.1) + require(field="total", metric="recall", min=0.9)
    lines = totals(tmp_path, "rrwf", toml).cli("gate").out.splitlines()
    assert lines[0].startswith("✗ NO-SHIP")
    assert "4 items, 1 failed, 0 unresolved" in lines[1]
    assert lines[3] == "  ✗ total: 2 of 4 gold values found (50%), needs 90%"
    assert lines[4].split()[:2] == ["✓", "overall"]
    assert "  total: wrong on 2, 3" in lines
    assert "  item 3 failed: no output" in lines


class TestGateTier:
    def test_must_be_exact_by_default(self, tmp_path):
        assert totals(tmp_path, "r" * 99 + "w", GATE_TIER).gate().code == NO_SHIP
        assert totals(tmp_path, "rr", GATE_TIER).gate().code == SHIP

    @pytest.mark.parametrize(
        "clause",
        [{"metric": "exact"}, {"metric": "f1"}, {"metric": "recall"}, {}, {"each": "vendor"}],
    )
    def test_takes_a_line_on_a_metric_that_sees_misses(self, tmp_path, clause):
        toml = GATE_TIER + require(field="total", min=0.5, **clause)
        assert totals(tmp_path, "rrw", toml, meta=vendors("aaa")).gate().code == SHIP

    @pytest.mark.parametrize(
        "toml",
        [
            require(field="total", metric="precision", min=0.5),
            require(field="total", metric="partial", min=0.5),
            require(field="total", metric="exact", max=1.0),
            require(field="total", metric="exact", min=0.5, where={"vendor": "a"}),
            require(min=0.5),
            'lens = "precision"\n' + require(field="total", min=0.5),
        ],
    )
    def test_keeps_its_default_beside_any_other_clause(self, tmp_path, toml):
        ran = totals(tmp_path, "rrm", GATE_TIER + toml, meta=vendors("aab")).gate()
        assert [(c["holds"], c["implied"]) for c in ran.json["clauses"]] == [
            (True, False),
            (False, True),
        ]

    @pytest.mark.parametrize(
        ("metric", "code"),
        [
            ("row_f1", SHIP),
            ("exact_row", SHIP),
            ("score", SHIP),
            ("f1", NO_SHIP),
            ("recall", NO_SHIP),
        ],
    )
    def test_on_rows_is_not_met_by_finding_them(self, tmp_path, metric, code):
        gold = {"a": {"rows": [{"k": 1, "v": 1}, {"k": 2, "v": 2}]}}
        output = {"a": {"rows": [{"k": 1, "v": 1}, {"k": 2, "v": 3}]}}
        toml = '[fields.rows]\ntier = "gate"\n' + require(field="rows", metric=metric, min=0.5)
        assert Sample(tmp_path, gold, output, toml).gate().code == code

    def test_on_a_record_covers_each_value_inside(self, tmp_path):
        gold, output = {"a": {"to": {"x": 1, "y": 2}}}, {"a": {"to": {"x": 1, "y": 3}}}
        assert Sample(tmp_path, gold, output, '[fields.to]\ntier = "gate"').gate().code == NO_SHIP


class TestStrata:
    def test_each_fails_on_one_vendor_that_the_average_hides(self, tmp_path):
        toml = require(field="total", min=0.9, each="vendor")
        ran = totals(tmp_path, "r" * 19 + "w", toml, meta=vendors("a" * 19 + "b")).gate()
        assert ran.code == NO_SHIP
        assert ran.json["clauses"][0].items() >= {"stratum": "b", "value": 0, "n": 1}.items()

    def test_items_without_the_key_form_a_stratum(self, tmp_path):
        toml = require(field="total", min=0.6, each="vendor")
        ran = totals(tmp_path, "rrw", toml, meta=vendors("aa-")).gate()
        assert (ran.code, ran.json["clauses"][0]["stratum"]) == (NO_SHIP, "(none)")

    def test_two_spellings_stay_two_strata_and_are_pointed_out(self, tmp_path):
        toml, meta = (
            require(field="total", min=0.9, each="vendor"),
            vendors(["Acme"] * 9 + ["ACME"]),
        )
        ran = totals(tmp_path, "r" * 9 + "w", toml, meta=meta, dataset='strata = ["vendor"]').gate()
        assert ran.code == NO_SHIP
        assert '"ACME" and "Acme" are separate strata' in ran.err

    def test_an_item_counts_in_every_stratum_of_a_list(self, tmp_path):
        meta = {"0": {"tag": ["x"]}, "1": {"tag": ["x", "y"]}}
        ran = totals(tmp_path, "rw", require(field="total", min=0.5, each="tag"), meta=meta).gate()
        assert {s["stratum"]: s["value"] for s in ran.json["clauses"][0]["strata"]} == {
            "x": 0.5,
            "y": 0,
        }

    @pytest.mark.parametrize(
        ("pattern", "metric", "code"),
        [
            ("re", "f1", SHIP),
            ("ri", "recall", SHIP),
            ("ee", "f1", UNDECIDED),
            ("rm", "precision", UNDECIDED),
            ("rF", "f1", UNDECIDED),
        ],
    )
    def test_only_a_stratum_with_nothing_to_find_is_passed_over(
        self, tmp_path, pattern, metric, code
    ):
        toml = require(field="total", metric=metric, min=0.9, each="vendor")
        assert totals(tmp_path, pattern, toml, meta=vendors("ab")).gate().code == code

    def test_a_stratum_that_is_passed_over_is_listed(self, tmp_path):
        toml = require(field="total", min=0.9, each="vendor")
        assert (
            "n/a for vendor b; passed over"
            in totals(tmp_path, "re", toml, meta=vendors("ab")).cli("gate").out
        )

    @pytest.mark.parametrize("true", [True, "true", "TRUE"])
    def test_where_picks_one_stratum_however_it_is_spelled(self, tmp_path, true):
        meta = {"0": {"scan": true}, "1": {"scan": False}}
        for scan, code in ((True, SHIP), (False, NO_SHIP)):
            toml = require(min=1.0, where={"scan": scan})
            assert totals(tmp_path, "rw", toml, meta=meta).gate().code == code

    def test_strata_that_no_item_shares_leave_it_undecided(self, tmp_path):
        meta = {"0": {"a": 1, "b": 1}, "1": {"a": 2, "b": 2}}
        toml = require(metric="failed", max=0, where={"a": 1, "b": 2})
        assert totals(tmp_path, "rr", toml, meta=meta).gate().code == UNDECIDED


class TestVeto:
    def sample(self, folder, weight):
        gold = {"a": {f"f{n}": "x" for n in range(34)}}
        output = {"a": {**gold["a"], "f0": "y"}}
        toml = f'[fields.f0]\ntier = "gate"\nfeared = "Harm."\nweight = {weight}\n'
        return Sample(folder, gold, output, toml + require(min=0.9))

    def test_a_headline_above_its_line_hides_a_gate_field_at_zero(self, tmp_path):
        sample = self.sample(tmp_path, 1)
        ran = sample.gate()
        assert ran.code == NO_SHIP
        assert ran.json["clauses"][0]["value"] == pytest.approx(33 / 34)
        assert ran.json["veto"] == [
            {
                "field": "f0",
                "feared": "Harm.",
                "headline_if_zero": pytest.approx(33 / 34),
                "still_clears": True,
                "weight_needed": pytest.approx(33 / 0.9 - 33, rel=1e-4),
            }
        ]
        assert "At risk: Harm." in sample.cli("gate").out

    def test_two_fifths_of_the_weight_bring_the_headline_to_three_fifths(self, tmp_path):
        said = self.sample(tmp_path, 22).gate().json
        assert said["clauses"][0]["value"] == pytest.approx(0.6)
        assert said["veto"][0]["still_clears"] is False

    def test_a_table_at_zero_takes_its_columns_with_it(self, tmp_path):
        gold = {"a": {"name": "x", "rows": [{"k": 1, "v": 2}]}}
        ran = Sample(tmp_path, gold, gold, '[fields.rows]\ntier = "gate"').gate()
        assert ran.json["veto"][0]["headline_if_zero"] == pytest.approx(0.5)
