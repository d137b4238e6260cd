"""One call of the user's command, with no shell."""

import errno
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from parseval_tui.errors import RunError
from parseval_tui.processes import children
from parseval_tui.store.results import Result
from parseval_tui.textio import decode

MAX_OUTPUT_BYTES = 64 << 20
_STDERR_KEPT = 16_000
LOOK_EVERY_S = 0.1
_CUT_WORD = re.compile(r"^[!-~]{0,200}")


def run_command(
    arguments: Sequence[str], folder: Path, timeout_s: float, cancelled: Callable[[], bool]
) -> Result:
    """Raises `RunError` if the program cannot start at all, as that is no fault of the item."""
    # Files, not pipes: a pipe stays open as long as any grandchild lives.
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        began = time.monotonic()
        try:
            program = program_of(arguments[0])
            process = children.start(
                [program, *arguments[1:]], subprocess.DEVNULL, stdout, stderr, folder
            )
        except (OSError, ValueError) as error:
            if isinstance(error, ValueError) or error.errno == errno.E2BIG:
                return Result(error=f"cannot be an argument: {error}", cause="bad argument")
            raise RunError(
                f'the command "{arguments[0]}" cannot start: {error.strerror}',
                "Check that it is installed and executable. There is no shell: the program and "
                "each argument are separate strings.",
            ) from None
        try:
            failure = _wait(process, began, timeout_s, cancelled, (stdout, stderr))
        finally:
            children.end(process)
        result = Result(latency_s=time.monotonic() - began, raw=tail(stderr))
        if failure is None and _size(stdout) <= MAX_OUTPUT_BYTES:
            return _with_output(result, stdout)
        cause, error_text = failure or _TOO_LARGE
        return replace(result, error=with_last_lines(error_text, result.raw), cause=cause)


_TOO_LARGE = "too much output", f"printed more than {MAX_OUTPUT_BYTES >> 20} MiB"


def program_of(name: str) -> str:
    """`{python}` is the interpreter that runs parseval-tui, and so is a `python` not on PATH."""
    if name == "{python}" or (name in ("python", "python3") and shutil.which(name) is None):
        return sys.executable
    return name


def _wait(
    process: subprocess.Popen[bytes],
    began: float,
    timeout_s: float,
    cancelled: Callable[[], bool],
    files: Sequence[IO[bytes]],
) -> tuple[str, str] | None:
    """The cause and the words of a failure."""
    while True:
        try:
            code = process.wait(min(LOOK_EVERY_S, timeout_s))
        except subprocess.TimeoutExpired:
            if failure := overrun(began, timeout_s, cancelled, files):
                return failure
        else:
            return exit_failure(code) if code else None


def overrun(
    began: float, timeout_s: float, cancelled: Callable[[], bool], files: Sequence[IO[bytes]]
) -> tuple[str, str] | None:
    """Why a process that is still at work has to be ended."""
    if cancelled():
        return "stopped", "stopped"
    if time.monotonic() - began >= timeout_s:
        return "timeout", f"timed out after {timeout_s:g} s"
    return _TOO_LARGE if max(map(_size, files)) > MAX_OUTPUT_BYTES else None


def exit_failure(code: int) -> tuple[str, str]:
    if code < 0:
        return f"signal {-code}", f"ended by signal {-code}"
    return f"exit {code}", f"exit code {code}"


def with_last_lines(error: str, log: str) -> str:
    last_lines = _end_of(" | ".join(log.strip().splitlines()[-3:]), 400)
    return f"{error}: {last_lines}" if last_lines else error


def _with_output(result: Result, stdout: IO[bytes]) -> Result:
    stdout.seek(0)
    try:
        return replace(result, text=decode(stdout.read()))
    except UnicodeDecodeError:
        return replace(result, error="unreadable output: it is not text", cause="unreadable")


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def tail(file: IO[bytes]) -> str:
    enough = 4 * _STDERR_KEPT + 1  # Bytes for more characters than are kept.
    file.seek(max(_size(file) - enough, 0))
    return _end_of(file.read(enough).decode(errors="replace"), _STDERR_KEPT)


def _end_of(text: str, most: int) -> str:
    """Without the word that the cut falls in: a part of a key would not be recognised as one."""
    return text if len(text) <= most else _CUT_WORD.sub("…", text[-most:])
