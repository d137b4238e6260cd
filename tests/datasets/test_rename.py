import copy

import pytest

from parseval_tui.datasets import rename_keys
from parseval_tui.model import Evidence, Output


@pytest.mark.parametrize(
    ("record", "rename", "expected"),
    [
        ({"a": 1, "b": 2}, {"a": "b", "b": "a"}, {"b": 1, "a": 2}),
        ({"Sum": {"value": 1}}, {"Sum.value": "total"}, {"total": 1}),
        ({"n": "x", "v": {"id": 1}}, {"n": "v.name"}, {"v": {"name": "x", "id": 1}}),
        ({"Seller": {"name": "x"}}, {"Seller": "vendor"}, {"vendor": {"name": "x"}}),
        ({"Seller.name": "x"}, {"Seller": "vendor"}, {"vendor": {"name": "x"}}),
        ({"a": {"$abstained": "blurred"}}, {"a": "b"}, {"b": {"$abstained": "blurred"}}),
        ({"sum": 0, "total": None}, {"sum": "total"}, {"total": 0}),
        ({"sum": None, "total": False}, {"sum": "total"}, {"total": False}),
        (
            {"lines": [{"cost": 1, "sku": "x"}, "junk"]},
            {"lines": "items", "lines.cost": "items.price"},
            {"items": [{"price": 1, "sku": "x"}, "junk"]},
        ),
        (
            {"lines": [{"cost": 1}]},
            {"lines": "items", "lines.cost": "lines.price"},
            {"items": [{"price": 1}]},
        ),
        ({"items": [{"cost": 1}]}, {"items.cost": "price"}, {"items": [{"price": 1}]}),
    ],
)
def test_keys_move_to_their_new_names(record, rename, expected):
    before = copy.deepcopy(record)
    assert rename_keys(Output("a", record), rename) == Output("a", expected)
    assert record == before


def test_evidence_and_abstentions_follow_their_fields():
    output = Output("a", {}, abstained_fields=frozenset({"S.n"}), evidence={"sum": Evidence(2)})
    renamed = rename_keys(output, {"S": "vendor", "sum": "total"})
    assert (renamed.abstained_fields, renamed.evidence) == ({"vendor.n"}, {"total": Evidence(2)})


@pytest.mark.parametrize(
    ("record", "rename"),
    [
        ({"sum": 1, "total": 2}, {"sum": "total"}),
        ({"v": "x", "n": "y"}, {"n": "v.name"}),
        ({"rows": [{"a": 1}]}, {"rows.a": "other.a"}),
    ],
)
def test_a_collision_fails_the_item(record, rename):
    assert rename_keys(Output("a", record), rename).error.startswith("cannot rename")
