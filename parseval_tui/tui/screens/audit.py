"""The blind audit: each sampled page beside its output, with nothing of what anyone has said."""

from collections.abc import Iterator, Sequence
from functools import partial

from rich.text import Text

from parseval_tui.audit.blind import AuditProgress
from parseval_tui.errors import ParsevalError
from parseval_tui.model import Action
from parseval_tui.review.desk.facade import ReviewDesk
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.tasks.cells import Cell, CellLine, Part
from parseval_tui.tasks.task import IS_ACCURATE
from parseval_tui.tui.backend import audit
from parseval_tui.tui.backend.cells import CellKey, CellQueue, Listing
from parseval_tui.tui.drawing.cell import cell_blocks
from parseval_tui.tui.drawing.markdown import output_blocks
from parseval_tui.tui.drawing.text import (
    TextBlock,
    bar,
    joined,
    plain,
    rule,
    shortened,
    spread,
    wrapped,
)
from parseval_tui.tui.drawing.verdicts import given
from parseval_tui.tui.screens.judge import JudgeScreen
from parseval_tui.tui.screens.review import ReviewScreen
from parseval_tui.tui.widgets.prompt import Choice, Prompt
from parseval_tui.wording import plural

_USUAL_SIZE = 100


class AuditScreen(ReviewScreen):
    """It has no banner: a score that moves with a label tells what the judge had said."""

    CONTEXT = "audit"

    def __init__(self) -> None:
        super().__init__(CellQueue("sample", self.live.pipeline, (IS_ACCURATE,)))
        self.progress: AuditProgress | None = None
        # Its own: undoing a label elsewhere would open the page with its verdict.
        self.saver.undoable = []
        self._revealed: dict[tuple[str, str], Cell] = {}
        self.panes = [self.lines, self.preview]
        self.add_class("-long")

    def hints(self) -> Sequence[tuple[str, str]]:
        result = "audit_result", "result" if self._is_finished else ""
        if self.cell is None:
            draw = "draw_sample", "draw a sample" if self._has_judge else ""
            return [result, draw, ("back", "back")]
        return [
            *[result, ("accept", "accurate"), ("reject", "not accurate"), ("undo", "undo")],
            ("reveal", "judge" if self.cell.human else ""),
            *[("down", "scroll"), ("next_cell", "skip"), ("enlarge", "enlarge")],
            *[("back", "back"), ("note", "note"), ("category", "category"), ("zoom_in", "zoom")],
            *[("correct", "correct"), ("page_view", "text/image"), ("open_page", "open")],
        ]

    async def listing(self, kept: Sequence[CellKey]) -> Listing:
        self.progress = await self.live.ask(ReviewDesk.progress, self.queue.pipeline)
        ids = [id for id, _ in kept]
        return Listing(await self.live.ask(audit.pages, self.queue.pipeline, ids), 0)

    async def read(self, key: CellKey) -> Cell:
        read = self.live.ask(audit.read_blind, self.queue.pipeline, key[0])
        cell, self.remarks.said[key] = await read
        return cell

    async def verdict(self, cell: Cell, action: Action, part: Part | None) -> Recorded:
        write = self.live.write(
            audit.label, self.queue.pipeline, cell, action, **self.saver.details()
        )
        recorded, self.progress = await write
        if not recorded.verdict.blind:
            self.console.tell("Saved, but not as a blind label: you have seen the judge's verdict.")
        self.redraw()
        return recorded

    def opened(self, cell: Cell) -> None:
        """Nothing of the judge's is seen."""

    def painted(self, line: CellLine) -> None:
        """Nor does a line of this list have a tick."""

    def after_the_last(self) -> None:
        todo = self.progress.todo if self.progress else ()
        skipped = (n for n, line in enumerate(self.lines.rows) if line.id in todo)
        if (place := next(skipped, None)) is not None:
            self.lines.go_to(place)

    def why_empty(self) -> str:
        draw = self.key_for("draw_sample")
        if not self._has_judge:
            return "This dataset has gold, so there is no judge to audit."
        if self.progress is None or not self.progress.size:
            return (
                "An audit measures how lenient the judge is. You label a random sample of pages "
                "without seeing its verdicts, and your labels correct its score.\n\n"
                f"No sample stands for these pages, outputs and judge. Press {draw} to draw one."
            )
        if self._is_finished:
            return f"Every sampled page has a label. Press {draw} to make the sample larger."
        if self.progress.seen:
            return "No page is left that you can label."
        return "The pages that are left have no output yet. Run the pipeline first."

    def top(self, width: int) -> list[Text]:
        badge, progress = plain(" BLIND AUDIT ", "chosen"), self.progress
        if progress is None or not progress.size:
            return [badge, *self.saver.alarm_lines(width)]
        count = f"{progress.done:,} of {progress.size:,} labelled"
        share = bar(progress.done / progress.size, min(width // 5, 30), "accent")
        ask = "✓ finished " if self._is_finished else "Is the output accurate? "
        right = plain(ask if width >= 60 else "", "strong")
        lines = [spread(joined(badge, count, share, gap=" "), right, width)]
        if progress.seen and not progress.todo:
            seen = (
                f"You have seen the judge's verdict on {plural(len(progress.seen), 'page')} of the "
                f"sample. A colleague can label them, or {self.key_for('forfeit')} counts them as "
                "wrong."
            )
            lines += wrapped(plain(seen, "doubt"), width, " ")
        return [*lines, *self.saver.alarm_lines(width)]

    def line(self, line: CellLine, width: int) -> Text:
        return spread(plain(shortened(line.id, width)), given(line), width)

    def cell_header(self, width: int) -> list[Text]:
        line = self.lines.current
        return [rule(shortened(line.id, width - 16), width, given(line))] if line else []

    def blocks(self, cell: Cell, width: int) -> Iterator[TextBlock]:
        yield from self.remarks.blocks(cell, width)
        if revealed := self._revealed.get((cell.id, cell.content)):
            yield from cell_blocks(revealed, width)
        else:
            yield from output_blocks(cell, width)

    def action_move(self, steps: int) -> None:
        """The output and the page are read together, so they scroll together."""
        if self.pane is not self.preview:
            self.body.move(steps * max(self.preview.size.height // 3, 1))
        self.action_pan(0, steps)

    def action_leaf(self, pages: int) -> None:
        self.action_move(2 * pages)

    def action_jump(self, direction: int) -> None:
        self.body.jump(direction)

    async def action_undo(self) -> None:
        recorded = self.saver.undoable[-1][0].verdict if self.saver.undoable else None
        if recorded and recorded.blind and (recorded.id, recorded.content) in self._revealed:
            self.console.tell("That label stands: you have seen the judge's verdict since.")
            return
        await super().action_undo()
        self.load(self._count, "progress")

    async def action_reveal(self) -> None:
        if self.cell is None:
            return
        try:
            cell = await self.live.write(audit.reveal, self.queue.pipeline, self.cell.id)
        except ParsevalError as error:
            self.console.tell(str(error))
        else:
            self._revealed[cell.id, cell.content] = cell
            self.show_cell(self.cell)

    async def action_audit_result(self) -> None:
        if self._is_finished:
            await self.app.switch_screen(JudgeScreen())
        else:
            self.console.tell("The result comes once every sampled page has a label.")

    def action_draw_sample(self) -> None:
        def sized(text: str) -> None:
            if not text.strip().isdecimal():
                self.open_prompt(Prompt("a number of pages:", text, entered=sized))
            elif self.progress and self.progress.done:
                self._draw(int(text), None)
            else:
                keys = ", ".join(self.live.config.dataset.strata)
                draw = partial(self._draw, int(text))
                self.open_prompt(Prompt("spread over the keys:", keys, entered=draw))

        size = self.progress.size if self.progress else 0
        self.open_prompt(Prompt("pages in the sample:", str(size or _USUAL_SIZE), entered=sized))

    def action_forfeit(self) -> None:
        async def forfeit() -> None:
            await self.live.write(ReviewDesk.forfeit, self.queue.pipeline)
            self.catch_up()

        if seen := len(self.progress.seen) if self.progress else 0:
            question = f"Count {plural(seen, 'page')} as wrong? It lowers the corrected accuracy."
            self.open_prompt(Choice(question, [("y", "yes")], lambda _: self.load(forfeit)))
        else:
            self.console.tell("You have seen the verdict on no page that awaits a label.")

    @property
    def _has_judge(self) -> bool:
        return self.live.board is None or self.live.board.is_judged

    @property
    def _is_finished(self) -> bool:
        return self.progress is not None and 0 < self.progress.size == self.progress.done

    async def _count(self) -> None:
        self.progress = await self.live.ask(ReviewDesk.progress, self.queue.pipeline)
        self.redraw()

    def _draw(self, size: int, by: str | None) -> None:
        async def draw() -> None:
            keys = None if by is None else [key for key in map(str.strip, by.split(",")) if key]
            try:
                sample = await self.live.write(ReviewDesk.draw, size, keys, self.queue.pipeline)
            finally:
                self.catch_up()
            if (drawn := len(sample.ids)) > size:
                self.console.tell(f"{drawn:,} pages: each stratum's share is rounded up.")

        if self._has_judge:
            self.load(draw, "draw")
        else:
            self.console.tell(self.why_empty())
