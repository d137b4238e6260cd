import pytest

from parseval_tui import Project
from tests.labelling.projects import EXACT, NET, TOTAL, Unlabelled, changes, totals
from tests.projects import write_lines

RIGHT = totals(["1"] * 140)
STAKES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95)


def labels_to_win(size, mean, goal):
    """Of values that are all 1, by the formula in the manual."""
    wealths = [1.0] * len(STAKES)
    for seen in range(size):
        need = (size * mean - seen) / (size - seen)
        wealths = [
            w * (1 + stake * (1 / need - 1)) for w, stake in zip(wealths, STAKES, strict=True)
        ]
        if sum(wealths) / len(STAKES) >= goal:
            return seen + 1
    return None


def label_file(files, ids, value="1"):
    lines = [{"id": id, "field": "total", "value": value} for id in ids]
    write_lines(files.folder / "labels.jsonl", lines)
    assert files.cli("label", "--file", files.folder / "labels.jsonl").code == 0


def test_it_stops_where_the_formula_does(tmp_path):
    files = Unlabelled(tmp_path / "holds", RIGHT, None, EXACT.format(0.9))
    assert len(files.label_until_done(RIGHT)) == labels_to_win(140, 0.9, 20)
    clauses = EXACT.format(0.3), EXACT.format(0.2), EXACT.format(0.1)
    files = Unlabelled(tmp_path / "fails", RIGHT, None, *clauses)
    assert len(files.label_until_done(totals(["2"] * 140))) == labels_to_win(140, 0.7, 3 * 20)
    assert (files.gate()["decision"], files.gate()["sampled"]["risk"]) == ("no-ship", 0.05)
    truth, new, old = changes(140, fixed=100, broken=0)
    files = Unlabelled(tmp_path / "net", new, old, NET.format(0.02))
    asked = files.label_until_done(truth)
    assert len(asked) == labels_to_win(100, 0.5 - 0.02 * 140 / (2 * 100), 20)
    assert all(new[id] != old[id] for id, _ in asked)


def test_labels_after_a_skipped_cell_are_no_sample(tmp_path):
    files = Unlabelled(tmp_path, RIGHT, None, EXACT.format(0.9))
    first, *rest = (id for id, _ in files.next(100))
    label_file(files, rest)
    assert files.gate()["decision"] == "undecided"
    assert files.next() == [(first, "total")]
    label_file(files, [first])
    assert files.gate()["decision"] == "ship"


def test_what_is_certain_overrules_the_sample(tmp_path):
    files = Unlabelled(tmp_path, RIGHT, None, EXACT.format(0.9))
    asked = {id for id, _ in files.label_until_done(RIGHT)}
    label_file(files, sorted(RIGHT.keys() - asked)[:15], "2")
    assert (files.gate()["decision"], files.gate()["sampled"]) == ("no-ship", None)


def test_only_outputs_and_rules_move_the_order_and_each_move_is_a_try(tmp_path):
    files = Unlabelled(tmp_path, RIGHT, None, EXACT.format(0.9))
    order = files.next(20)
    files.ids.reverse()
    files.set_gold({})
    timed = [{"id": id, "output": RIGHT[id], "latency_s": 3} for id in files.ids]
    write_lines(tmp_path / "new.jsonl", timed)
    files.set_outputs("old", totals(["5"] * 140))
    files.set_gate(EXACT.format(0.8), fields=TOTAL + 'feared = "We overpay."')
    assert files.next(20) == order
    label_file(files, [id for id, _ in files.next(40)])
    assert (files.gate()["decision"], files.gate()["earlier_tries"]) == ("ship", 0)
    files.set_outputs("new", {**RIGHT, "i0000": {"total": "1.0"}})
    assert files.gate()["decision"] == "undecided"
    files.label_until_done(RIGHT)
    assert files.gate()["earlier_tries"] == 1
    files.set_gate(EXACT.format(0.8), fields=TOTAL + "tolerance = 1")
    assert files.gate()["decision"] == "undecided"
    files.label_until_done(RIGHT)
    assert "This is try 3 on a sample" in files.cli("gate").out


def test_the_cache_of_scores_follows_labels(tmp_path):
    files = Unlabelled(tmp_path, RIGHT, None, EXACT.format(1))
    for value, decision in ("1", "ship"), ("2", "no-ship"), ("1", "ship"):
        label_file(files, RIGHT if decision == "ship" else ["i0007"], value)
        assert files.gate()["decision"] == decision
    for answer, decision in ("--none", "no-ship"), ("--clear", "undecided"):
        files.cli("label", "i0007", "total", answer)
        assert files.gate()["decision"] == decision


@pytest.mark.parametrize(
    ("clause", "instead"),
    [
        (EXACT.format(1), "a lower `min`"),
        (EXACT.format(0.5) + "\nconfidence = 0.9", "leave it out"),
        ("min = 0.5", 'metric = "complete"'),
        ('field = "total"\nmetric = "partial"\nmin = 0.5', 'metric = "exact"'),
        ('field = "total"\nbaseline = "old"\nmax_drop = 0.1', 'metric = "net_broken"'),
    ],
)
def test_a_clause_that_no_sample_can_show_says_what_to_write(tmp_path, clause, instead):
    files = Unlabelled(tmp_path, RIGHT, totals(["1.0"] * 140), clause)
    label_file(files, [id for id, _ in files.next(50)])
    (result,) = files.gate()["clauses"]
    assert result["holds"] is None
    assert instead in result["reason"]


