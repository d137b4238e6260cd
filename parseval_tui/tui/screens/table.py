"""A screen that is a table under the banner, asked for again whenever the scores change."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui.tui.drawing.text import fitted, indented, joined, plain, rule, widest
from parseval_tui.tui.screens.analysis import AnalysisScreen
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note

T = TypeVar("T")


class TableScreen(AnalysisScreen, Generic[T]):
    """A row is a name and a few figures. `above` and `below` may tell more of the chosen one."""

    HEADING: ClassVar[str]
    COLUMNS: ClassVar[Sequence[str]]

    def __init__(self) -> None:
        super().__init__()
        self.table: RowList[T] = RowList(
            self.line, self.name_of, self.header, self.redraw, id="table"
        )
        self.panes = [self.table]
        self._rows: Sequence[T] = ()
        self._names = 0

    def contents(self) -> ComposeResult:
        yield Note(lambda width: indented(self.above(width - 2)), id="above")
        yield self.table
        yield Note(lambda width: indented(self.below(width - 2)), id="below")

    async def rows(self) -> Sequence[T]:
        raise NotImplementedError

    def name_of(self, row: T) -> str:
        raise NotImplementedError

    def figures(self, row: T) -> Sequence[Text | str]:
        raise NotImplementedError

    def why_empty(self) -> str:
        return ""

    def above(self, width: int) -> list[Text]:
        return []

    def below(self, width: int) -> list[Text]:
        return []

    async def fetch(self) -> None:
        if not self.table.rows:
            self.table.show([], "Counting…")
        self._rows = await self.rows()

    def present(self) -> None:
        rows = () if self.problem else self._rows
        self._names = widest(map(self.name_of, rows))
        self.table.show(rows, self.problem or self.why_empty())

    def header(self, width: int) -> list[Text]:
        columns = self._aligned("", [plain(name, "muted") for name in self.COLUMNS], width)
        heading = rule(self.HEADING, width)
        return [heading, columns] if self.table.rows else [heading]

    def line(self, row: T, width: int) -> Text:
        return self._aligned(self.name_of(row), self.figures(row), width)

    def _aligned(self, name: str, figures: Sequence[Text | str], width: int) -> Text:
        widths = [max(len(column), 6) + 2 for column in self.COLUMNS]
        room = max(min(self._names, width - sum(widths)), 12)
        cells = (fitted(text, w, right=True) for text, w in zip(figures, widths, strict=True))
        return joined(fitted(name, room), *cells)
