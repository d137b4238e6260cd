"""The gate in full: every clause in every stratum, the veto test and the notes."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui import wording
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.drawing.banner import (
    ClauseLine,
    answer,
    brief_banner,
    clause_line,
    veto_lines,
)
from parseval_tui.tui.drawing.text import TextBlock, plain, rule, wrapped
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note

_MOST_CAUSES = 3


class DecisionScreen(ConsoleScreen):
    CONTEXT = "decision"

    def __init__(self) -> None:
        super().__init__()
        self.clauses: RowList[ClauseLine] = RowList(
            clause_line,
            lambda line: (line.result.clause, line.is_stratum and line.check.stratum),
            self._header,
            self.update,
            id="clauses",
        )
        self._more = Blocks(id="more")
        self.panes = [self.clauses, self._more]

    def compose(self) -> ComposeResult:
        yield Note(lambda width: brief_banner(self.live, width), id="top")
        yield self.clauses
        yield self._more
        yield self.key_bar

    def hints(self) -> Sequence[tuple[str, str]]:
        return [
            ("review_clause", "review its cells"),
            ("next_pane", "scroll below"),
            ("back", "back"),
        ]

    def update(self) -> None:
        decision, lines = self.live.decision, []
        for result in wording.failing_first(decision.clauses if decision else ()):
            lines.append(ClauseLine(result, result.worst))
            # The clause's own line is that of its worst stratum, and names it if it does not hold.
            others = [c for c in result.strata if result.holds or c != result.worst]
            lines += [ClauseLine(result, check, is_stratum=True) for check in others]
        self.clauses.show(lines, "There is no clause. Add a [[gate.require]] table to gates.toml.")
        self._more.show(self._blocks, keep_place=True)

    async def action_review(self) -> None:
        if line := self.clauses.current:
            clause, stratum = line.result.clause, line.check.stratum
            where = {**clause.where, **({clause.each: stratum} if clause.each and stratum else {})}
            title = ", ".join(filter(None, (clause.field or "wrong cells", stratum)))
            fields = (clause.field,) if clause.field else ()
            await self.review(CellQueue(title, self.live.pipeline, fields, where))

    async def on_row_list_chosen(self) -> None:
        await self.action_review()

    def _header(self, width: int) -> list[Text]:
        counts = wording.counts_line(self.live.board) if self.live.board else ""
        if self.live.decision and (split := self.live.decision.split):
            counts = f"on {split} alone, of {counts}"
        return [*wrapped(answer(self.live)[1], width), rule("Clauses", width, counts)]

    def _blocks(self, width: int) -> Iterator[TextBlock]:
        board, decision, line = self.live.board, self.live.decision, self.clauses.current
        if board is None or decision is None:
            return
        if line:
            text = wording.clause_text(line.result, line.check)
            if len(text) + 4 > width:  # The list had to cut it.
                yield TextBlock(wrapped(text, width))
            if remark := wording.check_remark(line.result, line.check):
                yield TextBlock(
                    wrapped(plain(remark, "muted" if line.check.holds else "doubt"), width)
                )
        if warnings := wording.warnings(decision):
            yield TextBlock([rule("Before you trust this", width)])
            yield from (
                TextBlock(wrapped(warning, width, plain("! ", "doubt"))) for warning in warnings
            )
        notes = [note for note in board.notes if note != decision.blocker]
        if board.unscored_keys:
            notes.append(f"Not scored, as no gold has them: {', '.join(board.unscored_keys)}")
        causes = self.live.explanation.causes if self.live.explanation else ()
        steps = [*decision.next_steps, *[g.text for g in causes if g.blocks][:_MOST_CAUSES]]
        yield from _listed("Look at next", steps, width)
        if decision.veto and not decision.blocker:
            yield TextBlock(
                [rule("Veto test", width), *veto_lines(decision, board.headline, width)]
            )
        yield from _listed("Notes", notes, width)


def _listed(title: str, sentences: Sequence[str], width: int) -> Iterator[TextBlock]:
    if sentences:
        yield TextBlock([rule(title, width)])
    for sentence in dict.fromkeys(sentence.strip() for sentence in sentences):
        yield TextBlock(wrapped(sentence, width, "· "))
