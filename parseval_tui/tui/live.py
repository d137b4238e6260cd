"""What is known of the chosen pipeline, kept in step with the files and the store."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from parseval_tui.analysis import last_board
from parseval_tui.analysis.causes.explanation import Explanation
from parseval_tui.analysis.first_board import first_board
from parseval_tui.config.schema import Config
from parseval_tui.errors import ParsevalError
from parseval_tui.gate.decision import Decision
from parseval_tui.processes.workers import WorkerDied
from parseval_tui.project import Project
from parseval_tui.review.desk.facade import ReviewDesk
from parseval_tui.runner.status import RunStatus
from parseval_tui.scoreboard.results import Scoreboard
from parseval_tui.tui.backend import board, causes
from parseval_tui.tui.backend.channel import Channel, Subject

P = ParamSpec("P")
T = TypeVar("T")

_IDLE_PAUSE_S = 0.5
_RUNNING_PAUSE_S = 0.25
_FILES_PAUSE_S = 1.0
_FILES_SHARE = 0.01
"""Of a core, for looking at every document: the more there are, the less often."""
_LATE_S = 1.0
_MOST_BATCHES = 50
_PAINT_FIRST_S = 0.06
"""After a verdict, the next cell is drawn before the scores are asked for."""


class Live:
    """Runs on the event loop, and calls `changed` whenever there is something new to draw."""

    def __init__(
        self,
        channel: Channel,
        config: Config,
        pipeline: str,
        changed: Callable[[], object],
        tell: Callable[[str], object],
    ) -> None:
        self.config = config
        self.pipeline = pipeline
        self.board = last_board.recall(config.path, pipeline) or first_board(config, pipeline)
        self.decision: Decision | None = None
        self.run: RunStatus | None = None
        self.error: ParsevalError | None = None
        """Why the board may be out of date: it is then the last good one."""
        self.checking = True
        """Something may have changed that the board does not show yet."""
        self.revision = 0
        """Counts the changes that came from outside this console."""
        self.written = 0
        """Counts those that came from this one."""
        self.keys: tuple[str, ...] = config.dataset.strata
        """All that scores can be broken down by. The board has those that were asked for."""
        self.intervals: dict[tuple[str, str], board.FieldIntervals] = {}
        """By stratum. They come in when there is time, and go when a score changes."""
        self.explanation: Explanation | None = None
        """The causes. They come in when there is time, and the last ones stay until then."""
        self.is_reviewing = False
        """While it is set, nothing that can wait gets between a verdict and the store."""
        self._channel, self._changed, self._tell = channel, changed, tell
        self._wake = asyncio.Event()
        self._wanted = True
        self._writes = 0
        self._seen = board.Seen()
        self._files_due = 0.0
        self._by: tuple[str, ...] = ()
        self._unbounded: list[board.Batch] = []
        self._causes: Literal["due", "begun", "known"] = "known"
        self._is_waiting_due = False
        self._chores: list[Callable[[Project, str], bool | None]] = []

    @property
    def is_running(self) -> bool:
        return self.run is not None and self.run.state == "running"

    @property
    def is_explained(self) -> bool:
        """No newer causes are on their way."""
        return self.decision is not None and self._causes == "known"

    @property
    def is_settled(self) -> bool:
        """The board is up to date, and no background work is left."""
        return not (self.checking or self._wanted or self._has_time_for_chores())

    async def ask(
        self, question: Callable[Concatenate[Subject, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Put a question to the `Project`, in the scoring process. Raises only `ParsevalError`."""
        try:
            return await asyncio.wrap_future(self._channel.submit(question, *args, **kwargs))
        except WorkerDied as error:
            self._tell(str(error))
            self.revision += 1
            self.look_again()
            raise

    async def write(
        self, change: Callable[Concatenate[Subject, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `ask`, for what changes the store: leaving the screen or the console cannot cancel
        it, and the scores follow."""
        future = self._channel.submit(change, *args, **kwargs)
        self._channel.finish_before_closing(future)
        self._writes += 1
        self._doubt()
        try:
            return await asyncio.shield(asyncio.wrap_future(future))
        except WorkerDied:
            self.revision += 1  # It may have been written all the same.
            raise
        finally:
            self._writes -= 1
            self.written += 1
            self._wanted = True
            asyncio.get_running_loop().call_later(_PAINT_FIRST_S, self._wake.set)

    def send(
        self, change: Callable[Concatenate[Subject, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """As `write`, for what changes no score and that nobody waits for."""

        def tell_failure(done: asyncio.Future[T]) -> None:
            if not done.cancelled() and done.exception():
                self._tell(str(done.exception()))

        future = self._channel.submit(change, *args, **kwargs)
        self._channel.finish_before_closing(future)
        asyncio.wrap_future(future).add_done_callback(tell_failure)

    def choose(self, pipeline: str) -> None:
        self.pipeline = pipeline
        self.board = last_board.recall(self.config.path, pipeline)
        self.decision = self.run = self.error = self.explanation = None
        self._chores, self._unbounded, self.intervals = [], [], {}
        self.look_again()
        self._changed()

    def break_down_by(self, key: str) -> None:
        """Have the board hold this key's strata, which a page feature's it does not at first."""
        if key and self.board and all(stratum.by != key for stratum in self.board.strata):
            self._by = tuple(dict.fromkeys((*self._by, key)))
            self.look_again()

    def look_again(self) -> None:
        self._wanted = True
        self._doubt()
        self._wake.set()

    async def follow(self) -> None:
        overdue: asyncio.TimerHandle | None = None
        while True:
            started = time.monotonic()
            self._wake.clear()
            await self._look()
            # Most of the scoring process's time is left to the reviewer's questions.
            pause = _RUNNING_PAUSE_S if self.is_running else _IDLE_PAUSE_S
            now = time.monotonic()
            until = now + max(pause, min(3 * (now - started), 5))
            # Whatever holds up the next look, the board is not known to be current meanwhile.
            if overdue:
                overdue.cancel()
            overdue = asyncio.get_running_loop().call_later(until - now + _LATE_S, self._doubt)
            while self._has_time_for_chores() and time.monotonic() < until:
                await self._do_chore()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._wake.wait(), until - time.monotonic())

    async def _look(self) -> None:
        pipeline, before = self.pipeline, self._state()
        anew, self._wanted = self._wanted or self.error is not None, False
        files = self.error is not None or time.monotonic() >= self._files_due
        try:
            news = await self.ask(
                board.look, pipeline, self._seen, files=files, anew=anew, by=self._by
            )
        except ParsevalError as error:
            if pipeline == self.pipeline:
                self.error = error
            if isinstance(error, WorkerDied):
                self._changed()
                await asyncio.sleep(_IDLE_PAUSE_S)  # It may die again at once.
        else:
            if files and not news.changed:
                pause = max(_FILES_PAUSE_S, news.refresh_s / _FILES_SHARE)
                self._files_due = time.monotonic() + pause
            if pipeline == self.pipeline:
                self._take(news)
        doubted, self.checking = self.checking, self._wanted or self._writes > 0
        if doubted or self._state() != before:
            self._changed()

    def _take(self, news: board.News) -> None:
        afresh = self.error is not None or self.decision is None
        self._seen, self.run, self.error = news.seen, news.run, None
        if view := news.view:
            if afresh or news.changed or _scores(view.board) != _scores(self.board):
                self.intervals, self._causes = {}, "due"
                self._unbounded = board.batches_of(view.board)
            self.config, self.board, self.decision = view.config, view.board, view.decision
            self.pipeline, self.keys = view.board.pipeline, view.keys
            self._is_waiting_due = True
        if self.is_running:
            self.explanation, self._causes = None, "due"
        if afresh or news.changed:
            self.revision += 1
            keep = afresh or news.read_files or Project.keep_outputs in self._chores
            self._chores = [Project.keep_outputs] if keep else []
            self._chores += [board.remember, board.keep_evaluation]
            if self.board and self.board.has_records:
                self._chores.append(board.ground_some)

    def _state(self) -> tuple[Any, ...]:
        return self.board, self.decision, self.run, str(self.error), self.revision

    def _doubt(self) -> None:
        if not self.checking:
            self.checking = True
            if self.decision and self.decision.answer == "ship":
                self._changed()

    def _has_time_for_chores(self) -> bool:
        busy = self.is_running or self.error or self.checking
        is_due = self._causes != "known" or self._is_waiting_due
        if busy or not (self._chores or self._unbounded or is_due):
            return False
        return not self.is_reviewing or self._has_urgent_chore()

    def _has_urgent_chore(self) -> bool:
        return bool(self._chores) and self._chores[0] in (Project.keep_outputs, board.remember)

    async def _add_intervals(self) -> None:
        batches, intervals = self._unbounded, self.intervals
        try:
            found = await self.ask(board.some_intervals, self.pipeline, batches[:_MOST_BATCHES])
        except ParsevalError:
            batches.clear()  # The next look says what is wrong.
            return
        for (stratum, _), bounds in zip(batches, found, strict=False):
            intervals.setdefault(stratum, {}).update(bounds)
        del batches[: len(found)]
        self._changed()

    async def _add_causes(self) -> None:
        pipeline, anew, self._causes = self.pipeline, self._causes == "due", "begun"
        try:
            found = await self.ask(causes.explain_some, pipeline, anew=anew)
        except ParsevalError:
            self._causes = "known"  # The next look says what is wrong.
            return
        if found is not None and pipeline == self.pipeline:
            self.explanation, self._causes = found, "known"
            self._changed()

    async def _add_waiting(self) -> None:
        decision, self._is_waiting_due = self.decision, False
        with contextlib.suppress(ParsevalError):  # The next look says what is wrong.
            found = await self.ask(ReviewDesk.waiting, self.pipeline)
            if found and decision and decision is self.decision:
                self.decision = replace(decision, waiting=found)
                self._changed()

    async def _do_chore(self) -> None:
        if self._has_urgent_chore():
            await self._do_first_listed()
        elif self._is_waiting_due:
            await self._add_waiting()
        elif self._unbounded:
            await self._add_intervals()
        elif self._causes != "known":
            await self._add_causes()
        else:
            await self._do_first_listed()

    async def _do_first_listed(self) -> None:
        chore = self._chores[0]
        try:
            done = await self.ask(chore, self.pipeline)
        except ParsevalError as error:
            done = None
            if chore is Project.keep_outputs:
                self._tell(f"The outputs were not copied into the store. {error}")
        if done is not False and chore in self._chores:
            self._chores.remove(chore)
            self._wanted |= bool(done)


def _scores(scores: Scoreboard | None) -> object:
    """All that intervals depend on: reading the documents adds to a board, and moves none."""
    if scores is None:
        return None
    groups = scores.fields, *(stratum.fields for stratum in scores.strata)
    return [[(field.name, field.score, field.n) for field in fields] for fields in groups]
