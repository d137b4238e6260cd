"""What review has found and what it has cost, by field and by stratum."""

from collections.abc import Sequence

from rich.text import Text

from parseval_tui.review.desk.facade import ReviewDesk
from parseval_tui.review.desk.findings import Finding, finding_texts
from parseval_tui.review.verdicts.actions import CATEGORIES
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.drawing.text import bar, fitted, joined, plain, rule, wrapped
from parseval_tui.tui.screens.table import TableScreen

_CAUTION = "Reviewers choose what they look at, so these shares do not estimate the rest."


class FindingsScreen(TableScreen[Finding]):
    CONTEXT = "findings"
    HEADING = "Findings, in items"
    COLUMNS = ("reviewed", "to correct", "share", "median time")

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("review_finding", "open its reviewed cells"), ("back", "back")]

    async def rows(self) -> Sequence[Finding]:
        found = await self.live.ask(ReviewDesk.findings, self.live.pipeline)
        return [found.whole, *found.fields, *found.strata] if found.whole.reviewed else []

    def why_empty(self) -> str:
        return "Nothing has been reviewed yet. Verdicts, corrections and categories add up here."

    def name_of(self, row: Finding) -> str:
        return row.value if row.by == "field" else f"{row.by} = {row.value}" if row.by else "all"

    def figures(self, row: Finding) -> Sequence[str]:
        return finding_texts(row)[: len(self.COLUMNS)]

    def below(self, width: int) -> list[Text]:
        if (row := self.table.current) is None:
            return []
        lines = [rule(f"Error categories: {self.name_of(row)}", width, "cells")]
        most = max(row.categories.values(), default=1)
        for name, words in CATEGORIES.items():
            count = row.categories.get(name, 0)
            share = bar(count / most, min(width - 26, 40), "accent")
            lines.append(joined(fitted(words, 18), f"{count:6,} ", share))
        return [*lines, *wrapped(plain(_CAUTION, "muted"), width)]

    async def action_open(self) -> None:
        if row := self.table.current:
            fields = (row.value,) if row.by == "field" else ()
            where = {row.by: row.value} if row.by and not fields else {}
            name, pipeline = self.name_of(row), self.live.pipeline
            await self.review(CellQueue(name, pipeline, fields, where, show="reviewed"))
