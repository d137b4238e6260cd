"""The run: what it would cost before it starts, and how it is going after."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.errors import ParsevalError
from parseval_tui.runner.estimate import Estimate
from parseval_tui.tui.backend import board
from parseval_tui.tui.drawing.run import estimate_lines, run_details
from parseval_tui.tui.drawing.text import indented, plain, rule, wrapped
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.sheet import Note

_FROZEN = "There is nothing to run: its outputs are read from a file, and again when that changes."


class RunScreen(ConsoleScreen):
    CONTEXT = "run"

    def __init__(self) -> None:
        super().__init__()
        self.estimate: Estimate | None = None
        self._pipeline = self.live.pipeline
        self._shown_at = float("inf")
        self._estimated: int | None = None
        self._error = self._doing = ""
        self._obstacles: list[str] | None = None
        """None where the run cannot stop early."""

    def compose(self) -> ComposeResult:
        with Container(id="dialog"):
            yield Note(self._lines, id="facts")
            yield self.key_bar

    def hints(self) -> Sequence[tuple[str, str]]:
        if self.live.is_running:
            return [("stop_run", "stop the run"), ("back", "close; the run goes on")]
        starts = [("start_run", "start")]
        if self._obstacles is not None:
            starts.append(("run_until_decided", "only until decided"))
        return [*(starts if self._can_start else ()), ("back", "cancel")]

    def update(self) -> None:
        if self.live.is_running:
            self._estimated = self.estimate = None
        elif self._estimated != self.live.revision and self._doing != "Starting…":
            # The figures that are agreed to must be those of gates.toml as it is now.
            self._estimated, self.estimate = self.live.revision, None
            self._error = self._doing = ""
            self.load(self._estimate)

    def can_start_by(self, pressed_at: float) -> bool:
        """Money is spent only by a key pressed after its amount was on the screen."""
        return self._can_start and self._shown_at <= pressed_at

    def action_run_until_decided(self) -> None:
        if self._obstacles is not None:
            self.action_start_run(until_decided=True)

    def action_start_run(self, *, until_decided: bool = False) -> None:
        if self.can_start_by(self.console.pressed_at):
            self._doing = "Starting…"
            self.redraw()
            self.app.run_worker(self._start(until_decided))

    def action_stop_run(self) -> None:
        if self.live.is_running:
            self._doing = "Stopping…"
            self.redraw()
            self.load(self._stop, "stop")

    @property
    def _can_start(self) -> bool:
        is_busy = self._doing or self.live.is_running
        return self.estimate is not None and not (is_busy or self._is_frozen)

    @property
    def _is_frozen(self) -> bool:
        """With no judge or other model to call on its outputs, either."""
        is_file = isinstance(self.live.config.pipelines.get(self._pipeline), OutputsPipeline)
        return is_file and self.estimate is not None and not self.estimate.stages

    async def _estimate(self) -> None:
        self._shown_at = float("inf")
        try:
            self._obstacles = await self.live.ask(board.early_stop, self._pipeline)
            self.estimate = await self.live.ask(board.estimate_run, self._pipeline)
        except ParsevalError as error:
            self._error = str(error)
        self.redraw()
        self.call_after_refresh(self._note_shown)

    def _note_shown(self) -> None:
        self._shown_at = self.console.now()

    async def _start(self, until_decided: bool) -> None:
        """On the app, as the screen may be closed before the run has begun."""
        app, console = self.app, self.console
        try:
            await console.live.write(board.start_run, self._pipeline, until_decided=until_decided)
        except ParsevalError as error:
            self._error, self._doing, self.estimate = str(error), "", None
            if app.screen is self:
                self.redraw()
            else:
                console.tell(str(error), error=True)
        else:
            if app.screen is self:
                app.pop_screen()

    async def _stop(self) -> None:
        await self.live.write(board.stop_run, self._pipeline)

    def _lines(self, width: int) -> list[Text]:
        run, width = self.live.run, width - 2
        lines = []
        if run and run.state != "frozen":
            title = f"Run {run.id} of {self._pipeline}"
            lines += [rule(title, width), *run_details(run, width), Text()]
        if not self.live.is_running:
            lines.append(rule(f"Run {self._pipeline}?", width))
            if self._error:
                lines += wrapped(plain(self._error, "bad"), width, plain("✗ ", "bad"))
            elif self._is_frozen:
                lines += wrapped(_FROZEN, width)
            elif self.estimate:
                lines += estimate_lines(self.estimate, width)
                for obstacle in self._obstacles or ():
                    lines += wrapped(plain(obstacle, "muted"), width)
            else:
                lines.append(plain("Counting the calls…", "muted"))
        return indented((*lines, plain(self._doing, "doubt")))
