"""The gate, strata and verdicts on the two tasks whose items are pages."""

import pymupdf
import pytest

from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require
from tests.projects import Sample, cli, write_lines

TEXT = "Profit was -1.5% in the year."
TABLE = "| a | b |\n|---|---|\n| 1 | 2 |"


class TestMarkdown:
    def test_a_figure_only_page_is_listed_and_left_out_of_the_reward(self, tmp_path):
        pages = {"text": TEXT, "figure": "![chart](chart.png)"}
        sample = Sample(tmp_path, pages, {"text": TEXT, "figure": ""}, require(min=1.0))
        report = sample.report()
        assert (report["metrics"]["reward"], report["nothing_to_score"]) == (1, ["figure"])
        assert sample.gate().json["clauses"][0].items() >= {"n": 1, "holds": True}.items()

    def test_a_failed_page_scores_zero_on_each_kind_that_its_gold_has(self, tmp_path):
        report = Sample(tmp_path, {"a": TEXT, "b": f"{TEXT}\n\n{TABLE}"}, {"a": TEXT}).report()
        scores = {field["name"]: (field["score"], field["n"]) for field in report["fields"]}
        assert (report["failed"], report["metrics"]["score"]) == (1, 0.5)
        assert scores["text_block"] == (0.5, 2)
        assert scores["table"] == (0, 1)
        assert scores["display_formula"] == (None, 0)

    @pytest.mark.parametrize(("rules", "code"), [("strict", NO_SHIP), ("omnidocbench", SHIP)])
    def test_the_rule_set_decides_whether_a_lost_sign_matters(self, tmp_path, rules, code):
        outputs, toml = {"a": TEXT.replace("-", "")}, '[fields.text_block]\ntier = "gate"'
        sample = Sample(tmp_path, {"a": TEXT}, outputs, toml, dataset=f'scoring = "{rules}"')
        assert sample.gate().code == code

    def test_a_verdict_settles_one_field_of_a_page(self, tmp_path):
        toml = require(field="numbers", min=1.0)
        sample = Sample(tmp_path, {"a": TEXT}, {"a": TEXT.replace("-", "")}, toml)
        assert sample.gate().code == NO_SHIP
        sample.cli("verdict", "a", "numbers", "accept")
        assert sample.gate().code == SHIP
        assert sample.field("text_block")["exact"] == 0

    def test_an_accepted_invention_leaves_no_cell(self, tmp_path):
        sample = Sample(tmp_path, {"a": TEXT}, {"a": f"{TEXT}\n\n$$x^2$$"})
        assert sample.field("display_formula")["score"] == 0
        sample.cli("verdict", "a", "display_formula", "accept")
        assert sample.field("display_formula")["n"] == 0

    def test_a_failed_page_might_have_invented_a_declared_kind(self, tmp_path):
        toml = "[fields.table]\n" + require(field="table", min=0.9)
        assert (
            Sample(tmp_path, {"a": TABLE, "b": TEXT}, {"a": TABLE}, toml).gate().code == UNDECIDED
        )

    def test_a_runaway_output_fails_its_own_page_only(self, tmp_path):
        outputs = {"a": TEXT, "b": "The same line again.\n\n" * 200_000}
        report = Sample(tmp_path, {"a": TEXT, "b": TEXT}, outputs).report()
        assert (report["failed"], report["metrics"]["reward"]) == (1, 0.5)

    def test_the_veto_test_takes_a_fields_part_out_of_the_reward(self, tmp_path):
        sample = Sample(tmp_path, {"a": TEXT}, {"a": TEXT}, '[fields.text_block]\ntier = "gate"')
        assert sample.gate().json["veto"][0]["headline_if_zero"] == 0.5  # reading order is left

    def test_an_unknown_field_is_named_with_the_nearest(self, tmp_path):
        ran = Sample(tmp_path, {"a": TEXT}, {"a": TEXT}, "[fields.tables]").gate()
        assert 'Did you mean "table"?' in ran.json["error"]


class TestJudge:
    @pytest.fixture
    def gate(self, tmp_path):
        """Three pages and no judge: each page is unjudged until a person labels it."""
        (tmp_path / "pdfs").mkdir()
        with pymupdf.open() as document:
            for text in ("Sales were 120 and costs 80.", "Sales were 7.", "No figures here."):
                document.new_page().insert_text((72, 72), text)
            document.save(tmp_path / "pdfs" / "r.pdf")
        said = ["Sales were 120 and costs 30.", "Sales were 7.", "No figures here."]
        lines = [{"id": f"r:{n}", "output": text} for n, text in enumerate(said, 1)]
        write_lines(tmp_path / "p.jsonl", lines)

        def gate(**clause):
            head = '[dataset]\npath = "pdfs"\n[pipelines.p]\noutputs = "p.jsonl"\n'
            (tmp_path / "gates.toml").write_text(head + require(**clause))
            return cli("gate", "--json", "--config", tmp_path)

        return gate

    def test_numbers_are_checked_against_the_pdf_with_no_key(self, gate):
        clause = gate(field="numbers", min=0.8).json["clauses"][0]
        assert clause.items() >= {"value": (0.5 + 1) / 2, "n": 2, "holds": False}.items()

    def test_unjudged_pages_are_open(self, gate, tmp_path):
        ran = gate(min=0.5)
        assert (ran.code, ran.json["unjudged"], ran.json["clauses"][0]["value"]) == (
            UNDECIDED,
            3,
            0,
        )
        cli("verdict", "r:1", "is_accurate", "reject", "--config", tmp_path)
        cli("verdict", "r:2", "is_accurate", "accept", "--config", tmp_path)
        assert [gate(min=line).code for line in (0.3, 0.6, 0.7)] == [SHIP, UNDECIDED, NO_SHIP]
        assert gate(min=0.3, min_items=3).code == UNDECIDED
