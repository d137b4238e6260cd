"""Keeps the front pane's picture on the terminal, and nothing else.

Textual knows only text. So a pane leaves its cells blank, and after each of Textual's updates the
canvas takes away a picture that no longer belongs there and draws the one that does.
"""

import asyncio
import os
import time
from dataclasses import dataclass, replace
from typing import Any, Protocol

from textual._compositor import ChopsUpdate
from textual.app import App
from textual.geometry import Region
from textual.screen import Screen

from parseval_tui.errors import ParsevalError
from parseval_tui.tui.preview import protocols
from parseval_tui.tui.preview.frames import GraphicsProtocol, Picture
from parseval_tui.tui.preview.graphics import Graphics, answered, cell_of_window, detect_graphics
from parseval_tui.tui.replies import Questions

_REST_S = 0.05
"""Longer than a held key takes to repeat: pages that are only passed are not sent."""
_REMOTE_BYTES_A_SECOND = 125_000
"""Pictures take at most 1 Mbit/s of a link, so that they do not queue up ahead of the text."""


class Pane(Protocol):
    @property
    def screen(self) -> Screen[Any]: ...

    def placement(self) -> "Placement | None": ...
    def fit(self) -> None: ...


@dataclass(frozen=True, slots=True)
class Placement:
    region: Region
    picture: Picture


class Canvas:
    def __init__(self, app: App[None]) -> None:
        self.panes: list[Pane] = []
        self.is_wanted = True
        """The user may prefer half blocks."""
        try:
            self.graphics = detect_graphics()
        except ParsevalError as error:
            self.graphics = Graphics("none", why_not=str(error))
        self.questions = Questions(self._hear, is_asking=self.graphics.protocol != "none")
        self._app = app
        self._is_remote = "SSH_CONNECTION" in os.environ or self.graphics.in_tmux
        self._drawn: Placement | None = None
        self._due: Placement | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._link_free_at = 0.0

    @property
    def protocol(self) -> GraphicsProtocol | None:
        """None while pages are drawn as text."""
        protocol = self.graphics.protocol
        if protocol == "none" or protocol == "unknown" or not self.is_wanted:
            return None
        return protocol

    def want(self, is_wanted: bool) -> None:
        self.is_wanted = is_wanted
        self._fit_panes()

    def measure(self) -> None:
        """At the start, and whenever the window or its font may have changed."""
        if self._app.is_headless or not self.questions.is_asking:
            return
        self.clear()
        cell = cell_of_window()
        self.graphics = replace(self.graphics, cell=cell or self.graphics.cell)
        self._write(self.questions.ask(is_sure_to_answer=cell is not None))

    def painted(self, update: object) -> None:
        """Called after Textual has written this update."""
        pane = self._front_pane()
        wanted = pane.placement() if pane else None
        if wanted != (self._drawn or self._due) or self._is_written_over(update):
            self.clear()
            if wanted:
                wait = max(self._link_free_at - time.monotonic(), _REST_S)
                self._due = wanted
                self._timer = asyncio.get_running_loop().call_later(wait, self._draw, wanted)
        if pane:
            pane.fit()

    def clear(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._drawn:
            self._write(protocols.erased(self._drawn.picture.protocol, self.graphics.in_tmux))
        self._drawn = self._due = self._timer = None

    def _front_pane(self) -> Pane | None:
        stack = self._app.screen_stack
        return next((pane for pane in self.panes if stack and pane.screen is stack[-1]), None)

    def _is_written_over(self, update: object) -> bool:
        if self._drawn is None:
            return False
        if not isinstance(update, ChopsUpdate):
            return True
        overlaps = self._drawn.region.overlaps
        return any(overlaps(Region(x, y, end - x, 1)) for y, x, end in update.spans)

    def _draw(self, due: Placement) -> None:
        self._due = self._timer = None
        pane = self._front_pane()
        if pane is None or pane.placement() != due:
            return  # An update is on its way.
        picture, (x, y) = due.picture, due.region.offset
        data = protocols.drawn(picture.data, picture.protocol, picture.cells, self.graphics.in_tmux)
        self._write(f"\x1b[{y + 1};{x + 1}H{data}\x1b[H")
        self._drawn = due
        if self._is_remote:
            self._link_free_at = time.monotonic() + len(data) / _REMOTE_BYTES_A_SECOND

    def _hear(self, replies: str) -> None:
        """Called in the thread that reads the keys."""
        self._app.call_later(self._learn, replies)

    def _learn(self, replies: str) -> None:
        self.graphics = answered(self.graphics, replies)
        self._fit_panes()

    def _fit_panes(self) -> None:
        for pane in self.panes:
            pane.fit()

    def _write(self, data: str) -> None:
        if data and self._app._driver:
            self._app._driver.write(data)
