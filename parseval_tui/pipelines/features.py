"""Page features as meta: the free ones from the document, the others from a model's replies."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from parseval_tui.config.pipelines import RoutePipeline
from parseval_tui.config.schema import Config
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.unwrap import unwrap_record
from parseval_tui.documents import Documents
from parseval_tui.jsonio import Json, dumps
from parseval_tui.model import Dataset, Item
from parseval_tui.pages import PageError
from parseval_tui.pipelines.index import ResultIndex
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.pipelines.prompts import features_schema
from parseval_tui.pipelines.recipes import features_recipe, page_key
from parseval_tui.pipelines.reuse import filed_under, server_of
from parseval_tui.store.results import Stored
from parseval_tui.tasks.table import task_of

FREE_FEATURES = ("orientation", "has_image", "has_text", "has_table", "is_empty")


def model_feature_names(config: Config) -> tuple[str, ...]:
    return tuple(features_schema(config.features)["properties"]) if config.features else ()


def feature_names(config: Config) -> tuple[str, ...]:
    """Every meta key that page features can supply, whether or not a run has done so yet."""
    return (*FREE_FEATURES, *model_feature_names(config))


def with_features(data: ProjectData, also: Iterable[str] = ()) -> Dataset:
    """Adds the free features that gates.toml or `also` names, and the model's. Own meta wins."""
    config, dataset, documents = data.config, data.dataset, data.documents
    named = {*_named_keys(config), *also}
    free = [name for name in FREE_FEATURES if name in named or task_of(dataset).is_judged]
    if not free and config.features is None:
        return dataset
    modelled = ModelFeatures(data)
    modelled.refresh(files_changed=True)
    items = []
    for item in dataset.items:
        meta = dict(modelled.of(item.id) or {})
        if any(name not in item.meta for name in free):
            found = free_features(item, documents)
            meta |= {name: found[name] for name in free if name in found}
        items.append(replace(item, meta={**meta, **item.meta}) if meta else item)
    documents.flush()
    return replace(dataset, items=tuple(items))


def free_features(item: Item, documents: Documents) -> Mapping[str, Json]:
    """Of the item's page, or of all its pages together. Empty if they cannot be read."""
    if item.file is None or not documents.digest(item.file):
        return {}
    try:
        if item.page is not None:
            return documents.features(item.file, item.page)
        numbers = range(1, documents.page_count(item.file) + 1)
        pages = [documents.features(item.file, number) for number in numbers]
    except PageError:
        return {}
    if not pages:
        return {}
    return {
        **{name: any(page[name] for page in pages) for name in FREE_FEATURES},
        "orientation": pages[0]["orientation"],
        "is_empty": all(page["is_empty"] for page in pages),
    }


def may_be_blank(item: Item, documents: Documents) -> bool:
    """Of a scan with little ink, only someone who looks can tell."""
    features = free_features(item, documents)
    if item.file is None or features.get("has_text", True):
        return False
    try:
        pages = [item.page] if item.page else range(1, documents.page_count(item.file) + 1)
        return features["is_empty"] or all(documents.has_little_ink(item.file, n) for n in pages)
    except PageError:
        return False


def read_features(reply: str, schema: Json) -> dict[str, Json]:
    """Raises `UnreadableError` for a reply that would make up a stratum or leave one out."""
    record = unwrap_record(reply)
    for name in schema.get("required", ()):
        if name not in record:
            raise UnreadableError(f'"{name}" is missing')
    features = {name: record[name] for name in schema["properties"] if name in record}
    if not features:
        raise UnreadableError("it holds none of the features")
    for name, value in features.items():
        if not _fits(value, schema["properties"][name]):
            raise UnreadableError(f'"{name}" cannot be {dumps(value)[:40]}')
    return features


class ModelFeatures:
    """The model's stored replies on each item."""

    def __init__(self, data: ProjectData) -> None:
        self._data = data
        self._index = ResultIndex(data.store, "")
        self._schema: Json = None
        self._keys: dict[str, str] = {}
        self._read: dict[Stored, dict[str, Json]] = {}

    def refresh(self, files_changed: bool) -> None:
        data, settings = self._data, self._data.config.features
        if settings is None:
            return
        if files_changed:
            recipe = features_recipe(settings)
            self._schema = features_schema(settings)
            filed = filed_under(data.store, recipe, server_of(settings))
            if self._index.recipe != filed:
                self._index = ResultIndex(data.store, filed)
            self._keys = {
                item.id: page_key(recipe, item, data.documents.digest(item.file))
                for item in data.dataset.items
            }
        self._index.refresh()

    def of(self, id: str) -> Mapping[str, Json] | None:
        """None while the item is untried, and empty if the model failed on it."""
        stored = self._index.get(self._keys.get(id, ""))
        if stored is None:
            return None
        if stored.result.error is not None:
            return {}
        if stored not in self._read:
            self._read[stored] = read_features(stored.result.text, self._schema)
        return self._read[stored]

    def lacking(self) -> Iterator[tuple[set[str], str]]:
        """The items that a clause might leave out for want of a feature, with the remedy."""
        config, dataset = self._data.config, self._data.dataset
        clauses = config.gate.require
        filters = {key for clause in clauses for key in clause.where}
        free = filters.intersection(FREE_FEATURES)
        # With no documents, these keys are the user's own meta.
        if free and any(item.file for item in dataset.items):
            unread = {item.id for item in dataset.items if not item.meta.keys() >= free}
            if unread:
                remedy = "Their documents are missing or unreadable: mend them, or give the meta."
                yield unread, remedy
        names = set(model_feature_names(config))
        filters &= names
        gated = filters | names.intersection(clause.each for clause in clauses)
        waiting = set()
        for item in dataset.items if gated else ():
            found = self.of(item.id)
            # Under `each`, a page that the model failed on is checked in the stratum (none).
            # Features that arrived after the dataset was read are in no stratum yet.
            needed = gated
            if found is not None:
                needed = gated.intersection(found) if found else filters
            if any(name not in item.meta for name in needed):
                waiting.add(item.id)
        if waiting:
            yield waiting, "`parseval-tui run` asks for them."


def _named_keys(config: Config) -> Iterable[str]:
    yield from config.dataset.strata
    for clause in config.gate.require:
        yield from (*clause.where, clause.each or "")
    for pipeline in config.pipelines.values():
        if isinstance(pipeline, RoutePipeline):
            yield from (key for branch in pipeline.route for key in branch.where)


def _fits(value: Json, schema: Json) -> bool:
    if not isinstance(schema, dict):
        return True
    if "enum" in schema:
        return value in schema["enum"]
    if schema.get("type") == "array":
        return isinstance(value, list) and all(_fits(one, schema.get("items")) for one in value)
    return isinstance(value, bool) or schema.get("type") != "boolean"
