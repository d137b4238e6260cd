"""Reviewing: one key gives a verdict, and the next cell appears once that is on disk."""

from collections.abc import Awaitable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from rich.text import Text
from textual import events

from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.listing import Shown
from parseval_tui.model import Action
from parseval_tui.scoreboard.cells import Cell
from parseval_tui.tui.backend import cells
from parseval_tui.tui.backend.cells import Queue, key_of, line_of
from parseval_tui.tui.drawing.cell import is_long
from parseval_tui.tui.drawing.reply import reply_blocks, reply_sections
from parseval_tui.tui.drawing.text import joined, plain, value_text, wrapped
from parseval_tui.tui.drawing.verdicts import GIVEN, is_fault
from parseval_tui.tui.screens.base import following
from parseval_tui.tui.screens.cells import CellsScreen
from parseval_tui.tui.screens.text import TextScreen
from parseval_tui.tui.widgets.prompt import Prompt

if TYPE_CHECKING:
    from parseval_tui.evaluation.verdicts import Recorded

_FILTERS: Sequence[Shown] = ("all", "wrong", "unreviewed", "reviewed", "right", "open", "failed")
_SLOW_WRITE_S = 0.3


class ReviewScreen(CellsScreen):
    CONTEXT = "review"

    def __init__(self, queue: Queue) -> None:
        super().__init__(queue)
        self.alarm = ""
        """Why the last verdict key saved nothing. It stays until one does, or until Escape."""
        self._alarmed_at = 0.0
        self._unseen = 0
        self._is_slow = False

    def hints(self) -> Sequence[tuple[str, str]]:
        what = "" if self.part is None else " part"
        verdicts = [("accept", f"accept{what}"), ("reject", "reject"), ("flip", "flip")]
        if self.pane is self.preview:
            page = [("zoom_in", "zoom"), ("page_view", "text/image"), ("next_page", "page")]
            return [*verdicts[:2], *page, ("recentre", "recentre"), ("enlarge", "enlarge")]
        has_parts = self.pane is self.lines and self.cell and is_long(self.cell)
        return [
            *[*verdicts, ("next_cell", "skip"), ("undo", "undo")],
            *[("parts", "go in")] * bool(has_parts),
            *[("back", "back"), ("enlarge", "enlarge"), ("zoom_in", "zoom"), ("show", "filter")],
            *[("search", "search"), ("page_view", "text/image"), ("raw_reply", "raw reply")],
            *[("open_page", "open"), ("next_pane", "pane")],
        ]

    def top(self, width: int) -> list[Text]:
        lines = super().top(width)
        if self.alarm:
            lead = joined((" NOT SAVED ", "no-ship"), " ")
            lines += wrapped(plain(self.alarm, "bad"), width, lead)[:4]
        if self._is_slow:
            lines.append(plain(" Saving the verdict… Keys wait until it is on disk.", "doubt"))
        return lines

    def take_key(self, key: events.Key) -> bool:
        """A key typed ahead must not take the alarm away before it has been seen."""
        action = self.console.bound_to(key)
        is_leaving = action is not None and action.id in ("back", "quit")
        is_early = bool(self.alarm) and key.time < self._alarmed_at
        return super().take_key(key) or (is_leaving and is_early)

    def opened(self, cell: Cell) -> None:
        if cell.type == "judge":
            self.live.send(cells.saw_judge, self.queue.pipeline, cell.id)

    def details(self) -> dict[str, Any]:
        """What is recorded with a verdict besides its action."""
        return {"seconds": self.attention.seconds(self.console.pressed_at)}

    async def action_verdict(self, key: Action | Literal["flip"]) -> None:
        cell, part = self.cell, self.part
        if self.is_empty:
            return
        if cell is None or not self.attention.was_seen_by(self.console.pressed_at):
            self._unseen += 1
            keys = "A verdict key" if self._unseen == 1 else f"{self._unseen} verdict keys"
            self._raise_alarm(f"{keys} came before this cell was on the screen.")
            return
        flipped: Action = "accept" if is_fault((part or cell).verdict) else "reject"
        action = flipped if key == "flip" else key
        write = self.live.write(cells.judge, cell, action, part, **self.details())
        if recorded := await self._saved(write):
            self.console.undoable.append((recorded, key_of(cell)))
            await self._go_on(cell, action)

    async def action_undo(self) -> None:
        if not self.console.undoable:
            self.console.tell("There is nothing to undo.")
            return
        recorded, key = self.console.undoable[-1]
        if not await self._saved(self.live.write(cells.undo, recorded)):
            return
        self.console.undoable.pop()
        places = (n for n, line in enumerate(self.lines.rows) if key_of(line) == key)
        await self._reread(*key)
        if (place := next(places, None)) is None:
            self.console.tell(f"Undone: {GIVEN[recorded.verdict.action]} {' '.join(key)}.")
        else:
            self.lines.go_to(place)
        self.look_anew()

    def action_show(self) -> None:
        self.set_queue(replace(self.queue, show=following(_FILTERS, self.queue.show)))

    def action_search(self) -> None:
        def search(text: str) -> None:
            self.set_queue(replace(self.queue, search=text))

        self.open_prompt(Prompt("search:", self.queue.search, changed=search))

    def action_copy(self) -> None:
        if cell := self.cell:
            values = self.part or cell
            gold, output = value_text(values.gold), value_text(values.output)
            self.app.copy_to_clipboard(f"{cell.id} {values.field}\ngold: {gold}\noutput: {output}")
            self.console.tell("Copied.")

    def action_raw_reply(self) -> None:
        async def show(id: str) -> None:
            reply = await self.live.ask(cells.raw_reply, self.queue.pipeline, id)
            text = "\n\n".join(text for _, _, text in reply_sections(reply))
            title = f"{self.queue.pipeline}: {id}"
            if self.is_active:
                self.live.send(cells.saw_judge, self.queue.pipeline, id)
                self.app.push_screen(TextScreen(title, partial(reply_blocks, reply), text))

        if line := self.lines.current:
            self.load(partial(show, line.id), "reply")

    async def action_back(self) -> None:
        if self.alarm:
            self._unseen = 0
            self._raise_alarm("")
        else:
            await super().action_back()

    async def _saved(self, write: Awaitable["Recorded"]) -> "Recorded | None":
        slow = self.set_timer(_SLOW_WRITE_S, self._say_slow)
        try:
            recorded = await write
        except ParsevalError as error:
            self.console.drop_typed_keys()
            self._is_slow = False
            self._raise_alarm(str(error))
            return None
        finally:
            slow.stop()
        if self.alarm or self._is_slow:
            self.alarm, self._unseen, self._is_slow = "", 0, False
            self.redraw()
        return recorded

    async def _go_on(self, cell: Cell, action: Action) -> None:
        """To the cell's next wrong part; with none left, to the next cell."""
        index, is_last = self.body.cursor, self.lines.cursor + 1 == len(self.lines.rows)
        if self.cell is not cell and (self.cell is None or key_of(self.cell) != key_of(cell)):
            self.run_worker(self._reread(*key_of(cell)))  # The mouse has moved on meanwhile.
        elif action == "clear":
            await self._reread(*key_of(cell))
        elif self.part and index is not None:
            await self._reread(*key_of(cell), action)
            if (fault := self.next_fault(index)) is not None:
                self.body.go_to(fault)
            elif not is_last:
                self.lines.move(1)
        elif is_last:
            await self._reread(*key_of(cell), action)
            self.console.tell(f"That was the last cell. {self.key_for('back')} goes back.")
        else:
            self._forget(*key_of(cell))
            self.lines.move(1)
            self.run_worker(self._reread(*key_of(cell), action))
        self.attention.start_clock(self.console.now())
        self.look_anew()

    def _forget(self, id: str, field: str) -> None:
        for key in [key for key in self.known if key[0] == id and _related(key[1], field)]:
            del self.known[key]

    async def _reread(self, id: str, field: str, action: Action | None = None) -> None:
        """A verdict on a table shows in its columns too, and the other way round."""
        self._forget(id, field)
        names = [
            row.field for row in self.lines.rows if row.id == id and _related(row.field, field)
        ]
        try:
            found = await self.live.ask(cells.read_cells, self.queue.pipeline, id, names or [field])
        except ParsevalError as error:
            self.console.tell(f"The verdict is saved, but its cell cannot be read: {error}")
            return
        fresh = {key_of(cell): cell for cell in found}
        self.known |= fresh
        rows = self.lines.rows
        self.lines.show(
            [line_of(c) if r.id == id and (c := fresh.get(key_of(r))) else r for r in rows]
        )
        if self.cell and (cell := fresh.get(key_of(self.cell))):
            self.show_cell(cell)
        judged = self.part or fresh.get((id, field))
        if action == "accept" and judged and judged.human == "reject":
            self.console.tell(f"Saved, but a reject also stands on {id} {field}, and reject wins.")

    def _raise_alarm(self, message: str) -> None:
        self.alarm, self._alarmed_at = message, self.console.now()
        if message:
            self.app.bell()
        self.redraw()

    def _say_slow(self) -> None:
        self._is_slow = True
        self.redraw()


def _related(field: str, other: str) -> bool:
    return f"{field}.".startswith(f"{other}.") or other.startswith(f"{field}.")
