"""Declared and undeclared fields, nesting, and items that failed or abstained."""

import pytest

from parseval_tui.errors import ConfigError, InputError
from parseval_tui.model import Output
from tests.tasks.fields.scored import ABSTAIN, FAILED, OPEN, Scored, one

TOTAL = '[fields.total]\ntype = "money"'


def test_one_right_value_and_one_wrong_is_half():
    metrics = Scored(({"x": "a"}, {"x": "a"}), ({"x": "b"}, {"x": "c"})).metrics("x")
    assert [metrics[name] for name in ("precision", "recall", "f1", "exact")] == [0.5] * 4


def test_a_rare_field_cannot_look_good_by_being_absent():
    scored = Scored(*[({"x": None}, {})] * 9, ({"x": "a"}, {}))
    assert (scored.n("x"), scored.metrics("x")["exact"]) == (1, 0)


def test_the_headline_mixes_weighted_means():
    gold = {"a": "red oak desk", "b": 1, "c": 1, "never": None}
    toml = '[fields.a]\nweight = 3\n[fields.c]\ntier = "noise"'
    pair = gold, {"a": "red oak", "b": 1, "c": 2}
    expected = 0.25 * 1 / 4 + 0.35 * (3 * 0.8 + 1) / 4 + 0.40 * 1 / 4
    assert Scored(pair, toml=toml).headline["composed"] == pytest.approx(expected)
    only_exact = f"{toml}\n[composed]\nexact = 1\npartial = 0\nf1 = 0"
    assert Scored(pair, toml=only_exact).headline["composed"] == 0.25


def test_a_declared_field_must_be_in_every_gold_unless_missing_means_null():
    pairs = ({"total": 1}, {"total": 1}), ({"po": 1}, {"total": 2})
    with pytest.raises(InputError, match=r'gold:2: item "1" does not mention .* "total"'):
        Scored(*pairs, toml=TOTAL)
    assert Scored(*pairs, toml=TOTAL, dataset='absent = "null"').counts("total") == (1, 1, 0)


def test_a_declared_field_that_no_gold_has_names_the_nearest():
    pair = {"totals": 1, "date": 1}, {}
    with pytest.raises(ConfigError, match=r'gates.toml:4: .*"total".*Did you mean "totals"'):
        Scored(pair, toml=TOTAL)
    (note,) = Scored(pair, toml=TOTAL, dataset='absent = "null"').scorer.notes
    assert '"totals"' in note


def test_undeclared_fields_are_the_union_of_the_golds_keys():
    scored = Scored(({"a": 1}, {"a": 1, "b": 2, "c": {"d": 3}}), ({"b": 2}, {"b": 2}))
    assert scored.counts("b") == (1, 1, 0)
    assert scored.scores[0].unscored_keys == ("c.d",)
    assert set(scored.scorer.rubric.fields) == {"a", "b"}


def test_nested_and_dotted_keys_name_the_same_field():
    assert Scored(({"a": {"b": 1}}, {"a.b": 1}), ({"a.b": 1}, {"a": {"b": 1}})).n("a.b") == 2
    scored = Scored(({"": {"": 1}, "No.": 2}, {"": {"": 1}, "No.": 2}), ({"": None}, {}))
    assert scored.counts(".") == scored.counts("No.") == (1, 0, 0)


@pytest.mark.parametrize(
    "record",
    [{"a": {"b": 1}, "a.b": 1}, {"a": [{"b": 1}], "a.b": 1}, {"t": [{"a.b": 1, "a": {"b": 1}}]}],
)
def test_two_gold_keys_with_one_dotted_name_are_an_error(record):
    with pytest.raises(InputError, match=r'gold:1: .*two keys that are both named "(t\.)?a\.b"'):
        Scored((record, {}))


def test_two_output_keys_with_one_dotted_name_are_an_error():
    with pytest.raises(InputError, match=r'two keys that are both named "a\.b"'):
        Scored(({"a.b": 1}, {"a.b": 1, "a": {"b": 2}}))


@pytest.mark.parametrize("output", [["a"], {"k": "a"}, [{"k": "a"}], OPEN])
def test_a_list_or_record_where_the_gold_has_a_value_is_wrong(output):
    assert one("a", output).counts("x") == (0, 1, 1)


@pytest.mark.parametrize("output", ["a", ["a"], [{"k": "a"}], 0])
def test_anything_else_where_the_gold_has_a_record_is_wrong(output):
    assert one({"k": "a"}, output).counts("x.k") == (0, 1, 1)


def test_a_value_beside_the_dotted_keys_of_its_record_is_listed():
    scored = Scored(({"x": {"k": 1}}, {"x": "stray", "x.k": 1}))
    assert (scored.counts("x.k"), scored.scores[0].unscored_keys) == ((1, 0, 0), ("x",))


