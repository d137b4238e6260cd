"""Whether output values stand in the document, and at the places cited for them."""

import pymupdf
import pytest

from parseval_tui.config.schema import FieldRule
from parseval_tui.jsonio import loads
from parseval_tui.tasks.fields.grounding import Haystack
from parseval_tui.tasks.fields.values import Comparer
from tests.projects import Sample, write_lines

PAGE = "ACME\nTools Ltd, Müllerstraße 15\nDue 3 April 2024  Total (1.234,50) € 北京市"


def holds(text, value, kind):
    return Haystack(text).holds(Comparer(FieldRule(type=kind), None), value, kind)


@pytest.mark.parametrize(
    ("value", "kind", "found"),
    [
        ("Acme Tools", "text", True),
        ("北京", "text", True),
        ("Tool", "text", False),
        ("straße", "text", False),
        ("5", "id", False),
        ("-1234.5", "number", True),
        ("EUR 1,234.50", "money", True),
        ("234.50", "money", False),
        (loads("1e999999999"), "number", False),
        ("2024-04-03", "date", True),
        ("2024-03-04", "date", False),
    ],
)
def test_a_value_is_found_in_any_spelling_but_not_inside_another(value, kind, found):
    assert holds(PAGE, value, kind) is found


@pytest.mark.parametrize("unit", ["_", "1", "1 ", "1,", "a"])
def test_long_runs_of_one_character_are_searched_like_any_text(unit):
    text = f"{unit * 20_000},5 Total 77 on 3 April 2024"
    assert holds(text, 77, "number")
    assert holds(text, "2024-04-03", "date")


@pytest.fixture
def grounded(tmp_path):
    def metrics(output, evidence, lines=("Acme Ltd", "Total 12.50")):
        with pymupdf.open() as document:
            page = document.new_page()
            for number, line in enumerate(lines, 1):
                page.insert_text((72, 100 * number), line)
            document.save(tmp_path / "a.pdf")
        clause = '[[gate.require]]\nmetric = "grounded"\nmin = 1'
        sample = Sample(tmp_path, {"a": {"total": 12.5}}, {}, clause, dataset='files = "."')
        line = {
            "id": "a",
            "output": {"total": output},
            "evidence": evidence and {"total": evidence},
        }
        write_lines(tmp_path / "p.jsonl", [line])
        field = sample.field("total")
        return field["grounded"], field["source_valid"]

    return metrics


@pytest.mark.parametrize(
    ("output", "evidence", "expected"),
    [
        ("12,5", None, (1, None)),
        (13, None, (0, None)),
        (None, None, (None, None)),
        (12.5, {"page": 1}, (1, 1)),
        (12.5, {"page": 2}, (1, 0)),
        (12.5, {"page": 1, "box": [60, 180, 300, 210]}, (1, 1)),
        (12.5, {"page": 1, "box": [60, 80, 300, 110]}, (1, 0)),
        (12.5, {"quote": "Total 12.50"}, (1, 1)),
        (12.5, {"quote": "Acme Ltd"}, (1, 0)),
        (12.5, {"quote": "Amount due 12.50"}, (1, 0)),
    ],
)
def test_grounded_and_source_valid(grounded, output, evidence, expected):
    assert grounded(output, evidence) == expected


def test_a_document_with_no_text_gives_no_figure(grounded):
    assert grounded(12.5, {"page": 1}, lines=()) == (None, None)


def test_a_document_that_is_replaced_is_read_again(grounded):
    assert grounded(12.5, None) == (1, None)
    assert grounded(12.5, None, lines=["Total 13.50"]) == (0, None)
