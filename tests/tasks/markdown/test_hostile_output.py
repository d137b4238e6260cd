import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parseval_tui.tasks.markdown import explain_page, limits, score_page
from parseval_tui.tasks.markdown.limits import PageTooLarge

both_rules = pytest.mark.parametrize("rules", ["strict", "omnidocbench"])

LINE = "Sales rose by 5% in every region."
TABLE = "<table><tr><td>a</td><td>1</td></tr></table>"
GOLD = f"{LINE}\n\n$$x^2$$\n\n{TABLE}"

FRAGMENTS = [
    *"${}[]()<>|*_`#&^\\\n -1a²牛",
    *("$$", "\n\n", "\\[", "\\]", "\\(", "\\)", "![", "](", "<!--", "-->", "```", "\n```a\n"),
    *("<table>", "</table>", "<tr>", "<td>", "</td>", '<td rowspan="0" colspan="99999">', "<b>"),
    *("<sup>", "</sup>", '<math display="block">', "</math>", "<msup>", "</mi>", "&#99999999999;"),
    *("\\begin{tabular}", "\\end{tabular}", "\\\\", "\\multirow{-3}{*}", "\\multicolumn{9}{c}"),
    *("\\frac", "\\sqrt[", "\\text{", "\\begin{array}{l}", "\\end{array}", "\\tag{1}", "\\over"),
    *("|a|b|\n|-|-|\n", "\n- ", "\n2. ", "a-\n", "\x00", "\ud800"),
]
soup = st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join)


@given(soup)
def test_any_page_against_itself_is_perfect_under_strict(page):
    assert set(score_page(page, page, "strict").values()) <= {1.0}


@both_rules
@given(gold=soup, output=soup)
def test_any_pair_of_pages_has_scores_between_zero_and_one(gold, output, rules):
    assert all(0 <= score <= 1 for score in explain_page(gold, output, rules).scores.values())
    assert set(score_page(gold, None, rules).values()) <= {0.0}


@both_rules
@pytest.mark.parametrize(
    "runaway",
    [
        "$",
        "$ ",
        "\\[",
        "![",
        "<!--",
        "<table>",
        "<td>",
        "<a ",
        "{",
        "|",
        "*a ",
        "\\text{",
        "`",
        " ",
    ],
)
def test_a_runaway_fragment_is_scored_or_refused(runaway, rules):
    try:
        scores = score_page(GOLD, f"{runaway * 20_000}x", rules)
    except PageTooLarge as refusal:
        assert refusal.side == "output"
    else:
        assert scores["text_block"] < 0.1
        assert scores["table_teds"] < 0.5


def test_a_line_repeated_ten_thousand_times_scores_next_to_nothing():
    scores = score_page(LINE, f"{LINE}\n\n" * 10_000, "strict")
    assert scores["text_block"] == pytest.approx(1 / 10_000)
    assert scores["numbers"] == pytest.approx(2 / 10_001)


@both_rules
def test_a_huge_span_is_one_wrong_cell_and_a_grid_that_can_be_drawn(rules):
    output = TABLE.replace("<td>a", '<td colspan="100000" rowspan="100000">a')
    detail = explain_page(TABLE, output, rules)
    assert detail.scores["table_teds"] == pytest.approx(1 - 1 / 3)
    cell = detail.tables[0].output.rows[0][0]
    assert (cell.colspan, cell.rowspan, cell.wrong) == (1000, 1, True)


@both_rules
def test_formulas_nested_very_deeply_are_scored(rules):
    output = "$$" + "\\frac{x^{" * 2000 + "$$"
    assert score_page("$$x^2$$", output, rules)["display_formula"] < 0.01


@both_rules
def test_an_embedded_image_does_not_count_towards_the_size(rules):
    output = f"{LINE}\n\n![](data:image/png;base64,{'A' * 2_000_000})"
    assert set(score_page(LINE, output, rules).values()) == {1.0}


@both_rules
@pytest.mark.parametrize("side", ["gold", "output"])
def test_a_refusal_names_the_side_and_survives_a_trip_between_processes(side, rules):
    pages = {"gold": LINE, "output": LINE, side: "word " * 200_000}
    with pytest.raises(PageTooLarge, match="1,000,000 characters") as refusal:
        score_page(pages["gold"], pages["output"], rules)
    copy = pickle.loads(pickle.dumps(refusal.value))
    assert (copy.side, str(copy)) == (side, str(refusal.value))


@both_rules
def test_a_search_that_takes_too_many_steps_is_refused(rules, monkeypatch):
    monkeypatch.setattr(limits, "MAX_STEPS", 1_000)
    assert score_page(LINE, LINE, rules)["text_block"] == 1
    with pytest.raises(PageTooLarge, match="1,000 steps") as refusal:
        score_page(LINE, "Nothing like it.\n\n" * 2_000, rules)
    assert refusal.value.side == "output"


@both_rules
def test_a_pair_of_tables_too_large_for_memory_is_refused(rules):
    def table(rows):
        return "<table>" + f"<tr>{'<td>1</td>' * 9}</tr>" * rows + "</table>"

    with pytest.raises(PageTooLarge) as refusal:
        score_page(table(200), table(2000), rules)
    assert refusal.value.side == "output"
