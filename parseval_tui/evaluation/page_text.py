"""The text in which a wrong value is looked for: a PDF's own, or what OCR has read of a scan."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, groupby
from operator import attrgetter

from parseval_tui.documents import Documents
from parseval_tui.errors import InputError, ParsevalError
from parseval_tui.evaluation.workspace import Workspace
from parseval_tui.jsonio import digest
from parseval_tui.model import Item


def page_text(documents: Documents, item: Item, *, opens: bool = True) -> str:
    """Empty for a scan that `read_scans` has not read: that takes far longer than all the rest.

    Unless it `opens` documents, it is also empty for a PDF that nothing has read yet.
    """
    if item.file is None or not documents.digest(item.file):
        return ""
    if item.file.suffix.lower() == ".pdf":
        with suppress(ParsevalError):
            read = documents.text if opens else documents.known_text
            if (text := read(item.file, item.page)).strip():
                return text
    return documents.cache.value(_key(documents, item)).decode()


def read_scans(workspace: Workspace, items: Sequence[Item]) -> None:
    """A document that cannot be read is passed over, as its cells just keep their cause."""
    from parseval_tui.pages.ocr import ocr_available, ocr_words

    if not ocr_available():
        raise InputError("--ocr needs Tesseract", "Install it, or leave the option out.")
    documents, folder = workspace.documents, workspace.store.folder / "ocr"
    for item in items:
        if item.file is not None and not page_text(documents, item):
            with suppress(ParsevalError):
                pages = [item.page] if item.page else range(1, documents.page_count(item.file) + 1)
                read = (ocr_words(item.file, page, folder) for page in pages)
                lines = (groupby(each.words, attrgetter("line")) for each in read)
                text = "\n".join(" ".join(w.text for w in words) for _, words in chain(*lines))
                documents.cache.put({_key(documents, item): text.encode()})


def _key(documents: Documents, item: Item) -> str:
    return digest("ocr", documents.page_digest(item))
