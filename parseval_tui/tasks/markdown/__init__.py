"""Scores one page of markdown against its gold, under the `strict` or `omnidocbench` rules.

The readers and matchers are imported on first use, so that a command which scores no page does
not wait for them.
"""

from dataclasses import replace

from parseval_tui.jsonio import Json
from parseval_tui.tasks.page_detail import FIELDS, BlockPair, PageDetail, Rules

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
    if rules == "strict":
        from parseval_tui.tasks.markdown.strict.score import page_detail
    else:
        from parseval_tui.tasks.markdown.omnidocbench.score import page_detail

    # An empty output misses all that the gold has, which is what a failed page scores.
    detail = page_detail(gold, output or "")
    scores = {field: detail.scores[field] for field in FIELDS if field in detail.scores}
    return replace(detail, scores=scores)


def explain_page(gold: Json, output: str | None, rules: Rules) -> PageDetail:
    """The scores of `score_page`, with all that they were computed from."""
    from parseval_tui.tasks.markdown.tables import mark_wrong_cells

    detail = compare_page(gold, output, rules)
    tables = sorted(detail.tables, key=lambda pair: (pair.teds, pair.score))
    return replace(
        detail,
        text=tuple(sorted(detail.text, key=_worst_first)),
        formulas=tuple(sorted(detail.formulas, key=_worst_first)),
        tables=tuple(map(mark_wrong_cells, tables)),
    )


def _worst_first(pair: BlockPair) -> tuple[float, int]:
    length = max(len(side.normalised) for side in (pair.gold, pair.output) if side)
    return pair.score, -length if pair.score < 1 else 0


def gold_text(gold: Json) -> str:
    """The gold as markdown."""
    from parseval_tui.tasks.markdown.annotations import as_markdown, read_annotations

    return gold if isinstance(gold, str) else as_markdown(read_annotations(gold))
