"""The built-in parsers, which need no key and no network."""

import contextlib
import io
import os
from importlib import metadata
from pathlib import Path
from typing import Literal, TypeAlias

from parseval_tui.pages import PageError

ParserName: TypeAlias = Literal["pymupdf", "pymupdf4llm"]


def parse(name: ParserName, path: Path, page: int | None) -> str:
    """One page, or with None the whole document. Neither parser reads scans."""
    if name == "pymupdf4llm":
        return _markdown(path, page)
    from parseval_tui.pages.text import page_count, page_text

    pages = range(1, page_count(path) + 1) if page is None else (page,)
    return "\n".join(page_text(path, number) for number in pages)


def parser_version(name: ParserName) -> str:
    return metadata.version(name)


def _markdown(path: Path, page: int | None) -> str:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import pymupdf

    from parseval_tui.pages.document import open_document, page_index

    # The parser rewrites the document that it is given, and prints as it goes.
    with (
        open_document(path, private=True) as document,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        pages = None if page is None else [page_index(document, path, page)]
        # Importing it also changes how pymupdf measures words, for the whole process.
        uncorrected = pymupdf.TOOLS.unset_quad_corrections()
        import pymupdf4llm

        pymupdf.TOOLS.unset_quad_corrections(True)
        try:
            # With OCR on, the output would depend on what the machine has installed.
            return str(pymupdf4llm.to_markdown(document, pages=pages, use_ocr=False))
        except Exception as error:
            raise PageError(f"pymupdf4llm failed ({error!r})", file=path) from None
        finally:
            pymupdf.TOOLS.unset_quad_corrections(uncorrected)
