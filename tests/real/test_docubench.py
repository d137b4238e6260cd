import json
from collections import Counter

import pytest

from parseval_tui.project import Project

MODELS = ("claude", "gemini", "gpt")


@pytest.fixture
def project(real_data, tmp_path):
    folder = real_data / "docubench"
    models = (
        f"[pipelines.{name}]\noutputs = '{folder / 'results' / name}'\nrecord_key = 'data'\n"
        for name in MODELS
    )
    (tmp_path / "gates.toml").write_text(
        f"""
        [dataset]
        path = '{folder / "labels"}'
        meta = '{folder / "sources.json"}'
        id_key = "doc_id"
        strata = ["lang", "ftype"]
        [pipelines.gold]
        outputs = '{folder / "labels"}'
        {"".join(models)}
        """
    )
    with Project.load(tmp_path) as project:
        yield project


def test_gold_against_itself_scores_one(project):
    board = project.evaluate("gold").scoreboard()
    assert (board.items, board.failed, board.unscored_keys) == (50, 0, {})
    assert board.metrics["composed"] == board.metrics["complete"] == 1
    assert {field.score for field in board.fields} <= {1, None}


@pytest.mark.parametrize("model", MODELS)
def test_a_model_is_scored_by_language_and_file_type(project, real_data, model):
    board = project.evaluate(model).scoreboard()
    sources = json.loads((real_data / "docubench" / "sources.json").read_text(encoding="utf-8"))
    expected = Counter((key, source[key]) for source in sources for key in ("lang", "ftype"))
    assert {(stratum.by, stratum.value): stratum.items for stratum in board.strata} == expected
    assert 0.5 < board.metrics["composed"] < 1
