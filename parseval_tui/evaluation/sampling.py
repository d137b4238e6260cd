"""The sample of an evaluation. Its order is worked out from the outputs and rules, not stored."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache, partial

from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.config.schema import Config
from parseval_tui.errors import StoreError
from parseval_tui.evaluation.changes import judge_parts
from parseval_tui.evaluation.gold_doubts import draft_ids
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.gate.clauses import clauses_in_force
from parseval_tui.gate.net_broken import NET_BROKEN
from parseval_tui.gate.survey import Survey
from parseval_tui.jsonio import digest, digest_in_parts, hashed_as
from parseval_tui.model import Item, Outputs
from parseval_tui.review.verdicts.book import Book
from parseval_tui.scoreboard.ledger import Ledger, Scored
from parseval_tui.store.evaluations import list_evaluations
from parseval_tui.tasks.fields.likeness import compare_outputs
from parseval_tui.tasks.fields.rules import item_locale
from parseval_tui.tasks.fields.unlabelled import unlabelled_fields


class Sampler:
    """Of one evaluation. It keeps the survey for as long as the outputs stay the same."""

    def __init__(
        self, workspace: Workspace, pipeline: str, ledger: Ledger, book: Book | None
    ) -> None:
        self._workspace, self._pipeline, self._ledger, self._book = (
            workspace,
            pipeline,
            ledger,
            book,
        )
        self._known: tuple[object, Survey] | None = None
        self.seed = ""
        """That of the last survey. Empty where there is nothing to sample."""

    def survey(
        self, outputs: Outputs, baselines: Mapping[str, Ledger], versions: object, run: str
    ) -> Survey | None:
        """`versions` differs once any outputs do. `run` is the seed of `run --until-decided`."""
        workspace, untried = self._workspace, self._left_untried() if run else frozenset()
        if not (workspace.dataset.has_unlabelled or has_net_broken(workspace) or untried):
            return None
        source = untried, untried and run, versions
        if self._known is None or self._known[0] != source:
            if untried:
                self.seed = run_seed(workspace, self._pipeline, outputs, run)
            elif workspace.dataset.has_unlabelled:
                self.seed = _labels_seed(workspace, self._pipeline, outputs)
            else:
                self.seed = ""
            self._known = source, survey_of(workspace, self._ledger, baselines, self.seed, untried)
        return self._known[1]

    def _left_untried(self) -> frozenset[str]:
        """The gated items that the gate may decide without."""
        workspace, scored = self._workspace, self._ledger.whole.entries
        untried = workspace.gated.difference(scored)
        is_sample = (
            untried
            and not has_net_broken(workspace)
            and never_left_untried(workspace, self._book) <= scored.keys()
            and not has_unlabelled_cells(workspace)
        )
        return untried if is_sample else frozenset()


@lru_cache(maxsize=1)  # A run asks again after every item.
def shuffled(ids: frozenset[str], seed: str) -> tuple[str, ...]:
    """Alike on every machine, and whatever the order of the dataset's lines."""
    return tuple(sorted(ids, key=lambda id: hashlib.sha256(f"{seed} {id}".encode()).digest()))


def rules_hash(config: Config) -> str:
    """Of what decides whether a cell is right. A reworded `feared` must not draw a new sample."""
    settings = config.dataset
    rules = {
        name: hashed_as(replace(rule, feared="", weight=1.0, given=frozenset()), ())
        for name, rule in {**config.fields, **config.patterns}.items()
    }
    checks = {name: (check.rule, check.when) for name, check in config.checks.items()}
    reading = settings.locale, settings.locale_key, settings.null_values
    return digest(rules, checks, reading, settings.scoring, settings.assertion_rules)


def values_hash(outputs: Outputs, ids: Iterable[str]) -> str:
    """Timings, costs and the wording of errors are left out, as they change by themselves."""
    values = {
        id: (output.value, sorted(output.abstained_fields))
        for id in ids
        if (output := outputs.by_id.get(id)) and output.error is None and not output.abstained
    }
    return digest_in_parts(values)


def _labels_seed(workspace: Workspace, pipeline: str, outputs: Outputs) -> str:
    rename = getattr(workspace.config.pipelines[pipeline], "rename", {})
    return digest(values_hash(outputs, workspace.gated), dict(rename), rules_hash(workspace.config))


