"""Commands, functions and built-in parsers on a Dask cluster. Only the run stores."""

import asyncio
import concurrent.futures
import os
import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar

from parseval_tui.config.pipelines import BuiltinPipeline, PythonPipeline
from parseval_tui.documents import Documents
from parseval_tui.errors import RunError
from parseval_tui.model import Item
from parseval_tui.pages.parsers import parser_version
from parseval_tui.runner.commands import run_command
from parseval_tui.runner.functions import FunctionCall, FunctionResult, FunctionWorkers, WrongGuess
from parseval_tui.runner.page_workers import PageWorkers, run_builtin
from parseval_tui.runner.secrets import Secrets
from parseval_tui.store.results import Result

T = TypeVar("T")

CONNECT_TIMEOUT_S = 20

_functions: dict[tuple[Path, str], tuple[str, FunctionWorkers]] = {}
"""On a Dask worker: by project and pipeline, the run that they serve and its processes."""
_functions_lock = threading.Lock()


class Cluster:
    def __init__(self, address: str, client: Any, threads: int) -> None:
        self._address = address
        self._client = client
        self._run = uuid.uuid4().hex
        self._has_functions = False
        self.capacity = max(2 * threads, 64)
        """Tasks to keep submitted: more than there are threads, for workers that join later."""

    @classmethod
    async def connect(cls, address: str) -> Self:
        try:
            import distributed
        except ImportError:
            remedy = "Install it: pip install 'parseval-tui[dask]'."
            raise RunError("--scheduler needs Dask", remedy) from None
        client: Any = None
        connect: Callable[..., Any] = distributed.Client
        try:
            client = connect(
                address, asynchronous=True, timeout=CONNECT_TIMEOUT_S, set_as_default=False
            )
            await client
            await client.wait_for_workers(1, timeout=CONNECT_TIMEOUT_S)
        except (OSError, ValueError) as error:
            if client is not None:
                await client.close()
            cause = f"no Dask scheduler with a worker answers at {address}: {error}"
            raise RunError(cause, "Check the address, and start `dask worker ADDRESS`.") from None
        return cls(address, client, sum((await client.nthreads()).values()))

    async def command(
        self, arguments: Sequence[str], folder: Path, timeout_s: float, files: Mapping[str, str]
    ) -> Result:
        return await self._submit(_command, tuple(arguments), folder, timeout_s, files)

    async def function(
        self,
        name: str,
        settings: PythonPipeline,
        folder: Path,
        call: FunctionCall,
        files: Mapping[str, str],
    ) -> FunctionResult:
        self._has_functions = True
        answer = await self._submit(_function, self._run, name, settings, folder, call, files)
        if answer is None:
            raise WrongGuess
        return FunctionResult(answer) if isinstance(answer, Result) else answer

    async def builtin(
        self, settings: BuiltinPipeline, item: Item, files: Mapping[str, str]
    ) -> Result:
        version = parser_version(settings.builtin)
        return await self._submit(_builtin, settings, version, item.file, item.page, files)

    async def close(self) -> None:
        if self._has_functions:
            with suppress(OSError, TimeoutError):  # The next run ends what is left.
                closing = self._client.run(_close_functions, self._run, on_error="ignore")
                await asyncio.wait_for(closing, CONNECT_TIMEOUT_S)
        await self._client.close()

    async def _submit(self, function: Callable[..., T], *arguments: object) -> T | Result:
        from distributed import KilledWorker

        future = None
        try:
            future = self._client.submit(function, *arguments, pure=False)
            result: T = await future
        except KilledWorker:
            # The scheduler has already tried it on other workers.
            return Result(error="each worker that took it died", cause="worker died")
        except RunError:
            raise
        except (Exception, concurrent.futures.CancelledError) as error:
            raise RunError(
                f"the Dask cluster at {self._address} failed: {error!r}",
                "Check that it is up and that its workers have this parseval-tui; run again.",
            ) from None
        finally:
            if future is not None:
                future.release()
        return result


def _command(
    arguments: Sequence[str], folder: Path, timeout_s: float, files: Mapping[str, str]
) -> Result:
    _check_files(files)
    return _finished(run_command(arguments, folder, timeout_s, _cancellation()))


def _function(
    run: str,
    name: str,
    settings: PythonPipeline,
    folder: Path,
    call: FunctionCall,
    files: Mapping[str, str],
) -> FunctionResult | None:
    """None stands for `WrongGuess`, which Dask would log as a failure."""
    _check_files(files)
    with _functions_lock:
        owner, workers = _functions.get((folder, name), ("", None))
        if workers is None or owner != run:
            if workers:
                workers.close()  # Those of a run that was killed hold its code.
            workers = FunctionWorkers(settings, folder)
            _functions[folder, name] = run, workers
    try:
        answer = workers.call(call, _cancellation())
    except WrongGuess:
        return None
    except RunError as error:
        raise RunError(Secrets().hide(error.cause), error.remedy) from None
    return replace(answer, result=_finished(answer.result))


def _close_functions(run: str) -> None:
    with _functions_lock:
        for key in [key for key, (owner, _) in _functions.items() if owner == run]:
            _functions.pop(key)[1].close()


def _cancellation() -> Callable[[], bool]:
    from distributed import get_worker

    worker = get_worker()
    key = worker.get_current_task()

    def cancelled() -> bool:
        # Dask cannot interrupt a thread. It only marks a task that nobody waits for any more.
        task = worker.state.tasks.get(key)
        return task is None or task.state == "cancelled"

    return cancelled


def _finished(result: Result) -> Result:
    if result.cause == "stopped":
        raise RunError("the cluster cancelled a command", "Run again.")
    return Secrets().hide_in(result)  # A worker may have keys that the run does not know.


def _builtin(
    settings: BuiltinPipeline, version: str, file: Path, page: int | None, files: Mapping[str, str]
) -> Result:
    _check_files(files)
    if (found := parser_version(settings.builtin)) != version:
        cause = f"a Dask worker has {settings.builtin} {found}, and this machine {version}"
        raise RunError(cause, "Install the same version on both.")
    return run_builtin(_page_workers(), settings.builtin, file, page, settings.timeout_s)


def _check_files(files: Mapping[str, str]) -> None:
    """A result is filed under the hashes that the run saw, so the worker must see the same."""
    for name, digest in files.items():
        if _documents().digest(Path(name)) != digest:
            raise RunError(
                "is missing or different on a Dask worker",
                "Workers need the project and its documents at the same paths.",
                name,
            )


@cache
def _documents() -> Documents:
    return Documents(Path(os.devnull))  # Hashing writes nothing.


@cache
def _page_workers() -> PageWorkers:
    return PageWorkers()
