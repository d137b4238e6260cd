"""One pipeline's scores, kept in step with its outputs and with people's verdicts."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from msgspec import structs

from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.errors import InputError, suggest
from parseval_tui.evaluation.batches import score_cases
from parseval_tui.evaluation.changes import changes_since_last
from parseval_tui.evaluation.facts import decision_of
from parseval_tui.evaluation.gold_doubts import GoldDoubts
from parseval_tui.evaluation.listing import Shown, cell_lines
from parseval_tui.evaluation.summary import summarise
from parseval_tui.evaluation.workload import workload_of
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.gate.decision import Decision
from parseval_tui.jsonio import Json
from parseval_tui.machine import without_garbage_collection
from parseval_tui.model import Output, Outputs, Renamed
from parseval_tui.pipelines.collect import Collector
from parseval_tui.pipelines.frozen import content_of
from parseval_tui.pipelines.origins import Origins, origins_of
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.carrying import renamed_verdicts
from parseval_tui.scoreboard.ledger import Ledger, Scored, where_of
from parseval_tui.scoreboard.metrics import GROUNDING
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.scoreboard.workload import Workload
from parseval_tui.tasks.cells import Cell, CellLine
from parseval_tui.tasks.fields.score import AmbiguousKeys
from parseval_tui.tasks.tally import Counts, ItemScore, Rulings, Tally, tally, total
from parseval_tui.tasks.task import Case


class Evaluation:
    """Made by `Project.evaluate`. Nothing here calls a model, runs a command or needs to write."""

    def __init__(
        self,
        workspace: Workspace,
        pipeline: str,
        book: Book | None,
        outputs_path: Path | None = None,
        given: Outputs | None = None,
        baseline: Callable[[str], "Evaluation"] | None = None,
    ) -> None:
        """With no `book`, people's verdicts are left out. `given` outputs, such as a past run's,
        are scored in place of the pipeline's. `baseline` evaluates the one that a clause names."""
        self.workspace = workspace
        self.pipeline = pipeline
        self.book = book
        self.ledger = Ledger()
        self.cases: dict[str, Case] = {}
        """The items that are scored."""
        self.outputs = Outputs({})
        self._given = given
        self._baseline = baseline
        self._outputs_path = outputs_path
        config = workspace.config
        source = config.pipelines[pipeline]
        self._frozen = outputs_path or (
            source.outputs if isinstance(source, OutputsPipeline) else None
        )
        self._grounding: dict[str, Mapping[str, Counts] | None] | None = None
        if any(clause.metric in GROUNDING for clause in config.gate.require):
            self._grounding = {}
        self._machine: dict[str, ItemScore] = {}
        self._content: str | None = None
        self._origins: Origins | None = None
        self.gold_doubts = GoldDoubts(self)

    @cached_property
    def collector(self) -> Collector:
        space = self.workspace
        return Collector(
            space.config,
            space.dataset,
            self.pipeline,
            space.store,
            space.documents,
            self._outputs_path,
        )

    @property
    def content(self) -> str:
        """A hash of the scored outputs, in which an item that has none has an error."""
        if self._content is None:
            self._content = content_of(case.output for case in self.cases.values())
        return self._content

    @property
    def origins(self) -> Origins:
        if self._origins is None:
            config, dataset = self.workspace.config, self.workspace.dataset
            self._origins = origins_of(config, dataset, self.pipeline, self._outputs_path)
        return self._origins

    @cached_property
    def changes(self) -> tuple[str, ...]:
        """What has made the gate easier. Past outputs and what-ifs have no last evaluation."""
        if self._given is not None:
            return ()
        return changes_since_last(self.workspace, self.pipeline, self.content)

    @property
    def unread(self) -> frozenset[str]:
        """The items whose values were to be looked for in a document that cannot be read."""
        return frozenset(id for id, found in (self._grounding or {}).items() if found is None)

    @property
    def is_past(self) -> bool:
        return self._given is not None

    def follow_outputs(self, *, files_changed: bool = True) -> bool:
        """Score what is new or changed. Says whether anything was."""
        if files_changed:
            self._origins = None
        with without_garbage_collection():
            outputs = self._given or self.collector.collect(files_changed=files_changed)
            cases = self._cases(outputs)
            changed = [case for id, case in cases.items() if _differs(self.cases.get(id), case)]
            # Of a few changes, hashing all the outputs would take longer than scoring them.
            content = None if self.cases else content_of(case.output for case in changed)
            scores = self._machine_scores(changed, content)
            dropped = self.cases.keys() - cases.keys()
            moved = replace(outputs, by_id={}) != replace(self.outputs, by_id={})
            self.outputs, self.cases, self._content = outputs, cases, content
            self._machine.update(zip((case.item.id for case in changed), scores, strict=True))
            if self._grounding is not None:
                self._ground(changed)
            self.ledger.update([self._scored(case) for case in changed], dropped)
            if files_changed and self.book is not None:
                # A document that changed lets an accept lapse.
                self.follow_verdicts(self.book.ids - {case.item.id for case in changed})
        self.workspace.documents.flush()
        return bool(changed or dropped or moved)

    def follow_verdicts(self, ids: Collection[str]) -> None:
        """Lay the verdicts over these items again."""
        self.ledger.update([self._scored(self.cases[id]) for id in ids if id in self.cases])

    def ground(self, limit: int | None = None) -> bool:
        """Read documents to add `grounded` and `source_valid`. Says whether all are now read."""
        if self._grounding is None:
            self._grounding = {}
        waiting = [case for id, case in self.cases.items() if id not in self._grounding]
        self._ground(waiting[:limit])
        self.follow_verdicts([c.item.id for c in waiting[:limit] if self._grounding[c.item.id]])
        self.workspace.documents.flush()
        return limit is None or len(waiting) <= limit

    def scoreboard(self, by: Sequence[str] = (), *, intervals: bool = False) -> Scoreboard:
        """`by` names further meta keys: one adds its strata, several add their cross-tab."""
        return summarise(self, by, intervals)

    def decision(self) -> Decision:
        names = {
            clause.baseline for clause in self.workspace.config.gate.require if clause.baseline
        }
        if names and self._baseline is None:
            raise InputError("a clause has a baseline, which these outputs were scored without")
        return decision_of(self, {n: self._baseline(n) for n in sorted(names) if self._baseline})

    def rescored(self, outputs: Outputs) -> "Evaluation":
        """Other outputs of this pipeline, under the same rules and verdicts."""
        other = Evaluation(self.workspace, self.pipeline, self.book, given=outputs)
        other.follow_outputs()
        return other

    def workload(self) -> Workload:
        return workload_of(self)

    def cell_lines(
        self,
        field: str | None = None,
        where: Mapping[str, Json] | None = None,
        show: Shown = "all",
        search: str = "",
    ) -> list[CellLine]:
        """Wrong ones first. `search` looks through ids, field names and values, in any case."""
        if field is not None:
            self._check_field(field)
        items = self.ledger.within(where_of(where or {}))
        return cell_lines(self.workspace.scorer, items, self.cases, field, show, search)

    def cell(self, id: str, field: str) -> Cell:
        self._check_field(field)
        cells = self.cells_of(id, [field])
        if not cells:
            cause = f'item "{id}" has no row with "{field}"'
            raise InputError(cause, "Name the table itself.")
        return cells[0]

    def cells_of(self, id: str, fields: Collection[str] | None = None) -> list[Cell]:
        if id not in self.workspace.items:
            raise InputError(f'there is no item "{id}"', suggest(id, self.workspace.items))
        if id not in self.cases:
            cause = f'"{self.pipeline}" has no output for item "{id}" yet'
            raise InputError(cause, f"Run `parseval-tui run {self.pipeline}`.")
        case = self._readable(self.cases[id])
        document, renamed = self.workspace.document(case.item), self._renamed(case)
        cells = self.workspace.scorer.cells(case, self._rulings(case, renamed), document, fields)
        return [replace(cell, renamed=renamed) for cell in cells] if renamed else cells

    def cells(self, field: str | None = None, show: Shown = "all") -> Iterator[Cell]:
        """In full, in the order of the dataset."""
        wanted = {(line.id, line.field) for line in self.cell_lines(field, show=show)}
        ids = {id for id, _ in wanted}
        for id in filter(ids.__contains__, self.cases):
            yield from (cell for cell in self.cells_of(id) if (id, cell.field) in wanted)

    def _check_field(self, field: str) -> None:
        known = self.workspace.scorer.rubric.fields
        if field not in known:
            raise InputError(f'there is no field "{field}"', suggest(field, known))

    def _cases(self, outputs: Outputs) -> dict[str, Case]:
        cases = {}
        # Once the gated split is whole, a narrower run of the other one must not hide it.
        selection = None if outputs.untried.isdisjoint(self.workspace.gated) else outputs.selection
        for item in self.workspace.dataset.items:
            output = outputs.by_id.get(item.id)
            if selection is not None and item.id not in selection:
                continue
            if item.id not in outputs.untried or (output and outputs.outdated):
                output = output or Output(item.id, error="no output")
                cases[item.id] = Case(item, output, outputs.judgements.get(item.id))
        return cases

    def _machine_scores(self, cases: Sequence[Case], content: str | None) -> list[ItemScore]:
        scorer, cache = self.workspace.scorer, self.workspace.documents.cache
        hashes = content and (self.workspace.dataset.checksum, content)
        try:
            return score_cases(scorer, cases, cache, hashes)
        except AmbiguousKeys as error:
            if self._frozen:
                raise InputError(error.cause, error.remedy, self._frozen) from None
            return score_cases(scorer, list(map(self._readable, cases)), cache)

    def _readable(self, case: Case) -> Case:
        """An output of a run cannot be mended, so one whose keys clash is a failed item."""
        try:
            if not self._frozen and self.workspace.dataset.task == "fields":
                self.workspace.scorer.score(case)
        except AmbiguousKeys as error:
            return case._replace(output=replace(case.output, error=error.cause))
        return case

    def _renamed(self, case: Case) -> Renamed:
        return renamed_verdicts(self.workspace, self.book, case) if self.book else {}

    def _rulings(self, case: Case, renamed: Renamed | None = None) -> Rulings:
        id = case.item.id
        if self.book is None or id not in self.book.ids:
            return {}
        book = self.book.as_named(id, self._renamed(case) if renamed is None else renamed)
        return book.rulings(id, self.workspace.document(case.item))

    def _ground(self, cases: Sequence[Case]) -> None:
        assert self._grounding is not None
        for case in cases:
            known = self._readable(case) if self._machine[case.item.id].error else case
            self._grounding[case.item.id] = self.workspace.scorer.grounding(known)

    def _scored(self, case: Case) -> Scored:
        machine = reviewed = self._machine[case.item.id]
        if not machine.error and (rulings := self._rulings(case)):
            ruled = self.workspace.scorer.score(case, rulings)
            reviewed = ruled if ruled.reviewed else machine
        if grounding := self._grounding and self._grounding.get(case.item.id):
            grounded = _grounded(machine, grounding)
            reviewed = grounded if reviewed is machine else _grounded(reviewed, grounding)
            machine = grounded
        return Scored(case.item, case.output, machine, reviewed)


def _differs(old: Case | None, new: Case) -> bool:
    if old is None or old.judgement != new.judgement:
        return True
    # Not `==` on values, under which true equals 1.
    return old.output is not new.output and not (new.failed and old.output == new.output)


def _grounded(score: ItemScore, grounding: Mapping[str, Counts]) -> ItemScore:
    def added(tallies: tuple[Tally, ...]) -> tuple[Tally, ...]:
        return tuple(
            tally(t.field, t.outcome, t.score, total((t.counts, grounding[t.field])))
            if t.field in grounding
            else t
            for t in tallies
        )

    if score.worst:
        return structs.replace(score, worst=added(score.worst))
    return structs.replace(score, shown=added(score.shown), best=score.best and added(score.best))
