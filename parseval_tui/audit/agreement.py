"""The judge against people's blind labels: now, in each stratum, and under its earlier prompts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from parseval_tui.audit.auditor import Auditor
from parseval_tui.model import EMPTY_OUTPUT
from parseval_tui.pipelines.index import ResultIndex
from parseval_tui.pipelines.judging import judgement_of
from parseval_tui.pipelines.recipes import MODEL, PROMPT, Recipe, judge_key, judge_recipe
from parseval_tui.pipelines.reuse import filed_under
from parseval_tui.stats.agreement import Confusion, confusion
from parseval_tui.store.runs import list_runs, run_scope
from parseval_tui.store.store import Store


@dataclass(frozen=True, slots=True)
class StratumAgreement:
    by: str
    value: str
    confusion: Confusion


@dataclass(frozen=True, slots=True)
class Agreement:
    """Counts of labelled pages, not weighted: small strata weigh more than in the dataset."""

    pipeline: str
    confusion: Confusion
    strata: tuple[StratumAgreement, ...]
    """Lowest agreement first."""
    unjudged: int
    """Labelled pages on which this judge has no verdict."""
    disagreements: tuple[str, ...]
    """Ids, false passes first."""


@dataclass(frozen=True, slots=True)
class JudgeVersion:
    model: str
    prompt: str
    """The start of its text's hash."""
    run: int
    """The latest run that used it."""
    current: bool
    confusion: Confusion


def human_labels(auditor: Auditor) -> dict[str, bool]:
    """Whether people passed each page that has a blind label, from whichever sample."""
    labelled = auditor.book.ids_with("label") if auditor.book else ()
    passed = {}
    for id in sorted(filter(auditor.items.__contains__, labelled)):
        if actions := {label.action for label in auditor.labels_on(id)} - {"forfeit"}:
            passed[id] = "reject" not in actions
    return passed


def agreement(auditor: Auditor) -> Agreement:
    labels = human_labels(auditor)
    pairs = {
        id: (judgement.accurate, passed)
        for id, passed in labels.items()
        if (judgement := auditor.outputs.judgements.get(id)) and judgement.accurate is not None
    }
    grouped = defaultdict(list)
    for id, pair in pairs.items():
        for key in auditor.config.dataset.strata:
            for value in auditor.items[id].strata(key):
                grouped[key, value].append(pair)
    strata = [StratumAgreement(*stratum, confusion(group)) for stratum, group in grouped.items()]
    strata.sort(key=lambda s: (s.confusion.agreement, s.by, s.value))
    differing = [id for id, (judge, human) in pairs.items() if judge != human]
    return Agreement(
        auditor.pipeline,
        confusion(pairs.values()),
        tuple(strata),
        len(labels) - len(pairs),
        tuple(sorted(differing, key=labels.__getitem__)),
    )


def judge_versions(auditor: Auditor, store: Store) -> tuple[JudgeVersion, ...]:
    """Every judge that a run of the pipeline has used, on the same labels. Newest first."""
    settings = auditor.config.judge
    labels, current = human_labels(auditor), settings and judge_recipe(settings).digest
    versions: dict[str, JudgeVersion] = {}
    for run in list_runs(store, auditor.pipeline) if labels else ():
        scope = run_scope(store, run.id)
        parts = scope.recipes.get("judge")
        if parts and (recipe := Recipe(parts)).digest not in versions:
            filed = filed_under(store, recipe, scope.servers.get(recipe.digest))
            counts = confusion(_pairs_under(recipe, ResultIndex(store, filed), auditor, labels))
            is_current = recipe.digest == current
            version = JudgeVersion(parts[MODEL], parts[PROMPT][:8], run.id, is_current, counts)
            versions[recipe.digest] = version
    return tuple(version for version in versions.values() if version.confusion.n)


def _pairs_under(
    recipe: Recipe, index: ResultIndex, auditor: Auditor, labels: Mapping[str, bool]
) -> Iterator[tuple[bool, bool]]:
    outputs = auditor.outputs
    index.refresh()
    for id, passed in labels.items():
        item = auditor.items[id]
        document = auditor.documents.digest(item.file)
        stored = index.get(judge_key(recipe, item, document, outputs.by_id[id].value))
        if outputs.judgements.get(id) is EMPTY_OUTPUT:
            yield False, passed
        elif stored and (accurate := judgement_of(stored.result).accurate) is not None:
            yield accurate, passed
