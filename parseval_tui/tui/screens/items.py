"""The scoreboard by item, worst first."""

from collections.abc import Sequence

from rich.text import Text

from parseval_tui.tui.backend import items
from parseval_tui.tui.backend.items import ItemLine
from parseval_tui.tui.drawing.text import bar, fitted, joined, plain, rule, score, shortened
from parseval_tui.tui.keymap import KeyAction
from parseval_tui.tui.screens.document import DocumentScreen
from parseval_tui.tui.screens.labelling import LabellingScreen
from parseval_tui.tui.screens.table import TableScreen
from parseval_tui.tui.widgets.prompt import Prompt
from parseval_tui.wording import plural

_BAR = 8


class ItemsScreen(TableScreen[ItemLine]):
    CONTEXT = "items"

    def __init__(self) -> None:
        super().__init__()
        self._search = self._listed_search = ""

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("open_item", "open"), ("to_fields", "fields"), ("find_item", "find")]

    def is_ready_for(self, action: KeyAction) -> bool:
        is_narrowing = not self.is_answered and self._search != self._listed_search
        return super().is_ready_for(action) and (action.is_everywhere or not is_narrowing)

    def question(self) -> tuple[str, str]:
        return self.live.pipeline, self._search

    async def rows(self) -> Sequence[ItemLine]:
        search = self._search
        lines = await self.live.ask(items.worst_items, self.live.pipeline, search)
        self._listed_search = search
        return lines

    def name_of(self, row: ItemLine) -> str:
        return row.id

    def why_empty(self) -> str:
        if self._search:
            return f"No id matches. Press {self.key_for('back')} to see them all."
        return "Nothing is scored yet."

    def header(self, width: int) -> list[Text]:
        rows, board = self.table.rows, self.live.board
        title = f"Items with “{self._search}”" if self._search else "Items, worst first"
        is_cut = board is not None and not self._search and len(rows) < board.items
        count = f"the worst {len(rows):,}" if is_cut else plural(len(rows), "item")
        columns = f"{'item':{self._room(width)}} {'score':{_BAR + 7}} wrong fields"
        if not rows:
            return [rule(title, width)]
        return [rule(title, width, count), plain(columns, "muted")]

    def line(self, row: ItemLine, width: int) -> Text:
        room = self._room(width)
        wrong = plain(f"failed: {row.error}", "bad") if row.error else plain(", ".join(row.wrong))
        if row.unlabelled:
            wrong = joined(wrong, (f"{row.unlabelled:,} unlabelled", "muted"), gap="; ")
        name = fitted(shortened(row.id, room), room)
        return fitted(
            joined(name, " ", score(row.score), " ", bar(row.score, _BAR), "  ", wrong), width
        )

    async def action_open(self) -> None:
        if (row := self.table.current) and row.unlabelled and not row.wrong:
            await self.app.push_screen(LabellingScreen(row.id))
        elif row:
            ids = [row.id for row in self.table.rows]
            await self.app.push_screen(DocumentScreen(self.live.pipeline, ids, self.table.cursor))

    def action_find_item(self) -> None:
        self.open_prompt(Prompt("find id:", self._search, changed=self._find))

    async def action_to_fields(self) -> None:
        await super().action_back()

    async def action_back(self) -> None:
        if self._search:
            self._find("")
        else:
            await super().action_back()

    def _find(self, text: str) -> None:
        self._search = text
        self.redraw()

    def _room(self, width: int) -> int:
        return min(max(self._names, 4), width // 3)
