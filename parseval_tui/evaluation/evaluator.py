"""Keeps the evaluations of one gates.toml in step with its files and its store."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from parseval_tui.config.load import load_config
from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.output_fields import OutputFields
from parseval_tui.evaluation.watch import (
    Watch,
    dataset_files,
    document_files,
    output_files,
    rests_on_documents,
)
from parseval_tui.evaluation.workspace import Workspace, read_dataset, workspace_of
from parseval_tui.machine import without_garbage_collection
from parseval_tui.model import Action, Dataset, Verdict
from parseval_tui.pipelines.features import with_features
from parseval_tui.pipelines.opened import opened_files
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.review.verdicts.names import CellNames
from parseval_tui.review.verdicts.recording import Recorded, Verdicts
from parseval_tui.stamps import Stamp, stamp
from parseval_tui.store.runs import run_changes
from parseval_tui.store.store import Store, store_folder
from parseval_tui.tasks.cells import Cell, Part
from parseval_tui.tasks.fields.score import top_keys
from parseval_tui.tasks.fields.scorer import FieldsScorer

F = TypeVar("F", bound="Facade")
P = ParamSpec("P")
T = TypeVar("T")

_SNAPSHOT_ATTEMPTS = 3


class Evaluator:
    """Every method may raise a `ParsevalError`."""

    def __init__(
        self,
        path: Path,
        meta_keys: Sequence[str] = (),
        *,
        loaded: tuple[Stamp | None, Config] | None = None,
    ) -> None:
        """`loaded` is gates.toml as the caller has read it, with its stamp from just before."""
        self.path = path
        self._meta_keys = meta_keys
        folder = store_folder(path.parent)
        self._store = Store.read(folder)
        self._documents = Documents(folder)
        self.verdicts = Verdicts(self._store)
        self._evaluations: dict[tuple[str, Path | None, bool], tuple[Evaluation, Watch]] = {}
        self._watches: list[Watch] = []
        self._broken: ParsevalError | None = None
        self._unreadable: ParsevalError | None = None
        self._runs_seen = run_changes(self._store)
        self._is_held = False
        self._opened: list[Path] = []
        self.revision = 0
        """Goes up whenever a refresh finds a change."""
        self.workspace = self._read(loaded)
        self._opened = opened_files(self.config, self._store)

    def close(self) -> None:
        self._documents.flush()
        self._documents.cache.close()
        self.verdicts.close()
        self._store.close()

    @property
    def config(self) -> Config:
        return self.workspace.config

    @property
    def dataset(self) -> Dataset:
        return self.workspace.dataset

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Catches up once. Until the block ends, only `refresh` does so again."""
        if self._is_held:
            yield
            return
        self.refresh()
        self._is_held = True
        try:
            yield
        finally:
            self._is_held = False

    def current(
        self, pipeline: str | None = None, *, outputs: Path | None = None, machine: bool = False
    ) -> Evaluation:
        """An evaluation of one snapshot: no file changed while it was being read."""
        if self._is_held:
            return self.evaluate(pipeline, outputs=outputs, machine=machine)
        self.refresh()
        for _ in range(_SNAPSHOT_ATTEMPTS):
            with self._store.snapshot():
                self.refresh(files=False)
                evaluation = self.evaluate(pipeline, outputs=outputs, machine=machine)
                for name in {clause.baseline for clause in self.config.gate.require} - {None}:
                    self.evaluate(name, machine=machine)
            watches = [*self._watches, *(watch for _, watch in self._evaluations.values())]
            is_whole = evaluation.workspace is self.workspace
            if is_whole and not any(watch.changed() for watch in watches):
                return evaluation
            self.refresh()
        remedy = "Try again when whatever writes them has finished."
        raise InputError("the input files keep changing while they are read", remedy, self.path)

    def evaluate(
        self, pipeline: str | None = None, *, outputs: Path | None = None, machine: bool = False
    ) -> Evaluation:
        """A pipeline's evaluation as of the last `refresh`. Ask again after each of those.

        `outputs` replaces the pipeline's own; `machine` leaves people's verdicts out.
        """
        name = self.config.pipeline_name(pipeline)
        key = name, outputs, machine
        if key not in self._evaluations:
            watch = self._watch_outputs(name, outputs)
            self._output_fields.add(name, outputs)
            self._follow_fields(files=not self._is_held, has_run=False)
            book = None if machine else self.verdicts.book
            baseline = partial(self.evaluate, machine=machine)
            evaluation = Evaluation(self.workspace, name, book, outputs, baseline=baseline)
            with self._store.snapshot():
                self._follow_verdicts()
                evaluation.follow_outputs()
            self._evaluations[key] = evaluation, watch
        return self._evaluations[key][0]

    def refresh(self, *, files: bool = True) -> bool:
        """Catch up with the store and, unless told not to, the files. Says if anything changed.

        After a broken edit this raises until the edit is mended, and the last good
        evaluations stay as they were.
        """
        before = self.revision
        if files and any(watch.changed() for watch in self._watches):
            self._reload()
            return True
        if self._broken is not None:
            raise self._broken
        if self._unreadable is not None and not files:
            raise self._unreadable
        with self._store.snapshot():
            runs = run_changes(self._store)
            has_run = runs != self._runs_seen
            if has_run:
                self._follow_features()
            self._follow_verdicts()
            try:
                self._follow_fields(files=files, has_run=has_run)
                self._follow_outputs(files, has_run)
            except ParsevalError as error:
                self._unreadable = error
                raise
        self._runs_seen, self._unreadable = runs, None
        return self.revision != before

    def variant(self, config: Config, fields: Iterable[str] | None = None) -> "Variant":
        """Given the only `fields` whose rules differ, items that lack them keep their scores."""
        workspace = self._workspace(config, self.dataset, self._output_fields)
        is_plain = isinstance(workspace.scorer, FieldsScorer)  # A check reads absent fields too.
        edited = top_keys(fields) if is_plain and fields is not None else None
        return Variant(workspace, self, edited)

    def judge(
        self, cell: Cell, action: Action, part: Part | None = None, **details: Any
    ) -> Recorded:
        recorded = self.verdicts.record(cell, action, part, **details)
        self._rescore([recorded.verdict.id])
        return recorded

    def label(self, labels: Sequence[Verdict]) -> list[Recorded]:
        """They are on disk, and in every score, when this returns."""
        recorded = self.verdicts.label(labels)
        self._rescore({label.id for label in labels})
        return recorded

    def undo(self, recorded: Recorded) -> Recorded:
        undone = self.verdicts.undo(recorded)
        self._rescore([undone.verdict.id])
        return undone

    def _read(self, loaded: tuple[Stamp | None, Config] | None = None) -> Workspace:
        self._watches = [Watch(lambda: [self.path])]
        config = loaded[1] if loaded and loaded[0] == stamp(self.path) else load_config(self.path)
        self._watches.append(Watch(lambda: dataset_files(config)))
        self.verdicts.use_file(config.review.verdicts)
        with without_garbage_collection():
            self._plain = read_dataset(config, self._documents)
            if rests_on_documents(config):
                documents = document_files(self._plain)
                self._watches.append(Watch(lambda: documents))
            dataset = self._featured(config)
            fields = OutputFields(ProjectData(config, dataset, self._store, self._documents))
            workspace = self._workspace(config, dataset, fields)
        # The workspace's own config has each pattern spelled out, for the fields of that moment.
        self._written, self._output_fields = config, fields
        self.verdicts.names = CellNames(workspace.items, workspace.scorer.rubric.fields)
        return workspace

    def _workspace(self, config: Config, dataset: Dataset, fields: OutputFields) -> Workspace:
        book = self.verdicts.book
        return workspace_of(config, dataset, self._store, self._documents, book, fields.keys)

    def _rebuild(self, dataset: Dataset) -> None:
        self.workspace = self._workspace(self._written, dataset, self._output_fields)
        self._evaluations = {}
        self.revision += 1

    def _follow_fields(self, *, files: bool, has_run: bool) -> None:
        """A key that an output gains is a field that nobody has labelled."""
        self._output_fields.follow(files=files, has_run=has_run)
        if self._output_fields.keys != self.workspace.output_keys:
            self._rebuild(self.dataset)

    def _featured(self, config: Config) -> Dataset:
        plain = ProjectData(config, self._plain, self._store, self._documents)
        return with_features(plain, self._meta_keys)

    def _follow_features(self) -> None:
        """A run of the `[features]` model moves pages between strata."""
        if self.config.features and (dataset := self._featured(self.config)) != self.dataset:
            self._rebuild(dataset)

    def _reload(self) -> None:
        try:
            workspace = self._read()
        except ParsevalError as error:
            self._broken = error
            raise
        self.workspace, self._evaluations = workspace, {}
        self._broken = self._unreadable = None
        self.revision += 1

    def _watch_outputs(self, pipeline: str, outputs: Path | None) -> Watch:
        data, documents = self.workspace, document_files(self.dataset)
        return Watch(lambda: [*output_files(data, pipeline, outputs), *documents, *self._opened])

    def _follow_outputs(self, files: bool, has_run: bool) -> None:
        if files:
            self._opened = opened_files(self.config, self._store)
        for key, (evaluation, watch) in self._evaluations.items():
            if files and watch.changed():
                watch = self._watch_outputs(*key[:2])
                evaluation.follow_outputs()
                self._evaluations[key] = evaluation, watch
                self.revision += 1
            elif has_run and evaluation.follow_outputs(files_changed=False):
                self.revision += 1

    def _follow_verdicts(self) -> None:
        if changed := self.verdicts.follow():
            self._rescore(changed)
            self.revision += 1

    def _rescore(self, ids: Collection[str]) -> None:
        for evaluation, _ in self._evaluations.values():
            evaluation.follow_verdicts(ids)


