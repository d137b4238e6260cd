"""The application: it holds what is known, and hands each key to the screen in front."""

import asyncio
import time
from collections.abc import Callable, Coroutine, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from rich.console import RenderableType
from textual import events
from textual.app import App
from textual.message import Message
from textual.screen import Screen

from parseval_tui.errors import ParsevalError
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.textio import visible
from parseval_tui.tui.backend.cells import CellKey, CellQueue
from parseval_tui.tui.backend.channel import Channel
from parseval_tui.tui.keyboard import WORD_KEYS, as_two_keys, read_keys_apart_from
from parseval_tui.tui.keymap import GROUPS, KeyAction, Keymap
from parseval_tui.tui.live import Live
from parseval_tui.tui.preview.canvas import Canvas
from parseval_tui.tui.preview.drawer import Drawer
from parseval_tui.tui.screens.audit import AuditScreen
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.screens.causes import CausesScreen
from parseval_tui.tui.screens.compare import CompareScreen
from parseval_tui.tui.screens.decision import DecisionScreen
from parseval_tui.tui.screens.findings import FindingsScreen
from parseval_tui.tui.screens.heat_map import HeatMapScreen
from parseval_tui.tui.screens.help import HelpScreen
from parseval_tui.tui.screens.judge import JudgeScreen
from parseval_tui.tui.screens.palette import PaletteEntry, PaletteScreen
from parseval_tui.tui.screens.queues import QueuesScreen
from parseval_tui.tui.screens.review import ReviewScreen
from parseval_tui.tui.screens.run import RunScreen
from parseval_tui.tui.screens.scoreboard import ScoreboardScreen
from parseval_tui.tui.screens.strata import StrataScreen
from parseval_tui.tui.screens.trend import TrendScreen
from parseval_tui.tui.screens.what_if import WhatIfScreen
from parseval_tui.tui.screens.workload import WorkloadScreen

_SCREENS: Mapping[str, Callable[[], ConsoleScreen]] = {
    "audit": AuditScreen,
    "causes": CausesScreen,
    "compare": CompareScreen,
    "decision": DecisionScreen,
    "findings": FindingsScreen,
    "heat_map": HeatMapScreen,
    "judge": JudgeScreen,
    "queues": QueuesScreen,
    "run": RunScreen,
    "strata": StrataScreen,
    "trend": TrendScreen,
    "what_if": WhatIfScreen,
    "workload": WorkloadScreen,
}
"""What the keymap opens with `app.visit`."""

_WAYS_OUT = ("ctrl+c", "ctrl+q")
_BURST_S = 0.5
"""Keys that come further apart than this were not typed in one go."""


