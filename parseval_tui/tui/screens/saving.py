"""Puts what a reviewer says on disk, takes it back, and says loudly when it cannot."""

import asyncio
import math
from collections.abc import Awaitable
from typing import Any, TypeVar

from rich.text import Text
from textual import events

from parseval_tui.errors import ParsevalError
from parseval_tui.project import Project
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.tasks.cells import Cell
from parseval_tui.tui.backend.cells import CellKey, key_of
from parseval_tui.tui.drawing.text import joined, plain, wrapped
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.screens.page import PageScreen
from parseval_tui.tui.screens.palette import PaletteScreen

T = TypeVar("T")

IDLE_AFTER_S = 60.0
"""Of a pause between two keys, no more than this counts as time spent on the cell."""
_SLOW_WRITE_S = 0.3


class Attention:
    """What the reviewer has in front of them, since when, and for how long they have looked."""

    def __init__(self) -> None:
        self.subject: object = None
        self._drawn_at = math.inf
        self._active_at = 0.0
        self._seconds = 0.0

    def turn_to(self, subject: object) -> None:
        """Until it is drawn, no key can be about it."""
        self.subject, self._drawn_at = subject, math.inf

    def drawn(self, subject: object, now: float) -> None:
        if subject is self.subject and now < self._drawn_at:
            self._drawn_at = now

    def was_seen_by(self, pressed_at: float) -> bool:
        return self._drawn_at <= pressed_at

    def start_clock(self, now: float) -> None:
        self._active_at, self._seconds = now, 0.0

    def seconds(self, now: float) -> float:
        """Since the clock was started. Call it at each key, so that pauses are known."""
        self._seconds += min(max(now - self._active_at, 0), IDLE_AFTER_S)
        self._active_at = max(now, self._active_at)
        return round(self._seconds, 2)


class Saver:
    """For any screen that takes verdicts. The screen shows `alarm_lines`, asks `holds_back` about
    each key, and calls `look_anew` whenever another cell comes under the cursor."""

    def __init__(self, screen: ConsoleScreen, noun: str = "verdict") -> None:
        self.attention = Attention()
        self.undoable = screen.console.undoable
        self.alarm = ""
        """Why the last verdict key saved nothing. It stays until one does, or until Escape."""
        self._screen, self._console = screen, screen.console
        self._noun = noun
        self._alarmed_at = 0.0
        self._unseen = 0
        self._is_slow = False

    def alarm_lines(self, width: int) -> list[Text]:
        lines = []
        if self.alarm:
            lead = joined((" NOT SAVED ", "no-ship"), " ")
            lines += wrapped(plain(self.alarm, "bad"), width, lead)[:4]
        if self._is_slow:
            said = f" Saving the {self._noun}… Keys wait until it is on disk."
            lines.append(plain(said, "doubt"))
        return lines

    def holds_back(self, key: events.Key) -> bool:
        """A key typed ahead must not take the alarm away before it has been seen."""
        self.attention.seconds(key.time)
        action = self._console.bound_to(key)
        is_leaving = action is not None and action.id in ("back", "quit")
        return is_leaving and bool(self.alarm) and key.time < self._alarmed_at

    def look_anew(self, cell: object) -> None:
        """Keys pressed before the next paint are not about what it will show."""
        subject, attention = object(), self.attention
        attention.turn_to(subject)
        if cell:
            self._screen.call_after_refresh(lambda: attention.drawn(subject, self._console.now()))

    def start_clock(self) -> None:
        self.attention.start_clock(self._console.now())

    def details(self) -> dict[str, Any]:
        """What is recorded with a verdict besides its action."""
        return {"seconds": self.attention.seconds(self._console.pressed_at)}

    def is_seen(self, cell: object) -> bool:
        """Whether the key being answered was pressed with its cell in view. If not, says so."""
        if cell and self.attention.was_seen_by(self._console.pressed_at):
            return True
        self._unseen += 1
        keys = f"A {self._noun} key" if self._unseen == 1 else f"{self._unseen} {self._noun} keys"
        self.raise_alarm(f"{keys} came before this cell was on the screen.")
        return False

    async def save(self, cell: Cell, write: Awaitable[Recorded]) -> bool:
        if recorded := await self.saved(write):
            self.undoable.append((recorded, key_of(cell)))
        return recorded is not None

    async def undo(self) -> tuple[Recorded, CellKey] | None:
        """Gives the verdict that was taken back, and the cell that it was given from."""
        if not self.undoable:
            self._console.tell("There is nothing to undo.")
            return None
        last = self.undoable[-1]
        if not await self.saved(self._screen.live.write(Project.undo, last[0])):
            return None
        self.undoable.remove(last)
        return last

    def dismiss_alarm(self) -> None:
        self.alarm, self._unseen = "", 0
        self._screen.redraw()

    def raise_alarm(self, message: str) -> None:
        self.alarm, self._alarmed_at = message, self._console.now()
        self._screen.app.bell()
        if not self._screen.is_active:
            self._console.tell(f"Not saved: {message}", error=True)
        self._screen.redraw()

    async def saved(self, write: Awaitable[T]) -> T | None:
        """None if it failed, which the alarm then tells."""
        slow = asyncio.get_running_loop().call_later(_SLOW_WRITE_S, self._say_slow)
        try:
            recorded = await write
        except ParsevalError as error:
            self._console.drop_typed_keys()
            self._is_slow = False
            self.raise_alarm(str(error))
            return None
        finally:
            slow.cancel()
        if self.alarm or self._is_slow:
            self.alarm, self._unseen, self._is_slow = "", 0, False
            self._screen.redraw()
        return recorded

    def _say_slow(self) -> None:
        self._is_slow = True
        self._screen.redraw()


class SavingScreen(PageScreen):
    """A list of cells, the one under its cursor, and its page. Keys put verdicts on disk."""

    cell: object
    """The one on the screen."""

    def __init__(self, noun: str = "verdict") -> None:
        super().__init__()
        self.saver = Saver(self, noun)
        self._is_under_palette = False

    def take_key(self, key: events.Key) -> bool:
        is_held_back = self.saver.holds_back(key)
        return super().take_key(key) or is_held_back

    def on_screen_suspend(self) -> None:
        self._is_under_palette = isinstance(self.app.screen, PaletteScreen)

    def on_screen_resume(self) -> None:
        self.live.is_reviewing = True
        if not self._is_under_palette:  # Its command is about the cell that it was opened on.
            self.saver.look_anew(self.cell)

    def on_unmount(self) -> None:
        self.live.is_reviewing = False

    def enlarge(self, *, cell_first: bool) -> None:
        """Goes round: the page alone, the cell alone, both."""
        order = ["-only-cell", "-only-page"] if cell_first else ["-only-page", "-only-cell"]
        if self.has_class("-pageless"):
            order = ["-only-cell"]
        now = next((n for n, name in enumerate(order) if self.has_class(name)), -1)
        for n, name in enumerate(order):
            self.set_class(n == now + 1, name)

    async def action_back(self) -> None:
        if self.saver.alarm:
            self.saver.dismiss_alarm()
        elif self.has_class("-only-page") or self.has_class("-only-cell"):
            self.remove_class("-only-page", "-only-cell")
        elif self.pane is not self.panes[0]:
            self.activate(self.panes[0])
        else:
            await self.leave()

    async def leave(self) -> None:
        await super().action_back()
