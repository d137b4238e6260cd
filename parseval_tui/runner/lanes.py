"""Turns a call into a result, by way of the lane that its kind of pipeline takes."""

import asyncio
import math
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from parseval_tui.config.pipelines import CodePipeline, ModelSettings
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.llm.catalogue import request_limits
from parseval_tui.llm.messages import Request
from parseval_tui.machine import allow_open_files, cores
from parseval_tui.pages import PageError
from parseval_tui.pipelines.features import may_be_blank, read_features
from parseval_tui.pipelines.judging import read_judgement
from parseval_tui.pipelines.prompts import judged_text
from parseval_tui.runner.accounts import Account, Rotation, accounts_of
from parseval_tui.runner.job import Job, result_of, shared
from parseval_tui.runner.local_lane import LocalLane, SetAside
from parseval_tui.runner.model_lane import ModelLane
from parseval_tui.runner.page_workers import PageWorkers, page_images
from parseval_tui.runner.plan import Call, Plan, Step
from parseval_tui.runner.writer import RunWriter
from parseval_tui.store.results import Result
from parseval_tui.tasks.table import task_of

if TYPE_CHECKING:
    from parseval_tui.runner.cluster import Cluster

_RENDER_TIMEOUT_S = 300
_RENDERER_BYTES = 130_000_000
_OPEN_FILES = 10_240
"""The most that every macOS allows."""


@dataclass(slots=True)
class Renders:
    """One item's images, kept while any pipeline is still at that item."""

    document: str
    """The hash of its document when the run reached it."""
    images: dict[object, asyncio.Future[tuple[str, ...]]] = field(default_factory=dict)


class Lanes:
    def __init__(self, plans: list[Plan], cluster: "Cluster | None", writer: RunWriter) -> None:
        self._plans = plans
        self._accounts: dict[str, Account] = {}
        self._lanes: dict[Step, ModelLane | LocalLane] = {}
        self._renderers = PageWorkers(_RENDERER_BYTES)
        self._render_threads = ThreadPoolExecutor(min(cores(), 4))
        slots = asyncio.Semaphore(cores())
        steps = {step for plan in plans for step in plan.steps.values()}
        models = sum(isinstance(step.settings, ModelSettings) for step in steps)
        # Each call holds a socket. Half of the files are left for the store, pages and commands.
        sockets = max(allow_open_files(_OPEN_FILES) // 2 // max(models, 1), 1)
        for plan in plans:
            for step in plan.steps.values():
                settings = step.settings
                if not isinstance(settings, ModelSettings):
                    self._lanes[step] = LocalLane(plan, settings, slots, cluster, writer)
                elif step not in self._lanes:
                    accounts = accounts_of(settings, self._accounts)
                    rotation = Rotation(settings.model, accounts, writer.count_request)
                    self._lanes[step] = ModelLane(settings, rotation, sockets)

    def items_at_once(self, repeats: int) -> int:
        """Twice what fills the widest lane, so that calls waiting to retry leave no slot idle.

        No more than that, since each item holds its images.
        """
        users = Counter(step for plan in self._plans for step in plan.steps.values())
        needs = (lane.concurrency / users[step] / repeats for step, lane in self._lanes.items())
        return 2 * math.ceil(max(needs, default=0)) + 2

    async def call(self, job: Job, call: Call, renders: Renders, set_aside: SetAside) -> Result:
        lane, file = self._lanes[call.step], call.item.file
        if _needs_document(call) and not job.plan.work.documents.digest(file):
            error = f"{file.name} is missing or unreadable" if file else "the item has no file"
            return Result(error=error, cause="document", attempts=0)
        if isinstance(lane, LocalLane):
            return await lane.call(job, call, set_aside)
        try:
            request = partial(self._request, call, renders)
            return await lane.call(job, request, partial(_flaw, job.plan, call))
        except PageError as error:
            return Result(error=f"{error.cause}. {error.remedy}".strip(), cause="document")

    def share(self, others: Mapping[str, int]) -> None:
        """Leave room for the other processes that use each account."""
        for id, account in self._accounts.items():
            account.pace.sharers = 1 + others.get(id, 0)

    async def close(self) -> None:
        self._renderers.close()
        self._render_threads.shutdown(cancel_futures=True)
        for lane in self._lanes.values():
            if isinstance(lane, LocalLane):
                lane.close()
            else:
                await lane.close()
        if any(isinstance(lane, ModelLane) and lane.is_used for lane in self._lanes.values()):
            from parseval_tui.llm.client import close_connections

            await close_connections()

    async def _request(self, call: Call, renders: Renders) -> Request:
        settings, question, item = call.step.settings, call.step.recipe.question, call.item
        assert isinstance(settings, ModelSettings) and question and item.file
        limits = request_limits(settings.model)
        # One page is within every provider's limits, so all can share its image.
        shape = settings.dpi, None if item.page else limits
        if shape not in renders.images:
            task = partial(page_images, item.file, item.page, settings.dpi, limits)
            renders.images[shape] = shared(
                asyncio.get_running_loop().run_in_executor(
                    self._render_threads, self._renderers.call, _RENDER_TIMEOUT_S, task
                )
            )
        images = await result_of(renders.images[shape])
        data = judged_text(call.markdown) if call.step.stage == "judge" else ""
        return Request(question.text, images, data, question.schema)


def _needs_document(call: Call) -> bool:
    settings = call.step.settings
    return not isinstance(settings, CodePipeline) or any("{file}" in a for a in settings.command)


def _flaw(plan: Plan, call: Call, text: str) -> str | None:
    """Why a model's reply has to be asked for again."""
    question = call.step.recipe.question
    try:
        if call.step.stage == "judge":
            read_judgement(text)
        elif call.step.stage == "features" and question:
            read_features(text, question.schema)
        elif text.strip() or task_of(plan.work.dataset).has_records:
            return plan.error(call, Result(text))
        elif not may_be_blank(call.item, plan.work.documents):
            return "the reply is empty"
    except UnreadableError as error:
        return f"unreadable reply: {error}"
    return None
