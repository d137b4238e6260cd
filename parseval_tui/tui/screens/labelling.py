"""Labelling: one key says which value the page has, and the next cell appears once it is saved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from uuid import uuid4

from rich.cells import cell_len
from rich.text import Text
from textual.widget import Widget

from parseval_tui import wording
from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json
from parseval_tui.labelling.results import Question
from parseval_tui.pages.target import Target
from parseval_tui.project import Project
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.tui.backend import labels
from parseval_tui.tui.backend.labels import LabelledDocument, Sitting, is_open, lacks_gold
from parseval_tui.tui.drawing.banner import ClauseLine, answer, clause_line, error_lines
from parseval_tui.tui.drawing.document import field_line
from parseval_tui.tui.drawing.labelling import (
    MOST_CANDIDATES,
    CandidateTables,
    progress_line,
    saved_line,
    standing_blocks,
    state_mark,
    state_words,
    value_blocks,
    value_target,
)
from parseval_tui.tui.drawing.text import (
    TextBlock,
    fitted,
    joined,
    plain,
    rule,
    value_text,
    widest,
    wrapped,
)
from parseval_tui.tui.keymap import KeyAction
from parseval_tui.tui.screens.mending import MendingScreen
from parseval_tui.tui.screens.saving import SavingScreen
from parseval_tui.tui.screens.words import WordsScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.prompt import Choice, Prompt
from parseval_tui.tui.widgets.rows import RowList

_AHEAD = 5
_BROAD_ABOVE = 70
"""Characters. Longer candidates take the room of the list of fields in a narrow window."""


class LabellingScreen(SavingScreen):
    CONTEXT = "labelling"

    def __init__(self, start: str | None = None) -> None:
        """`start` is the item to open, in place of the next one that the decision needs."""
        super().__init__("label")
        self.add_class("-document")
        self.sitting = Sitting(self.live.pipeline, uuid4().hex)
        self.lines: RowList[Question] = RowList(
            self._line, lambda row: row.field, self._fields_header, self._show_cell, id="queue"
        )
        self.body = Blocks(self._cell_header, self._follow_cursor, id="cell")
        self.values = self.lines, self.body
        self.panes = [*self.values, self.preview]
        self.document: LabelledDocument | None = None
        self.cell: Question | None = None
        self._start = start
        self._tables: CandidateTables | None = None
        self._visited: list[str] = []
        self._given: list[Sequence[Recorded]] = []
        """What each key saved, for undoing."""
        self._owed: set[str] = set()
        """The skipped items that the decision needs."""
        self._revision: int | None = None
        self._is_reading = False
        self._error = ""

    def hints(self) -> Sequence[tuple[str, str]]:
        if self.cell is None:
            rest = "label_all", "label the rest" if self._can_go_on else ""
            return [("back", "scoreboard"), rest, ("undo_label", "undo"), ("previous_item", "back")]
        return [
            ("accept_rest", "accept rest" if self.sitting.everything else ""),
            ("type_value", "mend" if self._tables else "type"),
            ("pick_words", "words" if self.cell.file and not self._tables else ""),
            *[("ambiguous", "ambiguous"), ("undo_label", "undo")],
            ("next_pane", "rows" if self._tables else ""),
            *[("page_view", "text/image"), ("enlarge", "enlarge"), ("back", "back")],
            *[("zoom_in", "zoom"), ("recentre", "next mark"), ("label_all", "label all")],
        ]

    def top(self, width: int) -> list[Text]:
        if self.document is None:
            return [plain(" … LABELLING ", "undecided"), *self.saver.alarm_lines(width)]
        progress = self.document.progress
        if not progress.is_done:
            line = joined((" LABELLING ", "chosen"), " ", progress_line(progress, width - 12))
        elif self.sitting.everything:
            left = wording.plural(self.document.without_gold, "cell")
            line = joined(self._badge(), f" {left} to go for a full gold set")
        else:
            said = f" You can stop, after {wording.plural(progress.labels, 'label')}."
            line = joined(self._badge(), (said, "strong"))
        errors = error_lines(self.live, width)[:2]
        below = [*errors, *self.saver.alarm_lines(width)]
        lines = [fitted(line, width), *(below or [self._last_line(width)])]
        if self._owed and not progress.is_done:
            items, key = wording.plural(len(self._owed), "item"), self.key_for("previous_item")
            said = f" ! Later labels count only once you go back ({key}) to {items} you skipped."
            lines.append(fitted(plain(said, "doubt"), width))
        return lines

    def update(self) -> None:
        if self._revision != self.live.revision and not self._is_reading:
            self._revision, self._is_reading = self.live.revision, True
            self.load(self._catch_up)

    def is_ready_for(self, action: KeyAction) -> bool:
        return action.is_everywhere or not self._is_reading

    def activate(self, pane: Widget) -> None:
        if pane is not self.preview:
            self.body.go_to(0 if pane is self.body else None)
        super().activate(pane)

    def on_unmount(self) -> None:
        self.live.send(labels.release, self.sitting)

    async def action_candidate(self, number: int) -> None:
        if (cell := self._cell_in_view()) is None:
            return
        if number > len(cell.candidates):
            self.console.tell(f"There is no candidate {number}.")
        elif (chosen := cell.candidates[number - 1]).parses:
            await self._give(cell, "label", chosen.value)
        else:
            await self._edit(cell, chosen.value)

    async def action_say(self, how: str) -> None:
        if cell := self._cell_in_view():
            await self._give(cell, how)

    async def action_none_of_these(self) -> None:
        if self.sitting.everything:  # Gold needs the value itself.
            await self.action_type_value()
            return
        cell = self._cell_in_view()
        is_saved = cell is not None and await self._give(cell, "none")
        if is_saved and cell and self.cell and _identity(self.cell) == _identity(cell):
            key = self.key_for("type_value")
            self.console.tell(f"A clause needs the value itself. Press {key} to give it.")

    async def action_absent(self) -> None:
        if cell := self._cell_in_view():
            await self._give(cell, "label", None)

    async def action_type_value(self) -> None:
        cell = self._cell_in_view()
        if cell is None:
            if self.cell:  # The letters that follow the key must still not act as keys.
                said = "That key came before this cell was on the screen."
                self.open_prompt(Choice(said, (), lambda key: None))
        elif cell.state == "labelled":
            await self._edit(cell, cell.value)
        elif self._tables is None or not cell.candidates:
            await self._edit(cell, None)
        elif len(cell.candidates) == 1:
            await self._edit(cell, cell.candidates[0].value)
        else:
            self._choose_start(cell)

    def action_mend_candidate(self) -> None:
        if cell := self._cell_in_view():
            self._choose_start(cell)

    async def action_pick_words(self) -> None:
        if (cell := self._cell_in_view()) is None:
            return
        if self._tables:
            self.console.tell(f"Press {self.key_for('type_value')} first, to choose a cell of it.")
        elif cell.file is None:
            self.console.tell("This item has no document.")
        else:
            page = self.preview.frame.view.page if self.preview.frame else None
            picked = partial(self._ask, cell)
            await self.app.push_screen(WordsScreen(cell.field, self._target(), page, picked))

    async def action_accept_rest(self) -> None:
        if cell := self._cell_in_view():
            write = partial(labels.accept_rest, pipeline=self.sitting.pipeline, id=cell.id)
            if await self._save(cell, write) and self.cell and self.cell.id == cell.id:
                self.console.tell("The fields that are left need a key each.")

    async def action_undo_label(self) -> None:
        if not self._given:
            self.console.tell("There is nothing to undo.")
        elif await self.saver.saved(self.live.write(labels.undo, self._given[-1])):
            first = self._given.pop()[0].verdict
            await self._open(first.id, field=first.field)

    async def action_turn(self, step: int) -> None:
        """Through the items seen so far. Past the last of them, it skips to a new one."""
        at = self._visited.index(self.cell.id) if self.cell else len(self._visited)
        if 0 <= at + step < len(self._visited):
            await self._open(self._visited[at + step])
        elif step < 0:
            self.console.tell("This is the first item that you have seen.")
        elif self.cell:
            if any(map(_is_awaited, self.lines.rows)):
                self._owed.add(self.cell.id)
            self.sitting = labels.skipping(self.sitting, self.lines.rows)
            await self._open(None)

    async def action_label_all(self) -> None:
        self.sitting = replace(self.sitting, everything=not self.sitting.everything)
        await self._open(self.cell.id if self.cell else None, move_on=True)

    def action_enlarge(self) -> None:
        self.enlarge(cell_first=False)

    @property
    def _can_go_on(self) -> bool:
        return bool(self.document and self.document.without_gold) and not self.sitting.everything

    def _cell_in_view(self) -> Question | None:
        """When the key being answered was pressed."""
        return self.cell if self.cell and self.saver.is_seen(self.cell) else None

    def _choose_start(self, cell: Question) -> None:
        def chosen(key: str) -> None:
            self.console.finish(self._edit(cell, cell.candidates[int(key) - 1].value))

        count = min(len(cell.candidates), MOST_CANDIDATES)
        answers = [(str(n), f"candidate {n}") for n in range(1, count + 1)]
        self.open_prompt(Choice("start from:", answers, chosen))

    async def _edit(self, cell: Question, value: Json) -> None:
        if self.document and cell.field in self.document.columns:
            save = partial(self._give, cell, "label")
            columns = self.document.columns[cell.field]
            await self.app.push_screen(MendingScreen(cell, value, columns, save))
        else:
            self._ask(cell, value_text(value))

    def _ask(self, cell: Question, text: str) -> None:
        async def save(typed: str) -> None:
            if typed.strip() and not await self._give(cell, "type_in", typed):
                self._ask(cell, typed)

        label = f"{wording.brief(cell.field, 20)}:"
        self.open_prompt(
            Prompt(label, text, entered=lambda typed: self.console.finish(save(typed)))
        )

    async def _give(self, cell: Question, how: str, *value: Json) -> bool:
        write = partial(labels.give, question=cell, how=how, value=value, **self.saver.details())
        return await self._save(cell, write, stay=how == "clear")

    async def _save(
        self, cell: Question, write: Callable[[Project], Sequence[Recorded]], *, stay: bool = False
    ) -> bool:
        trip = self.live.write(labels.and_open, write, self.sitting, cell.id, move_on=not stay)
        if (saved := await self.saver.saved(trip)) is None:
            return False
        (given, document), field = saved, cell.field if stay else None
        if given:
            self._given.append(given)
        fields = {each.verdict.field for each in given}
        if not any(_is_awaited(row) and row.field not in fields for row in self.lines.rows):
            self._owed.discard(cell.id)
        if document:
            self._show(document, field)
        else:
            await self._open(cell.id, field, move_on=not stay)
        return True

    async def _catch_up(self) -> None:
        """With changes from outside, which never move the cursor."""
        try:
            if self.cell:
                await self._open(self.cell.id, field=self.cell.field)
            else:
                start, self._start = self._start, None
                await self._open(start)
        finally:
            self._is_reading = False

    async def _open(self, id: str | None, field: str | None = None, move_on: bool = False) -> None:
        try:
            document = await self.live.ask(labels.open_document, self.sitting, id, move_on=move_on)
        except ParsevalError as error:
            self._show(None, error=str(error))
        else:
            self._show(document, field)

    def _show(
        self, document: LabelledDocument | None, field: str | None = None, error: str = ""
    ) -> None:
        """At `field`, or else at the item's first cell that is asked for."""
        self._error, self.document = error, document or self.document
        questions = document.questions if document else ()
        if questions and not any(map(_is_awaited, questions)):
            self._owed.discard(questions[0].id)
        if questions and questions[0].id not in self._visited:
            self._visited.append(questions[0].id)
        self.lines.show(questions, from_top=True)
        places = [n for n, question in enumerate(questions) if question.field == field]
        places += [n for n, question in enumerate(questions) if self.sitting.asks(question)]
        self.lines.go_to(places[0] if places else 0)
        self.redraw()
        if questions:
            self.call_after_refresh(self.load, self._look_ahead, "ahead")

    async def _look_ahead(self) -> None:
        """Reserves the next cells and has their pages drawn, while this one is being read."""
        count = _AHEAD + sum(map(self.sitting.asks, self.lines.rows))
        for question in (await self.live.ask(labels.upcoming, self.sitting, count))[:_AHEAD]:
            if question.file and question.type not in ("list", "rows") and question != self.cell:
                self.preview.prefetch(value_target(question))

    def _show_cell(self) -> None:
        before, cell = self.cell, self.lines.current
        self.cell, self._tables = cell, None
        if cell and self.document and cell.field in self.document.columns:
            keys, columns = self.document.row_keys[cell.field], self.document.columns[cell.field]
            self._tables = CandidateTables(cell, keys, columns)
        is_same = bool(before and cell and _identity(before) == _identity(cell))
        self.body.show(partial(self._blocks, cell) if cell else self._ending, keep_place=is_same)
        candidates = cell.candidates if cell else ()
        longest = max((cell_len(value_text(each.value)) for each in candidates), default=0)
        self.set_class(self._tables is not None, "-table")
        self.set_class(longest > _BROAD_ABOVE, "-broad")
        self.set_class(cell is None, "-ended")
        self.set_class(cell is None or cell.file is None, "-pageless")
        if not is_same:
            self.remove_class("-only-page")  # Or its candidates would go unseen.
            self.saver.start_clock()
            self.saver.look_anew(cell)
            if self.pane is self.body:
                self.activate(self.lines)
        self._follow_cursor()

    def _follow_cursor(self) -> None:
        self.preview.show(self._target() if self.cell else None)
        self.key_bar.redraw()

    def _target(self) -> Target:
        assert self.cell is not None
        if (block := self.body.current) and block.target:
            return block.target
        return self._tables.target() if self._tables else value_target(self.cell)

    def _blocks(self, cell: Question, width: int) -> Iterator[TextBlock]:
        yield from standing_blocks(cell, width)
        if cell.state == "gold":
            return
        yield from self._tables.blocks(width) if self._tables else value_blocks(cell, width)
        others = [("absent", "not on the document")]
        if cell.candidates:
            others.append(("none_of_these", "none of these"))
        for id, words in others:
            key = plain(f" {self.key_for(id)}  ", "accent")
            yield TextBlock(wrapped(plain(words, "muted"), width, key))

    def _ending(self, width: int) -> Iterator[TextBlock]:
        """Why there is no cell to label, and what can be done now."""
        if self._error or self.document is None:
            yield TextBlock(wrapped(plain(self._error, "bad"), width))
            return
        progress = self.document.progress
        said = [progress.text, *progress.advice]
        if self.sitting.skipped:
            said.append("You skipped some items. They come again when you next start labelling.")
        elif not progress.is_done:
            said.append("Someone else is labelling the cells that are left.")
        lines = [line for text in said for line in wrapped(text, width)]
        clauses = [ClauseLine(r, r.worst) for r in wording.failing_first(progress.clauses)]
        yield TextBlock([Text(), *lines, Text(), *(clause_line(c, width) for c in clauses)])
        steps = [("back", "Back to the scoreboard."), ("export", "Write the labels to a file.")]
        if self._can_go_on:
            cells = wording.plural(self.document.without_gold, "cell")
            steps.append(("label_all", f"Go on to a full gold set: {cells} left."))
        keys = [joined((self.key_for(id).rjust(3), "accent"), "  ", words) for id, words in steps]
        yield TextBlock([Text(), *keys])

    def _last_line(self, width: int) -> Text:
        if self._given:
            said = saved_line([each.verdict for each in self._given[-1]])
            said.stylize_before("muted")
            return fitted(joined((" ✓ saved ", "good"), said), width)
        advice = self.document.progress.advice if self.document and self.cell else ()
        if advice:
            return fitted(plain(f" ! {advice[0]}", "doubt"), width)
        if self.cell is None:
            return Text()
        return fitted(
            plain(" Press the number of the value that the document has.", "muted"), width
        )

    def _badge(self) -> Text:
        """The gate's own, once it has counted the last label."""
        return plain(" … CHECKING ", "undecided") if self.live.checking else answer(self.live)[0]

    def _line(self, question: Question, width: int) -> Text:
        mark = state_mark(question, is_asked=self.sitting.asks(question))
        names = widest(row.field for row in self.lines.rows)
        return field_line(mark, question.field, names, state_words(question), width)

    def _fields_header(self, width: int) -> list[Text]:
        rows = self.lines.rows
        asked = sum(map(self.sitting.asks, rows))
        return [rule(rows[0].id, width, f"{asked} to label" if asked else "")] if rows else []

    def _cell_header(self, width: int) -> list[Text]:
        if (cell := self.cell) is None:
            return []
        title = joined((cell.field, "heading"), ": which is right?" if lacks_gold(cell) else "")
        is_listed = self.has_class("-wide") or not (self.has_class("-broad") or self._tables)
        return [rule(title, width, "" if is_listed else cell.id)]


def _is_awaited(question: Question) -> bool:
    return question.is_needed and is_open(question)


def _identity(question: Question) -> object:
    """While it stays the same, a key means what it did."""
    return question.id, question.field, question.candidates
