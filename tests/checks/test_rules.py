"""`[checks.NAME]`: rules on a record."""

import json
import re

import pytest

from parseval_tui import Project
from tests.projects import Sample, write_lines

ROWS = [{"quantity": 3, "price": "0.10", "amount": 0.3}, {"quantity": 1, "price": 2, "amount": 2}]
INVOICE = {
    "subtotal": "€2.30",
    "tax": None,
    "vendor": "Acme",
    "number": "INV-12",
    "lines": ROWS,
    "date": "2024-03-01",
    "due": "31 March 2024",
    "tags": ["a", "b"],
    "paid in": "EUR",
}
TYPES = """
[fields]
subtotal.type = "money"
tax.type = "money"
date.type = "date"
due.type = "date"
vendor.ignore_case = true
"""
ADDS_UP = '[checks.adds]\nrule = "sum(lines.amount) == subtotal"\n'


def checks(rules):
    return "".join(f"[checks.c{n}]\nrule = {json.dumps(rule)}\n" for n, rule in enumerate(rules))


def cell(sample, id, field="check:adds"):
    with Project.load(sample.config) as project:
        return project.evaluate().cell(id, field)


def test_rules_read_fields_as_their_types_with_exact_decimals(tmp_path):
    expected = {
        "sum(lines.amount) == subtotal": 1,
        "all(lines.quantity * lines.price == lines.amount)": 1,
        "any(lines.amount > subtotal)": 0,
        "0.1 + 0.2 == subtotal - 2": 1,
        "round(subtotal * 0.05, 2) == 0.12 and round(2.5) == 3": 1,
        "abs(-subtotal) == max(subtotal, 1) and min(lines.amount) == 0.3": 1,
        "0 < len(lines) <= 2 and len(vendor) == 4": 1,
        "unique(lines.amount) and unique(tags) and 'a' in tags": 1,
        "due - date == 30 and date + 30 == due and date >= '2024-01-01'": 1,
        "vendor == 'ACME' and vendor not in ['x', 'y'] and 'cm' in vendor": 1,
        "field('paid in') in ('USD', 'GBP')": 0,
        "all(lines.quantity in [1, 3])": 1,
        r"matches(number, '^INV-\d+\b')": 1,
        "matches(number, '^inv')": 0,
        "tax == null and lines != null and all(lines.price != null)": 1,
        "tax == null or tax > 0": 1,
        "tax in [0, null]": 1,
        "tax >= 0": 0,
        "not (tax > 0)": 0,
        "tax != 5": 0,
        "number > 0": 0,
        "subtotal / (len(lines) - 2) > 0": 0,
    }
    sample = Sample(tmp_path, {"a": INVOICE}, {"a": INVOICE}, TYPES + checks(expected))
    scores = {field["name"]: field["score"] for field in sample.report()["fields"]}
    assert {rule: scores[f"check:c{n}"] for n, rule in enumerate(expected)} == expected


def test_when_leaves_an_item_out_unless_it_failed_or_lacks_a_value(tmp_path):
    gold = dict.fromkeys(["right", "skipped", "unreadable", "lacking", "empty", "failed"], INVOICE)
    outputs = {
        "right": INVOICE,
        "skipped": INVOICE | {"subtotal": 0},
        "unreadable": INVOICE | {"subtotal": "see below"},
        "lacking": INVOICE | {"lines": [ROWS[0], {"quantity": 1}]},
        "empty": INVOICE | {"lines": []},
    }
    rule = '[checks.adds]\nrule = "all(lines.amount <= subtotal)"\nwhen = "subtotal > 0"'
    sample = Sample(tmp_path, gold, outputs, TYPES + rule)
    assert [sample.field("check:adds")[key] for key in ("n", "wrong")] == [5, 4]
    assert "not an amount" in cell(sample, "unreadable").reason
    assert cell(sample, "lacking").reason == "lines.amount is absent"


def test_a_check_gates_and_is_in_the_signature_but_not_in_the_headline(tmp_path):
    wrong = INVOICE | {"subtotal": 9}
    records, line = {"a": INVOICE, "b": wrong}, "[[gate.require]]\nmin = 1\n"
    sample = Sample(tmp_path, records, records, TYPES + line)
    before = sample.report()
    sample.set_toml(TYPES + line + ADDS_UP)
    assert sample.report()["metrics"] == before["metrics"]
    assert sample.report()["signature"] != before["signature"]
    assert sample.gate().code == 0
    assert "The gold itself breaks check:adds on 1 item: b (" in sample.report()["notes"][0]
    assert cell(sample, "b").reason == "sum(lines.amount) = 2.3, subtotal = 9"

    for tier in ('tier = "gate"', '[fields."check:adds"]\ntier = "gate"'):
        sample.set_toml(TYPES + line + ADDS_UP + tier)
        assert sample.gate().code == 1


