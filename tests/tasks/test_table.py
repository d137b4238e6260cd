"""A task or a check needs only its entry in a table."""

import ast
from pathlib import Path

import parseval_tui
from parseval_tui.checks.checker import Checked, Checker
from parseval_tui.checks.table import CHECKS
from parseval_tui.tasks.page_cells import page_cells, page_rubric, page_tally
from parseval_tui.tasks.table import TASKS
from parseval_tui.tasks.tally import ItemScore, item_tally
from parseval_tui.tasks.task import FieldSpec, Task
from tests.projects import Sample


class LengthScorer:
    """A text is right if it is as long as its gold."""

    batch, notes, rules, reads_documents = 1, (), "1", False

    def __init__(self, config, dataset, documents):
        self.rubric = page_rubric(config, LENGTH, ["length"])

    def context(self, case):
        return case.output.error

    def score(self, case, rulings=None):
        right = len(case.output.value or "") == len(case.item.gold)
        return ItemScore((page_tally("length", float(right)), item_tally(right, True)))

    def cells(self, case, rulings, document, fields=None, only=None):
        return page_cells(self, case, rulings, ("", document), fields, lambda _: ("", "too long"))

    def grounding(self, case):
        return {}


LENGTH = Task(
    name="length",
    output="page",
    gold="page",
    headline="fit",
    headline_field="length",
    scorer=LengthScorer,
)


def test_a_task_that_is_added_to_the_table_is_gated_and_reported(tmp_path, monkeypatch):
    monkeypatch.setitem(TASKS, "length", LENGTH)
    gold, clause = {"a": "one", "b": "two"}, '[[gate.require]]\nmetric = "fit"\nmin = 1'
    sample = Sample(tmp_path, gold, {"a": "uno", "b": "dos"}, clause, dataset='task = "length"')
    assert sample.gate().code == 0

    sample.set_outputs({"a": "un", "b": "dos"})
    assert sample.gate().code == 1
    assert (sample.report()["task"], sample.report()["metrics"]["fit"]) == ("length", 0.5)
    assert "too long" in sample.cli("report", "--format", "markdown").out


def test_an_unknown_task_is_refused_at_its_line(tmp_path):
    ran = Sample(tmp_path, {"a": {"x": 1}}, {}, dataset='task = "field"').cli("gate")
    assert ran.code == 2
    assert 'gates.toml:3: there is no task "field". Did you mean "fields"?' in ran.err


class Positive(Checker):
    rules, is_declared = "1", False

    def __init__(self, *_):
        self.fields = {"positive": FieldSpec("positive", "check", "page", "credit", 0, "score")}

    def context(self, case):
        return None

    def results(self, case):
        return {"positive": Checked(float((case.output.value or {}).get("x", 0) > 0), "negative")}


def test_a_check_is_a_field_that_is_gated_and_reviewed_outside_the_headline(tmp_path, monkeypatch):
    records = {"a": {"x": 1}, "b": {"x": -1}}
    sample = Sample(tmp_path, records, records, '[[gate.require]]\nfield = "x"\nmin = 1')
    signature = sample.report()["signature"]
    monkeypatch.setitem(CHECKS, "positive", Positive)
    sample.set_toml('[[gate.require]]\nfield = "positive"\nmin = 1')
    report = sample.report()
    assert (report["metrics"]["composed"], report["metrics"]["complete"]) == (1, 1)
    assert report["signature"] == signature
    assert (sample.field("positive")["score"], sample.gate().code) == (0.5, 1)

    assert sample.cli("verdict", "b", "positive", "accept").code == 0
    assert sample.gate().code == 0
    sample.set_outputs({"b": {"x": -1}})
    assert sample.field("positive")["score"] == 0.5


def test_no_file_outside_tasks_compares_a_tasks_name():
    package = Path(parseval_tui.__file__).parent
    comparisons = [
        f"{path.name}:{node.lineno}"
        for path in package.rglob("*.py")
        if path.relative_to(package).parts[0] != "tasks"
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Compare) and "task" in ast.unparse(node)
        if any(getattr(part, "value", None) in list(TASKS) for part in ast.walk(node))
    ]
    assert comparisons == []
