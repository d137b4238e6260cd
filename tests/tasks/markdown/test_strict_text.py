import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parseval_tui.tasks.markdown import explain_page, score_page

FIRST = "Revenue grew in every region during the second quarter."
SECOND = "The board will meet again before the winter holidays."
THIRD = "Nobody expects a dividend until the loan is repaid."


def strict(gold, output):
    return score_page(gold, output, "strict")


@pytest.mark.parametrize(
    ("gold", "output"),
    [
        (f"{FIRST}\n\n{SECOND}", f"{FIRST}\n{SECOND}"),
        (f"{FIRST}\n\n{SECOND}", f"{FIRST} {SECOND}"),
        (FIRST, FIRST.replace(" ", "\n\n")),
        ("a\r\n\r\nb", "\ufeffa\n\nb\n"),
        ("Net profit rose", "## **Net** _profit_ ***rose*** ##"),
        ("Net profit rose", "<h2>Net <b>profit</b></h2><p class='x'>rose</p>"),
        ("Net profit", "Net profit\n=========="),
        ("unbelievable", "un**believ**able"),
        ("apples\n\npears", "- apples\n  * pears"),
        ("• apples\n• pears", "1. apples\n2) pears"),
        ("1. apples\n2. pears", "1. apples 2. pears"),
        ("- apples\n- pears", "- apples - pears"),
        ("## 2. Methods", "2. Methods"),
        ("**2. Methods**", "2. Methods"),
        ("a loss - a big one", "a loss\n- a big one"),
        ("It was 15. Then it fell.", "It was\n15. Then it fell."),
        ("quoted words", "> quoted\n> words"),
        ("# A\n\n$$x$$\n\nb 5", "```markdown\n# A\n\n$$x$$\n\nb 5\n```"),
        ("# A\n\nb", "```\n# A\n\nb\n```\n"),
        ("# A\n\nb", "```md\n# A\n\nb"),
        ("a\n\n```c\nx = *p;\n```", "```markdown\na\n\n```c\nx = *p;\n```\n```"),
        ("a\n\n```\n# x\n```\n\nb", "a\n\n```sh\n# x\n```\n\nb"),
        ("See the site.", "See [the site](https://example.com/a_(1)).\n\n![Figure 1](p12.png)"),
        ("a b c", '[a](x/y "A title") [b](https://example.com/a b) [c](<x/y z>)'),
        ("a b", "a <!-- image 3\n\n$$x$$ --> b\n\n---"),
        ("R&D < 5 snake_case [1]", r"R&amp;D &lt; 5 snake\_case \[1\]"),
        ("the “ﬁrst” one’s −5", 'the "first" one\'s -5'),
        ("a temperature, well-known", "a tem-\nperature, well-\nknown"),
        ("a tem-\nperature", "a tem-\n\nperature"),
        ("10 m² of H₂O", "10 m<sup>2</sup> of H<sub>2</sub>O"),
        ("10 m² of H₂O", r"$10\,\mathrm{m}^{2}$ of \(H_2O\)"),
        ("if α ≤ 5 at 20°", r"if $ \alpha \le 5 $ at $20^\circ$"),
        ("68.3 ± 19.7", r"68.3$\pm$19.7"),
        ("let x be", "let <math>x</math> be"),
        ("from $5 to $10", r"from \$5 to \$10"),
        ("今年收入增长，利润下降。", "今年收入\n\n增长, 利润 下降。"),
        ("**注意：**今年增长", "注意：今年增长"),
        ("ارتفع الربح ١٥٪", "\u200fارتفع\nالربح ١٥٪"),
    ],
)
def test_another_way_to_write_the_same_page_is_perfect(gold, output):
    assert set(strict(gold, output).values()) == {1.0}
    assert set(strict(output, gold).values()) == {1.0}


@pytest.mark.parametrize(
    ("gold", "output"),
    [
        ("Profit was -1.5", "Profit was 1.5"),
        ("-5 degrees", "5 degrees"),
        ("Profit was 1.5", "Profit was 15"),
        ("Profit was 1.5", "Profit was 1,5"),
        ("Profit was 15%", "Profit was 15"),
        ("Profit was (15)", "Profit was 15"),
        ("rooms 1 2", "rooms 12"),
        ("rooms 1\n\n2", "rooms 12"),
        ("rooms 1<br>2", "rooms 12"),
        ("rooms 1, 2", "rooms 1,2"),
        ("10²", "102"),
        ("10<sup>2</sup>", "102"),
        ("$10^2$", "102"),
        ("x²", "x₂"),
        ("1½ cups", "11/2 cups"),
        ("2*3*4", "234"),
        ("2**3 and 2**4", "23 and 24"),
        ("p = 0.05** and 0.1*", "p = 0.05 and 0.1"),
        ("a_b_c", "abc"),
        ("as in [1](2/3)", "as in [1](1/3)"),
        ("as in [2](and/or 5 more)", "as in [2](and/or 6 more)"),
        ("> 5 years", "5 years"),
        ("It was\n15. Then", "It was\n16. Then"),
        ("Founded:\n2019. Then", "Founded:\n2018. Then"),
        ("the rapist", "therapist"),
        ("Polish", "polish"),
        ("costs $5 and $6", "costs 5 and 6"),
        ("costs 5$ or 6$", "costs 5 or 6"),
        ("costs $5-$6", "costs 5-6"),
        ("costs $ 5 $ 6", "costs 5 6"),
        ("if a <b and c> d", "if a d"),
        ("use <name> here", "use here"),
        ("safe", "safe <span>not</span>"),
        ("safe", "safe <!-- never closed"),
        ("safe to use", "safe <!-- to use -->"),
        ("a[i](x)", "a[i](y)"),
        ("x\n\n```diff\n- a\n```", "x\n\n```diff\n+ a\n```"),
        ("x\n\n```py\nb = 1\n```", "x"),
        ("x `<b>` y", "x y"),
        ("Ann owes 5\n\nBob owes 7", "Ann owes 7\n\nBob owes 5"),
        ("a*b + c*d", "ab + cd"),
        (FIRST, f"{FIRST}\n\n{FIRST}"),
        ("total 12", "total \u202e12"),
    ],
)
def test_a_page_that_reads_differently_is_not_perfect(gold, output):
    assert strict(gold, output)["text_block"] < 1
    assert strict(output, gold)["text_block"] < 1


