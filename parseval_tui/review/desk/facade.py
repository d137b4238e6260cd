"""The facade for review: `project.review`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from parseval_tui.arguments import AnyPath, as_keys, as_path, optional_path
from parseval_tui.audit.agreement import human_labels
from parseval_tui.audit.auditor import Auditor
from parseval_tui.audit.blind import AuditProgress, blinded, progress
from parseval_tui.audit.report import AuditReport, audit_report
from parseval_tui.audit.sampling import bind_sample, draw_sample
from parseval_tui.errors import InputError
from parseval_tui.evaluation.evaluator import Evaluator, Facade, fresh
from parseval_tui.gate.decision import Waiting
from parseval_tui.model import Action, Verdict
from parseval_tui.review.desk import sharing
from parseval_tui.review.desk.applying import GoldEdit, gold_edit, write_edit
from parseval_tui.review.desk.corrections import correction_value
from parseval_tui.review.desk.findings import Findings, findings
from parseval_tui.review.desk.gold import GoldSet, draft_gold, grown_gold
from parseval_tui.review.desk.gold_types import GoldTypes
from parseval_tui.review.desk.queues import Queue, queue_lines, queues_of
from parseval_tui.review.desk.waiting import waiting
from parseval_tui.review.verdicts.actions import RETRACTIONS, TOPICS
from parseval_tui.review.verdicts.orphans import orphans
from parseval_tui.review.verdicts.recording import Recorded
from parseval_tui.review.verdicts.records import Records
from parseval_tui.review.verdicts.remarks import remarks_on
from parseval_tui.review.verdicts.sample import Sample
from parseval_tui.runner.request import RunRequest
from parseval_tui.tasks.cells import Cell, CellLine, Part
from parseval_tui.tasks.task import IS_ACCURATE


class ReviewDesk(Facade):
    """Answers can be sent between processes.

    Notes, pins and words on the gold are verdicts: give them through `Project.judge`.
    """

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self._verdicts = evaluator.verdicts
        self._book = evaluator.verdicts.book

    def draw(
        self,
        size: int,
        by: Sequence[str] | None = None,
        pipeline: str | None = None,
        *,
        seed: int | None = None,
    ) -> Sample:
        """Draw and store the audit sample. One that has labels keeps its pages, and can grow."""
        auditor = self._evaluator.current(pipeline).auditor
        keys = None if by is None else as_keys(by)
        return draw_sample(auditor, self._auditor, self._verdicts, size, keys, seed)

    @fresh
    def progress(self, pipeline: str | None = None) -> AuditProgress:
        evaluation = self._evaluator.evaluate(pipeline)
        return progress(evaluation.auditor, self._book, evaluation.cases)

    @fresh
    def blind_cell(self, id: str, pipeline: str | None = None) -> Cell:
        """A page to label: its output and document, with no verdict, reason or pipeline."""
        return blinded(self._evaluator.evaluate(pipeline).cell(id, IS_ACCURATE))

    def label(
        self, cell: Cell, action: Action, pipeline: str | None = None, **details: Any
    ) -> Recorded:
        """Give an audit label. Its `verdict.blind` is false if the author had seen the judge's."""
        bind_sample(self._auditor(pipeline), self._verdicts)
        return self._evaluator.judge(cell, action, blind=True, **details)

    def saw(self, cell: Cell) -> None:
        """Call whenever a cell is shown with its verdict. It passes over all but the judge's."""
        self._verdicts.saw(cell)

    @fresh
    def forfeit(self, pipeline: str | None = None) -> int:
        """Count as wrong the sampled pages whose verdict this reviewer has seen. Says how many."""
        seen = self.progress(pipeline).seen
        bind_sample(self._auditor(pipeline), self._verdicts)
        for id in seen:
            self._evaluator.judge(self.blind_cell(id, pipeline), "forfeit")
        return len(seen)

    @fresh
    def audit(self, pipeline: str | None = None) -> AuditReport:
        """The judge against people, and the corrected accuracy."""
        evaluation = self._evaluator.evaluate(pipeline)
        whole, store = evaluation.ledger.whole, evaluation.workspace.store
        return audit_report(evaluation.auditor, self._book, whole, store)

    @fresh
    def trial(self, pipeline: str | None = None) -> RunRequest:
        """For `project.runs`: puts only the labelled pages to the judge, to try a new prompt."""
        evaluation = self._evaluator.evaluate(pipeline)
        if not (ids := tuple(human_labels(evaluation.auditor))):
            remedy = "Draw a sample with `parseval-tui sample`, and label it."
            raise InputError(f'no page of "{evaluation.pipeline}" has a blind label', remedy)
        return RunRequest((evaluation.pipeline,), items=ids)

    @fresh
    def queues(self) -> tuple[Queue, ...]:
        """Those that the task has."""
        return queues_of(self._evaluator.dataset.task)

    @fresh
    def queue(self, name: str, pipeline: str | None = None) -> tuple[CellLine, ...]:
        return queue_lines(self._evaluator, name, pipeline)

    @fresh
    def remarks(self, cell: Cell) -> tuple[Verdict, ...]:
        """Everyone's standing rulings, notes and words on the gold, parts too; oldest first."""
        return tuple(remark.verdict for remark in remarks_on(self._book, cell))

    @fresh
    def is_pinned(self, cell: Cell) -> bool:
        return cell.field in self._book.pins().get(cell.id, ())

    def correct(self, cell: Cell, text: str, part: Part | None = None, **details: Any) -> Recorded:
        """Say what the gold should be, as a reviewer types it."""
        value = correction_value(cell, part, text, GoldTypes.of(self._evaluator.workspace, cell.id))
        return self._evaluator.judge(cell, "correct", part, value=value, **details)

    def end_orphans(self, id: str, field: str, action: Action, by: str | None = None) -> int:
        """`clear` or `unpin` a cell that the dataset lacks. Says how many verdicts that ends."""
        workspace = self._evaluator.workspace
        ended = [
            verdict
            for verdict in orphans(workspace.items, workspace.scorer.rubric.fields, self._book)
            if (verdict.id, verdict.field) == (id, field)
            if RETRACTIONS[TOPICS[verdict.action]] == action
        ]
        for verdict in ended:
            self._verdicts.retract(verdict, by)
        return len(ended)

    @fresh
    def findings(self, pipeline: str | None = None) -> Findings:
        """Error categories, the share needing correction and its time, by field and stratum."""
        return findings(self._evaluator.evaluate(pipeline), self._book)

    @fresh
    def gold(
        self,
        pipeline: str | None = None,
        folder: AnyPath | None = None,
        *,
        everything: bool = False,
        draft: bool = False,
    ) -> GoldSet:
        """`folder` is where the new dataset will be saved: by default, beside the present one."""
        folder = optional_path(folder) or self._evaluator.config.dataset.path.parent
        if draft:
            return draft_gold(self._evaluator, pipeline, folder)
        return grown_gold(self._evaluator.evaluate(pipeline), self._book, folder, everything)

    @fresh
    def waiting(self, pipeline: str | None = None) -> Waiting | None:
        """The corrections that the gold does not hold yet, and the gate's answer with them."""
        return waiting(self._evaluator, self._evaluator.evaluate(pipeline))

    @fresh
    def gold_edit(self, pipeline: str | None = None) -> GoldEdit:
        """What `apply` would write. Its `answer` is about this pipeline."""
        return gold_edit(self._evaluator, pipeline)

    def apply(self, edit: GoldEdit) -> Path | None:
        """Write it into the user's gold, unless that has changed since. Gives the backup."""
        return write_edit(edit)

    def export(self) -> Records:
        """Every verdict and sample, which from now on count as exported."""
        self._evaluator.refresh(files=False)
        records = self._verdicts.records()
        sharing.note_export(self._evaluator, records)
        return records

    def write_committed(self) -> Path:
        """Bring the file of `[review] verdicts` up to date. What others put there stays."""
        allowed, self._verdicts.file_may_be_missing = self._verdicts.file_may_be_missing, True
        try:
            self._evaluator.refresh(files=False)
            path = sharing.write_committed(self._evaluator)
        finally:
            self._verdicts.file_may_be_missing = allowed
        self._evaluator.refresh(files=False)
        return path

    def write_to(self, path: AnyPath) -> None:
        """Add every verdict and sample to a file of verdicts, or start one."""
        records = self._verdicts.records()
        sharing.add_to_file(self._evaluator, as_path(path))
        sharing.note_export(self._evaluator, records)

    def import_file(self, path: AnyPath) -> sharing.Imported:
        """Merge an exported file into the store. A second time changes nothing."""
        self._evaluator.refresh(files=False)
        imported = sharing.import_file(self._evaluator, as_path(path))
        self._evaluator.refresh(files=False)
        return imported

    @fresh
    def unexported(self) -> int:
        return sharing.unexported(self._evaluator)

    def _auditor(self, pipeline: str | None) -> Auditor:
        return self._evaluator.evaluate(pipeline).auditor
