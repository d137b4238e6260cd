from decimal import Decimal

import pytest

from parseval_tui.config.schema import FieldRule
from parseval_tui.setup.field_types import row_key, value_type
from parseval_tui.setup.json_schema import schema_rules
from parseval_tui.setup.locales import guess_locale, spelling_of
from tests.datasets.files import write


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("x", ["12.5", "1,234.50", "n/a"], "number"),
        ("x", ["€5", "6"], "money"),
        ("grandTotal", [Decimal("5.5"), 6], "money"),
        ("tax_rate", [Decimal("0.19")], "number"),
        ("invoice_no", ["1001", "1002"], "id"),
        ("x", ["00123", "45678"], "id"),
        ("x", ["INV-1001", "INV-1002"], "id"),
        ("x", ["R1234", "R1235"], "id"),
        ("x", ["2024-03-04", "4 March 2024", "1/2/24", "2024-01-01", "on receipt"], "date"),
        ("x", ["20240304"], "number"),
        ("due_date", ["20240304"], "date"),
        ("departure", ["2024-03-04T09:30"], "text"),
        ("x", ["Yes", "no", True], "bool"),
        ("x", ["0", "1"], "number"),
        ("total", ["five", "six"], "text"),
        ("x", ["n/a"], None),
    ],
)
def test_a_type_follows_the_values_and_the_name(name, values, expected):
    assert value_type(name, values, {"n/a"}) == expected


@pytest.mark.parametrize(
    ("column", "tables", "is_key"),
    [
        ("sku", [["a", "b"], ["a"]], True),
        ("sku", [["a", "b"], ["c", "C "]], False),
        ("sku", [["a", None]], False),
        ("sku", [["a"], ["b"]], False),
        ("description", [["a", "b"]], False),
    ],
)
def test_a_row_key_is_an_identifier_that_is_unique_in_every_table(column, tables, is_key):
    rows = [[{column: value} for value in table] for table in tables]
    assert row_key(rows, ()) == ((column,) if is_key else ())


@pytest.mark.parametrize(
    ("dates", "numbers", "locale", "by_field"),
    [
        (["12/25/2024", "03/04/2024"], ["12.50"], "en_US", {}),
        (["25/12/2024", "03/04/2024"], ["1,234,567"], "en_GB", {}),
        (["25.12.2024"], ["12,50", "1.234"], "de_DE", {}),
        (["03/04/2024"], ["12.50"], None, {}),
        (["25/12/2024", "12/25/2024"], ["5"], None, {}),
        (["25/12/2024", "03/04/2024"], ["1,234"], None, {"date": "en_GB"}),
    ],
)
def test_a_locale_settles_only_what_the_values_show(dates, numbers, locale, by_field):
    guess = guess_locale(
        {
            "date": spelling_of(FieldRule(type="date"), dates),
            "number": spelling_of(FieldRule(type="number"), numbers),
        }
    )
    assert (guess.dataset, guess.by_field) == (locale, by_field)


def test_a_schema_gives_rules_through_references_that_may_be_circular(tmp_path):
    row = {"price": {"type": ["null", "number"]}, "parts": {"items": {"$ref": "#/$defs/row"}}}
    properties = {
        "due": {"anyOf": [{"type": "null"}, {"type": "string", "format": "date"}]},
        "sizes": {"type": "array", "items": {"type": "integer"}},
        "items": {"type": "array", "items": {"$ref": "#/$defs/row"}},
    }
    schema = {"$defs": {"row": {"properties": row}}, "properties": properties}
    assert schema_rules(write(tmp_path / "schema.json", schema)) == {
        "due": FieldRule(type="date"),
        "sizes": FieldRule(type="list", entries="number"),
        "items": FieldRule(type="rows"),
        "items.price": FieldRule(type="money"),
    }