def test_a_record_may_be_absent_or_unresolved_as_a_whole():
    full = {"x": {"k": "a"}}
    golds = [full, {"x": None}, {"x": "N/A"}, {"x": OPEN}]
    scored = Scored(*((gold, full) for gold in golds), dataset='null_values = ["N/A"]')
    assert (scored.counts("x.k"), scored.metrics("x.k")["unresolved"]) == ((1, 2, 0), 1)
    assert list(scored.scorer.rubric.fields) == ["x.k"]


def test_the_values_of_a_record_inherit_its_rule():
    toml = '[fields.x]\nignore_case = true\n[fields."x.b"]\nignore_case = false'
    scored = Scored(({"x": {"a": "u", "b": "u"}}, {"x": {"a": "U", "b": "U"}}), toml=toml)
    assert (scored.counts("x.a"), scored.counts("x.b")) == ((1, 0, 0), (0, 1, 1))


@pytest.mark.parametrize("output", ["a", None, ["a"]])
def test_an_unresolved_cell_is_left_out_and_counted(output):
    scored = one(OPEN, output)
    assert (scored.n("x"), scored.metrics("x")["unresolved"]) == (0, 1)
    assert (scored.cell("x").verdict, scored.cell("x").reason) == ("unresolved", "smudged")


GOLD = {"a": 1, "none": None, "tags": ["p", "q"], "rows": [{"k": 1, "v": None}] * 2, "open": OPEN}


@pytest.mark.parametrize("output", [FAILED, Output("", GOLD, abstained=True)])
def test_a_failed_or_abstained_item_stays_in_every_denominator(output):
    scored = Scored((GOLD | {"other": 1}, GOLD | {"other": 1}), (GOLD, output))
    assert [scored.counts(name) for name in ("a", "tags", "rows")] == [(1, 0, 1), *[(2, 0, 2)] * 2]
    for name in ("a", "tags", "rows", "rows.k"):
        assert scored.metrics(name)["exact"] == scored.metrics(name)["partial"] == 0.5
    assert (scored.n("none"), scored.metrics("none")["exact"]) == (1, 0)
    assert (scored.n("open"), scored.n("other")) == (0, 1)
    assert scored.headline["complete"] == 0.5
    assert scored.metrics("a")["abstained"] == output.abstained


def test_the_worst_case_of_a_failed_item_has_a_wrong_value_everywhere():
    scored = Scored((GOLD | {"empty": []}, FAILED))
    names = ("a", "none", "tags", "empty", "rows", "rows.k", "rows.v", "open")
    assert [scored.counts(name, "worst")[1] for name in names] == [1, 1, 2, 1, 2, 2, 2, 0]


@pytest.mark.parametrize(
    "output",
    [
        {"a": ABSTAIN, "t": ABSTAIN, "none": ABSTAIN, "b": 1},
        Output("", {"a": 1, "b": 1}, abstained_fields=frozenset({"a", "t", "none"})),
    ],
)
def test_an_abstained_field_is_a_miss_that_is_counted_apart(output):
    scored = Scored(({"a": 1, "t": [{"k": 1}], "none": None, "b": 1}, output))
    for name in ("a", "t", "t.k"):
        metrics = scored.metrics(name)
        assert scored.counts(name) == (0, 0, 1)
        assert (metrics["abstained"], metrics["missing"], metrics["mismatched"]) == (1, 0, 0)
    assert (scored.n("none"), scored.counts("b")) == (0, (1, 0, 0))


@pytest.mark.parametrize(
    ("gold", "rule", "message"),
    [
        ("a", 'type = "rows"', "a single value .* declared as rows"),
        (["a"], 'type = "rows"', "a list .* declared as rows"),
        ([{"k": 1}], 'type = "text"', "rows .* declared as text"),
        ({"k": 1}, 'type = "text"', r"gates.toml:5: .*is a record in the gold"),
        ([{"sku": 1}], 'key = ["skew"]', r'gates.toml:5: .*"skew".*Did you mean "sku"'),
        ("a", 'lens = "row_f1"', "gates.toml:5: .*no row_f1"),
        ("a", 'locale = "en_UZ"', 'gates.toml:5: unknown locale "en_UZ"'),
        ("a", 'aliases = [["a", "b"], ["b", "c"]]', 'gates.toml:5: "b" is in two groups'),
        ("a", 'aliases = ["a", "b"]', "gates.toml:5: .*nothing to be the same as"),
        ([{"k": 1}], '\n[fields.x.kk]\ntype = "id"', r'gates.toml:6: .*Did you mean "x\.k"'),
        ([{"k": 1}], 'tier = "noise"\n[fields.x.k]\ntier = "gate"', "gates.toml:7: .*noise"),
    ],
)
def test_a_rule_that_cannot_be_followed_is_an_error_at_its_place(gold, rule, message):
    with pytest.raises((ConfigError, InputError), match=message):
        one(gold, gold, rule)
