"""The outputs that runs have made for a command, a built-in parser or a model."""

from dataclasses import replace

from parseval_tui.config.schema import Config
from parseval_tui.datasets import read_output, rename_keys
from parseval_tui.documents import Documents
from parseval_tui.model import Dataset, Output, Outputs
from parseval_tui.pipelines.index import PastRuns, ResultIndex
from parseval_tui.pipelines.recipes import Maker, Recipe, listed, parse_key
from parseval_tui.pipelines.reuse import RecipeHistory
from parseval_tui.store.results import Result, Stored
from parseval_tui.store.runs import written_files
from parseval_tui.store.store import Store
from parseval_tui.tasks.table import task_of
from parseval_tui.tasks.task import Task


def output_of(id: str, result: Result, task: Task, maker: Maker | None) -> Output:
    """Results keep the text as it came, so `record_key` and `rename` apply when it is read."""
    if result.error is not None:
        output = Output(id, error=result.error)
    elif maker is None:
        output = read_output(id, result.text, task)
    else:
        output = rename_keys(read_output(id, result.text, task, maker.record_key), maker.rename)
    # What a command says of its own latency and cost is closer to the truth than our clock.
    return replace(
        output,
        latency_s=result.latency_s if output.latency_s is None else output.latency_s,
        cost_usd=result.cost_usd if output.cost_usd is None else output.cost_usd,
        cached=output.cached or result.cached,
    )


class MadeOutputs:
    def __init__(
        self,
        config: Config,
        dataset: Dataset,
        name: str,
        maker: Maker,
        store: Store,
        documents: Documents,
    ) -> None:
        self._config = config
        self._dataset = dataset
        self._maker = maker
        self._store = store
        self._documents = documents
        self._past = PastRuns(store, name)
        self._history: RecipeHistory | None = None
        self._recipe = Recipe({})
        self._index = ResultIndex(store, "")
        self._keys: dict[str, str] = {}
        self._read: dict[str, tuple[Stored, Output]] = {}

    def read(self, files_changed: bool) -> Outputs:
        if (
            files_changed
            or not self._history
            or self._history.written != written_files(self._store)
        ):
            self._look_at_files()
        self._index.refresh()
        self._past.refresh()
        by_id, missing = {}, []
        for id, key in self._keys.items():
            stored = self._index.get(key, self._past.floor(id))
            if stored is None:
                missing.append(id)
            else:
                by_id[id] = self._output(id, stored)
        previous = self._past.previous("parse") if missing else {}
        stale = [id for id in missing if id in previous and previous[id].key != self._keys[id]]
        by_id.update((id, self._output(id, previous[id])) for id in stale)
        return Outputs(
            by_id,
            untried=frozenset(missing).difference(stale),
            selection=self._past.selection,
            outdated=self._what_changed(stale) if stale else None,
            warnings=self._recipe.warnings,
        )

    def result(self, id: str) -> Stored | None:
        """The one behind the item's output."""
        return self._read[id][0] if id in self._read else None

    def output_before(self, id: str, seq: int) -> Output | None:
        stored = self._index.before(self._keys[id], seq)
        return output_of(id, stored.result, task_of(self._dataset), self._maker) if stored else None

    def _look_at_files(self) -> None:
        config, maker, documents = self._config, self._maker, self._documents
        self._history = RecipeHistory(config, self._dataset, maker, self._store, documents)
        self._recipe = self._history.recipe
        if self._index.recipe != self._recipe.digest:
            self._index = ResultIndex(self._store, self._recipe.digest)
        self._keys = {
            item.id: parse_key(self._recipe, maker, config.folder, item, documents)
            for item in self._dataset.items
        }

    def _output(self, id: str, stored: Stored) -> Output:
        known = self._read.get(id)
        if known is None or known[0] is not stored:
            known = stored, output_of(id, stored.result, task_of(self._dataset), self._maker)
            self._read[id] = known
        return known[1]

    def _what_changed(self, stale: list[str]) -> str:
        assert self._history is not None
        if changes := self._history.changes_since(self._past.recipe("parse") or {}):
            return f"{listed(changes)} changed"
        return f"the document{'s' * (len(stale) > 1)} of {listed(stale)} changed"
