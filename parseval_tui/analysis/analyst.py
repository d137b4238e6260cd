"""The facade for comparisons, the trend, what-ifs and reports: `project.analysis`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from parseval_tui.analysis.briefing import Briefing, baseline_of, briefing_of
from parseval_tui.analysis.causes.acceptance import ProposedRule, propose_rule
from parseval_tui.analysis.causes.advice import with_causes
from parseval_tui.analysis.causes.changes import CauseChanges, cause_changes
from parseval_tui.analysis.causes.explanation import Explanation, explain
from parseval_tui.analysis.causes.groups import CauseGroup
from parseval_tui.analysis.comparison import Comparison, NamedSide, compare
from parseval_tui.analysis.dossier import Dossier, dossier_of
from parseval_tui.analysis.faults import Fault, fault_of
from parseval_tui.analysis.heat_map import HeatMap, heat_map
from parseval_tui.analysis.history import keep
from parseval_tui.analysis.output_pairs import OutputPair, output_pair
from parseval_tui.analysis.overview import Overview, overview
from parseval_tui.analysis.past import evaluation_of
from parseval_tui.analysis.repeats import Spread, spread
from parseval_tui.analysis.routing import Routing, routing
from parseval_tui.analysis.trend import Trend, trend
from parseval_tui.analysis.what_if import ListRule, WhatIf, list_rules, what_if
from parseval_tui.arguments import AnyPath, as_keys, optional_path
from parseval_tui.config.edit import Draft, Edit, save
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.evaluator import Evaluator, Facade, fresh
from parseval_tui.evaluation.sampling import tried_samples
from parseval_tui.gate.decision import Decision
from parseval_tui.review.desk.waiting import waiting
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.tasks.cells import Cell


class Analyst(Facade):
    """Calls no model or command.

    Results are frozen and can be pickled. Every method may raise a `ParsevalError`.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._past: dict[tuple[str, bool], tuple[int, Evaluation]] = {}

    @fresh
    def overview(self, *, machine: bool = False, strata: bool = True) -> Overview:
        """All pipelines in one table. Without `strata` in their boards, it is much quicker."""
        evaluate = partial(self._evaluator.evaluate, machine=machine)
        return overview(self._evaluator.workspace, evaluate, strata)

    @fresh
    def compare(
        self, a: str, b: str, *, by: Sequence[str] = (), machine: bool = False, full: bool = True
    ) -> Comparison:
        """B against A. Each is `NAME`, `NAME@RUN`, `NAME@previous` or a trend point's reference.

        Unless it is `full`, it has no strata and its sides have no decision, which is much quicker.
        """
        self._past.clear()
        first, second = (NamedSide(name, self.side(name, machine)) for name in (a, b))
        return compare(first, second, as_keys(by), full=full)

    @fresh
    def side(self, reference: str, machine: bool = False) -> Evaluation:
        """The evaluation behind one side of the last comparison, for its cells in full."""
        return self._side(reference, machine)

    def _side(self, reference: str, machine: bool) -> Evaluation:
        evaluator = self._evaluator
        if not isinstance(reference, str) or reference in evaluator.config.pipelines:
            return evaluator.evaluate(reference, machine=machine)
        known = self._past.get((reference, machine))
        if known is None or known[0] != evaluator.revision:
            past = evaluation_of(evaluator, reference, machine)
            known = self._past[reference, machine] = evaluator.revision, past
        return known[1]

    @fresh
    def cell_pair(
        self, a: str, b: str, id: str, field: str, *, machine: bool = False
    ) -> tuple[Cell | None, Cell | None]:
        """A changed cell on both sides. A column has none on a side where it has no row."""
        first, second = (self.side(name, machine).cells_of(id, [field]) for name in (a, b))
        return next(iter(first), None), next(iter(second), None)

    @fresh
    def output_pair(self, a: str, b: str, id: str) -> OutputPair:
        """What both sides gave for one item."""
        return output_pair(self.side(a), self.side(b), id)

    @fresh
    def routing(
        self, by: Sequence[str], field: str | None = None, *, machine: bool = False
    ) -> Routing:
        """All pipelines by stratum, on the headline or one field, and a route between them."""
        return routing(self._evaluator, as_keys(by), field, machine)

    @fresh
    def explain(
        self, pipeline: str | None = None, *, machine: bool = False, ocr: bool = False
    ) -> Explanation:
        """The wrong cells by field and cause, with what to fix first.

        `ocr` first has Tesseract read the scans that have a cell of no known cause.
        """
        return explain(self._evaluator.evaluate(pipeline, machine=machine), ocr=ocr)

    @fresh
    def cause_changes(self, a: str, b: str, *, machine: bool = False) -> CauseChanges:
        """The causes that are new in B, and those of A that are gone. Sides as in `compare`."""
        return cause_changes(self.side(a, machine), self.side(b, machine))

    @fresh
    def propose_rule(self, groups: Sequence[CauseGroup]) -> ProposedRule:
        """One rule that accepts these causes, tried on every pipeline. `save` takes its draft."""
        return propose_rule(self._evaluator, groups)

    def advised(self, evaluation: Evaluation, decision: Decision) -> Decision:
        """With the causes behind its next steps, and the corrections that are waiting."""
        found = decision.waiting or waiting(self._evaluator, evaluation)
        return replace(with_causes(evaluation, decision), waiting=found)

    def fault(self, cell: Cell) -> Fault:
        """A wrong cell's first wrong part, with what to look for on the page."""
        return fault_of(cell, self._evaluator.workspace.scorer.rubric)

    def keep(
        self,
        evaluation: Evaluation,
        decision: Decision | None = None,
        *,
        board: Scoreboard | None = None,
        replaced: bool = False,
    ) -> bool:
        """Enter an evaluation in the trend, if the store can be written and it is not a repeat.

        `decision` and `board` spare working them out again. `replaced` says that its outputs are
        not the pipeline's own.
        """
        with suppress(ParsevalError):
            return keep(evaluation, decision or evaluation.decision(), board, replaced=replaced)
        return False

    @fresh
    def keep_try(self, pipeline: str | None = None) -> None:
        """Keep the first evaluation on each sample, so that later ones can count it."""
        with suppress(ParsevalError):
            evaluation = self._evaluator.evaluate(pipeline)
            sample = evaluation.sample()
            if sample and sample not in tried_samples(evaluation.workspace, evaluation.pipeline):
                self.keep(evaluation)

    @fresh
    def trend(self, pipeline: str | None = None, *, last: int = 30, machine: bool = False) -> Trend:
        """The latest points. `keep` the present first, for it to be among them."""
        evaluator = self._evaluator
        return trend(evaluator, evaluator.config.pipeline_name(pipeline), last, machine)

    @fresh
    def what_if(
        self, edits: Sequence[Edit] = (), before: Overview | None = None, *, strata: bool = True
    ) -> WhatIf:
        """Every pipeline with and without the edits. Nothing is written.

        Passing the last result's `before` halves the work, while no refresh has changed anything.
        """
        return what_if(self._evaluator, edits, before, strata)

    @fresh
    def list_rules(self, field: str, edits: Sequence[Edit] = ()) -> tuple[ListRule, ...]:
        """A list field under each order and match, on top of the edits."""
        return list_rules(self._evaluator, field, edits)

    def save(self, draft: Draft) -> None:
        """Write a what-if to gates.toml, unless that has changed since."""
        save(draft)
        self._evaluator.refresh()

    @fresh
    def spread(
        self, pipeline: str | None = None, run: int | None = None, *, machine: bool = False
    ) -> Spread:
        """Of a run with repeats; by default the latest."""
        evaluator = self._evaluator
        return spread(evaluator, evaluator.config.pipeline_name(pipeline), run, machine)

    @fresh
    def heat_map(
        self, by: Sequence[str], pipeline: str | None = None, *, intervals: bool = False
    ) -> HeatMap:
        """By one meta key, or the cross-tab of several."""
        by = as_keys(by)
        board = self._evaluator.evaluate(pipeline).scoreboard(by, intervals=intervals)
        return heat_map(board, ",".join(by))

    def briefing(
        self, evaluation: Evaluation, baseline: str | None = None, *, crops: bool = False
    ) -> Briefing:
        """What a report's opening says besides the decision. `baseline` is a side as in `compare`.

        By default it is the first that a clause names, or else the pipeline called `baseline`.
        """
        side = partial(self._side, machine=evaluation.book is None)
        return briefing_of(evaluation, baseline or baseline_of(evaluation), side, crops=crops)

    def dossier(
        self,
        evaluation: Evaluation,
        decision: Decision | None = None,
        board: Scoreboard | None = None,
        *,
        crops: bool = False,
        replacement: AnyPath | None = None,
        baseline: str | None = None,
    ) -> Dossier:
        """What `html_report` and `markdown_report` take. Only `crops` opens a document.

        `replacement` is the file that took the place of the pipeline's outputs, if one did.
        """
        decision = self.advised(evaluation, decision or evaluation.decision())
        board = board or evaluation.scoreboard(intervals=True)
        briefing = self.briefing(evaluation, baseline, crops=crops)
        file = optional_path(replacement)
        return dossier_of(evaluation, decision, board, briefing, crops=crops, replacement=file)
