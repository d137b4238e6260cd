import json
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from parseval_tui.tasks.markdown.html_tree import table_tree
from parseval_tui.tasks.markdown.teds import teds

cells = st.tuples(st.just("td"), st.text("ab", max_size=3), st.integers(1, 2), st.just(()))


def elements(tags, children):
    below = st.lists(children, max_size=3).map(tuple)
    return st.tuples(st.sampled_from(tags), st.just(""), st.just(1), below)


rows = elements(["tr"], cells)
tables = st.one_of(
    elements(["table"], rows), elements(["table"], elements(["thead", "tbody"], rows))
)


def html(node):
    tag, text, colspan, children = node
    return f'<{tag} colspan="{colspan}">{text}{"".join(map(html, children))}</{tag}>'


def size(forest):
    return sum(1 + size(node[3]) for node in forest)


@cache
def forest_distance(one, other):
    """The textbook recurrence on the rightmost roots."""
    if not one or not other:
        return size(one) + size(other)
    a, b = one[-1], other[-1]
    rename = Levenshtein.normalized_distance(a[1], b[1]) if a[::2] == b[::2] else 1
    return min(
        1 + forest_distance(one[:-1] + a[3], other),
        1 + forest_distance(one, other[:-1] + b[3]),
        rename + forest_distance(a[3], b[3]) + forest_distance(one[:-1], other[:-1]),
    )


@given(tables, tables)
def test_teds_equals_the_textbook_algorithm(gold, output):
    expected = 1 - forest_distance((gold,), (output,)) / max(size(gold[3]), size(output[3]), 1)
    assert teds(table_tree(html(gold)), table_tree(html(output))) == pytest.approx(
        expected, abs=1e-12
    )


def test_teds_equals_pubtabnets_on_real_tables(real_data):
    pairs = json.loads((real_data / "teds-pairs.json").read_text(encoding="utf-8"))["pairs"]
    found = [teds(table_tree(pair["gold"]), table_tree(pair["pred"])) for pair in pairs]
    assert len(found) == 129
    assert found == pytest.approx([pair["teds"] for pair in pairs], abs=1e-9)


def test_a_tag_inside_a_cell_is_two_tokens_and_one_element():
    bold = table_tree("<table><tr><td><b>ab</b></td></tr></table>")
    plain = table_tree("<table><tr><td>ab</td></tr></table>")
    assert teds(bold, plain) == pytest.approx(1 - (2 / 4) / 3)
