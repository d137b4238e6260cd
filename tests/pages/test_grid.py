import pytest
from hypothesis import given
from hypothesis import strategies as st

from parseval_tui.pages.grid import lay_out
from parseval_tui.pages.text import page_words
from parseval_tui.pages.words import PageWords, Word
from tests.pages.samples import INVOICE, write_pdf


def page_of(*entries):
    """Words at (left, top) in points, in letters 5 points wide and 10 high."""
    words = (
        Word(text, (x / 600, y / 800, (x + 5 * len(text)) / 600, (y + 10) / 800))
        for x, y, text in entries
    )
    return PageWords(1, 600, 800, tuple(words))


def rows(grid):
    return [" ".join(word.text for word in row) for row in grid.rows if row]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_rotated_page_reads_upright(tmp_path, rotation):
    grid = lay_out(page_words(write_pdf(tmp_path / "a.pdf", INVOICE, rotation=rotation), 1), 77)
    assert rows(grid)[2:] == [
        "Bracket 3 55.00",
        "Hinge 8 55.00",
        "Cabinet 1 1,124.50",
        "Total $1,234.50",
    ]
    assert grid.width <= 77


def test_figures_flush_right_stay_so_beside_a_long_label():
    grid = lay_out(page_of((0, 0, "x" * 60), (495, 0, "5"), (0, 12, "y"), (475, 12, "1,000")), 70)
    ends = {word.text: word.end for word in grid.words}
    assert ends["5"] == ends["1,000"] <= 70


def test_squeezed_figures_stay_under_their_own_headings():
    headings = [(300, 0, "January-2025"), (370, 0, "January-2024"), (440, 0, "January-2023")]
    figures = [(0, 12, "Revenue"), (320, 12, "11"), (390, 12, "22"), (460, 12, "33")]
    at = {word.text: word for word in lay_out(page_of(*headings, *figures), 50).words}
    for heading, figure in zip(headings, figures[1:], strict=True):
        assert at[heading[2]].column <= at[figure[2]].column < at[heading[2]].end


def test_long_line_of_prose_is_wrapped():
    grid = lay_out(page_of(*((25 * n, 0, "word") for n in range(20))), 49)
    assert rows(grid) == [" ".join(["word"] * 10)] * 2


def test_control_characters_become_symbols():
    assert rows(lay_out(page_of((0, 0, "\x1b[2J[b]")), 40)) == ["␛[2J[b]"]


entry = st.tuples(st.integers(0, 550), st.integers(0, 60), st.text("a1日", min_size=1, max_size=9))


@given(st.lists(entry, max_size=40), st.integers(1, 100))
def test_every_word_is_placed_once_and_none_touches_another(entries, columns):
    grid = lay_out(page_of(*entries), columns)
    assert sorted(word.index for word in grid.words) == list(range(len(entries)))
    for row in grid.rows:
        assert all(row[n].end < row[n + 1].column for n in range(len(row) - 1))
        assert all(word.column >= 0 and word.end <= grid.width for word in row)


def test_wide_table_wraps_its_labels_and_keeps_every_figure_in_its_column():
    label = [(25 * n, 0, "word") for n in range(12)]
    figures = [(350, 0, "$"), (400, 0, "1,234"), (450, 0, "$"), (500, 0, "5,678")]
    below = [(0, 12, "Tax" + "." * 60), (405, 12, "(12)"), (515, 12, "34")]
    grid = lay_out(page_of(*label, *figures, *below), 50)
    ends = {word.text: word.end for word in grid.words}
    assert grid.width <= 50 and rows(grid)[0].endswith("$ 1,234 $ 5,678")
    assert (ends["1,234"], ends["5,678"]) == (ends["(12)"], ends["34"])
