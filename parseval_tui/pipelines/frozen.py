"""Frozen outputs: read from the user's files, written as lines, and copied into the store."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path

from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.config.schema import Config
from parseval_tui.datasets import input_files, load_outputs, rename_keys
from parseval_tui.datasets.replies import noted_output
from parseval_tui.documents import Documents
from parseval_tui.jsonio import Json, canonical, digest_in_parts, loads
from parseval_tui.model import Dataset, Output, Outputs
from parseval_tui.pipelines.whole_documents import split_frozen, with_documents
from parseval_tui.stamps import stamp
from parseval_tui.store.results import Stored, add_frozen, frozen_lines
from parseval_tui.store.runs import Run, Scope, add_run, list_runs
from parseval_tui.store.store import Store
from parseval_tui.tasks.task import Task

_EXPORTED_NOTES = ("error", "latency_s", "cost_usd", "confidence")


class FrozenOutputs:
    def __init__(
        self,
        config: Config,
        dataset: Dataset,
        name: str,
        documents: Documents,
        replacement: Path | None = None,
    ) -> None:
        self._config = config
        self._dataset = dataset
        self._documents = documents
        self._whole: list[Path] = []
        """The documents whose outputs were split into pages."""
        pipeline = config.pipelines[name]
        if isinstance(pipeline, OutputsPipeline):
            self._settings = pipeline
        else:
            assert replacement is not None
            self._settings = OutputsPipeline(outputs=replacement)
        self.path = replacement or self._settings.outputs
        self._replaced = replacement is not None
        self._stamps: object = None
        self._outputs = Outputs({})

    def read(self, files_changed: bool) -> Outputs:
        if files_changed:
            stamps = [(file, stamp(file)) for file in input_files(self.path)]
            if (stamps, self._document_digests()) != self._stamps:
                old = self._outputs.by_id
                new = self._load()
                if old:
                    # 1, 1.0 and true are equal in Python, and different outputs.
                    same = (id for id in new if id in old and repr(old[id]) == repr(new[id]))
                    new.update({id: old[id] for id in same})
                self._outputs, self._stamps = Outputs(new), (stamps, self._document_digests())
        return self._outputs

    def result(self, id: str) -> Stored | None:
        return None

    def output_before(self, id: str, seq: int) -> Output | None:
        return self._outputs.by_id.get(id)

    def _document_digests(self) -> list[str]:
        return [self._documents.digest(file) for file in self._whole]

    def _load(self) -> dict[str, Output]:
        settings = self._settings
        if self._replaced and _is_export(self.path):
            settings = OutputsPipeline(outputs=self.path, ignore_unknown=settings.ignore_unknown)
        wider = with_documents(self._dataset)
        outputs = load_outputs(
            self.path,
            wider,
            id_key=settings.id_key,
            record_key=settings.record_key,
            ignore_unknown=settings.ignore_unknown,
            null_values=self._config.dataset.null_values,
            known_fields=(*self._config.fields, *settings.rename),
            form=settings.format,
        )
        if added := wider.items[len(self._dataset.items) :]:
            self._whole = [item.file for item in added if item.file and item.id in outputs]
            outputs = split_frozen(outputs, self._dataset, self._documents)
        if settings.rename:
            return {id: rename_keys(output, settings.rename) for id, output in outputs.items()}
        return outputs


def output_line(output: Output) -> dict[str, Json]:
    """The line of an outputs file that reads back as this output."""
    line = {"id": output.id, "output": output.value}
    line |= {key: note for key in _EXPORTED_NOTES if (note := getattr(output, key)) is not None}
    if output.confidences:
        line["confidence"] = dict(output.confidences)
    if output.abstained or output.abstained_fields:
        line["abstained"] = output.abstained or sorted(output.abstained_fields)
    if output.evidence:
        line["evidence"] = {name: asdict(place) for name, place in output.evidence.items()}
    if output.cached:
        line["cached"] = True
    return line


def content_of(outputs: Iterable[Output]) -> str:
    """Stored with each evaluation, so what goes into this hash must not change."""
    by_id = {o.id: (o.value, o.error, o.abstained, o.latency_s, o.cost_usd) for o in outputs}
    return digest_in_parts(by_id)


def keep_frozen(name: str, outputs: Mapping[str, Output], store: Store) -> None:
    """Enter an `outputs` pipeline's outputs in its history, unless they are its latest entry."""
    copy = copy_frozen(store, outputs.values())
    if [run.frozen for run in list_runs(store, name)[:1]] != [copy]:
        now = time.time()
        run = Run(pipeline=name, state="frozen", started=now, updated=now, frozen=copy)
        add_run(store, run, Scope({}))


def copy_frozen(store: Store, outputs: Iterable[Output]) -> str:
    ordered = sorted(outputs, key=lambda output: output.id)
    return add_frozen(store, canonical([output_line(output) for output in ordered]))


def kept_outputs(store: Store, copy: str, task: Task) -> dict[str, Output]:
    return {
        line["id"]: noted_output(line["id"], line["output"], line, task, "output")
        for line in loads(frozen_lines(store, copy))
    }


def exported_lines(path: Path) -> Iterable[dict[str, Json]]:
    """The lines of a JSONL file that `export outputs` wrote; of any other file, none."""
    try:
        with path.open("rb") as file:
            for text in file:
                line = loads(text)
                if not (isinstance(line, dict) and "exported_from" in line):
                    return
                yield line
    except (OSError, ValueError, RecursionError):
        return


def _is_export(path: Path) -> bool:
    """Its keys are ours and already renamed, whatever the pipeline's own files look like."""
    return next(iter(exported_lines(path)), None) is not None
