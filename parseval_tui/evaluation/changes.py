"""What has made the gate easier since the last evaluation that the store knows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from parseval_tui.errors import StoreError
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.gate.loosening import loosened, terms_of
from parseval_tui.jsonio import digest, hashed_as
from parseval_tui.pipelines.frozen import kept_outputs
from parseval_tui.pipelines.recipes import judge_recipe
from parseval_tui.store.evaluations import Kept, latest_evaluations
from parseval_tui.tasks.table import task_of
from parseval_tui.wording import plural, some_of

_CLAUSE_KEYS = (
    *("field", "metric", "min", "max", "each", "where"),
    *("min_items", "confidence", "baseline", "max_drop"),
)
"""Those of release 0.2, whose hashes are in users' stores."""


def rule_hashes(workspace: Workspace) -> dict[str, str]:
    """Of each thing that a decision rests on, under the name that a user is told."""
    config, scorer = workspace.config, workspace.scorer
    reading = {name: (s.tier, s.weight, s.lens) for name, s in scorer.rubric.asked.items()}
    gate = hashed_as(replace(config.gate, pipeline=None), ("pipeline", "split", "require"))
    gate["require"] = [hashed_as(clause, _CLAUSE_KEYS) for clause in config.gate.require]
    return {
        "dataset": workspace.dataset.checksum,
        "field rules": digest(scorer.rules, reading, config.composed),
        "judge": digest(judge_parts(workspace)),
        "clauses": digest(gate),
    }


def judge_parts(workspace: Workspace) -> dict[str, str]:
    judge = workspace.config.judge
    return dict(judge_recipe(judge).parts) if judge and task_of(workspace.dataset).is_judged else {}


def changes_since_last(workspace: Workspace, pipeline: str, content: str) -> tuple[str, ...]:
    """They are told for as long as the outputs (`content`) stay the same. Otherwise a look at the
    console between an edit and the gate would be enough to hide the edit."""
    with suppress(StoreError):  # A damaged trend is not worth a decision.
        now = rule_hashes(workspace)
        for kept in latest_evaluations(workspace.store):
            if kept.rules != now:
                return tuple(_changes(workspace, kept, now))
            if kept.pipeline == pipeline and kept.content != content:
                break
    return ()


def _changes(workspace: Workspace, kept: Kept, now: dict[str, str]) -> Iterator[str]:
    changed = {name for name in now if kept.rules.get(name) != now[name]}
    if "dataset" in changed:
        yield from _items_gone(workspace, kept)
    if kept.terms:
        yield from loosened(kept.terms, terms_of(workspace.config))
    else:  # Release 0.2 kept only the hashes.
        yield from (
            f"The {name} changed." for name in ("clauses", "field rules") if name in changed
        )
    if "judge" in changed:
        yield "The judge's model, prompt or settings changed."


def _items_gone(workspace: Workspace, kept: Kept) -> Iterator[str]:
    items, gated = len(workspace.items), len(workspace.gated)
    task = task_of(workspace.dataset)
    before = kept_outputs(workspace.store, kept.frozen, task) if kept.frozen else {}
    if gone := [id for id in before if id not in workspace.items]:
        are = "is" if len(gone) == 1 else "are"
        yield f"{len(gone):,} of {plural(kept.items, 'item')} {are} gone: {some_of(gone, 3)}."
    elif items < kept.items:
        yield f"The dataset went from {kept.items:,} items to {items:,}."
    elif gated < kept.gated:
        yield f"The gated split went from {kept.gated:,} items to {gated:,}."
    if not gone and (fields := len(workspace.scorer.rubric.fields)) < kept.fields:
        yield f"The gold went from {kept.fields:,} fields to {fields:,}."
