"""The first screen: the answer, fields worst first, and the chosen field's strata."""

from collections.abc import Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widget import Widget

from parseval_tui import wording
from parseval_tui.analysis.causes.groups import CauseGroup
from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.review.desk.facade import ReviewDesk
from parseval_tui.scoreboard.ranking import lowest_first, worst_first
from parseval_tui.scoreboard.results import THIN_BELOW
from parseval_tui.tui.backend.board import WHOLE
from parseval_tui.tui.backend.cells import CellQueue
from parseval_tui.tui.drawing.banner import banner, headline
from parseval_tui.tui.drawing.causes import cause_line
from parseval_tui.tui.drawing.field_tree import (
    RARE,
    RARE_BELOW,
    TreeRow,
    flat_rows,
    through,
    tree_rows,
)
from parseval_tui.tui.drawing.run import progress_lines
from parseval_tui.tui.drawing.scores import FieldTable, StratumRow, failure_lines, stratum_line
from parseval_tui.tui.drawing.text import (
    fitted,
    indented,
    joined,
    plain,
    rule,
    shortened,
    spread,
    widest,
    wrapped,
)
from parseval_tui.tui.keymap import GROUPS, KeyAction
from parseval_tui.tui.screens.base import ConsoleScreen, following
from parseval_tui.tui.screens.causes import queue_of, why_no_causes
from parseval_tui.tui.screens.coverage import CoveragePane
from parseval_tui.tui.screens.diff import GoldDiff
from parseval_tui.tui.screens.items import ItemsScreen
from parseval_tui.tui.screens.labelling import LabellingScreen
from parseval_tui.tui.widgets.prompt import Prompt
from parseval_tui.tui.widgets.rows import RowList
from parseval_tui.tui.widgets.sheet import Note

_TREE_ABOVE = 40
_FEW = 6
_WIDE = 120
_LENSES = ("score", "precision", "recall", "exact", "partial", "grounded", "source_valid")


