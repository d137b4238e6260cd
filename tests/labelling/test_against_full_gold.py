"""Whatever the gate says from some labels, it would say from the same gold in a file."""

import random

import pytest

from parseval_tui import Project
from tests.labelling.projects import Unlabelled

FIELDS = """
[fields.total]
type = "money"
[fields.name]
type = "text"
match = "partial"
[fields.tags]
type = "list"
[fields.rows]
type = "rows"
[fields."rows.n"]
type = "number"
[fields."rows.sku"]
type = "id"
"""
A, B, C = ({"sku": sku, "n": n} for sku, n in (("a", 1), ("b", 2), ("b", 3)))
VALUES = {
    "total": ["12.50", "12.5", "$12.50", "€12.50", "1,234", "1234", None],
    "name": ["Acme Ltd", "Acme Ltd Bonn", "Other", None],
    "tags": [["x"], ["x", "y"], ["y", "x"], []],
    "rows": [[A], [A, B], [B, A], [A, C], [A, A], None],
}
SCORES = ["exact", "precision", "recall", "f1", "partial"]
COUNTS = ["fp", "fn", "missing", "invented", "mismatched", "abstained", "unresolved"]


def random_clause(draw):
    field = f'field = "{draw.choice([*VALUES, "rows.n"])}"\n'
    share, score = draw.choice([0.1, 0.3, 0.5, 0.7, 1]), draw.choice(SCORES)
    clause = draw.choice(
        [
            f'{field}metric = "{score}"\nmin = {share}',
            f'{field}metric = "{score}"\nmin = {share}\nmin_items = 3',
            f'{field}metric = "{draw.choice(COUNTS)}"\nmax = {draw.randrange(4)}',
            f'{field}metric = "{score}"\nbaseline = "old"\nmax_drop = {share / 2}',
            f'{field}metric = "net_broken"\nbaseline = "old"\nmax = {draw.choice([0, 0.2, 0.4])}',
            f'{field}metric = "net_broken"\nbaseline = "old"\nmax = 0',
            f'metric = "{draw.choice(["score", "complete", "f1"])}"\nmin = {share}',
            f'metric = "correction_share"\nmax = {share}',
        ]
    )
    return clause + '\neach = "kind"' * (draw.random() < 0.2)


def random_outputs(draw, truth):
    def value(id, name):
        is_right = draw.random() < 0.7 and not isinstance(truth[id][name], dict)
        return truth[id][name] if is_right else draw.choice([*VALUES[name], {"$abstained": True}])

    ids = [id for n, id in enumerate(truth) if not n or draw.random() < 0.9]
    return {id: {name: value(id, name) for name in VALUES} for id in ids}


def wrong_values(project, pipeline):
    cells = project.evaluate(pipeline).cells(show="wrong")
    return {(cell.id, cell.field) for cell in cells if cell.gold and cell.verdict == "wrong"}


def answers(project):
    return [result.holds for result in project.gate().clauses]


@pytest.mark.parametrize("seed", range(3))
def test_a_clause_that_is_settled_without_risk_stays_so_and_all_labels_equal_gold(tmp_path, seed):
    draw = random.Random(seed)
    truth = {
        id: {
            name: draw.choice([*values * 3, {"$unresolved": "?"}])
            for name, values in VALUES.items()
        }
        for id in "abcdef"
    }
    new, old = random_outputs(draw, truth), random_outputs(draw, truth)
    clauses, meta = [random_clause(draw) for _ in range(25)], {"a": {"kind": 1}, "b": {"kind": 1}}
    gold = {id: {} for id in truth}
    files = Unlabelled(tmp_path, new, old, *clauses, risk=None, fields=FIELDS, gold=gold, meta=meta)
    whole = Unlabelled(tmp_path / "gold", new, old, *clauses, fields=FIELDS, gold=truth, meta=meta)
    whole.config.write_text(whole.config.read_text().replace('absent = "unlabelled"', ""))
    with Project.load(whole.config) as project:
        expected, scores = answers(project), project.score()
        new_wrong, old_wrong = (wrong_values(project, name) for name in ("new", "old"))
    cells = [(id, name) for id in truth for name in VALUES]
    draw.shuffle(cells)
    with Project.load(files.config) as project, project.snapshot():
        for id, name in cells:
            if (id, name) in new_wrong & old_wrong:
                project.labelling.none(id, name)
            for clause, now, then in zip(clauses, answers(project), expected, strict=True):
                assert now in (None, then), clause
            project.labelling.label(id, name, truth[id][name])
        assert answers(project) == expected
        assert (project.score().metrics, project.score().fields) == (scores.metrics, scores.fields)
    files.set_gate(*clauses, fields=FIELDS, risk=0.5)
    with Project.load(files.config) as project:
        assert answers(project) == expected
        assert project.gate().sampled is None
