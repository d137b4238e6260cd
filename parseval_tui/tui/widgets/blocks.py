"""Long content that scrolls, with a cursor that goes from block to block."""

from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from parseval_tui.tui.drawing.text import Drawing, TextBlock, indented
from parseval_tui.tui.widgets.sheet import Sheet, marked, with_scroll_bar

_READ_AHEAD = 3
"""Screens, so that the scroll bar is roughly right."""


class Blocks(Sheet):
    def __init__(
        self,
        header: Callable[[int], Sequence[Text]] = lambda width: (),
        moved: Callable[[], object] = lambda: None,
        *,
        id: str,
    ) -> None:
        super().__init__(id=id)
        self.cursor: int | None = None
        """Among the blocks that it can stop on."""
        self._header, self._moved = header, moved
        self._drawing: Drawing = lambda width: ()
        self._width, self._page, self._top = 78, 1, 0
        self._rest: Iterator[TextBlock] = iter(())
        self._lines: list[Text] = []
        self._stops: list[tuple[range, TextBlock]] = []
        self._headings: list[Sequence[Text]] = []
        """For each line."""
        self._opening: range | None = None
        self._seeks_opening = False

    @property
    def current(self) -> TextBlock | None:
        return None if self.cursor is None else self.stop(self.cursor)

    @property
    def _step(self) -> int:
        """The most lines to scroll by without passing over one."""
        return max(self._page - (self._page // 3 if any(self._headings) else 1), 1)

    def stop(self, index: int) -> TextBlock | None:
        while len(self._stops) <= index and self._read():
            continue
        return self._stops[index][1] if 0 <= index < len(self._stops) else None

    def show(self, drawing: Drawing, *, keep_place: bool = False, seek: bool = False) -> None:
        """With `seek`, it opens at the block that asks for that."""
        self._drawing = drawing
        self._start(self._width)
        if not keep_place or self.current is None:
            self.cursor = None
        if not keep_place:
            self._top, self._seeks_opening = 0, seek
        self.redraw()

    def go_to(self, index: int | None) -> None:
        self.cursor = index if index is not None and self.stop(index) else None
        if self.cursor is None:
            self._top = 0
        else:
            self._seeks_opening = False
        self._reveal()
        self.redraw()
        self._moved()

    def move(self, steps: int) -> None:
        """To the next block, once the one under the cursor has been seen to its end."""
        if self.cursor is not None and self.stop(self.cursor + steps):
            lines = self._stops[self.cursor][0]
            if lines.stop <= self._top + self._page if steps > 0 else lines.start >= self._top:
                self.go_to(self.cursor + steps)
                return
        self._scroll(max(min(steps, self._step), -self._step))

    def leaf(self, pages: int) -> None:
        self._scroll(pages * self._step)

    def jump(self, direction: int) -> None:
        while direction > 0 and self._read():
            continue
        self._scroll(direction * len(self._lines))

    def draw(self, width: int, height: int) -> list[Text]:
        header = list(self._header(width - 2))[: max(height - 1, 0)]
        page = max(height - len(header), 1)
        if (width - 2, page) != (self._width, self._page):
            self._page = page
            self._start(width - 2)
            self._reveal()
        if self._seeks_opening:
            self._top = self._opening_top()
        self._fill(self._top + _READ_AHEAD * page)
        self._top = max(min(self._top, len(self._lines) - page), 0)
        under = self._stops[self.cursor][0] if self.cursor is not None and self.current else ()
        body = [
            marked(line, width, active=True) if y in under else Text.assemble(" ", line)
            for y, line in enumerate(self._lines[self._top : self._top + page], self._top)
        ]
        if self.cursor is None and self._lines:
            heading = self._heading_at(self._top)
            body[: len(heading)] = indented(heading)
        lines = indented(header)
        return lines + with_scroll_bar(body, width, self._top, len(self._lines))

    def on_mouse_scroll_down(self) -> None:
        self._scroll(2)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-2)

    def _heading_at(self, top: int) -> Sequence[Text]:
        """It covers at most a third of the page, and a step is at most the rest."""
        return self._headings[top][: min(top, self._page // 3)]

    def _opening_top(self) -> int:
        while self._opening is None and self._read():
            continue
        if self._opening is None or self._opening.stop <= self._page:
            return 0
        return max(self._opening.start - self._page // 2, 0)

    def _scroll(self, lines: int) -> None:
        self._seeks_opening = False
        self._fill(self._top + lines + self._page)
        self._top = max(min(self._top + lines, len(self._lines) - self._page), 0)
        if self.cursor is not None:
            # The cursor is never left out of sight, where a verdict would go unseen.
            view = range(self._top, self._top + self._page)
            seen = [n for n, (at, _) in enumerate(self._stops) if _overlap(at, view)]
            if not seen:
                self._reveal()
            elif self.cursor not in seen or abs(lines) > 2:
                self.cursor = seen[-1] if lines > 2 or self.cursor > seen[-1] else seen[0]
                self.cursor = seen[0] if lines < -2 else self.cursor
                self._moved()
        self.redraw()

    def _reveal(self) -> None:
        if self.cursor is not None and self.current:
            lines = self._stops[self.cursor][0]
            self._top = min(max(self._top, lines.stop - self._page), lines.start)

    def _start(self, width: int) -> None:
        self._width, self._lines, self._stops = width, [], []
        self._headings, self._opening = [], None
        self._rest = iter(self._drawing(max(width, 10)))

    def _fill(self, lines: int) -> None:
        while len(self._lines) < lines and self._read():
            continue

    def _read(self) -> bool:
        if block := next(self._rest, None):
            start = len(self._lines)
            self._lines += block.lines
            self._headings += [block.heading] * len(block.lines)
            if block.is_opening and self._opening is None:
                self._opening = range(start, len(self._lines))
            if block.target:
                self._stops.append((range(start, len(self._lines)), block))
        return block is not None


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop
