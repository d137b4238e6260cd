"""Reviewing: one key gives a verdict, and the next cell appears once that is on disk."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from parseval_tui.evaluation.listing import Shown
from parseval_tui.model import Action
from parseval_tui.scoreboard.cells import Cell, Part
from parseval_tui.tui.backend import cells
from parseval_tui.tui.backend.cells import key_of
from parseval_tui.tui.drawing.cell import is_long
from parseval_tui.tui.drawing.reply import reply_blocks, reply_sections
from parseval_tui.tui.drawing.text import value_text
from parseval_tui.tui.drawing.verdicts import is_fault
from parseval_tui.tui.screens.base import following
from parseval_tui.tui.screens.remarks import RemarksScreen
from parseval_tui.tui.screens.text import TextScreen
from parseval_tui.tui.widgets.prompt import Prompt

if TYPE_CHECKING:
    from parseval_tui.evaluation.verdicts import Recorded

_FILTERS: Sequence[Shown] = ("all", "wrong", "unreviewed", "reviewed", "right", "open", "failed")


class ReviewScreen(RemarksScreen):
    CONTEXT = "review"

    def hints(self) -> Sequence[tuple[str, str]]:
        if self.is_empty:
            return [("show", "filter"), ("back", "back"), ("search", "search"), ("undo", "undo")]
        # A page's blocks take the cursor, but not verdicts of their own.
        what = " part" if self.part else " all" if self.body.current else ""
        verdicts = [("accept", f"accept{what}"), ("reject", "reject"), ("flip", "flip")]
        if self.pane is self.preview:
            page = [("zoom_in", "zoom"), ("page_view", "text/image"), ("next_page", "page")]
            return [*verdicts[:2], *page, ("recentre", "recentre"), ("enlarge", "enlarge")]
        has_parts = self.pane is self.lines and self.cell and is_long(self.cell)
        return [
            *[*verdicts, ("next_cell", "skip"), ("undo", "undo")],
            *[("parts", "go in")] * bool(has_parts),
            *[("back", "back"), ("note", "note"), ("enlarge", "enlarge"), ("correct", "correct")],
            *[("category", "category"), ("zoom_in", "zoom"), ("show", "filter"), ("pin", "pin")],
            *[("search", "search"), ("page_view", "text/image"), ("raw_reply", "raw reply")],
            *[("open_page", "open"), ("next_pane", "pane")],
        ]

    async def verdict(self, cell: Cell, action: Action, part: Part | None) -> "Recorded":
        return await self.live.write(cells.judge, cell, action, part, **self.details())

    def after_the_last(self) -> None:
        self.console.tell(f"That was the last cell. {self.key_for('back')} goes back.")

    async def action_verdict(self, key: Action | Literal["flip"]) -> None:
        cell, part = self.cell, self.part
        if not self.is_seen() or cell is None:
            return
        flipped: Action = "accept" if is_fault((part or cell).verdict) else "reject"
        action = flipped if key == "flip" else key
        if await self.save(cell, self.verdict(cell, action, part)):
            await self._go_on(cell, action)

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
            try:
                reply = await self.live.ask(cells.raw_reply, self.queue.pipeline, id)
            finally:
                self._is_opening_reply = False
            text = "\n\n".join(text for _, _, text in reply_sections(reply))
            title = f"{self.queue.pipeline}: {id}"
            if self.is_active:
                self.live.send(cells.saw_judge, self.queue.pipeline, id)
                self.app.push_screen(TextScreen(title, partial(reply_blocks, reply), text))

        if line := self.lines.current:
            self._is_opening_reply = True
            self.load(partial(show, line.id), "reply")

    async def _go_on(self, cell: Cell, action: Action) -> None:
        """To the cell's next wrong part; with none left, to the next cell."""
        index, is_last = self.body.cursor, self.lines.cursor + 1 == len(self.lines.rows)
        if self.cell is not cell and (self.cell is None or key_of(self.cell) != key_of(cell)):
            self.run_worker(self.reread(*key_of(cell)))  # The mouse has moved on meanwhile.
        elif action == "clear":
            await self.reread(*key_of(cell))
        elif self.part and index is not None:
            await self.reread(*key_of(cell), action)
            if (fault := self.next_fault(index)) is not None:
                self.body.go_to(fault)
            elif not is_last:
                self.lines.move(1)
        elif is_last:
            await self.reread(*key_of(cell), action)
            self.after_the_last()
        else:
            self.known.forget(*key_of(cell))
            self.lines.move(1)
            self.run_worker(self.reread(*key_of(cell), action))
        self.attention.start_clock(self.console.now())
        self.look_anew()
