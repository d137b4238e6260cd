"""Which file is an item's document, and the items of a folder that has only documents."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from parseval_tui.datasets.entries import composed
from parseval_tui.datasets.folders import DOCUMENT_SUFFIXES, file_names, stem, with_suffix
from parseval_tui.errors import ParsevalError
from parseval_tui.model import Item

# A command may be able to parse what the preview cannot show.
_OTHER_SUFFIXES = (".docx", ".doc", ".pptx", ".xlsx", ".html", ".htm", ".xml", ".csv", ".txt")


class DocumentFinder:
    """Looks ids up in a listing of the folder, so that no id is ever made into a path."""

    def __init__(self, gold_folder: Path, files: Path | None) -> None:
        self._gold_folder = gold_folder
        self._files = files
        self._named: dict[str, Path] = {}

    def named(self, file: str) -> Path:
        """The document that a line's `file` names, relative to the gold or else to `files`."""
        path = self._named.get(file)
        if path is None:
            name = file.strip().replace("\\", "/")
            path = self._gold_folder / name
            if self._files and (found := self._index.get(composed(name))) and not path.exists():
                path = self._files / found
            self._named[file] = path
        return path

    def by_id(self, id: str) -> tuple[Path | None, int | None]:
        """The document named for an id, and the page where the id is `<stem>:<page>`."""
        index, folder = self._index, self._files or self._gold_folder
        if not index:
            return None, None
        if name := index.get(id):
            return folder / name, None
        document, _, page = id.rpartition(":")
        if (name := index.get(document)) and page.isdecimal() and len(page) < 9 and int(page):
            return folder / name, int(page)
        return None, None

    @cached_property
    def _index(self) -> dict[str, str]:
        folder = self._files or self._gold_folder
        # Scores need no document, and a fresh checkout often has none.
        if not folder.is_dir() or not os.access(folder, os.R_OK):
            return {}
        names = file_names(folder, deep=self._files is not None)
        suffixes = (*DOCUMENT_SUFFIXES, *(_OTHER_SUFFIXES if self._files else ()))
        rank = {suffix[1:]: position for position, suffix in enumerate(suffixes)}
        index: dict[str, str] = {}
        for name in sorted(
            with_suffix(names, suffixes),
            key=lambda name: (name.count("/"), rank[name.rpartition(".")[2].lower()]),
        ):
            whole = composed(name)
            for key in (whole, whole.rpartition(".")[0], whole.rpartition("/")[2], stem(name)):
                # Of two files in different folders with one name, neither may pass for the other.
                taken = index.setdefault(key, name)
                if "/" in taken and taken.rpartition("/")[0] != name.rpartition("/")[0]:
                    index[key] = ""
        return index


def _ids(names: Sequence[str]) -> dict[str, str]:
    """Each file's stem. Files that share one keep their whole relative name instead."""
    stems = Counter(map(stem, names))
    return {
        name: composed(os.fsencode(name).decode(errors="replace"))
        if stems[stem(name)] > 1
        else stem(name)
        for name in names
    }


def document_items(folder: Path, names: Sequence[str]) -> list[Item]:
    """An item for each document, however many pages it has."""
    return [Item(id, file=folder / name, source=folder / name) for name, id in _ids(names).items()]


def page_items(
    folder: Path, names: Sequence[str], count_pages: Callable[[Path], int]
) -> list[Item]:
    items = []
    for name, document in _ids(names).items():
        path = folder / name
        try:
            pages = count_pages(path) if name.lower().endswith((".pdf", ".tif", ".tiff")) else 1
        except ParsevalError:
            pages = 1  # it must fail where that shows, not drop out of the denominator
        items += [
            Item(f"{document}:{page}", file=path, page=page, source=path)
            for page in range(1, max(pages, 1) + 1)
        ]
    return items
