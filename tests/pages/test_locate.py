import pytest

from parseval_tui.model import Evidence
from parseval_tui.pages.locate import locate, read_page
from parseval_tui.pages.target import Target
from tests.pages.samples import INVOICE, write_pdf


def said(path, place):
    words = read_page(path, place.page, None).finder.page.words
    return " ".join(words[index].text for index in place.indexes)


def baseline(place):
    return round(place.box[3] * 800 - 3)


@pytest.fixture
def invoice(tmp_path):
    return write_pdf(tmp_path / "a.pdf", [(50, 50, "Cover letter")], INVOICE)


@pytest.mark.parametrize(
    ("value", "kind", "printed"),
    [
        ("northwind  SUPPLIES", "text", "Northwind Supplies"),
        ("Northwind\nSuppliesLtd", "text", "Northwind Supplies Ltd"),
        ("INV‑0042", "id", "INV-0042"),
        ("1234.5", "money", "$1,234.50"),
        ("1.234,50 €", "money", "$1,234.50"),
        ("1124.5", "number", "1,124.50"),
        ("2026-03-18", "date", "18 March 2026"),
    ],
)
def test_value_is_found_however_the_page_spells_it(invoice, value, kind, printed):
    (place,) = locate(Target(invoice, gold=value, type=kind))
    assert (place.page, said(invoice, place), place.approximate) == (2, printed, False)


@pytest.mark.parametrize("value", ["5.00", "55.0001", "124.50", "234.50", "50", "355.00", " "])
def test_part_of_a_figure_or_two_figures_are_not_the_value(invoice, value):
    assert locate(Target(invoice, gold=value, type="number")) == ()


def test_value_broken_over_lines_is_found_beside_another_column(tmp_path):
    entries = [(50, 50, "14 Harbour Road"), (50, 62, "Bristol"), (300, 50, "Due now")]
    path = write_pdf(tmp_path / "a.pdf", entries)
    (place,) = locate(Target(path, gold="14 Harbour Road Bristol"))
    assert (said(path, place), place.approximate) == ("14 Harbour Road Bristol", False)


def test_misread_value_is_approximate_and_an_invented_one_is_absent(invoice):
    (place,) = locate(Target(invoice, gold="Contoso Manufacturing", output="Nortwind Suplies"))
    assert (place.side, place.approximate) == ("output", True)
    assert said(invoice, place) == "Northwind Supplies"


@pytest.mark.parametrize(
    ("clue", "y"),
    [({"near": ("Hinge",)}, 220), ({"near": ("3",)}, 200), ({"label": "parts.hinge_price"}, 220)],
)
def test_row_or_field_name_picks_among_repeats(invoice, clue, y):
    (place,) = locate(Target(invoice, gold="55", type="money", **clue))
    assert (baseline(place), place.repeats) == (y, 2)


def test_item_of_one_page_is_not_searched_elsewhere(invoice):
    assert locate(Target(invoice, page=1, gold="Hinge")) == ()


def test_quote_picks_among_repeats_and_is_narrowed_to_the_value(invoice):
    evidence = Evidence(quote="Hinge 8 55.00")
    (place,) = locate(Target(invoice, gold="55", type="money", gold_evidence=evidence))
    assert (baseline(place), said(invoice, place)) == (220, "55.00")


def test_cited_box_is_shown_even_where_it_holds_something_else(invoice):
    evidence = Evidence(page=2, box=(45, 188, 120, 204))
    (place,) = locate(Target(invoice, output="Hinge", output_evidence=evidence))
    assert (place.cited, said(invoice, place)) == (True, "Bracket")


def test_citation_of_a_page_that_does_not_exist_falls_back_to_searching(invoice):
    evidence = Evidence(page=9, box=(45, 188, 120, 204))
    (place,) = locate(Target(invoice, output="Hinge", output_evidence=evidence))
    assert (place.cited, said(invoice, place)) == (False, "Hinge")


def test_figure_with_the_other_sign_is_approximate_and_second_choice(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [(50, 50, "-5.00"), (50, 70, "5.00"), (50, 90, "(7.00)")])
    gold, output = locate(Target(path, gold="5.00", output="7.00", type="money"))
    assert (said(path, gold), gold.approximate) == ("5.00", False)
    assert (said(path, output), output.approximate) == ("(7.00)", True)


def test_a_stray_1_is_not_a_values_source(tmp_path):
    lines = [(50, 50, "Page 1"), (50, 100, "Hinge"), (300, 100, "2"), (50, 120, "Bolt")]
    path = write_pdf(tmp_path / "a.pdf", [*lines, (300, 120, "1"), (300, 80, "Quantity")])
    one = {"output": "1", "type": "number"}
    assert locate(Target(path, near=("Hinge",), **one)) == locate(Target(path, **one)) == ()
    assert [baseline(place) for place in locate(Target(path, near=("Bolt",), **one))] == [120]
    (under_its_name,) = locate(Target(path, gold="2", type="number", label="quantity"))
    assert baseline(under_its_name) == 100
