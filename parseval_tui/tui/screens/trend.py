"""The headline and the gate fields across evaluations, all rescored under today's rules."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui.analysis.trend import Point, Trend
from parseval_tui.tui.backend import analysis
from parseval_tui.tui.drawing.text import indented, rule
from parseval_tui.tui.drawing.trend import PointTable, decisions_line, point_facts, series_lines
from parseval_tui.tui.screens.analysis import AnalysisScreen
from parseval_tui.tui.screens.pair import PairScreen
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note
from parseval_tui.wording import plural

_NOTHING = "Nothing is kept yet. Each finished run, and each change of the outputs, adds a point."
_LEAST_PLOT = 8


class TrendScreen(AnalysisScreen):
    CONTEXT = "trend"

    def __init__(self) -> None:
        super().__init__()
        self.points: RowList[Point] = RowList(
            self._line, lambda point: point.reference, self._header, self.redraw, id="points"
        )
        self.panes = [self.points]
        self._trend: Trend | None = None
        self._first, self._a = 0, ""

    def contents(self) -> ComposeResult:
        yield Note(self._plots, id="plot")
        yield self.points
        yield Note(self._facts, id="facts")

    def hints(self) -> Sequence[tuple[str, str]]:
        compare = "trend_compare", "compare with A" if self._a else "compare with the one before"
        return [compare, ("trend_series", "series"), ("trend_mark", "take as A"), ("back", "back")]

    async def fetch(self) -> None:
        if self._trend is None:
            self.points.show((), "Rescoring earlier outputs…")
        self._trend = await self.live.ask(analysis.trend, self.live.pipeline)

    def present(self) -> None:
        points = self._trend.points[::-1] if self._trend and not self.problem else ()
        self.points.show(points, self.problem or _NOTHING)

    def action_series(self) -> None:
        self._first += 1
        self.redraw()

    def action_mark(self) -> None:
        if point := self.points.current:
            self._a = "" if self._a == point.reference else point.reference
            self.redraw()

    async def action_open(self) -> None:
        if (point := self.points.current) is None:
            return
        earlier = (p.reference for p in self.points.rows[self.points.cursor + 1 :] if p.items)
        if a := self._a if self._a not in ("", point.reference) else next(earlier, ""):
            await self.app.push_screen(PairScreen(a, point.reference))
        else:
            self.console.tell("There is no earlier point to compare this one with.")

    def _series(self, trend: Trend) -> list[str | None]:
        series = [None, *trend.gate_fields]
        first = self._first % len(series)
        return series[first:] + series[:first]

    def _plots(self, width: int) -> list[Text]:
        trend, chosen = self._trend, self.points.current
        if not (trend and chosen):
            return []
        height = self.app.size.height
        room = max(height - 8 - min(len(trend.points), height // 4), 3)
        series = self._series(trend)[: max(room // _LEAST_PLOT, 1)]
        each = min(room // len(series), 16) - 1
        lines = [x for name in series for x in series_lines(trend, name, chosen, width - 2, each)]
        return indented((*lines, decisions_line(trend, chosen, width - 2)))

    def _header(self, width: int) -> list[Text]:
        if not (self._trend and self.points.rows):
            return [rule("Trend", width)]
        trend = self._trend
        note = plural(len(trend.points), "point")
        if trend.earlier:
            note += f", {trend.earlier:,} earlier"
        if any(point.rules_changed for point in trend.points):
            note += "  ┊ rules changed"
        table = PointTable(trend, self._series(trend), width)
        return [rule("Evaluations, newest first", width, note), table.header()]

    def _line(self, point: Point, width: int) -> Text:
        if self._trend is None:
            return Text()
        table = PointTable(self._trend, self._series(self._trend), width)
        return table.line(point, is_a=point.reference == self._a)

    def _facts(self, width: int) -> list[Text]:
        point = self.points.current
        return point_facts(point, width)[: 4 if self.app.size.height >= 18 else 2] if point else []
