"""The rules that show only in a whole project's report."""

import csv
import io
import json

import pytest

from tests.projects import Sample, write_lines


@pytest.mark.parametrize(
    ("lens", "score"), [("f1", 4 / 7), ("precision", 2 / 4), ("recall", 2 / 3), ("exact", 0)]
)
def test_a_lens_says_what_score_means(tmp_path, lens, score):
    gold, outputs = {"a": {"x": list("abc")}}, {"a": {"x": list("abxy")}}
    sample = Sample(tmp_path, gold, outputs, f'[fields.x]\nlens = "{lens}"')
    assert sample.field("x")["score"] == pytest.approx(score)


def test_an_extractor_error_is_shown_and_counted(tmp_path):
    sample = Sample(tmp_path, {id: {"x": 1} for id in "abcd"}, {})
    lines = [{"id": id, "output": {"x": 1}} for id in "abc"]
    write_lines(tmp_path / "p.jsonl", [*lines, {"id": "d", "error": "out of memory"}])
    report = sample.report()
    assert (report["items"], report["failed"], report["metrics"]["complete"]) == (4, 1, 0.75)
    assert report["fields"][0]["recall"] == 0.75
    assert "out of memory" in sample.cli("report").out


def test_rename_maps_a_vendors_keys_onto_the_form(tmp_path):
    gold = {"a": {"total": 5, "items": [{"price": 2}]}}
    outputs = {"a": {"Sum": {"value": 5}, "Lines": [{"Unit": 2}]}}
    rename = 'rename = {"Sum.value" = "total", Lines = "items", "Lines.Unit" = "items.price"}'
    assert Sample(tmp_path, gold, outputs, rename).report()["metrics"]["complete"] == 1


def test_an_ambiguous_value_is_reported_with_advice_and_leaves_the_gate_open(tmp_path):
    sample = Sample(
        tmp_path, {"a": {"x": 1234}}, {"a": {"x": "1,234"}}, "[fields.x]\ntier = 'gate'"
    )
    ran = sample.cli("gate")
    assert ran.code == 2
    assert "1,234" in ran.out
    assert "locale" in ran.out


def test_an_exported_entry_with_a_bar_is_still_one_entry(tmp_path):
    sample = Sample(tmp_path, {"a": {"x": ["A|B"]}}, {"a": {"x": ["A", "B"]}})
    (row,) = csv.DictReader(io.StringIO(sample.cli("export", "cells", "--format", "csv").out))
    assert (json.loads(row["gold"]), row["verdict"]) == (["A|B"], "wrong")