class ScoreboardScreen(ConsoleScreen):
    CONTEXT = "scoreboard"

    def __init__(self) -> None:
        super().__init__()
        self.fields: RowList[TreeRow] = RowList(
            lambda row, width: self._table(width).line(row, self.live.intervals.get(WHOLE, {})),
            lambda row: row.key,
            self._fields_header,
            self._field_chosen,
            id="fields",
        )
        self.strata: RowList[StratumRow] = RowList(
            self._stratum_line, lambda row: row.key, self._strata_header, id="strata"
        )
        self.causes: RowList[CauseGroup] = RowList(
            partial(cause_line, with_gain=False),
            lambda group: group.key,
            self._causes_header,
            id="causes",
        )
        self.coverage = CoveragePane(self)
        self.panes = [self.fields, self.causes, self.strata, self.coverage.table]
        self._wants_coverage: bool | None = None
        self._next = Note(self._next_lines, id="next")
        self._lens, self._by, self._filter = "score", "", ""
        self._as_tree: bool | None = None
        self._unfolded: set[str] = set()
        self._tables: dict[int, FieldTable] = {}
        self._names = 0
        self._listed: object = None

    def contents(self) -> ComposeResult:
        yield Note(self._banner, id="banner")
        with Container(id="panes"):
            yield self.fields
            with Container(id="side"):
                yield self.causes
                yield self.strata
        yield self.coverage.table
        yield Note(self._remarks, id="remarks")
        yield self._next

    def hints(self) -> Sequence[tuple[str, str]]:
        """Only what matters now. The rest are in the help and the palette."""
        live, row = self.live, self.fields.current
        board, pipelines = live.board, live.config.pipelines
        is_frozen = isinstance(pipelines.get(live.pipeline), OutputsPipeline)
        hints = [("review", "review")] if row else []
        if self._shows_coverage:
            hints = [("label", "label"), ("coverage", "scores")]
        elif board and board.unlabelled:
            hints += [("label", "label"), ("coverage", "outputs")]
        if row and row.is_group:
            hints.append(("fold", "fold" if row.unfolded else "unfold"))
        if live.decision and live.decision.waiting:
            hints.append(("apply", "apply"))
        if not is_frozen or (board and board.unjudged):
            hints.append(("run", "run"))
        hints.append(("decision", "why"))
        if board and board.items and not board.shows_judge:
            hints.append(("items", "worst items"))
        if len(pipelines) > 1:
            hints += [("compare", "compare"), ("next_pipeline", "pipeline")]
        return [*hints, ("quit", "quit")]

    def is_ready_for(self, action: KeyAction) -> bool:
        needs_rows = action.id in ("review", "items") or action in GROUPS["Moving"]
        if action.id in ("label", "coverage"):
            return self.live.decision is not None or self.live.error is not None
        return not needs_rows or self.live.board is not None or self.live.error is not None

    def update(self) -> None:
        if self._listing() != self._listed:
            self._list_fields()
        self._list_causes()
        self.coverage.update()
        if self._shows_coverage != self.has_class("-coverage"):
            self.toggle_class("-coverage")
            self.activate(self._first_pane)

    async def action_label(self) -> None:
        if self._has_unlabelled():
            await self.app.push_screen(LabellingScreen())

    def action_coverage(self) -> None:
        if self._has_unlabelled():
            self._wants_coverage = not self._shows_coverage
            self.redraw()

    async def action_open(self) -> None:
        if self._shows_coverage:
            await self.action_label()
        elif self.pane is self.causes and (group := self.causes.current):
            await self.review(queue_of(group, self.live.pipeline))
        elif row := self.fields.current:
            title, where = row.title, {}
            if self.pane is self.strata and (chosen := self.strata.current):
                by, value = chosen.key
                title, where = f"{title}, {by} = {value}", {by: value}
            names = tuple(field.name for field in row.fields)
            await self.review(CellQueue(title, self.live.pipeline, names, where))

    async def action_review_failed(self) -> None:
        if self.live.board and not self.live.board.failures:
            self.console.tell("No item has failed.")
        else:
            await self.review(
                CellQueue("items", self.live.pipeline, show="failed", one_an_item=True)
            )

    async def action_items(self) -> None:
        if self.live.board and self.live.board.shows_judge:
            # A list of them would give away the verdicts that a blind audit hides.
            self.console.tell(f"Press {self.key_for('review')} on a field to see its pages.")
        else:
            await self.app.push_screen(ItemsScreen())

    def action_apply(self) -> None:
        async def show() -> None:
            edit = await self.live.ask(ReviewDesk.gold_edit, self.live.pipeline)
            if not edit.changes:
                self.console.tell(next(iter(edit.left), "No correction or label is waiting."))
            elif self.is_active:
                await self.app.push_screen(GoldDiff(edit))

        self.load(show)

    def action_pipeline(self, step: int) -> None:
        names = list(self.live.config.pipelines)
        if len(names) > 1:
            self.live.choose(following(names, self.live.pipeline, step))

    def action_stratum_key(self) -> None:
        self._by = following(["", *self.live.keys], self._by)
        self.live.break_down_by(self._by)
        self._list_strata(from_top=True)

    def action_lens(self) -> None:
        fields = self.live.board.fields if self.live.board else ()
        known = [name for name in _LENSES if any(through(f, name) is not None for f in fields)]
        self._lens = following(known or ["score"], self._lens)
        self._list_fields()

    def action_filter(self) -> None:
        self.open_prompt(Prompt("filter fields:", self._filter, changed=self._set_filter))

    async def action_back(self) -> None:
        if self.pane is not self._first_pane:
            self.activate(self._first_pane)
        elif self._filter:
            self._set_filter("")

    def action_tree(self) -> None:
        self._as_tree = not self._is_tree
        self._list_fields()

    def action_fold(self) -> None:
        if (row := self.fields.current) and row.is_group:
            self._unfolded ^= {row.name}
            self._list_fields()

    def action_unfold(self) -> None:
        if (row := self.fields.current) and not row.unfolded:
            self.action_fold()

    def action_fold_up(self) -> None:
        row, rows = self.fields.current, self.fields.rows
        if row and not row.unfolded and row.depth:
            above = range(self.fields.cursor, -1, -1)
            self.fields.go_to(next(n for n in above if rows[n].depth < row.depth))
        if (row := self.fields.current) and row.unfolded:
            self.action_fold()

    @property
    def _shows_coverage(self) -> bool:
        """At first while most cells lack gold: labels go to the hard ones, so scores mislead."""
        board = self.live.board
        if board is None or not board.unlabelled:
            return False
        if self._wants_coverage is None:
            return board.unlabelled > sum(field.n for field in board.fields)
        return self._wants_coverage

    @property
    def _first_pane(self) -> Widget:
        return self.coverage.table if self._shows_coverage else self.fields

    def _has_unlabelled(self) -> bool:
        """If not, says so."""
        if self.live.board and self.live.board.unlabelled:
            return True
        self.console.tell("No cell is unlabelled.")
        return False

    @property
    def _is_tree(self) -> bool:
        many = self.live.board is not None and len(self.live.board.fields) > _TREE_ABOVE
        return not self._filter and (many if self._as_tree is None else self._as_tree)

    def _set_filter(self, text: str) -> None:
        self._filter = self.coverage.filter = text
        self.coverage.show()
        self._list_fields(from_top=True)

    def _listing(self) -> object:
        """All that the list of fields follows by itself."""
        return self.live.board, self._empty(), self._failing, self._named_fields()

    def _list_fields(self, *, from_top: bool = False) -> None:
        board, wanted = self.live.board, self._filter.strip().casefold()
        self._listed = self._listing()
        fields = board.fields if board and board.items else ()
        ranked = worst_first((f for f in fields if wanted in f.name.casefold()), self._lens)
        if board and self._is_tree:
            rows = tree_rows(ranked, self._lens, self._unfolded, self._named_fields(), board.items)
        else:
            rows = flat_rows(ranked)
        self._tables = {}
        self.set_class(len(fields) <= _FEW, "-few")
        self.fields.show(rows, self._empty(), from_top=from_top)
        self._list_causes()
        self._list_strata()
        self._next.redraw()
        self.key_bar.redraw()

    def _field_chosen(self) -> None:
        self._list_causes(from_top=True)
        self._list_strata(from_top=True)
        self._next.redraw()
        self.key_bar.redraw()

    def _list_causes(self, *, from_top: bool = False) -> None:
        found, row = self.live.explanation, self.fields.current
        groups = found.of(field.name for field in row.fields) if found and row else ()
        has_wrong = row and any(field.wrong for field in row.fields)
        empty = why_no_causes(self.live, row.fields[0]) if row and has_wrong else ""
        self.causes.show(groups, empty, from_top=from_top)

    def _causes_header(self, width: int) -> list[Text]:
        row = self.fields.current
        if row is None or not any(field.wrong for field in row.fields):
            return []
        title = f"Why {row.title} {'are' if row.name == RARE else 'is'} wrong"
        return [rule(title, width, f"{self.key_for('causes')} for all")]

    def _reachable_panes(self) -> list[Widget]:
        if self._shows_coverage:
            return [self.coverage.table]
        panes = super()._reachable_panes()
        empty = [pane for pane in (self.causes, self.strata) if not pane.rows]
        return [pane for pane in panes if pane not in empty]

    def _list_strata(self, *, from_top: bool = False) -> None:
        board, chosen, keys = self.live.board, self.fields.current, self.live.keys
        self._by = self._by if self._by in keys else ""
        name = _stratified(chosen)
        rows = [
            StratumRow(stratum, field, through(field, self._lens))
            for stratum in (board.strata if board and chosen else ())
            if self._by in ("", stratum.by)
            for field in stratum.fields
            if field.name == name and field.n
        ]
        rows.sort(key=lambda row: (lowest_first(row.score), -row.field.wrong, row.key))
        self._names = widest(" ".join(row.key) for row in rows)
        empty = "" if keys else 'To break scores down, set strata = ["KEY"] under [dataset].'
        self.strata.show(rows, empty if name else "", from_top=from_top)

    def _empty(self) -> str:
        board = self.live.board
        if board is None:
            return ""
        if board.items:
            return f"No field matches. Press {self.key_for('back')} to see them all."
        if self.live.is_running:
            return "Waiting for the first outputs."
        return f"Nothing to score yet. Press {self.key_for('run')} to run this pipeline."

    def on_resize(self) -> None:
        self._tables = {}

    def _table(self, width: int) -> FieldTable:
        if width not in self._tables:
            self._tables[width] = FieldTable(
                self.fields.rows,
                self._lens,
                set(self._failing),
                width,
                is_wide=self.app.size.width >= _WIDE,
            )
        return self._tables[width]

    def top(self, width: int) -> list[Text]:
        live, right = self.live, joined(headline(self.live), " ")
        if self._shows_coverage:
            right = Text()
        names = list(live.config.pipelines)
        tabs = [
            plain(f" {name} ", "chosen" if name == live.pipeline else "muted") for name in names
        ]
        left = joined(" ", *tabs)
        if left.cell_len + right.cell_len >= width and live.pipeline in names:
            at = names.index(live.pipeline)
            left = joined(" ", tabs[at], (f" {at + 1} of {len(names)}", "muted"))
            # Whose scores these are matters more than their last details.
            right.truncate(max(width - tabs[at].cell_len - 2, width // 2), overflow="ellipsis")
        return [spread(left, right, width)]

    def _banner(self, width: int) -> list[Text]:
        height, run = self.app.size.height, self.live.run
        lines = banner(self.live, width, 1 if height < 18 else 3 if height < 34 else 8)
        lines[1:1] = self.coverage.invitation(width)
        if run and run.state not in ("finished", "frozen"):
            lines += indented(progress_lines(run, width - 2))
        return lines

    def _fields_header(self, width: int) -> list[Text]:
        board = self.live.board
        title = f"Fields with “{self._filter}”" if self._filter else "Fields, worst first"
        heading = rule(title, width, wording.counts_line(board) if board else "")
        return [heading, self._table(width).header()] if self.fields.rows else [heading]

    def _strata_header(self, width: int) -> list[Text]:
        field = _stratified(self.fields.current)
        if not field:
            return []
        listed = {row.stratum.by for row in self.strata.rows}
        keys = self._by or " and ".join(key for key in self.live.keys if key in listed)
        title = f"{field} by {keys if 0 < len(keys) < 30 else 'stratum'}"
        is_thin = any(row.field.n < THIN_BELOW for row in self.strata.rows)
        # Said here too, as a narrow table of fields has no intervals.
        whole = self.live.intervals.get(WHOLE, {}) if self._lens == "score" else {}
        interval = wording.interval_text(whole.get(field))
        together = f"all together, 95%: {interval}" if interval else ""
        legend = wording.THIN_LEGEND if is_thin else ""
        said = ", ".join(filter(None, (together, legend)))
        fits = len(title) + len(said) + 6 <= width
        return [rule(title, width, said if fits else legend or together)]

    def _stratum_line(self, row: StratumRow, width: int) -> Text:
        intervals = self.live.intervals.get(row.key, {}) if self._lens == "score" else {}
        return stratum_line(row, intervals.get(row.field.name), self._names, width)

    def _next_lines(self, width: int) -> list[Text]:
        step = self._next_step() if self.app.size.height >= 18 else None
        if step is None:
            return []
        line = joined(" Press ", (self.key_for(step[0]), "accent"), f" to {step[1]}.")
        return [fitted(line, width)]

    def _next_step(self) -> tuple[str, str] | None:
        """An action and what it is good for, unless the banner or an empty list names a key."""
        live, row = self.live, self.fields.current
        board, decision = live.board, live.decision
        if not (board and decision and row) or live.error or live.is_running:
            return None
        if decision.waiting:
            corrections = wording.plural(decision.waiting.corrections, "correction")
            return "apply", f"write {corrections} into the gold"
        if self._shows_coverage or (decision.answer == "undecided" and board.unlabelled):
            return None
        if self.pane is not self.fields:
            return "review", "review the cells behind this line"
        failing = self._failing
        is_failing = not {field.name for field in row.fields}.isdisjoint(failing)
        if decision.answer == "undecided" and not self.fields.cursor:
            return "decision", "see what would decide it"
        if failing and not is_failing and not self.fields.cursor:
            return "decision", f"see what stops it from shipping: {wording.some_of(failing, 2)}"
        if row.name == RARE and not row.unfolded:
            return "fold", f"list the fields that fewer than {RARE_BELOW} items have"
        wrong = sum(field.wrong for field in row.own)
        cells = f"the {wording.plural(wrong, 'wrong cell')}" if wrong else "the cells"
        return "review", f"review {cells} of {shortened(row.title, 36)}"

    @property
    def _failing(self) -> list[str]:
        """The fields on which a clause fails."""
        results = self.live.decision.clauses if self.live.decision else ()
        return list({r.clause.field: r for r in results if r.clause.field and r.holds is False})

    def _named_fields(self) -> set[str]:
        """By a clause. A pattern names only the fields on which it does not hold."""
        results = self.live.decision.clauses if self.live.decision else ()
        clauses = [r.clause for r in results if r.clause.pattern is None or not r.holds]
        return {c.field for c in (*clauses, *self.live.config.gate.require) if c.field}

    def _remarks(self, width: int) -> list[Text]:
        board, decision, height = self.live.board, self.live.decision, self.app.size.height
        if board is None:
            return []
        notes = wording.board_notes(board, decision)
        if board.unscored_keys:
            notes.append(wording.unscored_text(board))
        said = [line for note in notes for line in wrapped(plain(note, "muted"), width - 1, " · ")]
        most = 4 if height >= 34 else 1
        if len(said) > most:
            more = joined((self.key_for("decision"), "accent"), " more ")
            said[most - 1] = spread(said[most - 1], more, width)
        failures = failure_lines(board, self.key_for("review_failed"), width, most)
        return [*failures, *said[:most]] if height >= 18 else failures


def _stratified(row: TreeRow | None) -> str:
    """The field whose strata are shown: a table itself, or the worst field of another group."""
    return row.own[0].name if row and row.name != RARE else ""
