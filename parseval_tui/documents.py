"""Facts about documents, cached by content so that pymupdf is imported only for a new one."""

import hashlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

from parseval_tui import __version__
from parseval_tui.jsonio import Json, canonical, digest, loads
from parseval_tui.model import Box, Item
from parseval_tui.stamps import Stamp, stamp
from parseval_tui.store.cache import Cache
from parseval_tui.tasks import REVISION
from parseval_tui.tasks.text_layer import Phrase, TextLayer, joined

T = TypeVar("T")

_WRITE_EVERY = 200


class Documents:
    """Every method except the digests raises `PageError` on a document that cannot be read."""

    def __init__(self, store_folder: Path) -> None:
        self.cache = Cache(store_folder)
        self._digests: dict[Path, tuple[Stamp, str]] = {}
        self._unwritten: dict[str, bytes] = {}
        self._last_layer: tuple[str, tuple[TextLayer, bool]] = "", ((), False)
        self._lock = threading.Lock()

    def digest(self, path: Path | None) -> str:
        """A hash of the file's bytes; empty where there is no readable file."""
        if path is None or (now := stamp(path)) is None:
            return ""
        known = self._digests.get(path)
        if known is None or known[0] != now:
            try:
                with path.open("rb") as file:
                    known = now, hashlib.file_digest(file, "sha256").hexdigest()[:32]
            except OSError:
                return ""
            self._digests[path] = known
        return known[1]

    def page_digest(self, item: Item) -> str:
        """The hash that ties a verdict to the item's page; empty where there is no document."""
        content = self.digest(item.file)
        return digest(content, item.page) if content else ""

    def page_count(self, path: Path) -> int:
        def read() -> int:
            from parseval_tui.pages.text import page_count

            return page_count(path)

        return self._fact(read, path, "page_count")

    def text(self, path: Path, page: int | None) -> str:
        """The text layer of one page; with no page, of them all."""

        def read() -> str:
            from parseval_tui.pages.text import page_text

            pages = range(1, self.page_count(path) + 1) if page is None else [page]
            return "\n".join(page_text(path, number) for number in pages)

        return self._fact(read, path, "text", page)

    def known_text(self, path: Path, page: int | None) -> str:
        """As `text`, but empty where the document would have to be opened."""
        known = self._known(self._key(path, "text", page))
        return "" if known is None else cast(str, loads(known))

    def layer(self, path: Path, page: int | None) -> tuple[TextLayer, bool]:
        """The phrases of one page, or of them all, and whether they hold its content."""
        if page is None:
            return joined([self.layer(path, n) for n in range(1, self.page_count(path) + 1)])

        def read() -> tuple[TextLayer, bool]:
            from parseval_tui.pages.layer import text_layer

            return text_layer(path, page)

        # Each check asks for the page that is being scored.
        key, (last, layer) = self._key(path, "layer", REVISION, page), self._last_layer
        if key != last:
            phrases, is_whole = self._fact(read, path, "layer", REVISION, page)
            layer = list(map(Phrase._make, phrases)), is_whole
            self._last_layer = key, layer
        return layer

    def text_in_box(self, path: Path, page: int, box: Box) -> str:
        def read() -> str:
            from parseval_tui.pages.text import text_in_box

            return text_in_box(path, page, box)

        return self._fact(read, path, "text_in_box", page, box)

    def features(self, path: Path, page: int) -> dict[str, Json]:
        def read() -> dict[str, Json]:
            from parseval_tui.pages.features import page_features

            return page_features(path, page)

        return self._fact(read, path, "features", page)

    def has_little_ink(self, path: Path, page: int) -> bool:
        def read() -> bool:
            from parseval_tui.pages.features import has_little_ink

            return has_little_ink(path, page)

        return self._fact(read, path, "has_little_ink", page)

    def flush(self) -> None:
        """Write the facts learnt since the last write. Unwritten ones are only learnt again."""
        with self._lock:
            unwritten, self._unwritten = self._unwritten, {}
        self.cache.put(unwritten)

    def _key(self, path: Path, *question: object) -> str:
        return digest(__version__, self.digest(path), path.suffix.lower(), question)

    def _known(self, key: str) -> bytes | None:
        return self._unwritten.get(key) or self.cache.get([key]).get(key)

    def _fact(self, read: Callable[[], T], path: Path, *question: object) -> T:
        content, key = self.digest(path), self._key(path, *question)
        known = self._known(key)
        if content and known is not None:
            return cast(T, loads(known))
        fact = canonical(read())
        # Had the file been replaced meanwhile, the fact would be filed under the wrong content.
        if content and self.digest(path) == content:
            with self._lock:
                self._unwritten[key] = fact
        if len(self._unwritten) >= _WRITE_EVERY:
            self.flush()
        return cast(T, loads(fact))