class Console(App[None], inherit_bindings=False):
    """Keys are answered strictly in order: an action that awaits holds back those typed after it.

    So only a write awaits. Any other action starts a worker and returns, and the screen says with
    `is_ready_for` which keys have to wait for that.
    """

    TITLE = "parseval-tui"
    CSS_PATH = "console.tcss"
    ALLOW_SELECT = ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-tiny"), (18, "-short"), (34, "-tall")]  # noqa: RUF012

    def __init__(self, channel: Channel, pipeline: str) -> None:
        super().__init__()
        config = channel.config
        self.canvas = Canvas(self)
        read_keys_apart_from(self.canvas.questions)
        self.keymap = Keymap(config)
        self.live = Live(channel, config, pipeline, self._show_news, self._tell_once)
        self.drawer = Drawer()
        """Draws pages for every preview."""
        self.pressed_at = 0.0
        """When the key being answered was pressed, on the clock of `now`."""
        self.undoable: list[tuple[Recorded, CellKey]] = []
        """The verdicts given in this console, each with the cell that it was given from."""
        self._typed: asyncio.Queue[events.Key | events.Paste] = asyncio.Queue()
        self._finishing: set[asyncio.Task[object]] = set()
        self._left_at = 0.0
        self._laid_out: ConsoleScreen | None = None
        self._loops: list[asyncio.Task[object]] = []
        self._keys_read = config.keys
        self._told: dict[str, float] = {}

    @staticmethod
    def now() -> float:
        return Message().time

    @property
    def front(self) -> ConsoleScreen:
        assert isinstance(self.screen, ConsoleScreen)
        return self.screen

    def get_default_screen(self) -> Screen[None]:
        return ScoreboardScreen()

    def on_mount(self) -> None:
        self._loops = [self._start(self.live.follow()), self._start(self._answer())]

    def on_unmount(self) -> None:
        for loop in self._loops:
            loop.cancel()
        self.canvas.clear()
        self.drawer.close()

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        """Textual's public hook does not say which cells were written."""
        super()._display(screen, renderable)
        if renderable is not None:
            self.canvas.painted(renderable)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Resize):
            self.canvas.measure()
        if not isinstance(event, events.Key | events.Paste):
            await super().on_event(event)
            return
        if isinstance(event, events.Key):
            if event.key in _WAYS_OUT:
                self.exit()
            elif (action := self.bound_to(event)) and action.id in ("back", "quit"):
                self._left_at = event.time
        self._typed.put_nowait(event)

    def bound_to(self, key: events.Key) -> KeyAction | None:
        is_character = key.is_printable and key.key != "space" and "+" not in key.key
        name = (key.character or "") if is_character else key.key
        return self.keymap.action(self.front.CONTEXT, name)

    def finish(self, answer: Coroutine[Any, Any, object]) -> None:
        """Acts on a prompt's answer. Later keys wait for it, and leaving cannot cancel it."""
        task = self._start(answer)
        self._finishing.add(task)
        task.add_done_callback(self._finishing.discard)

    def tell(self, message: str, *, error: bool = False) -> None:
        self.notify(visible(message), markup=False, severity="error" if error else "information")

    def drop_typed_keys(self) -> None:
        """After a failure, what was typed in the belief that all was well must not act."""
        while not self._typed.empty():
            self._typed.get_nowait()

    async def review(self, queue: CellQueue) -> None:
        await self.push_screen(ReviewScreen(queue))

    async def action_visit(self, name: str) -> None:
        await self.push_screen(_SCREENS[name]())

    async def action_help(self) -> None:
        if self.screen.id == "help":
            await self.pop_screen()
        else:
            await self.push_screen(HelpScreen(self.front))

    async def action_palette(self) -> None:
        """A command counts as pressed when the palette was asked for."""
        context, at = self.front.CONTEXT, self.pressed_at
        entries = [PaletteEntry("Change the theme", "", self._themes)]
        for action in self.keymap.actions(context):
            if action not in GROUPS["Moving"] and action.id != "palette":
                keys = "  ".join(self.keymap.shown(context, action.id))
                entries.append(PaletteEntry(action.title, keys, partial(self._act, action, at)))
        await self.push_screen(PaletteScreen("Search for commands…", entries))

    async def _themes(self) -> None:
        async def choose(name: str) -> None:
            self.theme = name

        entries = [PaletteEntry(name, "", partial(choose, name)) for name in self.available_themes]
        await self.push_screen(PaletteScreen("Search for themes…", entries))

    def _start(self, work: Coroutine[Any, Any, object]) -> asyncio.Task[object]:
        """A fault is raised in the app, rather than left to freeze it or to pass for success."""
        task = asyncio.create_task(work)
        task.add_done_callback(lambda done: done.cancelled() or self.call_later(done.result))
        return task

    async def _answer(self) -> None:
        while True:
            typed = await self._typed.get()
            if isinstance(typed, events.Paste):
                self.front.paste(typed.text)
            elif self.bound_to(typed) or (self.front.prompt and typed.key in WORD_KEYS):
                await self._press(typed)
            else:
                for key in as_two_keys(typed) or [typed]:
                    await self._press(key)

    async def _press(self, key: events.Key) -> None:
        await self._catch_up_with(key)
        if not self.front.take_key(key) and (action := self.bound_to(key)):
            await self._act(action, key.time)
        while self._finishing:
            await asyncio.wait(self._finishing)

    async def _catch_up_with(self, key: events.Key) -> None:
        """Until the screen is as the key would have found it, had it been typed slowly."""
        while not self.front.prompt and (action := self.bound_to(key)):
            has_given_up = self._left_at > key.time + _BURST_S
            if has_given_up or self.front.is_ready_for(action):
                break
            self._laid_out = None
            await asyncio.sleep(0.01)
        if self._laid_out is not self.front:
            self._laid_out, painted = self.front, asyncio.Event()
            self.front.call_after_refresh(painted.set)
            with suppress(TimeoutError):  # A screen that closes meanwhile is never painted.
                await asyncio.wait_for(painted.wait(), 1)

    async def _act(self, action: KeyAction, pressed_at: float) -> None:
        self.pressed_at = pressed_at
        await self.run_action(action.call or action.id, self.screen)

    def _show_news(self) -> None:
        if self.live.decision:
            self.drawer.start()
        if self.live.config.keys != self._keys_read:
            self._keys_read = self.live.config.keys
            try:
                self.keymap = Keymap(self.live.config)
            except ParsevalError as error:
                self.tell(str(error), error=True)
        # A change to a covered screen would make Textual send the whole terminal again.
        for screen in reversed(self.screen_stack):
            if isinstance(screen, ConsoleScreen) and screen.is_mounted:
                screen.redraw()
            if screen.styles.background.a == 1:
                break

    def _tell_once(self, message: str) -> None:
        """A trouble that lasts is not repeated at every look."""
        if time.monotonic() > self._told.get(message, 0):
            self._told[message] = time.monotonic() + 600
            self.notify(visible(message), markup=False, severity="warning", timeout=10)
