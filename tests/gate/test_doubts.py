"""A doubt is shown everywhere, and where it blocks it turns SHIP into CANNOT DECIDE."""

import typing
from pathlib import Path

import pytest

from parseval_tui.gate.doubts import DOUBTS
from parseval_tui.model import DoubtCode
from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require, totals
from tests.projects import Sample

STRICT = "[gate]\nstrict = true\n"
ONLY_A_MAX = require(metric="composed", max=1.0)
GATE_TOTAL = '[fields.total]\ntier = "gate"\n'


def codes(ran):
    return [doubt["code"] for doubt in ran.json["doubts"]]


class TestBlocking:
    @pytest.mark.parametrize(
        ("settings", "code", "blocks"),
        [
            ("", SHIP, False),
            (STRICT, UNDECIDED, True),
            (STRICT + 'allow = ["reversed"]\n', SHIP, False),
            (STRICT + 'allow = ["leakage"]\n', UNDECIDED, True),
        ],
    )
    def test_strict_makes_it_block_unless_it_is_allowed(self, tmp_path, settings, code, blocks):
        ran = totals(tmp_path, "rw", settings + ONLY_A_MAX).gate()
        (doubt,) = ran.json["doubts"]
        assert (ran.code, doubt["code"], doubt["blocks"]) == (code, "reversed", blocks)

    def test_it_never_changes_no_ship(self, tmp_path):
        assert totals(tmp_path, "rw", STRICT + ONLY_A_MAX + require(min=1.0)).gate().code == NO_SHIP

    def test_json_has_the_list_with_no_doubt_and_with_an_error(self, tmp_path):
        assert totals(tmp_path, "r", STRICT + require(min=1.0)).gate().json["doubts"] == []
        assert totals(tmp_path, "r", "nonsense").gate().json["doubts"] == []

    def test_an_unknown_code_is_refused_with_the_nearest(self, tmp_path):
        ran = totals(tmp_path, "r", '[gate]\nallow = ["leak"]\n' + require(min=1.0)).gate()
        assert ran.code == UNDECIDED
        assert 'Did you mean "leakage"' in ran.err

    @pytest.mark.parametrize(
        "command",
        [["gate"], ["doctor"], ["report"]]
        + [["report", "--format", form] for form in ("markdown", "html", "junit")],
    )
    def test_every_command_words_it_alike(self, tmp_path, command):
        ran = totals(tmp_path, "rw", STRICT + ONLY_A_MAX).cli(*command)
        assert "Doubt (reversed, blocks SHIP): composed has only a" in ran.out

    def test_every_code_is_in_the_table_and_in_the_manual(self):
        manual = (Path(__file__).parents[2] / "docs" / "codes.md").read_text(encoding="utf-8")
        assert tuple(DOUBTS) == typing.get_args(DoubtCode)
        for code, kind in DOUBTS.items():
            blocks = "always" if kind.always_blocks else "with `strict`"
            assert f"| `{code}` | {kind.when} | {blocks} |" in manual


@pytest.mark.parametrize(
    ("clause", "is_reversed"),
    [
        ({"field": "total", "metric": "exact", "max": 0.9}, True),
        ({"field": "total", "metric": "tp", "max": 5}, True),
        ({"metric": "failed_share", "min": 0.0}, True),
        ({"field": "total", "metric": "exact", "min": 0.1, "max": 0.9}, False),
        ({"field": "total", "metric": "fp", "max": 5}, False),
        ({"metric": "failed_share", "max": 0.1}, False),
    ],
)
def test_a_clause_that_points_the_wrong_way_is_reversed(tmp_path, clause, is_reversed):
    ran = totals(tmp_path, "rw", require(**clause)).gate()
    assert codes(ran) == (["reversed"] if is_reversed else [])


class TestUnguarded:
    RECALL = GATE_TOTAL + require(field="total", metric="recall", min=1.0)

    def test_recall_alone_does_not_count_invented_values(self, tmp_path):
        ran = totals(tmp_path, "r" + "i" * 9, STRICT + self.RECALL).gate()
        assert (ran.code, codes(ran)) == (UNDECIDED, ["unguarded"])
        assert "invented values on 9 items" in ran.json["doubts"][0]["text"]

    @pytest.mark.parametrize(
        "guard", [{"metric": "precision", "min": 0.1}, {"metric": "invented", "max": 9}]
    )
    def test_a_clause_that_counts_them_ends_it(self, tmp_path, guard):
        toml = STRICT + self.RECALL + require(field="total", **guard)
        assert totals(tmp_path, "r" + "i" * 9, toml).gate().code == SHIP

    def test_a_clause_on_other_items_does_not(self, tmp_path):
        toml = self.RECALL + require(field="total", metric="exact", min=1.0, where={"k": "a"})
        assert codes(totals(tmp_path, "ri", toml, meta={"0": {"k": "a"}}).gate()) == ["unguarded"]

    def test_with_nothing_invented_there_is_none(self, tmp_path):
        assert codes(totals(tmp_path, "re", self.RECALL).gate()) == []

    @pytest.mark.parametrize(
        ("guard", "expected"),
        [
            ("", ["unguarded"]),
            (require(field="lines", metric="exact_row", min=0.5), ["unguarded"]),
            (require(field="lines", metric="row_f1", min=0.5), []),
            (require(metric="duplicates", max=2), []),
        ],
    )
    def test_a_gate_column_whose_row_comes_three_times(self, tmp_path, guard, expected):
        row = {"sku": "a", "amount": 5}
        toml = '[fields.lines]\nkey = ["sku"]\n[fields."lines.amount"]\ntier = "gate"\n' + guard
        ran = Sample(tmp_path, {"a": {"lines": [row]}}, {"a": {"lines": [row] * 3}}, toml).gate()
        assert (ran.code, codes(ran)) == (SHIP, expected)


class TestPages:
    JUDGE = '[judge]\nmodel = "openai/unused"\n'

    def pages(self, folder, toml, dataset=""):
        return Sample(folder, {"a": "Paid 12."}, {"a": "Paid 12."}, toml, dataset=dataset)

    def test_a_judge_beside_gold_is_unused(self, tmp_path):
        assert codes(self.pages(tmp_path, self.JUDGE + require(min=0.9)).gate()) == ["unused-judge"]

    @pytest.mark.parametrize(
        ("rules", "clause", "expected"),
        [
            ("omnidocbench", {"min": 0.9}, ["lenient-rules"]),
            ("omnidocbench", {"metric": "failed", "max": 0}, []),
            ("strict", {"min": 0.9}, []),
        ],
    )
    def test_a_benchmarks_rules_are_lenient(self, tmp_path, rules, clause, expected):
        sample = self.pages(tmp_path, require(**clause), f'scoring = "{rules}"')
        assert codes(sample.gate()) == expected
