"""One page, from its gold and output to its detail, under either rule set."""

from collections.abc import Iterable
from dataclasses import replace

from parseval_tui.jsonio import Json
from parseval_tui.tasks.markdown.tables import mark_wrong_cells
from parseval_tui.tasks.page_detail import FIELDS, BlockPair, PageDetail, Rules


def compare(gold: Json, output: str | None, rules: Rules) -> PageDetail:
    if rules == "strict":
        from parseval_tui.tasks.markdown.strict.score import compare_page
    else:
        from parseval_tui.tasks.markdown.omnidocbench.score import compare_page

    # An empty output misses all that the gold has, which is what a failed page scores.
    detail = compare_page(gold, output or "")
    scores = {field: detail.scores[field] for field in FIELDS if field in detail.scores}
    return replace(detail, scores=scores)


def for_review(detail: PageDetail) -> PageDetail:
    tables = sorted(detail.tables, key=lambda pair: (pair.teds, pair.score))
    return replace(
        detail,
        text=_worst_first(detail.text),
        formulas=_worst_first(detail.formulas),
        tables=tuple(map(mark_wrong_cells, tables)),
    )


def _worst_first(pairs: Iterable[BlockPair]) -> tuple[BlockPair, ...]:
    def rank(pair: BlockPair) -> tuple[float, int]:
        length = max(len(side.normalised) for side in (pair.gold, pair.output) if side)
        return pair.score, -length if pair.score < 1 else 0

    return tuple(sorted(pairs, key=rank))
