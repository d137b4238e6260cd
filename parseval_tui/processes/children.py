"""Child processes that never outlive their use, and take their own children with them."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

_lock = threading.Lock()
_reaper: subprocess.Popen[bytes] | None = None

_Stream = IO[bytes] | int | None


def start(
    arguments: Sequence[str],
    stdin: _Stream,
    stdout: _Stream,
    stderr: _Stream,
    cwd: Path | None = None,
    *,
    reaped: bool = True,
) -> subprocess.Popen[bytes]:
    """In a session of its own, so that it has no terminal and Ctrl-C does not reach it.

    If `reaped`, it is ended should this process be killed; always follow with `end`.
    """
    process = subprocess.Popen(
        arguments,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        cwd=cwd,
        # To a file, Python prints in the locale's encoding, and fails on what that lacks.
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        start_new_session=True,
    )
    if reaped:
        _tell_reaper(process.pid)
    return process


def kill_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def end(process: subprocess.Popen[bytes]) -> None:
    # The tree finds children that left the group, and the group those whose parent has gone.
    descendants = []
    if process.poll() is None:
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
    kill_group(process)
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()
    _tell_reaper(-process.pid)
    process.wait()


def _tell_reaper(group: int) -> None:
    global _reaper
    if sys.platform == "win32":
        return
    with _lock, suppress(OSError):
        if _reaper is None or _reaper.poll() is not None:
            _reaper = subprocess.Popen(
                [sys.executable, "-I", "-S", Path(__file__).with_name("reaper.py")],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                start_new_session=True,
            )
        assert _reaper.stdin is not None
        _reaper.stdin.write(b"%d\n" % group)
