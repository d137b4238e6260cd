"""The outputs that runs have made for a command, a function, a built-in parser or a model."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from parseval_tui.config.pipelines import PipelineSettings, PythonPipeline
from parseval_tui.datasets import read_output, rename_keys
from parseval_tui.datasets.page_lists import joined_pages
from parseval_tui.model import Item, Output, Outputs
from parseval_tui.pipelines.index import PastRuns, ResultIndex
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.pipelines.project_files import portable
from parseval_tui.pipelines.recipes import Maker, Recipe, listed, parse_key
from parseval_tui.pipelines.reuse import RecipeHistory
from parseval_tui.pipelines.whole_documents import SplitDocument, converts_whole, is_page
from parseval_tui.store.results import Result, Stored
from parseval_tui.store.runs import written_files
from parseval_tui.tasks.table import task_of
from parseval_tui.tasks.task import Task

_WHOLE = "whole:"
"""What the key of a whole document's result begins with."""


def output_of(id: str, result: Result, task: Task, maker: Maker | None) -> Output:
    """Results keep the text as it came, so `record_key` and `rename` apply when it is read."""
    if result.error is not None:
        output = Output(id, error=result.error)
    elif maker is None:
        output = read_output(id, result.text, task)
    else:
        form = maker.format if isinstance(maker, PipelineSettings) else None
        output = read_output(id, result.text, task, maker.record_key, form)
        output = rename_keys(output, maker.rename)
    # What a command says of its own latency and cost is closer to the truth than our clock.
    return replace(
        output,
        latency_s=result.latency_s if output.latency_s is None else output.latency_s,
        cost_usd=result.cost_usd if output.cost_usd is None else output.cost_usd,
        cached=output.cached or result.cached,
    )


class ResultReader:
    """Where one pipeline files its results, and how an item's output is read from one."""

    def __init__(self, data: ProjectData, maker: Maker | None) -> None:
        config, dataset = data.config, data.dataset
        self._folder = config.folder
        self._dataset = dataset
        self._maker = maker
        self._documents = data.documents
        self._is_function = isinstance(maker, PythonPipeline)
        self._is_whole_command = not self._is_function and converts_whole(maker, config.folder)
        self.has_judge = config.judge is not None and task_of(dataset).is_judged
        self._split: dict[tuple[int, str], SplitDocument] = {}

    def key(self, recipe: Recipe, item: Item, repeat: int = 0, *, is_whole: bool = False) -> str:
        assert self._maker is not None
        if is_whole and item.file:
            item = replace(item, id=portable(item.file, self._folder), page=None)
        key = parse_key(recipe, self._maker, self._folder, item, self._documents, repeat)
        return _WHOLE + key if is_whole else key

    def keys(self, recipe: Recipe, item: Item, repeat: int = 0) -> tuple[str, ...]:
        """The item's own, under which release 0.2 filed whole documents too, and its document's."""
        own = self.key(recipe, item, repeat)
        if (self._is_function or self._is_whole_command) and is_page(item, self._dataset):
            return own, self.key(recipe, item, repeat, is_whole=True)
        return (own,)

    def output(self, item: Item, stored: Stored) -> Output:
        if stored.key.startswith(_WHOLE) and item.page:
            return self._document(item, stored).output(item)
        output = output_of(item.id, stored.result, task_of(self._dataset), self._maker)
        if self._is_function and isinstance(output.value, str):
            return self._of_function(item, stored, output)
        if self.is_whole_for_one_page(item, stored) and not self.has_judge:
            split = SplitDocument(output, item.file, self._documents)
            return output if split.flaw else split.output(item)
        return output

    def is_whole_for_one_page(self, item: Item, stored: Stored) -> bool:
        """As release 0.2 made them. With a judge they stay so, as a split would cost calls."""
        is_own = not stored.key.startswith(_WHOLE)
        return self._is_whole_command and is_own and is_page(item, self._dataset)

    def _of_function(self, item: Item, stored: Stored, output: Output) -> Output:
        """One that is given the page may still return a list of pages."""
        text = joined_pages(output.value)
        if text is not None and "\f" in text and item.page:
            return self._document(item, stored).output(item)
        return output if text is None else replace(output, value=text.replace("\f", "\n\n"))

    def _document(self, item: Item, stored: Stored) -> SplitDocument:
        if (stored.seq, stored.key) not in self._split:
            whole = output_of(item.id, stored.result, task_of(self._dataset), self._maker)
            self._split[stored.seq, stored.key] = SplitDocument(whole, item.file, self._documents)
        return self._split[stored.seq, stored.key]


