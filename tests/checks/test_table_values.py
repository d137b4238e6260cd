"""A value under the wrong heading costs what it should."""

import pytest

from tests.checks.statements import ROWS, html_table, pipe_table
from tests.projects import Sample

GOLD = pipe_table(ROWS)
MERGED = """<table><tr><td rowspan="2">Item</td><td colspan="2">Sales</td></tr>
<tr><td>2024</td><td>2023</td></tr><tr><td rowspan="2">Flour</td><td>$5</td><td>(6)</td></tr>
<tr><td>7</td><td>8</td></tr></table>"""
APART = """<table><tr><td></td><td colspan="2">2024</td><td colspan="2">2023</td></tr>
<tr><td>Flour</td><td>$</td><td>5</td><td>(6</td><td>)</td></tr></table>"""


def rows(*lines):
    return pipe_table([line.split(",") for line in lines])


@pytest.mark.parametrize(
    ("gold", "output", "score"),
    [
        (GOLD, html_table(ROWS), 1),
        (GOLD, GOLD.replace("2024 | 2023", "2023 | 2024"), 0),
        (GOLD, pipe_table([(label, b, a) for label, a, b in ROWS]), 1),
        (GOLD, GOLD.replace("| 270", "| $ 270"), 1),
        (GOLD, GOLD.replace("(640)", "640"), 7 / 8),
        (GOLD, pipe_table(ROWS[:3]), 2 * 4 / (8 + 4)),
        (GOLD, "no table", 0),
        ("no table", GOLD, 0),
        ("no table", "a | b", None),
        (MERGED, rows("Item,Sales,Sales", "Item,2024,2023", "Flour,5,(6)", "Flour,7,8"), 1),
        (MERGED, rows("Item,Sales,", ",2024,2023", "Flour,5,(6)", ",7,8"), 1),
        (MERGED, rows("Item,Sales 2024,Sales 2023", "Flour,5,(6)", "Flour,7,8"), 1),
        (MERGED, rows("Item,Sales,", ",2023,2024", "Flour,5,(6)", ",7,8"), 0),
        (APART, rows(",2024,2023", "Flour,$5,(6)"), 1),
        (rows(",2024,2023", "Flour,5,6"), rows(",2024,,2023,", "Flour,$,5,$,6"), 1),
        (rows("Name,Role", "Ada,cook", "Bo,guard"), rows("Name,Role", "Ada,guard", "Bo,cook"), 0),
    ],
)
def test_the_f1_of_label_heading_and_value(tmp_path, gold, output, score):
    sample = Sample(tmp_path, {"a": gold}, {"a": output})
    assert sample.field("table_values")["score"] == pytest.approx(score)


def test_it_is_outside_reward_and_explain_names_the_heading(tmp_path):
    swapped = GOLD.replace("2024 | 2023", "2023 | 2024")
    sample = Sample(tmp_path, {"a": GOLD}, {"a": swapped})
    report = sample.report()
    found = {field["name"]: field["score"] for field in report["fields"]}
    assert report["metrics"]["reward"] == pytest.approx(found["table"])
    assert "table_values: values are under another heading" in sample.cli("explain").out


def test_a_failed_page_scores_0_where_its_gold_has_a_table(tmp_path):
    field = Sample(tmp_path, {"a": GOLD, "b": "text", "c": GOLD}, {"c": GOLD}).field("table_values")
    assert (field["score"], field["n"]) == (0.5, 2)
