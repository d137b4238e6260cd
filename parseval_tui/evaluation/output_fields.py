"""Follows the keys of the pipelines' outputs, where those are fields because the gold has gaps."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.watch import Watch, output_files
from parseval_tui.model import KeyPath, Output
from parseval_tui.pipelines.collect import Collector
from parseval_tui.pipelines.project_data import ProjectData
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
    def __init__(self, data: ProjectData) -> None:
        self._data = data
        self._sources: dict[tuple[str, Path | None], _Source] = {}
        for name in data.config.pipelines:
            self.add(name, None)

    @property
    def keys(self) -> frozenset[KeyPath]:
        return frozenset[KeyPath]().union(*(source.keys for source in self._sources.values()))

    def add(self, name: str, outputs: Path | None) -> None:
        """`outputs` is a file that stands in for the pipeline's own."""
        data = self._data
        if data.dataset.has_unlabelled and (name, outputs) not in self._sources:
            watch = Watch(lambda: output_files(data, name, outputs))
            with suppress(ParsevalError):
                self._sources[name, outputs] = _Source(Collector(data, name, outputs), watch)

    def follow(self, *, files: bool, has_run: bool) -> None:
        for source in self._sources.values():
            source.follow(files, has_run)
