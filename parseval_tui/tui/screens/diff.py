"""The lines of gates.toml that a what-if would change, to confirm or to leave."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui.config.edit import Draft
from parseval_tui.errors import ParsevalError
from parseval_tui.tui.backend import analysis
from parseval_tui.tui.drawing.text import TextBlock, joined, plain, wrapped
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.sheet import Note

_LOOKS = {"+": "good", "-": "bad", "@": "muted"}


class DiffScreen(ConsoleScreen):
    CONTEXT = "diff"

    def __init__(
        self,
        draft: Draft,
        saved: Callable[[], object],
        effects: Callable[[int], Iterable[TextBlock]] = lambda width: (),
    ) -> None:
        """`effects` are shown under the diff."""
        super().__init__()
        self._effects = effects
        self._draft, self._saved, self._failure = draft, saved, ""
        self._opened_at = self.console.now()
        self._body = Blocks(id="diff")
        self._body.show(self._blocks)
        self.panes = [self._body]

    def compose(self) -> ComposeResult:
        yield Note(self._top, id="top")
        yield self._body
        yield self.key_bar

    def hints(self) -> Sequence[tuple[str, str]]:
        return [("confirm_save", "save"), ("back", "back, without saving")]

    async def action_confirm(self) -> None:
        if self.console.pressed_at < self._opened_at:
            return  # It was typed ahead, so the diff has not been seen.
        try:
            await self.live.write(analysis.save, self._draft)
        except ParsevalError as error:
            self._failure = str(error)
            self.console.drop_typed_keys()
            self.redraw()
            return
        self._saved()
        self.console.tell(f"Saved to {self._draft.path.name}.")
        await self.action_back()

    def _top(self, width: int) -> list[Text]:
        if self._failure:
            return wrapped(
                plain(self._failure, "bad"), width, joined((" NOT SAVED ", "no-ship"), " ")
            )
        question = f"Save to {self._draft.path.name}? These will be the rules of the real gate."
        return wrapped(question, width, joined((" WHAT IF ", "undecided"), " "))

    def _blocks(self, width: int) -> Iterator[TextBlock]:
        for line in self._draft.diff[2:]:
            look = _LOOKS.get(line[:1], "")
            yield TextBlock(wrapped(plain(line[1:], look), width, plain(line[:1], look)))
        yield from self._effects(width)
