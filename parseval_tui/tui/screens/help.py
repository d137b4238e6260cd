"""`?`: the keys of a screen, and the meaning of the terms that it shows."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from parseval_tui.tui.drawing.text import TextBlock, fitted, joined, plain, rule, widest, wrapped
from parseval_tui.tui.glossary import terms_in
from parseval_tui.tui.keymap import CONTEXTS, GROUPS
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.sheet import Sheet

_REMAPPING = 'To change a key, name its action under [keys] in gates.toml: accept = "1 a".'
_WITH_NAMES = 76
"""The width at which each action's name fits beside its title."""


class HelpScreen(ConsoleScreen):
    CONTEXT = "text"

    def __init__(self, about: ConsoleScreen) -> None:
        super().__init__(id="help")
        self._about = about.CONTEXT
        shown = (sheet.text for sheet in about.query(Sheet) if sheet.region)
        self._found = terms_in("\n".join(shown))
        self._keys = Blocks(id="help-keys")
        self._terms = Blocks(
            lambda width: [rule("What the words mean", width, self._way_to_terms())], id="terms"
        )
        self.panes = [self._keys, self._terms] if self._found else [self._keys]

    def top(self, width: int) -> list[Text]:
        return [plain(f" Keys of the {self._about.replace('_', ' ')} screen", "strong")]

    def contents(self) -> ComposeResult:
        self._keys.show(self._key_blocks)
        self._terms.show(self._term_blocks)
        yield Container(*self.panes, id="panes")

    def hints(self) -> Sequence[tuple[str, str]]:
        other = "words" if self.pane is self._keys else "keys"
        hints = [("back", "back"), ("down", "down"), ("up", "up")]
        return [*hints, ("next_pane", other)] if self._found else hints

    def action_copy_text(self) -> None:
        blocks = (*self._key_blocks(_WITH_NAMES), *self._term_blocks(_WITH_NAMES))
        self.app.copy_to_clipboard("\n".join(x.plain for block in blocks for x in block.lines))
        self.console.tell("Copied.")

    def _way_to_terms(self) -> str:
        return f"{self.key_for('next_pane')} to scroll here" if self.pane is self._keys else ""

    def _key_blocks(self, width: int) -> Iterator[TextBlock]:
        lines = []
        for group in CONTEXTS[self._about]:
            lines.append(rule(group, width))
            for action in GROUPS[group]:
                shown = self.console.keymap.shown(self._about, action.id)
                keys = fitted(plain(" ".join(shown), "accent"), 10)
                if width < _WITH_NAMES:
                    lines += wrapped(action.title, width, keys)
                else:
                    title = fitted(action.title, max(len(action.title) + 1, 48))
                    lines.append(joined(keys, title, (action.id, "muted")))
        yield TextBlock([*lines, plain(""), *wrapped(plain(_REMAPPING, "muted"), width)])

    def _term_blocks(self, width: int) -> Iterator[TextBlock]:
        room = widest(term for term, _ in self._found) + 1
        for term, meaning in self._found:
            yield TextBlock(wrapped(meaning, width, fitted(plain(term, "accent"), room)))
