"""A screen that is a table under the banner, asked for again whenever the scores change."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui.errors import ParsevalError
from parseval_tui.tui.drawing.banner import brief_banner
from parseval_tui.tui.drawing.text import fitted, joined, plain, rule, widest
from parseval_tui.tui.keymap import KeyAction
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note

T = TypeVar("T")


class TableScreen(ConsoleScreen, Generic[T]):
    """A row is a name and a few figures. `above` and `below` may tell more of the chosen one."""

    HEADING: ClassVar[str]
    COLUMNS: ClassVar[Sequence[str]]

    def __init__(self) -> None:
        super().__init__()
        self.table: RowList[T] = RowList(
            self.line, self.name_of, self.header, self.redraw, id="table"
        )
        self.panes = [self.table]
        self._asked_at: object = None
        self._is_asking = False
        self._names = 0

    def compose(self) -> ComposeResult:
        yield Note(lambda width: brief_banner(self.live, width), id="top")
        yield Note(lambda width: _indented(self.above(width - 2)), id="above")
        yield self.table
        yield Note(lambda width: _indented(self.below(width - 2)), id="below")
        yield self.key_bar

    async def fetch(self) -> Sequence[T]:
        raise NotImplementedError

    def name_of(self, row: T) -> str:
        raise NotImplementedError

    def figures(self, row: T) -> Sequence[Text | str]:
        raise NotImplementedError

    async def action_review(self) -> None:
        raise NotImplementedError

    def why_empty(self) -> str:
        return ""

    def above(self, width: int) -> list[Text]:
        return []

    def below(self, width: int) -> list[Text]:
        return []

    def is_ready_for(self, action: KeyAction) -> bool:
        return action.is_everywhere or bool(self.table.rows) or not self._is_asking

    def update(self) -> None:
        if not self._is_asking and self.live.decision is not self._asked_at:
            self._is_asking = True
            self.load(self._fill)

    async def on_row_list_chosen(self) -> None:
        await self.action_review()

    async def _fill(self) -> None:
        self._asked_at = self.live.decision
        if not self.table.rows:
            self.table.show([], "Counting…")
        try:
            rows = await self.fetch()
        except ParsevalError as error:
            self.table.show([], str(error))
        else:
            self._names = widest(map(self.name_of, rows))
            self.table.show(rows, self.why_empty())
        finally:
            self._is_asking = False
        self.redraw()

    def header(self, width: int) -> list[Text]:
        columns = self._aligned("", [plain(name, "muted") for name in self.COLUMNS], width)
        return [rule(self.HEADING, width), *[columns] * bool(self.table.rows)]

    def line(self, row: T, width: int) -> Text:
        return self._aligned(self.name_of(row), self.figures(row), width)

    def _aligned(self, name: str, figures: Sequence[Text | str], width: int) -> Text:
        widths = [max(len(column), 6) + 2 for column in self.COLUMNS]
        room = max(min(self._names, width - sum(widths)), 12)
        cells = (fitted(text, w, right=True) for text, w in zip(figures, widths, strict=True))
        return joined(fitted(name, room), *cells)


def _indented(lines: Sequence[Text]) -> list[Text]:
    return [Text.assemble(" ", line) for line in lines]
