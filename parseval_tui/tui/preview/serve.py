"""The drawing process: it answers jobs from its input until that closes."""

import os
import pickle

from parseval_tui.pages import PageError
from parseval_tui.pages.ocr import ocr_words
from parseval_tui.tui.preview.frames import Draw, Export, Recognise
from parseval_tui.tui.preview.viewer import draw, export


def answer(job: Draw | Export | Recognise) -> object:
    try:
        if isinstance(job, Recognise):
            if hasattr(os, "nice"):
                os.nice(10)  # OCR has a process of its own, and must not slow the keys.
            return ocr_words(job.file, job.page, job.ocr_cache).page
        return draw(job) if isinstance(job, Draw) else export(job)
    except PageError as error:
        return error
    except Exception as error:  # No page is worth the review that is going on around it.
        return PageError(f"The page cannot be shown ({error!r})")


def main() -> None:
    # Whatever a library prints must not get in among the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    jobs = os.fdopen(0, "rb")
    while jobs.peek(1):
        answers.write(pickle.dumps(answer(pickle.load(jobs))))
        answers.flush()


if __name__ == "__main__":
    main()
