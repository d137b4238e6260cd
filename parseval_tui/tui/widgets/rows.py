"""A list with a cursor, whose length costs nothing."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from parseval_tui.tui.drawing.text import indented, wrapped
from parseval_tui.tui.widgets.sheet import Sheet, marked, with_scroll_bar

T = TypeVar("T")


class RowList(Sheet, Generic[T]):
    """`line` and `header` are given the width between the two margins."""

    class Chosen(Message):
        """A row was double-clicked."""

    def __init__(
        self,
        line: Callable[[T, int], Text],
        key: Callable[[T], Hashable],
        header: Callable[[int], Sequence[Text]] = lambda width: (),
        moved: Callable[[], object] = lambda: None,
        *,
        id: str,
        painted: Callable[[T], object] = lambda row: None,
    ) -> None:
        """`painted` is told of each row that goes to the terminal."""
        super().__init__(id=id)
        self.rows: Sequence[T] = ()
        self.cursor = 0
        self._line, self._key, self._header, self._moved = line, key, header, moved
        self._painted = painted
        self._empty = ""
        self._top = self._above = 0
        self._page = 1
        self._pinned = False

    @property
    def current(self) -> T | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def place(self) -> str:
        """Such as `3/12`."""
        return f"{self.cursor + 1:,}/{len(self.rows):,}" if self.rows else ""

    def show(self, rows: Sequence[T], empty: str = "", *, from_top: bool = False) -> None:
        """Once the user has moved it, the cursor stays on its row wherever that goes."""
        if from_top:
            self.cursor, self._pinned = 0, False
        elif self._pinned and (current := self.current) is not None:
            key = self._key(current)
            if self.cursor >= len(rows) or self._key(rows[self.cursor]) != key:
                places = (n for n, row in enumerate(rows) if self._key(row) == key)
                self.cursor = next(places, self.cursor)
        resized = len(rows) != len(self.rows) or empty != self._empty
        self.rows, self._empty = rows, empty
        self.cursor = max(min(self.cursor, len(rows) - 1), 0)
        self.redraw()
        if resized and self.styles.height and self.styles.height.is_auto:
            self.refresh(layout=True)

    def go_to(self, index: int) -> None:
        self.cursor, self._pinned = max(min(index, len(self.rows) - 1), 0), True
        self.redraw()
        self._moved()

    def move(self, steps: int) -> None:
        self.go_to(self.cursor + steps)

    def leaf(self, pages: int) -> None:
        self.move(pages * self._page)

    def jump(self, direction: int) -> None:
        self.move(direction * len(self.rows))

    def draw(self, width: int, height: int) -> list[Text]:
        header = list(self._header(width - 2))[: max(height - 1, 0)]
        lines = indented(header)
        if not self.rows:
            return lines + wrapped(Text(self._empty, "muted"), width, " ")
        self._above, self._page = len(header), max(height - len(header), 1)
        ahead = int(self._page > 3)
        top = min(max(self._top, self.cursor + 1 + ahead - self._page), self.cursor - ahead)
        self._top = max(min(top, len(self.rows) - self._page), 0)
        body = []
        for index in range(self._top, min(self._top + self._page, len(self.rows))):
            line = self._line(self.rows[index], width - 2)
            if index == self.cursor:
                body.append(marked(line, width, active=self.has_class("-active")))
            else:
                body.append(Text.assemble(" ", line))
        return lines + with_scroll_bar(body, width, self._top, len(self.rows))

    def render_line(self, y: int) -> Strip:
        if y >= self._above and (index := self._top + y - self._above) < len(self.rows):
            self._painted(self.rows[index])
        return super().render_line(y)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        rows = len(self.rows) or len(wrapped(self._empty, width, " "))
        return len(self._header(width - 2)) + rows

    def on_click(self, event: events.Click) -> None:
        index = self._top + event.y - self._above
        if self._top <= index < len(self.rows):
            self.go_to(index)
            if event.chain == 2:
                self.post_message(self.Chosen())

    def on_mouse_scroll_down(self) -> None:
        self.move(1)

    def on_mouse_scroll_up(self) -> None:
        self.move(-1)
