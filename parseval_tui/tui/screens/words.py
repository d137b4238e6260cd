"""Picking a value from the words of the page, in place of typing it."""

import asyncio
from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from parseval_tui.pages import PageError
from parseval_tui.pages.grid import GridWord
from parseval_tui.pages.target import Target
from parseval_tui.store.store import store_folder
from parseval_tui.tui.drawing.text import joined, plain, spread, wrapped
from parseval_tui.tui.keymap import KeyAction
from parseval_tui.tui.preview.frames import LayOut, PageText
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.sheet import Sheet


class WordSheet(Sheet):
    """A page's words where they stand, with a cursor on one of them."""

    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__(id="words")
        self.cursor: GridWord | None = None
        self.picked: list[GridWord] = []
        """In the order of picking."""
        self.message = "Reading the page…"
        self._rows: Sequence[Sequence[GridWord]] = ()
        self._changed = changed
        self._top: int | None = None
        self._left = 0

    def show(self, text: PageText) -> None:
        words = text.grid.words
        self._rows, self._top, self.message = text.grid.rows, None, "This page has no words."
        self.cursor = next((w for w in words if w.index == text.start), words[0] if words else None)

    def step(self, steps: int) -> None:
        if self.cursor:
            words = [word for row in self._rows for word in row]
            self.cursor = words[min(max(words.index(self.cursor) + steps, 0), len(words) - 1)]

    def move(self, steps: int) -> None:
        """To the nearest word of another line."""
        if cursor := self.cursor:
            rows = [row for row in self._rows if row]
            at = next(n for n, row in enumerate(rows) if cursor in row)
            row = rows[min(max(at + steps, 0), len(rows) - 1)]
            self.cursor = min(row, key=lambda word: abs(word.column - cursor.column))

    def phrase(self) -> list[GridWord]:
        """From the cursor to the next wide gap."""
        words = [self.cursor] if self.cursor else []
        for word in self._rows[words[0].row] if words else ():
            if word.column == words[-1].end + 1:
                words.append(word)
        return words

    def toggle(self, words: Sequence[GridWord]) -> None:
        if words and words[0] in self.picked:
            self.picked = [word for word in self.picked if word not in words]
        else:
            self.picked += [word for word in words if word not in self.picked]

    def draw(self, width: int, height: int) -> list[Text]:
        if (cursor := self.cursor) is None:
            return wrapped(plain(self.message, "muted"), width, " ")
        top = cursor.row - height // 2 if self._top is None else self._top
        top = min(max(top, cursor.row + 2 - height), cursor.row - 1)
        self._top = max(min(top, len(self._rows) - height), 0)
        self._left = min(max(self._left, cursor.end + 2 - width), cursor.column)
        return [self._line(row) for row in self._rows[self._top : self._top + height]]

    def on_click(self, event: events.Click) -> None:
        row, column = (self._top or 0) + event.y, self._left + event.x - 1
        for word in self._rows[row] if row < len(self._rows) else ():
            if word.column <= column < word.end:
                self.cursor = word
                self.toggle([word])
                self._changed()

    def _line(self, words: Sequence[GridWord]) -> Text:
        line = Text(" ")
        for word in words:
            if word.column >= self._left:
                line.append(" " * (word.column - self._left + 1 - line.cell_len))
                look = "lost" if word in self.picked else ""
                line.append(word.text, "chosen" if word == self.cursor else look or None)
        return line


class WordsScreen(ConsoleScreen):
    CONTEXT = "words"
    DEFAULT_CSS = "WordsScreen #words { height: 1fr; background: $surface; }"

    def __init__(
        self, field: str, target: Target, page: int | None, picked: Callable[[str], object]
    ) -> None:
        """`picked` is given the words once this screen has closed."""
        super().__init__()
        self._field, self._target, self._page, self._picked = field, target, page, picked
        self._text: PageText | None = None
        self._is_reading = True
        self.words = WordSheet(self.redraw)

    def contents(self) -> ComposeResult:
        yield self.words

    def hints(self) -> Sequence[tuple[str, str]]:
        pages = "words_next_page", "page" if self._text and self._text.pages > 1 else ""
        return [
            *[("take_words", "take"), ("add_word", "add word"), ("add_phrase", "add phrase")],
            *[("next_word", "next word"), pages, ("back", "cancel")],
        ]

    def is_ready_for(self, action: KeyAction) -> bool:
        return action.is_everywhere or not self._is_reading

    def on_mount(self) -> None:
        self.load(self._read)

    def action_word(self, steps: int) -> None:
        self.words.step(steps)
        self.redraw()

    def action_move(self, steps: int) -> None:
        self.words.move(steps)
        self.redraw()

    def action_leaf(self, pages: int) -> None:
        self.action_move(pages * self.words.size.height // 2)

    def action_jump(self, direction: int) -> None:
        self.action_move(direction * len(self._text.grid.rows) if self._text else 0)

    def action_add_word(self) -> None:
        self.words.toggle(self.words.phrase()[:1])
        self.action_word(1)

    def action_add_phrase(self) -> None:
        self.words.toggle(self.words.phrase())
        self.action_move(1)

    def action_words_page(self, step: int) -> None:
        if self._text and 1 <= self._text.page + step <= self._text.pages:
            self._page, self._is_reading = self._text.page + step, True
            self.load(self._read)

    async def action_take_words(self) -> None:
        if text := self._value():
            await self.app.pop_screen()
            self._picked(text)

    def _value(self) -> str:
        return " ".join(word.text for word in self.words.picked or self.words.phrase()[:1])

    async def _read(self) -> None:
        ocr_cache = store_folder(self.live.config.folder) / "ocr"
        job = LayOut(self._target, self._page, self.app.size.width - 2, ocr_cache)
        text = await asyncio.to_thread(self.console.drawer.ask, job)
        if isinstance(text, PageError):
            self.words.cursor, self.words.message = None, f"{text.cause}. {text.remedy}"
        else:
            self._text = text
            self.words.show(text)
        self._is_reading = False
        self.redraw()

    def top(self, width: int) -> list[Text]:
        facts = []
        if self._text and self._text.pages > 1:
            facts.append(f"page {self._text.page} of {self._text.pages}")
        if self._text and self._text.is_ocr:
            facts.append("read by OCR: check it")
        title = joined((" PICK WORDS ", "chosen"), " ", (self._field, "heading"))
        value = wrapped(plain(self._value(), "strong"), width, " ")[-2:]
        return [spread(title, plain(f"{', '.join(facts)} ", "muted"), width), *value]
