"""Marks that look like markup and change what a page says: signs, and striking out."""

import pytest

from parseval_tui.tasks.judge.numbers import page_numbers
from parseval_tui.tasks.markdown import score_page
from parseval_tui.tasks.text_layer import Phrase


def scores(gold, output):
    return score_page(f"Change\n\n{gold}\n\nEnd", f"Change\n\n{output}\n\nEnd", "strict")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("+ 5 %", "- 5 %"),
        ("- 500", "500"),
        ("− 500", "500"),
        ("- $1,200.50", "$1,200.50"),
        ("- 1 200,50 EUR", "1 200,50 EUR"),
        ("- **500**", "**500**"),
        ("- 5 % on last year", "5 % on last year"),
        ("+ 12 stores", "- 12 stores"),
        ("* - 500", "* 500"),
        ("> - 500", "> 500"),
        ("- 500\n\n- 500", "- 500\n\n500"),
    ],
)
def test_a_sign_at_the_start_of_a_line_counts(one, other):
    for gold, output in ((one, other), (other, one)):
        found = scores(gold, output)
        assert found["text_block"] < 1
        assert found["numbers"] < 1
        layer = [Phrase(gold, 0, 0, False, (0, 0, 1, 1))]
        assert page_numbers(layer, output).f1 < 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("- 500", "-500"),
        ("- 500", "− 500"),
        ("+ 5 %", "+5%"),
        ("- 2019\n- 2020", "* 2019\n* 2020"),
        ("- 40% agree", "• 40% agree"),
        ("- 3 eggs", "3 eggs"),
        ("- eggs", "+ eggs"),
        ("~~500~~ 300", "<del>500</del> 300"),
        ("~~old price~~", "~~old~~ <s>price</s>"),
        ("~~**500**~~", "**~~500~~**"),
    ],
)
def test_other_spellings_of_a_sign_a_bullet_or_a_strike_are_equal(one, other):
    assert set(scores(one, other).values()) == set(scores(other, one).values()) == {1}


@pytest.mark.parametrize(
    ("page", "field"),
    [
        ("{}", "text_block"),
        ("| price |\n|---|\n| {} |", "table"),
        ("<table><tr><td>{}</td></tr></table>", "table"),
    ],
)
@pytest.mark.parametrize("gold", ["~~500~~ 300", "<del>500</del> 300"])
@pytest.mark.parametrize("output", ["500 ~~300~~", "500 <strike>300</strike>", "500 300"])
def test_what_is_struck_out_counts(page, field, gold, output):
    assert scores(page.format(gold), page.format(output))[field] < 1
