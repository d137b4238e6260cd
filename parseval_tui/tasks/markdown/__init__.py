"""Scores one page of markdown against its gold, under the `strict` or `omnidocbench` rules.

The readers and matchers are imported on first use, so that a command which scores no page does
not wait for them.
"""

from collections import Counter

from parseval_tui.jsonio import Json
from parseval_tui.tasks.page_detail import PageDetail, Rules

VERSION = 2
"""Part of a score's signature: raise it when a score that was right moves. See `REVISION`."""


def score_page(gold: Json, output: str | None, rules: Rules) -> dict[str, float]:
    """The page's score on each field where it has a cell.

    `gold` is markdown or a page of OmniDocBench.json. An `output` of None is a failed page.
    Raises `PageTooLarge`, or `InputError` for malformed annotations.
    """
    return compare_page(gold, output, rules).scores


def compare_page(gold: Json, output: str | None, rules: Rules) -> PageDetail:
    """As `explain_page`, without the cost of ranking pairs and marking wrong cells."""
    from parseval_tui.tasks.markdown.page import compare

    return compare(gold, output, rules)


def explain_page(gold: Json, output: str | None, rules: Rules) -> PageDetail:
    """The scores of `score_page`, with all that they were computed from."""
    from parseval_tui.tasks.markdown.page import compare, for_review

    return for_review(compare(gold, output, rules))


def gold_text(gold: Json) -> str:
    """The gold as markdown."""
    from parseval_tui.tasks.markdown.annotations import as_markdown, read_annotations

    return gold if isinstance(gold, str) else as_markdown(read_annotations(gold))


def number_bag(text: str) -> Counter[str]:
    """The numbers that a reader of this markdown sees. Raises `PageTooLarge`."""
    from parseval_tui.tasks.markdown.strict.blocks import read_blocks
    from parseval_tui.tasks.markdown.strict.numbers import numbers_in
    from parseval_tui.tasks.markdown.strict.signs import with_signs

    return numbers_in(with_signs(read_blocks(text, "output"), ()))


def numbers_f1(reference_text: str, markdown_output: str) -> float | None:
    """F1 of the two sides' numbers; None when neither has any. Raises `PageTooLarge`."""
    from parseval_tui.tasks.markdown.strict.blocks import read_blocks
    from parseval_tui.tasks.markdown.strict.numbers import compare_numbers
    from parseval_tui.tasks.markdown.strict.signs import with_signs

    page, output = read_blocks(reference_text, "gold"), read_blocks(markdown_output, "output")
    return compare_numbers(with_signs(page, output), with_signs(output, page)).f1
