"""With no judge, a verdict that nobody gave is no fault of the pipeline."""

import pytest

from tests.checks.statements import Statements, html_table, markdown, write_statement

RULES = """
    [pipelines.baseline]
    outputs = "baseline.jsonl"
    [gate]
    pipeline = "p"
    [[gate.require]]
    metric = "fidelity"
    min = 0.9
"""


@pytest.fixture
def sample(tmp_path):
    outputs = {"right": markdown(), "empty": "", "failed": None}
    for id in outputs:
        write_statement(tmp_path / f"{id}.pdf")
    sample = Statements(tmp_path, outputs, RULES)
    sample.set_outputs(dict.fromkeys(outputs, markdown(table=html_table)), "baseline")
    return sample


@pytest.mark.parametrize(
    "command",
    [
        "report --format markdown",
        "report --format html --no-crops",
        "gate",
        "explain",
        "compare baseline p",
    ],
)
def test_the_judges_field_is_not_listed(sample, command):
    said = sample.cli(*command.split()).out
    assert "words" in said
    assert "is_accurate" not in said


def test_a_page_that_a_person_accepts_is_not_a_fixed_cell(sample):
    sample.cli("verdict", "right", "is_accurate", "accept")
    assert sample.cli("compare", "baseline", "p", "--json").json["headline"]["fixed"] == 0


def test_a_page_that_a_person_rejects_is_still_explained(sample):
    sample.cli("verdict", "right", "is_accurate", "reject")
    causes = sample.cli("explain", "--json").json["causes"]
    assert [each["ids"] for each in causes if each["field"] == "is_accurate"] == [["right"]]


def test_an_export_of_wrong_cells_has_only_the_pages_that_a_person_rejects(sample):
    def pages(*options):
        lines = sample.cli("export", "cells", *options).lines
        return {line["id"] for line in lines if line["field"] == "is_accurate"}

    sample.cli("verdict", "right", "is_accurate", "reject")
    assert pages("--show", "wrong") == {"right"}
    assert pages() == {"right", "empty", "failed"}
