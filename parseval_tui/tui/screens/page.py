"""What the screens that show a page beside their values share: the preview and its keys."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Container

from parseval_tui.store.store import store_folder
from parseval_tui.tui.preview.widget import Preview
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.sheet import Sheet


class PageScreen(ConsoleScreen):
    def __init__(self) -> None:
        super().__init__()
        self.values: Sequence[Sheet] = ()
        """The panes beside the page: a list, and what is under its cursor."""
        ocr_cache = store_folder(self.live.config.folder) / "ocr"
        self.preview = Preview(ocr_cache, self.console.drawer, self.console.canvas)

    def contents(self) -> ComposeResult:
        with Container(id="panes"):
            with Container(id="values"):
                yield from self.values
            yield self.preview

    def action_move(self, steps: int) -> None:
        if self.pane is self.preview:
            self.action_pan(0, steps)
        super().action_move(steps)

    def action_leaf(self, pages: int) -> None:
        if self.pane is self.preview:
            self.action_pan(0, 3 * pages)
        super().action_leaf(pages)

    def action_pan(self, dx: int, dy: int) -> None:
        self.preview.action_pan(dx, dy)

    async def action_page(self, action: str) -> None:
        await self.app.run_action(action, self.preview)
