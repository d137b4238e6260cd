"""Processes that read pages, so that a document that hangs or crashes MuPDF fails alone."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar, cast

import psutil

from parseval_tui.errors import ParsevalError
from parseval_tui.pages import PageError
from parseval_tui.runner import children
from parseval_tui.runner.memory import release_free_memory

P = ParamSpec("P")
T = TypeVar("T")


class PageTimeout(PageError):
    pass


class PageWorkers:
    """Each thread that calls gets a process, which is then kept for the next call."""

    def __init__(self, max_bytes: int | None = None) -> None:
        """A process that has grown past `max_bytes` is replaced: MuPDF caches what it decodes."""
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._busy: set[subprocess.Popen[bytes]] = set()
        self._closed = False

    def call(
        self, timeout_s: float, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Raises `PageError`."""
        process = self._take()
        assert process.stdin is not None and process.stdout is not None
        late = threading.Event()

        def give_up() -> None:
            late.set()
            process.kill()

        timer = threading.Timer(timeout_s, give_up)
        timer.start()
        try:
            pickle.dump((function, args, kwargs), process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            self._give_back(process, alive=False)
            if late.is_set():
                raise PageTimeout(f"timed out after {timeout_s:g} s") from None
            raise PageError(f"the page crashed its reader (code {process.returncode})") from None
        finally:
            timer.cancel()
        self._give_back(process, alive=not late.is_set() and not self._is_bloated(process))
        if isinstance(answer, ParsevalError):
            raise answer
        return cast(T, answer)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            idle, self._idle = self._idle, []
            for process in self._busy:
                process.kill()
        for process in idle:
            _end(process)

    def _is_bloated(self, process: subprocess.Popen[bytes]) -> bool:
        with suppress(psutil.Error):
            if self._max_bytes is not None:
                return psutil.Process(process.pid).memory_info().rss > self._max_bytes
        return False

    def _take(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise PageError("the run has ended")
            if self._idle:
                process = self._idle.pop()
            else:
                arguments = [sys.executable, "-P", "-m", __name__]
                process = children.start(
                    arguments, subprocess.PIPE, subprocess.PIPE, subprocess.DEVNULL
                )
            self._busy.add(process)
            return process

    def _give_back(self, process: subprocess.Popen[bytes], *, alive: bool) -> None:
        with self._lock:
            self._busy.discard(process)
            if alive and not self._closed:
                self._idle.append(process)
                return
        _end(process)


def _end(process: subprocess.Popen[bytes]) -> None:
    children.end(process)
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Parsers print, from C too.
    with suppress(EOFError):
        while True:
            function, args, kwargs = pickle.load(sys.stdin.buffer)
            try:
                answer = function(*args, **kwargs)
            except ParsevalError as error:
                answer = error
            except Exception as error:
                answer = PageError(f"the page cannot be read: {error!r}")
            pickle.dump(answer, answers)
            answers.flush()
            release_free_memory()


if __name__ == "__main__":
    _serve()
