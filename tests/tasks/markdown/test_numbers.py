from collections import Counter

import pytest

from parseval_tui.tasks.markdown import compare_page


def numbers_f1(gold, output):
    return compare_page(gold, output, "strict").numbers.f1


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("was -1.5% or −2 %, then 1,234.50.", ["-1.5%", "-2%", "1,234.50"]),
        ("pages 3-5 of COVID-19, 10%-20%", ["3", "5", "19", "10%", "20%"]),
        ("a loss of -$5 or $-6 or (7.5) or ($8)", ["-5", "-6", "(7.5)", "(8)"]),
        ("p < .05 in Fig.2 at 1e-3", ["0.05", "2", "1e-3"]),
        ("10² and 10<sup>-3</sup> and 1½", ["10", "2", "10", "-3", "1", "1", "2"]),
        ("增长-５％ و ١٢٫٥", ["-5%", "12.5"]),
        ("5 and 5", ["5", "5"]),
        (r"$$\frac12 = -0.5$$", ["1", "2", "-0.5"]),
        ('<table><tr><td colspan="2">1</td><td>- 2</td></tr></table>', ["1", "-2"]),
        (r"\begin{tabular}{p{3cm}}\multicolumn{2}{c}{7}\\\cline{1-2}\end{tabular}", ["7"]),
        ("1. a\n2. b\n\n- 3 c", ["3"]),
        ("<h1>a</h1> ![Figure 1](p_2.png) [b](http://c.org/3) &#160; <!-- page 4 -->", []),
    ],
)
def test_the_bag_holds_the_numbers_that_a_reader_sees(text, numbers):
    assert Counter(compare_page("", text, "strict").numbers.invented) == Counter(numbers)


def test_f1_counts_each_occurrence():
    assert numbers_f1("1 2 2 3", "**2** 3 4") == 2 * 2 / 7


def test_no_numbers_on_either_side_is_no_score():
    assert numbers_f1("none", "# none") is None
    assert numbers_f1("none", "5") == numbers_f1("5", "") == 0


def test_numbering_that_only_one_side_writes_as_a_list_costs_nothing():
    plain, listed = "1.\nPay 40\n2.\nSign", "1. Pay 40\n2. Sign"
    assert numbers_f1(plain, listed) == numbers_f1(listed, plain) == 1


def test_a_list_on_both_sides_excuses_no_lost_number():
    assert numbers_f1("1. Take 1 of 8", "1. Take of 8") == 2 / 3
