"""More than a flip: notes, categories, words on the gold and pins. None moves to the next cell."""

from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json, dumps, loads
from parseval_tui.model import Action, Verdict
from parseval_tui.review.actions import CATEGORIES
from parseval_tui.scoreboard.cells import Cell, Part
from parseval_tui.tui import editor
from parseval_tui.tui.backend import cells, remarks
from parseval_tui.tui.backend.cells import Key, Queue, key_of
from parseval_tui.tui.backend.remarks import Said
from parseval_tui.tui.drawing.block import Block
from parseval_tui.tui.drawing.cell import is_long
from parseval_tui.tui.drawing.remarks import remark_lines
from parseval_tui.tui.drawing.text import shortened, value_text
from parseval_tui.tui.screens.saving import SavingScreen
from parseval_tui.tui.widgets.prompt import Choice, Prompt

if TYPE_CHECKING:
    from parseval_tui.evaluation.verdicts import Recorded

_CATEGORY_KEYS = {str(n): name for n, name in enumerate(CATEGORIES, 1)}


class RemarksScreen(SavingScreen):
    def __init__(self, queue: Queue) -> None:
        super().__init__(queue)
        self.said: dict[Key, Said] = {}
        self._drafts: dict[tuple[Key, str], Path] = {}
        """Corrections that were edited and could not be saved."""

    async def read(self, key: Key) -> Cell:
        question = remarks.read_with_remarks
        cell, self.said[key] = await self.live.ask(question, self.queue.pipeline, key)
        return cell

    def show_cell(self, cell: Cell | None) -> None:
        said = self.said.get(key_of(cell)) if cell else None
        if said and len(said.remarks) + said.is_pinned > 1:
            self.add_class("-remarked")  # It stays, so that the panes do not jump.
        super().show_cell(cell)

    def blocks(self, cell: Cell, width: int) -> Iterator[Block]:
        """Under a long cell, remarks would be out of sight."""
        yield from self.remark_blocks(cell, width) if is_long(cell) else ()
        yield from super().blocks(cell, width)
        yield from () if is_long(cell) else self.remark_blocks(cell, width)

    def remark_blocks(self, cell: Cell, width: int) -> list[Block]:
        lines = remark_lines(self.said.get(key_of(cell), Said()), cell.field, width)
        return [Block(lines)] if lines else []

    async def action_remark(self, action: Action) -> None:
        if self.is_seen() and (cell := self.cell):
            write = self.live.write(cells.judge, cell, action, self.part, **self.details())
            await self._remark(cell, write)

    async def action_pin(self) -> None:
        if self.is_seen() and (cell := self.cell):
            await self._remark(cell, self.live.write(remarks.toggle_pin, cell, **self.details()))

    def action_note(self) -> None:
        if cell := self._cell_to_type_on():
            part = self.part
            before = self._own(cell, part, "note")

            def write(text: str) -> Awaitable["Recorded"]:
                return self.live.write(remarks.note, cell, part, note=text, **self.details())

            self._ask(
                cell, f"note on {shortened(cell.id, 16)}:", before.note if before else "", write
            )

    def action_category(self) -> None:
        if cell := self._cell_to_type_on():
            part = self.part

            def chosen(key: str) -> None:
                details = self.details() | {"category": _CATEGORY_KEYS.get(key, "")}
                write = self.live.write(remarks.note, cell, part, **details)
                self.console.finish(self._remark(cell, write))

            answers = [(key, CATEGORIES[name]) for key, name in _CATEGORY_KEYS.items()]
            self.open_prompt(Choice("category:", [*answers, ("0", "none")], chosen))

    async def action_correct(self) -> None:
        if (cell := self._cell_to_type_on()) is None:
            return
        part, is_page = self.part, cell.type in ("page", "judge")
        value = cell.output if cell.type == "judge" else (part or cell).gold
        if before := self._own(cell, part, "correct"):
            value = loads(before.value)

        def write(text: str) -> Awaitable["Recorded"]:
            return self.live.write(remarks.correct, cell, text, part, **self.details())

        if is_page or isinstance(value, list | dict) or "\n" in value_text(value):
            await self._edit(cell, part, value, write)
        else:
            self._ask(cell, f"gold of {shortened(cell.id, 16)}:", value_text(value), write)

    def _cell_to_type_on(self) -> Cell | None:
        """Without one in view, the words that follow the key must still not act as keys."""
        if self.is_seen():
            return self.cell
        self.open_prompt(Choice("That key came with no cell on the screen.", (), lambda key: None))
        return None

    def _own(self, cell: Cell, part: Part | None, action: Action) -> Verdict | None:
        about = (part or cell).field, part.address if part else "", action
        own = self.said.get(key_of(cell), Said()).own
        return next((each for each in own if (each.field, each.part, each.action) == about), None)

    def _ask(
        self, cell: Cell, label: str, text: str, write: Callable[[str], Awaitable["Recorded"]]
    ) -> None:
        async def save(typed: str) -> None:
            if not await self._remark(cell, write(typed)):
                self._ask(cell, label, typed, write)

        self.open_prompt(Prompt(label, text, entered=lambda text: self.console.finish(save(text))))

    async def _edit(
        self,
        cell: Cell,
        part: Part | None,
        value: Json,
        write: Callable[[str], Awaitable["Recorded"]],
    ) -> None:
        is_json, about = isinstance(value, list | dict), (key_of(cell), (part or cell).content)
        before = dumps(value, indent=2) if is_json else value_text(value)
        try:
            if about not in self._drafts or not self._drafts[about].exists():
                self._drafts[about] = editor.new_draft(before, ".json" if is_json else ".md")
            text = editor.edit(self.app, self._drafts[about])
        except (ParsevalError, OSError) as error:
            self.raise_alarm(str(error))
            return
        finally:
            self.console.drop_typed_keys()
        if text is None or text.rstrip("\r\n") == before.rstrip("\r\n"):
            self.console.tell("Nothing was corrected.")
        elif not await self._remark(cell, write(text.rstrip("\r\n"))):
            self.raise_alarm(f"{self.alarm} {self.key_for('correct')} opens your text again.")
            return
        self._drafts.pop(about).unlink(missing_ok=True)

    async def _remark(self, cell: Cell, write: Awaitable["Recorded"]) -> bool:
        self.attention.start_clock(self.console.now())
        if (is_saved := await self.save(cell, write)) and self.is_attached:
            await self.reread(*key_of(cell))
        return is_saved
