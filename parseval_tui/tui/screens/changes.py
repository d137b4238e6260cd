"""The cells that one side broke or fixed, each with gold, A and B beside its page."""

from collections.abc import Mapping, Sequence
from functools import partial

from rich.text import Text

from parseval_tui.analysis.analyst import Analyst
from parseval_tui.analysis.comparison import ChangedCell
from parseval_tui.tasks.task import is_judges
from parseval_tui.tui.backend import analysis
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.drawing.cell import cell_blocks, is_long, opening_target
from parseval_tui.tui.drawing.changes import (
    CellPair,
    change_line,
    is_gain,
    pair_blocks,
    sides_line,
    wrong_side,
)
from parseval_tui.tui.drawing.text import TextBlock, joined, plain, rule, wrapped
from parseval_tui.tui.screens.analysis import AnalysisScreen
from parseval_tui.tui.screens.page import PageScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.rows import RowList


class ChangesScreen(AnalysisScreen, PageScreen):
    CONTEXT = "changes"

    def __init__(
        self,
        sides: tuple[str, str],
        cells: Sequence[ChangedCell],
        where: Mapping[str, str],
        *,
        gains: bool,
    ) -> None:
        super().__init__()
        self.changed: RowList[ChangedCell] = RowList(
            change_line,
            lambda cell: cell,
            self._header,
            self.redraw,
            id="changed",
            painted=self._painted,
        )
        self.body = Blocks(self._cell_header, self._follow_cursor, id="pair")
        self.values = self.changed, self.body
        self.panes = [*self.values, self.preview]
        self._sides, self._cells, self._where, self._gains = sides, cells, where, gains
        self._is_listed = False
        self._seen: set[str] = set()
        self._shown: ChangedCell | None = None
        self._pair: CellPair = None, None

    def top(self, width: int) -> list[Text]:
        where = ", ".join(f"{key} = {value}" for key, value in self._where.items())
        return [joined(sides_line(*self._sides), (f"  {where}", "muted"))]

    def hints(self) -> Sequence[tuple[str, str]]:
        return [
            *[("next_change", "next"), ("changes_show", "broken" if self._gains else "fixed")],
            *[("changes_review", "review"), ("changes_enlarge", "enlarge"), ("back", "back")],
            *[("zoom_in", "zoom"), ("page_view", "text/image"), ("next_pane", "pane")],
        ]

    def question(self) -> ChangedCell | None:
        return self.changed.current

    async def fetch(self) -> None:
        if not self._is_listed:
            ids = await self.live.ask(analysis.listable_ids, self._where, self._sides)
            self._cells, self._is_listed = [c for c in self._cells if c.id in ids], True
            if not any(is_gain(cell) == self._gains for cell in self._cells):
                self._gains = not self._gains
            self._list()
        elif change := self.changed.current:
            pair = await self.live.ask(Analyst.cell_pair, *self._sides, change.id, change.field)
            self._shown, self._pair = change, pair
        else:
            self._shown, self._pair = None, (None, None)

    def present(self) -> None:
        if self.problem:
            self._shown, self._pair = None, (None, None)
        if self._shown:
            self.body.show(partial(pair_blocks, self._sides, self._pair, wrong_side(self._shown)))
        else:
            self.body.show(lambda width: [TextBlock(wrapped(plain(self.problem, "bad"), width))])
        for cell in filter(None, self._pair):
            self.set_class(cell.file is None, "-pageless")
            if is_long(cell):
                self.add_class("-long")
        self._follow_cursor()

    def action_step(self, step: int) -> None:
        self.changed.move(step)

    def action_show(self) -> None:
        self._gains = not self._gains
        self._list()
        self.redraw()

    async def action_open(self) -> None:
        if (change := self.changed.current) is None:
            return
        name = self._sides[wrong_side(change)]
        if name not in self.live.config.pipelines:
            self.console.tell(f"{name} is a past run. Only today's outputs can be reviewed.")
            return
        keys = tuple((cell.id, cell.field) for cell in self.changed.rows[self.changed.cursor :])
        await self.review(CellQueue(f"{change.change} cells", name, cells=keys))

    def action_move(self, steps: int) -> None:
        if self.pane is self.body and self.body.cursor is None and self.body.stop(0):
            self.body.go_to(0)
        else:
            super().action_move(steps)

    def action_enlarge(self) -> None:
        self.toggle_class("-only-page")

    async def action_back(self) -> None:
        if self.has_class("-only-page"):
            self.remove_class("-only-page")
        else:
            await super().action_back()

    def _painted(self, change: ChangedCell) -> None:
        if is_judges(change.field) and change.id not in self._seen:
            self._seen.add(change.id)
            self.live.send(analysis.saw_judge, *self._sides, change.id)

    def _list(self) -> None:
        rows = [cell for cell in self._cells if is_gain(cell) == self._gains]
        rows.sort(key=lambda cell: cell.change in ("worse", "better"))
        self.changed.show(rows, "None.", from_top=True)

    def _follow_cursor(self) -> None:
        wrong = wrong_side(self._shown) if self._shown else 0
        cell, block = self._pair[wrong] or self._pair[1 - wrong], self.body.current
        opening = opening_target(cell, cell_blocks(cell, 80)) if cell and not block else None
        self.preview.show(block.target if block else opening)

    def _header(self, width: int) -> list[Text]:
        title = "Better in B" if self._gains else "Worse in B"
        return [rule(title, width, self.changed.place)]

    def _cell_header(self, width: int) -> list[Text]:
        if self._shown is None:
            return []
        title = joined((self._shown.id, "heading"), " ", (self._shown.field, "strong"))
        return [rule(title, width)]
