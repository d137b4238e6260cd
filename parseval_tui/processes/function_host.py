"""The process in which a `python` pipeline's function lives.

The user's own interpreter runs this file. So it imports only the standard library, and keeps to
what Python 3.8 has. Requests and answers are lines of JSON.
"""

from __future__ import annotations

import sys

if __name__ == "__main__" and not getattr(sys.flags, "safe_path", False):
    del sys.path[0]  # This file's neighbours must not hide the user's modules.

import dataclasses
import errno
import importlib.util
import inspect
import json
import os
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from functools import lru_cache
from pathlib import Path
from typing import Any
from uuid import UUID

_WRITING = os.O_WRONLY | os.O_RDWR
_CLOCK_LAG_S = 0.02
"""How far a file's time can be behind the clock."""
_USED_UP = (errno.EMFILE, errno.ENFILE, errno.ENOMEM)
_NOT_THE_USERS = (str(Path(os.__file__).parent) + os.sep, str(Path(__file__).parent) + os.sep)


class OpenedFiles:
    """Notes what this process reads and writes, apart from installed code."""

    def __init__(self) -> None:
        self.since = time.time()
        self._seen: set[tuple[Any, ...]] = set()
        self._new: list[tuple[Any, ...]] = []
        sys.addaudithook(self._hear)

    def take(self) -> list[tuple[Any, ...]]:
        """Each is a path, "read" or "written", and for a read the size and time it had."""
        new, self._new = self._new, []
        return new

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            self._note(arguments[0], is_written=bool(arguments[2] & _WRITING))
        elif event == "os.rename":
            self._note(arguments[1], is_written=True)
        elif event == "os.remove":
            self._note(arguments[0], is_written=True)

    def _note(self, name: Any, *, is_written: bool) -> None:
        with suppress(OSError, TypeError, ValueError):  # A descriptor has no name.
            path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100
            if "-packages" + os.sep in path or path.startswith(_NOT_THE_USERS):
                return
            if path.endswith(".pyc") and not is_written:
                path = importlib.util.source_from_cache(path)
            entry = (path, "written", None) if is_written else self._reading(path)
            if entry and entry not in self._seen:
                self._seen.add(entry)
                self._new.append(entry)

    def _reading(self, path: str) -> tuple[Any, ...] | None:
        try:
            status = Path(path).stat()
        except FileNotFoundError:
            return path, "read", None
        if self.since - _CLOCK_LAG_S <= status.st_mtime <= time.time():
            return None  # A library or a child process has made it for this call.
        return path, "read", (status.st_size, status.st_mtime_ns)


def serve(file: str, name: str) -> None:
    # Whatever the function prints or reads, from C too, must not get in among the calls.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    opened, inherited = OpenedFiles(), dict(os.environ)

    def answer(**fields: Any) -> None:
        # Variables that the function sets, as from a .env file, may be keys to keep out of its log.
        variables = {key: text for key, text in os.environ.items() if inherited.get(key) != text}
        fields.update(opened=opened.take(), variables=variables)
        answers.write(json.dumps(fields).encode() + b"\n")
        answers.flush()

    try:
        function = getattr(_imported(Path(file)), name)
        page = inspect.signature(function).parameters.get("page")
        inspect.signature(function).bind(file, **({"page": None} if page else {}))
    except BaseException as error:
        answer(**_failure(error))
        return
    answer(takes_page=page is not None)
    for line in requests:
        request = json.loads(line)
        opened.since = time.time()
        try:
            text = _call(function, request["file"], {"page": request["page"]} if page else {})
        except BaseException as error:
            answer(**_failure(error))
        else:
            answer(text=text)


def _imported(file: Path) -> Any:
    """As `python file.py` would find its imports, and as a part of its package if it is in one."""
    sys.argv = [str(file)]
    sys.path[:0] = [str(file.parent), str(Path.cwd())]
    top, names = file.parent, [file.stem]
    while (top / "__init__.py").exists():
        top, names = top.parent, [top.name, *names]
    if len(names) > 1 and all(name.isidentifier() for name in names):
        sys.path[0] = str(top)
        sys.path.append(str(file.parent))
        return importlib.import_module(".".join(names))
    spec = importlib.util.spec_from_file_location(file.stem, file)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(file.stem, module)
    spec.loader.exec_module(module)
    return module


def _call(function: Callable[..., Any], file: str, page: dict[str, Any]) -> str:
    value = function(file, **page)
    if inspect.isawaitable(value):
        value = _event_loop().run_until_complete(value)
    if value is None:
        raise TypeError("the function returned None, not a record, text or a list of pages")
    if isinstance(value, bytes):
        return value.decode()
    return (
        value if isinstance(value, str) else json.dumps(value, default=_plain, ensure_ascii=False)
    )


@lru_cache(maxsize=1)
def _event_loop() -> Any:
    """One for all calls, as a client that the function keeps is tied to it."""
    import asyncio

    return asyncio.new_event_loop()


def _plain(value: Any) -> Any:
    """What extractors return besides JSON's own types: pydantic, dataclasses, numpy, dates."""
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    for method in ("model_dump", "tolist", "isoformat", "__fspath__"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, Decimal):
        return int(value) if value == value.to_integral_value() else float(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterator):
        return list(value)
    raise TypeError(f"the function returned a {type(value).__name__}, which is not JSON")


def _failure(error: BaseException) -> dict[str, Any]:
    traceback.print_exc()
    is_used_up = isinstance(error, MemoryError) or getattr(error, "errno", None) in _USED_UP
    cause = type(error).__name__
    return {"cause": cause, "error": f"{cause}: {error}".rstrip(": "), "is_used_up": is_used_up}


if __name__ == "__main__":
    serve(*sys.argv[1:])
