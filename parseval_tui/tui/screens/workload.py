"""How much people would review if confident outputs were accepted unseen, in each stratum."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui.scoreboard.workload import Load, Workload
from parseval_tui.tui.backend import analysis
from parseval_tui.tui.drawing import workload as drawing
from parseval_tui.tui.drawing.text import indented, rule, side_by_side, widest
from parseval_tui.tui.screens.analysis import AnalysisScreen
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note

_BOTH_FROM = 120


class WorkloadScreen(AnalysisScreen):
    CONTEXT = "workload"

    def __init__(self) -> None:
        super().__init__()
        self.loads: RowList[Load] = RowList(
            self._line, lambda load: (load.by, load.value), self._header, self.redraw, id="loads"
        )
        self.panes = [self.loads]
        self._workload: Workload | None = None
        self._shows_reliability = False
        self._names = 0

    def contents(self) -> ComposeResult:
        yield Note(self._summary, id="summary")
        yield Note(self._plots, id="plot")
        yield self.loads

    def hints(self) -> Sequence[tuple[str, str]]:
        if not (self._workload and self._workload.has_confidence):
            return super().hints()
        other = "errors against review" if self._shows_reliability else "reliability"
        plot = "workload_plot", other if self.app.size.width < _BOTH_FROM else ""
        return [plot, ("down", "plot a stratum"), ("back", "back")]

    async def fetch(self) -> None:
        self._workload = await self.live.ask(analysis.workload, self.live.pipeline)

    def present(self) -> None:
        found = self._workload = None if self.problem else self._workload
        loads = []
        if found and found.whole.operating.items:
            loads = [found.whole, *found.fields, *found.strata]
        self._names = widest(f"{load.by} {load.value}" for load in loads)
        if found and found.fields:
            self._names += len(" ≥ 0.999")
        self.loads.show(loads, self.problem)

    def action_plot(self) -> None:
        self._shows_reliability = not self._shows_reliability
        self.redraw()

    def _summary(self, width: int) -> list[Text]:
        lines = drawing.summary_lines(self._workload, width - 2) if self._workload else []
        lines = [rule("Review workload", width - 2), *lines[:4], *self._fields(width)]
        return indented(lines)

    def _fields(self, width: int) -> list[Text]:
        return drawing.field_lines(self._workload, width - 2)[:2] if self._workload else []

    def _plots(self, width: int) -> list[Text]:
        found, load = self._workload, self.loads.current
        if not (found and load and found.has_confidence):
            return []
        rows = self.app.size.height
        taken = 8 + len(self._fields(width)) + min(len(self.loads.rows), rows // 4)
        height = max(min(rows - taken, 24), 5)
        if width >= _BOTH_FROM:
            half = (width - 5) // 2
            curve = drawing.curve_lines(found, load, half, height)
            lines = side_by_side(curve, drawing.reliability_lines(load, half, height), half)
        elif self._shows_reliability:
            lines = drawing.reliability_lines(load, width - 2, height)
        else:
            lines = drawing.curve_lines(found, load, width - 2, height)
        return indented(lines)

    def _header(self, width: int) -> list[Text]:
        has_fields = bool(self._workload and self._workload.fields)
        return drawing.load_header(self._names, width, has_fields) if self.loads.rows else []

    def _line(self, load: Load, width: int) -> Text:
        max_error = self._workload.max_error if self._workload else 0
        is_field = bool(self._workload and any(load is each for each in self._workload.fields))
        return drawing.load_line(load, max_error, self._names, width, is_field)