def run_seed(workspace: Workspace, pipeline: str, outputs: Outputs, run: str) -> str:
    """`run` is the hash of the recipes that the run stored before its first call."""
    config = workspace.config
    is_frozen = isinstance(config.pipelines[pipeline], OutputsPipeline)
    values = values_hash(outputs, workspace.gated) if is_frozen else ""
    return digest(run, values, judge_parts(workspace), rules_hash(config))


def never_left_untried(workspace: Workspace, book: Book | None) -> set[str]:
    """The items that can stop a SHIP alone, which a sample would probably miss."""
    ids = set(draft_ids(workspace.config, workspace.dataset) & workspace.gated)
    if book:
        ids |= workspace.gated & book.ids_with("gold")
        if any(clause.metric == "pinned" for clause in workspace.config.gate.require):
            ids |= workspace.items.keys() & book.pins()
    return ids


def has_net_broken(workspace: Workspace) -> bool:
    return any(clause.metric == NET_BROKEN for clause in workspace.config.gate.require)


def has_unlabelled_cells(workspace: Workspace) -> bool:
    if not workspace.dataset.has_unlabelled:
        return False
    return any(_unlabelled(workspace, workspace.labels.of(id).item) for id in workspace.gated)


def gated_in_order(workspace: Workspace, seed: str) -> list[Item]:
    """With no seed there is no sample, and any order does."""
    if seed:
        return [workspace.items[id] for id in shuffled(workspace.gated, seed)]
    return [item for item in workspace.dataset.items if item.id in workspace.gated]


def survey_of(
    workspace: Workspace,
    ledger: Ledger,
    baselines: Mapping[str, Ledger],
    seed: str,
    untried: frozenset[str],
) -> Survey:
    rubric, form, gate = workspace.scorer.rubric, workspace.form, workspace.config.gate

    @cache
    def lacking(id: str) -> set[str]:
        return _unlabelled(workspace, workspace.items[id])

    def labelled(id: str) -> set[str]:
        fields = set(form.record.columns if form else ())
        item = workspace.labels.of(id).item
        return (fields - _unlabelled(workspace, item)).union(item.ruled_out or ())

    return Survey(
        rubric=rubric,
        clauses=clauses_in_force(rubric, gate.require),
        risk=gate.risk,
        order=gated_in_order(workspace, seed),
        ledger=ledger,
        baselines=baselines,
        compare=partial(_compare, workspace),
        lacks_gold=lambda id, field: bool(lacking(id)) if field is None else field in lacking(id),
        labelled=labelled,
        has_unlabelled=workspace.dataset.has_unlabelled,
        only_in_outputs=only_in_outputs(workspace),
        untried=untried,
    )


def tried_samples(workspace: Workspace, pipeline: str) -> set[str]:
    """Those on which the store has seen this pipeline tried."""
    with suppress(StoreError):  # A damaged trend is not worth a decision.
        kept = list_evaluations(workspace.store, pipeline).values()
        return {each.sample for each in kept if each.sample}
    return set()


def _unlabelled(workspace: Workspace, item: Item) -> set[str]:
    form = workspace.form
    return {field.name for field in unlabelled_fields(form, item)} if form else set()


def only_in_outputs(workspace: Workspace) -> frozenset[str]:
    """The fields that are neither declared nor in any gold."""
    form = workspace.form
    if form is None or not form.has_unlabelled:
        return frozenset()
    in_gold = {key for item in workspace.dataset.items for key in item.gold}
    undeclared = (name for name, field in form.fields.items() if not field.declared)
    return frozenset(name for name in undeclared if in_gold.isdisjoint((name, name.split(".")[0])))


def _compare(workspace: Workspace, entries: Sequence[Scored], field: str) -> tuple[bool, bool]:
    form, outputs = workspace.form, [entry.output for entry in entries]
    if form is None or field not in form.fields:
        # A page's field, or a check, is read from the whole output.
        values = (o.value.strip() if isinstance(o.value, str) else o.value for o in outputs)
        return len({digest(output.value) for output in outputs}) == 1, any(values)
    return compare_outputs(form, outputs, field, item_locale(workspace.config, entries[0].item))
