"""Reads pages in other processes, so that a document that hangs or crashes MuPDF fails alone."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from parseval_tui.errors import ParsevalError
from parseval_tui.pages import PageError
from parseval_tui.processes.workers import WorkerDied, WorkerPool, WorkerTimeout
from parseval_tui.runner.memory import release_free_memory

P = ParamSpec("P")
T = TypeVar("T")


class PageTimeout(PageError):
    pass


class PageWorkers:
    def __init__(self, max_bytes: int | None = None) -> None:
        """A process that has grown past `max_bytes` is replaced: MuPDF caches what it decodes."""
        self._pool = WorkerPool(max_bytes)

    def call(
        self, timeout_s: float, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Raises `PageError`."""
        try:
            return self._pool.call(timeout_s, _read, partial(function, *args, **kwargs))
        except WorkerTimeout as error:
            raise PageTimeout(error.cause) from None
        except WorkerDied as error:
            raise PageError(f"the page crashed its reader, which {error.cause}") from None

    def close(self) -> None:
        self._pool.close()


def _read(read: Callable[[], T]) -> T:
    try:
        return read()
    except ParsevalError:
        raise
    except Exception as error:
        raise PageError(f"the page cannot be read: {error!r}") from None
    finally:
        release_free_memory()
