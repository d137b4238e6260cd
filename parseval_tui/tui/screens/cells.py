"""A queue of cells, each beside its page. `review.py` adds the verdicts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual import events
from textual.widget import Widget

from parseval_tui.errors import ParsevalError
from parseval_tui.pages.target import Target
from parseval_tui.reports.wording import plural
from parseval_tui.scoreboard.cells import Cell, CellLine, Part
from parseval_tui.scoreboard.rubric import IS_ACCURATE
from parseval_tui.tui.attention import Attention
from parseval_tui.tui.backend import cells
from parseval_tui.tui.backend.cells import Key, Listing, Queue, key_of
from parseval_tui.tui.drawing.banner import brief_banner
from parseval_tui.tui.drawing.block import Block
from parseval_tui.tui.drawing.cell import cell_blocks, is_long, is_wordy, opening_target
from parseval_tui.tui.drawing.text import joined, plain, rule, shortened, wrapped
from parseval_tui.tui.drawing.verdicts import is_fault, queue_line, verdict_words
from parseval_tui.tui.keymap import GROUPS, Action
from parseval_tui.tui.known_cells import KnownCells
from parseval_tui.tui.screens.page import PageScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.rows import Rows

_AHEAD = 2


class CellsScreen(PageScreen):
    """A subclass may hide or add things through `blocks`, `cell_header`, `line` and `top`,
    and take its cells from elsewhere through `listing` and `read`."""

    def __init__(self, queue: Queue) -> None:
        super().__init__()
        self.queue = queue
        self.cell: Cell | None = None
        """The one on the screen."""
        self.attention = Attention()
        self.lines: Rows[CellLine] = Rows(
            self.line, key_of, self._queue_header, self._open, id="queue", painted=self.painted
        )
        self.body = Blocks(self.cell_header, self._follow_cursor, id="cell")
        self.values = self.lines, self.body
        self.panes = [*self.values, self.preview]
        self.known = KnownCells()
        self._seen: set[str] = set()
        self._left_out = self._hidden = 0
        self._listed: tuple[Queue, int] | None = None
        self._shown_queue: Queue | None = None
        self._is_listing = self._is_reading = self._is_opening_reply = False
        self._subject: object = None

    @property
    def part(self) -> Part | None:
        """The part under the cursor, if the cursor is in the cell."""
        block = self.body.current
        return block.part if block else None

    @property
    def is_empty(self) -> bool:
        return self._listed is not None and not (self._is_listing or self.lines.rows)

    async def listing(self, kept: Sequence[Key]) -> Listing:
        return await self.live.ask(cells.list_cells, self.queue, kept)

    async def read(self, key: Key) -> Cell:
        return await self.live.ask(cells.read_cell, self.queue.pipeline, key)

    def blocks(self, cell: Cell, width: int) -> Iterable[Block]:
        return cell_blocks(cell, width)

    def opened(self, cell: Cell) -> None:
        """Called when another cell comes onto the screen."""
        if cell.type == "judge":
            self.live.send(cells.saw_judge, self.queue.pipeline, cell.id)

    def painted(self, line: CellLine) -> None:
        """A tick in the list tells the judge's verdict as well as words do."""
        if line.field == IS_ACCURATE and line.id not in self._seen:
            self._seen.add(line.id)
            self.live.send(cells.saw_judge, self.queue.pipeline, line.id)

    def why_empty(self) -> str:
        filters = f"{key} changes the filter, " if (key := self.key_for("show")) else ""
        return f"No cell matches. {filters}{self.key_for('back')} goes back."

    def top(self, width: int) -> list[Text]:
        lines = brief_banner(self.live, width)
        if self._hidden:
            hidden = f" Left out until you have labelled them blind: {plural(self._hidden, 'page')}"
            lines.append(plain(hidden, "muted"))
        return lines

    def line(self, line: CellLine, width: int) -> Text:
        return queue_line(line, width, with_field=len(self.queue.fields) != 1)

    def cell_header(self, width: int) -> list[Text]:
        if (line := self.lines.current) is None:
            return list(self._queue_header(width))
        note = verdict_words(self.cell) if self.cell else Text()
        place = "" if self.lines.region else f"{self._narrowing()} {self._place()} ".lstrip()
        room = width - note.cell_len - len(place) - 8
        field = shortened(line.field, max(room // 2, room - len(line.id)))
        id = shortened(line.id, room - len(field))
        return [
            rule(joined((place, "muted"), (id, "heading"), " ", (field, "strong")), width, note)
        ]

    def is_ready_for(self, action: Action) -> bool:
        if self._is_opening_reply or action.is_everywhere:
            return not self._is_opening_reply
        if self._is_listing and self._shown_queue != self.queue:
            return False
        is_move = action in GROUPS["Moving"] or action.id in ("next_cell", "previous_cell")
        return is_move or self.cell is not None or not self._is_reading

    def update(self) -> None:
        if not self._is_listing and self._listed != (self.queue, self.live.revision):
            self._is_listing = True
            self.load(self._list, "list")

    def set_queue(self, queue: Queue) -> None:
        self.queue = queue
        self.redraw()

    def take_key(self, key: events.Key) -> bool:
        self.attention.seconds(key.time)
        return super().take_key(key)

    def activate(self, pane: Widget) -> None:
        if pane is self.lines:
            self.body.go_to(None)
        elif pane is self.body and self.body.cursor is None and self.cell:
            self.body.go_to(self.next_fault(-1) or 0)
        super().activate(pane)

    def next_fault(self, after: int) -> int | None:
        """The next part that is wrong in itself and that nobody has ruled on."""
        index = after + 1
        while (block := self.body.stop(index)) and (part := block.part):
            is_inside = part.parts and part.status == "matched"
            if is_fault(part.verdict) and not part.human and not is_inside:
                return index
            index += 1
        return None

    def show_cell(self, cell: Cell | None) -> None:
        before, self.cell = self.cell, cell
        is_same = bool(before and cell and _identity(before) == _identity(cell))
        self.body.show(partial(self.blocks, cell) if cell else lambda _: (), keep_place=is_same)
        if cell and not is_same:
            self.attention.start_clock(self.console.now())
            # Once needed, the room stays: the panes should not jump from cell to cell.
            if is_long(cell) or is_wordy(cell):
                self.add_class("-long" if is_long(cell) else "-wordy")
            self.set_class(cell.file is None, "-pageless")
            self.opened(cell)
            if self.pane is self.body or (self.pane is self.preview and cell.file is None):
                self.activate(self.lines)
        self.set_class(self._listed is not None and not self.lines.rows, "-empty")
        self._follow_cursor()

    def look_anew(self) -> None:
        """Keys pressed before the next paint are not about what it will show."""
        subject = object()
        self.attention.turn_to(subject)
        if self.cell:
            self.call_after_refresh(lambda: self.attention.drawn(subject, self.console.now()))

    def on_screen_resume(self) -> None:
        self.live.is_reviewing = True
        self.look_anew()

    def on_unmount(self) -> None:
        self.live.is_reviewing = False

    def action_step(self, step: int) -> None:
        self.lines.move(step)

    def action_parts(self) -> None:
        self.activate(self.body)

    def action_enlarge(self) -> None:
        """From the cell pane the cell comes first; from the others, the page."""
        order = ["-only-page", "-only-cell"][:: -1 if self.pane is self.body else 1]
        order = ["-only-cell"] if self.has_class("-pageless") else order
        now = next((n for n, name in enumerate(order) if self.has_class(name)), -1)
        for n, name in enumerate(order):
            self.set_class(n == now + 1, name)

    async def action_back(self) -> None:
        if self.has_class("-only-page") or self.has_class("-only-cell"):
            self.remove_class("-only-page", "-only-cell")
        elif self.pane is not self.lines:
            self.activate(self.lines)
        elif self.queue.search:
            self.set_queue(replace(self.queue, search=""))
        else:
            await super().action_back()

    async def _list(self) -> None:
        """While the queue is the same, its cells keep their places and new ones join the end."""
        try:
            while (wanted := (self.queue, self.live.revision)) != self._listed:
                is_same = self._listed is not None and self._listed[0] == self.queue
                kept = [key_of(line) for line in self.lines.rows] if is_same else []
                self._listed = wanted
                listing = await self.listing(kept)
                self._left_out, self._hidden = listing.left_out, listing.hidden
                self.known.outdate()
                if self._seen:  # The same ticks may be about other outputs now.
                    self._seen.clear()
                    self.lines.refresh()
                if listing.lines and listing.lines[0].field == IS_ACCURATE:
                    self.add_class("-long")  # Before a list that has no room is drawn, and seen.
                self.lines.show(listing.lines, from_top=not is_same)
                self._shown_queue = wanted[0]
                self._open()
                self.redraw()
        finally:
            self._is_listing = False
        self.key_bar.redraw()  # An empty list has other keys.

    def _open(self) -> None:
        line = self.lines.current
        if line is None:
            self.show_cell(None)
            self.body.show(lambda width: [Block(wrapped(self.why_empty(), width))])
        elif cell := self.known.current(key_of(line)):
            self.show_cell(cell)
        elif self.cell is None or key_of(self.cell) != key_of(line):
            self.show_cell(self.known.outdated(key_of(line)))
        self._is_reading = line is not None
        self.load(self._fetch, "cell")

    async def _fetch(self) -> None:
        """The cell under the cursor, and the next few with their pages."""
        at = self.lines.cursor
        for n, key in enumerate(map(key_of, self.lines.rows[at : at + 1 + _AHEAD])):
            if (cell := self.known.current(key)) is None:
                try:
                    cell = await self.read(key)
                except ParsevalError as error:
                    if n == 0:
                        self._is_reading = False
                        self.show_cell(None)
                        self.body.show(partial(_error_blocks, error))
                    continue
                self.known.keep({key: cell})
                if n == 0:
                    self.show_cell(cell)
            if n > 0:
                self.preview.prefetch(self._opening(cell))

    def _opening(self, cell: Cell) -> Target:
        return opening_target(cell, self.blocks(cell, 80))

    def _follow_cursor(self) -> None:
        cell, block, part = self.cell, self.body.current, self.part
        self.preview.show(block.target if block else self._opening(cell) if cell else None)
        subject = cell and (_identity(cell), part and (part.field, part.address))
        if subject != self._subject:
            self._subject = subject
            self.remove_class("-only-page")  # Or its values would go unseen.
            self.look_anew()
        self.key_bar.redraw()

    def _queue_header(self, width: int) -> Sequence[Text]:
        title = joined((self._narrowing(), "accent"), (self.queue.title, "heading"), gap=" ")
        return [rule(title, width, self._place())]

    def _narrowing(self) -> str:
        show, search = self.queue.show, self.queue.search
        return " ".join(filter(None, [show * (show != "all"), search and f"“{search}”"]))

    def _place(self) -> str:
        count, more = len(self.lines.rows), f" (+{self._left_out:,})" * bool(self._left_out)
        return f"{self.lines.cursor + 1:,}/{count:,}{more}" if count else ""


def _identity(cell: Cell) -> object:
    return cell.id, cell.field, cell.content, cell.document


def _error_blocks(error: ParsevalError, width: int) -> list[Block]:
    return [Block(wrapped(plain(str(error), "bad"), width, plain("✗ ", "bad")))]
