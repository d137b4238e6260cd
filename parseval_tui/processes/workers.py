"""Calls functions in another process, where a hang or a crash fails that call alone."""

import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import ParamSpec, TypeVar, cast

import psutil

from parseval_tui.errors import ParsevalError
from parseval_tui.processes import children

P = ParamSpec("P")
T = TypeVar("T")


class WorkerDied(ParsevalError):
    """The process ended before it answered. The cause reads on from a name for the worker."""


class WorkerTimeout(WorkerDied):
    """It was ended because the call took too long."""


class Worker:
    """One process, started when it is needed and again after it has died. Calls take turns."""

    def __init__(self, preload: str = __name__, *, holds_state: bool = False) -> None:
        """`preload` is a module to import at the start.

        With `holds_state`, a death between two calls fails the second, and the process may finish
        its call if this one is killed.
        """
        self._preload, self._holds_state = preload, holds_state
        self._turn = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._called_at: float | None = None
        self._closed = False

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    @property
    def busy_s(self) -> float:
        """How long the call in hand has taken so far."""
        since = self._called_at
        return 0 if since is None else time.monotonic() - since

    def start(self) -> None:
        """Ahead of the first call, which would otherwise wait for the process to load."""
        if self._turn.acquire(blocking=False):
            with suppress(WorkerDied, OSError):  # The first call says so.
                self._running()
            self._turn.release()

    def call(
        self, timeout_s: float | None, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Blocks. The function is a module's own, and what it takes and gives is pickled.

        Raises the function's `ParsevalError`, one that reports any other error, or `WorkerDied`.
        """
        request, late = pickle.dumps((function, args, kwargs)), threading.Event()

        def give_up() -> None:
            late.set()
            self.interrupt()

        timer = threading.Timer(timeout_s or 0, give_up)
        timer.daemon = True
        with self._turn:
            process = self._running()
            assert process.stdin and process.stdout
            self._called_at = time.monotonic()
            if timeout_s is not None:
                timer.start()
            try:
                # Pickled twice, so that one that cannot be read does not spoil those after it.
                pickle.dump(request, process.stdin)
                process.stdin.flush()
                answer = pickle.loads(pickle.load(process.stdout))
            except (OSError, EOFError, pickle.UnpicklingError):
                self._discard()
                if late.is_set():
                    raise WorkerTimeout(f"timed out after {timeout_s:g} s") from None
                raise WorkerDied(f"ended (status {process.returncode})") from None
            finally:
                self._called_at = None
                timer.cancel()
            if late.is_set():
                self._discard()
        if isinstance(answer, ParsevalError):
            raise answer
        return cast(T, answer)

    def interrupt(self) -> None:
        """Gives up the call in hand. What it started ends too, unless in a session of its own."""
        if (process := self._process) and process.poll() is None:
            children.kill_group(process)

    def close(self) -> None:
        self._closed = True
        self.interrupt()
        while not self._turn.acquire(timeout=0.1):
            self.interrupt()  # A call may have been starting its process.
        self._discard()
        self._turn.release()

    def _running(self) -> subprocess.Popen[bytes]:
        if self._closed:
            raise WorkerDied("has been closed")
        if self._process and not self._holds_state and self._process.poll() is not None:
            self._discard()
        if self._process is None:
            # -P keeps the user's folder off the import path.
            code = f"from {__name__} import serve; serve({self._preload!r})"
            streams = subprocess.PIPE, subprocess.PIPE, subprocess.DEVNULL
            self._process = children.start(
                [sys.executable, "-P", "-c", code], *streams, reaped=not self._holds_state
            )
        return self._process

    def _discard(self) -> None:
        if process := self._process:
            if self._holds_state:
                self.interrupt()
            else:
                children.end(process)
            self._process = None
            with suppress(OSError), process:
                pass  # Leaving the block closes its pipes.
            process.wait()


class WorkerPool:
    """Each thread that calls gets a worker, which is then kept for the next call."""

    def __init__(self, max_bytes: int | None = None) -> None:
        """A worker that has grown past `max_bytes` is replaced."""
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._idle: list[Worker] = []
        self._all: set[Worker] = set()
        self._closed = False

    def call(
        self, timeout_s: float | None, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """As `Worker.call`."""
        with self._lock:
            if self._closed:
                raise WorkerDied("has been closed")
            worker = self._idle.pop() if self._idle else Worker()
            self._all.add(worker)
        try:
            return worker.call(timeout_s, function, *args, **kwargs)
        finally:
            if self._is_bloated(worker):
                worker.close()
                with self._lock:
                    self._all.discard(worker)
            else:
                self._idle.append(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._all:
                worker.close()

    def _is_bloated(self, worker: Worker) -> bool:
        with suppress(psutil.Error):
            if self._max_bytes is not None and (pid := worker.pid):
                return psutil.Process(pid).memory_info().rss > self._max_bytes
        return False


def serve(preload: str) -> None:
    """The worker's own end: it answers calls until its input closes."""
    # Whatever a function prints or reads, from C too, must not get in among the calls.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    import_module(preload)
    while requests.peek(1):
        pickle.dump(_answer(pickle.load(requests)), answers)
        answers.flush()


def _answer(request: bytes) -> bytes:
    try:
        function, args, kwargs = pickle.loads(request)
        return pickle.dumps(function(*args, **kwargs))
    except ParsevalError as error:
        return pickle.dumps(error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        remedy = "This is a bug in parseval-tui: please report it."
        file = Path(place.filename).name
        return pickle.dumps(ParsevalError(f"unexpected {error!r}", remedy, file, place.lineno))
