"""What a run has to do for each pipeline, and which of it the store already holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.config.load import load_config
from parseval_tui.config.pipelines import (
    CodePipeline,
    ModelSettings,
    OutputsPipeline,
    PythonPipeline,
    RoutePipeline,
)
from parseval_tui.datasets import load_dataset
from parseval_tui.documents import Documents
from parseval_tui.jsonio import digest
from parseval_tui.model import Item, Judgement, Output, Outputs
from parseval_tui.pipelines.collect import Collector
from parseval_tui.pipelines.index import PastRuns, ResultIndex
from parseval_tui.pipelines.judging import is_judged, is_wrongly_empty
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.pipelines.recipes import (
    Maker,
    Recipe,
    features_recipe,
    judge_key,
    judge_recipe,
    listed,
    page_key,
)
from parseval_tui.pipelines.reuse import RecipeHistory, filed_under, server_of
from parseval_tui.pipelines.run_outputs import ResultReader, output_of
from parseval_tui.pipelines.whole_documents import converts_whole, is_page
from parseval_tui.runner.request import RunRequest
from parseval_tui.store.results import Result, Stage, Stored, last_result
from parseval_tui.store.runs import Scope
from parseval_tui.store.store import Store, store_folder
from parseval_tui.tasks.table import task_of


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """One stage's settings, and the results that it has given."""

    stage: Stage
    settings: Maker | ModelSettings
    recipe: Recipe
    index: ResultIndex


@dataclass(frozen=True, slots=True)
class Call:
    step: Step
    item: Item
    repeat: int = 0
    markdown: str = ""
    """For the judge."""
    is_whole: bool = False
    """It converts the item's whole document, for all of its pages."""


class Work:
    """All that the pipelines of one run share. It only reads."""

    def __init__(self, config_path: Path, request: RunRequest) -> None:
        self.request = request
        self.config = config = load_config(config_path)
        names = request.pipelines or config.pipelines or [config.pipeline_name()]
        self.names = tuple(dict.fromkeys(map(config.pipeline_name, names)))
        self.documents = Documents(store_folder(config.folder))
        self.dataset = load_dataset(config.dataset, self.documents.page_count, config.fields)
        self.items = request.select(self.dataset.items)
        self.store = Store.read(store_folder(config.folder))
        self.data = ProjectData(config, self.dataset, self.store, self.documents)
        self.began_after = 0
        self._indexes: dict[str, ResultIndex] = {}
        self.servers: dict[str, str] = {}
        self.shared: dict[Stage, Step] = {}
        if config.features:
            recipe = features_recipe(config.features)
            self.shared["features"] = self.step("features", config.features, recipe)
        if config.judge and task_of(self.dataset).is_judged:
            self.shared["judge"] = self.step("judge", config.judge, judge_recipe(config.judge))

    def begin(self) -> None:
        """Draw the line between earlier results and this run's: once it holds its locks."""
        self.began_after = last_result(self.store)

    def step(self, stage: Stage, settings: Maker | ModelSettings, recipe: Recipe) -> Step:
        filed = recipe.digest
        if stage != "parse" and isinstance(settings, ModelSettings):
            self.servers[recipe.digest] = server = server_of(settings)
            filed = filed_under(self.store, recipe, server)
        if filed not in self._indexes:
            self._indexes[filed] = ResultIndex(self.store, filed)
            self._indexes[filed].refresh()
        return Step(stage, settings, recipe, self._indexes[filed])

    def close(self) -> None:
        self.documents.flush()
        self.store.close()


