"""The command palette. Unlike Textual's, it has answered one key before it takes the next."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.fuzzy import Matcher

from parseval_tui.tui.drawing.text import plain, rule, spread
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.prompt import Prompt
from parseval_tui.tui.widgets.rows import RowList

_MOVING_KEYS = ("up", "down", "pageup", "pagedown")


@dataclass(frozen=True, slots=True)
class PaletteEntry:
    title: str
    keys: str
    run: Callable[[], Awaitable[object]]


class PaletteScreen(ConsoleScreen):
    CONTEXT = "palette"

    def __init__(self, heading: str, entries: Sequence[PaletteEntry]) -> None:
        super().__init__()
        self._entries = sorted(entries, key=lambda entry: entry.title)
        self.matches: RowList[PaletteEntry] = RowList(
            _line, lambda entry: entry.title, lambda width: [rule(heading, width)], id="matches"
        )
        self.matches.show(self._entries)
        self.panes = [self.matches]
        self.prompt = Prompt(":", changed=self._search)

    def compose(self) -> ComposeResult:
        with Container(id="dialog"):
            yield self.key_bar
            yield self.matches

    def take_key(self, key: events.Key) -> bool:
        if key.key == "enter":
            self._run_chosen()
        elif key.key == "escape":
            self.console.finish(self.action_back())
        elif key.key in _MOVING_KEYS:
            step = 1 if key.key.endswith("down") else -1
            (self.matches.leaf if key.key.startswith("page") else self.matches.move)(step)
        else:
            super().take_key(key)
        return True

    async def action_open(self) -> None:
        self._run_chosen()

    def _run_chosen(self) -> None:
        async def run(entry: PaletteEntry) -> None:
            await self.action_back()
            await entry.run()

        if entry := self.matches.current:
            self.console.finish(run(entry))

    def _search(self, text: str) -> None:
        found = self._entries
        if text.strip():
            score = Matcher(text.strip()).match
            found = sorted((e for e in found if score(e.title)), key=lambda e: -score(e.title))
        self.matches.show(found, "No matches found", from_top=True)


def _line(entry: PaletteEntry, width: int) -> Text:
    return spread(plain(entry.title), plain(entry.keys, "accent"), width)
