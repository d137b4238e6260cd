import pytest

from parseval_tui.tasks.markdown import score_page


def formula_score(gold, output):
    return score_page(gold, output, "strict")["display_formula"]


@pytest.mark.parametrize(
    ("gold", "output"),
    [
        ("x^{2}+y_{1}", "x^2 + y_1"),
        ("x_1^2", "x^{2}_{1}"),
        (r"\frac12", r"\dfrac{1}{{2}}"),
        (r"\frac{a}{b}", r"{a \over b}"),
        (r"\left( a \right) \le b", r"\bigl(a\bigr) \leq b"),
        (r"\sin x", r"\operatorname{sin}{x}"),
        (r"\mathrm{d}x\,\mathrm{d}y", "dx dy"),
        (r"\alpha \to \beta", "α → β"),
        ("f'(x)", r"f^{\prime}(x)"),
        ("12.5", "1 2 . 5"),
        (
            r"\begin{pmatrix}a&b\\c&d\end{pmatrix}",
            r"\left(\begin{array}{cc}a&b\\c&d\\\end{array}\right)",
        ),
        (r"\begin{aligned}a&=1\\b&=2\end{aligned}", "a=1$$\n\n$$b=2"),
    ],
)
def test_formulas_that_are_typeset_alike_are_equal(gold, output):
    assert set(score_page(f"$${gold}$$", f"$${output}$$", "strict").values()) == {1.0}


@pytest.mark.parametrize(
    ("gold", "output"),
    [
        ("x_{12}", "x_12"),
        (r"a \leftarrow b", r"a \rightarrow b"),
        ("x^2", "x_2"),
        ("X", "x"),
        (r"\Sigma", r"\sigma"),
        ("-x", "x"),
        ("1.5", "15"),
        (r"1\quad 2", "12"),
        (r"\frac{a}{bc}", r"\frac{ab}{c}"),
        (r"\sqrt{a+b}", r"\sqrt{a}+b"),
        (r"\sqrt[3]{a}", r"\sqrt{a}"),
        (r"\mathbb{R}", "R"),
        (r"\hat{x}", "x"),
        (r"\{a\}", "{a}"),
        (r"\cancel{ab}", r"\cancel{a}b"),
        (r"a \not\in b", r"a \in b"),
        (r"5\% + x", r"5\% + y"),
        (r"\begin{matrix}a&b\\c&d\end{matrix}", r"\begin{matrix}c&d\\a&b\end{matrix}"),
        (r"\begin{vmatrix}a&b\end{vmatrix}", r"\begin{bmatrix}a&b\end{bmatrix}"),
    ],
)
def test_formulas_that_say_different_things_differ(gold, output):
    assert formula_score(f"$${gold}$$", f"$${output}$$") < 1


@pytest.mark.parametrize(
    "output",
    [
        '<math display="block">J_1</math>',
        '<math display="block"><msub><mi>J</mi><mn>1</mn></msub></math>',
        "\\[\nJ_1\n\\]",
        "$$\n\nJ_1\n\n$$",
        r"\begin{equation}J_1\label{eq:3}\end{equation}",
        "```math\nJ_1\n```",
        "$J_1$",
        "J_{1}",
    ],
)
def test_a_display_formula_may_be_delimited_in_any_way(output):
    assert set(score_page("$$J_1$$", output, "strict").values()) == {1.0}


def test_an_equations_number_may_be_a_tag_or_text():
    assert set(score_page("$$x=y$$\n\n(3)", r"$$x=y \tag{3}$$", "strict").values()) == {1.0}
    assert score_page("$$x=y$$\n\n(3)", r"$$x=y \tag{4}$$", "strict")["numbers"] == 0


def test_an_invented_formula_costs_what_a_missing_one_does():
    assert formula_score("$$a+b$$", "$$a+b$$ $$c$$") == 0.75
    assert formula_score("$$a+b$$ $$c$$", "$$a+b$$") == 0.75


def test_a_command_is_one_token_however_long_its_name():
    assert formula_score(r"$$a\longleftarrow bc$$", r"$$a\longrightarrow bc$$") == 0.75


@pytest.mark.parametrize(
    ("attributes", "latex"), [("", "f(a,b)"), (' open="{" close="]" separators=";"', r"f\{a;b]")]
)
def test_the_brackets_that_mathml_implies_are_read(attributes, latex):
    fenced = f"<mi>f</mi><mfenced{attributes}><mi>a</mi><mi>b</mi></mfenced>"
    output = f'<math display="block">{fenced}</math>'
    assert formula_score(f"$${latex}$$", output) == 1
    assert formula_score("$$fab$$", output) < 1
