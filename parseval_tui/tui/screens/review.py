"""Reviewing: one key gives a verdict, and the next cell appears once that is on disk."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Literal

from rich.text import Text
from textual.widget import Widget

from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.listing import Shown
from parseval_tui.model import Action
from parseval_tui.pages.target import Target
from parseval_tui.project import Project
from parseval_tui.review.verdicts.parts import all_parts
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.tasks.cells import Cell, CellLine, Part
from parseval_tui.tasks.task import is_judges
from parseval_tui.tui.backend import cells, remarks
from parseval_tui.tui.backend.cells import CellKey, CellQueue, Listing, key_of, line_of
from parseval_tui.tui.drawing.cell import (
    cell_blocks,
    is_long,
    is_wordy,
    opening_target,
    reply_blocks,
    reply_sections,
)
from parseval_tui.tui.drawing.text import (
    TextBlock,
    joined,
    plain,
    rule,
    shortened,
    value_text,
    widest,
    wrapped,
)
from parseval_tui.tui.drawing.verdicts import GIVEN, brief_line, is_fault, queue_line, verdict_words
from parseval_tui.tui.keymap import GROUPS, KeyAction
from parseval_tui.tui.screens.assertions import AssertionsScreen
from parseval_tui.tui.screens.base import following
from parseval_tui.tui.screens.briefs import Briefs
from parseval_tui.tui.screens.remarks import Remarks
from parseval_tui.tui.screens.saving import SavingScreen
from parseval_tui.tui.screens.text import TextScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.prompt import Prompt
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.wording import plural

_AHEAD = 2
_LEAST_BRIEF = 32
_MOST_KNOWN = 64
_MANY_ROWS = 200
_REJECT_WINS = "Saved, but a reject also stands on {} {}, and reject wins."
_FILTERS: Sequence[Shown] = ("all", "wrong", "unreviewed", "reviewed", "right", "open", "failed")


class KnownCells:
    """Those that have been read in full, so that the next one appears at once."""

    def __init__(self) -> None:
        self._current: dict[CellKey, Cell] = {}
        self._outdated: dict[CellKey, Cell] = {}

    def current(self, key: CellKey) -> Cell | None:
        return self._current.get(key)

    def outdated(self, key: CellKey) -> Cell | None:
        """As it was before the last change from outside: to show while it is read again."""
        return self._outdated.get(key)

    def keep(self, cells: Mapping[CellKey, Cell]) -> None:
        self._current |= cells
        for key in list(self._current)[:-_MOST_KNOWN]:
            del self._current[key]

    def outdate(self) -> None:
        self._outdated, self._current = self._current or self._outdated, {}

    def forget(self, id: str, field: str) -> None:
        """Every cell that a verdict on this one shows in."""
        for known in (self._current, self._outdated):
            for key in [key for key in known if key[0] == id and _are_related(key[1], field)]:
                del known[key]


class ReviewScreen(SavingScreen):
    """A subclass may hide or add things through `blocks`, `cell_header`, `line` and `top`,
    and take its cells from elsewhere through `listing` and `read`."""

    CONTEXT = "review"

    def __init__(self, queue: CellQueue) -> None:
        super().__init__()
        self.queue = queue
        self.cell: Cell | None = None
        self.remarks = Remarks(self, self.saver, lambda cell: self._reread(*key_of(cell)))
        self.lines: RowList[CellLine] = RowList(
            self.line, key_of, self.queue_header, self._open, id="queue", painted=self.painted
        )
        self.body = Blocks(self.cell_header, self._follow_cursor, id="cell")
        self.values = self.lines, self.body
        self.panes = [*self.values, self.preview]
        self.known = KnownCells()
        self._briefs = Briefs(self, self.lines, queue.pipeline)
        self._seen: set[str] = set()
        self._left_out = self._hidden = self._ids_width = self._names_width = 0
        self._listed: tuple[CellQueue, int] | None = None
        self._shown_queue: CellQueue | None = None
        self._is_listing = self._is_reading = self._is_opening_reply = False
        self._subject: object = None

    @property
    def part(self) -> Part | None:
        """The part under the cursor, if the cursor is in the cell."""
        block = self.body.current
        return block.part if block else None

    @property
    def lists_nothing(self) -> bool:
        return self._listed is not None and not (self._is_listing or self.lines.rows)

    def hints(self) -> Sequence[tuple[str, str]]:
        if self.lists_nothing:
            return [("show", "filter"), ("back", "back"), ("search", "search"), ("undo", "undo")]
        # A page's blocks take the cursor, but not verdicts of their own.
        what = " part" if self.part else " all" if self.body.current else ""
        verdicts = [("accept", f"accept{what}"), ("reject", "reject"), ("flip", "flip")]
        if self.pane is self.preview:
            page = [("zoom_in", "zoom"), ("page_view", "text/image"), ("next_page", "page")]
            return [*verdicts[:2], *page, ("recentre", "recentre"), ("enlarge", "enlarge")]
        has_parts = self.pane is self.lines and self.cell and is_long(self.cell)
        if self.cell and self.cell.type in ("page", "judge"):
            verdicts[2] = "assert", "assert"
        return [
            *[*verdicts, ("next_cell", "skip"), ("undo", "undo")],
            ("parts", "go in" if has_parts else ""),
            *[("back", "back"), ("correct", "fix gold"), ("note", "note"), ("enlarge", "enlarge")],
            *[("category", "category"), ("zoom_in", "zoom"), ("show", "filter"), ("pin", "pin")],
            *[("search", "search"), ("page_view", "text/image"), ("raw_reply", "raw reply")],
            *[("open_page", "open"), ("next_pane", "pane")],
        ]

    async def listing(self, kept: Sequence[CellKey]) -> Listing:
        return await self.live.ask(cells.list_cells, self.queue, kept)

    async def read(self, key: CellKey) -> Cell:
        question = remarks.read_with_remarks
        cell, self.remarks.said[key] = await self.live.ask(question, self.queue.pipeline, key)
        return cell

    async def verdict(self, cell: Cell, action: Action, part: Part | None) -> Recorded:
        sent = replace(cell, parts=())  # They may be many, and a verdict needs only its own.
        judge: Callable[..., Recorded] = Project.judge
        return await self.live.write(judge, sent, action, part, **self.saver.details())

    def listed_anew(self) -> None:
        """Called when another queue has been listed, before its first cell is opened."""

    def after_the_last(self) -> None:
        self.console.tell(f"That was the last cell. {self.key_for('back')} goes back.")

    def blocks(self, cell: Cell, width: int) -> Iterable[TextBlock]:
        """Under a long cell, remarks would be out of sight."""
        values, said = cell_blocks(cell, width), self.remarks.blocks(cell, width)
        return chain(said, values) if is_long(cell) else chain(values, said)

    def opened(self, cell: Cell) -> None:
        """Called when another cell comes onto the screen."""
        if cell.type == "judge":
            self.live.send(cells.saw_judge, self.queue.pipeline, cell.id)

    def painted(self, line: CellLine) -> None:
        """A tick in the list tells the judge's verdict as well as words do."""
        if is_judges(line.field) and line.id not in self._seen:
            self._seen.add(line.id)
            self.live.send(cells.saw_judge, self.queue.pipeline, line.id)

    def why_empty(self) -> str:
        filters = f"{key} changes the filter, " if (key := self.key_for("show")) else ""
        return f"No cell matches. {filters}{self.key_for('back')} goes back."

    def top(self, width: int) -> list[Text]:
        lines = super().top(width)
        if self._hidden:
            hidden = f" Left out until you have labelled them blind: {plural(self._hidden, 'page')}"
            lines.append(plain(hidden, "muted"))
        return [*lines, *self.saver.alarm_lines(width)]

    def line(self, line: CellLine, width: int) -> Text:
        with_field = len(self.queue.fields) != 1
        names = min(self._names_width + len(" ✗  accepted"), width * 2 // 5)
        if width - names < _LEAST_BRIEF:
            return queue_line(line, width, with_field=with_field)
        brief = self._briefs.of(line)
        left = queue_line(line, names, with_field=with_field, ids=self._ids_width)
        return joined(left, " ", brief_line(brief, width - names - 1) if brief else "")

    def cell_header(self, width: int) -> list[Text]:
        if (line := self.lines.current) is None:
            return list(self.queue_header(width))
        note = verdict_words(self.cell) if self.cell else Text()
        place = "" if self.lines.region else f"{self._narrowing()} {self._place()} ".lstrip()
        room = width - note.cell_len - len(place) - 8
        field = shortened(line.field, max(room // 2, room - len(line.id)))
        id = shortened(line.id, room - len(field))
        return [
            rule(joined((place, "muted"), (id, "heading"), " ", (field, "strong")), width, note)
        ]

    def is_ready_for(self, action: KeyAction) -> bool:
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

    def set_queue(self, queue: CellQueue) -> None:
        self.queue = queue
        self.redraw()

    def redraw(self) -> None:
        if self.is_attached:  # A note may still be on its way when the screen is left.
            super().redraw()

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
        if cell and len((said := self.remarks.on(cell)).remarks) + said.is_pinned > 1:
            self.add_class("-remarked")  # It stays, so that the panes do not jump.
        before, self.cell = self.cell, cell
        is_same = bool(before and cell and _identity(before) == _identity(cell))
        drawing = partial(self.blocks, cell) if cell else lambda _: ()
        seek = bool(cell and cell.type in ("page", "judge") and not cell.detail)
        self.body.show(drawing, keep_place=is_same, seek=seek)
        if cell and not is_same:
            self.saver.start_clock()
            # Once needed, the room stays: the panes should not jump from cell to cell.
            if is_long(cell) or is_wordy(cell):
                self.add_class("-long" if is_long(cell) else "-wordy")
            self.set_class(cell.file is None, "-pageless")
            self.opened(cell)
            if self.pane is self.body or (self.pane is self.preview and cell.file is None):
                self.activate(self.lines)
        self.set_class(self._listed is not None and not self.lines.rows, "-empty")
        self._follow_cursor()

    async def action_verdict(self, key: Action | Literal["flip"]) -> None:
        if (cell := self._cell_in_view()) is None:
            return
        flipped: Action = "accept" if is_fault((self.part or cell).verdict) else "reject"
        action = flipped if key == "flip" else key
        if await self.saver.save(cell, self.verdict(cell, action, self.part)):
            await self._go_on(cell, action)

    async def action_remark(self, kind: Action | Literal["category"]) -> None:
        await self.remarks.give(kind, self._cell_in_view(), self.part)

    async def action_undo(self) -> None:
        if (undone := await self.saver.undo()) is None:
            return
        recorded, key = undone
        await self._reread(*key)
        places = (n for n, line in enumerate(self.lines.rows) if key_of(line) == key)
        if (place := next(places, None)) is None:
            self.console.tell(f"Undone: {GIVEN[recorded.verdict.action]} {' '.join(key)}.")
        else:
            self.lines.go_to(place)
        self.saver.look_anew(self.cell)

    def action_assert(self) -> None:
        if (cell := self.cell) is None:
            return
        if cell.type not in ("page", "judge"):
            self.console.tell(f"Assertions are about pages. {self.key_for('pin')} pins this cell.")
            return
        place = self.body.current.target if self.body.current else self._opening(cell)
        near = (place.gold or place.output or "") if place else ""
        self.app.push_screen(AssertionsScreen(cell, self.queue.pipeline, near))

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

    def action_step(self, step: int) -> None:
        self.lines.move(step)

    def action_parts(self) -> None:
        self.activate(self.body)

    def action_enlarge(self) -> None:
        """From the cell pane the cell comes first; from the others, the page."""
        self.enlarge(cell_first=self.pane is self.body)

    async def leave(self) -> None:
        if self.queue.search:
            self.set_queue(replace(self.queue, search=""))
        else:
            await super().leave()

    def _cell_in_view(self) -> Cell | None:
        """When the key being answered was pressed."""
        return self.cell if not self.lists_nothing and self.saver.is_seen(self.cell) else None

    async def _go_on(self, cell: Cell, action: Action) -> None:
        """To the cell's next wrong part; with none left, to the next cell."""
        index, is_last = self.body.cursor, self.lines.cursor + 1 == len(self.lines.rows)
        if self.cell is not cell and (self.cell is None or key_of(self.cell) != key_of(cell)):
            self.run_worker(self._reread(*key_of(cell)))  # The mouse has moved on meanwhile.
        elif action == "clear":
            await self._reread(*key_of(cell))
        elif self.part and index is not None:
            if len(cell.parts) <= _MANY_ROWS:
                await self._reread(*key_of(cell), action)
            elif self.part.parts and self.part.status == "matched":  # It settles faults inside.
                await self._reread_row(cell, self.part, action)
            else:
                self.run_worker(self._reread_row(cell, self.part, action))
            if (fault := self.next_fault(index)) is not None:
                self.body.go_to(fault)
            elif not is_last:
                self.lines.move(1)
        elif is_last:
            await self._reread(*key_of(cell), action)
            self.after_the_last()
        else:
            self.known.forget(*key_of(cell))
            self.lines.move(1)
            self.run_worker(self._reread(*key_of(cell), action))
        self.saver.start_clock()
        self.saver.look_anew(self.cell)

    async def _reread(self, id: str, field: str, action: Action | None = None) -> None:
        self.known.forget(id, field)
        listed = (key_of(row) for row in self.lines.rows if row.id == id)
        try:
            fresh = {key: await self.read(key) for key in [*listed] if _are_related(key[1], field)}
        except ParsevalError as error:
            self.console.tell(f"The verdict is saved, but its cell cannot be read: {error}")
            return
        self.known.keep(fresh)
        rows = self.lines.rows
        self.lines.show(
            [line_of(c) if r.id == id and (c := fresh.get(key_of(r))) else r for r in rows]
        )
        if self.cell and (cell := fresh.get(key_of(self.cell))):
            self.show_cell(cell)
        judged = self.part or fresh.get((id, field))
        if action == "accept" and judged and judged.human == "reject":
            self.console.tell(_REJECT_WINS.format(id, field))

    async def _reread_row(self, cell: Cell, part: Part, action: Action) -> None:
        """Of a table that is too long to read whole after each verdict."""
        key = key_of(cell)
        try:
            new = await self.live.ask(remarks.read_row, self.queue.pipeline, key, part.address)
        except ParsevalError:
            new = None
        if not (new and self.cell and _identity(new) == _identity(self.cell)):
            await self._reread(*key, action)
            return
        rows = {row.address: row for row in new.parts}
        parts = tuple(rows.get(row.address, row) for row in self.cell.parts)
        new = replace(new, parts=parts, reason=self.cell.reason)
        self.known.forget(*key)
        self.known.keep({key: new})
        self.lines.show([line_of(new) if key_of(r) == key else r for r in self.lines.rows])
        self.show_cell(new)
        judged = (p for p in all_parts(list(rows.values())) if p.content == part.content)
        if action == "accept" and any(each.human == "reject" for each in judged):
            self.console.tell(_REJECT_WINS.format(*key))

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
                self._briefs.outdate()
                self._ids_width = max((len(line.id) for line in listing.lines), default=0)
                fields = {line.field for line in listing.lines if len(self.queue.fields) != 1}
                self._names_width = self._ids_width + widest(fields)
                if self._seen:  # The same ticks may be about other outputs now.
                    self._seen.clear()
                    self.lines.refresh()
                if listing.lines and is_judges(listing.lines[0].field):
                    self.add_class("-long")  # Before a list that has no room is drawn, and seen.
                self.lines.show(listing.lines, from_top=not is_same)
                self._shown_queue = wanted[0]
                if not is_same:
                    self.listed_anew()
                self._open()
                self.redraw()
        finally:
            self._is_listing = False
        self.key_bar.redraw()  # An empty list has other keys.

    def _open(self) -> None:
        line = self.lines.current
        if line is None:
            self.show_cell(None)
            self.body.show(lambda width: [TextBlock(wrapped(self.why_empty(), width))])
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
            self.saver.look_anew(self.cell)
        self.key_bar.redraw()

    def queue_header(self, width: int) -> Sequence[Text]:
        title = joined((self._narrowing(), "accent"), (self.queue.title, "heading"), gap=" ")
        return [rule(title, width, self._place())]

    def _narrowing(self) -> str:
        show, search = "" if self.queue.show == "all" else self.queue.show, self.queue.search
        return f"{show} “{search}”".lstrip() if search else show

    def _place(self) -> str:
        return self.lines.place + (f" (+{self._left_out:,})" if self._left_out else "")


def _identity(cell: Cell) -> object:
    return cell.id, cell.field, cell.content, cell.document


def _error_blocks(error: ParsevalError, width: int) -> list[TextBlock]:
    return [TextBlock(wrapped(plain(str(error), "bad"), width, plain("✗ ", "bad")))]


def _are_related(field: str, other: str) -> bool:
    """A verdict on a table shows in its columns too, and the other way round."""
    return f"{field}.".startswith(f"{other}.") or other.startswith(f"{field}.")
