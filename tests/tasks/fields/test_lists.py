import pytest

from tests.tasks.fields.scored import ABSTAIN, OPEN, Scored, one

GOLD = ["open the valve", "close the lid", "wait"]
OUTPUT = ["open valve", "wait", "close the lid", "leave"]


@pytest.mark.parametrize(
    ("order", "match", "tp", "similarities"),
    [
        ("sequence", "exact", 0, 0.8),
        ("sequence", "partial", 0.8, 0.8),
        ("set", "exact", 2, 2.8),
        ("set", "partial", 2.8, 2.8),
    ],
)
def test_one_answer_reads_under_all_four_rules(order, match, tp, similarities):
    scored = one(GOLD, OUTPUT, f'type = "list"\norder = "{order}"\nmatch = "{match}"')
    assert scored.counts("x") == pytest.approx((tp, 4 - tp, 3 - tp))
    assert scored.metrics("x")["partial"] == pytest.approx(similarities / 4)
    assert scored.cell("x").score == pytest.approx(2 * tp / 7)
    assert (scored.n("x"), scored.metrics("x")["exact"]) == (1, 0)


def test_a_list_is_an_exact_sequence_by_default():
    assert one(["a", "b"], ["b", "a"]).counts("x") == (0, 2, 2)


def test_a_set_pairs_for_the_highest_total_and_not_the_best_first():
    gold, output = ["a b c d", "a b c e"], ["a b c d", "b c d g"]
    # The equal pair makes 1 and leaves two entries under the threshold.
    rule = 'order = "set"\nmatch = "partial"\nthreshold = 0.6'
    assert one(gold, output, rule).counts("x")[0] == pytest.approx(0.75 + 0.75)


@pytest.mark.parametrize(
    ("gold", "output", "counts"),
    [
        (["a", "a"], ["a"], (1, 0, 1)),
        (["a"], ["a", "a"], (1, 1, 0)),
        (["a", "b"], [], (0, 0, 2)),
        ([], ["a", "b"], (0, 2, 0)),
        (["a"], ["a", None, ""], (1, 0, 0)),
        (["a"], "a", (0, 1, 1)),
        (["a"], {"k": "a"}, (0, 1, 1)),
        (["a"], [["a"]], (0, 1, 1)),
        ([[1, 2], [3, 4]], [["1", 2], [4, 3]], (1, 1, 1)),
        (["a", OPEN], ["a", "anything"], (1, 0, 0)),
        (["a", OPEN], ["a"], (1, 0, 0)),
        (["a", OPEN], ["a", "b", "c"], (1, 1, 0)),
        (["a", {"$unresolved": ""}], ["a", "b"], (1, 0, 0)),
        (["a"], [OPEN], (0, 1, 1)),
    ],
)
@pytest.mark.parametrize("order", ["sequence", "set"])
def test_entries_are_counted_one_by_one(order, gold, output, counts):
    assert one(gold, output, f'order = "{order}"').counts("x") == counts


def test_an_unresolved_entry_is_counted_as_such():
    scored = one(["a", OPEN], ["a", "b"])
    assert (scored.metrics("x")["unresolved"], scored.metrics("x")["exact"]) == (1, 1)


def test_an_abstained_entry_is_a_miss_and_no_invention():
    scored = one(["a", "b"], ["a", ABSTAIN])
    assert (scored.counts("x"), scored.metrics("x")["abstained"]) == ((1, 0, 1), 1)


def test_an_ambiguous_entry_of_a_set_leaves_the_cell_open():
    scored = one([5, 1234], ["1,234", 5], 'order = "set"')
    assert (scored.counts("x"), scored.counts("x", "best")) == ((1, 1, 1), (2, 0, 0))
    assert scored.metrics("x")["ambiguous"] == 1


def test_records_declared_as_a_list_are_right_only_as_a_whole():
    gold, output = [{"a": 1, "b": 2}, {"a": 3}], [{"b": 2, "a": 1}, {"a": 3, "b": 4}]
    assert one(gold, output, 'type = "list"').counts("x") == (1, 1, 1)


def test_a_long_set_of_numbers_needs_no_search_of_all_pairs():
    scored = Scored(
        ({"x": list(range(5000))}, {"x": list(range(4999, 9999))}), toml='[fields.x]\norder = "set"'
    )
    assert scored.counts("x") == (1, 4999, 4999)
