"""Other rules and lines, tried on the frozen outputs of every pipeline."""

import asyncio
from collections.abc import Sequence
from functools import partial
from math import isfinite
from typing import Literal

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from parseval_tui import wording
from parseval_tui.analysis.analyst import Analyst
from parseval_tui.analysis.what_if import WhatIf
from parseval_tui.config.edit import Edit, FieldEdit, Switch
from parseval_tui.errors import ParsevalError
from parseval_tui.tui.backend import analysis
from parseval_tui.tui.drawing import what_if as drawing
from parseval_tui.tui.drawing.banner import error_lines
from parseval_tui.tui.drawing.text import joined, plain, rule, widest, wrapped
from parseval_tui.tui.drawing.what_if import (
    BeforeAfter,
    Rules,
    Setting,
    SettingsTable,
    setting_text,
)
from parseval_tui.tui.edits import Line, UnsavedEdits, choices_of, place_of
from parseval_tui.tui.keymap import KeyAction
from parseval_tui.tui.screens.analysis import AnalysisScreen
from parseval_tui.tui.screens.base import following
from parseval_tui.tui.screens.diff import RulesDiff
from parseval_tui.tui.widgets.prompt import Prompt
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note

_REST_S = 0.3
"""Scoring four rules holds up every other question, so the cursor must rest on a list first."""


