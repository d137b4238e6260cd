"""The gate in full: every clause in every stratum, the veto test and the notes."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from parseval_tui import wording
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.drawing.banner import ClauseLine, answer, clause_line, veto_lines
from parseval_tui.tui.drawing.text import TextBlock, plain, rule, wrapped
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.widgets.blocks import Blocks
from parseval_tui.tui.widgets.rows import RowList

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

    async def action_open(self) -> None:
        if line := self.clauses.current:
            clause, stratum = line.result.clause, line.check.stratum
            where = {**clause.where, **({clause.each: stratum} if clause.each and stratum else {})}
            title = ", ".join(filter(None, (clause.field or "wrong cells", stratum)))
            fields = (clause.field,) if clause.field else ()
            await self.review(CellQueue(title, self.live.pipeline, fields, where))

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
                look = "muted" if line.check.holds else "doubt"
                yield TextBlock(wrapped(plain(remark, look), width))
        if warnings := wording.warnings(decision):
            yield TextBlock([rule("Before you trust this", width)])
            for warning in warnings:
                yield TextBlock(wrapped(warning, width, plain("! ", "doubt")))
        notes = wording.board_notes(board, decision)
        if board.unscored_keys:
            notes.append(wording.unscored_text(board, len(board.unscored_keys)))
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
