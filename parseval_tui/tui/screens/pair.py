"""Two pipelines, or two runs of one, paired: the worst regression first."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui import wording
from parseval_tui.analysis.comparison import Comparison
from parseval_tui.analysis.losses import largest_losses_first
from parseval_tui.tui.backend import analysis
from parseval_tui.tui.drawing.comparison import (
    DifferenceRow,
    DifferenceTable,
    cost_table,
    decision_text,
)
from parseval_tui.tui.drawing.text import fitted, joined, plain, rule, widest, wrapped
from parseval_tui.tui.screens.analysis import AnalysisScreen
from parseval_tui.tui.screens.base import following
from parseval_tui.tui.screens.changes import ChangesScreen
from parseval_tui.tui.screens.outputs import OutputsScreen
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note
from parseval_tui.wording import THIN_LEGEND, plural


class PairScreen(AnalysisScreen):
    CONTEXT = "pair"

    def __init__(self, a: str, b: str) -> None:
        super().__init__()
        self.fields: RowList[DifferenceRow] = RowList(
            self._line, lambda row: row.field, self._fields_header, self._list_strata, id="fields"
        )
        self.strata: RowList[DifferenceRow] = RowList(
            self._line, lambda row: row.stratum, self._strata_header, id="strata"
        )
        self.panes = [self.fields, self.strata]
        self._a, self._b, self._by = a, b, ""
        self._found: Comparison | None = None
        self._gains_first = False
        self._labels, self._reach = 0, 0.0

    def contents(self) -> ComposeResult:
        yield self.fields
        yield self.strata
        yield Note(self._facts, id="facts")

    def hints(self) -> Sequence[tuple[str, str]]:
        this, other = ("fixed", "broken") if self._gains_first else ("broken", "fixed")
        return [
            *[("compare_open", f"{this} cells"), ("compare_show", f"{other} first")],
            ("compare_outputs", "outputs"),
            *[("next_pane", "pane"), ("compare_swap", "swap"), ("back", "back")],
            ("compare_key", "stratum key"),
        ]

    def question(self) -> tuple[str, str, tuple[str, ...]]:
        is_extra = self._by not in ("", *self.live.config.dataset.strata)
        return self._a, self._b, (self._by,) if is_extra else ()

    async def fetch(self) -> None:
        if self._found is None:
            self.fields.show((), "Pairing the items…")
            self._found = await self.live.ask(analysis.compare, *self.question(), full=False)
            self.present()
            self.redraw()
        self._found = await self.live.ask(analysis.compare, *self.question())

    def present(self) -> None:
        found = self._found = None if self.problem else self._found
        rows = []
        if found:
            rows = [DifferenceRow(wording.score_title(found.headline.name), found.headline)]
            ranked = largest_losses_first(found.fields)[:: self._direction]
            rows += [DifferenceRow(field.name, field, field.name) for field in ranked]
            labels = [row.label for row in rows] + [f"{s.by} {s.value}" for s in found.strata]
            self._labels = widest(labels)
            plotted = [*found.fields, *(stratum.headline for stratum in found.strata)]
            spans = (each.interval or () for each in plotted if not each.thin)
            self._reach = max((abs(end) for span in spans for end in span), default=0.0)
        self.fields.show(rows, self.problem)
        self._list_strata()

    def action_swap(self) -> None:
        self._a, self._b = self._b, self._a
        self.redraw()

    def action_show(self) -> None:
        self._gains_first = not self._gains_first
        self.present()
        self.redraw()

    def action_stratum_key(self) -> None:
        self._by = following(["", *self.live.keys], self._by)
        self._list_strata()
        self.redraw()

    async def action_open(self) -> None:
        row = (self.strata if self.pane is self.strata else self.fields).current
        if not (row and (found := self._found)):
            return
        cells = [cell for cell in found.cells if row.field in ("", cell.field)]
        if not found.cells and found.differing:
            await self.action_outputs()
            return
        if not cells:
            self.console.tell("No cell changed here.")
            return
        sides, where = (found.a.pipeline, found.b.pipeline), dict(filter(None, [row.stratum]))
        await self.app.push_screen(ChangesScreen(sides, cells, where, gains=self._gains_first))

    async def action_outputs(self) -> None:
        if (found := self._found) and found.differing:
            sides, rescored = (found.a.pipeline, found.b.pipeline), {c.id for c in found.cells}
            await self.app.push_screen(OutputsScreen(sides, found.differing, rescored))
        elif found:
            self.console.tell("The two sides have the same outputs.")

    @property
    def _direction(self) -> int:
        return -1 if self._gains_first else 1

    def _list_strata(self) -> None:
        chosen, rows = self.fields.current, []
        for stratum in self._found.strata if self._found else ():
            if chosen and self._by in ("", stratum.by):
                named = (field for field in stratum.fields if field.name == chosen.field)
                if difference := next(named, None) if chosen.field else stratum.headline:
                    key = stratum.by, stratum.value
                    rows.append(DifferenceRow(" ".join(key), difference, chosen.field, key))
        rows.sort(key=lambda row: self._direction * round(row.difference.delta or 0, 12))
        empty = "No cell of it changed." if self.live.keys else "There are no strata."
        is_whole = chosen and self._found and self._found.b.decision
        self.strata.show(rows, empty if is_whole else "")

    def _line(self, row: DifferenceRow, width: int) -> Text:
        return DifferenceTable(self._labels, self._reach, width).line(row)

    def top(self, width: int) -> list[Text]:
        if self._found is None:
            return [joined((" A ", "accent"), self._a, ("  B ", "accent"), self._b)]
        sides = self._found.a, self._found.b
        names, costs, lines = widest(side.pipeline for side in sides), cost_table(sides), []
        for n, side in enumerate(sides):
            line = joined(
                (f" {'AB'[n]} ", "accent"),
                fitted(plain(side.pipeline, "strong"), min(names + 2, width // 2)),
                fitted(decision_text(side, is_current=self.is_up_to_date), 16),
            )
            for label, texts in costs.items():
                piece = joined((f" {label} ", "muted"), fitted(texts[n], widest(texts) + 1))
                if line.cell_len + piece.cell_len <= width:
                    line.append(piece)
            lines.append(line)
        return lines

    def _fields_header(self, width: int) -> list[Text]:
        if self._found is None:
            return [rule("B against A", width)]
        counts = Counter(cell.change for cell in self._found.cells)
        said = [plural(self._found.items, "item")]
        said += [f"{counts[word]:,} {word}" for word in ("broken", "fixed")]
        said += [f"{counts[word]:,} {word}" for word in ("worse", "better") if counts[word]]
        if self._found.differing and not counts:
            said.append(f"other outputs in {len(self._found.differing):,}")
        table = DifferenceTable(self._labels, self._reach, width)
        return [rule("B against A", width, ", ".join(said)), table.header("field")]

    def _strata_header(self, width: int) -> list[Text]:
        if (row := self.fields.current) is None:
            return []
        return [rule(f"{row.label} by {self._by or 'stratum'}", width)]

    def _facts(self, width: int) -> list[Text]:
        if self._found is None:
            return []
        notes = [line for n in self._found.notes for line in wrapped(plain(n, "doubt"), width, " ")]
        legend = f" * more than chance would give   {THIN_LEGEND}"
        if width < 62 and (row := self.fields.current):
            legend = f" 95%: {wording.delta_interval_text(row.difference.interval)}"
        return [*notes[:2], plain(legend, "muted")]
