"""One pipeline's scores, kept in step with its outputs and with people's verdicts."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

from msgspec import structs

from parseval_tui.arguments import as_keys, check_choice
from parseval_tui.audit.auditor import Auditor
from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.errors import InputError
from parseval_tui.evaluation.batches import score_cases
from parseval_tui.evaluation.blockers import blocker, gate_blocker
from parseval_tui.evaluation.changes import changes_since_last
from parseval_tui.evaluation.gold_doubts import GoldDoubts, own_gold_doubts
from parseval_tui.evaluation.listing import FILTERS, Shown, cell_lines
from parseval_tui.evaluation.sampling import Sampler, only_in_outputs, run_seed, tried_samples
from parseval_tui.evaluation.shared_fields import refuse_foreign_outputs
from parseval_tui.evaluation.summary import groupings, summarise
from parseval_tui.evaluation.workload import accept_threshold, workload_of
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.gate.conjunction import decide
from parseval_tui.gate.decision import Decision
from parseval_tui.gate.measurements import Facts
from parseval_tui.gate.survey import Survey
from parseval_tui.jsonio import Json
from parseval_tui.machine import without_garbage_collection
from parseval_tui.model import Doubt, Output, Outputs, Renamed
from parseval_tui.pipelines.collect import Collector
from parseval_tui.pipelines.frozen import content_of
from parseval_tui.pipelines.origins import Origins, origins_of
from parseval_tui.pipelines.recipes import listed
from parseval_tui.review.verdicts.book import Book
from parseval_tui.review.verdicts.carrying import renamed_verdicts
from parseval_tui.review.verdicts.effort import correction_seconds
from parseval_tui.review.verdicts.orphans import orphan_doubts
from parseval_tui.scoreboard.ledger import Ledger, Scored, where_of
from parseval_tui.scoreboard.metrics import GROUNDING
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.scoreboard.workload import Workload
from parseval_tui.tasks.cells import Cell, CellLine
from parseval_tui.tasks.fields.score import AmbiguousKeys, top_keys
from parseval_tui.tasks.table import task_of
from parseval_tui.tasks.tally import Counts, ItemScore, Rulings, Tally, tally, total
from parseval_tui.tasks.task import Case, Rubric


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
        self._sampler = Sampler(workspace, pipeline, self.ledger, book)
        self._version = object()
        """Another one whenever the outputs change."""
        self._checked: object = None
        """The version that was last found fit to be a baseline."""
        self._gold_doubts = GoldDoubts(workspace, book, self.ledger, self)
        self.auditor = Auditor(
            pipeline,
            config,
            workspace.items,
            workspace.documents,
            book,
            has_judge=task_of(workspace.dataset).is_judged,
        )

    @property
    def rubric(self) -> Rubric:
        return self.workspace.scorer.rubric

    @cached_property
    def collector(self) -> Collector:
        return Collector(self.workspace, self.pipeline, self._outputs_path)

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

    def scores_without(self, keys: Collection[str]) -> dict[str, ItemScore]:
        """The machine's, of the items that no rule for a field under these top-level keys moves."""
        return {
            id: score
            for id, score in self._machine.items()
            if not (score.error or score.unscored_keys)
            and top_keys(cell.field for cell in score.shown).isdisjoint(keys)
        }

    def follow_outputs(
        self, *, files_changed: bool = True, known: Mapping[str, ItemScore] | None = None
    ) -> bool:
        """Score what is new or changed, unless its score is `known`. Says if anything was."""
        if files_changed:
            self._origins = None
        with without_garbage_collection():
            outputs = self._given or self.collector.collect(files_changed=files_changed)
            cases = self._cases(outputs)
            if self._given is None:
                refuse_foreign_outputs(self.pipeline, self.rubric, cases.values())
            changed = [case for id, case in cases.items() if _differs(self.cases.get(id), case)]
            # Of a few changes, hashing all the outputs would take longer than scoring them.
            content = None if self.cases or known else content_of(case.output for case in changed)
            unscored = [case for case in changed if case.item.id not in (known or ())]
            scores = self._machine_scores(unscored, content)
            dropped = self.cases.keys() - cases.keys()
            moved = replace(outputs, by_id={}) != replace(self.outputs, by_id={})
            self.outputs, self.cases, self._content = outputs, cases, content
            if changed or dropped or moved:
                self._version = object()
            self.auditor.outputs = outputs
            self._machine.update(known or {})
            self._machine.update(zip((case.item.id for case in unscored), scores, strict=True))
            if self._grounding is not None:
                self._ground(changed)
            self.ledger.update([self._scored(case) for case in changed], dropped)
            if files_changed and self.book is not None:
                # A document that changed lets an accept lapse.
                self.follow_verdicts(self.book.ids - {case.item.id for case in changed})
        self.workspace.documents.flush()
        return bool(changed or dropped or moved)

    def follow_verdicts(self, ids: Collection[str]) -> None:
        """Lay the labels and verdicts over these items again."""
        for id in ids if self.workspace.dataset.has_unlabelled else ():
            case = self.cases.get(id)
            if case and case.item is not (item := self.workspace.labels.of(id).item):
                case = self.cases[id] = case._replace(item=item)
                self._machine[id] = self.workspace.scorer.score(self._readable(case))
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

    def scoreboard(
        self, by: Sequence[str] = (), *, intervals: bool = False, strata: bool = True
    ) -> Scoreboard:
        """`by` names further meta keys: one adds its strata, several add their cross-tab."""
        return summarise(
            self.workspace,
            self.pipeline,
            self.outputs,
            self.ledger,
            self.auditor,
            groupings(self.workspace, as_keys(by)) if strata else [],
            intervals,
        )

    def decision(self) -> Decision:
        workspace, baselines = self.workspace, self._baselines()
        facts = self._facts(baselines)
        may_be_unfinished = facts.survey and facts.survey.untried
        blockers = (
            gate_blocker(workspace, each.pipeline, each.outputs, each.cases, facts.pins)
            for each in (self, *baselines.values())
            if not (each is self and may_be_unfinished)
        )
        why_not = next(filter(None, blockers), None)
        decision = decide(facts, workspace.config, self.pipeline, why_not, self._doubts(baselines))
        if decision.answer == "undecided" and may_be_unfinished:
            unfinished = blocker(workspace, self.pipeline, self.outputs)
            decision = replace(decision, blocker=decision.blocker or unfinished)
        tries = 0
        if decision.sampled:
            tries = len(tried_samples(workspace, self.pipeline) - {self.sample()})
        return replace(decision, split=workspace.split, changes=self.changes, earlier_tries=tries)

    def survey(self) -> Survey | None:
        """None where every cell is known, and no clause has `net_broken`."""
        return self._surveyed(self._baselines())

    def run_seed(self) -> str:
        """Of the order in which `run --until-decided` tries the items."""
        return run_seed(self.workspace, self.pipeline, self.outputs, self.collector.run_seed())

    def sample(self) -> str:
        """Names the sample that the gate reads. Empty until it has begun to read one."""
        survey, seed = self.survey(), self._sampler.seed
        if survey is None or not (survey.risk and survey.size()):
            return ""
        if survey.untried:  # The same order, but new luck.
            return f"{seed} {self.collector.fresh_since(survey.order[0].id)}"
        return seed

    def rerolled(self) -> set[str]:
        """The wrong items that were given another chance, while the right ones kept their luck."""
        found = set(self.collector.export_check.rerolled)
        for old in self.collector.replaced(self.workspace.gated):
            if ids := {id for id in old.by_id if _answer(old, id) != _answer(self.outputs, id)}:
                found |= self._faulty(old, ids)
        return found

    def facts(self) -> Facts:
        """All that `decision` tries the clauses on."""
        return self._facts(self._baselines())

    def rulings(self, id: str) -> Rulings:
        """The accepts and rejects that stand on a scored item."""
        return self._rulings(self.cases[id])

    def workload(self) -> Workload:
        return workload_of(self.workspace, self.ledger, correction_seconds(self, self.book))

    def cell_lines(
        self,
        field: str | None = None,
        where: Mapping[str, Json] | None = None,
        show: Shown = "all",
        search: str = "",
    ) -> list[CellLine]:
        """Wrong ones first. `search` looks through ids, field names and values, in any case."""
        check_choice("filter", show, FILTERS)
        if field is not None:
            check_choice("field", field, self.rubric.fields)
        items = self.ledger.within(where_of(where or {}))
        return cell_lines(self.workspace.scorer, items, self.cases, field, show, search)

    def cell(self, id: str, field: str, *, only: Collection[str] | None = None) -> Cell:
        """`only` names the rows wanted as parts and in the reason: quicker in a long table."""
        check_choice("field", field, self.rubric.fields)
        cells = self.cells_of(id, [field], only=only)
        if not cells:
            cause = f'item "{id}" has no row with "{field}"'
            raise InputError(cause, "Name the table itself.")
        return cells[0]

    def cells_of(
        self, id: str, fields: Collection[str] | None = None, *, only: Collection[str] | None = None
    ) -> list[Cell]:
        check_choice("item", id, self.workspace.items)
        if id not in self.cases:
            cause = f'"{self.pipeline}" has no output for item "{id}" yet'
            raise InputError(cause, f"Run `parseval-tui run {self.pipeline}`.")
        case = self._readable(self.cases[id])
        document, renamed = self.workspace.documents.page_digest(case.item), self._renamed(case)
        rulings = self._rulings(case, renamed)
        cells = self.workspace.scorer.cells(case, rulings, document, fields, only)
        return [replace(cell, renamed=renamed) for cell in cells] if renamed else cells

    def cells(self, field: str | None = None, show: Shown = "all") -> Iterator[Cell]:
        """In full, in the order of the dataset."""
        wanted = {(line.id, line.field) for line in self.cell_lines(field, show=show)}
        ids = {id for id, _ in wanted}
        for id in filter(ids.__contains__, self.cases):
            yield from (cell for cell in self.cells_of(id) if (id, cell.field) in wanted)

    def _baselines(self) -> dict[str, "Evaluation"]:
        clauses = self.workspace.config.gate.require
        names = sorted({clause.baseline for clause in clauses if clause.baseline})
        if not names:
            return {}
        if self._baseline is None:
            raise InputError("a clause has a baseline, which these outputs were scored without")
        baselines = {name: self._baseline(name) for name in names}
        for name, each in baselines.items():
            if each._checked is not each._version:
                # Its own keys must not pass for fields that it shares.
                foreign = only_in_outputs(each.workspace)
                fields = {n: spec for n, spec in each.rubric.fields.items() if n not in foreign}
                rubric = replace(each.rubric, fields=fields)
                refuse_foreign_outputs(name, rubric, each.cases.values(), is_baseline=True)
                each._checked = each._version
        return baselines

    def _facts(self, baselines: Mapping[str, "Evaluation"]) -> Facts:
        workspace, book = self.workspace, self.book
        metrics = {clause.metric for clause in workspace.config.gate.require}
        seconds = correction_seconds(self, book) if "correction_time_s" in metrics else {}
        return Facts(
            rubric=self.rubric,
            ledger=self.ledger,
            scope=workspace.scope,
            baselines={name: baseline.ledger for name, baseline in baselines.items()},
            baseline_warnings={name: each.outputs.warnings for name, each in baselines.items()},
            unread=frozenset() if metrics.isdisjoint(GROUNDING) else self.unread,
            pins=book.pins() if book and "pinned" in metrics else {},
            correction_seconds=seconds,
            threshold=cache(partial(accept_threshold, workspace, self.ledger, gating=True)),
            audit=self.auditor,
            survey=self._surveyed(baselines),
        )

    def _surveyed(self, baselines: Mapping[str, "Evaluation"]) -> Survey | None:
        is_of_own_run = not (self._given or self._outputs_path or self.outputs.outdated)
        may_sample = is_of_own_run and self.workspace.config.gate.risk is not None
        run = self.collector.run_seed() if may_sample and self.outputs.untried else ""
        ledgers = {name: each.ledger for name, each in baselines.items()}
        versions = [each._version for each in (self, *baselines.values())]
        return self._sampler.survey(self.outputs, ledgers, versions, run)

    def _doubts(self, baselines: Mapping[str, "Evaluation"]) -> Iterator[Doubt]:
        """All but those about the clauses themselves, which the gate finds."""
        workspace = self.workspace
        yield from workspace.doubts
        if self.book is not None:
            yield from orphan_doubts(workspace.items, self.rubric.fields, self.book)
        yield from own_gold_doubts(self, baselines)
        yield from self._gold_doubts.raised()
        for each in (self, *baselines.values()):
            yield from each.outputs.doubts
        if self._given is None and (rerolled := self.rerolled() & workspace.gated):
            replaced = f"replaced the wrong or failed output of {listed(sorted(rerolled))}"
            yield Doubt("rerolled", f'`--fresh` on some items of "{self.pipeline}" {replaced}')

    def _faulty(self, outputs: Outputs, ids: set[str]) -> set[str]:
        """Those of the items on which other outputs of this pipeline are wrong or failed."""
        others = frozenset(self.workspace.items.keys() - ids)
        given = replace(outputs, by_id={id: outputs.by_id[id] for id in ids}, untried=others)
        then = Evaluation(self.workspace, self.pipeline, self.book, given=given)
        then.follow_outputs()
        failed = {id for id, case in then.cases.items() if case.failed}
        return failed.union(line.id for line in then.cell_lines(show="wrong"))

    def _cases(self, outputs: Outputs) -> dict[str, Case]:
        cases, labels = {}, self.workspace.labels
        # Once the gated split is whole, a narrower run of the other one must not hide it.
        selection = None if outputs.untried.isdisjoint(self.workspace.gated) else outputs.selection
        for item in self.workspace.dataset.items:
            output = outputs.by_id.get(item.id)
            if selection is not None and item.id not in selection:
                continue
            if item.id not in outputs.untried or (output and outputs.outdated):
                output = output or Output(item.id, error="no output")
                labelled = labels.of(item.id).item if item.id in labels.ids else item
                cases[item.id] = Case(labelled, output, outputs.judgements.get(item.id))
        return cases

    def _machine_scores(self, cases: Sequence[Case], content: str | None) -> list[ItemScore]:
        scorer, cache = self.workspace.scorer, self.workspace.documents.cache
        # The dataset's checksum does not cover the gold that labels give.
        labelled = {c.item.id: c.item.gold for c in cases if c.item.id in self.workspace.labels.ids}
        hashes = content and (self.workspace.dataset.checksum, content, labelled)
        try:
            return score_cases(scorer, cases, cache, hashes)
        except AmbiguousKeys as error:
            if self._frozen:
                raise InputError(error.cause, error.remedy, self._frozen) from None
            return score_cases(scorer, list(map(self._readable, cases)), cache)

    def _readable(self, case: Case) -> Case:
        """An output of a run cannot be mended, so one whose keys clash is a failed item."""
        try:
            if not self._frozen and task_of(self.workspace.dataset).has_records:
                self.workspace.scorer.score(case)
        except AmbiguousKeys as error:
            return case._replace(output=replace(case.output, error=error.cause))
        return case

    def _renamed(self, case: Case) -> Renamed:
        scorer, documents = self.workspace.scorer, self.workspace.documents
        return renamed_verdicts(scorer, documents, self.book, case) if self.book else {}

    def _rulings(self, case: Case, renamed: Renamed | None = None) -> Rulings:
        id = case.item.id
        if self.book is None or id not in self.book.ids:
            return {}
        book = self.book.as_named(id, self._renamed(case) if renamed is None else renamed)
        return book.rulings(id, self.workspace.documents.page_digest(case.item))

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
        if self._grounding and (grounding := self._grounding.get(case.item.id)):
            grounded = _grounded(machine, grounding)
            reviewed = grounded if reviewed is machine else _grounded(reviewed, grounding)
            machine = grounded
        return Scored(case.item, case.output, machine, reviewed)


def _answer(outputs: Outputs, id: str) -> object:
    output, judgement = outputs.by_id.get(id), outputs.judgements.get(id)
    given = output and (repr(output.value), output.error is None, output.abstained)
    return given, judgement and judgement.accurate


def _differs(old: Case | None, new: Case) -> bool:
    if old is None or old.judgement != new.judgement or old.item is not new.item:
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