class Facade:
    """`Project`, or a part of it. Its methods that read are marked `@fresh`."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator


def fresh(method: Callable[Concatenate[F, P], T]) -> Callable[Concatenate[F, P], T]:
    """The method answers from one snapshot, taken when it is called."""

    @wraps(method)
    def in_snapshot(self: F, /, *args: P.args, **kwargs: P.kwargs) -> T:
        with self._evaluator.snapshot():
            return method(self, *args, **kwargs)

    return in_snapshot


class Variant:
    """A what-if. It reads no file again, and follows nothing."""

    def __init__(
        self, workspace: Workspace, base: Evaluator, edited: Collection[str] | None
    ) -> None:
        self.workspace = workspace
        self._edited = edited
        self._base = base
        self._evaluations: dict[str, Evaluation] = {}

    @property
    def config(self) -> Config:
        return self.workspace.config

    def evaluate(self, pipeline: str | None = None) -> Evaluation:
        name = self.config.pipeline_name(pipeline)
        if name not in self._evaluations:
            base = self._base.evaluate(name)
            evaluation = Evaluation(
                self.workspace, name, base.book, given=base.outputs, baseline=self.evaluate
            )
            known = None if self._edited is None else base.scores_without(self._edited)
            evaluation.follow_outputs(known=known)
            self._evaluations[name] = evaluation
        return self._evaluations[name]
