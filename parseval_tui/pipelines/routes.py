"""A route: for each item, the output of the pipeline that its meta or page features pick."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

from parseval_tui.config.pipelines import Branch, OutputsPipeline, RoutePipeline
from parseval_tui.config.schema import Config
from parseval_tui.errors import suggest
from parseval_tui.jsonio import Json
from parseval_tui.model import Dataset, Item, Output, Outputs, stratum_label
from parseval_tui.pipelines.features import (
    FREE_FEATURES,
    ModelFeatures,
    feature_names,
    free_features,
    model_feature_names,
)
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.pipelines.recipes import Maker
from parseval_tui.store.results import Stored


class Source(Protocol):
    """Where one pipeline's outputs come from."""

    def read(self, files_changed: bool) -> Outputs: ...

    def result(self, id: str) -> Stored | None: ...

    def output_before(self, id: str, seq: int) -> Output | None:
        """The item's last output from today's recipe, up to a result of the store."""


class RoutedOutputs:
    def __init__(
        self, data: ProjectData, name: str, sources: Mapping[str, Source], modelled: ModelFeatures
    ) -> None:
        config = data.config
        pipeline = config.pipelines[name]
        assert isinstance(pipeline, RoutePipeline)
        _check_keys(config, data.dataset, name, pipeline)
        self._branches = pipeline.route
        self._data = data
        self._sources = sources
        self._modelled = modelled
        self._model_features = frozenset(model_feature_names(config))
        self._picks: dict[str, str | Output] = {}

    def read(self, files_changed: bool) -> Outputs:
        given = {name: source.read(files_changed) for name, source in self._sources.items()}
        if files_changed:
            self._picks = {}
        by_id, untried, used = {}, set(), {}
        for item in self._data.dataset.items:
            pick = self._picks.get(item.id)
            if not isinstance(pick, str):
                again = self._pick(item)
                pick = pick if pick == again else again
            if pick is None:
                untried.add(item.id)
                continue
            self._picks[item.id] = pick
            if isinstance(pick, Output):
                by_id[item.id] = pick
                continue
            outputs = used[pick] = given[pick]
            if item.id in outputs.untried:
                untried.add(item.id)
            elif item.id in outputs.by_id:
                by_id[item.id] = outputs.by_id[item.id]
        changes = [f'in "{name}", {o.outdated}' for name, o in used.items() if o.outdated]
        partial = (o.selection for o in used.values() if o.untried and o.selection is not None)
        return Outputs(
            by_id,
            untried=frozenset(untried),
            selection=next(partial, None),
            outdated="; ".join(changes) or None,
            warnings=tuple(f"{name}: {text}" for name, o in used.items() for text in o.warnings),
        )

    def result(self, id: str) -> Stored | None:
        pick = self._picks.get(id)
        return self._sources[pick].result(id) if isinstance(pick, str) else None

    def output_before(self, id: str, seq: int) -> Output | None:
        pick = self._picks.get(id)
        return self._sources[pick].output_before(id, seq) if isinstance(pick, str) else None

    def items_by_branch(self) -> dict[str, frozenset[str]]:
        return {
            name: frozenset(id for id, pick in self._picks.items() if pick == name)
            for name in self._sources
        }

    def _pick(self, item: Item) -> str | Output | None:
        """A pipeline's name, a failure, or None while the features that decide are untried."""
        for branch in self._branches:
            meta = dict(item.meta)
            for key in branch.where.keys() - meta.keys():
                features: Mapping[str, Json] | None
                if key in FREE_FEATURES:
                    features = free_features(item, self._data.documents)
                elif key in self._model_features:
                    features = self._modelled.of(item.id)
                else:
                    continue
                if features is None:
                    return None
                if not features:
                    return Output(item.id, error=f"cannot be routed: {key} is unknown")
                meta[key] = features.get(key)
            if _matches(replace(item, meta=meta), branch):
                return branch.use
        return Output(item.id, error="no branch of the route matches")


def leaf_pipelines(config: Config, name: str) -> list[Maker | OutputsPipeline]:
    """The pipeline itself, or those that its route leads to."""
    pipeline = config.pipelines[name]
    if not isinstance(pipeline, RoutePipeline):
        return [pipeline]
    used = dict.fromkeys(branch.use for branch in pipeline.route)
    return [leaf for use in used for leaf in leaf_pipelines(config, use)]


def _matches(item: Item, branch: Branch) -> bool:
    """A list of values matches any of them."""
    for key, wanted in branch.where.items():
        labels = map(stratum_label, wanted if isinstance(wanted, list | tuple) else [wanted])
        if set(labels).isdisjoint(item.strata(key)):
            return False
    return True


def _check_keys(config: Config, dataset: Dataset, name: str, pipeline: RoutePipeline) -> None:
    known = {*feature_names(config), *(key for item in dataset.items for key in item.meta)}
    for key in (key for branch in pipeline.route for key in branch.where):
        if key not in known:
            cause = f'no item has the meta key or page feature "{key}"'
            raise config.error(cause, suggest(key, known), "pipelines", name, "route")
