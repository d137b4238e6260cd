"""The console's end of the scoring process."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from parseval_tui.errors import ParsevalError

if TYPE_CHECKING:
    from parseval_tui.project import Project

P = ParamSpec("P")
T = TypeVar("T")

_WRITE_PATIENCE_S = 60
_EXIT_PATIENCE_S = 1


class BackendDied(ParsevalError):
    """The scoring process ended before it answered. The next question starts another."""


class Channel:
    """Runs module-level functions on the `Project`, one at a time and in the order given.

    Arguments and results are pickled. A future fails with a `ParsevalError` and nothing else, and
    one that is cancelled while it waits costs nothing.
    """

    def __init__(self, config_path: Path) -> None:
        self._config_path = config_path.absolute()
        self._process = self._start()
        self._thread = ThreadPoolExecutor(1, "backend")
        self._last_write: Future[Any] | None = None
        self._busy = self._closed = False

    @property
    def pid(self) -> int:
        return self._process.pid

    def submit(
        self, question: "Callable[Concatenate[Project, P], T]", *args: P.args, **kwargs: P.kwargs
    ) -> Future[T]:
        return self._thread.submit(self._exchange, pickle.dumps((question, args, kwargs)))

    def finish_before_closing(self, write: Future[Any]) -> None:
        self._last_write = write

    def close(self) -> None:
        if self._last_write:
            wait([self._last_write], _WRITE_PATIENCE_S)
        self._closed = True
        self._thread.shutdown(wait=False, cancel_futures=True)
        if not self._busy and self._process.stdin:
            with contextlib.suppress(OSError, subprocess.TimeoutExpired):
                self._process.stdin.close()
                self._process.wait(_EXIT_PATIENCE_S)
        self._kill()
        self._thread.shutdown()
        self._reap()

    def _exchange(self, request: bytes) -> Any:
        self._busy = True
        process = self._process
        assert process.stdin and process.stdout
        try:
            process.stdin.write(request)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, ValueError, EOFError, pickle.UnpicklingError):
            if not self._closed:
                self._kill()
                self._reap()
                self._process = self._start()
            cause = f"The scoring process ended (status {process.returncode})"
            raise BackendDied(cause, "It has been started again.") from None
        finally:
            self._busy = False
        if isinstance(answer, ParsevalError):
            raise answer
        return answer

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps the user's folder off the import path. In a session of its own, the process
        # cannot touch the terminal, and a dropped connection does not end it in mid-write.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "parseval_tui.tui.backend.serve", self._config_path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def _kill(self) -> None:
        """With the processes that it scores in. Runs have sessions of their own, and go on."""
        if self._process.poll() is None:
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)

    def _reap(self) -> None:
        with contextlib.suppress(OSError), self._process:
            pass  # Leaving the block closes its pipes and waits for it.
        self._process.wait()
