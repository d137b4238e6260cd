"""Labelling a table or a list: a candidate whose single cells are mended in place."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from rich.text import Text

from parseval_tui.jsonio import Json, loads
from parseval_tui.labelling.results import Question
from parseval_tui.pages.target import Target
from parseval_tui.tui.backend.labels import ENTRY, as_rows
from parseval_tui.tui.drawing.labelling import column_widths, row_line, row_target, titles_line
from parseval_tui.tui.drawing.text import fitted, joined, rule, value_text
from parseval_tui.tui.screens.page import PageScreen
from parseval_tui.tui.screens.words import WordsScreen
from parseval_tui.tui.widgets.prompt import Choice, Prompt
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.wording import plural

_LEAST_COLUMN = 12


class MendingScreen(PageScreen):
    CONTEXT = "mending"

    def __init__(
        self,
        question: Question,
        start: Json,
        columns: Sequence[str],
        save: Callable[[Json], Awaitable[bool]],
    ) -> None:
        """`save` says whether the label is on disk, and if not, tells why."""
        super().__init__()
        self.add_class("-document", "-table")
        self.set_class(question.file is None, "-pageless")
        self._question, self._columns, self._save = question, columns, save
        self._rows = as_rows(start) or [{}]
        self._earlier: list[list[dict[str, Json]]] = []
        self._column = 0
        self.table: RowList[int] = RowList(self._line, int, self._header, self._moved, id="cell")
        self.values = (self.table,)
        self.panes = [self.table, self.preview]

    def hints(self) -> Sequence[tuple[str, str]]:
        return [
            *[("save_table", "save"), ("type_cell", "type"), ("pick_cell", "words")],
            *[("add_row", "add row"), ("delete_row", "delete row"), ("undo_mend", "undo")],
            *[("back", "cancel"), ("page_view", "text/image")],
        ]

    def top(self, width: int) -> list[Text]:
        said = f" Make it as the page has it, then press {self.key_for('save_table')} to save."
        return [fitted(joined((" MENDING ", "chosen"), said), width)]

    def on_mount(self) -> None:
        self._show(0)

    def action_column(self, step: int) -> None:
        self._column = min(max(self._column + step, 0), len(self._columns) - 1)
        self._moved()

    def action_type_cell(self) -> None:
        self._ask(value_text(self._rows[self.table.cursor].get(self._columns[self._column])))

    async def action_pick_cell(self) -> None:
        if self._question.file:
            name = self._columns[self._column] or self._question.field
            page = self.preview.frame.view.page if self.preview.frame else None
            await self.app.push_screen(WordsScreen(name, self._target(), page, self._ask))

    def action_add_row(self, below: bool) -> None:
        at = self.table.cursor + 1 if below else self.table.cursor
        self._column = 0
        self._change([*self._rows[:at], {}, *self._rows[at:]], at)

    def action_delete_row(self) -> None:
        at = self.table.cursor
        self._change([*self._rows[:at], *self._rows[at + 1 :]] or [{}], at)

    def action_undo_mend(self) -> None:
        if self._earlier:
            self._rows = self._earlier.pop()
            self._show(self.table.cursor)

    async def action_save_table(self) -> None:
        rows = [row for row in self._rows if any(cell is not None for cell in row.values())]
        is_list = self._question.type == "list"
        if await self._save([row.get(ENTRY) if is_list else _nested(row) for row in rows]):
            await self.app.pop_screen()

    async def action_back(self) -> None:
        def drop(key: str) -> None:
            self.console.finish(super(MendingScreen, self).action_back())

        if self._earlier:
            self.open_prompt(Choice("Drop your changes?", [("y", "drop them")], drop))
        else:
            await super().action_back()

    def _ask(self, text: str) -> None:
        at, column = self.table.cursor, self._columns[self._column]

        def put(typed: str) -> None:
            value: Json = typed.strip() or None
            if typed.lstrip().startswith("[") and isinstance(self._rows[at].get(column), list):
                with suppress(ValueError):
                    value = loads(typed)
            rows = [*self._rows]
            rows[at] = {**rows[at], column: value}
            self._change(rows, at)

        self.open_prompt(Prompt(f"{column or 'entry'}:", text, entered=put))

    def _change(self, rows: list[dict[str, Json]], at: int) -> None:
        self._earlier.append(self._rows)
        self._rows = rows
        self._show(at)

    def _show(self, at: int) -> None:
        self.table.show(range(len(self._rows)))
        self.table.go_to(at)

    def _moved(self) -> None:
        self.table.redraw()
        self.preview.show(self._target())

    def _target(self) -> Target:
        """An empty cell is looked for by the rest of its row, and an empty row by the one above."""
        for row in reversed(self._rows[: self.table.cursor + 1]):
            for column in (self._columns[self._column], *row):
                if row.get(column) is not None:
                    found = row_target(self._question, row, column)
                    return replace(found, candidates=(), gold=found.candidates[0])
        return Target(self._question.file, self._question.page)

    def _in_view(self, width: int) -> tuple[Sequence[str], list[int]]:
        """The columns that fit, with that of the cursor among them, and their widths."""
        count = max(width // _LEAST_COLUMN, 1)
        first = max(self._column + 1 - count, 0)
        columns = self._columns[first : first + count]
        return columns, column_widths(columns, self._rows[:200], width)

    def _header(self, width: int) -> list[Text]:
        question, (columns, widths) = self._question, self._in_view(width)
        note = f"row {self.table.cursor + 1} of {len(self._rows)}"
        if len(columns) < len(self._columns):
            note += f", {plural(len(self._columns), 'column')}"
        heading = rule(f"{question.id} {question.field}", width, note)
        return [heading, titles_line(columns, widths)] if question.type == "rows" else [heading]

    def _line(self, at: int, width: int) -> Text:
        looks = {self._columns[self._column]: "chosen"} if at == self.table.cursor else {}
        return row_line(self._rows[at], *self._in_view(width), looks)


def _nested(row: dict[str, Json]) -> dict[str, Json]:
    """A row with dotted columns, as the record that it was flattened from."""
    record: dict[str, Json] = {}
    for name, value in row.items():
        *outer, last = name.split(".")
        if any(".".join(outer[: n + 1]) in row for n in range(len(outer))):
            outer, last = [], name
        inner = record
        for key in outer:
            inner = inner.setdefault(key, {})
        inner[last] = value
    return record