def test_a_figure_that_reads_two_ways_leaves_the_gate_undecided(tmp_path):
    record = INVOICE | {"subtotal": "1,200", "lines": [{"amount": 1200}]}
    toml = TYPES + ADDS_UP + 'tier = "gate"'
    assert Sample(tmp_path, {"a": record}, {"a": record}, toml).gate().code == 2
    german = Sample(tmp_path, {"a": record}, {"a": record}, toml, dataset='locale = "de_DE"')
    assert german.gate().code == 1


def test_a_reject_outlasts_other_fields_respelling_and_a_looser_rule(tmp_path):
    sample = Sample(tmp_path, {"a": INVOICE}, {"a": INVOICE}, TYPES + ADDS_UP + 'tier = "gate"')
    assert sample.cli("verdict", "a", "check:adds", "reject").code == 0
    sample.set_outputs({"a": INVOICE | {"subtotal": 2.3, "vendor": "B", "lines": ROWS[::-1]}})
    assert sample.gate().code == 1
    sample.set_toml(TYPES + ADDS_UP.replace("==", "<=") + 'tier = "gate"')
    assert sample.gate().code == 1
    sample.set_outputs({"a": INVOICE | {"subtotal": 3}})
    assert sample.gate().code == 0


@pytest.mark.parametrize("form", ["table", "markdown", "html", "junit"])
def test_every_report_takes_a_check_beside_a_worse_field(tmp_path, form):
    sample = Sample(tmp_path, {"a": INVOICE}, {"a": INVOICE | {"number": "x"}}, TYPES + ADDS_UP)
    ran = sample.cli("report", "--format", form)
    assert (ran.code, ran.err) == (0, "")
    assert form != "table" or re.search(r"check:adds +credit +1\.000", ran.out)


def test_init_suggests_the_sums_that_hold_on_nearly_all_items(tmp_path):
    def invoice(n):
        lines = [{"amount": n + 0.5, "quantity": n}, {"amount": 7.25, "quantity": 1}]
        tax = None if n == 3 else n / 4
        total = n + 7.75 + (tax or 0) + (n == 5)
        return {"lines": lines, "net": n + 7.75, "tax": tax, "grand total": total, "age": n * n}

    gold = {str(n): invoice(n) for n in range(1, 21)}
    sample = Sample(tmp_path, gold, gold)
    sample.config.unlink()
    assert sample.cli("init", tmp_path).code == 0
    text = sample.config.read_text(encoding="utf-8")
    assert "# This holds on 18 of 19 items" in text
    sample.config.write_text(re.sub(r"(?m)^# (?=\[checks|rule|when)", "", text), encoding="utf-8")
    fields = (field for field in sample.report()["fields"] if field["type"] == "check")
    found = {field["name"]: (field["n"], field["wrong"]) for field in fields}
    assert found == {"check:net_adds_up": (20, 0), "check:grand total_adds_up": (19, 1)}


def test_gold_that_breaks_a_rule_is_named(tmp_path):
    gold = {"a": INVOICE, "b": INVOICE | {"subtotal": "€3.20"}}
    (note,) = Sample(tmp_path, gold, gold, TYPES + ADDS_UP).report()["notes"]
    assert "The gold itself breaks check:adds on 1 item: b (" in note


def test_an_item_that_breaks_a_rule_goes_to_review_however_confident(tmp_path):
    toml = TYPES + ADDS_UP + "[review]\nthreshold = 0.5"
    sample = Sample(tmp_path, {"a": INVOICE, "b": INVOICE}, {}, toml)
    outputs = {"a": INVOICE, "b": INVOICE | {"subtotal": 9}}
    lines = [{"id": id, "output": output, "confidence": 0.9} for id, output in outputs.items()]
    write_lines(tmp_path / "p.jsonl", lines)
    with Project.load(sample.config) as project:
        operating = project.evaluate().workload().whole.operating
    assert (operating.review_share, operating.auto_error) == (0.5, 0)


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("subtotl > 0", 'Did you mean "subtotal"'),
        ("subtotal = 1", "Compare with =="),
        ("subtotal", "not true or false"),
        ("lines.amount > 0", "all(…)"),
        ("all(lines.amount == tags)", "do not share their rows"),
        ("sum(subtotal) > 0", "single value"),
        ("date * 2 > 0", "is a date"),
        ("subtotal ** 9 ** 9 > 0", "not allowed"),
        ("vendor.upper() == 'A'", "not allowed"),
        ("open('x') == 1", 'no function "open"'),
        ("1 == 1", "names no field"),
        ("not " * 400 + "tax", "nested too deeply"),
        ("matches(vendor, '(')", "regex is not valid"),
        ("matches(vendor, '((a{999}){999}){999}')", "repeats too much"),
        ("matches(vendor, '^(a|a)+$')", "takes too long"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_rule_gets_one_error_with_its_line(tmp_path, rule, said):
    output = INVOICE | {"vendor": "a" * 60 + "!"}
    ran = Sample(tmp_path, {"a": INVOICE}, {"a": output}, checks([rule]) + TYPES).cli("gate")
    assert ran.code == 2
    assert "gates.toml:7: checks.c0.rule: " in ran.err
    assert said in ran.err