class MadeOutputs:
    def __init__(self, data: ProjectData, name: str, maker: Maker) -> None:
        self._data = data
        self._maker = maker
        self._past = PastRuns(data.store, name)
        self._history: RecipeHistory | None = None
        self._recipe = Recipe({})
        self._index = ResultIndex(data.store, "")
        self._name = name
        self._items = {item.id: item for item in data.dataset.items}
        self._reader = ResultReader(data, maker)
        self._keys: dict[str, tuple[str, ...]] = {}
        self._read: dict[str, tuple[Stored, Output]] = {}

    def read(self, files_changed: bool) -> Outputs:
        history = self._history
        if files_changed or not history or history.written != written_files(self._data.store):
            self._look_at_files()
        self._index.refresh()
        self._past.refresh()
        by_id, missing = {}, []
        for id, keys in self._keys.items():
            stored = self._index.best(keys, self._past.floor(id))
            if stored is None:
                missing.append(id)
            else:
                by_id[id] = self._output(id, stored)
        previous = self._past.previous("parse") if missing else {}
        stale = [id for id in missing if id in previous and previous[id].key not in self._keys[id]]
        by_id.update((id, self._output(id, previous[id])) for id in stale)
        return Outputs(
            by_id,
            untried=frozenset(missing).difference(stale),
            selection=self._past.selection,
            outdated=self._what_changed(stale) if stale else None,
            warnings=(*self._recipe.warnings, *self._unsplit(by_id)),
        )

    def changes(self) -> list[str]:
        """To its recipe since its latest run, as of the last `read`."""
        assert self._history is not None
        return self._history.changes_since(self._past.recipe("parse") or {})

    def result(self, id: str) -> Stored | None:
        """The one behind the item's output."""
        return self._read[id][0] if id in self._read else None

    def output_before(self, id: str, seq: int) -> Output | None:
        found = filter(None, (self._index.before(key, seq) for key in self._keys[id]))
        stored = max(found, key=lambda stored: stored.seq, default=None)
        return self._reader.output(self._items[id], stored) if stored else None

    def _unsplit(self, ids: Iterable[str]) -> Iterator[str]:
        if self._reader.has_judge:
            items = (self._items[id] for id in ids)
            later = (item for item in items if item.page and item.page > 1)
            if any(self._reader.is_whole_for_one_page(i, self._read[i.id][0]) for i in later):
                yield (
                    "An earlier release gave each page the text of its whole document. "
                    f"`parseval-tui run {self._name} --fresh` splits it and judges it again."
                )

    def _look_at_files(self) -> None:
        data, maker = self._data, self._maker
        self._history = RecipeHistory(data.config, data.dataset, maker, data.store, data.documents)
        self._recipe = self._history.recipe
        if self._index.recipe != self._recipe.digest:
            self._index = ResultIndex(data.store, self._recipe.digest)
        self._keys = {id: self._reader.keys(self._recipe, item) for id, item in self._items.items()}

    def _output(self, id: str, stored: Stored) -> Output:
        known = self._read.get(id)
        if known is None or known[0] is not stored:
            known = stored, self._reader.output(self._items[id], stored)
            self._read[id] = known
        return known[1]

    def _what_changed(self, stale: list[str]) -> str:
        if changes := self.changes():
            return f"{listed(changes)} changed"
        return f"the document{'s' if len(stale) > 1 else ''} of {listed(stale)} changed"
