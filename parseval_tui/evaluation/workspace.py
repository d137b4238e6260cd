"""One reading of gates.toml and the dataset, shared by the evaluations of all pipelines."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from parseval_tui.checks.table import with_checks
from parseval_tui.config.patterns import check_patterns
from parseval_tui.config.schema import Config
from parseval_tui.datasets import load_dataset
from parseval_tui.documents import Documents
from parseval_tui.errors import suggest
from parseval_tui.evaluation import splits
from parseval_tui.evaluation.labels import Labels
from parseval_tui.evaluation.meta_notes import left_out, meta_notes
from parseval_tui.gate.clauses import check_clauses, with_clauses_spelled_out
from parseval_tui.jsonio import digest
from parseval_tui.model import Dataset, Doubt, Item, KeyPath
from parseval_tui.pipelines.features import model_feature_names
from parseval_tui.pipelines.project_data import ProjectData
from parseval_tui.pipelines.recipes import judge_recipe
from parseval_tui.review.verdicts.book import Book
from parseval_tui.scoreboard.ledger import Where, is_within
from parseval_tui.store.store import Store
from parseval_tui.tasks.fields.fields import Form
from parseval_tui.tasks.fields.scorer import form_of
from parseval_tui.tasks.table import TASKS, task_of
from parseval_tui.tasks.task import Scorer


@dataclass(frozen=True, slots=True)
class Workspace(ProjectData):
    items: Mapping[str, Item]
    scorer: Scorer
    signature: str
    """A hash of all that a score depends on, outputs and verdicts aside."""
    meta_keys: frozenset[str]
    strata: tuple[str, ...]
    """The meta keys that scores are broken down by."""
    split: str | None
    scope: Where
    """The gated split, in each of its spellings."""
    gated: frozenset[str]
    """The ids that the gate decides on: those of `split`, or all."""
    notes: tuple[str, ...]
    doubts: tuple[Doubt, ...]
    form: Form | None
    """Of records."""
    labels: Labels
    output_keys: frozenset[KeyPath]
    """Those that are fields, as the gold has gaps."""


def read_dataset(config: Config, documents: Documents) -> Dataset:
    """As the files have it, without page features."""
    if (name := config.dataset.task) is not None and name not in TASKS:
        raise config.error(f'there is no task "{name}"', suggest(name, TASKS), "dataset", "task")
    dataset = load_dataset(config.dataset, documents.page_count, list(config.fields))
    return splits.with_splits(dataset, splits.read_splits(config))


def workspace_of(
    config: Config,
    dataset: Dataset,
    store: Store,
    documents: Documents,
    book: Book,
    output_keys: frozenset[KeyPath],
) -> Workspace:
    scorer = task_of(dataset).scorer(config, replace(dataset, output_keys=output_keys), documents)
    form = form_of(scorer)
    scorer = with_checks(config, dataset, scorer, documents)
    reading = {name: replace(spec, feared="") for name, spec in scorer.rubric.asked.items()}
    judged = _judged_by(config, dataset, documents) if task_of(dataset).is_judged else None
    signature = digest(dataset.checksum, scorer.rules, reading, config.composed, judged)[:16]
    check_patterns(config, scorer.rubric.fields)
    config = with_clauses_spelled_out(config, scorer.rubric)
    check_clauses(config, scorer.rubric, dataset.items, model_feature_names(config))
    documents.flush()
    items = {item.id: item for item in dataset.items}
    spellings, strata = splits.gated_split(config, dataset.items), config.dataset.strata
    split, scope = min(spellings, default=None), splits.within(spellings)
    gated = frozenset(id for id in items if not scope or is_within(items[id], scope))
    notes = (*dataset.notes, *scorer.notes, *meta_notes(config, dataset.items))
    doubts = [*left_out(config, dataset.items, gated)]
    if split or splits.splits_path(config).exists():
        strata = tuple(dict.fromkeys((*strata, splits.KEY)))
        leaks = splits.leakage(dataset.items, documents, splits.read_splits(config).group_by)
        doubts += splits.leakage_doubts(leaks)
    return Workspace(
        config=config,
        dataset=dataset,
        store=store,
        documents=documents,
        items=items,
        scorer=scorer,
        signature=signature,
        meta_keys=frozenset(key for item in dataset.items for key in item.meta),
        strata=strata,
        split=split,
        scope=scope,
        gated=gated,
        notes=notes,
        doubts=tuple(doubts),
        form=form,
        labels=Labels(config, form, items, documents, book),
        output_keys=output_keys,
    )


def _judged_by(config: Config, dataset: Dataset, documents: Documents) -> object:
    """With no gold, the documents and the judge are what outputs are measured against."""
    pages = sorted({documents.digest(item.file) for item in dataset.items})
    return pages, config.judge and judge_recipe(config.judge).digest
