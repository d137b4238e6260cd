"""Pages of markdown, their tables, and annotated gold, under both rule sets."""

import json
import math
from contextlib import suppress

from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json, loads
from parseval_tui.tasks.markdown import explain_page, gold_text, score_page
from parseval_tui.tasks.markdown.limits import PageTooLarge
from scripts.fuzz.files import JSON_WORDS
from scripts.fuzz.target import SIDES, Target, parts, words


def pages(text: str) -> None:
    gold, output = parts(text, 2)
    with suppress(PageTooLarge):
        _compare(gold, output)
        assert set(score_page(gold, gold, "strict").values()) <= {1}, "unlike itself"
        padded = score_page(gold, f"Invented 7.\n\n{gold}", "strict")
        assert min(padded.values()) < 1, "an invention is free"


def annotations(text: str) -> None:
    gold, output = parts(text, 2)
    try:
        page = loads(gold)
    except ValueError:
        return
    with suppress(ParsevalError):
        _compare(page, output or gold_text(page))


def _compare(gold: Json, output: str) -> None:
    for rules in ("strict", "omnidocbench"):
        detail = explain_page(gold, output, rules)
        assert all(0 <= score <= 1 for score in detail.scores.values()), "out of range"
        assert all(math.isfinite(edge) for pair in detail.text for edge in pair.box or ())
        assert set(score_page(gold, None, rules).values()) <= {0}, "a failed page earns something"


_TABLES = (
    "| a | b |\n|---|:-:|\n| 1 | `2` \\| $x$ |",
    '<table><thead><tr><th colspan="2">a</th></tr></thead><tr><td rowspan=2>1<td>2<br></table>',
    r"\begin{tabular}{|l|r|}\hline \multicolumn{2}{c}{a} \\ \multirow{2}{*}{1} & 2 \end{tabular}",
)
_PROSE = (
    "# Title\n\n- *one* **two** [link](x/) ![alt](y) &amp; <b>-1.5%</b>\n\n> 10<sup>2</sup>\n1. a",
    "```markdown\nText $a_1$ and \\(b\\)\n\n$$\\frac{x^{2}}{\\sqrt[3]{y}} \\tag{1}$$\n```",
    "\\[\\begin{array}{l} \\left( a \\right) \\\\ \\text{b} \\end{array}\\]\n\n<!-- note -->",
    '<math display="block"><mfrac><mi>x</mi><mn>2</mn></mfrac></math>\n\n---\n[^1]: 中文',
    "Sales rose in every re-\ngion last year.\n\nCosts fell by 5%.\n\nSales rose again.\n\nx^2 + y",
)
_WORDS = (
    *"${}[]()<>|*_`#&^\\~%\n -01a",
    *("\n\n", "\n- ", "\n2. ", "\n> ", "a-\n", "\n```\n", "\n```math\n", "\n```html\n", "|-|-|\n"),
    *words(r"""$$ \[ \] \( \) ![ ]( <!-- --> <table> </table> <tr> </tr> <td> </td> <caption>
    <p> <br> <sup> </sup> <math> </math> <msup> <mtable> <mtr> </mi> &#x &#0; &nbsp; rowspan="0"
    \begin{tabular} \end{tabular} \\ \multirow{-2}{*} \multicolumn{3}{c} \hline \frac \sqrt[ \text{
    \begin{array}{l} \end{array} \begin{align} \end{align} \begin{cases} \tag{1} \over \left. \,
    \quad \label{a} \alpha \section{ \item 99999 -3"""),
)
_BLOCKS = {
    "title": {"text": "Title 1", "order": 1, "poly": [0, 0, 9, 0, 9, 9, 0, 9]},
    "text_block": {"text": "Sales rose by", "order": 2},
    "reference": {"text": "5% last year.", "order": 3},
    "equation_isolated": {"latex": "$$x^2$$", "order": 4},
    "table": {"html": "<table><tr><td>1</td></tr></table>", "order": 5},
    "page_number": {"text": "7", "order": None},
}
_PAGE = {
    "layout_dets": [
        {"category_type": category, "anno_id": number, **keys}
        for number, (category, keys) in enumerate(_BLOCKS.items())
    ],
    "extra": {
        "relation": [{"relation_type": "truncated", "source_anno_id": 1, "target_anno_id": 2}]
    },
}
TARGETS = {
    "markdown": Target(pages, [a + SIDES + b for a in _PROSE for b in _PROSE], _WORDS),
    "tables": Target(pages, [a + SIDES + b for a in _TABLES for b in _TABLES], _WORDS),
    "annotations": Target(
        annotations,
        [json.dumps(_PAGE) + SIDES + output for output in ("", *_PROSE, *_TABLES)],
        (*JSON_WORDS, '"header"', '"code_txt"', '"table_caption"', '"page_footnote"'),
    ),
}
