"""The order in which people are shown the fields of a comparison: the largest regression first."""

from collections.abc import Sequence

from parseval_tui.analysis.comparison import Difference
from parseval_tui.analysis.overview import FieldRow, Overview


def largest_losses_first(fields: Sequence[Difference]) -> list[Difference]:
    """By all that is lost: a tenth off 60 items is more than the whole of one item."""

    def gained(field: Difference) -> float:
        if field.delta is None:  # Only one side has a value.
            return field.fixed - field.broken
        return round(field.delta * field.n, 9)

    return sorted(fields, key=lambda field: (not field.n, gained(field)))


def regressions_first(overview: Overview, a: int, b: int) -> list[FieldRow]:
    """From the pipeline at `a` to the one at `b`. Where nothing changed, the worst comes first."""
    old, new = (
        {field.name: field for field in board.fields} if board else {}
        for board in (overview.standings[side].board for side in (a, b))
    )

    def gained(row: FieldRow) -> float:
        if row.name not in old or row.name not in new:
            return 0
        before, after = old[row.name], new[row.name]
        if before.score is None or after.score is None:
            return before.wrong - after.wrong
        return round((after.score - before.score) * max(before.n, after.n), 9)

    return sorted(overview.fields, key=gained)
