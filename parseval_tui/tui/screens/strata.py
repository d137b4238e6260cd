"""How items spread over one key's strata, or two keys' cross-tab, and how each scores."""

from collections.abc import Mapping, Sequence

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui.scoreboard.results import Stratum
from parseval_tui.tui.backend import board
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.drawing.strata import NO_KEYS, CrossTab, Distribution, stratum_facts
from parseval_tui.tui.drawing.text import indented, rule, wrapped
from parseval_tui.tui.screens.base import ConsoleScreen, following
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note
from parseval_tui.wording import THIN_LEGEND, score_title


class StrataScreen(ConsoleScreen):
    CONTEXT = "strata"

    def __init__(self) -> None:
        super().__init__()
        self.rows: RowList[Stratum] = RowList(
            self._line, lambda row: (row.by, row.value), self._header, self.redraw, id="strata"
        )
        self.panes = [self.rows]
        self._by = self._across = ""
        self._spread = Distribution((), None)
        self._crossed: CrossTab | None = None
        self._shown: object = None

    def contents(self) -> ComposeResult:
        yield self.rows
        yield Note(self._facts, id="facts")

    def hints(self) -> Sequence[tuple[str, str]]:
        keys = [("review_stratum", "review"), ("rows_key", "key"), ("cross_key", "cross with")]
        return [*keys, ("next_column", "column" if self._across else ""), ("back", "back")]

    def update(self) -> None:
        scores, keys = self.live.board, self.live.keys
        if not {self._by, self._across} <= {"", *keys}:
            self._by = self._across = ""
        if (scores, self._by, self._across) == self._shown:
            return
        self._shown = scores, self._by, self._across
        strata = [s for s in (scores.strata if scores else ()) if self._by in ("", s.by)]
        strata.sort(key=lambda stratum: keys.index(stratum.by) if stratum.by in keys else 0)
        self._spread = Distribution(strata, scores)
        if self._crossed and self._crossed.keys != (self._by, self._across):
            self._crossed = None
        self.rows.show(strata, "Nothing is scored yet." if keys else NO_KEYS)
        if self._across:
            self.load(self._cross)

    def action_rows_key(self) -> None:
        keys = self.live.keys
        before, self._by = self._by, following(keys if self._across else ["", *keys], self._by)
        if self._across and self._by == self._across:
            self._across = before
        self.live.break_down_by(self._by)
        self.redraw()

    def action_cross_key(self) -> None:
        keys, row = self.live.keys, self.rows.current
        if len(keys) < 2 or row is None:
            self.console.tell("A cross-tab needs two keys in `strata` under [dataset].")
            return
        self._by = row.by
        self._across = following(["", *(key for key in keys if key != self._by)], self._across)
        self.redraw()

    def action_column(self, step: int) -> None:
        if self._crossed:
            self._crossed.move(step)
            self.redraw()

    async def action_open(self) -> None:
        if stratum := self._chosen():
            keys = self._crossed.keys if self._crossed else (stratum.by,)
            where = dict(zip(keys, stratum.values, strict=True))
            title = ", ".join(f"{key} = {value}" for key, value in where.items())
            await self.review(CellQueue(title, self.live.pipeline, where=where))

    async def _cross(self) -> None:
        keys = self._by, self._across
        found: Mapping[tuple[str, ...], Stratum]
        found = await self.live.ask(board.cross_tab, self.live.pipeline, keys)
        if keys == (self._by, self._across):
            self._crossed = CrossTab(keys, found, self._crossed.column if self._crossed else 0)
            self.redraw()

    def _chosen(self) -> Stratum | None:
        row = self.rows.current
        return self._crossed.at(row) if row and self._crossed else row

    def _line(self, row: Stratum, width: int) -> Text:
        if self._crossed:
            return self._crossed.line(row, width, is_current=row is self.rows.current)
        interval = self.live.intervals.get((row.by, row.value), {}).get(None)
        return self._spread.line(row, interval, width)

    def _header(self, width: int) -> list[Text]:
        headline = score_title(self.live.board.headline) if self.live.board else ""
        if self._crossed:
            title = " × ".join(self._crossed.keys)
            return [rule(title, width, f"{headline} (items)"), self._crossed.header(width)]
        legend = THIN_LEGEND if any(stratum.thin for stratum in self.rows.rows) else ""
        heading = rule(f"Items by {self._by or 'stratum'}", width, legend)
        return [heading, self._spread.header(width)] if self.rows.rows else [heading]

    def _facts(self, width: int) -> list[Text]:
        stratum = self._chosen()
        lines = wrapped(stratum_facts(stratum), width - 2)[:3] if stratum else []
        return indented(lines)