class WhatIfScreen(AnalysisScreen):
    CONTEXT = "what_if"

    def __init__(self) -> None:
        super().__init__()
        self.outcomes: RowList[BeforeAfter] = RowList(
            self._outcome, lambda o: o.before.pipeline, self._outcomes, self._choose, id="outcomes"
        )
        self.fields: RowList[Setting] = RowList(
            lambda row, width: SettingsTable(self._widths, width).line(row),
            lambda row: row.after.name,
            self._fields_header,
            self.redraw,
            id="fields",
        )
        self.clauses: RowList[Line] = RowList(
            self._line, lambda line: place_of(line.moved_to(0)), self._clauses_header, id="clauses"
        )
        self.panes = [self.fields, self.clauses, self.outcomes]
        self.edits = UnsavedEdits()
        self._tried: WhatIf | None = None
        self._good: list[Edit] = []
        self._based_on: object = None
        self._rules: dict[str, Rules | None] = {}
        self._filter = ""
        self._widths = drawing.setting_widths(())
        self._is_leaving = self._wants_diff = False

    def contents(self) -> ComposeResult:
        yield self.outcomes
        with Container(id="panes"):
            yield self.fields
            with Container(id="side"):
                yield self.clauses
                yield Note(self._detail, id="detail")

    def hints(self) -> Sequence[tuple[str, str]]:
        last = [("edit_undo", "undo"), ("edit_save", "save")] if self.edits.steps else []
        if self.pane is not self.fields:
            moves = [("edit_more", "raise"), ("edit_less", "lower"), ("edit_type", "type it")]
            return [*(moves if self.pane is self.clauses else ()), *last, ("next_pane", "pane")]
        row = self.fields.current
        has_weight = row is not None and row.after.weight is not None
        keys = [key for key in ("match", "order", "lens") if row and choices_of(row.after, key)]
        if row and row.after.ignore_case is not None:
            keys += ["case", "spacing", "punctuation"]
        return [
            *[("edit_tier", "tier"), ("edit_more", "weight" if has_weight else ""), *last],
            *[(f"edit_{key}", key) for key in keys],
            *[("next_pane", "clauses"), ("edit_filter", "filter"), ("back", "back")],
        ]

    def question(self) -> tuple[Edit, ...]:
        return self.edits.standing()

    async def fetch(self) -> None:
        if (now := (self.live.revision, self.live.written)) != self._based_on:
            if self.edits.rebase(await self.live.ask(Analyst.what_if, strata=False)):
                self.console.tell(
                    "gates.toml has other clauses now, so your thresholds were reset."
                )
            self._based_on, self._good = now, []
        steps, edits, base = list(self.edits.steps), self.question(), self.edits.base
        try:
            if edits and base:
                self._tried = await self.live.ask(Analyst.what_if, edits, base.before, strata=False)
            else:
                self._tried = base
        except ParsevalError as error:
            self.console.tell(f"That change was taken back: {error.cause}", error=True)
            self.edits.steps = self._good[:] if steps != self._good else []
            raise
        self._good, self._rules = steps, {}

    def present(self) -> None:
        if (tried := self._tried) is None:
            self.fields.show((), self.problem)
            return
        pairs = zip(tried.before.standings, tried.after.standings, strict=True)
        outcomes = [BeforeAfter(*pair) for pair in pairs]
        self.outcomes.show(sorted(outcomes, key=lambda o: o.before.pipeline != self.live.pipeline))
        self._choose()
        if self._wants_diff and self.is_answered:
            self._wants_diff = False
            self.action_save()

    def update(self) -> None:
        super().update()
        row = self.fields.current
        if row and row.after.order and self.is_answered and row.after.name not in self._rules:
            self._rules = {name: found for name, found in self._rules.items() if found}
            self._rules[row.after.name] = None
            self.load(partial(self._score_rules, row.after.name), "rules")

    def take_key(self, key: events.Key) -> bool:
        if super().take_key(key):
            return True
        action = self.console.bound_to(key)
        id = action.id if action else ""
        leaves = id == "quit" or (id == "back" and not self._filter)
        warned, self._wants_diff = self._is_leaving, False
        self._is_leaving = leaves and not warned and bool(self.edits.standing())
        if warned != self._is_leaving:
            self.redraw()
        return self._is_leaving

    def action_cycle(self, key: Literal["tier", "match", "order", "lens"]) -> None:
        if self.pane is not self.fields or (row := self.fields.current) is None:
            return
        field = row.after
        if choices := choices_of(field, key):
            now = self.edits.value(FieldEdit(field.name, key, getattr(field, key)))
            self._make(FieldEdit(field.name, key, following(choices, str(now))))
        else:
            self.console.tell(f"{field.name} has no {key} to change.")

    def action_switch(self, key: Switch) -> None:
        if self.pane is not self.fields or (row := self.fields.current) is None:
            return
        name, now = row.after.name, getattr(row.after, key)
        if now is None:
            self.console.tell("Only the fields of a record have that switch.")
        else:
            self._make(FieldEdit(name, key, not self.edits.value(FieldEdit(name, key, now))))

    def action_nudge(self, step: int) -> None:
        if edit := self._number():
            self._set(self.edits.nudged(edit, step))

    def action_type(self) -> None:
        if edit := self._number():
            what = "weight" if isinstance(edit, FieldEdit) else "threshold"
            label = f"{what} (now {setting_text(self.edits.value(edit))}):"
            self.open_prompt(Prompt(label, entered=self._typed))

    def action_filter(self) -> None:
        self.activate(self.fields)
        self.open_prompt(Prompt("filter fields:", self._filter, changed=self._set_filter))

    def action_undo(self) -> None:
        del self.edits.steps[-1:]
        self.redraw()

    def is_ready_for(self, action: KeyAction) -> bool:
        return self.is_answered if self._wants_diff else super().is_ready_for(action)

    def action_save(self) -> None:
        if not self.is_answered:
            self._wants_diff = True
        elif self._tried and self._tried.draft.diff and not self.problem:
            self.app.push_screen(RulesDiff(self._tried.draft, self.edits.steps.clear))
        else:
            self.console.tell("There is nothing to save.")

    async def action_back(self) -> None:
        if self._filter:
            self._set_filter("")
        else:
            await super().action_back()

    def _number(self) -> Edit | None:
        """The weight or the line under the cursor, as an edit that would leave it as it is."""
        if self.pane is self.clauses and (line := self.clauses.current):
            return line.moved_to(getattr(line.clause, line.key))
        if self.pane is self.fields and (row := self.fields.current):
            if row.after.weight is not None:
                return FieldEdit(row.after.name, "weight", row.after.weight)
            self.console.tell("Only the fields of a record have weights.")
        return None

    def _typed(self, text: str) -> None:
        try:
            value = float(text)
        except ValueError:
            value = float("nan")
        if isfinite(value):
            self._set(value)
        elif text.strip():
            self.console.tell(f'"{text}" is not a number. Type one such as 0.95.', error=True)

    def _set(self, value: float) -> None:
        value = round(value, 10)
        value = int(value) if value == int(value) and abs(value) < 1e15 else value
        if self.pane is self.clauses and (line := self.clauses.current):
            self._make(line.moved_to(value))
        elif row := self.fields.current:
            self._make(FieldEdit(row.after.name, "weight", value))

    def _make(self, edit: Edit) -> None:
        self.edits.steps.append(edit)
        self.redraw()

    def _set_filter(self, text: str) -> None:
        self._filter = text
        self._choose(from_top=True)

    def _choose(self, *, from_top: bool = False) -> None:
        tried, base, outcome = self._tried, self.edits.base, self.outcomes.current
        if not (tried and base and outcome):
            return
        wanted = self._filter.strip().casefold()
        settings = drawing.settings_of(base, tried, outcome)
        rows = [setting for setting in settings if wanted in setting.after.name.casefold()]
        self._widths = drawing.setting_widths(rows)
        self.fields.show(rows, "No field matches.", from_top=from_top)
        self.clauses.show(list(self.edits.lines(tried, outcome.after.decision)), "There is none.")
        self.redraw()

    async def _score_rules(self, name: str) -> None:
        await asyncio.sleep(_REST_S)
        rules, row = self._rules, self.fields.current
        if row and row.after.name == name and self.is_answered:
            rules[name] = await self.live.ask(analysis.list_rules, name, self.question())
        else:
            rules.pop(name, None)
        self.redraw()

    def top(self, width: int) -> list[Text]:
        changes = wording.plural(count := len(self.edits.standing()), "unsaved change")
        said = "Try other rules and thresholds."
        if self._is_leaving:
            said = f"{changes}: press again to discard, or {self.key_for('edit_save')} to save."
        elif count:
            said = f"{changes}. The real gate is as it was."
        lead = joined((" WHAT IF ", "undecided"), " ")
        lines = wrapped(plain(said, "bad" if self._is_leaving else "strong"), width, lead)
        return [*lines[:2], *error_lines(self.live, width)[:2]]

    def _names(self, width: int) -> int:
        return min(widest((o.before.pipeline for o in self.outcomes.rows), 8) + 2, width // 4)

    def _outcomes(self, width: int) -> list[Text]:
        if not self.outcomes.rows:
            return [plain("" if self.problem else "Scoring every pipeline…", "muted")]
        return [drawing.outcome_header(self._names(width), width)]

    def _outcome(self, outcome: BeforeAfter, width: int) -> Text:
        state = "working" if not self.is_up_to_date else "tried" if self.question() else "unedited"
        return drawing.outcome_line(outcome, self._names(width), width, state)

    def _fields_header(self, width: int) -> list[Text]:
        title = f"Fields with “{self._filter}”" if self._filter else "Fields"
        name = self.outcomes.current.before.pipeline if self.outcomes.current else ""
        return [rule(title, width, name), SettingsTable(self._widths, width).header()]

    def _clauses_header(self, width: int) -> list[Text]:
        count = len(self.clauses.rows)
        return [rule("Clauses", width, wording.plural(count, "threshold") if count else "")]

    def _line(self, line: Line, width: int) -> Text:
        subjects = widest(wording.clause_subject(each.clause) for each in self.clauses.rows)
        return drawing.line_text(line, self.edits.original(line.moved_to(0)), subjects, width)

    def _detail(self, width: int) -> list[Text]:
        """A narrow window has room for one section: the one that is about the cursor's row."""
        tried, outcome, row = self._tried, self.outcomes.current, self.fields.current
        if not (tried and outcome):
            return []
        width, sections = width - 2, []
        if row and row.after.order and self.pane is self.fields:
            places = {s.pipeline: n for n, s in enumerate(tried.after.standings)}
            scored = (o.after.pipeline for o in self.outcomes.rows if o.after.board)
            names = {places[name]: name for name in scored}
            rules = self._rules.get(row.after.name) if self.is_answered else None
            sections.append(drawing.rules_lines(row.after, rules, names, width))
        if (decision := outcome.after.decision) and decision.veto and not decision.blocker:
            first = row.after.name if row else ""
            sections.append(drawing.veto_section(decision, tried.after.headline, first, width))
        if edits := self.question():
            said = (drawing.edit_text(edit, self.edits) for edit in edits)
            sections.append([rule("Unsaved changes", width), *said])
        if self.has_class("-short") or self.has_class("-narrow"):
            return [joined(" ", line) for section in sections[:1] for line in section]
        return [joined(" ", line) for section in sections for line in (*section, Text())]
