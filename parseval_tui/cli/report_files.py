"""The report files that `gate` writes beside its answer."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from parseval_tui.cli.streams import error_message, print_error
from parseval_tui.errors import InputError
from parseval_tui.reports.formats import ReportData, ReportFormat, report_format

_UNFINISHED = "The gate was stopped before it had decided."


class ReportFiles:
    """Whatever happens, none of them is left holding an earlier decision."""

    def __init__(self, wanted: Iterable[tuple[str, Path | None]]) -> None:
        self._files = [(report_format(name), path) for name, path in wanted if path is not None]

    def begin(self) -> None:
        """So that a gate that is killed leaves no stale SHIP."""
        for form, path in self._files:
            with suppress(OSError):
                if path.is_file() and not _is_shared(path):
                    _write(path, form.error(_UNFINISHED))

    def write(self, data: ReportData) -> bool:
        """Says whether all were written. One that fails does not stop the others."""
        return self._write_each(lambda form: form.render(data))

    def write_error(self, error: BaseException) -> None:
        self._write_each(lambda form: form.error(error_message(error)))

    def _write_each(self, render: Callable[[ReportFormat], str]) -> bool:
        complete = True
        for form, path in self._files:
            try:
                _write(path, render(form))
            except Exception as error:
                complete = False
                cause = f"the report cannot be written: {_cause(error)}"
                print_error(InputError(cause, "Check the path and the disk.", path))
                with suppress(Exception):
                    _write(path, form.error(cause))
        return complete


def _cause(error: Exception) -> str:
    return (isinstance(error, OSError) and error.strerror) or error_message(error)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab" if _is_shared(path) else "wb") as file:
        if file.seekable() and file.tell():
            file.write(b"\n")
        file.write(text.encode(errors="replace"))


def _is_shared(path: Path) -> bool:
    """A step's summary and the log also hold what other commands wrote."""
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    is_stream = path.as_posix().startswith(("/dev/std", "/dev/fd/"))
    return is_stream or bool(summary and Path(summary) == path)
