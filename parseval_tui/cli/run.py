"""`parseval-tui run`, `stop` and `runs`."""

import os
import shutil
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer
from rich.cells import set_cell_size

from parseval_tui.cli import exits
from parseval_tui.cli.options import ConfigOption, JsonOption
from parseval_tui.cli.run_text import ending_lines, estimate_lines, history_lines, progress_line
from parseval_tui.cli.streams import print_json, print_lines, print_note
from parseval_tui.config.load import find_config, load_config
from parseval_tui.errors import InputError, suggest
from parseval_tui.project import Project
from parseval_tui.reports.history_text import spread_lines
from parseval_tui.reports.json_report import FORMAT
from parseval_tui.runner.request import RunRequest
from parseval_tui.runner.runs import Runs
from parseval_tui.runner.status import RunStatus
from parseval_tui.wording import decision_line, warnings

if TYPE_CHECKING:
    from parseval_tui.runner.estimate import Estimate
PipelinesArgument = Annotated[
    list[str] | None, typer.Argument(metavar="[PIPELINE]...", help="Default: all of them.")
]
OnePipeline = Annotated[
    str | None, typer.Option("--pipeline", metavar="NAME", help="Only this pipeline.")
]

_LOG_EVERY_S = 10


def run(
    pipelines: PipelinesArgument = None,
    config: ConfigOption = None,
    pipeline: OnePipeline = None,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Only N items.")] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="Which items --limit draws. -1 takes the first.")
    ] = 0,
    item: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Only this item. May be repeated.")
    ] = None,
    labelled: Annotated[
        bool,
        typer.Option("--labelled", help="Only the pages with audit labels, to try a judge prompt."),
    ] = False,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Call again for all. The old outputs are kept.")
    ] = False,
    until_decided: Annotated[
        bool,
        typer.Option("--until-decided", help="Stop calling once the gate is sure. Needs `risk`."),
    ] = False,
    repeats: Annotated[int, typer.Option(metavar="N", help="Make each output N times.")] = 1,
    detach: Annotated[bool, typer.Option("--detach", help="Run in the background.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only estimate calls, tokens, cost and time.")
    ] = False,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Run commands and built-in parsers on Dask."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Produce and judge what is missing, and retry what failed. Exit 0: every item was tried.

    Otherwise it exits 2. One run at a time owns a pipeline. A larger `--limit` keeps a smaller
    one's items. Scores use the first of `--repeats`.
    """
    names = _names(pipelines, pipeline)
    request = RunRequest(names, limit, seed, tuple(item or ()), fresh, repeats, scheduler)
    if labelled:
        with Project.load(config) as project:
            trials = [project.review.trial(name) for name in names or (None,)]
        names = tuple(name for trial in trials for name in trial.pipelines)
        items = tuple({id: None for trial in trials for id in trial.items})
        request = replace(request, pipelines=names, items=items)
    if until_decided:
        with Project.load(config) as project:
            request = project.until_decided(request)
            for obstacle in project.run_obstacles():
                print_note(f"note: {obstacle}")
    # Not through `Project`: a run reads gates.toml and the dataset itself, and scores nothing.
    with closing(Runs(find_config(config))) as runner:
        if dry_run:
            estimate = runner.estimate(request)
            _print(as_json, _estimate_json(estimate), estimate_lines(estimate))
        elif detach:
            started = runner.start(request)
            lines = [f"{s.pipeline}: run {s.id} has started." for s in started]
            hint = "Watch with `parseval-tui` or `parseval-tui runs`; end with `parseval-tui stop`."
            _print(as_json, _runs_json(started), [*lines, hint])
        else:
            display = _Display()
            try:
                statuses = runner.run(request, display.show)
            finally:
                display.clear()
            _report_ending(statuses, as_json)
            if until_decided:
                with Project.load(config) as project:
                    _print_decision(project, request.pipelines[0], as_json)
            if repeats > 1 and not as_json:
                with Project.load(config) as project:
                    _print_spreads(project, statuses)


def stop(
    pipelines: PipelinesArgument = None, config: ConfigOption = None, pipeline: OnePipeline = None
) -> None:
    """End the runs that are going. What they finished is kept, and `run` resumes.

    As with Ctrl-C, a model's replies on their way get 3 s to arrive, and commands end at once.
    """
    # Not through `Project`: a run must be stoppable while gates.toml is broken.
    path, names = find_config(config), _names(pipelines, pipeline)
    stopped = Runs(path).stop(names)
    lines = [line for status in stopped for line in ending_lines(status)]
    print_lines(lines or ["No run is going."])
    for name in set(names).difference(status.pipeline for status in stopped):
        load_config(path).pipeline_name(name)


def runs(
    config: ConfigOption = None, pipeline: OnePipeline = None, as_json: JsonOption = False
) -> None:
    """List the runs, newest first.

    A run is `finished` once every selected item was tried, `decided` if `--until-decided` needed no
    more, or `stopped` by you. It is `paused` if the quota or `max_cost_usd` is spent, the provider
    cannot be reached or the disk is nearly full, `failed` if it cannot go on, and `died` if it was
    killed. `frozen` is a copy of an outputs file, kept for the history, and `pruned` has lost its
    outputs to `prune`.
    """
    with Project.load(config) as project:
        history = project.runs.history(pipeline)
        if pipeline and not history and pipeline not in (known := project.config.pipelines):
            raise InputError(f'there is no pipeline "{pipeline}"', suggest(pipeline, known))
    if as_json:
        records = [asdict(past) for past in history]
        print_json(
            {"format": FORMAT, "runs": [record.pop("status") | record for record in records]}
        )
        return
    latest = {past.status.pipeline: past.status for past in reversed(history)}.values()
    news = [
        progress_line(s) if s.state == "running" else f"{s.pipeline}: {s.message}"
        for s in latest
        if s.state == "running" or s.message
    ]
    none = ["No run yet: start one with `parseval-tui run`."]
    table = history_lines(history) if history else none
    print_lines([*table, "", *news] if news else table)


class _Display:
    """Progress on stderr: redrawn in place on a terminal, and now and then in a log."""

    def __init__(self) -> None:
        self._live = bool(sys.stderr) and sys.stderr.isatty() and os.getenv("TERM") != "dumb"
        self._drawn = 0
        self._logged = time.monotonic()

    def show(self, statuses: Sequence[RunStatus]) -> None:
        lines = [progress_line(status) for status in statuses if status.state == "running"]
        if self._live:
            # A line that wrapped or scrolled away could not be redrawn.
            width, height = shutil.get_terminal_size()
            self._draw([set_cell_size(line, width - 1).rstrip() for line in lines[: height - 1]])
        elif lines and time.monotonic() - self._logged >= _LOG_EVERY_S:
            self._logged = time.monotonic()
            print_note("\n".join(lines))

    def clear(self) -> None:
        self._draw([])

    def _draw(self, lines: list[str]) -> None:
        with suppress(OSError):
            if self._drawn:
                sys.stderr.write(f"\x1b[{self._drawn}F\x1b[J")
            print_lines(lines, sys.stderr)
        self._drawn = len(lines)


def _report_ending(statuses: Sequence[RunStatus], as_json: bool) -> None:
    lines = [line for status in statuses for line in ending_lines(status)]
    _print(as_json, _runs_json(statuses), lines)
    unfinished = {s.message: s.state for s in statuses if s.state not in ("finished", "decided")}
    for message, state in unfinished.items():
        print_note(f"{'error' if state == 'failed' else state}: {message}")
    if unfinished:
        raise typer.Exit(exits.ERROR)


def _print_decision(project: Project, pipeline: str, as_json: bool) -> None:
    decision = project.gate(pipeline)
    project.analysis.keep_try(pipeline)
    if not as_json:
        print_lines([decision_line(decision), *warnings(decision)])


def _print_spreads(project: Project, statuses: Sequence[RunStatus]) -> None:
    for status in statuses:
        if "parse" in status.progress.stages or "judge" in status.progress.stages:
            print_lines(["", *spread_lines(project.analysis.spread(status.pipeline, status.id))])


def _names(pipelines: list[str] | None, pipeline: str | None) -> tuple[str, ...]:
    return tuple(filter(None, [*(pipelines or ()), pipeline]))


def _print(as_json: bool, data: object, lines: Sequence[str]) -> None:
    if as_json:
        print_json(data)
    else:
        print_lines(lines)


def _runs_json(statuses: Sequence[RunStatus]) -> object:
    return {"format": FORMAT, "runs": statuses}


def _estimate_json(estimate: "Estimate") -> object:
    totals = {"calls": estimate.calls, "tokens": estimate.tokens, "cost_usd": estimate.cost_usd}
    return {"format": FORMAT, **totals, **asdict(estimate)}
