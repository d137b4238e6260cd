"""One reading of gates.toml and the dataset, shared by the evaluations of all pipelines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module

from parseval_tui import __version__
from parseval_tui.config.schema import Config
from parseval_tui.datasets import load_dataset
from parseval_tui.documents import Documents
from parseval_tui.gate.clauses import check_clauses
from parseval_tui.jsonio import digest
from parseval_tui.model import Dataset, Item
from parseval_tui.pipelines.features import with_features
from parseval_tui.scoreboard.tasks.scorer import Scorer
from parseval_tui.store.store import Store

# By name, so that a task's scoring libraries are imported only for that task.
_SCORERS = {"fields": "FieldsScorer", "markdown": "MarkdownScorer", "judge": "JudgeScorer"}


@dataclass(frozen=True, slots=True)
class Workspace:
    config: Config
    dataset: Dataset
    items: Mapping[str, Item]
    scorer: Scorer
    store: Store
    """Opened for reading."""
    documents: Documents
    signature: str
    """A hash of all that a score depends on, outputs and verdicts aside."""

    def document(self, item: Item) -> str:
        """The hash that ties a verdict to the item's page; empty where there is no document."""
        content = self.documents.digest(item.file)
        return digest(content, item.page) if content else ""


def read_workspace(
    config: Config, store: Store, documents: Documents, meta_keys: Sequence[str] = ()
) -> Workspace:
    dataset = load_dataset(config.dataset, documents.page_count, list(config.fields))
    dataset = with_features(config, dataset, store, documents, meta_keys)
    return workspace_of(config, dataset, store, documents)


def workspace_of(config: Config, dataset: Dataset, store: Store, documents: Documents) -> Workspace:
    module = import_module(f"parseval_tui.scoreboard.tasks.{dataset.task}")
    make: Callable[[Config, Dataset, Documents], Scorer] = getattr(module, _SCORERS[dataset.task])
    scorer = make(config, dataset, documents)
    check_clauses(config, scorer.rubric, dataset.items)
    reading = {name: replace(spec, feared="") for name, spec in scorer.rubric.fields.items()}
    judged = _judged_by(config, dataset, documents) if dataset.task == "judge" else None
    signature = digest(dataset.checksum, scorer.rules, reading, config.composed, judged)[:16]
    documents.flush()
    items = {item.id: item for item in dataset.items}
    return Workspace(config, dataset, items, scorer, store, documents, signature)


def _judged_by(config: Config, dataset: Dataset, documents: Documents) -> object:
    """With no gold, the documents and the judge are what outputs are measured against."""
    judge = config.judge
    pages = sorted({documents.digest(item.file) for item in dataset.items})
    if judge is None:
        return pages
    prompt = documents.digest(judge.prompt) if judge.prompt else __version__
    return pages, judge.model, prompt, judge.options, judge.dpi
