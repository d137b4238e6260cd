"""A declared table or list may be written without its brackets where it has one entry."""

import pytest

from tests.setup.test_find_outputs import Initialised
from tests.tasks.fields.scored import one

ROW, OTHER = {"k": "a", "n": 1}, {"k": "b", "n": 2}


@pytest.mark.parametrize(
    ("kind", "gold", "output", "counts"),
    [
        ("rows", ROW, [ROW], (1, 0, 0)),
        ("rows", [ROW], ROW, (1, 0, 0)),
        ("rows", ROW, ROW, (1, 0, 0)),
        ("rows", ROW, [ROW, OTHER], (1, 1, 0)),
        ("rows", [ROW, OTHER], ROW, (1, 0, 1)),
        ("list", "a", ["a"], (1, 0, 0)),
        ("list", ["a", "b"], "a", (1, 0, 1)),
        ("list", "a", "b", (0, 1, 1)),
    ],
)
def test_a_lone_record_is_a_row_and_a_lone_value_an_entry(kind, gold, output, counts):
    scored = one(gold, output, f'type = "{kind}"')
    assert scored.counts("x") == counts
    assert scored.cell("x").parts


def test_undeclared_a_lone_value_is_no_list():
    assert one(["a"], "a").counts("x") == (0, 1, 1)


def test_init_declares_the_type_where_the_gold_has_both_shapes(tmp_path):
    gold = [{"id": "a", "menu": ROW, "tag": "x"}, {"id": "b", "menu": [ROW, OTHER], "tag": ["y"]}]
    given = [{"id": "a", "menu": [ROW], "tag": ["x"]}, {**gold[1], "tag": "y"}]
    made = Initialised(tmp_path, {"gold.jsonl": gold, "out.jsonl": given})
    assert [made.config["fields"][name]["type"] for name in ("menu", "tag")] == ["rows", "list"]
    assert set(made.scores().values()) == {1}
