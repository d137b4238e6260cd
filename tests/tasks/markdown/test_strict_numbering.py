"""A number at the start of a line is a mark only where it counts a list."""

import pytest

from parseval_tui.tasks.markdown import score_page


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("12. März 2024", "28. März 2024"),
        ("12. März", "März"),
        ("12. März", "28. April"),
        ("7. Termination", "Termination"),
        ("1. Mai", "Mai"),
        ("1. 3. 2024", "3. 2024"),
        ("Fällig:\n\n- 12. März", "Fällig:\n\n- 28. März"),
        ("> 12. März", "> 28. März"),
        ("12. März\n13. März", "- März\n- März"),
        ("1. Quartal", "3. Quartal"),
        ("7) Termination", "9) Termination"),
        ("14. Liability\n15. Notices", "1. Liability\n2. Notices"),
        ("1. Anna\n2. Ben\n2. Cleo", "1. Anna\n2. Ben\n3. Cleo"),
    ],
)
def test_a_number_that_says_something_is_text(one, other):
    for gold, output in ((one, other), (other, one)):
        scores = score_page(gold, output, "strict")
        assert scores["text_block"] < 1
        assert scores["numbers"] < 1
    assert score_page(one, other, "omnidocbench")["numbers"] < 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("12. März", "**12. März**"),
        ("12. März", "## 12. März"),
        ("- 12. März", "12\\. März"),
        ("Fällig am:\n12. März", "Fällig am: 12. März"),
        ("1. mix\n2. bake\n3. serve", "1. mix\n1. bake\n1. serve"),
        ("1. mix\n2. bake\n3. serve", "- mix\n- bake\n- serve"),
        ("4. mix\n5. bake", "4) mix\n5) bake"),
    ],
)
def test_the_way_that_a_list_is_written_costs_nothing(one, other):
    assert set(score_page(one, other, "strict").values()) == {1}
    assert set(score_page(other, one, "strict").values()) == {1}


def test_a_mark_that_both_sides_have_earns_nothing():
    assert score_page("5. Sales were 7", "5. Sales were 8", "strict")["numbers"] == 0
