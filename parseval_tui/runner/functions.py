"""Calls of a `python` pipeline's function, in workers that import its file once."""

import json
import queue
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import psutil

from parseval_tui.config.pipelines import PythonPipeline
from parseval_tui.errors import RunError
from parseval_tui.pipelines.opened import Opened, OpenedVersions
from parseval_tui.processes import children, function_host
from parseval_tui.runner import commands
from parseval_tui.runner.secrets import Secrets
from parseval_tui.store.results import Result

_LEAST_TO_LOAD_S = 60.0
_LEAK_BYTES = 512 << 20
_TO_EXIT_S = 1.0


class WrongGuess(Exception):
    """The function's signature is not what its source suggested, so it was not called."""


@dataclass(frozen=True, slots=True)
class FunctionCall:
    file: Path
    page: int | None
    is_whole: bool | None
    """Whether the caller expects a function that takes no page. None: either will do."""


@dataclass(frozen=True, slots=True)
class FunctionResult:
    result: Result
    opened: Opened = field(default_factory=dict)


class FunctionWorkers:
    """Each thread that calls gets a worker, which is then kept for the next call."""

    def __init__(self, settings: PythonPipeline, folder: Path) -> None:
        self._settings = settings
        self._folder = folder
        self._versions = OpenedVersions(folder)
        self._idle: queue.LifoQueue[_Host] = queue.LifoQueue()
        self._closed = False

    def call(self, call: FunctionCall, cancelled: Callable[[], bool]) -> FunctionResult:
        """Raises `RunError` if the function cannot be loaded, as that is no fault of the item."""

        def is_over() -> bool:
            return self._closed or cancelled()

        host = self._idle_host() or _Host(self._settings, self._folder)
        try:
            host.load(is_over)
            if call.is_whole == host.takes_page:
                raise WrongGuess
            result = host.call(call, is_over)
            return FunctionResult(result, self._versions.of(host.take_opened(), call.file))
        finally:
            if host.is_fit and not self._closed:
                self._idle.put(host)
            else:
                host.end()

    def close(self) -> None:
        """A call in hand ends its own worker."""
        self._closed = True
        hosts = list(iter(self._idle_host, None))
        for host in hosts:
            host.hang_up()
        deadline = time.monotonic() + _TO_EXIT_S
        for host in hosts:
            host.end(deadline - time.monotonic())

    def _idle_host(self) -> "_Host | None":
        with suppress(queue.Empty):
            while not (host := self._idle.get_nowait()).is_alive:
                host.end()
            return host
        return None


class _Host:
    """One process that runs `function_host.py`."""

    def __init__(self, settings: PythonPipeline, folder: Path) -> None:
        self._settings = settings
        self.takes_page: bool | None = None
        self.is_fit = False
        """It can take another call."""
        self._first_size: int | None = None
        self._opened: list[Any] = []
        self._secrets = Secrets(variables={})
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        program = commands.program_of(settings.interpreter or "{python}")
        arguments = program, "-u", function_host.__file__, str(folder / settings.file)
        streams = subprocess.PIPE, subprocess.PIPE, self._log
        try:
            self._process = children.start((*arguments, settings.function), *streams, folder)
        except (OSError, ValueError) as error:
            self._log.close()
            cause = f'the interpreter "{program}" cannot start: {getattr(error, "strerror", error)}'
            raise RunError(cause, "Check `interpreter`: it names a python program.") from None
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def load(self, cancelled: Callable[[], bool]) -> None:
        if self.takes_page is not None:
            return
        answer = self._answer(max(self._settings.timeout_s, _LEAST_TO_LOAD_S), cancelled)
        if "error" in answer:
            remedy = "Mend that. The function is called with the document's path, and any `page`."
            if answer["cause"] == "timeout":
                remedy = "Raise timeout_s, which also limits the loading."
            elif answer["cause"] == "ModuleNotFoundError":
                remedy = "Install it, or set `interpreter` to the python of an environment with it."
            error = self._secrets.hide(answer["error"])
            raise RunError(f"{self._settings.python} cannot be loaded: {error}", remedy)
        self.takes_page, self.is_fit = answer["takes_page"], True

    def call(self, call: FunctionCall, cancelled: Callable[[], bool]) -> Result:
        assert self._process.stdin
        request = {"file": str(call.file), "page": call.page}
        began, self.is_fit = time.monotonic(), False
        with suppress(OSError):  # It has died, which the wait will find.
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
        answer = self._answer(self._settings.timeout_s, cancelled)
        result = Result(
            answer.get("text", ""),
            answer.get("error"),
            answer.get("cause", ""),
            latency_s=time.monotonic() - began,
            raw=commands.tail(self._log),
        )
        self._log.truncate(self._log.seek(0))
        self.is_fit = not answer.get("is_used_up") and not self._has_leaked()
        if len(result.text) > commands.MAX_OUTPUT_BYTES:
            error = f"returned more than {commands.MAX_OUTPUT_BYTES >> 20} MiB"
            result = replace(result, text="", error=error, cause="too much output")
        return self._secrets.hide_in(result)

    def take_opened(self) -> list[Any]:
        opened, self._opened = self._opened, []
        return opened

    def hang_up(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def end(self, patience_s: float = 0) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience_s)
        children.end(self._process)
        self.hang_up()
        self._log.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with self._process.stdout as lines:
            for line in lines:
                # A wrapper script or a .pth file may print before the host has the streams.
                if line.endswith(b"}\n") and b'"variables": ' in line:
                    self._answers.put(line)

    def _answer(self, timeout_s: float, cancelled: Callable[[], bool]) -> Mapping[str, Any]:
        began = time.monotonic()
        while True:
            was_alive = self.is_alive
            with suppress(queue.Empty):
                line = self._answers.get(timeout=min(commands.LOOK_EVERY_S, timeout_s))
                answer: Mapping[str, Any] = json.loads(line)
                self._opened += answer["opened"]
                self._secrets = Secrets(variables=answer["variables"])
                return answer
            if was_alive:
                failure = commands.overrun(began, timeout_s, cancelled, [self._log])
            else:
                failure = commands.exit_failure(self._process.returncode)
            if failure:
                error = commands.with_last_lines(failure[1], commands.tail(self._log))
                return {"cause": failure[0], "error": error, "is_used_up": True}

    def _has_leaked(self) -> bool:
        """Measured from the end of the first call, by when the models have been loaded."""
        try:
            size = psutil.Process(self._process.pid).memory_info().rss
        except psutil.Error:
            return True
        self._first_size = self._first_size or size
        return size - self._first_size > max(self._first_size, _LEAK_BYTES)
