import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parseval_tui.pages import PageError
from parseval_tui.pages.alignment import align_pages
from parseval_tui.pages.splitting import split_pages


def split(text, layers):
    return [page.strip() for page in split_pages(text, len(layers), lambda: layers)]


@pytest.mark.parametrize(
    "text",
    [
        "a\f\fc",
        "a\f\fc\f\n",
        "a\n<!-- PageBreak -->\n<!-- page break -->\nc",
        "<!-- page 1 -->\na\n<!-- page 2 -->\n<!-- page 3 -->\nc",
        "--- Page 1 ---\r\na\r\n--- Page 3 ---\r\nc",
        "a\n=== Page 3 of 3 ===\nc",
        "a\n--- end of page=0 ---\n\n--- end of page=1 ---\nc\n--- end of page=2 ---\n",
        "a\n--- end of page.page_number=1 ---\nc\n--- end of page.page_number=3 ---\n",
        "{0}------------\na\n{2}------------\nc",
        "[Page 1]\na\n[Page 2]\n[Page 3]\nc",
    ],
)
def test_breaks_that_parsers_leave_need_no_text_layer(text):
    assert split(text, [None] * 3) == ["a", "", "c"]


def test_breaks_that_do_not_add_up_give_way_to_the_text_layer():
    layers = ["red fox", "", "blue hen"]
    assert split("red fox\fblue hen\f", layers) == ["red fox", "", "blue hen"]
    assert split("red\f\f\ffox\n\nblue hen", layers) == ["red\f\f\ffox", "", "blue hen"]


def test_running_heads_and_pages_that_are_alike_go_to_their_own_pages():
    pages = [f"# Acme report\n\n| a | {n} |\n|---|---|\n\nAll rights kept" for n in (7, 7, 7, 8)]
    assert split("\n\n".join(pages), [page.replace("|", " ") for page in pages]) == pages


def test_paragraph_that_runs_on_is_cut_where_the_page_ends():
    layers = ["The board met twice and agreed to", "sell the mill before the winter came"]
    assert split(" ".join(layers), layers) == layers


def test_text_without_spaces_is_aligned():
    layers = ["今年の売上は増えた", "来年の見通しは暗い"]
    assert split("\n".join(layers), layers) == layers


def test_one_scan_takes_what_its_neighbours_leave_and_two_cannot_be_told_apart():
    text = "red fox\n\nread by OCR\n\nblue hen"
    assert split(text, ["red fox", None, "blue hen"]) == text.split("\n\n")
    with pytest.raises(PageError, match="pages 2 and 3 have no text layer"):
        split(text, ["red fox", None, None, "blue hen"])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("ab é\n|<>#.", max_size=30), min_size=2, max_size=5), st.text(max_size=9))
def test_no_text_is_dropped(layers, more):
    text = "\n".join(layers) + more
    try:
        assert "".join(align_pages(text, layers)) == text
    except PageError as error:
        assert "text layer" in error.cause
