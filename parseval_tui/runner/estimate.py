"""The calls, tokens, money and time that a run would take, with no call made."""

import math
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from parseval_tui.config.pipelines import BuiltinPipeline, CodePipeline, ModelSettings
from parseval_tui.llm.catalogue import CHARACTERS_A_TOKEN, price
from parseval_tui.machine import cores
from parseval_tui.model import Item
from parseval_tui.pages import PageError
from parseval_tui.runner.model_lane import concurrency_of, input_tokens
from parseval_tui.runner.plan import Call, Plan, Step, Work
from parseval_tui.runner.request import RunRequest
from parseval_tui.store.results import Stage, Stored
from parseval_tui.tasks.table import task_of

# What is assumed until the store has results of the same recipe to go by.
_PAGE_CHARACTERS = 3000
_SHORT_REPLY_TOKENS = 100
_MODEL_LATENCY_S = {"parse": 10.0, "judge": 4.0, "features": 4.0}
_BUILTIN_LATENCY_S = {"pymupdf": 0.02, "pymupdf4llm": 1.0}


@dataclass(frozen=True, slots=True)
class StageEstimate:
    """None is unknown, not 0. Retries are not counted."""

    pipeline: str
    stage: Stage
    model: str
    """Empty for a command or a built-in parser."""
    calls: int
    reused: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None
    seconds: float | None


@dataclass(frozen=True, slots=True)
class Estimate:
    items: int
    stages: tuple[StageEstimate, ...]
    seconds: float | None
    notes: tuple[str, ...]
    """Limits that will pause the run, and what the figures leave out."""
    watched: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """For each command, the files and variables that outdate its outputs."""

    @property
    def calls(self) -> int:
        return sum(stage.calls for stage in self.stages)

    @property
    def tokens(self) -> int:
        return sum(stage.input_tokens + stage.output_tokens for stage in self.stages)

    @property
    def cost_usd(self) -> float | None:
        return _total([stage.cost_usd for stage in self.stages])


@dataclass(slots=True)
class _Count:
    calls: int = 0
    reused: int = 0
    pages: int = 0
    characters: int = 0


@dataclass(slots=True)
class _Counter:
    plan: Plan
    seen: set[str]
    counts: dict[Stage, _Count] = field(default_factory=dict)

    def visit(self, item: Item, repeat: int) -> None:
        plan, steps = self.plan, self.plan.steps
        if "features" in steps and not repeat:
            self._add(Call(steps["features"], item))
        output = plan.given.by_id.get(item.id)
        if "parse" in steps:
            call = plan.parse_call(item, repeat)
            stored = self._add(call)
            if stored is None:
                if "judge" in steps:  # of an output that is yet to be made
                    self._count("judge", item, self._pages(item) * _PAGE_CHARACTERS)
                return
            output = plan.output(call, stored)
        if judging := plan.judge_call(item, output, repeat):
            self._add(judging)

    def _add(self, call: Call) -> Stored | None:
        key = self.plan.key(call)
        stored = self.plan.reusable(call, key)
        if stored or key in self.seen or self.plan.is_carried(call, key):
            self.counts.setdefault(call.step.stage, _Count()).reused += 1
        else:
            self.seen.add(key)
            self._count(call.step.stage, call.item, len(call.markdown))
        return stored

    def _count(self, stage: Stage, item: Item, characters: int) -> None:
        count = self.counts.setdefault(stage, _Count())
        count.calls += 1
        count.characters += characters
        if isinstance(self.plan.steps[stage].settings, ModelSettings):
            count.pages += self._pages(item)

    def _pages(self, item: Item) -> int:
        if item.page is None and item.file:
            with suppress(PageError):
                return self.plan.work.documents.page_count(item.file)
        return 1


