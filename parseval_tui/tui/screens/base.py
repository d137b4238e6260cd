"""What every screen of the console has: panes to move in, a key bar, and the live results."""

from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Protocol, TypeVar, cast

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.screen import Screen
from textual.timer import Timer
from textual.widget import Widget

from parseval_tui.errors import ParsevalError
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.tui.backend import remarks
from parseval_tui.tui.backend.cells import CellKey, CellQueue
from parseval_tui.tui.drawing.banner import brief_banner
from parseval_tui.tui.drawing.text import LOOKS, hints_line
from parseval_tui.tui.keymap import KeyAction, Keymap
from parseval_tui.tui.live import Live
from parseval_tui.tui.preview.canvas import Canvas
from parseval_tui.tui.preview.drawer import Drawer
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.prompt import Prompt
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note, Sheet

T = TypeVar("T")

_COUNT_AFTER_S = 1.0
"""Of quiet, so that counting what is not exported never holds up a verdict."""


class ScreenHost(Protocol):
    """What screens use of `app.Console`, which imports them all."""

    keymap: Keymap
    live: Live
    drawer: Drawer
    canvas: Canvas
    pressed_at: float
    undoable: list[tuple[Recorded, CellKey]]

    def now(self) -> float: ...
    def bound_to(self, key: events.Key) -> KeyAction | None: ...
    def tell(self, message: str, *, error: bool = False) -> None: ...
    def finish(self, answer: Coroutine[Any, Any, object]) -> None: ...
    def drop_typed_keys(self) -> None: ...
    async def review(self, queue: CellQueue) -> None: ...


