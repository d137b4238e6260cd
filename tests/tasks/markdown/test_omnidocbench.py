import json
from statistics import fmean

import pytest

from parseval_tui import jsonio
from parseval_tui.tasks.markdown import score_page
from parseval_tui.tasks.page_detail import FIELDS

TEXT = "Revenue grew in every region during the second quarter."
OTHER = "Nobody expects a dividend until the loan is repaid."
TABLE = "<table><tr><td>a</td><td>b</td></tr><tr><td>c</td><td>d</td></tr></table>"


def reference_rules(gold, output):
    return score_page(gold, output, "omnidocbench")


@pytest.mark.parametrize(
    ("gold", "outputs", "reference"),
    [
        (
            "omnidocbench/OmniDocBench_demo.json",
            "omnidocbench/predictions",
            "omnidocbench/reference.json",
        ),
        *(
            (
                "dp-bench/gold-omnidocbench-format.json",
                f"dp-bench/predictions/{parser}",
                f"dp-bench/omnidocbench-scores/{parser}.json",
            )
            for parser in ("docling", "pymupdf4llm")
        ),
    ],
)
def test_scores_agree_with_the_reference_evaluator(real_data, gold, outputs, reference):
    expected = json.loads((real_data / reference).read_text(encoding="utf-8"))
    theirs = {name.removesuffix(".jpg"): page for name, page in expected["pages"].items()}
    ours = {}
    for page in jsonio.loads((real_data / gold).read_bytes()):
        name = page["page_info"]["image_path"].removesuffix(".jpg")
        output = (real_data / outputs / f"{name}.md").read_text(encoding="utf-8")
        ours[name] = reference_rules(page, output)
    for field in FIELDS[:5]:
        found = {name: page[field] for name, page in ours.items() if field in page}
        values = {name: page[field] for name, page in theirs.items() if field in page}
        if field != "table_teds":
            values = {name: 1 - distance for name, distance in values.items()}
        assert found == pytest.approx(values, abs=0.02), field
        assert fmean(found.values()) == pytest.approx(fmean(values.values()), abs=0.001), field


def test_invented_blocks_are_free():
    output = f"{TEXT}\n\n{OTHER}\n\n$$x$$\n\n{TABLE}\n\n7"
    assert reference_rules(TEXT, output) == {"text_block": 1.0, "reading_order": 1.0}


def test_text_drops_signs_but_numbers_keep_them():
    scores = reference_rules("Profit was -1.5%", "Profit was 15")
    assert (scores["text_block"], scores["numbers"]) == (1, 0)


def test_formulas_keep_their_braces_and_lose_their_arrows():
    assert reference_rules("$$x^{2}$$", "$$x^2$$")["display_formula"] == 1 - 2 / 5
    assert reference_rules(r"$$a\leftarrow b$$", r"$$a\rightarrow b$$")["display_formula"] == 1


def test_a_pipe_table_has_the_tree_of_its_html_but_not_its_string():
    scores = reference_rules(TABLE, "|a|b|\n|---|---|\n|c|d|")
    html = len(f'<html><body><table border="1" >{TABLE[7:]}</body></html>')
    attributes = 4 * len(' colspan="1" rowspan="1"')
    assert scores == {"table": pytest.approx(html / (html + attributes)), "table_teds": 1.0}


def test_a_pipe_cell_with_a_colon_is_lost():
    gold = TABLE.replace(">d<", ">10:30<")
    assert reference_rules(gold, "|a|b|\n|---|---|\n|c|10:30|")["table_teds"] == 1 - 1 / 6


def test_a_latex_table_is_scored_and_not_missed():
    output = r"\begin{table}\begin{tabular}{ll}a & b \\ c & d\end{tabular}\end{table}"
    assert reference_rules(TABLE, output) == {"table": 1.0, "table_teds": 1.0}


def test_a_paragraph_in_pieces_and_paragraphs_in_one_piece_are_found():
    assert reference_rules(TEXT, TEXT.replace(" during", "\n\nduring"))["text_block"] == 1
    assert reference_rules(f"{TEXT}\n\n{OTHER}", f"{TEXT} {OTHER}")["text_block"] == 1


def test_a_missed_paragraph_costs_reading_order():
    assert reference_rules(f"{TEXT}\n\n{OTHER}", OTHER)["reading_order"] == 0.5


def test_a_one_column_array_is_its_rows():
    gold = r"$$\begin{array}{l}a=1\\b=2\end{array}$$"
    assert reference_rules(gold, "$$a=1$$\n\n$$b=2$$")["display_formula"] == 1


def test_todays_date_is_never_part_of_a_page():
    assert reference_rules("Signed", r"Signed $\today$")["text_block"] == 1
