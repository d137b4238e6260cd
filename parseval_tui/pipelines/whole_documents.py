"""Parsers that convert a whole document at once, where the items are its pages."""

import ast
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from parseval_tui.config.pipelines import CommandPipeline, PythonPipeline
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.page_lists import joined_pages
from parseval_tui.datasets.unwrap import unwrap_record
from parseval_tui.documents import Documents
from parseval_tui.model import Dataset, Item, Output
from parseval_tui.pages import PageError
from parseval_tui.pages.splitting import marked_page_count, split_pages
from parseval_tui.pipelines.project_files import first_bytes
from parseval_tui.pipelines.recipes import Maker
from parseval_tui.tasks.table import task_of


def is_page(item: Item, dataset: Dataset) -> bool:
    return item.page is not None and item.file is not None and not task_of(dataset).has_records


def converts_whole(maker: Maker | None, folder: Path) -> bool:
    """Of a function this is a guess from its source, which a run corrects once it has loaded it."""
    if isinstance(maker, CommandPipeline):
        line = " ".join(maker.command)
        return "{file}" in line and "{page}" not in line and "{id}" not in line
    if not isinstance(maker, PythonPipeline):
        return False
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.parse(first_bytes(folder / maker.file, 1 << 20)).body:
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                names = (each.arg for each in (*node.args.args, *node.args.kwonlyargs))
                if node.name == maker.function and "page" in names:
                    return False
    return True


class SplitDocument:
    """One output for a whole document, from which each of its pages takes its own."""

    def __init__(self, whole: Output, file: Path | None, documents: Documents) -> None:
        self._whole = whole
        self._pages: list[str] = []
        self.flaw: str | None = None
        """Why it cannot be split."""
        if whole.error is None:
            try:
                listed = joined_pages(whole.value)
                self._pages = _pages_of(whole.value if listed is None else listed, file, documents)
            except PageError as error:
                self.flaw = f"cannot be split into pages: {error.cause}. {error.remedy}".strip()

    @property
    def is_one_page(self) -> bool:
        """Or nearly: a running head is as like another page's as its own."""
        sizes = [len(page.strip()) for page in self._pages]
        return max(sizes, default=0) >= 0.9 * sum(sizes)

    def output(self, item: Item) -> Output:
        """With an equal share of the call's time and cost."""
        assert item.page is not None
        whole, count = self._whole, len(self._pages) or 1
        output = replace(
            whole,
            id=item.id,
            latency_s=whole.latency_s and whole.latency_s / count,
            cost_usd=whole.cost_usd and whole.cost_usd / count,
        )
        if whole.error is not None:
            return output
        if item.page > len(self._pages):
            error = self.flaw or f"the document has no page {item.page}"
            return replace(output, value=None, error=error, abstained=False)
        return replace(output, value=self._pages[item.page - 1])


def with_documents(dataset: Dataset) -> Dataset:
    """With an item for each document whose pages are items, so that a file can be named for it."""
    ids = {item.id for item in dataset.items}
    added = (
        replace(pages[0], id=id, page=None)
        for id, pages in pages_by_document(dataset).items()
        if id not in ids
    )
    return replace(dataset, items=(*dataset.items, *added))


def split_frozen(
    outputs: Mapping[str, Output], dataset: Dataset, documents: Documents
) -> dict[str, Output]:
    """Of outputs read for `with_documents(dataset)`. A page's own output comes first."""
    ids = {item.id for item in dataset.items}
    found = {id: output for id, output in outputs.items() if id in ids}
    for id, pages in pages_by_document(dataset).items():
        if id in ids or id not in outputs:
            continue
        lacking = [item for item in pages if item.id not in found]
        if not lacking:
            # scan-1.md is page 1 of scan.pdf, where scan-1.pdf has files for its own pages.
            as_page = re.sub(r"[_-](\d+)$", r":\1", id)
            if as_page in ids:
                found.setdefault(as_page, replace(outputs[id], id=as_page))
            continue
        split = SplitDocument(outputs[id], pages[0].file, documents)
        for item in lacking:
            # Where one page is all that is scored, the file may hold just that page.
            is_own = len(pages) == 1 and split.is_one_page
            found[item.id] = replace(outputs[id], id=item.id) if is_own else split.output(item)
    return found


def pages_by_document(dataset: Dataset) -> dict[str, list[Item]]:
    """The pages of each document, by the name that a file with all of them would have."""
    found: dict[str, list[Item]] = {}
    if task_of(dataset).has_records or dataset.annotated:
        return found
    for item in dataset.items:
        stem, _, number = item.id.rpartition(":")
        if stem and number == str(item.page):
            found.setdefault(stem, []).append(item)
        elif item.page and item.file:
            found.setdefault(item.file.stem, []).append(item)
    return {id: pages for id, pages in found.items() if len({item.file for item in pages}) == 1}


def _is_record(text: str) -> bool:
    """An extractor's, on documents that have no gold yet. Cut up, it could not be read."""
    with suppress(UnreadableError):
        return text.lstrip().startswith(("{", "```json")) and bool(unwrap_record(text))
    return False


def _pages_of(text: str, file: Path | None, documents: Documents) -> list[str]:
    if file is None or not documents.digest(file):
        count = marked_page_count(text)
        if count == 1:
            raise PageError("it has no page breaks, and the document is missing")
        return split_pages(text, count, lambda: [None] * count)
    numbers = range(1, documents.page_count(file) + 1)
    if _is_record(text):
        return [text] * len(numbers)

    def layer(page: int) -> str | None:
        own = documents.text(file, page)
        return own if own.strip() or documents.features(file, page)["is_empty"] else None

    return split_pages(text, len(numbers), lambda: [layer(page) for page in numbers])
