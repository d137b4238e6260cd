"""What the screens that ask one slow question share: they ask again when its answer may differ."""

import asyncio
import time

from parseval_tui.errors import ParsevalError
from parseval_tui.tui.keymap import KeyAction
from parseval_tui.tui.screens.base import ConsoleScreen


class AnalysisScreen(ConsoleScreen):
    """One question is out at a time, so keys typed meanwhile cost one more and not one each."""

    CSS_PATH = "../analysis.tcss"

    def __init__(self) -> None:
        super().__init__()
        self.problem = ""
        """Why the last question has no answer."""
        self._answered: object = None
        self._is_asking = False

    @property
    def is_answered(self) -> bool:
        return self._answered == self._wanted()

    @property
    def is_up_to_date(self) -> bool:
        """Only then may a decision be shown as SHIP."""
        return self.is_answered and not (self.problem or self.live.error or self.live.checking)

    def question(self) -> object:
        """All that `fetch` depends on, besides the files and the store."""
        return self.live.pipeline

    async def fetch(self) -> None:
        raise NotImplementedError

    def present(self) -> None:
        """Fill the panes, after `fetch` has returned or has set `problem`."""

    def is_ready_for(self, action: KeyAction) -> bool:
        return action.is_everywhere or self._answered is not None

    def update(self) -> None:
        if not (self._is_asking or self.is_answered):
            self._is_asking = True
            self.load(self._follow, "question")

    def _wanted(self) -> object:
        return self.live.revision, self.live.written, self.question()

    async def _follow(self) -> None:
        try:
            while (wanted := self._wanted()) != self._answered:
                started = time.monotonic()
                try:
                    await self.fetch()
                    self.problem = ""
                except ParsevalError as error:
                    self.problem = str(error).removeprefix(f"{self.live.config.folder}/")
                self._answered = wanted
                self.present()
                self.redraw()
                if self.live.is_running:  # Its outputs change the answer all the time.
                    await asyncio.sleep(min(time.monotonic() - started, 2))
        finally:
            self._is_asking = False
