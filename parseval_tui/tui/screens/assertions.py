"""A page's lines and table cells beside the page. One key turns one of them into an assertion."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from rapidfuzz import fuzz
from rich.text import Text

from parseval_tui.checks.assertions.assertion import in_words
from parseval_tui.checks.assertions.pieces import Piece
from parseval_tui.errors import ParsevalError
from parseval_tui.jsonio import Json
from parseval_tui.tasks.cells import Cell
from parseval_tui.tui.backend import assertions
from parseval_tui.tui.backend.assertions import Added
from parseval_tui.tui.drawing.targets import block_target
from parseval_tui.tui.drawing.text import fitted, indented, joined, plain, rule, shortened, wrapped
from parseval_tui.tui.keymap import KeyAction
from parseval_tui.tui.screens.base import following
from parseval_tui.tui.screens.page import PageScreen
from parseval_tui.tui.widgets.prompt import Prompt
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note
from parseval_tui.wording import plural

_KINDS = {"line": "  ", "cell": "│ ", "formula": "∑ "}
_MOST_LINES = 2
_CHOICES = (
    ("assert_present", "must be there"),
    ("assert_absent", "must not"),
    ("assert_order", "comes before…"),
    ("assert_heading", "stands under a heading"),
)


class AssertionsScreen(PageScreen):
    CONTEXT = "assertions"

    def __init__(self, cell: Cell, pipeline: str, near: str = "") -> None:
        """The cursor starts on the piece that is most like `near`."""
        super().__init__()
        self.set_class(cell.file is None, "-pageless")
        self._cell, self._pipeline, self._near = cell, pipeline, near
        self._texts: dict[str, list[Piece]] | None = None
        self._title = ""
        self._first: Piece | None = None
        """Of two whose order is being asserted."""
        self._added: list[Added] = []
        self._is_saving = False
        self.pieces: RowList[Piece] = RowList(
            self._line, id, self._header, self._follow_cursor, id="pieces"
        )
        self.values = self.pieces, Note(self._result, id="asserted")
        self.panes = [self.pieces, self.preview]

    def hints(self) -> Sequence[tuple[str, str]]:
        if self._first:
            return [("assert_order", "comes after it"), ("back", "cancel"), ("next_text", "text")]
        return [
            ("undo_assertion", "undo" if self._added else ""),
            *[("retype", "edit text"), ("next_text", "other text"), ("find_text", "find")],
            *[("back", "back"), ("zoom_in", "zoom"), ("page_view", "text/image")],
        ]

    def is_ready_for(self, action: KeyAction) -> bool:
        return not self._is_saving and (action.is_everywhere or self._texts is not None)

    def on_mount(self) -> None:
        self.load(self._fetch)

    def action_assert(self, kind: str) -> None:
        if piece := self.pieces.current:
            is_formula = piece.kind == "formula" and kind == "present"
            key, kind = ("math", "math") if is_formula else ("text", kind)
            self._add({"type": kind, key: piece.text})

    def action_assert_order(self) -> None:
        first, piece = self._first, self.pieces.current
        self._first = None if first else piece
        if first and piece and first.text != piece.text:
            self._add({"type": "order", "before": first.text, "after": piece.text})
        elif self._first:
            self.pieces.move(1)
        self.redraw()

    def action_assert_heading(self) -> None:
        def add(heading: str) -> None:
            if piece and heading.strip():
                self._add({"type": "table", "cell": piece.text, "top_heading": heading})

        # It is asked for, as the heading that the output has may be the very mistake.
        if piece := self.pieces.current:
            self.open_prompt(Prompt("under the column heading:", piece.heading, entered=add))

    def action_retype(self) -> None:
        def keep(text: str) -> None:
            if piece and text.strip() and self._texts:
                pieces = self._texts[self._title]
                pieces[self.pieces.cursor] = replace(piece, text=text.strip())
                self._follow_cursor()
                self.redraw()

        if piece := self.pieces.current:
            self.open_prompt(Prompt("text:", piece.text, entered=keep))

    def action_find_text(self) -> None:
        def find(text: str) -> None:
            rows, at = self.pieces.rows, self.pieces.cursor + 1
            for place in (*range(at, len(rows)), *range(min(at, len(rows)))):
                if text.casefold() in rows[place].text.casefold():
                    self.pieces.go_to(place)
                    self.redraw()
                    return
            key = self.key_for("next_text")
            self.console.tell(f"This text does not have it. {key} shows the page's other texts.")

        self.open_prompt(Prompt("find:", "", entered=find))

    def action_next_text(self) -> None:
        if self._texts and (piece := self.pieces.current):
            self._show(following(list(self._texts), self._title), piece.text)

    async def action_undo_assertion(self) -> None:
        if not self._added:
            self.console.tell("There is nothing to undo.")
            return
        try:
            await self.live.write(assertions.remove, self._added[-1])
        except ParsevalError as error:
            self.console.tell(str(error), error=True)
        else:
            self.console.tell(f"Taken out of {self._added.pop().file.name}.")
        self.catch_up()
        self.redraw()

    async def action_back(self) -> None:
        if self._first is None:
            await super().action_back()
        else:
            self._first = None
            self.redraw()

    def _add(self, claim: Mapping[str, Json]) -> None:
        async def write() -> None:
            try:
                self._added.append(await self.live.write(assertions.add, self._cell.id, claim))
            except ParsevalError as error:
                self.console.tell(f"Not added: {error}", error=True)
            finally:
                self._is_saving = False
            self.catch_up()
            self.redraw()

        self._is_saving = True
        self.console.finish(write())

    async def _fetch(self) -> None:
        texts: dict[str, list[Piece]] = {}
        try:
            texts = await self.live.ask(assertions.page_texts, self._pipeline, self._cell.id)
        finally:
            # With no text at all, as on a scan that nothing has read, one can still be typed.
            self._texts = texts or {"no text: type one": [Piece("line", "")]}
            self._show(next(iter(self._texts)), self._near)

    def _show(self, title: str, near: str) -> None:
        assert self._texts is not None
        self._title, pieces = title, self._texts[title]
        likeness = [fuzz.ratio(near, piece.text) for piece in pieces]
        self.pieces.show(pieces, from_top=True)
        self.pieces.go_to(likeness.index(max(likeness)) if near else 0)
        self.redraw()

    def _follow_cursor(self) -> None:
        piece = self.pieces.current
        self.preview.show(block_target(self._cell, "", None, piece.text if piece else ""))
        self.key_bar.redraw()

    def _header(self, width: int) -> list[Text]:
        id = shortened(self._cell.id, max(width - len(self._title) - 18, 8))
        title = joined((id, "heading"), " ", (self._title, "strong"))
        return [rule(title, width, self.pieces.place)]

    def _line(self, piece: Piece, width: int) -> Text:
        heading = f"  under {piece.heading}" if piece.heading else ""
        text = (piece.text, "accent" if piece is self._first else "")
        return fitted(joined((_KINDS[piece.kind], "muted"), text, (heading, "muted")), width)

    def _result(self, width: int) -> list[Text]:
        return indented(self._result_lines(width - 2))

    def _result_lines(self, width: int) -> Iterator[Text]:
        if self._first:
            yield rule("Order", width)
            yield fitted(plain(f'"{self._first.text}"'), width)
            key = self.key_for("assert_order")
            yield from wrapped(f"Move to what must come after it, and press {key}.", width)
            return
        yield rule("Assert that this", width)
        choices = (joined((self.key_for(id), "accent"), f" {words}") for id, words in _CHOICES)
        yield from wrapped(joined(*choices, gap="  "), width)
        if not self._added:
            hint = "It is saved to a file, and tried on every output of this page from now on."
            yield from wrapped(plain(hint, "muted"), width)
        else:
            last = self._added[-1]
            yield rule(f"Added to {last.file.name}", width, plural(len(self._added), "new one"))
            yield from wrapped(plain(in_words(last.assertion.claim())), width)[:_MOST_LINES]
            results = (_verdict(name, fault) for name, fault in last.faults.items())
            yield from wrapped(joined(*results, gap="   "), width)


def _verdict(pipeline: str, fault: str | None) -> Text:
    if fault is None:
        return plain(f"? {pipeline} has no output yet", "muted")
    return plain(f"✗ {pipeline}: {fault}", "bad") if fault else plain(f"✓ {pipeline}", "good")
