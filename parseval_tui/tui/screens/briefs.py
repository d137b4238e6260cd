"""Gold, output and cause for the lines of a list that are in view. No key waits for them."""

import asyncio
from contextlib import suppress

from parseval_tui.errors import ParsevalError
from parseval_tui.tasks.cells import CellLine
from parseval_tui.tui.backend import cells
from parseval_tui.tui.backend.cells import Brief, CellKey, key_of
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.sheet import Sheet

_AT_ONCE = 4
"""A verdict waits for at most so many cells to be read."""
_MOST_WANTED = 80
_PAUSE_S = 0.15


class Briefs:
    def __init__(self, screen: ConsoleScreen, sheet: Sheet, pipeline: str) -> None:
        self._screen, self._sheet, self._pipeline = screen, sheet, pipeline
        self._known: dict[CellKey, Brief | None] = {}
        self._current: set[CellLine] = set()
        self._wanted: list[CellLine] = []
        self._is_fetching = False

    def of(self, line: CellLine) -> Brief | None:
        """An outdated one is shown until it has been read again."""
        if line not in self._current and line not in self._wanted:
            self._wanted = [*self._wanted[-_MOST_WANTED:], line]
            if not self._is_fetching:
                self._is_fetching = True
                self._screen.load(self._fetch, "briefs")
        return self._known.get(key_of(line))

    def outdate(self) -> None:
        self._current.clear()

    async def _fetch(self) -> None:
        try:
            await asyncio.sleep(_PAUSE_S)
            while self._wanted:
                lines, self._wanted = self._wanted[:_AT_ONCE], self._wanted[_AT_ONCE:]
                self._current.update(lines)
                keys = list(map(key_of, lines))
                with suppress(ParsevalError):  # It is reported when the cell is opened.
                    found = await self._screen.live.ask(cells.briefs, self._pipeline, keys)
                    self._known |= found
                self._sheet.redraw()
        finally:
            self._is_fetching = False
