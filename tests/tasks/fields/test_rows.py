import pytest

from parseval_tui.errors import InputError
from tests.tasks.fields.scored import OPEN, Scored, one

KEYED = 'type = "rows"\nkey = ["sku"]'
both_ways = pytest.mark.parametrize("rule", [KEYED, 'type = "rows"'])


def row(sku, name, price):
    return {"sku": sku, "name": name, "price": price}


BOLT, NUT, PIN = row("A", "bolt", 7.25), row("B", "nut", 2), row("C", "pin", 3)


def rows_metrics(scored, name="x"):
    metrics = scored.metrics(name)
    return metrics["exact_row"], pytest.approx(metrics["row_f1"])


@both_ways
def test_rows_in_any_order_are_exact(rule):
    scored = one([BOLT, NUT], [NUT, BOLT], rule)
    assert scored.counts("x") == scored.counts("x.price") == (2, 0, 0)
    assert (scored.n("x.price"), scored.metrics("x")["exact"]) == (1, 1)


@both_ways
def test_an_empty_output_misses_the_row(rule):
    metrics = one([BOLT], [], rule).metrics("x")
    assert (metrics["fn"], metrics["recall"], metrics["precision"]) == (1, 0, None)


@both_ways
def test_two_unrelated_rows_cost_twice_what_one_does(rule):
    single, double = one([BOLT], [PIN], rule), one([BOLT, NUT], [PIN, row("D", "cap", 9)], rule)
    for name in ("x", "x.sku", "x.name", "x.price"):
        assert (single.counts(name), double.counts(name)) == ((0, 1, 1), (0, 2, 2))


@both_ways
def test_a_row_with_a_wrong_price_is_found_but_not_exact(rule):
    scored = one([BOLT], [BOLT | {"price": 7.0}], rule)
    assert (scored.counts("x"), scored.counts("x.price")) == ((1, 0, 0), (0, 1, 1))
    assert (rows_metrics(scored), scored.cell("x").score) == ((0, 0), 0)
    assert {c.field for c in scored.cells() if c.verdict == "wrong"} == {"x", "x.price"}


@both_ways
def test_a_missed_row_is_missed_in_each_column(rule):
    scored = one([BOLT, NUT], [BOLT], rule)
    assert [scored.metrics(f"x.{name}")["recall"] for name in BOLT] == [0.5] * 3
    assert rows_metrics(scored) == (0.5, 2 / 3)


def test_the_first_row_of_a_key_is_scored_and_the_rest_are_duplicates():
    scored = one([BOLT], [BOLT | {"price": 1}, BOLT, BOLT | {"name": "screw"}], KEYED)
    assert (scored.counts("x"), scored.metrics("x")["duplicates"]) == ((1, 0, 0), 2)
    columns = [scored.counts(f"x.{name}") for name in BOLT]
    assert columns == [(1, 0, 0), (1, 1, 0), (0, 1, 1)]
    assert rows_metrics(scored) == (0, 0)


def test_a_faithful_duplicate_costs_row_f1_but_not_precision():
    scored = one([BOLT], [BOLT, BOLT], KEYED)
    assert (scored.metrics("x")["precision"], scored.metrics("x")["exact"]) == (1, 0)
    assert (rows_metrics(scored), scored.headline["complete"]) == ((1, 2 / 3), 0)


def test_an_invented_key_given_twice_is_one_invented_row_and_a_duplicate():
    scored = one([BOLT], [BOLT, PIN, PIN], KEYED)
    assert (scored.counts("x"), scored.metrics("x")["duplicates"]) == ((1, 1, 0), 1)
    assert scored.counts("x.price") == (1, 2, 0)


def test_a_duplicate_never_pairs_with_a_gold_row_that_lacks_its_key():
    scored = one([NUT | {"sku": None}], [PIN, NUT | {"sku": "C"}], KEYED)
    assert (scored.counts("x"), scored.metrics("x")["duplicates"]) == ((0, 1, 1), 1)


def test_without_a_key_a_repeated_row_is_invented():
    assert one([BOLT], [BOLT, BOLT]).counts("x") == (1, 1, 0)


def test_a_key_pairs_whatever_the_other_cells_say():
    assert one([BOLT], [PIN | {"sku": "A"}], KEYED).counts("x") == (1, 0, 0)
    assert one([BOLT], [BOLT | {"sku": "a"}], KEYED).counts("x") == (0, 1, 1)


def test_a_key_of_several_columns_is_compared_by_their_types():
    gold = [{"day": "2024-04-03", "n": 1, "v": "a"}, {"day": "2024-04-03", "n": 2, "v": "b"}]
    output = [{"day": "3 April 2024", "n": "2.0", "v": "b"}]
    rule = 'key = ["day", "n"]\n[fields."x.day"]\ntype = "date"'
    assert rows_metrics(one(gold, output, rule)) == (0.5, 2 / 3)


@pytest.mark.parametrize("twin", ["A", " A"])
def test_gold_keys_must_be_unique(twin):
    with pytest.raises(InputError, match=r'gold:1: item "0" has two rows of "x" with the key sku'):
        one([BOLT, NUT | {"sku": twin}], [], KEYED)


