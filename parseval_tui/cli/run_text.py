"""Estimates, progress and past runs in words."""

import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from parseval_tui.pipelines.recipes import watch_line
from parseval_tui.runner.status import PastRun, Progress, RunStatus
from parseval_tui.textio import visible
from parseval_tui.wording import aligned, duration_text, money_text, plural, saved_text

if TYPE_CHECKING:
    from parseval_tui.runner.estimate import Estimate


def spend_text(progress: Progress) -> str:
    """Empty where no model was paid."""
    if progress.unpriced:
        return f"over {money_text(progress.spend_usd)}" if progress.spend_usd else "cost unknown"
    return money_text(progress.spend_usd) if progress.tokens else ""


def progress_line(status: RunStatus) -> str:
    progress = status.progress
    parts = [f"{progress.done:,}/{progress.total:,}"]
    if progress.failed:
        parts.append(f"{progress.failed:,} failed")
    if progress.rate and progress.eta_s is not None:
        parts += f"{progress.rate:.3g}/s", f"{duration_text(progress.eta_s)} left"
    if progress.retried:
        parts.append(f"{sum(progress.retried.values()):,} retried")
    return visible(f"{status.pipeline}: {', '.join(filter(None, [*parts, spend_text(progress)]))}")


def ending_lines(status: RunStatus) -> list[str]:
    progress = status.progress
    parts = [
        f"{progress.done:,} of {progress.total:,} tried",
        f"{progress.failed:,} failed",
        plural(progress.calls, "call"),
        spend_text(progress),
        duration_text(status.updated - status.started),
    ]
    symbol = "✗" if status.state not in ("finished", "decided") else "!" if progress.failed else "✓"
    lines = [f"{symbol} {status.pipeline} {status.state}  {', '.join(filter(None, parts))}"]
    if status.state == "decided":
        lines.append(f"  {saved_text(progress.saved_calls, progress.saved_usd)} {status.message}")
    if progress.outdated:
        lines.append(f"  the last run was outdated: {progress.outdated}")
    if progress.failures:
        lines += f"  failures: {_counted(progress.failures)}", f"  first: {progress.first_error}"
    if progress.retried:
        lines.append(f"  retried: {_counted(progress.retried)}")
    return lines


def estimate_lines(estimate: "Estimate") -> list[str]:
    rows = [("pipeline", "stage", "model", "calls", "reused", "tokens", "cost", "time")]
    rows += [
        (
            *(stage.pipeline, stage.stage, stage.model, f"{stage.calls:,}", f"{stage.reused:,}"),
            f"{stage.input_tokens + stage.output_tokens:,}" if stage.model else "",
            *(money_text(stage.cost_usd), duration_text(stage.seconds)),
        )
        for stage in estimate.stages
    ]
    total = (
        f"{plural(estimate.calls, 'call')} for {plural(estimate.items, 'item')}: "
        f"{plural(estimate.tokens, 'token')}, cost {money_text(estimate.cost_usd)}, "
        f"time {duration_text(estimate.seconds)}. Nothing was called."
    )
    table = [*aligned(rows, "<<<>>>>>"), ""] if estimate.stages else []
    watched = (f"{watch_line(*each)}." for each in estimate.watched.items())
    return [*table, total, *estimate.notes, *watched]


def history_lines(runs: Sequence[PastRun]) -> list[str]:
    header = "run", "started", "pipeline", "state", "tried", "failed", "cost", "commit"
    rows = [(*header, "parser", "judge"), *map(_history_row, runs)]
    used = [at for at in range(len(rows[0])) if any(row[at] for row in rows[1:])]
    return aligned(
        [[row[at] for at in used] for row in rows], "".join("><<<>>><<<"[n] for n in used)
    )


def _history_row(run: PastRun) -> tuple[str, ...]:
    status, progress = run.status, run.status.progress
    return (
        str(status.id),
        time.strftime("%Y-%m-%d %H:%M", time.localtime(status.started)),
        status.pipeline,
        status.state,
        f"{progress.done:,}/{progress.total:,}" if progress.total else "",
        f"{progress.failed:,}" if progress.total else "",
        spend_text(progress),
        run.git_commit,
        f"{run.model} {run.prompt}".strip(),
        f"{run.judge_model} {run.judge_prompt}".strip(),
    )


def _counted(causes: Mapping[str, int]) -> str:
    return ", ".join(f"{cause} ({count:,})" for cause, count in causes.items())
