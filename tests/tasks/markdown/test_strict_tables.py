import pytest

from parseval_tui.tasks.markdown import explain_page, score_page

GOLD = (
    "<table><tbody><tr><td>Train</td><td>Time</td></tr>"
    "<tr><td>R&amp;D 5%</td><td>10:30</td></tr></tbody></table>"
)
MERGED = (
    '<table><tr><td rowspan="2" colspan="2">a</td><td>b</td></tr><tr><td>c</td></tr>'
    '<tr><td>d</td><td colspan="2">e</td></tr></table>'
)


def strict(gold, output):
    return score_page(gold, output, "strict")


@pytest.mark.parametrize(
    "output",
    [
        GOLD.replace("td>", "th>"),
        GOLD.replace("<tbody>", "").replace("</tbody>", ""),
        GOLD.replace("<td>", '\n\n<TD style="x" colspan=1>\n <b>').replace("</td>", "</b></TD>"),
        GOLD.replace("</td>", "").replace("</tr>", ""),
        GOLD.removesuffix("</tbody></table>"),
        GOLD.replace("<tr>", "</td>"),
        f"```html\n<html><body>{GOLD}</body></html>\n```",
        "| Train | Time |\n|---|---|\n| R&D 5% | 10:30 |",
        r"\begin{tabular}{ll}\rule{0pt}{2ex}{\bf Train} & Time \\ \specialrule{1pt}{0pt}{0pt}"
        r"R\&D 5\% & 10:30\end{tabular}",
        "Train | Time\n:-- | --:\nR&D<br>5% | **10:30**\n",
        "| | |\n|-|-|\n|Train|Time|\n|R&D 5%|10:30|",
        r"\begin{tabular}{|l|p{2cm}|}\hline \textbf{Train} & Time \\ R\&D 5\% & 10:30 \\ \hline"
        r"\end{tabular}",
        "\\begin{table}[h]\n\\centering\n\\begin{tabular}{@{}ll@{}}\n\\toprule\n% the head 2\n"
        "Train & Time \\\\[2pt] \\cmidrule(lr){1-2}\n\\makecell[l]{R\\&D \\\\ 5\\%} & $10:30$\n"
        "\\end{tabular}\n\\end{table}",
    ],
)
def test_the_same_table_in_any_syntax_is_perfect(output):
    assert strict(GOLD, output) == {"table": 1.0, "table_teds": 1.0, "numbers": 1.0}


@pytest.mark.parametrize(
    "body",
    [
        r"\multicolumn{2}{c}{\multirow{2}{*}{a}} & b \\ \multicolumn{2}{c}{} & c \\",
        r"\multicolumn{2}{c}{\multirow{2}*{a}} & b \\ \cline{3-3} & & c \\",
        r"\multicolumn{2}{c}{} & b \\ \multicolumn{2}{c}{\multirow{-2}{*}{a}} & c \\",
    ],
)
def test_merged_cells_in_latex_equal_those_in_html(body):
    output = rf"\begin{{tabular}}{{ccc}}{body} d & \multicolumn{{2}}{{|c|}}{{e}}\end{{tabular}}"
    assert strict(MERGED, output) == {"table": 1.0, "table_teds": 1.0}


def test_a_lost_merge_costs_one_node():
    scores = strict(MERGED, MERGED.replace('<td colspan="2">e', "<td>e"))
    assert scores["table_teds"] == 1 - 1 / 8
    assert scores["table"] < 1


def test_a_wrong_character_costs_its_share_of_one_node():
    assert strict(GOLD, GOLD.replace("10:30", "10:38"))["table_teds"] == pytest.approx(1 - 0.2 / 6)


def test_of_two_tables_the_one_given_scores_one_and_the_other_zero():
    detail = explain_page(f"{MERGED}\n\n{GOLD}", GOLD, "strict")
    assert [(t.status, t.score, t.teds) for t in detail.tables] == [
        ("missed", 0, 0),
        ("matched", 1, 1),
    ]
    assert detail.scores["table"] == detail.scores["table_teds"] == 0.5


def test_an_invented_table_costs_what_a_missing_one_does():
    scores = strict(GOLD, f"{MERGED}\n\n{GOLD}")
    assert scores["table"] == scores["table_teds"] == 0.5


@pytest.mark.parametrize("padding", ["<br/>", "<b></b>", "&nbsp;", "\u200b", "<!-- x -->"])
def test_padding_a_wrong_cell_gains_nothing(padding):
    wrong = GOLD.replace("10:30", "9")
    assert strict(GOLD, GOLD.replace("10:30", "9" + padding * 100)) == strict(GOLD, wrong)


def test_bars_inside_a_cell_do_not_split_it():
    gold = "<table><tr><td>a|b</td><td>$|x|$</td></tr></table>"
    assert strict(gold, "| a\\|b | $|x|$ |\n|---|---|")["table"] == 1


def test_blank_cells_at_a_rows_end_may_be_left_out():
    gold = "<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>"
    assert strict(gold, "|a|b|\n|-|-|\n|c|") == {"table": 1.0, "table_teds": 1.0}


@pytest.mark.parametrize(
    "output",
    [
        "|a|b|\n|-|-|\n|c|d|extra|",
        "|a|b||\n|-|-|-|\n|c|d||",
        "|a|b|\n|-|-|\n|d|c|",
        "|a b|\n|-|\n|c d|",
    ],
)
def test_other_cells_are_not_perfect(output):
    scores = strict("|a|b|\n|-|-|\n|c|d|", output)
    assert scores["table"] < 1
    assert scores["table_teds"] < 1


def test_text_in_a_table_but_in_no_cell_still_counts():
    captioned = GOLD.replace("<tbody>", "<caption>Trains</caption>")
    assert set(strict(f"Trains\n\n{GOLD}", captioned).values()) == {1.0}
    assert strict(GOLD, GOLD.replace("</tr>", "</tr>invented", 1))["text_block"] == 0


def test_a_table_inside_a_cell_is_that_cells_text():
    nested = GOLD.replace("Time", "<table><tr><td>Time</td></tr></table>")
    assert strict(GOLD, nested)["table"] == 1


def test_tables_and_text_need_no_blank_lines_between_them():
    parts = ["Before", "|a|b|\n|---|---|\n|c|d|", "|e|\n|---|\n|f|", "After"]
    assert set(strict("\n\n".join(parts), "\n".join(parts)).values()) == {1.0}


def test_text_after_an_unclosed_table_is_still_text():
    output = GOLD.removesuffix("</td></tr></tbody></table>") + "\n\nThe end"
    assert set(strict(f"{GOLD}\n\nThe end", output).values()) == {1.0}
