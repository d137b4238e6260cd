"""More than a flip: notes, categories, words on the gold and pins. None moves to the next cell."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal

from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json, dumps, loads
from parseval_tui.model import Action, Verdict
from parseval_tui.project import Project
from parseval_tui.review.desk.facade import ReviewDesk
from parseval_tui.review.verdicts.actions import CATEGORIES
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tui import editor
from parseval_tui.tui.backend import remarks
from parseval_tui.tui.backend.cells import CellKey, key_of
from parseval_tui.tui.backend.remarks import Said
from parseval_tui.tui.drawing.text import TextBlock, shortened, value_text
from parseval_tui.tui.drawing.verdicts import remark_lines
from parseval_tui.tui.keymap import first_key
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.screens.saving import Saver
from parseval_tui.tui.widgets.prompt import Choice, Prompt

_CATEGORY_KEYS = {str(n): name for n, name in enumerate(CATEGORIES, 1)}


class Remarks:
    """For any screen with a `Saver`. `saved` is given each cell that has a new remark."""

    def __init__(
        self, screen: ConsoleScreen, saver: Saver, saved: Callable[[Cell], Awaitable[object]]
    ) -> None:
        self.said: dict[CellKey, Said] = {}
        """The screen adds to it as it reads cells."""
        self._screen, self._live, self._saver, self._saved = screen, screen.live, saver, saved
        self._drafts: dict[tuple[CellKey, str], Path] = {}
        """Corrections that were edited and could not be saved."""

    def on(self, cell: Cell) -> Said:
        return self.said.get(key_of(cell), Said())

    def blocks(self, cell: Cell, width: int) -> list[TextBlock]:
        lines = remark_lines(self.on(cell), cell, width)
        return [TextBlock(lines)] if lines else []

    async def give(
        self, kind: Action | Literal["category"], cell: Cell | None, part: Part | None
    ) -> None:
        """Answers a remark's key. The cell is None if none had been seen when that was pressed."""
        if cell is None:
            if kind in ("note", "category", "correct"):
                # The words that follow the key must still not act as keys.
                said = "That key came with no cell on the screen."
                self._screen.open_prompt(Choice(said, (), lambda key: None))
        elif kind == "note":
            self._note(cell, part)
        elif kind == "category":
            self._categorise(cell, part)
        elif kind == "correct":
            await self._correct(cell, part)
        elif kind == "pin":
            await self._save(cell, self._write(remarks.toggle_pin, cell))
        else:
            await self._save(cell, self._write(Project.judge, cell, kind, part))

    def _note(self, cell: Cell, part: Part | None) -> None:
        before = self._own(cell, part, "note")
        label, text = f"note on {shortened(cell.id, 16)}:", before.note if before else ""
        self._ask(cell, label, text, lambda text: self._write(remarks.note, cell, part, note=text))

    def _categorise(self, cell: Cell, part: Part | None) -> None:
        def chosen(key: str) -> None:
            write = self._write(remarks.note, cell, part, category=_CATEGORY_KEYS.get(key, ""))
            self._screen.console.finish(self._save(cell, write))

        answers = [(key, CATEGORIES[name]) for key, name in _CATEGORY_KEYS.items()]
        suggested = self.on(cell).category
        default = next((key for key, name in _CATEGORY_KEYS.items() if name == suggested), "")
        self._screen.open_prompt(Choice("category:", [*answers, ("0", "none")], chosen, default))

    async def _correct(self, cell: Cell, part: Part | None) -> None:
        is_page = cell.type in ("page", "judge")
        value = cell.output if cell.type == "judge" else (part or cell).gold
        if before := self._own(cell, part, "correct"):
            value = loads(before.value)

        async def write(text: str) -> Recorded:
            recorded = await self._write(ReviewDesk.correct, cell, text, part)
            key = first_key(self._live.config, "apply")
            self._screen.console.tell(f"Saved. On the scoreboard, {key} writes it into the gold.")
            return recorded

        if is_page or isinstance(value, list | dict) or "\n" in value_text(value):
            await self._edit(cell, part, value, write)
        else:
            self._ask(cell, f"gold of {shortened(cell.id, 16)}:", value_text(value), write)

    def _own(self, cell: Cell, part: Part | None, action: Action) -> Verdict | None:
        about = (part or cell).field, part.address if part else "", action
        own = self.on(cell).own
        return next((each for each in own if (each.field, each.part, each.action) == about), None)

    def _ask(
        self, cell: Cell, label: str, text: str, write: Callable[[str], Awaitable[Recorded]]
    ) -> None:
        async def save(typed: str) -> None:
            if not await self._save(cell, write(typed)):
                self._ask(cell, label, typed, write)

        self._screen.open_prompt(
            Prompt(label, text, entered=lambda text: self._screen.console.finish(save(text)))
        )

    async def _edit(
        self,
        cell: Cell,
        part: Part | None,
        value: Json,
        write: Callable[[str], Awaitable[Recorded]],
    ) -> None:
        is_json, about = isinstance(value, list | dict), (key_of(cell), (part or cell).content)
        before = dumps(value, indent=2) if is_json else value_text(value)
        try:
            if about not in self._drafts or not self._drafts[about].exists():
                self._drafts[about] = editor.new_draft(before, ".json" if is_json else ".md")
            text = editor.edit(self._screen.app, self._drafts[about])
        except (ParsevalError, OSError) as error:
            self._saver.raise_alarm(str(error))
            return
        finally:
            self._screen.console.drop_typed_keys()
        if text is None or text.rstrip("\r\n") == before.rstrip("\r\n"):
            self._screen.console.tell("Nothing was corrected.")
        elif not await self._save(cell, write(text.rstrip("\r\n"))):
            key = self._screen.key_for("correct")
            self._saver.raise_alarm(f"{self._saver.alarm} {key} opens your text again.")
            return
        self._drafts.pop(about).unlink(missing_ok=True)

    def _write(
        self, change: Callable[..., Recorded], *args: object, **details: object
    ) -> Awaitable[Recorded]:
        return self._live.write(change, *args, **details, **self._saver.details())

    async def _save(self, cell: Cell, write: Awaitable[Recorded]) -> bool:
        self._saver.start_clock()
        if (is_saved := await self._saver.save(cell, write)) and self._screen.is_attached:
            await self._saved(cell)
        return is_saved
