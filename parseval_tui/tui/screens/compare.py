"""All pipelines in one table. Any two of them open as a pair."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui.analysis.analyst import Analyst
from parseval_tui.analysis.losses import regressions_first
from parseval_tui.analysis.overview import FieldRow, Overview, Standing
from parseval_tui.reports.routing import routing_lines
from parseval_tui.tui.backend import analysis
from parseval_tui.tui.drawing.comparison import OverviewTable
from parseval_tui.tui.drawing.text import joined, paragraphs, plain, rule, wrapped
from parseval_tui.tui.screens.analysis import AnalysisScreen
from parseval_tui.tui.screens.pair import PairScreen
from parseval_tui.tui.screens.text import TextScreen
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note
from parseval_tui.wording import decision_summary


class CompareScreen(AnalysisScreen):
    CONTEXT = "compare"

    def __init__(self) -> None:
        super().__init__()
        self.fields: RowList[FieldRow] = RowList(
            self._line, lambda row: row.name, self._header, id="fields"
        )
        self.panes = [self.fields]
        self._overview: Overview | None = None
        self._tables: dict[tuple[int, int], OverviewTable] = {}
        self._ranked_for = "", ""
        self._b = self.live.pipeline
        baselines = [c.baseline for c in self.live.config.gate.require if c.baseline]
        others = (name for name in (*baselines, *self._names) if name != self._b)
        self._a = next(others, self._b)

    def contents(self) -> ComposeResult:
        yield self.fields
        yield Note(self._facts, id="facts")

    def hints(self) -> Sequence[tuple[str, str]]:
        opens = "changes since last run" if self._a == self._b else "what changed"
        keys = [("compare_right", "choose B"), ("compare_mark", "take as A")]
        more = [("compare_winners", "by stratum"), ("back", "back"), ("compare_swap", "swap")]
        return [("compare_open", opens), *keys, *more]

    async def fetch(self) -> None:
        if self._overview is None:
            self.fields.show((), "Scoring every pipeline…")
        self._overview, self._tables = await self.live.ask(Analyst.overview, strata=False), {}

    def update(self) -> None:
        super().update()
        if self._overview and self._ranked_for != (self._a, self._b):
            self.present()

    def present(self) -> None:
        if self.problem:
            self._overview = None
        self._ranked_for = self._a, self._b
        a = self._names.index(self._a) if self._a in self._names else self._column
        rows = regressions_first(self._overview, a, self._column) if self._overview else []
        self.fields.show(rows, self.problem)

    def action_column(self, step: int) -> None:
        self._b = self._names[max(min(self._column + step, len(self._names) - 1), 0)]
        self.redraw()

    def action_mark(self) -> None:
        self._a = self._b
        self.redraw()

    def action_swap(self) -> None:
        self._a, self._b = self._b, self._a
        self.redraw()

    async def action_open(self) -> None:
        a = f"{self._a}@previous" if self._a == self._b else self._a
        await self.app.push_screen(PairScreen(a, self._b))

    def action_winners(self) -> None:
        async def show() -> None:
            found = await self.live.ask(analysis.routings, self.live.keys)
            text = "\n\n".join("\n".join(routing_lines(each)) for each in found)
            if self.is_active:
                title = "The winner in each stratum"
                await self.app.push_screen(TextScreen(title, partial(paragraphs, text), text))

        if self.live.keys:
            self.load(show)
        else:
            self.console.tell('To break scores down, set strata = ["KEY"] under [dataset].')

    @property
    def _names(self) -> list[str]:
        if self._overview:
            return [standing.pipeline for standing in self._overview.standings]
        return list(self.live.config.pipelines)

    @property
    def _column(self) -> int:
        return self._names.index(self._b) if self._b in self._names else 0

    def _table(self, overview: Overview, width: int) -> OverviewTable:
        if (key := (self._column, width)) not in self._tables:
            self._tables[key] = OverviewTable(overview, *key)
        return self._tables[key]

    def _line(self, row: FieldRow, width: int) -> Text:
        return self._table(self._overview, width).line(row) if self._overview else Text()

    def _header(self, width: int) -> list[Text]:
        if self._overview is None:
            return [rule("Pipelines", width)]
        table, count = self._table(self._overview, width), len(self._names)
        shown, is_roomy = table.shown, self.app.size.height >= 18
        some = f"{shown.start + 1}–{shown.stop} of {count}" if len(shown) < count else ""
        some = some or ("A is taken as the old one, B as the new" if self._a != self._b else "")
        summary = table.summary(self._a, is_current=self.is_up_to_date, with_costs=is_roomy)
        order = "worst first" if self._a == self._b else "B's largest loss against A first"
        return [rule("Pipelines", width, some), *summary, rule("Fields", width, order)]

    def _facts(self, width: int) -> list[Text]:
        if self._overview is None:
            return []
        standing: Standing = self._overview.standings[self._column]
        why = decision_summary(standing.decision) if standing.decision else standing.problem
        said = joined((standing.pipeline, "strong"), f": {why}" if self.is_up_to_date else "")
        notes = (plain(note, "doubt") for note in self._overview.notes)
        noted = [line for note in notes for line in wrapped(note, width - 1, " ")]
        return [*wrapped(said, width - 1, " ")[:2], *noted[:2]]
