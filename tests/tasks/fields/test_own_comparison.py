"""`compare = "rules.py:function"`."""

import pytest

from parseval_tui.project import Project
from tests.projects import Sample

RULES = """\
def grams(value):
    number, unit = value.split() if isinstance(value, str) else value.values()
    return float(number) * {"g": 1, "kg": 1000}[unit]

def same(gold, output):
    print("comparing")
    return grams(gold) == grams(output)

def ratio(gold, output):
    return min(gold, output) * 1.0 / max(gold, output)
"""
CLAUSE = '[[gate.require]]\nmetric = "composed"\nmin = 1\n'


@pytest.fixture
def project(tmp_path):
    def make(gold, output, toml="", *, on="w", compare="rules.py:same", code=RULES, items=1):
        (tmp_path / "rules.py").write_text(code)
        rule = f'[fields."{on}"]\ncompare = "{compare}"\n{toml}\n{CLAUSE}'
        records = ({f"i{n}": {"w": value} for n in range(items)} for value in (gold, output))
        return Sample(tmp_path, *records, rule)

    return make


def counts(sample, name="w"):
    field = sample.field(name)
    return field["tp"], field["fp"], field["fn"]


@pytest.mark.parametrize(
    ("gold", "output", "expected"),
    [
        ("1 kg", "1000 g", (1, 0, 0)),
        ("1 kg", {"number": 1000, "unit": "g"}, (1, 0, 0)),
        ("1 kg", "100 g", (0, 1, 1)),
        ("1 kg", None, (0, 0, 1)),
        ("1 kg", " ", (0, 0, 1)),
        (None, "no weight", (0, 1, 0)),
        (["1 kg", "2 kg"], ["1000 g", "1 g"], (1, 1, 1)),
    ],
)
def test_the_function_decides_where_both_sides_have_a_value(project, gold, output, expected):
    assert counts(project(gold, output)) == expected


def test_it_is_asked_about_a_copy_of_the_gold_too(project):
    sample = project("x", "x", code="def same(gold, output): return False")
    assert sample.gate().code == 1
    assert sample.cli("export", "cells").lines[0]["reason"] == "different by same"


@pytest.mark.parametrize(("output", "tp"), [(10, 1), (7.5, 0.75), (4, 0)])
def test_a_similarity_earns_part_credit_from_the_threshold_on(project, output, tp):
    sample = project(10, output, 'match = "partial"', compare="rules.py:ratio")
    assert counts(sample) == (tp, 1 - tp, 1 - tp)
    assert sample.gate().code == (0 if tp == 1 else 1)


def test_it_pairs_the_entries_of_a_set(project):
    assert counts(project(["1 kg", "2 kg"], ["2000 g", "5 g", "1000 g"], 'order = "set"')) == (
        2,
        1,
        0,
    )
    near = project(
        [10, 100], [75, 10], 'order = "set"\nmatch = "partial"', compare="rules.py:ratio"
    )
    assert counts(near) == (1.75, 0.25, 0.25)


@pytest.mark.parametrize("table", ["", '[fields.w]\nkey = "mass"'])
def test_it_pairs_rows_by_a_column(project, table):
    gold, output = [{"mass": "1 kg"}, {"mass": "2 kg"}], [{"mass": "2000 g"}, {"mass": "1000 g"}]
    assert project(gold, output, table, on="w.mass").gate().json["decision"] == "ship"


def test_an_edit_of_the_file_changes_the_signature_and_is_not_hidden_by_the_cache(project):
    sample = project("1 kg", "1000 g", items=130)
    assert sample.gate().code == 0
    with Project.load(sample.config) as loaded:
        before = loaded.score().signature
        (sample.folder / "rules.py").write_text("def same(gold, output): return gold == output")
        assert loaded.gate().answer == "no-ship"
        assert loaded.score().signature != before
    ran = sample.cli("gate")
    assert ran.code == 1
    assert "compare went from" in ran.out


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return 1 / 0", 'rules.py:2: item "i0", field "w": same raised ZeroDivisionError'),
        ("raise SystemExit(0)", 'item "i0", field "w": same raised SystemExit'),
        ("pass", 'item "i0", field "w": same returned None'),
        ("return 'yes'", "same returned 'yes'"),
        ("return 2", "same returned 2"),
        ("return float('nan')", "same returned nan"),
        ("return (", "rules.py:2: cannot be loaded: SyntaxError"),
        ("pass\nimport nowhere", "rules.py:3: cannot be loaded: ModuleNotFoundError"),
        ("pass\nraise SystemExit", "rules.py:3: cannot be loaded: SystemExit"),
    ],
)
def test_a_fault_in_the_users_code_decides_nothing(project, body, said):
    ran = project("a", "a", code=f"def same(gold, output):\n    {body}").cli("gate")
    assert ran.code == 2
    assert said in ran.err


@pytest.mark.parametrize(
    ("gold", "compare", "said"),
    [
        ("a", "rules.py", "names no Python file and function"),
        ("a", "other.py:same", "other.py cannot be read"),
        ("a", "rules.py:sane", 'no function "sane". Did you mean "same"?'),
        ({"net": 1}, "rules.py:same", "is for the values inside"),
        ([{"net": 1}], "rules.py:same", "is for the values inside"),
    ],
)
def test_a_compare_that_cannot_be_followed_is_refused_at_its_line(project, gold, compare, said):
    ran = project(gold, gold, compare=compare).cli("gate")
    assert ran.code == 2
    assert "gates.toml:7: " in ran.err
    assert said in ran.err
