"""A screen of text to read: the help, or a raw reply."""

from collections.abc import Iterator, Sequence

from textual.app import ComposeResult

from parseval_tui.tui.drawing.text import (
    Drawing,
    TextBlock,
    fitted,
    joined,
    plain,
    rule,
    side_by_side,
    wrapped,
)
from parseval_tui.tui.keymap import CONTEXTS, GROUPS, Keymap
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.sheet import Note

_REMAPPING = 'To change a key, name its action under [keys] in gates.toml: accept = "1 a".'
_COLUMN = 74


class TextScreen(ConsoleScreen):
    CONTEXT = "text"

    def __init__(self, title: str, drawing: Drawing, text: str, *, id: str | None = None) -> None:
        """`text` is what the copy key takes."""
        super().__init__(id=id)
        self._title, self._text = title, text
        self._body = Blocks(id="text")
        self._body.show(drawing)
        self.panes = [self._body]

    def compose(self) -> ComposeResult:
        yield Note(lambda width: [plain(f" {self._title}", "strong")], id="top")
        yield self._body
        yield self.key_bar

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("back", "back"), ("down", "down"), ("up", "up"), ("copy_text", "copy")]

    def action_copy_text(self) -> None:
        self.app.copy_to_clipboard(self._text)
        self.console.tell("Copied.")


def help_screen(keymap: Keymap, context: str) -> TextScreen:
    def drawing(width: int) -> Iterator[TextBlock]:
        column, lines = min(width, _COLUMN), []
        for group in CONTEXTS[context]:
            lines.append(rule(group, column))
            for action in GROUPS[group]:
                keys = fitted(plain(" ".join(keymap.shown(context, action.id)), "accent"), 11)
                if column < _COLUMN:
                    lines += wrapped(action.title, column, keys)
                else:
                    lines.append(joined(keys, fitted(action.title, 46), (action.id, "muted")))
        if width > 2 * _COLUMN + 3:
            starts = [n for n, line in enumerate(lines) if line.plain.startswith("─")]
            middle = min(starts, key=lambda start: abs(2 * start - len(lines)))
            lines = side_by_side(lines[:middle], lines[middle:], _COLUMN)
        yield TextBlock([*lines, plain(""), *wrapped(plain(_REMAPPING, "muted"), width)])

    text = "\n".join(line.plain for block in drawing(_COLUMN) for line in block.lines)
    return TextScreen(f"Keys of the {context.replace('_', ' ')} screen", drawing, text, id="help")
