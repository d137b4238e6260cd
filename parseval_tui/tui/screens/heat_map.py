"""Where each field is weak: fields by the strata of one key."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui.analysis.heat_map import HeatMap, HeatRow
from parseval_tui.scoreboard.ranking import lowest_first
from parseval_tui.tui.backend import analysis
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.drawing.heat_map import HeatTable, legend
from parseval_tui.tui.drawing.strata import NO_KEYS
from parseval_tui.tui.drawing.text import joined, rule, wrapped
from parseval_tui.tui.screens.analysis import AnalysisScreen
from parseval_tui.tui.screens.base import following
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note
from parseval_tui.wording import interval_text, score_text


class HeatMapScreen(AnalysisScreen):
    CONTEXT = "heat_map"

    def __init__(self) -> None:
        super().__init__()
        self.rows: RowList[HeatRow] = RowList(
            self._line, lambda row: row.field, self._header, self.redraw, id="heat"
        )
        self.panes = [self.rows]
        self._heat: HeatMap | None = None
        self._tables: dict[tuple[int, int], HeatTable] = {}
        self._by, self._column = "", 0

    def contents(self) -> ComposeResult:
        yield self.rows
        yield Note(self._facts, id="facts")
        yield Note(lambda width: [joined(" ", legend())] if self.rows.rows else [], id="legend")

    def hints(self) -> Sequence[tuple[str, str]]:
        keys = [("heat_right", "column"), ("heat_key", "stratum key")]
        return [("heat_review", "review these cells"), *keys, ("back", "back")]

    def question(self) -> tuple[str, str]:
        keys = self.live.keys
        return self.live.pipeline, self._by if self._by in keys else next(iter(keys), "")

    async def fetch(self) -> None:
        pipeline, by = self.question()
        heat = await self.live.ask(analysis.heat_map, pipeline, by) if by else None
        self._column = self._column_in(heat) if heat else 0
        self._heat, self._tables = heat, {}

    def present(self) -> None:
        empty = self.problem or ("Nothing is scored yet." if self.live.keys else NO_KEYS)
        self.rows.show(self._heat.rows if self._heat and not self.problem else (), empty)

    def action_stratum_key(self) -> None:
        self._by = following(self.live.keys or [""], self.question()[1])
        self.redraw()

    def action_column(self, step: int) -> None:
        if self._heat:
            self._column = max(min(self._column + step, len(self._heat.columns) - 1), 0)
            self.redraw()

    async def action_open(self) -> None:
        if (heat := self._heat) and (row := self.rows.current):
            value = heat.columns[self._column].value
            title = f"{row.field}, {heat.by} = {value}"
            await self.review(CellQueue(title, self.live.pipeline, (row.field,), {heat.by: value}))

    def _column_in(self, heat: HeatMap) -> int:
        """The same stratum, which may have changed places; at first, the field's worst."""
        values = [column.value for column in heat.columns]
        if self._heat and self._heat.by == heat.by:
            value = self._heat.columns[self._column].value
            return values.index(value) if value in values else 0
        spots = heat.rows[0].spots if heat.rows else ()
        return min(range(len(spots)), key=lambda n: lowest_first(spots[n].score), default=0)

    def _table(self, heat: HeatMap, width: int) -> HeatTable:
        if (key := (self._column, width)) not in self._tables:
            self._tables[key] = HeatTable(heat, *key)
        return self._tables[key]

    def _line(self, row: HeatRow, width: int) -> Text:
        if self._heat is None:
            return Text()
        return self._table(self._heat, width).line(row, is_current=row is self.rows.current)

    def _header(self, width: int) -> list[Text]:
        if not (self._heat and self.rows.rows):
            return [rule("Heat map", width)]
        table, count = self._table(self._heat, width), len(self._heat.columns)
        shown = table.shown
        note = f"{shown.start + 1}–{shown.stop} of {count:,}, " if len(shown) < count else ""
        heading = rule(f"Fields by {self._heat.by}", width, f"{note}worst first")
        return [heading, *table.header()[: 3 if self.app.size.height >= 18 else 1]]

    def _facts(self, width: int) -> list[Text]:
        if not ((heat := self._heat) and (row := self.rows.current)):
            return []
        value, spot = heat.columns[self._column].value, row.spots[self._column]
        interval = interval_text(self.live.intervals.get((heat.by, value), {}).get(row.field))
        found = score_text(spot.score) + (f" (95%: {interval})" if interval else "")
        said = f"{found}, {spot.wrong:,} of {spot.n:,} wrong" if spot.n else "no cells"
        name = joined((row.field, "strong"), f", {heat.by} ", (value, "strong"))
        return wrapped(joined(name, f": {said}"), width, " ")[:2]