class ConsoleScreen(Screen[None], inherit_bindings=False):
    """A new screen names its `CONTEXT` in keymap.py, and has a line in the table of app.py.

    It lists its panes in `self.panes`, lays them out in `contents`, and fills them in
    `update`, from `self.live` or with what `self.load` fetches through `self.live.ask`.
    """

    CONTEXT: ClassVar[str]
    AUTO_FOCUS = ""
    COMPONENT_CLASSES = {f"look--{look}" for look in LOOKS}  # noqa: RUF012

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.panes: Sequence[Widget] = ()
        self.pane: Widget | None = None
        """The one that the moving keys act on."""
        self.prompt: Prompt | None = None
        self.key_bar = Note(self._key_bar, id="keys")
        self._sheets: list[Sheet] = []
        self._chosen_before = ""
        self._unexported = 0
        self._counted_at: object = None
        self._counter: Timer | None = None

    @property
    def console(self) -> ScreenHost:
        return cast(ScreenHost, self.app)

    @property
    def live(self) -> Live:
        return self.console.live

    def compose(self) -> ComposeResult:
        yield Note(self.top, id="top")
        yield from self.contents()
        yield self.key_bar

    def top(self, width: int) -> list[Text]:
        return brief_banner(self.live, width)

    def contents(self) -> ComposeResult:
        """All between the top and the key bar."""
        yield from self.panes

    def hints(self) -> Sequence[tuple[str, str]]:
        """For the key bar: action ids, each with a word, the most useful first.

        One whose word is empty is left out.
        """
        return [("back", "back")]

    def update(self) -> None:
        """Called when the screen comes to the front, and whenever `live` has news."""

    def is_ready_for(self, action: KeyAction) -> bool:
        """If not, its key and those after it wait: what it acts on is still on its way."""
        return True

    def redraw(self) -> None:
        self.update()
        self._count_soon()
        for sheet in self._sheets:
            sheet.redraw()

    def key_for(self, id: str) -> str:
        return next(iter(self.console.keymap.shown(self.CONTEXT, id)), "")

    def load(self, work: Callable[[], Coroutine[Any, Any, None]], group: str = "load") -> None:
        """In the background, in place of the last work of this group. An error is shown."""

        async def guarded() -> None:
            try:
                await work()
            except ParsevalError as error:
                self.console.tell(str(error), error=True)

        self.run_worker(guarded, group=group, exclusive=True)  # type: ignore[arg-type]

    def catch_up(self) -> None:
        """After a write that refreshes the project, whose news the next look would miss."""
        self.live.revision += 1
        self.live.look_again()

    async def review(self, queue: CellQueue) -> None:
        if queue.pipeline != self.live.pipeline:
            # The answer above the cells must be their own pipeline's.
            self._chosen_before = self.live.pipeline
            self.live.choose(queue.pipeline)
        await self.console.review(queue)

    def open_prompt(self, prompt: Prompt) -> None:
        """A line of typing in place of the key bar, until Enter or Escape."""
        self.prompt = prompt
        self.app.clear_notifications()  # They would cover it.
        self.key_bar.redraw()

    def take_key(self, key: events.Key) -> bool:
        """Says whether the key was used up before the keymap."""
        if self.prompt is None:
            return False
        prompt = self.prompt
        if not prompt.press(key) and self.prompt is prompt:  # Its answer may have opened another.
            self.prompt = None
        self.key_bar.redraw()
        return True

    def activate(self, pane: Widget) -> None:
        self.pane = pane
        for other in self.panes:
            other.set_class(other is pane, "-active")
        self.set_focus(pane if pane.can_focus else None)
        self.redraw()

    def on_mount(self) -> None:
        self._sheets = list(self.query(Sheet))
        if self.panes:
            self.activate(self.panes[0])

    def on_screen_resume(self) -> None:
        if (name := self._chosen_before) and self.is_active:
            self._chosen_before = ""
            self.live.choose(name)
        self.redraw()

    def on_resize(self) -> None:
        self.call_after_refresh(self._leave_hidden_pane)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.widget is not None and event.widget in self.panes:
            self.activate(event.widget)

    async def on_row_list_chosen(self) -> None:
        await self.action_open()

    def paste(self, text: str) -> None:
        if self.prompt:
            self.prompt.insert(text)
            self.key_bar.redraw()

    async def action_open(self) -> None:
        """Opens the row under the cursor. A double click does so too."""

    def action_move(self, steps: int) -> None:
        if isinstance(self.pane, RowList | Blocks):
            self.pane.move(steps)

    def action_leaf(self, pages: int) -> None:
        if isinstance(self.pane, RowList | Blocks):
            self.pane.leaf(pages)

    def action_jump(self, direction: int) -> None:
        if isinstance(self.pane, RowList | Blocks):
            self.pane.jump(direction)

    def action_pane(self, step: int) -> None:
        if self.pane is not None:
            self.activate(following(self._reachable_panes(), self.pane, step))

    async def action_back(self) -> None:
        if len(self.app.screen_stack) > 1:
            await self.app.pop_screen()

    def action_export(self) -> None:
        async def write(name: str | None) -> None:
            try:
                path = await self.live.write(remarks.write_verdicts, name)
                self.console.tell(f"The verdicts are in {path}")
            except ParsevalError as error:
                self.console.tell(str(error), error=True)
            self.catch_up()

        def export(name: str | None) -> None:
            if name != "":
                self.console.finish(write(name))

        if self.live.config.review.verdicts:
            export(None)
        else:
            self.open_prompt(Prompt("add the verdicts to:", "verdicts.jsonl", entered=export))

    def _reachable_panes(self) -> list[Widget]:
        """A small window hides some. The first takes keys all the same: the others follow it."""
        return [pane for pane in self.panes if pane.region or pane is self.panes[0]]

    def _leave_hidden_pane(self) -> None:
        if self.pane is not None and self.is_active and self.pane not in self._reachable_panes():
            self.activate(self.panes[0])

    def _count_soon(self) -> None:
        async def count() -> None:
            with suppress(ParsevalError):  # The banner tells of it.
                self._unexported = await self.live.ask(remarks.unexported)
            self.key_bar.redraw()

        # Every write, and every change from outside, brings a new decision.
        decision = self.live.decision
        if decision is not self._counted_at and self.key_for("export"):
            self._counted_at = decision
            if self._counter:
                self._counter.stop()
            pause = _COUNT_AFTER_S if self._counter else 0.1
            self._counter = self.set_timer(pause, lambda: self.load(count, "count"))

    def _key_bar(self, width: int) -> list[Text]:
        if self.prompt:
            return self.prompt.lines(width)
        hints = tuple((self.key_for(id), word) for id, word in self.hints() if word)
        export = self.key_for("export") if self._unexported else "", f"export {self._unexported:,}"
        return [hints_line(hints, (export, (self.key_for("help"), "help")), width)]


def following(choices: Sequence[T], current: T, step: int = 1) -> T:
    """For a key that goes round a few choices."""
    return choices[(choices.index(current) + step) % len(choices) if current in choices else 0]
