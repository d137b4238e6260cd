"""Amounts and dates as statements, Japanese invoices and contracts print them."""

import pytest

from tests.tasks.fields.scored import one, verdict
from tests.tasks.fields.test_grounding import holds

SAME = [
    ("money", "", "1,018.40 CR", "1018.40 CR"),
    ("money", "", "$1,018.40Cr", "1018.4 CR"),
    ("money", "", "65¢", 0.65),
    ("money", "", "99p", "£0.99"),
    ("money", "", "5 cents", "$0.05"),
    ("money", "", "Rs. 500/-", 500),
    ("money", "", "3万2000円", 32000),
    ("money", "", "1.5万円", "¥15000"),
    *(("money", "ja_JP", yen, 3200) for yen in ("¥3,200-", "￥３，２００－", "金3,200円也")),
    ("money", "ja_JP", "▲3,200", -3200),
    ("money", "ja_JP", "-¥3,200", -3200),
    ("money", "en_US", "$3,200-", -3200),
    *(("date", "ja_JP", day, "2023-09-14") for day in ("令和5年9月14日", "R5.9.14")),
    ("date", "", "令和元年5月1日", "2019-05-01"),
    ("date", "", "平成31年4月30日", "2019-04-30"),
    ("date", "zh_TW", "民國112年9月14日", "2023-09-14"),
    ("date", "th_TH", "14/09/2566", "2023-09-14"),
    *(("date", "", "2023-05", month) for month in ("May 2023", "05/2023", "2023年5月", "Mai 2023")),
    *(("date", "", day, "2016-12-06") for day in ("(2016-12-06)", "[6 Dec 2016]")),
]
DIFFERENT = [
    *(("money", "", "1,018.40 CR", other) for other in ("1018.40 DR", 1018.4, -1018.4, "1018 CR")),
    *(("money", "", "65¢", other) for other in (65, "65p", "£0.65", "$65", ".65¢")),
    ("money", "ja_JP", "¥3,200-", -3200),
    ("money", "ja_JP", "3,200-", 3200),
    ("money", "", "3万円", 3),
    ("date", "ja_JP", "平成5年9月14日", "令和5年9月14日"),
    *(("date", "", "2023-05", other) for other in ("2023-05-01", "May 23", "June 2023", "2023")),
    ("date", "", "2023-24", "2024-23"),
]


@pytest.mark.parametrize(("cases", "expected"), [(SAME, "right"), (DIFFERENT, "wrong")])
def test_spellings_are_equal_only_where_their_values_are(cases, expected):
    for kind, locale, one_side, other in cases:
        rule = f'type = "{kind}"\n' + (f'locale = "{locale}"' if locale else "")
        for gold, output in ((one_side, other), (other, one_side)):
            assert verdict(gold, output, rule) == expected, (gold, output)


def test_a_credit_is_no_debit_in_a_set_either():
    rule = 'type = "list"\nentries = "money"\norder = "set"'
    assert one(["5.00 CR", "7.00 CR"], ["7 DR", "5 DR"], rule).counts("x") == (0, 2, 2)
    assert one("5 CR", "5 DR", 'type = "money"').cell("x").reason == "credit against debit"


@pytest.mark.parametrize(
    ("text", "value", "kind", "found"),
    [
        ("leave the prem-\nises by", "the premises", "text", True),
        ("a well-\nknown firm", "well-known", "text", True),
        ("re-sign here", "resign", "text", False),
        ("pages 12-\n15", 1215, "number", False),
        ("on June 9 , 2021 .", "2021-06-09", "date", True),
        ("on June 9 th ,2021", "2021-06-09", "date", True),
        ("on 9 Sep-\ntember 2021", "2021-09-09", "date", True),
        ("on June 9 , 2021 .", "2021-06-19", "date", False),
        ("発行日令和5年9月14日", "2023-09-14", "date", True),
        ("for May 2023", "2023-05", "date", True),
        ("each 65¢", "0.65", "money", True),
    ],
)
def test_a_value_is_grounded_however_the_page_breaks_it(text, value, kind, found):
    assert holds(text, value, kind) is found
