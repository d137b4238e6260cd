"""The console's line to the scoring process, which holds the `Project`."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from parseval_tui.config.load import load_config
from parseval_tui.config.schema import Config
from parseval_tui.errors import ParsevalError
from parseval_tui.evaluation.evaluator import Facade
from parseval_tui.processes.workers import Worker, WorkerDied
from parseval_tui.project import Project
from parseval_tui.stamps import Stamp, stamp

P = ParamSpec("P")
T = TypeVar("T")
Subject = TypeVar("Subject", bound=Project | Facade)
"""What a question is put to: the project, or one of its facades."""

SLICE_S = 0.02
"""About as long as a key can wait. Longer work is asked for in pieces."""

_Loaded: TypeAlias = tuple[Stamp | None, Config] | None

_WRITE_PATIENCE_S = 60
_EXIT_PATIENCE_S = 1

_open = ExitStack()
_project: Project | None = None
"""Only the scoring process has one."""


class Channel:
    """Puts questions to the `Project`, one at a time and in the order given. See `put`.

    A future fails with a `ParsevalError` and nothing else, and one that is cancelled while it
    waits costs nothing.
    """

    def __init__(self, config_path: Path) -> None:
        self._path = config_path.absolute()
        stamped = stamp(config_path)
        self.config = load_config(config_path)
        """As it was at the start. The scoring process is handed it with the first question."""
        self._loaded: _Loaded = stamped, self.config
        self.worker = Worker(__name__, holds_state=True)
        self.worker.start()
        self._thread = ThreadPoolExecutor(1, "backend")
        self._last_write: Future[Any] | None = None

    def submit(
        self, question: Callable[Concatenate[Subject, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        return self._thread.submit(self._ask, question, args, kwargs)

    def finish_before_closing(self, write: Future[Any]) -> None:
        self._last_write = write

    def close(self) -> None:
        """Runs have sessions of their own, and go on."""
        if self._last_write:
            wait([self._last_write], _WRITE_PATIENCE_S)
        self._thread.shutdown(wait=False, cancel_futures=True)
        if self.worker.pid and not self.worker.busy_s:
            with suppress(ParsevalError):
                self.worker.call(_EXIT_PATIENCE_S, _close_project)
        self.worker.close()
        self._thread.shutdown()

    def _ask(self, question: Callable[..., T], args: Any, kwargs: Any) -> T:
        loaded, self._loaded = self._loaded, None
        try:
            return self.worker.call(None, _answer, self._path, loaded, question, args, kwargs)
        except WorkerDied as error:
            self.worker.start()
            cause = f"The scoring process {error.cause}"
            raise WorkerDied(cause, "It has been started again.") from None


def put(project: Project, question: Callable[..., T], args: Any, kwargs: Any) -> T:
    """A question is a function of the project, or a method such as `ReviewDesk.findings`."""
    for facade in (project.analysis, project.labelling, project.review):
        if question in vars(type(facade)).values():
            return question(facade, *args, **kwargs)
    return question(project, *args, **kwargs)


def _answer(
    config_path: Path, loaded: _Loaded, question: Callable[..., T], args: Any, kwargs: Any
) -> T:
    global _project
    if _project is None:
        project = _open.enter_context(Project(config_path, loaded=loaded))
        # For good: `board.look` catches up on a timer, so that no key waits for that.
        _open.enter_context(project.snapshot())
        _project = project
    return put(_project, question, args, kwargs)


def _close_project() -> None:
    _open.close()