@pytest.mark.parametrize(
    ("gold", "output", "paired"),
    [
        ("abcd", "abxx", 1),
        ("abcd", "axxx", 0),
        ("ab..", "ax..", 1),
        ("ab..", "a.x.", 0),
        ("a...", "axx.", 0),
        ("abc.", "a...", 0),
        ("ab??", "axxx", 1),
    ],
)
def test_a_pair_needs_half_of_the_cells_filled_on_either_side(gold, output, paired):
    def table(cells):
        return [
            {name: {".": None, "?": OPEN}.get(c, c) for name, c in zip("pqrs", cells, strict=True)}
        ]

    assert one(table(gold), table(output)).counts("x")[0] == paired


def test_a_noise_column_leaves_the_row_exact():
    scored = one([BOLT], [BOLT | {"name": "screw"}], '\n[fields."x.name"]\ntier = "noise"')
    assert (rows_metrics(scored), scored.counts("x.name")) == ((1, 1), (0, 1, 1))
    assert scored.headline["composed"] == scored.headline["complete"] == 1


def test_the_columns_of_a_noise_table_are_noise():
    scored = Scored(({"x": [BOLT], "y": 1}, {"x": [], "y": 1}), toml='[fields.x]\ntier = "noise"')
    assert scored.scorer.rubric.fields["x.price"].tier == "noise"
    assert scored.headline["composed"] == scored.headline["complete"] == 1


def test_a_table_keeps_half_its_weight_and_its_columns_share_the_rest():
    scored = Scored(({"x": [BOLT], "y": 1}, {"x": [BOLT | {"price": 1}], "y": 1}))
    assert scored.headline["composed"] == pytest.approx((1 + 0.5 * 0 + 0.5 * 2 / 3) / 2)


def test_rows_inside_rows_pair_only_within_their_parents():
    gold = [{"order": 1, "lines": [BOLT]}, {"order": 2, "lines": [NUT, PIN]}]
    output = [{"order": 2, "lines": [PIN, BOLT]}, {"order": 1, "lines": [NUT]}]
    scored = one(gold, output)
    assert scored.counts("x") == (2, 0, 0)
    assert scored.counts("x.lines") == scored.counts("x.lines.price") == (1, 2, 2)
    assert (rows_metrics(scored), rows_metrics(scored, "x.lines")) == ((0, 0), (1 / 3, 1 / 3))


def test_a_list_inside_a_row_follows_its_own_order_rule_in_pairing_too():
    gold, output = [{"tags": ["a", "b"]}], [{"tags": ["b", "a"]}]
    assert one(gold, output).counts("x") == (0, 1, 1)
    as_set = one(gold, output, '\n[fields."x.tags"]\norder = "set"')
    assert (as_set.counts("x"), as_set.counts("x.tags")) == ((1, 0, 0), (2, 0, 0))


def test_a_row_of_nothing_is_no_row():
    scored = Scored(({"rows": [{"tags": []}]}, {"rows": [{"tags": []}]}))
    assert (scored.n("rows"), scored.headline["complete"]) == (0, 1)
    assert one([BOLT, ""], [BOLT, row(None, "", None), {}, None]).counts("x") == (1, 0, 0)


@pytest.mark.parametrize("output", ["bolt", BOLT, ["bolt"], [[BOLT]]])
def test_what_is_no_table_misses_every_row(output):
    assert one([BOLT, NUT], output).counts("x") == (0, 1, 2)


@both_ways
def test_an_unresolved_cell_is_left_out_of_its_row(rule):
    scored = one([BOLT | {"price": OPEN}], [BOLT], rule)
    assert (rows_metrics(scored), scored.n("x.price")) == ((1, 1), 0)
    assert scored.metrics("x.price")["unresolved"] == 1


@both_ways
def test_an_unresolved_row_excuses_one_output_row(rule):
    scored = one([BOLT, OPEN], [NUT, BOLT, PIN], rule)
    assert (scored.counts("x"), scored.metrics("x")["unresolved"]) == ((1, 1, 0), 1)


def test_a_row_whose_key_is_unresolved_pairs_by_agreement():
    assert rows_metrics(one([BOLT | {"sku": OPEN}, NUT], [NUT, BOLT], KEYED)) == (1, 1)


def test_an_ambiguous_cell_leaves_its_table_open():
    scored = one([BOLT | {"price": 1234}], [BOLT | {"price": "1,234"}])
    assert (scored.metrics("x")["row_f1"], scored.metrics("x", "best")["row_f1"]) == (0, 1)
    assert scored.cell("x").verdict == "ambiguous"


def test_tables_nested_as_deep_as_input_may_be_are_scored():
    gold = output = None
    for level in range(31):
        gold, output = [{"n": 1, "in": gold}], [{"n": 1, "in": output, "extra": level}]
    assert one(gold, output).headline["composed"] == pytest.approx(1)


def test_a_long_table_whose_rows_all_half_agree_is_still_paired():
    table = [{"unit": "kg", "currency": "EUR", "sku": n, "price": -n} for n in range(4000)]
    assert one(table, table[::-1]).metrics("x")["exact_row"] == 1
