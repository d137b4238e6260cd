"""What a reader does not see, or sees as the same, costs nothing."""

import pytest

from parseval_tui.tasks.markdown import score_page

HTML = """<!DOCTYPE html><html><head><meta charset="utf-8"><title>Page 4</title></head>
<style>p { margin: 4px }</style><meta name="a" content="5"><body><p>Net sales</p></body></html>"""
TABLE = "| item | 2024 |\n|---|---|\n| Cash{} | 12 |"


def is_right(gold, output):
    return set(score_page(gold, output, "strict").values()) == {1}


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Net sales", HTML, True),
        ("Net sales", "Net sales <style> is never closed", False),
        (TABLE.format(""), TABLE.format(" . . . . . . ."), True),
        (TABLE.format(""), TABLE.format("………"), True),
        (TABLE.format(r" \$ 5 \$"), TABLE.format(" **$**<br>**5** **$**"), True),
        (r"\$ 8,606 123 \$ (5)", "$\n8,606\n123\n$\n(5)", True),
        ("☑ yes\n\n☐ no", "- [x] yes\n- [ ] no", True),
        ("☑ yes\n\n☐ no", "- [ ] yes\n- [x] no", False),
    ],
)
def test_markup(one, other, same):
    assert is_right(one, other) == is_right(other, one) == same


def test_a_block_that_is_marked_to_be_ignored_is_optional():
    table = "<table><tr><td>a</td><td>7</td></tr></table>"
    blocks = [
        {"category_type": "text_block", "order": 1, "text": "Net sales rose."},
        {"category_type": "text_block", "order": 2, "text": "A smudged 12 line", "ignore": True},
        {"category_type": "table", "order": 3, "html": table, "ignore": True},
    ]
    gold = {"layout_dets": blocks}
    assert is_right(gold, "Net sales rose.")
    assert is_right(gold, f"Net sales rose.\n\nA smudged\n12 lime\n\n{table}")
    assert is_right(gold, "Net sales rose.\nA smudged 12 line")
    assert not is_right(gold, "Net sales rose.\n\nSomething made up")
    assert not is_right(gold, "A smudged 12 line")
