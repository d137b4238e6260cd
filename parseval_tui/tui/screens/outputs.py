"""The items whose outputs differ between two sides, each with both side by side."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text

from parseval_tui.analysis.analyst import Analyst
from parseval_tui.analysis.output_pairs import OutputPair
from parseval_tui.pages.target import Target
from parseval_tui.tui.backend import analysis
from parseval_tui.tui.drawing.changes import output_blocks, sides_line
from parseval_tui.tui.drawing.text import TextBlock, fitted, joined, plain, rule, wrapped
from parseval_tui.tui.screens.analysis import AnalysisScreen
from parseval_tui.tui.screens.page import PageScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.rows import RowList


class OutputsScreen(AnalysisScreen, PageScreen):
    CONTEXT = "outputs"

    def __init__(self, sides: tuple[str, str], ids: Sequence[str], rescored: set[str]) -> None:
        """`rescored` are the items with a cell that changed."""
        super().__init__()
        self.items: RowList[str] = RowList(
            self._line, lambda id: id, self._header, self.redraw, id="changed"
        )
        self.body = Blocks(id="pair")
        self.values = self.items, self.body
        self.panes = [*self.values, self.preview]
        self._sides, self._ids, self._rescored = sides, ids, rescored
        self._pair: OutputPair | None = None
        self._is_listed = False
        self.add_class("-long")

    def top(self, width: int) -> list[Text]:
        return [sides_line(*self._sides)]

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("next_item", "next"), ("next_pane", "pane"), ("back", "back")]

    def question(self) -> str | None:
        return self.items.current

    async def fetch(self) -> None:
        if not self._is_listed:
            ids = await self.live.ask(analysis.listable_ids, {}, self._sides)
            self.items.show([id for id in self._ids if id in ids], "None.")
            self._is_listed = True
        elif id := self.items.current:
            self._pair = await self.live.ask(Analyst.output_pair, *self._sides, id)

    def present(self) -> None:
        if self.problem or (pair := self._pair) is None:
            self.body.show(lambda width: [TextBlock(wrapped(plain(self.problem, "bad"), width))])
            return
        self.body.show(partial(output_blocks, self._sides, pair))
        self.set_class(pair.file is None, "-pageless")
        self.preview.show(Target(pair.file, pair.page))

    def action_turn(self, step: int) -> None:
        self.items.move(step)

    def _line(self, id: str, width: int) -> Text:
        note = "" if id in self._rescored else " same scores"
        return joined(fitted(id, width - len(note)), (note, "muted"))

    def _header(self, width: int) -> list[Text]:
        return [rule("Outputs that differ", width, self.items.place)]
