"""Follows the keys of the pipelines' outputs, where those are fields because the gold has gaps."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from parseval_tui.config.schema import Config
from parseval_tui.datasets import input_files
from parseval_tui.documents import Documents
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.watch import Watch
from parseval_tui.model import Dataset, KeyPath, Output
from parseval_tui.pipelines.collect import Collector
from parseval_tui.pipelines.watched import pipeline_files
from parseval_tui.store.store import Store
from parseval_tui.tasks.fields.output_keys import output_keys


class _Source:
    def __init__(self, collector: Collector, watch: Watch) -> None:
        self._collector, self._watch = collector, watch
        self._seen: Mapping[str, Output] = {}
        self.keys: frozenset[KeyPath] = frozenset()
        self._read(files=True)

    def follow(self, files: bool, has_run: bool) -> None:
        if files and self._watch.changed():
            self._watch = self._watch.again()
            self._read(files=True)
        elif has_run:
            self._read(files=False)

    def _read(self, *, files: bool) -> None:
        with suppress(ParsevalError):  # Whoever evaluates that pipeline is told.
            outputs = self._collector.collect(files_changed=files).by_id
            if outputs is not self._seen:
                self._seen, self.keys = outputs, output_keys(outputs.values())


class OutputFields:
    def __init__(
        self, config: Config, dataset: Dataset, store: Store, documents: Documents
    ) -> None:
        self._given = config, dataset, store, documents
        self._sources: dict[tuple[str, Path | None], _Source] = {}
        for name in config.pipelines:
            self.add(name, None)

    @property
    def keys(self) -> frozenset[KeyPath]:
        return frozenset[KeyPath]().union(*(source.keys for source in self._sources.values()))

    def add(self, name: str, outputs: Path | None) -> None:
        """`outputs` is a file that stands in for the pipeline's own."""
        config, dataset, store, documents = self._given
        if dataset.has_unlabelled and (name, outputs) not in self._sources:
            items = dataset.items
            watch = Watch(
                lambda: input_files(outputs) if outputs else pipeline_files(config, name, items)
            )
            with suppress(ParsevalError):
                collector = Collector(config, dataset, name, store, documents, outputs)
                self._sources[name, outputs] = _Source(collector, watch)

    def follow(self, *, files: bool, has_run: bool) -> None:
        for source in self._sources.values():
            source.follow(files, has_run)