class Plan:
    def __init__(self, work: Work, name: str) -> None:
        self.work = work
        self.name = name
        pipeline = work.config.pipelines[name]
        self.is_route = isinstance(pipeline, RoutePipeline)
        self.maker = None if isinstance(pipeline, OutputsPipeline | RoutePipeline) else pipeline
        self.given = Outputs({})
        """The outputs of a pipeline that makes none itself."""
        self.written: set[str] = set()
        """What commands are known to write. The run adds to it."""
        self.outdated = ""
        self.first_filing = ""
        self.converts_whole = converts_whole(self.maker, work.config.folder)
        self._reader = ResultReader(work.data, self.maker)
        self._carried: Mapping[str, Judgement] = {}
        self._past = PastRuns(work.store, name)
        self._past.refresh()
        steps = dict(work.shared)
        if self.maker is None:
            self.read_given()
        else:
            self._check_placeholders()
            past = RecipeHistory(work.config, work.dataset, self.maker, work.store, work.documents)
            steps["parse"] = work.step("parse", self.maker, past.recipe)
            self.written.update(past.written)
            self.first_filing = past.first_filing
            if (last := self._past.recipe("parse")) and (changes := past.changes_since(last)):
                self.outdated = f"{listed(changes)} changed"
        order: tuple[Stage, ...] = ("features", "parse", "judge")
        self.steps = {stage: steps[stage] for stage in order if stage in steps}

    @property
    def scope(self) -> Scope:
        work = self.work
        ids = frozenset(item.id for item in work.items)
        if work.request.fresh and self.converts_whole:
            # The other pages of these documents get new outputs too.
            files = {item.file for item in work.items if is_page(item, work.dataset)}
            ids |= {item.id for item in work.dataset.items if item.file in files}
        return Scope(
            {stage: step.recipe.parts for stage, step in self.steps.items()},
            ids if len(ids) < len(work.dataset.items) else None,
            self.first_filing or None,
            work.servers,
            self._seed if work.request.referee else "",
        )

    @property
    def _seed(self) -> str:
        recipes = [step.recipe for step in self.steps.values()]
        return digest([(recipe.parts, recipe.opened) for recipe in recipes])

    def read_given(self) -> None:
        collector = Collector(self.work.data, self.name)
        self.given = collector.unjudged()
        self._carried = collector.judgements.carried

    def unready_sources(self) -> str | None:
        """Why a route has nothing to pick for some selected item."""
        untried = sum(item.id in self.given.untried for item in self.work.items)
        if self.given.outdated or untried:
            return self.given.outdated or f"they have not tried {untried:,} of its items"
        return None

    def parse_call(self, item: Item, repeat: int) -> Call:
        is_whole = self.converts_whole and is_page(item, self.work.dataset)
        return Call(self.steps["parse"], item, repeat, is_whole=is_whole)

    def key(self, call: Call) -> str:
        documents, recipe, item = self.work.documents, call.step.recipe, call.item
        if call.step.stage == "features":
            return page_key(recipe, item, documents.digest(item.file))
        if call.step.stage == "judge":
            return judge_key(recipe, item, documents.digest(item.file), call.markdown, call.repeat)
        return self._reader.key(recipe, item, call.repeat, is_whole=call.is_whole)

    def reusable(self, call: Call, key: str) -> Stored | None:
        """A result that spares the call: a success, or a failure of this very run."""
        floor = 0 if call.step.stage == "features" else self._floor(call.item)
        keys: tuple[str, ...] = (key,)
        if call.step.stage == "parse" and (call.is_whole or isinstance(self.maker, PythonPipeline)):
            keys = self._reader.keys(call.step.recipe, call.item, call.repeat)
        stored = call.step.index.best(keys, floor)
        if stored is None or stored.seq > self.work.began_after:
            return stored
        return stored if self.error(call, stored.result) is None else None

    def is_carried(self, call: Call, key: str) -> bool:
        """Whether the judgement came with exported outputs."""
        counts = key in self._carried and not self._floor(call.item)
        return counts and call.step.index.get(key) is None

    def error(self, call: Call, result: Result) -> str | None:
        """Why the call is worth making again. That its document cannot be split is no reason."""
        if call.step.stage != "parse":
            return result.error
        return output_of(call.item.id, result, task_of(self.work.dataset), self.maker).error

    def output(self, call: Call, stored: Stored) -> Output:
        return self._reader.output(call.item, stored)

    def judge_call(self, item: Item, output: Output | None, repeat: int) -> Call | None:
        step = self.steps.get("judge")
        if step is None or output is None or not is_judged(output):
            return None
        if is_wrongly_empty(item, output, self.work.documents):
            return None
        return Call(step, item, repeat, output.value)

    def _floor(self, item: Item) -> int:
        return self.work.began_after if self.work.request.fresh else self._past.floor(item.id)

    def _check_placeholders(self) -> None:
        if not isinstance(self.maker, CodePipeline):
            return
        wants_file = any("{file}" in argument for argument in self.maker.command)
        if wants_file and all(item.file is None for item in self.work.dataset.items):
            is_function = isinstance(self.maker, PythonPipeline)
            taker = "the function takes a file" if is_function else "the command takes {file}"
            raise self.work.config.error(
                f"{taker}, but no item has a file",
                'Give the items a "file", or set `files` under [dataset].',
                *("pipelines", self.name, "python" if is_function else "command"),
            )
