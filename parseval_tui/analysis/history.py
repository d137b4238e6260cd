"""Keeps an evaluation for the trend, with a copy of its outputs to rescore under later rules."""

import os
import time
from dataclasses import replace

from parseval_tui.analysis import last_board
from parseval_tui.config.pipelines import OutputsPipeline
from parseval_tui.evaluation.changes import judge_parts, rule_hashes
from parseval_tui.evaluation.evaluation import Evaluation
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.gate.decision import Decision
from parseval_tui.gate.loosening import terms_of
from parseval_tui.jsonio import digest
from parseval_tui.pipelines.frozen import copy_frozen
from parseval_tui.pipelines.recipes import MODEL, PARSER, PROMPT
from parseval_tui.scoreboard.metrics import Totals, headline
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.store import evaluations
from parseval_tui.store.evaluations import Kept, Versions
from parseval_tui.store.git import git_commit
from parseval_tui.store.runs import latest_run, run_scope
from parseval_tui.store.store import Store

_SHORT = 8


def keep(
    evaluation: Evaluation, decision: Decision, board: Scoreboard | None, *, replaced: bool
) -> bool:
    """Says whether it was new. `replaced` says that its outputs are not the pipeline's own."""
    workspace, pipeline = evaluation.workspace, evaluation.pipeline
    if not evaluation.cases or _is_passing_through(workspace.store):
        return False
    machine = evaluation.book is None
    totals = evaluation.ledger.whole.totals()
    content, rules = evaluation.content, rule_hashes(workspace)
    counts = _counts_text(totals)
    fingerprint = digest(content, workspace.signature, rules, counts, decision.answer)
    if fingerprint == evaluations.last_fingerprint(workspace.store, pipeline, machine):
        return False

    run = run_behind(workspace, pipeline, replaced)
    is_whole = not evaluation.outputs.outdated and workspace.gated <= evaluation.cases.keys()
    # With an error for each item that has none, so that the copy tells it from a later item.
    outputs = [case.output for case in evaluation.cases.values()]
    with Store.open(workspace.store.folder) as store:
        if not (machine or replaced):
            last_board.remember(workspace.config.path, board or evaluation.scoreboard())
        evaluations.wait_briefly(store)
        kept = Kept(
            pipeline=pipeline,
            machine=machine,
            fingerprint=fingerprint,
            time=time.time(),
            git_commit=git_commit(workspace.config.folder),
            signature=workspace.signature,
            rules=rules,
            versions=current_versions(workspace, pipeline, run),
            run=run,
            decision=decision.answer,
            items=len(outputs),
            headline=headline(workspace.scorer.rubric, totals),
            content=content,
            frozen=copy_frozen(store, outputs) if is_whole else "",
            terms=terms_of(workspace.config),
            gated=len(workspace.gated),
            fields=len(workspace.scorer.rubric.fields),
            sample=evaluation.sample(),
        )
        return evaluations.add_evaluation(store, kept)


def _counts_text(totals: Totals) -> str:
    """As text, since part credit is counted in units too fine for JSON's integers.

    Whether the documents have been read for grounding yet makes no other evaluation.
    """
    scored = {name: c._replace(sought=0, found=0, cited=0, valid=0) for name, c in totals.items()}
    return repr(sorted((name, tuple(counts)) for name, counts in scored.items() if any(counts)))


def run_behind(workspace: Workspace, pipeline: str, replaced: bool) -> int | None:
    """The latest run, where runs are what makes the outputs."""
    if replaced or isinstance(workspace.config.pipelines[pipeline], OutputsPipeline):
        return None
    run = latest_run(workspace.store, pipeline)
    return run.id if run else None


def current_versions(workspace: Workspace, pipeline: str, run: int | None) -> Versions:
    config = workspace.config
    if run is None:
        versions = Versions(version=getattr(config.pipelines[pipeline], "version", None) or "")
    else:
        versions = run_versions(workspace.store, run)
    judge = judge_parts(workspace)
    return replace(
        versions, judge_model=judge.get(MODEL, ""), judge_prompt=judge.get(PROMPT, "")[:_SHORT]
    )


def run_versions(store: Store, run: int) -> Versions:
    recipes = run_scope(store, run).recipes
    parse, judge = recipes.get("parse", {}), recipes.get("judge", {})
    return Versions(
        model=parse.get(MODEL) or parse.get(PARSER, ""),
        returned_models=evaluations.returned_models(store, run),
        prompt=parse.get(PROMPT, "")[:_SHORT],
        version=parse.get("`version`", ""),
        judge_model=judge.get(MODEL, ""),
        judge_prompt=judge.get(PROMPT, "")[:_SHORT],
    )


def _is_passing_through(store: Store) -> bool:
    """A CI checkout is thrown away, so it gets a store only where one is named or restored."""
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    return in_ci and not os.environ.get("PARSEVAL_STORE") and not store.path.exists()
