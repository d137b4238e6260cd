"""Facts about a page, in olmOCR-bench's format."""

import pytest

from tests.projects import Sample, write_lines

PAGE = """# Results

**Net** sales<sup>1</sup> rose by $x^{2}$ to 1,250.

| | 2024 | 2023 |
|---|---|---|
| Flour | 5 | 6 |
"""


def project(folder, claims, output=PAGE, rules="strict"):
    lines = [{"id": str(n), "item": "a", **claim} for n, claim in enumerate(claims)]
    write_lines(folder / "facts.jsonl", lines)
    dataset = f'assertions = "facts.jsonl"\nassertion_rules = "{rules}"'
    return Sample(folder, {"a": PAGE}, {} if output is None else {"a": output}, dataset=dataset)


TRUE_AND_FALSE = {
    "present": ({"text": "Net sales"}, {"text": "net sales"}),
    "absent": ({"text": "Page 4"}, {"text": "Resolts", "max_diffs": 1}),
    "order": ({"before": "Results", "after": "rose"}, {"before": "rose", "after": "Results"}),
    "table": ({"cell": "5", "top_heading": "2024"}, {"cell": "5", "top_heading": "2023"}),
    "math": ({"math": "x^2"}, {"math": "x_2"}),
    "baseline": ({}, {"max_length": 10}),
    "format": ({"text": "Net", "format": "bold"}, {"text": "Flour", "format": "heading"}),
    "footnote": ({"marker": "1", "appears_before_marker": "sales"}, {"marker": "2"}),
}
CLAIMS = [{"type": kind, **claim} for kind, both in TRUE_AND_FALSE.items() for claim in both]


@pytest.mark.parametrize("rules", ["strict", "olmocr"])
@pytest.mark.parametrize(("output", "passed"), [(PAGE, 1), (None, 0)])
def test_each_type_is_a_field_and_a_failed_page_fails_all(tmp_path, rules, output, passed):
    fields = project(tmp_path, CLAIMS, output, rules).report()["fields"]
    counts = {f["name"]: (f["passed"], f["assertions"]) for f in fields if "passed" in f}
    assert counts == {f"assert:{kind}": (passed, 2) for kind in TRUE_AND_FALSE}


@pytest.mark.parametrize(("rules", "score"), [("strict", 0), ("olmocr", 1)])
def test_one_letter_passes_only_under_the_benchmarks_rules(tmp_path, rules, score):
    sample = project(tmp_path, [{"type": "present", "text": "Net sales"}], "e", rules)
    assert sample.field("assert:present")["score"] == score


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ({"type": "presnt", "text": "a"}, 'Did you mean "present"'),
        ({"type": "present"}, 'has no "text"'),
        ({"type": "present", "text": "a", "befor": "b"}, 'no key "befor"'),
        ({"type": "present", "text": "a", "max_diffs": -1}, "0 or more"),
        ({"type": "present", "text": "a", "item": "b"}, 'no item "b"'),
        ({"type": "present", "text": "a", "id": "0"}, "is also in"),
        ({"type": "order", "before": "ab", "after": "cd", "max_diffs": 2}, "over half"),
    ],
)
def test_a_bad_assertion_gets_one_error_with_its_line(tmp_path, claim, said):
    ran = project(tmp_path, [CLAIMS[0], claim]).cli("report")
    assert ran.code == 2
    assert "facts.jsonl:2: " in ran.err and said in ran.err


@pytest.mark.parametrize(
    ("text", "output", "passed"),
    [
        ("Total 800", "Total 8000", 0),
        ("Total 800", "Total 800.50", 0),
        ("250 units", "We sold 1,250 units", 0),
        ("800", "| Costs | -800 |\n|---|---|\n| a | b |", 0),
        ("800", "Costs were -800, then 800.", 1),
        ("800", "Costs - 800 or so", 1),
        ("2024", "In 2023-2024 a b", 1),
        ("5", "Rows 4 5 6", 1),
        ("by -1.5", "It rose by -1.5%", 1),
    ],
)
def test_a_part_of_a_number_is_not_that_number(tmp_path, text, output, passed):
    claims = [{"type": "present", "text": text}, {"type": "order", "before": text, "after": "End"}]
    fields = project(tmp_path, claims, f"{output}\n\nEnd").report()["fields"]
    assert [field["passed"] for field in fields if "passed" in field] == [passed, passed]


@pytest.mark.parametrize(
    ("output", "passed"),
    [
        (PAGE, 1),
        (PAGE.replace("**Net**", "__Net__").replace("|---|---|---|", "| - | - | - |"), 1),
        (PAGE.replace("1,250", "1,260"), 2),
    ],
    ids=["the same", "respelled", "changed"],
)
def test_a_reject_of_one_assertion_lasts_while_the_page_reads_the_same(tmp_path, output, passed):
    claims = [{"type": "present", "text": text} for text in ("Results", "Flour")]
    sample = project(tmp_path, claims)
    assert sample.cli("verdict", "a", "assert:present", "reject", "--part", "1").code == 0
    sample = project(tmp_path, claims[::-1], output)  # Its id is now the other one's.
    assert sample.field("assert:present")["passed"] == passed


@pytest.mark.parametrize(
    ("text", "clause", "code", "doubts"),
    [
        ("Sugar", "min = 0.9", 2, ["unused-assertions"]),
        ("Flour", "min = 0.9", 0, []),
        ("Sugar", 'metric = "assertions"\nmin = 1', 1, []),
    ],
)
def test_a_failing_assertion_that_no_clause_reads_is_a_doubt(tmp_path, text, clause, code, doubts):
    sample = project(tmp_path, [{"type": "present", "text": text}])
    sample.set_toml(f"[gate]\nstrict = true\n[[gate.require]]\n{clause}")
    ran = sample.cli("gate", "--json")
    assert (ran.code, [doubt["code"] for doubt in ran.json["doubts"]]) == (code, doubts)


def test_mending_the_only_failing_assertion_would_ship(tmp_path):
    claims = [{"type": "absent", "text": "Flour"}, {"type": "present", "text": "Results"}]
    sample = project(tmp_path, claims)
    sample.set_toml('[[gate.require]]\nmetric = "assertions"\nmin = 1')
    [cause] = sample.cli("explain", "--json").json["causes"]
    assert (cause["field"], cause["would_ship"]) == ("assert:absent", True)