def test_a_paragraph_for_each_word_does_not_excuse_their_order():
    assert strict("dog bites man", "man\n\nbites\n\ndog")["text_block"] < 1


def test_sixty_lines_as_one_paragraph_are_perfect():
    lines = [f"Line {number} of the page" for number in range(60)]
    assert set(strict("\n\n".join(lines), " ".join(lines)).values()) == {1.0}


@pytest.mark.parametrize("joiner", ["\n\n", " "])
def test_swapped_paragraphs_cost_order_and_not_text(joiner):
    scores = strict(f"{FIRST}\n\n{SECOND}\n\n{THIRD}", joiner.join([SECOND, FIRST, THIRD]))
    assert scores == {"text_block": 1.0, "reading_order": pytest.approx(1 / 3)}


def test_a_typo_in_a_moved_paragraph_costs_one_edit():
    output = f"{SECOND.replace('board', 'beard')} {FIRST}"
    assert strict(f"{FIRST}\n\n{SECOND}", output) == {
        "text_block": pytest.approx(1 - 1 / len(FIRST + SECOND)),
        "reading_order": 0.0,
    }


def test_invented_text_costs_what_missing_text_does():
    longer = f"{FIRST}\n\n{SECOND} {THIRD}"
    share = pytest.approx(len(FIRST) / len(FIRST + SECOND + THIRD))
    assert strict(FIRST, longer)["text_block"] == share
    assert strict(longer, FIRST)["text_block"] == share


def test_an_invention_in_a_lost_paragraphs_place_is_worse_than_the_gap():
    scores = strict(f"{FIRST}\n\n{SECOND}", f"{FIRST}\n\n{THIRD}")
    assert scores["text_block"] == pytest.approx(len(FIRST) / len(FIRST + SECOND + THIRD))
    assert strict(FIRST, THIRD) == {"text_block": 0.0, "reading_order": 0.0}


def test_a_paragraph_cut_short_earns_its_share():
    scores = strict(f"{FIRST} {SECOND} {THIRD}", FIRST[:30])
    share = pytest.approx(30 / len(FIRST + SECOND + THIRD))
    assert scores == {"text_block": share, "reading_order": 1.0}


def test_a_lost_sign_and_point_cost_text_and_every_number():
    scores = strict("Profit was -1.5%", "Profit was 15")
    assert scores["text_block"] < 1
    assert scores["numbers"] == 0


def test_invention_on_a_blank_page_scores_zero():
    scores = strict("", "Sold 5\n\n$$x$$\n\n|a|\n|-|")
    assert len(scores) == 6
    assert set(scores.values()) == {0.0}


@pytest.mark.parametrize("rules", ["strict", "omnidocbench"])
def test_a_figure_only_page_has_nothing_to_score(rules):
    assert score_page("![A photo](photo_1.png)", "", rules) == {}


def test_a_table_under_the_wrong_heading_costs_order():
    table = "|a|b|\n|-|-|\n|c|d|"
    scores = strict(f"# Assets\n\n{table}\n\n# Debts", f"# Assets\n\n# Debts\n\n{table}")
    assert scores["reading_order"] == pytest.approx(1 / 3)
    assert scores["text_block"] == scores["table"] == 1


words = st.sampled_from(["ox", "oxen", "hay", "7", "barn,", "-3.5", "牛", "end."])
blocks = st.lists(st.lists(words, min_size=1, max_size=6).map(" ".join), min_size=1, max_size=7)


@given(blocks, st.randoms(use_true_random=False))
def test_gold_blocks_in_any_order_and_with_any_breaks_are_perfect_text(gold, random):
    shuffled = " ".join(random.sample(gold, len(gold)))
    output = re.sub(" ", lambda _: random.choice([" ", "\n", "\n\n"]), shuffled)
    assert strict("\n\n".join(gold), output)["text_block"] == 1


@given(blocks, blocks)
def test_the_outputs_breaks_never_move_the_text_score(gold, output):
    page = "\n\n".join(gold)
    broken, joined = strict(page, "\n\n".join(output)), strict(page, " ".join(output))
    assert broken["text_block"] == joined["text_block"]


@given(blocks, blocks)
def test_the_pairs_show_all_of_the_output_once(gold, output):
    pairs = explain_page("\n\n".join(gold), "\n\n".join(output), "strict").text
    shown = "".join(pair.output.raw for pair in pairs if pair.output)
    assert sorted("".join(shown.split())) == sorted("".join(output).replace(" ", ""))


def test_real_pages_keep_their_scores_however_they_are_broken(real_data):
    for file in sorted((real_data / "dp-bench" / "gold").glob("*.md")):
        gold = file.read_text(encoding="utf-8")
        for output in (gold, gold.replace("\n\n", "\n"), " ".join(gold.split())):
            assert set(strict(gold, output).values()) <= {1.0}, file.name