def test_a_stratum_with_no_label_is_not_passed_over(tmp_path):
    meta = {id: {"kind": "rare" if id == "i0000" else "usual"} for id in RIGHT}
    new = {**RIGHT, "i0000": {}}
    files = Unlabelled(tmp_path, new, None, EXACT.format(0.5) + '\neach = "kind"', meta=meta)
    label_file(files, list(RIGHT)[1:])
    assert files.next(5) == [("i0000", "total")]


def test_a_key_that_only_an_output_has_is_an_open_field(tmp_path):
    every = NET.format(0).replace('"total"', '"*"')
    files = Unlabelled(tmp_path, {"a": {"total": "1"}}, {"a": {"total": "1.0"}}, every)
    with Project.load(files.config) as project:
        assert project.gate().answer == "ship"
        files.set_outputs("old", {"a": {"total": "1.0", "tax": {"rate": 7}}})
        assert project.gate().answer == "undecided"
        assert "Give a `type` to tax.rate" in project.labelling.progress().advice[0]
    files.set_outputs("old", {"a": {"total": "1.0"}})
    files.set_outputs("other", {"a": {"total": "1", "extra": 1}})
    assert files.gate("--outputs", tmp_path / "other.jsonl")["decision"] == "undecided"


def test_equal_values_need_a_label_if_some_gold_tells_them_apart(tmp_path):
    files = Unlabelled(tmp_path, totals(["$5", "5.0"]), totals(["5", "5"]), NET.format(0))
    assert files.next(5) == [("i0000", "total")]


def test_failed_items_never_help_net_broken(tmp_path):
    one, gold = totals(["1"]), totals(["1", "1"])
    for name, new, old, decision in [
        ("candidate", one, gold, "no-ship"),
        ("baseline", totals(["2", "1"]), one, "no-ship"),
        ("both", one, totals(["1.0"]), "undecided"),
    ]:
        files = Unlabelled(tmp_path / name, new, old, NET.format(0), gold=gold)
        assert files.gate()["decision"] == decision
    files = Unlabelled(tmp_path / "advice", one, gold, NET.format(0))
    assert "Retry those before you label" in files.cli("label").out


def test_net_broken_is_a_share_of_the_items_with_a_value(tmp_path):
    gold = totals(["1", "1", "1", "1", None, None])
    new, old = totals(["2", None, "1", "1", "3", None]), totals(["1", "1", "2", "1", None, None])
    (clause,) = Unlabelled(tmp_path, new, old, NET.format(0.4), gold=gold).gate()["clauses"]
    assert (clause["value"], clause["n"], clause["holds"]) == ((3 - 1) / 5, 5, True)


@pytest.mark.parametrize(
    ("clause", "cause"),
    [
        ('metric = "net_broken"\nbaseline = "old"\nmax = 0', "needs a field"),
        ('metric = "net_broken"\nfield = "total"\nmax = 0', "needs a `baseline`"),
        (NET.format(5), "0.01 for 1%"),
        (NET.format(0) + "\nconfidence = 0.9", "takes no `confidence`"),
    ],
)
def test_a_malformed_net_broken_is_refused(tmp_path, clause, cause):
    assert cause in Unlabelled(tmp_path, totals(["1"]), None, clause).gate()["error"]


def test_an_invention_that_no_clause_would_count_is_a_doubt_before_it_is_labelled(tmp_path):
    clause = 'field = "total"\nmetric = "recall"\nmin = 0.5'
    files = Unlabelled(tmp_path, RIGHT, None, clause, fields=TOTAL + 'tier = "gate"')
    assert [doubt["code"] for doubt in files.gate()["doubts"]] == ["unguarded"]


def test_each_document_comes_once_with_the_cells_of_all_undecided_clauses(tmp_path):
    truth = {id: {"total": "1", "tax": "1", "fee": "1"} for id in RIGHT}
    fields = "".join(TOTAL.replace("total", name) for name in ("total", "tax", "fee"))
    clauses = EXACT.format(0.9), EXACT.format(0.7).replace("total", "tax")
    files = Unlabelled(tmp_path, truth, None, *clauses, fields=fields)
    asked = files.label_until_done(truth)
    ids = [id for id, _ in asked]
    assert ids == sorted(ids, key=ids.index)
    counts = [sum(field == name for _, field in asked) for name in ("total", "tax", "fee")]
    assert counts == [labels_to_win(140, 0.9, 20), labels_to_win(140, 0.7, 20), 0]


def test_a_baseline_whose_record_is_still_wrapped_is_refused(tmp_path):
    wrapped = {id: {"data": record} for id, record in RIGHT.items()}
    assert "shares no field" in Unlabelled(tmp_path, RIGHT, wrapped, NET.format(0)).gate()["error"]


def test_a_stratum_with_no_cost_is_not_passed_over_for_want_of_gold(tmp_path):
    clause, meta = 'metric = "cost_usd"\nmax = 1\neach = "kind"', {"i0000": {"kind": "priced"}}
    files = Unlabelled(tmp_path, totals(["1", "1"]), None, clause, meta=meta)
    lines = [{"id": id, "output": {"total": "1"}} for id in files.ids]
    write_lines(tmp_path / "new.jsonl", [lines[0] | {"cost_usd": 0.5}, lines[1]])
    assert files.gate()["decision"] == "undecided"
