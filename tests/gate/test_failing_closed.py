import pytest

from tests.gate.cases import NO_SHIP, SHIP, UNDECIDED, require, totals
from tests.projects import Sample, write_lines

NUMBER = '[fields.total]\ntype = "number"\n'


@pytest.mark.parametrize(
    ("pattern", "metric", "line", "code"),
    [
        ("rf", "precision", 0.9, UNDECIDED),  # 1 as shown, 1/2 had it answered wrongly
        ("rf", "precision", 0.5, SHIP),
        ("rrrf", "f1", 0.8, UNDECIDED),  # 6/7, and 6/8
        ("rrrf", "f1", 0.75, SHIP),
        ("rrrf", "f1", 0.9, NO_SHIP),
        ("rF", "precision", 0.9, UNDECIDED),  # its gold mentions the field, if only as null
        ("rm", "precision", 0.9, SHIP),  # saying nothing is an answer, not a failure
    ],
)
def test_failing_never_helps(tmp_path, pattern, metric, line, code):
    toml = require(field="total", metric=metric, min=line)
    assert totals(tmp_path, pattern, toml).gate().code == code


def test_failing_does_not_keep_a_count_under_its_max(tmp_path):
    toml = require(field="total", metric="fp", max=0)
    assert totals(tmp_path, "rf", toml).gate().code == UNDECIDED


@pytest.mark.parametrize(
    ("pattern", "line", "code"),
    [
        ("rm", 0, NO_SHIP),
        ("rf", 0, UNDECIDED),
        ("rF", 0, SHIP),
        ("mf", 1, UNDECIDED),
        ("mf", 2, SHIP),
    ],
)
def test_a_failed_item_might_have_missed_its_values(tmp_path, pattern, line, code):
    toml = require(field="total", metric="missing", max=line)
    assert totals(tmp_path, pattern, toml).gate().code == code


@pytest.mark.parametrize("clause", [{"field": "rows"}, {}])
def test_a_failed_item_might_have_repeated_a_row(tmp_path, clause):
    gold = {id: {"rows": [{"k": 1}]} for id in "ab"}
    toml = '[fields.rows]\nkey = ["k"]\n' + require(**clause, metric="duplicates", max=0)
    assert Sample(tmp_path, gold, gold, toml).gate().code == SHIP
    assert Sample(tmp_path, gold, {"a": gold["a"]}, toml).gate().code == UNDECIDED


@pytest.mark.parametrize("line", [{"metric": "precision", "min": 0.5}, {"metric": "fp", "max": 1}])
def test_a_failed_item_counts_against_an_undeclared_field_that_others_invent(tmp_path, line):
    gold = {"a": {"tip": 1}, "b": {"name": "x"}, "c": {"name": "y"}}
    outputs = {id: record | {"tip": 1} for id, record in gold.items()}
    sample = Sample(
        tmp_path, gold, outputs, require(field="tip", **line), dataset='absent = "null"'
    )
    assert sample.gate().code == NO_SHIP
    del outputs["c"]
    sample.set_outputs(outputs)
    assert sample.gate().code == UNDECIDED


def test_a_failed_page_might_have_invented_a_table(tmp_path):
    table = "| a | b |\n|---|---|\n| 1 | 2 |"
    toml, gold = require(field="table", min=0.9), {"a": table, "b": "Text."}
    sample = Sample(tmp_path, gold, gold | {"b": table}, toml, dataset='task = "markdown"')
    assert sample.gate().code == NO_SHIP
    sample.set_outputs({"a": table})
    assert sample.gate().code == UNDECIDED


def test_an_empty_name_is_not_the_default_pipeline(tmp_path):
    sample = totals(tmp_path, "r", require(min=1.0))
    assert sample.gate("--pipeline", "").json["decision"] == "undecided"
    assert sample.cli("--pipeline", "", "gate").code == UNDECIDED


def test_abstaining_on_a_whole_item_helps_no_more_than_failing(tmp_path):
    sample = totals(tmp_path, "rr", require(field="total", metric="precision", min=0.9))
    lines = [{"id": "0", "output": {"total": "10"}}, {"id": "1", "abstained": True}]
    write_lines(tmp_path / "p.jsonl", lines)
    said = sample.gate().json
    assert (said["decision"], said["failed"], said["abstained"]) == ("undecided", 0, 1)


