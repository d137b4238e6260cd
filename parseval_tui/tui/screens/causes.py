"""Every cause of the pipeline's wrong cells, with what to fix first."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from parseval_tui import wording
from parseval_tui.analysis.analyst import Analyst
from parseval_tui.analysis.causes.acceptance import alike
from parseval_tui.analysis.causes.groups import CauseGroup, rule_text
from parseval_tui.scoreboard.results import FieldScore
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.drawing.causes import cause_line, cause_lines, effect_blocks
from parseval_tui.tui.drawing.field_tree import FOLD_ABOVE
from parseval_tui.tui.drawing.text import indented, joined, plain, rule, wrapped
from parseval_tui.tui.keymap import KeyAction
from parseval_tui.tui.live import Live
from parseval_tui.tui.screens.base import ConsoleScreen
from parseval_tui.tui.screens.diff import RulesDiff
from parseval_tui.tui.widgets.prompt import Prompt
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note


def queue_of(group: CauseGroup, pipeline: str) -> CellQueue:
    cells = tuple((id, group.field) for id in group.ids)
    return CellQueue(f"{group.field}: {group.cause}", pipeline, (group.field,), cells=cells)


def why_no_causes(live: Live, field: FieldScore | None = None) -> str:
    if live.explanation is not None and field and field.table:
        return f"Its rows are missed or added: see {field.table}."
    if live.explanation is not None:
        return "No cell is known to be wrong."
    return "Causes come when the run ends." if live.is_running else "Looking for causes…"


class CausesScreen(ConsoleScreen):
    CONTEXT = "causes"

    def __init__(self) -> None:
        super().__init__()
        self.causes: RowList[CauseGroup] = RowList(
            cause_line, lambda group: group.key, self._header, self.redraw, id="causes"
        )
        self.panes = [self.causes]
        self._filter = ""
        self._is_proposing = False

    def contents(self) -> ComposeResult:
        yield self.causes
        yield Note(self._below, id="below")

    def hints(self) -> Sequence[tuple[str, str]]:
        group = self.causes.current
        accept = [("accept_cause", "accept")] if group and group.rule else []
        return [("review_cause", "review"), *accept, ("filter_causes", "filter"), ("back", "back")]

    def is_ready_for(self, action: KeyAction) -> bool:
        live = self.live
        is_known = live.is_explained or live.is_running or live.error is not None
        return action.is_everywhere or (is_known and not self._is_proposing)

    def update(self) -> None:
        every, wanted = self._every, self._filter.strip().casefold()
        rows = [group for group in every if wanted in f"{group.cause} {group.text}".casefold()]
        self.causes.show(rows, "No cause matches." if every else why_no_causes(self.live))

    async def action_open(self) -> None:
        if group := self.causes.current:
            await self.review(queue_of(group, self.live.pipeline))

    def action_accept(self, everywhere: bool) -> None:
        group = self.causes.current
        if group and group.rule:
            self._is_proposing = True
            self.load(partial(self._propose, alike(group, self._every) if everywhere else [group]))
            self.redraw()
        elif group:
            self.console.tell("No rule accepts these: they differ in more than their format.")

    def action_filter(self) -> None:
        self.open_prompt(Prompt("filter causes:", self._filter, changed=self._set_filter))

    async def action_back(self) -> None:
        if self._filter:
            self._set_filter("")
        else:
            await super().action_back()

    @property
    def _every(self) -> Sequence[CauseGroup]:
        """Among many fields, the largest gains are those of fields that one item has."""
        causes = self.live.explanation.causes if self.live.explanation else ()
        if self.live.board and len(self.live.board.fields) > FOLD_ABOVE:
            return sorted(causes, key=lambda group: (not group.blocks, -len(group.ids)))
        return causes

    async def _propose(self, groups: Sequence[CauseGroup]) -> None:
        try:
            proposed = await self.live.ask(Analyst.propose_rule, groups)
            if self.is_active:
                effects = partial(effect_blocks, proposed)
                await self.app.push_screen(RulesDiff(proposed.draft, lambda: None, effects))
        finally:
            self._is_proposing = False

    def _set_filter(self, text: str) -> None:
        self._filter = text
        self.redraw()

    def _header(self, width: int) -> list[Text]:
        title = f"Causes with “{self._filter}”" if self._filter else "Causes"
        cells = sum(len(group.ids) for group in self.causes.rows)
        legend = plain("    gain  in the field's score; ✗ counts against the gate", "muted")
        heading = rule(title, width, wording.plural(cells, "wrong cell") if cells else "")
        return [heading, legend] if cells else [heading]

    def _below(self, width: int) -> list[Text]:
        if (group := self.causes.current) is None or self.app.size.height < 18:
            return []
        lines = cause_lines(group, width - 2)
        if self._is_proposing:
            lines.append(plain("Trying the rule on every pipeline…", "doubt"))
        elif group.rule:
            keys: list[str | tuple[str, str]]
            keys = [(self.key_for("accept_cause"), "accent"), f" tries {rule_text(group.rule)}"]
            if (fields := len({each.field for each in alike(group, self._every)})) > 1:
                key = self.key_for("accept_alike")
                keys += ["; ", (key, "accent"), f" does so for {fields:,} fields in one rule"]
            lines += wrapped(joined(*keys, "."), width - 2)
        return indented(lines)
