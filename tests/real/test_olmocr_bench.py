"""The sample of olmOCR-bench, against the verdicts of its own evaluator."""

import json

import pytest

from parseval_tui import Project
from tests.projects import cli


@pytest.fixture(scope="module")
def bench(real_data, tmp_path_factory):
    config = tmp_path_factory.mktemp("bench") / "gates.toml"
    folder, pdfs = real_data / "olmocr-bench", real_data / "pdfs" / "olmocr"
    ran = cli("init", folder, "--files", pdfs, "--config", config)
    assert ran.code == 0, ran.err
    with Project.load(config) as project:
        yield project, json.loads((folder / "reference.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("parser", ["olmocr_pipeline", "pymupdf4llm"])
def test_the_verdicts_are_those_of_the_benchmark(bench, parser):
    project, reference = bench
    theirs, evaluation = reference["candidates"][parser], project.evaluate(parser)
    ours = {
        part.address: part.verdict == "right"
        for kind in theirs["by_type"]
        for cell in evaluation.cells(f"assert:{kind}")
        for part in cell.parts
    }
    assert ours.keys() == theirs["passed"].keys()
    differing = [reference["tests"][id]["type"] for id in ours if ours[id] != theirs["passed"][id]]
    assert differing in ([], ["math"], ["math", "math"])
    # Each of the 99 tests of the largest of three groups is 1/297 of the overall score.
    surplus = sum(ours.values()) - sum(theirs["passed"].values())
    overall = project.score(parser).metrics["assertions"]
    assert overall == pytest.approx(theirs["overall"] + surplus / 297)
