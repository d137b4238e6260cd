import pytest

from tests.tasks.fields.scored import ABSTAIN, FAILED, Scored, one

MONEY = 'type = "money"'


@pytest.mark.parametrize(
    ("gold", "output", "rule", "reason"),
    [
        ("a", "a", "", ""),
        ("a", None, "", "missing"),
        (None, "a", "", "invented"),
        ("a", ABSTAIN, "", "abstained"),
        ("€5", "$5", MONEY, "different currency"),
        ("€5", "5", f'{MONEY}\ncurrency = "required"', "a currency on one side only"),
        ("€5", "-5", MONEY, "different sign"),
        ("12.50", "1250", MONEY, "off by a power of ten"),
        ("5", "five", MONEY, "the output is not an amount"),
        (1234, "1,234", "", "reads two ways: set `locale`"),
        ("Acme", "ACME", "", "matches only if case is ignored"),
        ("Acme Inc.", "Acme Inc", "", "matches only if punctuation is ignored"),
        ("12.5", "12.50", "", "matches only as number"),
        ("red oak desk", "red oak", "", "similar (0.80)"),
        ("do cut", "do not cut", "", "only one side is negated"),
        ("INV-1001", "INV-1002", "", "the numbers differ"),
        ("a", ["a"], "", "wrong shape: a list"),
        (["a", "b"], ["b", "a"], "", "out of order ×2"),
        (["a"], ["a", "a"], "", "repeats another entry"),
        ([{"k": 1, "v": 2}], [{"k": 1, "v": 3}], "", "wrong v"),
    ],
)
def test_a_cell_says_why_it_is_wrong(gold, output, rule, reason):
    assert one(gold, output, rule).cell("x").reason == reason


def test_a_value_from_another_field_is_traced_there():
    scored = Scored(({"net": 100, "total": 119}, {"net": 100, "total": 100}))
    assert scored.cell("total").reason == "belongs to net"


def test_a_value_from_another_row_is_traced_there():
    gold, output = ([{"k": "a", "v": 1 + n}, {"k": "b", "v": 2 - n}] for n in (0, 1))
    assert one(gold, output, 'key = "k"').cell("x.v").reason == "belongs to another row ×2"


def test_a_failed_items_cells_show_its_error():
    assert Scored(({"x": 1}, FAILED)).cell("x").reason == "timeout"


def test_rows_are_aligned_and_marked():
    a, b, c = ({"k": key} for key in "abc")
    parts = one([a, b], [c, a, a], 'key = "k"').cell("x").parts
    assert [(part.address, part.status) for part in parts] == [
        ("a", "matched"),
        ("b", "missed"),
        ("c", "invented"),
        ("a#2", "duplicate"),
    ]


@pytest.mark.parametrize(
    "mark", ["NO. ", "NO.", "NO ", "NO.  ", "NO: ", "No.: ", "NO : ", "No. #", "NO. A/", "no. ("]
)
def test_no_before_a_house_number_is_no_negation(mark):
    cell = one(f"{mark}12 JALAN SATU KLANG", "12 JALAN SATU KLANG").cell("x")
    assert cell.reason.startswith("similar")


def test_an_address_that_lost_its_number_differs_in_its_numbers():
    cell = one("NO. 12 JALAN SATU", "NO. AN JALAN SATU").cell("x")
    assert cell.reason == "the numbers differ"


@pytest.mark.parametrize("denial", ["no B12 was found", "B12 was found: no."])
def test_a_denial_near_a_number_is_still_a_negation(denial):
    assert one("B12 was found", denial).cell("x").reason == "only one side is negated"
