"""Draws and reads pages in another process: MuPDF holds the GIL, and can hang or crash."""

import os
from typing import overload

from parseval_tui.pages import PageError
from parseval_tui.processes.workers import Worker, WorkerDied
from parseval_tui.tui.preview.frames import Draw, Export, Frame, LayOut, PageText, Recognise


class Drawer(Worker):
    def __init__(self, patience_s: float = 60) -> None:
        super().__init__("parseval_tui.tui.preview.viewer")
        self._patience_s = patience_s

    @overload
    def ask(self, job: Draw) -> Frame | PageError: ...
    @overload
    def ask(self, job: Export) -> bytes | PageError: ...
    @overload
    def ask(self, job: Recognise) -> int | PageError: ...
    @overload
    def ask(self, job: LayOut) -> PageText | PageError: ...
    def ask(self, job: Draw | Export | Recognise | LayOut) -> object:
        """Blocks until the answer comes."""
        try:
            return self.call(self._patience_s, _answer, job)
        except PageError as error:
            return error
        except (WorkerDied, OSError):
            return PageError("Reading this page crashed or took too long")


def _answer(job: Draw | Export | Recognise | LayOut) -> object:
    # These load pymupdf, which the console itself does without.
    from parseval_tui.pages.ocr import ocr_words
    from parseval_tui.tui.preview.viewer import draw, export, page_text

    try:
        if isinstance(job, Recognise):
            if hasattr(os, "nice"):
                os.nice(10)  # OCR has a process of its own, and must not slow the keys.
            return ocr_words(job.file, job.page, job.ocr_cache).page
        if isinstance(job, LayOut):
            return page_text(job)
        return draw(job) if isinstance(job, Draw) else export(job)
    except PageError:
        raise
    except Exception as error:  # No page is worth the review that is going on around it.
        raise PageError(f"The page cannot be shown ({error!r})") from None
