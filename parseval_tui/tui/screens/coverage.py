"""The scoreboard's pane for fields that have little or no gold, and its line about labelling."""

from contextlib import suppress

from rich.text import Text

from parseval_tui import wording
from parseval_tui.analysis.coverage import CoverageCounts, FieldCoverage, field_coverage
from parseval_tui.errors import ParsevalError
from parseval_tui.labelling.desk import LabellingDesk
from parseval_tui.labelling.results import LabellingProgress
from parseval_tui.tui.backend import coverage
from parseval_tui.tui.drawing.coverage import CoverageTable
from parseval_tui.tui.drawing.text import joined, plain, rule, wrapped
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.rows import RowList


class CoveragePane:
    """It counts in the background, and only while its screen is in front."""

    def __init__(self, screen: ConsoleScreen) -> None:
        self.table: RowList[FieldCoverage] = RowList(
            self._line, lambda field: field.name, self._header, id="coverage"
        )
        self.filter = ""
        self._screen, self._live = screen, screen.live
        self._progress: LabellingProgress | None = None
        self._asked_about: object = None
        self._counting_for: object = None
        self._fields: tuple[FieldCoverage, ...] = ()
        self._counts = CoverageCounts()
        self._passes: list[bool] = []
        """Those still to be made through the items, each by whether it reads their pages."""
        self._at = 0
        self._is_counting = False

    def update(self) -> None:
        live, board = self._live, self._live.board
        if not (board and board.unlabelled and live.decision and self._screen.is_active):
            return
        if self._asked_about is not live.decision:
            self._asked_about = live.decision
            self._screen.load(self._ask_progress, "progress")
        if self._counting_for != (live.pipeline, live.revision):
            self._counting_for = live.pipeline, live.revision
            self._counts, self._passes, self._at = CoverageCounts(), [False, True], 0
            self._is_counting = False
        if self._passes and not self._is_counting:
            self._is_counting = True
            self._screen.load(self._count, "coverage")

    def show(self) -> None:
        wanted = self.filter.strip().casefold()
        rows = [field for field in self._fields if wanted in field.name.casefold()]
        self.table.show(rows, "No field matches." if self._fields else "Counting…")

    def invitation(self, width: int) -> list[Text]:
        """For the banner: about how many labels are needed, and the key that starts."""
        board, progress = self._live.board, self._progress
        if not (board and board.unlabelled and progress) or progress.is_done or self._live.error:
            return []
        more = "more " if progress.labels else ""
        words = "Labels are needed."
        if progress.about:
            words = f"About {wording.plural(progress.about, f'{more}label')} should decide it."
        key = self._screen.key_for("label"), "accent"
        line = joined((words, "strong"), " Press ", key, " to go on." if more else " to start.")
        return wrapped(line, width, " ")

    async def _ask_progress(self) -> None:
        with suppress(ParsevalError):  # The banner tells of it.
            self._progress = await self._live.ask(LabellingDesk.progress, self._live.pipeline)
        self._screen.redraw()

    async def _count(self) -> None:
        while self._passes and self._screen.is_active:
            try:
                some = await self._live.ask(
                    coverage.count_some, self._live.pipeline, self._at, on_page=self._passes[0]
                )
            except ParsevalError as error:
                self._passes = []
                self.table.show([], str(error))
                return
            self._counts.update(some.counts)
            self._at = some.stopped_at or 0
            if some.stopped_at is None:
                self._passes.pop(0)
            if self._passes[:1] != [False] or not self._fields:
                self._fields = field_coverage(some.fields, some.pipelines, self._counts)
                self.show()
        self._is_counting = False

    def _header(self, width: int) -> list[Text]:
        board = self._live.board
        note = wording.counts_line(board) if board else ""
        if self._passes and board:
            doing = "reading pages" if self._passes[0] else "counting"
            note = f"{doing}: {self._at:,} of {board.dataset_items:,}"
        title = f"Fields with “{self.filter}”" if self.filter else "What the outputs show"
        columns = CoverageTable(self._fields, width).header() if self.table.rows else []
        return [rule(plain(title, "heading"), width, note), *columns]

    def _line(self, field: FieldCoverage, width: int) -> Text:
        board = self._live.board
        labelled = {f.name: board.items - f.unlabelled for f in board.fields} if board else {}
        return CoverageTable(self._fields, width).line(field, labelled, bool(self._passes))
