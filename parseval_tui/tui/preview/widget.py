"""The pane itself. It binds no keys: the keymap calls its actions."""

import asyncio
import textwrap
from pathlib import Path
from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from parseval_tui.pages import PageError
from parseval_tui.pages.target import Target
from parseval_tui.textio import visible
from parseval_tui.tui.preview.canvas import Canvas, Placement
from parseval_tui.tui.preview.drawer import Drawer
from parseval_tui.tui.preview.frames import (
    Export,
    Frame,
    Medium,
    Move,
    Picture,
    Pixels,
    StyledText,
    look_of,
)
from parseval_tui.tui.preview.opening import fetch_command, open_in_viewer, save_page
from parseval_tui.tui.preview.session import Session

_LOOKS = ("gold", "output", "both", "odd", "even", "gutter", "status")
_OCR = {"": "", "done": "OCR", "wanted": "OCR…", "unavailable": "no Tesseract"}
_SHORTEST_NAME = 8


class Preview(Widget, can_focus=True):
    """A document's page, opened where the gold and output values stand."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"preview--{look}" for look in _LOOKS}
    DEFAULT_CSS = """
    Preview {
        width: 1fr;
        height: 1fr;
        & > .preview--gold { color: $text-warning; text-style: bold reverse; }
        & > .preview--output { color: $text-primary; text-style: bold underline; }
        & > .preview--both { color: $text-success; text-style: bold reverse underline; }
        & > .preview--odd { color: $text-warning; text-style: bold reverse; }
        & > .preview--even { color: $text-primary; text-style: bold reverse; }
        & > .preview--gutter { color: $text-accent; text-style: bold; }
        & > .preview--status { color: $foreground; background: $panel; }
        &:focus > .preview--status { text-style: bold; }
    }
    """

    def __init__(self, ocr_cache: Path, drawer: Drawer, canvas: Canvas) -> None:
        """The drawer outlives the pane, so that the next one need not start its own."""
        super().__init__()
        self._canvas = canvas
        self._picture: Picture | None = None
        self._styles: dict[str, Style] = {}
        self._session = Session(ocr_cache, self._show_change, drawer)

    @property
    def frame(self) -> Frame | None:
        """What is on the screen, unless that is an error or nothing yet."""
        shown = self._session.shown
        return shown if isinstance(shown, Frame) else None

    @property
    def is_current(self) -> bool:
        """Whether every call and action so far has been drawn. OCR may still be under way."""
        return self._session.is_current

    def show(self, target: Target | None) -> None:
        """Returns at once. Showing the same target again keeps the user's place."""
        self._session.show(target)

    def prefetch(self, target: Target) -> None:
        """Draw a target, and read it if it is a scan, so that `show` has it ready."""
        self._session.prefetch(target)

    def action_toggle_view(self) -> None:
        frame, target = self.frame, self._session.target
        if frame and target and frame.scan and frame.ocr == "unavailable":
            self._tell("Install Tesseract to see a scan as text.")
        elif target and target.file and (error := self._session.ocr_errors.get(target.file)):
            self._tell(error.cause)
        self._session.move(Move("toggle"))

    def action_zoom_in(self) -> None:
        self._session.move(Move("zoom", 1))

    def action_zoom_out(self) -> None:
        self._session.move(Move("zoom", -1))

    def action_pan(self, dx: int, dy: int) -> None:
        """In steps: a quarter of the pane across, a third of it down."""
        self._session.move(Move("pan", dy, across=dx))

    def action_turn_page(self, step: int) -> None:
        self._session.move(Move("turn", step))

    def action_recentre(self) -> None:
        self._session.move(Move("recentre"))

    def action_sharp(self) -> None:
        """From text to the sharp image, and from there to half blocks and back."""
        frame, canvas = self.frame, self._canvas
        is_text = frame is not None and frame.view.mode == "text"
        canvas.want(is_text or canvas.protocol is None)
        if canvas.is_wanted and canvas.protocol is None:
            self._tell(canvas.graphics.why_not)
        elif is_text:
            self._session.move(Move("toggle"))

    def placement(self) -> Placement | None:
        """Where the picture belongs on the screen, unless something is in its way."""
        if self._picture is None:
            return None
        room, (columns, rows) = self._room(), self._picture.cells
        region = Region(room.x + (room.width - columns) // 2, room.y, columns, rows)
        return Placement(region, self._picture) if room.contains_region(region) else None

    def fit(self) -> None:
        """Draw for the room and the graphics that there are now."""
        graphics, protocol = self._canvas.graphics, self._canvas.protocol
        is_text = protocol is None or (self.frame is not None and self._picture is None)
        size = self.size - (0, 1) if is_text else self._room().size
        medium: Medium = protocol or ("dots" if self.app.no_color else "blocks")
        if size.area:
            self._session.resize(size, medium, Pixels(graphics.cell, graphics.most))

    def action_open(self) -> None:
        frame, target = self.frame, self._session.target
        if frame and target and target.file:
            job = Export(target, frame.view.page, self._session.ocr_cache)
            self.run_worker(self._open(job, target.file), group="open")

    def on_mount(self) -> None:
        self._canvas.panes.append(self)
        # Not Textual's workers: these never finish, and others wait for all workers to.
        work = self._session.keep_drawing(), self._session.keep_reading()
        self._loops = [asyncio.create_task(loop) for loop in work]
        for loop in self._loops:
            # A fault is raised in the app, rather than left to freeze the pane.
            loop.add_done_callback(lambda done: done.cancelled() or self.call_later(done.result))

    def on_unmount(self) -> None:
        self._canvas.panes.remove(self)
        for loop in self._loops:
            loop.cancel()
        self._session.close()

    def on_resize(self) -> None:
        self.fit()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.action_pan(0, 1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.action_pan(0, -1)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles = {}

    def render_line(self, y: int) -> Strip:
        base, shown = self._style("pane"), self._session.shown
        runs: list[StyledText] = []
        if y == self.size.height - 1:
            base, runs = self._style("status"), self._status()
        elif isinstance(shown, Frame) and y < len(shown.lines):
            runs = list(shown.lines[y])
        elif isinstance(shown, PageError):
            runs = [(line, "") for line in self._error_lines(shown)[y : y + 1]]
        segments = [Segment(text, base + self._style(look)) for text, look in runs if text]
        return Strip(segments).adjust_cell_length(self.size.width, base)

    def _show_change(self) -> None:
        before, self._picture = self._picture, self.frame.picture if self.frame else None
        if before and before == self._picture:
            # Only the status line, as writing over the picture would mean sending it again.
            self.refresh(Region(0, self.size.height - 1, self.size.width, 1))
        else:
            self.refresh()

    def _room(self) -> Region:
        """On the screen: above the status line, and above any notice that lies over the pane."""
        room = self.content_region.shrink((0, 0, 1, 0))
        notices = (toast.region for toast in self.screen.query("Toast"))
        floor = min((each.y for each in notices if each.overlaps(room)), default=room.bottom)
        return Region(room.x, room.y, room.width, max(floor - room.y, 0))

    def _style(self, look: str) -> Style:
        """Those of the theme are slow to work out, so they are kept until it changes."""
        if look != "pane" and look not in _LOOKS:
            return Style.parse(look)
        if look not in self._styles:
            style = (
                self.rich_style
                if look == "pane"
                else self.get_component_rich_style(f"preview--{look}")
            )
            if look not in ("pane", "status"):
                style = style.without_color + Style(color=style.color)  # On the line's background.
            self._styles[look] = style
        return self._styles[look]

    def _status(self) -> list[StyledText]:
        frame, target = self.frame, self._session.target
        if target is None or target.file is None:
            return []
        if frame is None:
            return [(f" {visible(target.file.name)}{'' if self._session.shown else ' · …'}", "")]
        failed = target.file in self._session.ocr_errors
        return status_line(target.file.name, frame, self.size.width, failed)

    def _error_lines(self, error: PageError) -> list[str]:
        parts = f"✗ {error.cause}. {error.remedy}", str(error.file or "")
        width = max(self.size.width - 2, 1)
        return ["", *(f" {line}" for part in parts for line in textwrap.wrap(visible(part), width))]

    async def _open(self, job: Export, document: Path) -> None:
        png = await asyncio.to_thread(self._session.drawer.ask, job)
        if isinstance(png, PageError):
            self._tell(str(png))
            return
        try:
            path = save_page(png, document, job.page)
            command = await asyncio.to_thread(fetch_command, path)
            if command is None and open_in_viewer(path):
                return
        except OSError as error:
            self._tell(f"The page cannot be opened: {error.strerror}.")
            return
        self.app.copy_to_clipboard(command or str(path))
        said = "Copied. Run this on your own machine:" if command else "Saved, and its path copied:"
        self._tell(f"{said} {command or path}", seconds=20)

    def _tell(self, message: str, seconds: float | None = None) -> None:
        self.notify(visible(message), markup=False, timeout=seconds)


def status_line(name: str, frame: Frame, width: int, ocr_failed: bool = False) -> list[StyledText]:
    """File, page and view on the left; on the right, a legend that says where each value is."""
    view = "text" if frame.view.mode == "text" else f"image {frame.zoom:.1f}×"
    ocr = "OCR failed" if ocr_failed and frame.ocr == "wanted" else _OCR[frame.ocr]
    for brief in (False, True):
        page = f"{frame.view.page}/{frame.pages}"
        page = page if brief else f"page {frame.view.page} of {frame.pages}"
        facts = "".join(f" · {fact}" for fact in (page, view, ocr) if fact)
        legend: list[StyledText] = []
        for sighting in frame.sightings:
            side = sighting.side[0].upper() if brief else sighting.side
            note = f" {sighting.note} ".rstrip() + " "
            legend += [(" ", ""), (side, look_of(sighting.side)), (note, "")]
        room = width - 1 - cell_len(facts) - sum(cell_len(text) for text, _ in legend)
        if room >= min(cell_len(name), _SHORTEST_NAME):
            break
    name = visible(name)
    if cell_len(name) > room:
        name = set_cell_size(name, max(room - 1, 0)) + "…"
    return [(f" {name}{facts}" + " " * (room - cell_len(name)), ""), *legend]
