import pytest

from tests.projects import Sample

GOLD = {"a": {"name": "Acme", "net": {"unit": "kg"}, "gross": {"unit": "kg"}, "note": "x"}}
SHOUTED = {"a": {"name": "ACME", "net": {"unit": "KG"}, "gross": {"unit": "KG"}, "note": "X"}}
EACH = '[[gate.require]]\nfield = "{}"\nmetric = "exact"\nmin = {}\n'


def rule(name, keys="ignore_case = true"):
    return f'[fields."{name}"]\n{keys}\n'


@pytest.mark.parametrize(
    ("toml", "right"),
    [
        (rule("*.unit"), {"net.unit", "gross.unit"}),
        (rule("net.unit", "ignore_case = false") + rule("*.unit"), {"gross.unit"}),
        (rule("*.unit", "ignore_case = false") + rule("*"), {"name", "note"}),
        (rule("n*") + rule("name", "weight = 2"), {"name", "note", "net.unit"}),
        (rule("*") + rule("net", "ignore_case = false"), {"name", "note", "gross.unit"}),
        (rule("*", 'type = "id"') + rule("*e"), {"name", "note"}),
    ],
)
def test_a_real_name_beats_a_pattern_and_a_longer_pattern_a_shorter(tmp_path, toml, right):
    fields = Sample(tmp_path, GOLD, SHOUTED, toml).report()["fields"]
    assert {field["name"] for field in fields if field["score"] == 1} == right


def test_a_field_with_a_star_in_its_name_is_no_pattern(tmp_path):
    gold, outputs = {"a": {"p*": "a", "price": "b"}}, {"a": {"p*": "A", "price": "B"}}
    sample = Sample(tmp_path, gold, outputs, rule("p*") + EACH.format("p*", 1))
    assert (sample.field("price")["score"], sample.gate().code) == (0, 0)


def test_a_clause_on_a_pattern_means_each_field_that_is_not_noise(tmp_path):
    toml = rule("*.unit") + rule("note", 'tier = "noise"') + EACH.format("*", 1)
    clauses = Sample(tmp_path, GOLD, SHOUTED, toml).gate().json["clauses"]
    held = {clause["field"]: clause["holds"] for clause in clauses}
    assert held == {"name": False, "net.unit": True, "gross.unit": True}


def test_a_pattern_never_replaces_the_clause_of_a_gate_tier(tmp_path):
    toml = rule("name", 'tier = "gate"') + EACH.format("*", 0)
    assert Sample(tmp_path, GOLD, SHOUTED, toml).gate().json["decision"] == "no-ship"


@pytest.mark.parametrize(
    ("toml", "said"),
    [
        (rule("*.units"), ':6: the pattern "*.units" matches no field'),
        (EACH.format("x*", 1), ':7: the pattern "x*" matches no field'),
        (EACH.format("*", 1) + EACH.format("name", 2), ":13: min = 2"),
        (rule("*.unit", 'lens = "row_f1"'), ':7: "net.unit" has no rows'),
    ],
)
def test_a_mistake_is_named_at_its_own_line(tmp_path, toml, said):
    assert said in Sample(tmp_path, GOLD, SHOUTED, toml).cli("gate").err
