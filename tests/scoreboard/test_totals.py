from hypothesis import given
from hypothesis import strategies as st

from parseval_tui.model import Item, Output
from parseval_tui.scoreboard.ledger import Ledger, Scored
from parseval_tui.tasks.page_cells import page_tally
from parseval_tui.tasks.tally import ONE, ItemScore, item_tally
from tests.gate.cases import totals, vendors
from tests.projects import Sample

scores = st.floats(0, 1)


@given(st.lists(st.tuples(st.sampled_from("abcde"), scores, st.none() | scores, st.booleans())))
def test_running_totals_equal_the_sum_of_what_is_left(steps):
    def item_score(score):
        return ItemScore((page_tally("f", score), item_tally(score == 1, True)))

    ledger, left = Ledger(), {}
    ledger.groups(["half"])
    for id, machine, reviewed, dropped in steps:
        left[id] = machine, machine if reviewed is None else reviewed
        first = item_score(machine)
        item = Item(id, meta={"half": id in "ab"})
        ledger.update(
            [Scored(item, Output(id), first, first if reviewed is None else item_score(reviewed))]
        )
        if dropped:
            ledger.update([], [id])
            del left[id]
    for (label,), items in ledger.groups(["half"]).items():
        inside = [pair for id, pair in left.items() if (id in "ab") == (label == "true")]
        for side, machine in enumerate((True, False)):
            counts = items.totals(machine=machine)["f"]
            assert counts.n == len(inside)
            assert counts.similarity == sum(int(pair[side] * ONE) for pair in inside)
    assert ledger.whole.entries.keys() == left.keys()


def test_fields_come_lowest_first_then_by_tier_wrong_cells_and_name(tmp_path):
    names = ["b", "a", "many", "gated", "good", "empty", "half"]
    gold = {"1": dict.fromkeys(names, "x") | {"empty": None}, "2": dict.fromkeys(names)}
    gold["2"] |= {"many": "x", "half": "x"}
    outputs = {"1": {"good": "x", "half": "x"}, "2": {}}
    report = Sample(tmp_path, gold, outputs, '[fields.gated]\ntier = "gate"').report()
    ranked = [field["name"] for field in report["fields"]]
    assert ranked == ["gated", "many", "a", "b", "half", "good", "empty"]


def test_strata_come_worst_first_with_their_own_counts(tmp_path):
    sample = totals(tmp_path, "rrrfwe", "", meta=vendors("aabbcd"), dataset='strata = ["vendor"]')
    strata = [
        (s["by"], s["value"], s["items"], s["failed"], s["fields"][0]["recall"], s["thin"])
        for s in sample.report()["strata"]
    ]
    assert strata == [
        ("vendor", "c", 1, 0, 0, True),
        ("vendor", "b", 2, 1, 0.5, True),
        ("vendor", "a", 2, 0, 1, True),
        ("vendor", "d", 1, 0, None, True),
    ]
    assert "n/a" in sample.cli("report").out


def test_by_adds_a_cross_tab(tmp_path):
    meta = {str(n): {"a": n % 2, "b": n // 2} for n in range(4)}
    sample = totals(tmp_path, "rrrw", "", meta=meta)
    strata = sample.report("--by", "a,b")["strata"]
    assert [(s["by"], s["values"], s["metrics"]["score"]) for s in strata[:2]] == [
        ("a,b", ["1", "1"], 0),
        ("a,b", ["0", "0"], 1),
    ]
    assert 'Did you mean "a"?' in sample.cli("report", "--by", "aa").err
