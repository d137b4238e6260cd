"""All that a pipeline has given so far, and whether the gate may rely on it."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from parseval_tui.config.pipelines import OutputsPipeline, RoutePipeline
from parseval_tui.errors import RunError
from parseval_tui.jsonio import Json
from parseval_tui.model import Output, Outputs
from parseval_tui.pipelines.exported_recipes import (
    REROLLED,
    ExportCheck,
    check_export,
    recipe_notes,
)
from parseval_tui.pipelines.features import ModelFeatures
from parseval_tui.pipelines.frozen import FrozenOutputs, output_line
from parseval_tui.pipelines.index import PastRuns
from parseval_tui.pipelines.judging import Judgements
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.pipelines.routes import RoutedOutputs, Source
from parseval_tui.pipelines.run_outputs import MadeOutputs
from parseval_tui.store.results import Result, full_result
from parseval_tui.tasks.table import task_of


class Collector:
    """For collecting again and again: an unchanged item keeps its `Output` object."""

    def __init__(self, data: ProjectData, name: str, outputs_path: Path | None = None) -> None:
        """`outputs_path` is a file of frozen outputs that takes the place of the pipeline's own."""
        config, dataset, store, documents = data.config, data.dataset, data.store, data.documents
        self._data = data
        self._name = name
        self._files_seen = False
        self._past = PastRuns(store, name)
        self._features = ModelFeatures(data)
        self._outputs_path = outputs_path
        self.export_check = ExportCheck()
        self._source = (
            FrozenOutputs(config, dataset, name, documents, outputs_path)
            if outputs_path
            else self._source_of(name)
        )
        exported = self._source.path if isinstance(self._source, FrozenOutputs) else None
        self.judgements = Judgements(config.judge, dataset, self._past, store, documents, exported)

    def collect(self, *, files_changed: bool = True) -> Outputs:
        """With `files_changed=False` only the store is read again, which is much cheaper."""
        files_changed = files_changed or not self._files_seen
        self._files_seen = False
        with self._data.store.snapshot():
            self._past.refresh()
            self._features.refresh(files_changed)
            outputs = self._source.read(files_changed)
            if self._outputs_path:
                outputs = self._checked(outputs, self._outputs_path, files_changed)
            if task_of(self._data.dataset).is_judged:
                outputs = self.judgements.add_to(outputs, files_changed)
            outputs = self._awaiting_features(outputs)
            selection = self._past.selection or outputs.selection
        self._files_seen = True
        self._data.documents.flush()
        if not outputs.untried or selection is None:
            return replace(outputs, selection=None)
        known = selection.intersection(item.id for item in self._data.dataset.items)
        return replace(outputs, selection=known or None)

    def run_seed(self) -> str:
        """As of the last `collect`. Empty unless the latest run drew a sample that still stands."""
        if not self._past.seed or self.lacks_features():
            return ""
        has_changed = isinstance(self._source, MadeOutputs) and self._source.changes()
        return "" if has_changed else self._past.seed

    def lacks_features(self) -> bool:
        """Some item's stratum is not known yet."""
        return any(self._features.lacking())

    def fresh_since(self, id: str) -> int:
        """Another number after each `--fresh` on the item."""
        return self._past.floor(id)

    def unjudged(self) -> Outputs:
        """The outputs alone, for a run that is about to judge them."""
        with self._data.store.snapshot():
            self._features.refresh(files_changed=True)
            self.judgements.look_at_files()
            return self._source.read(files_changed=True)

    def raw_reply(self, id: str, stage: Literal["parse", "judge"] = "parse") -> Result | None:
        """The call behind an output or judgement of the last `collect`, with its raw reply."""
        stored = (self._source if stage == "parse" else self.judgements).result(id)
        return full_result(self._data.store, stored.seq) if stored else None

    def replaced(self, gated: frozenset[str]) -> Iterator[Outputs]:
        """For each `--fresh` on only some of the gated items, what those had before it."""
        pasts = [(self._past, gated)]
        if isinstance(self._source, RoutedOutputs):
            for name, ids in self._source.items_by_branch().items():
                pasts.append((PastRuns(self._data.store, name), ids & gated))
                pasts[-1][0].refresh()
        for floor, ids in (each for past, among in pasts for each in past.rerolls(among)):
            by_id, judgements = {}, {}
            for item in (item for item in self._data.dataset.items if item.id in ids):
                if output := self._source.output_before(item.id, floor):
                    by_id[item.id] = output
                    if judgement := self.judgements.before(item, output, floor):
                        judgements[item.id] = judgement
            yield Outputs(by_id, judgements)

    def export_lines(self, rerolled: Collection[str] = ()) -> list[dict[str, Json]]:
        """Lines that gate as these outputs do, with no store.

        A file cannot say that it is unfinished or outdated, so such a run is refused.
        """
        outputs = self.collect()
        remedy = f"Run `parseval-tui run {self._name}` first."
        if outputs.outdated:
            raise RunError(f'the run of "{self._name}" is outdated: {outputs.outdated}', remedy)
        if untried := outputs.untried.difference(outputs.held_back):
            count = f"{len(untried):,} of {len(self._data.dataset.items):,}"
            raise RunError(f'the run of "{self._name}" is unfinished: {count} untried', remedy)
        if outputs.held_back:
            raise RunError(min(outputs.held_back.values()))
        lines = []
        notes = recipe_notes(self._data, self._name)
        for item in self._data.dataset.items:
            line = output_line(outputs.by_id.get(item.id) or Output(item.id, error="no output"))
            if note := self.judgements.note(item.id):
                line["judgement"] = note
            line["exported_from"] = self._name
            if item.id in notes:
                marks = {REROLLED: True} if item.id in rerolled else {}
                line["recipe"] = notes[item.id] | marks
            lines.append(line)
        return lines

    def _checked(self, outputs: Outputs, path: Path, files_changed: bool) -> Outputs:
        if files_changed:
            self.export_check = check_export(self._data, self._name, path)
        found = self.export_check
        return replace(outputs, doubts=found.doubts, warnings=found.warnings)

    def _source_of(self, name: str) -> Source:
        data = self._data
        pipeline = data.config.pipelines[name]
        if isinstance(pipeline, OutputsPipeline):
            return FrozenOutputs(data.config, data.dataset, name, data.documents)
        if isinstance(pipeline, RoutePipeline):
            sources = {branch.use: self._source_of(branch.use) for branch in pipeline.route}
            return RoutedOutputs(data, name, sources, self._features)
        return MadeOutputs(data, name, pipeline)

    def _awaiting_features(self, outputs: Outputs) -> Outputs:
        """A page whose stratum is not known yet could be the one that fails a clause."""
        for lacking, remedy in self._features.lacking():
            count = f"{len(lacking):,} of the items"
            warning = f"A clause rests on page features, which {count} still lack. {remedy}"
            held_back = dict.fromkeys(lacking - outputs.untried, warning)
            outputs = replace(
                outputs,
                untried=outputs.untried | lacking,
                warnings=(*outputs.warnings, warning),
                held_back={**outputs.held_back, **held_back},
            )
        return outputs
