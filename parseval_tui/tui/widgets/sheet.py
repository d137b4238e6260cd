"""Panes that draw only the lines in view, and send the terminal only those that changed."""

from collections.abc import Callable, Sequence

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from rich.theme import Theme
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from parseval_tui.tui.drawing.text import LOOKS


class Sheet(Widget):
    """Its looks are the screen's, as Textual is slow to style component classes."""

    def __init__(self, *, id: str) -> None:
        super().__init__(id=id)
        self._drawn: list[Text] = []
        self._drawn_for: Size | None = None
        self._base: Style | None = None
        self._looks: Console | None = None

    @property
    def text(self) -> str:
        """What it shows now, or would if it had been painted yet."""
        return "\n".join(line.plain.rstrip() for line in self._drawn or self.draw(*self.size))

    def draw(self, width: int, height: int) -> Sequence[Text]:
        raise NotImplementedError

    def redraw(self) -> None:
        if self._drawn_for is None:
            return  # It will be drawn when it is first painted.
        before, (width, height) = self._drawn, self._drawn_for
        after = self._drawn = list(self.draw(width, height))
        for y in range(min(max(len(before), len(after)), height)):
            if _content(before, y) != _content(after, y):
                self.refresh(Region(0, y, width, 1))

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._looks = self._base = None

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_for != (size := self.size):
            self._drawn, self._drawn_for = list(self.draw(*size)), size
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if self._base is None:
            self._base = self.rich_style  # It is slow to work out, and the same for every line.
        width, base = (self._drawn_for or self.size).width, self._base
        if y >= len(self._drawn):
            return Strip.blank(width, base)
        if self._looks is None:
            self._looks = Console(theme=Theme({look: self._style(look) for look in LOOKS}))
        # Assembled, so that a style on the line as a whole is rendered too.
        segments = Text.assemble(self._drawn[y]).render(self._looks)
        styled = list(Segment.apply_style(segments, base))
        return Strip(Segment.adjust_line_length(styled, width, base), width)

    def _style(self, look: str) -> Style:
        """Only the cursor has a background, and it shows through all other looks."""
        style = self.screen.get_component_rich_style(f"look--{look}")
        if look.endswith("cursor"):
            return Style(bgcolor=style.bgcolor)
        return style.without_color + Style(color=None if look == "strong" else style.color)


class Note(Sheet):
    """A few lines, as high as they need to be. `lines` is given the width."""

    def __init__(self, lines: Callable[[int], Sequence[Text]], *, id: str) -> None:
        super().__init__(id=id)
        self._lines = lines
        self._measured: tuple[int, int] | None = None

    def draw(self, width: int, height: int) -> Sequence[Text]:
        return self._lines(width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        self._measured = width, len(self._lines(width))
        return self._measured[1]

    def redraw(self) -> None:
        super().redraw()
        if self._measured:
            width, height = self._measured
            is_drawn = self._drawn_for is not None and self._drawn_for.width == width
            if len(self._drawn if is_drawn else self._lines(width)) != height:
                self.refresh(layout=True)


def marked(line: Text, width: int, *, active: bool) -> Text:
    """A line under the cursor. The mark in its margin needs no colour."""
    line = Text.assemble(("▌" if active else "▏", "accent"), line)
    line.truncate(width, pad=True)
    line.stylize_before("cursor" if active else "resting-cursor")
    return line


def with_scroll_bar(lines: list[Text], width: int, top: int, total: int) -> list[Text]:
    """In the last column, if there are more than these lines."""
    height = len(lines)
    if not 0 < height < total:
        return lines
    length = max(height * height // total, 1)
    start = round((height - length) * top / (total - height))
    for y in range(start, min(start + length, height)):
        line = lines[y].copy()
        line.truncate(width - 1, pad=True)
        lines[y] = Text.assemble(line, ("▐", "faint"))
    return lines


def _content(lines: Sequence[Text], y: int) -> object:
    return (lines[y].plain, lines[y].style, lines[y].spans) if y < len(lines) else None
