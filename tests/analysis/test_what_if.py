import pytest

from parseval_tui.config.edit import ClauseEdit, FieldEdit, NewClause
from parseval_tui.errors import ConfigError, InputError
from parseval_tui.project import Project
from tests.projects import Sample


def answers(overview):
    return [standing.decision.answer for standing in overview.standings]


def headline(overview):
    return overview.standings[0].board.metrics["score"]


@pytest.fixture
def sample(tmp_path):
    """34 fields, of which `p` has only the gate field wrong, and `q` none."""
    gold = {"rescue": "open"} | {f"f{n}": n for n in range(33)}
    toml = """
        [pipelines.q]
        outputs = "q.jsonl"
        [fields.rescue]
        tier = "gate"  # lives depend on it
        [[gate.require]]
        min = 0.9
    """
    sample = Sample(tmp_path, {"a": gold}, {"a": gold | {"rescue": "shut"}}, toml)
    sample.set_outputs({"a": gold}, "q")
    return sample


@pytest.fixture
def analyst(sample):
    with Project.load(sample.config) as project:
        yield project.analysis


def test_giving_the_gate_field_two_fifths_of_the_weight_brings_the_headline_to_0_6(sample, analyst):
    before = sample.config.read_bytes()
    tried = analyst.what_if([FieldEdit("rescue", "weight", 22)])
    assert headline(tried.before) == pytest.approx(33 / 34)
    assert headline(tried.after) == pytest.approx(0.6)
    assert next(field.weight for field in tried.fields if field.name == "rescue") == 22
    assert sample.config.read_bytes() == before


@pytest.mark.parametrize(
    ("edits", "wanted"),
    [
        ([], ["no-ship", "ship"]),
        ([FieldEdit("rescue", "tier", "credit")], ["ship", "ship"]),
        ([FieldEdit("rescue", "tier", "credit"), ClauseEdit(0, "min", 0.98)], ["no-ship", "ship"]),
        ([NewClause("rescue", "exact", 0.0)], ["ship", "ship"]),
    ],
)
def test_every_pipelines_decision_follows_the_edits_and_is_the_gates_once_saved(
    sample, analyst, edits, wanted
):
    tried = analyst.what_if(edits, analyst.what_if().before)
    assert answers(tried.before) == ["no-ship", "ship"]
    assert answers(tried.after) == wanted
    analyst.save(tried.draft)
    assert [sample.gate("--pipeline", name).json["decision"] for name in "pq"] == wanted
    assert answers(analyst.overview()) == wanted
    assert "# lives depend on it" in sample.config.read_text()


def test_peoples_verdicts_stand_under_other_weights(sample):
    sample.cli("verdict", "a", "rescue", "accept", "--pipeline", "p")
    with Project.load(sample.config) as project:
        assert headline(project.analysis.what_if([FieldEdit("rescue", "weight", 22)]).after) == 1


@pytest.mark.parametrize(
    ("edit", "error"),
    [
        (FieldEdit("rescu", "tier", "gate"), InputError),
        (FieldEdit("rescue", "lens", "row_f1"), ConfigError),
        (ClauseEdit(0, "min", 90), ConfigError),
        (ClauseEdit(0, "min", float("nan")), ConfigError),
    ],
)
def test_an_edit_that_the_gate_would_refuse_is_refused(analyst, edit, error):
    with pytest.raises(error):
        analyst.what_if([edit])


def test_a_list_is_scored_under_all_four_rules(tmp_path):
    gold = {"a": {"steps": ["open the red valve", "wait", "leave"]}}
    output = {"a": {"steps": ["open the blue valve", "leave", "wait"]}}
    with Project.load(Sample(tmp_path, gold, output).config) as project:
        rules = project.analysis.list_rules("steps")
    # Three words of four are shared, so the first step earns 0.75.
    assert [(rule.order, rule.match, rule.is_current, *rule.scores) for rule in rules] == [
        ("sequence", "exact", True, 0),
        ("sequence", "partial", False, pytest.approx(0.75 / 3)),
        ("set", "exact", False, pytest.approx(2 / 3)),
        ("set", "partial", False, pytest.approx(2.75 / 3)),
    ]


@pytest.mark.parametrize("field", ["na*", "rows.sku"])
def test_a_what_if_on_a_field_that_few_items_have_scores_as_the_saved_rule_does(tmp_path, field):
    gold = {"a": {"name": "Acme", "rows": [{"sku": "X"}]}, "b": {"total": 1}, "c": {"name": "Zed"}}
    outputs = {"a": {"name": "ACME", "rows": [{"sku": "x"}]}, "b": {"total": 2}}
    with Project.load(Sample(tmp_path, gold, outputs).config) as project:
        tried = project.analysis.what_if([FieldEdit(field, "ignore_case", True)])
        assert tried.after.standings[0].board.metrics != tried.before.standings[0].board.metrics
        project.analysis.save(tried.draft)
        assert tried.after.standings[0].board == project.score()
