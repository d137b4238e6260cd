"""A screen of text to read, such as a raw reply."""

from collections.abc import Sequence

from rich.text import Text

from parseval_tui.tui.drawing.text import Drawing, plain
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.blocks import Blocks


class TextScreen(ConsoleScreen):
    CONTEXT = "text"

    def __init__(self, title: str, drawing: Drawing, text: str) -> None:
        """`text` is what the copy key takes."""
        super().__init__()
        self._title, self._text = title, text
        self._body = Blocks(id="text")
        self._body.show(drawing)
        self.panes = [self._body]

    def top(self, width: int) -> list[Text]:
        return [plain(f" {self._title}", "strong")]

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("back", "back"), ("down", "down"), ("up", "up"), ("copy_text", "copy")]

    def action_copy_text(self) -> None:
        self.app.copy_to_clipboard(self._text)
        self.console.tell("Copied.")
