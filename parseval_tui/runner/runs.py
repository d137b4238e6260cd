"""Starting, stopping and watching the runs of one project."""

import socket
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from parseval_tui.errors import RunError
from parseval_tui.runner.request import RunRequest
from parseval_tui.runner.status import PastRun, RunStatus, past_run, status_of
from parseval_tui.store import runs
from parseval_tui.store.store import Store, store_folder

if TYPE_CHECKING:
    from parseval_tui.runner.estimate import Estimate

_EVERYTHING = RunRequest()
_STOP_PATIENCE_S = 15


class Runs:
    """Only `run` can import litellm, so the console may use all the rest."""

    def __init__(self, config_path: Path) -> None:
        self._config_path = config_path.absolute()
        self._folder = store_folder(self._config_path.parent)
        self._reader: Store | None = None

    def estimate(self, request: RunRequest = _EVERYTHING) -> "Estimate":
        from parseval_tui.runner.estimate import estimate

        return estimate(self._config_path, request)

    def run(
        self,
        request: RunRequest = _EVERYTHING,
        on_progress: Callable[[Sequence[RunStatus]], None] = lambda statuses: None,
    ) -> list[RunStatus]:
        """In this process. A state of `finished` means that every selected item was tried."""
        from parseval_tui.runner.driver import drive

        return drive(self._config_path, request, on_progress)

    def start(self, request: RunRequest = _EVERYTHING) -> list[RunStatus]:
        """In a process of its own. Waits until that has read the dataset and begun."""
        from parseval_tui.runner.detached import start_detached

        Store.open(self._folder).close()
        return start_detached(self._config_path, self._folder, request)

    def stop(self, pipelines: Sequence[str] = (), *, wait: bool = True) -> list[RunStatus]:
        """Of these pipelines, or of all, the runs that were going."""
        going = [s for s in self.active() if not pipelines or s.pipeline in pipelines]
        if going:
            with Store.open(self._folder) as store:
                for status in going:
                    runs.ask_to_stop(store, status.id)
        return [self._await_end(status.id) for status in going] if wait else going

    def status(self, pipeline: str) -> RunStatus | None:
        """Of its latest run. Cheap enough to ask several times a second."""
        run = runs.latest_run(self._store, pipeline)
        return status_of(self._store, run) if run else None

    def active(self) -> list[RunStatus]:
        statuses = (status_of(self._store, run) for run in runs.running(self._store))
        return [status for status in statuses if status.state == "running"]

    def history(self, pipeline: str | None = None) -> list[PastRun]:
        """Newest first."""
        return [past_run(self._store, run) for run in runs.list_runs(self._store, pipeline)]

    def close(self) -> None:
        if self._reader is not None:
            self._reader.close()

    @property
    def _store(self) -> Store:
        if self._reader is None:
            self._reader = Store.read(self._folder)
        return self._reader

    def _await_end(self, id: int) -> RunStatus:
        deadline = time.monotonic() + _STOP_PATIENCE_S
        while (run := runs.find_run(self._store, id)) is not None:
            status = status_of(self._store, run)
            if status.state != "running":
                return status
            if time.monotonic() > deadline:
                break
            time.sleep(0.05)
        place = ""
        if run is not None:
            host = "" if run.host == socket.gethostname() else f" on {run.host}"
            place = f" It is process {run.pid}{host}; killing it costs only the calls in flight."
        raise RunError(f"run {id} has not stopped after {_STOP_PATIENCE_S} s", place.strip())