def estimate(config_path: Path, request: RunRequest) -> Estimate:
    with closing(Work(config_path, request)) as work:
        work.begin()
        seen: set[str] = set()
        by_step: dict[Step, list[StageEstimate]] = {}
        watched, outdated = {}, []
        for name in work.names:
            counter = _Counter(Plan(work, name), seen)
            if isinstance(counter.plan.maker, CodePipeline):
                watched[name] = counter.plan.steps["parse"].recipe.watched
            if counter.plan.outdated:
                outdated.append(f'The run of "{name}" is outdated: {counter.plan.outdated}.')
            for item in work.items:
                for repeat in range(request.repeats):
                    counter.visit(item, repeat)
            for stage, count in counter.counts.items():
                step = counter.plan.steps[stage]
                by_step.setdefault(step, []).append(_stage(work, name, step, count))
    stages = [stage for group in by_step.values() for stage in group]
    stages.sort(key=lambda stage: work.names.index(stage.pipeline))
    # Models work side by side, while commands and parsers share the cores.
    times = [_total([s.seconds for s in group if s.model]) for group in by_step.values()]
    times.append(_total([stage.seconds for stage in stages if not stage.model]))
    known = [time for time in times if time is not None]
    notes = [note for step, group in by_step.items() for note in _notes(step, group)]
    seconds = max(known) if len(known) == len(times) else None
    return Estimate(len(work.items), tuple(stages), seconds, (*outdated, *notes), watched)


def _stage(work: Work, name: str, step: Step, count: _Count) -> StageEstimate:
    settings, calls = step.settings, count.calls
    past = step.index.successes()
    latency = _mean([result.latency_s for result in past])
    if not isinstance(settings, ModelSettings):
        if latency is None and isinstance(settings, BuiltinPipeline):
            latency = _BUILTIN_LATENCY_S[settings.builtin]
        rounds = math.ceil(calls / (settings.concurrency or cores()))
        seconds = rounds * (latency or 0) if latency is not None or not calls else None
        cost = 0.0 if isinstance(settings, BuiltinPipeline) or not calls else None
        return StageEstimate(name, step.stage, "", calls, count.reused, 0, 0, cost, seconds)
    assert step.recipe.question is not None
    characters = count.characters + calls * len(step.recipe.question.text)
    sent: float = input_tokens(settings, count.pages, characters)
    received: float = calls * _SHORT_REPLY_TOKENS
    if step.stage == "parse":
        pages = calls if task_of(work.dataset).has_records else count.pages
        received = pages * _PAGE_CHARACTERS / CHARACTERS_A_TOKEN
    if usual := _mean([result.input_tokens for result in past]):
        sent, received = calls * usual, calls * (_mean([r.output_tokens for r in past]) or 0)
    keys = max(len(settings.api_key_env), 1)
    seconds = max(
        math.ceil(calls / concurrency_of(settings)) * (latency or _MODEL_LATENCY_S[step.stage]),
        60 * calls / ((settings.rpm or math.inf) * keys),
        60 * (sent + received) / ((settings.tpm or math.inf) * keys),
    )
    rate = price(settings)
    cost = rate.of(sent, received) if rate else None
    if not calls:
        cost = 0.0
    tokens = round(sent), round(received)
    return StageEstimate(
        name, step.stage, settings.model, calls, count.reused, *tokens, cost, seconds
    )


def _notes(step: Step, stages: list[StageEstimate]) -> list[str]:
    settings, notes = step.settings, []
    calls, cost = sum(s.calls for s in stages), _total([s.cost_usd for s in stages])
    if not calls or not isinstance(settings, ModelSettings):
        return []
    if cost is None:
        keys = "input_cost_per_token and output_cost_per_token"
        notes.append(f"The price of {settings.model} is unknown: set {keys}.")
    elif settings.max_cost_usd is not None and cost > settings.max_cost_usd:
        notes.append(f"{settings.model} will pause at max_cost_usd = {settings.max_cost_usd:g}.")
    if settings.rpd and calls > (daily := settings.rpd * max(len(settings.api_key_env), 1)):
        days = math.ceil(calls / daily)
        notes.append(f"At {daily:,} requests a day, {settings.model} needs {days} days' runs.")
    if not step.index.successes():
        notes.append(
            f"The figures for {settings.model} are rough, and leave out thinking. "
            "After a run with --limit they follow its results."
        )
    return notes


def _total(values: Sequence[float | None]) -> float | None:
    return None if None in values else sum(value or 0.0 for value in values)


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None
