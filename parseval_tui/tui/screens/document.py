"""Reviewing one item at a time: all of its fields beside its page."""

from collections.abc import Sequence
from dataclasses import replace

from rich.text import Text

from parseval_tui.tasks.cells import Cell, CellLine
from parseval_tui.tui.backend import items
from parseval_tui.tui.backend.cells import CellKey, CellQueue, Listing, key_of, line_of
from parseval_tui.tui.drawing.cell import is_long
from parseval_tui.tui.drawing.document import field_line, summary
from parseval_tui.tui.drawing.text import joined, plain, rule, score, widest
from parseval_tui.tui.drawing.verdicts import given, is_fault, symbol, verdict_words
from parseval_tui.tui.screens.review import ReviewScreen


class DocumentScreen(ReviewScreen):
    """Its queue is the cells of one item, and has that item's id as its title."""

    CONTEXT = "document"

    def __init__(self, pipeline: str, ids: Sequence[str], at: int) -> None:
        super().__init__(CellQueue(ids[at], pipeline))
        self.add_class("-document")
        self._ids, self._at = ids, at
        self._cells: dict[str, Cell] = {}
        self._names = 0

    def hints(self) -> Sequence[tuple[str, str]]:
        if self.lists_nothing:
            return [("next_item", "next item"), ("back", "back")]
        swapped = {"next_cell": ("next_item", "next item")}
        return [swapped.get(id, (id, word)) for id, word in super().hints()]

    async def listing(self, kept: Sequence[CellKey]) -> Listing:
        cells = await self.live.ask(items.item_cells, self.queue.pipeline, self.queue.title)
        self._cells = {cell.field: cell for cell in cells}
        self._names = widest(self._cells)
        return Listing([line_of(cell) for cell in cells], 0)

    def listed_anew(self) -> None:
        faults = (n for n, line in enumerate(self.lines.rows) if is_fault(line.verdict))
        self.lines.cursor = next(faults, 0)

    def opened(self, cell: Cell) -> None:
        """A table takes room from the page only while the cursor is on it."""
        self.remove_class("-long", "-wordy")
        self.set_class(is_long(cell), "-table")

    def after_the_last(self) -> None:
        self.console.tell(
            f"That was the last field. {self.key_for('next_item')} opens the next item."
        )

    def why_empty(self) -> str:
        return "This item has no field with a value."

    def line(self, line: CellLine, width: int) -> Text:
        cell = self._cells.get(line.field)
        if cell is None or key_of(cell) != key_of(line):
            return Text()
        value = score(line.score) if cell.type == "page" else summary(cell.output)
        note = given(line)
        return field_line(symbol(line.verdict), line.field, self._names, value, width, note)

    def queue_header(self, width: int) -> Sequence[Text]:
        wrong = sum(is_fault(line.verdict) for line in self.lines.rows)
        place = plain(f"{self._at + 1:,}/{len(self._ids):,} ", "muted")
        title = joined(place, (self._shown_queue.title if self._shown_queue else "", "heading"))
        return [rule(title, width, f"{wrong} wrong" if wrong else "")]

    def cell_header(self, width: int) -> list[Text]:
        if self.cell is None or not self.lines.region:
            return super().cell_header(width)
        return [rule(plain(self.cell.field, "strong"), width, verdict_words(self.cell))]

    def action_turn(self, step: int) -> None:
        if 0 <= self._at + step < len(self._ids):
            self._at += step
            self.set_queue(replace(self.queue, title=self._ids[self._at]))
        else:
            self.console.tell(f"This is the {'last' if step > 0 else 'first'} item.")
