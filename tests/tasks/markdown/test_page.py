import pickle
import subprocess
import sys
from decimal import Decimal

import pytest

from parseval_tui import jsonio
from parseval_tui.errors import InputError
from parseval_tui.tasks.markdown import explain_page, gold_text, score_page
from parseval_tui.tasks.page_detail import FIELDS

both_rules = pytest.mark.parametrize("rules", ["strict", "omnidocbench"])

TABLE = '<table><tr><td rowspan="2">a</td><td>11</td></tr><tr><td>22</td></tr></table>'


def block(category, order, **content):
    top = Decimal(order or 0) * 10
    poly = [Decimal("1.5"), top, 90, top, 90, top + 8, Decimal("1.5"), top + 8]
    return {"category_type": category, "order": order, "anno_id": order, "poly": poly, **content}


PAGE = {
    "layout_dets": [
        block("page_number", None, text="314"),
        block("text_block", 3, text="in every region."),
        block("title", 1, text="Annual results"),
        block("text_block", 2, text="Sales rose 5%"),
        block("figure", 4),
        block("equation_isolated", 5, latex="$$x+y$$"),
        block("table", 6, html=TABLE),
        block("table_caption", 7, text="Units by shop"),
        block("header", None, text="Acme Limited"),
    ],
    "extra": {
        "relation": [{"source_anno_id": 2, "target_anno_id": 3, "relation_type": "truncated"}]
    },
}
BODY = f"# Annual results\n\nSales rose 5%\nin every region.\n\n$$x+y$$\n\n{TABLE}\n\nUnits by shop"


def test_annotations_read_as_markdown_in_order():
    assert gold_text(PAGE) == f"Acme Limited\n\n{BODY}\n\n314"
    assert gold_text(BODY) == BODY


@both_rules
@pytest.mark.parametrize("gold", [PAGE, BODY])
def test_a_perfect_page_scores_exactly_one(gold, rules):
    assert score_page(gold, BODY, rules) == dict.fromkeys(FIELDS, 1.0)


@both_rules
@pytest.mark.parametrize("gold", [PAGE, BODY])
def test_a_failed_page_scores_zero_on_each_kind_that_its_gold_has(gold, rules):
    assert score_page(gold, None, rules) == dict.fromkeys(FIELDS, 0.0)
    assert score_page("Words", None, rules) == {"text_block": 0.0, "reading_order": 0.0}


@both_rules
def test_headers_and_page_numbers_may_be_given(rules):
    assert set(score_page(PAGE, gold_text(PAGE), rules).values()) == {1.0}


def test_furniture_may_share_a_line_but_excuses_nothing_else():
    assert set(score_page(PAGE, f"314 Acme Limited\n{BODY}", "strict").values()) == {1.0}
    assert score_page(PAGE, BODY.replace("rose", "rose 314"), "strict")["text_block"] < 1
    assert score_page(PAGE, f"314\n\n{BODY}\n\n314", "strict")["numbers"] < 1


def test_a_caption_is_owed_only_under_strict():
    output = BODY.removesuffix("Units by shop")
    assert score_page(PAGE, output, "strict")["text_block"] < 1
    assert score_page(PAGE, output, "omnidocbench")["text_block"] == 1


@both_rules
def test_the_detail_shows_what_is_wrong_and_where(rules):
    output = BODY.replace("5%", "6%").replace("22", "27")
    detail = explain_page(PAGE, output, rules)
    assert detail.scores == score_page(PAGE, output, rules)
    assert pickle.loads(pickle.dumps(detail)) == detail
    worst = detail.text[0]
    assert (worst.status, worst.box) == ("matched", (1.5, 20, 90, 28))
    assert worst.output.raw == "Sales rose 6%\nin every region."
    assert (detail.numbers.missed, detail.numbers.invented) == (("5%", "22"), ("6%", "27"))
    cells = [cell for row in detail.tables[0].output.rows for cell in row]
    assert [(c.text, c.row, c.column, c.rowspan, c.wrong) for c in cells] == [
        ("a", 0, 0, 2, False),
        ("11", 0, 1, 1, False),
        ("27", 1, 1, 1, True),
    ]


def test_the_detail_lists_missed_and_invented_text_and_both_orders():
    gold = "The first paragraph is here.\n\nA second one follows it.\n\nZyx qwv."
    output = "A second one follows it.\n\n1234567890 1234567890\n\nThe first paragraph is here."
    detail = explain_page(gold, output, "strict")
    assert [pair.status for pair in detail.text] == ["invented", "missed", "matched", "matched"]
    assert detail.text[0].output.raw == "1234567890 1234567890"
    assert [entry.number for entry in detail.order.gold] == [1, 2, 3]
    assert [entry.number for entry in detail.order.output] == [2, 1]


@both_rules
@pytest.mark.parametrize(
    "gold",
    [None, 5, {}, {"layout_dets": [{}]}, {"layout_dets": [block("title", 1) | {"order": "x"}]}],
)
def test_malformed_gold_is_an_input_error(gold, rules):
    with pytest.raises(InputError, match="layout_dets"):
        score_page(gold, "", rules)


@both_rules
def test_an_order_or_corner_that_is_no_number_is_unknown(rules):
    odd = block("title", 1, text="Results") | {"poly": [0, 0, Decimal("Infinity"), 9]}
    blocks = [block("text_block", 2, text="Sales rose"), odd | {"order": Decimal("NaN")}]
    assert gold_text({"layout_dets": blocks}) == "# Results\n\nSales rose"
    assert explain_page({"layout_dets": [odd]}, "Results", rules).text[0].box is None


def test_real_annotations_score_one_against_their_own_markdown(real_data):
    for name in ("omnidocbench/OmniDocBench_demo.json", "dp-bench/gold-omnidocbench-format.json"):
        for page in jsonio.loads((real_data / name).read_bytes()):
            scores = score_page(page, gold_text(page), "strict")
            assert set(scores.values()) <= {1.0}, page["page_info"]["image_path"]


def test_plain_text_is_scored_without_the_heavy_libraries():
    script = (
        "import sys; from parseval_tui.tasks.markdown import score_page;"
        "[score_page('a b', 'a c', rules) for rules in ('strict', 'omnidocbench')];"
        "print([name for name in ('numpy', 'lap', 'pylatexenc') if name in sys.modules])"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "[]\n"
