"""What the pane is looking at, and the background work that keeps its frame up to date."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from parseval_tui.pages import PageError
from parseval_tui.pages.target import Target
from parseval_tui.tui.preview.drawer import Drawer
from parseval_tui.tui.preview.frames import Draw, Frame, Medium, Mode, Move, Pixels, Recognise

_AHEAD = 4
_STUCK_S = 3.0


class Session:
    """Runs on the event loop. Moves made while a frame is being drawn go into the next one."""

    def __init__(self, ocr_cache: Path, changed: Callable[[], object], drawer: Drawer) -> None:
        self.ocr_cache = ocr_cache
        self.drawer = drawer
        self.target: Target | None = None
        self.shown: Frame | PageError | None = None
        """Always of the present target: a page is never left beside another item's values."""
        self.ocr_errors: dict[Path, PageError] = {}
        self._changed = changed
        self._reader = Drawer(patience_s=150)
        self._size = 0, 0
        self._medium: Medium = "blocks"
        self._pixels = Pixels()
        self._modes: tuple[Mode, Mode] = "text", "image"
        self._request: Draw | None = None
        """The present position, and the moves from it that are not yet drawn."""
        self._stale = self._asked_again = False
        self._visit = 0
        self._ahead: deque[Target] = deque(maxlen=_AHEAD)
        self._ready: dict[Draw, Frame] = {}
        self._scans: deque[tuple[Recognise, Target]] = deque(maxlen=2 * _AHEAD)
        self._to_draw, self._to_read = asyncio.Event(), asyncio.Event()

    @property
    def is_current(self) -> bool:
        return not self._stale

    def show(self, target: Target | None) -> None:
        if target == self.target and not isinstance(self.shown, PageError):
            return
        elsewhere = target and self.target and target.file != self.target.file
        if elsewhere and self.drawer.busy_s > _STUCK_S:
            self.drawer.interrupt()
        self.target, self._visit = target, self._visit + 1
        self._request = self.opening(target) if target else None
        self.shown = self._ready.pop(self._request, None) if self._request else None
        # Even a frame drawn ahead is drawn again, as the file or its OCR may have changed.
        self._redraw()
        self._changed()

    def prefetch(self, target: Target) -> None:
        if target not in self._ahead and self.opening(target) not in self._ready:
            self._ahead.append(target)
            self._to_draw.set()

    def resize(self, size: tuple[int, int], medium: Medium, pixels: Pixels) -> None:
        if (size, medium, pixels) == (self._size, self._medium, self._pixels):
            return
        # A scale is in pixels, and these are of another size.
        rescale = (Move("readable"),) if medium != self._medium else ()
        self._size, self._medium, self._pixels = size, medium, pixels
        if request := self._request:
            view = request.view
            view = replace(view, corner=None) if view and view.side else view
            moves = (*request.moves, *rescale) if view else request.moves
            self._request = replace(
                request, size=size, medium=medium, pixels=pixels, view=view, moves=moves
            )
            self._redraw()

    def move(self, move: Move) -> None:
        if self._request:
            self._request = replace(self._request, moves=(*self._request.moves, move))
            self._redraw()

    def opening(self, target: Target) -> Draw:
        size, medium, pixels = self._size, self._medium, self._pixels
        return Draw(target, size, medium, self.ocr_cache, self._modes, pixels=pixels)

    async def keep_drawing(self) -> None:
        while await self._to_draw.wait():
            if min(self._size) > 0 and self._stale and self._request:
                await self._draw(self._request)
            elif min(self._size) > 0 and self._ahead:
                await self._draw_ahead(self.opening(self._ahead.popleft()))
            else:
                self._to_draw.clear()

    async def keep_reading(self) -> None:
        while await self._to_read.wait():
            if not self._scans:
                self._to_read.clear()
                continue
            job, target = self._scans.popleft()
            if isinstance(result := await asyncio.to_thread(self._reader.ask, job), PageError):
                self.ocr_errors[job.file] = result
            self._ready = {k: v for k, v in self._ready.items() if k.target.file != job.file}
            if self.target and self.target.file == job.file:
                self._redraw()
            else:
                self.prefetch(target)

    def close(self) -> None:
        if self.drawer.busy_s > _STUCK_S:
            self.drawer.interrupt()
        self._reader.close()

    def _redraw(self) -> None:
        self._stale = self._request is not None
        self._asked_again = True
        self._to_draw.set()

    async def _draw(self, asked: Draw) -> None:
        visit, self._asked_again = self._visit, False
        result = await asyncio.to_thread(self.drawer.ask, asked)
        if visit != self._visit or self._request is None:
            return
        request = replace(self._request, moves=self._request.moves[len(asked.moves) :])
        if isinstance(result, Frame):
            # Until the user moves, the view stays open to a better place that OCR may find.
            if asked.moves:
                request = replace(request, view=result.view)
            if any(move.kind == "toggle" for move in asked.moves):
                text, scan = self._modes
                self._modes = (text, result.view.mode) if result.scan else (result.view.mode, scan)
            self._want_ocr(result, asked.target, urgent=True)
        is_new = result != self.shown or bool(self.ocr_errors)
        self._request, self.shown, self._stale = request, result, self._asked_again
        if is_new:  # A frame drawn ahead has been sent to the terminal already.
            self._changed()

    async def _draw_ahead(self, asked: Draw) -> None:
        if isinstance(result := await asyncio.to_thread(self.drawer.ask, asked), Frame):
            self._ready = {**dict(list(self._ready.items())[-2 * _AHEAD :]), asked: result}
            self._want_ocr(result, asked.target, urgent=False)

    def _want_ocr(self, frame: Frame, target: Target, *, urgent: bool) -> None:
        if frame.next_ocr is None or target.file is None or target.file in self.ocr_errors:
            return
        entry = Recognise(target.file, frame.next_ocr, self.ocr_cache), target
        if entry in self._scans:
            self._scans.remove(entry)
        if urgent:
            self._scans.appendleft(entry)
        elif len(self._scans) != self._scans.maxlen:
            self._scans.append(entry)
        self._to_read.set()
