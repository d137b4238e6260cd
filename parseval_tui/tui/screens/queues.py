"""The queues of cells that are worth a reviewer's time, with their sizes."""

from collections.abc import Sequence

from rich.text import Text

from parseval_tui.tui.backend import remarks
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.backend.remarks import NamedQueue
from parseval_tui.tui.drawing.text import plain
from parseval_tui.tui.screens.table import TableScreen


class QueuesScreen(TableScreen[NamedQueue]):
    CONTEXT = "queues"
    HEADING = "Queues"
    COLUMNS = ("cells",)

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("review_queue", "review"), ("back", "back")]

    async def rows(self) -> Sequence[NamedQueue]:
        return await self.live.ask(remarks.queues, self.live.pipeline)

    def name_of(self, row: NamedQueue) -> str:
        return row.title

    def figures(self, row: NamedQueue) -> Sequence[Text]:
        return [plain(f"{len(row.cells):,}", "strong" if row.cells else "muted")]

    async def action_open(self) -> None:
        if (queue := self.table.current) and queue.cells:
            await self.review(CellQueue(queue.name, self.live.pipeline, cells=queue.cells))
        elif queue:
            self.console.tell("That queue is empty.")
