"""Reads pages in other processes, so that a document that hangs or crashes MuPDF fails alone."""

import time
from base64 import b64encode
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ParamSpec, TypeVar

from parseval_tui.errors import ParsevalError
from parseval_tui.llm.catalogue import RequestLimits
from parseval_tui.machine import release_free_memory
from parseval_tui.pages import PageError
from parseval_tui.pages.parsers import ParserName, parse
from parseval_tui.processes.workers import WorkerDied, WorkerPool, WorkerTimeout
from parseval_tui.store.results import Result

P = ParamSpec("P")
T = TypeVar("T")


_LARGEST_IMAGE = 3_750_000
_SMALLEST_SHARE = 150_000
"""Bytes. Squeezing a page below this to fit more of them would lose its small print."""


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


def run_builtin(
    workers: PageWorkers, name: ParserName, file: Path, page: int | None, timeout_s: float
) -> Result:
    try:
        return workers.call(timeout_s, _timed_parse, name, file, page)
    except PageError as error:
        cause = "timeout" if isinstance(error, PageTimeout) else "document"
        return Result(error=error.cause, cause=cause)


def page_images(file: Path, page: int | None, dpi: int, limits: RequestLimits) -> tuple[str, ...]:
    """Data URLs of one page or of all. Past the provider's limits it fails: none is left out."""
    from parseval_tui.pages.render import page_image
    from parseval_tui.pages.text import page_count

    pages = range(1, page_count(file) + 1) if page is None else range(page, page + 1)
    remedy = "Give each item a `page`, or split the document."
    if len(pages) > limits.images:
        cause = f"its {len(pages)} pages are more than the {limits.images} that the provider takes"
        raise PageError(cause, remedy)
    share = min(max(limits.bytes * 3 // 4 // len(pages) - 100, _SMALLEST_SHARE), _LARGEST_IMAGE)
    side = 2000 if len(pages) > 20 else 8000  # Anthropic's limits, the tightest
    urls, size = [], 0
    for number in pages:
        image = page_image(file, number, dpi, side, share)
        urls.append(f"data:{image.media_type};base64,{b64encode(image.data).decode()}")
        size += len(urls[-1])
        if size > limits.bytes:
            cause = (
                f"its pages are more than the {limits.bytes // 10**6} MB that the provider takes"
            )
            raise PageError(cause, remedy)
    return tuple(urls)


def _timed_parse(name: ParserName, file: Path, page: int | None) -> Result:
    began = time.monotonic()
    text = parse(name, file, page)
    return Result(text, cost_usd=0.0, latency_s=time.monotonic() - began)


def _read(read: Callable[[], T]) -> T:
    try:
        return read()
    except ParsevalError:
        raise
    except Exception as error:
        raise PageError(f"the page cannot be read: {error!r}") from None
    finally:
        release_free_memory()