@pytest.mark.parametrize(("entries", "worst"), [([], 4 / 5), ([1], 4 / 5), ([1, 2, 3, 4], 4 / 8)])
@pytest.mark.parametrize("field", ["list", "rows", "rows.v"])
def test_a_failed_item_might_have_given_as_many_wrong_entries_as_its_gold(
    tmp_path, field, entries, worst
):
    def record(values):
        return {"list": values, "rows": [{"v": value} for value in values]}

    gold = {"a": record([1, 2, 3, 4]), "b": record(entries)}
    for line, code in ((worst, SHIP), (worst + 0.01, UNDECIDED)):
        toml = require(field=field, metric="precision", min=line)
        assert Sample(tmp_path, gold, {"a": gold["a"]}, toml).gate().code == code


def test_a_failed_item_counts_against_a_declared_field_that_its_gold_leaves_out(tmp_path):
    gold = {"a": {"total": 1}, "b": {"name": "x"}}
    toml = NUMBER + require(field="total", metric="precision", min=0.9)
    sample = Sample(tmp_path, gold, {"a": gold["a"]}, toml, dataset='absent = "null"')
    assert sample.gate().code == UNDECIDED


class TestOpenCells:
    def sample(self, folder, line, dataset=""):
        gold = {"a": {"total": 1234}, "b": {"total": 5}, "c": {"total": 6}, "d": {"total": 7}}
        outputs = {**gold, "a": {"total": "1,234"}, "d": {"total": 8}}
        toml = NUMBER + require(field="total", metric="exact", min=line)
        return Sample(folder, gold, outputs, toml, dataset=dataset)

    @pytest.mark.parametrize(("line", "code"), [(0.5, SHIP), (0.75, UNDECIDED), (0.76, NO_SHIP)])
    def test_decide_only_what_holds_either_way(self, tmp_path, line, code):
        ran = self.sample(tmp_path, line).gate()
        assert (ran.code, ran.json["clauses"][0]["value"]) == (code, 0.5)

    def test_are_reported_with_their_value_and_the_remedy(self, tmp_path):
        out = self.sample(tmp_path, 0.75).cli("gate").out
        assert '"1,234" against the gold "1234" (item a) is ambiguous' in out
        assert "Set `locale`" in out

    @pytest.mark.parametrize(("locale", "code"), [("en_US", SHIP), ("de_DE", NO_SHIP)])
    def test_are_settled_by_a_locale(self, tmp_path, locale, code):
        assert self.sample(tmp_path, 0.75, f'locale = "{locale}"').gate().code == code

    @pytest.mark.parametrize(("action", "code"), [("accept", SHIP), ("reject", NO_SHIP)])
    def test_are_settled_by_a_verdict(self, tmp_path, action, code):
        sample = self.sample(tmp_path, 0.75)
        sample.cli("verdict", "a", "total", action)
        assert sample.gate().code == code

    def test_a_row_whose_key_is_ambiguous_is_not_counted_as_found(self, tmp_path):
        gold = {"a": {"rows": [{"on": "2024-04-03", "v": 1}]}}
        output = {"a": {"rows": [{"on": "03/04/2024", "v": 1}]}}
        toml = '[fields.rows]\nkey = ["on"]\n[fields."rows.on"]\ntype = "date"\n'
        for field in ("rows", "rows.v"):
            clause = require(field=field, metric="recall", min=1.0)
            assert Sample(tmp_path, gold, output, toml + clause).gate().code == UNDECIDED


def test_a_clause_on_a_null_metric_is_undecided(tmp_path):
    ran = totals(tmp_path, "mm", require(field="total", metric="precision", min=0.0)).gate()
    assert ran.code == UNDECIDED
    assert ran.json["clauses"][0].items() >= {"value": None, "holds": None}.items()


def test_a_gate_field_that_is_always_unresolved_is_undecided(tmp_path):
    gold = {"a": {"total": {"$unresolved": "smudged"}}}
    ran = Sample(tmp_path, gold, {"a": {"total": 1}}, '[fields.total]\ntier = "gate"').gate()
    assert (ran.code, ran.json["unresolved"]) == (UNDECIDED, 1)


@pytest.mark.parametrize(
    ("pattern", "metric", "code"),
    [
        ("rrr", "recall", SHIP),
        ("rrm", "recall", SHIP),
        ("rre", "recall", UNDECIDED),
        ("rri", "recall", UNDECIDED),
        ("rrf", "recall", UNDECIDED),
        ("rrm", "precision", UNDECIDED),
        ("rrw", "precision", SHIP),
        ("ww", "recall", UNDECIDED),
    ],
)
def test_min_items_counts_only_items_that_bear_the_value_out(tmp_path, pattern, metric, code):
    toml = require(field="total", metric=metric, min=0.1, min_items=3)
    assert totals(tmp_path, pattern, toml).gate().code == code
