"""Pages as olmOCR-bench names them: by a PDF's relative path and a page number."""

from collections import defaultdict
from collections.abc import Iterable

from parseval_tui.datasets.entries import composed
from parseval_tui.errors import InputError, suggest
from parseval_tui.model import Item


class PageNames:
    """A name is the end of a document's path. With no document at hand, an id like `a:3` tells."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._pages: defaultdict[tuple[str, ...], dict[int, list[Item]]] = defaultdict(dict)
        for item in items:
            path, page = place_of(item)
            self._pages[path].setdefault(page, []).append(item)
        self._by_stem: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
        for path in self._pages:
            self._by_stem[_stem(path[-1])].append(path)

    def item(self, pdf: str, page: int) -> Item:
        """Raises `InputError` unless it is exactly one item."""
        paths = self._paths(pdf)
        if not paths:
            known = ["/".join(path[-1 - pdf.count("/") :]) for path in list(self._pages)[:2000]]
            raise InputError(f'the dataset has no document "{pdf}"', suggest(pdf[:200], known))
        items = [item for path in paths for item in self._pages[path].get(page, ())]
        # A whole document stands for its first page only where that is no item itself.
        items = [item for item in items if item.page] or items
        if not items:
            remedy = "Pages count from 1. Correct the number, or add the page."
            raise InputError(f'the dataset has no page {page} of "{pdf}"', remedy)
        if len(items) > 1 or len(paths) > 1:
            remedy = 'Give more of its path, or name the page by "item".'
            raise InputError(f'"{pdf}" could be several documents of the dataset', remedy)
        return items[0]

    def name(self, item: Item) -> tuple[str, int] | None:
        """The shortest that finds this item again, if it has a document."""
        if item.file is None:
            return None
        path, page = place_of(item)
        for length in range(1, len(path)):
            name = "/".join(path[-length:])
            if self._paths(name) == [path] and len(self._pages[path][page]) == 1:
                return name, page
        return None

    def _paths(self, pdf: str) -> list[tuple[str, ...]]:
        *folders, name = _parts(pdf) or ("",)
        found = [
            path
            for path in self._by_stem.get(_stem(name), ())
            if len(path) == 1 or list(path[-1 - len(folders) : -1]) == folders
        ]
        found = [path for path in found if path[-1] == name] or found
        # `a.pdf` is the one at the top, where a subfolder has another.
        least = min(map(len, found), default=0)
        return [path for path in found if len(path) == least]


def place_of(item: Item) -> tuple[tuple[str, ...], int]:
    """The parts of its document's path, and its page."""
    if item.file:
        return _parts(item.file.as_posix()), item.page or 1
    name, _, page = item.id.rpartition(":")
    if name and page.isdecimal() and len(page) < 9:
        return _parts(name) or (name,), int(page)
    return _parts(item.id) or (item.id,), item.page or 1


def _parts(path: str) -> tuple[str, ...]:
    parts = composed(path.strip()).replace("\\", "/").split("/")
    return tuple(part for part in parts if part not in ("", "."))


def _stem(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return stem if suffix.lower() in ("pdf", "png", "jpg", "jpeg", "tif", "tiff", "webp") else name
