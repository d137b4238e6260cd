"""The entries at a path, read before it is known what they are or where their ids stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.datasets import folders
from parseval_tui.datasets.entries import Entry, folded, id_of
from parseval_tui.datasets.folders import DOCUMENT_SUFFIXES
from parseval_tui.datasets.formats import column_names, is_table, read_entries
from parseval_tui.datasets.tables import Names
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.setup.words import vocabulary, words

_PLAIN = ("id", "docid", "documentid", "itemid", "fileid", "customid", "uid")
_OF_AN_ITEM = vocabulary("sample example case row record test task page image img pdf scan")
_VAGUE = ("key", "doc", "document", "filename", "file", "image", "uuid", "index", "name", "path")
_OF_A_FILE = vocabulary("file filename filepath path image img pdf doc document source scan name")

NO_ID = 100
_SIZE = 200


def id_rank(key: str, values: Sequence[Json] = ()) -> int:
    """The likeliest is the lowest. A document's name goes before `invoice_id`, which is a field."""
    parts = words(key)
    name = "".join(parts)
    if name in _PLAIN:
        return _PLAIN.index(name)
    if name.endswith("id") and name.removesuffix("id") in _OF_AN_ITEM:
        return 10
    if names_documents(key, values):
        return 11
    if parts[-1:] == ["id"]:
        return 12
    return 13 + _VAGUE.index(name) if name in _VAGUE else NO_ID


def names_documents(key: str, values: Sequence[Json]) -> bool:
    """Whether the key holds documents' file names, as `image_file` with `a.png` does."""
    are_files = all(str(value).strip().lower().endswith(DOCUMENT_SUFFIXES) for value in values)
    return bool(values) and are_files and not _OF_A_FILE.isdisjoint(words(key))


@dataclass(frozen=True, slots=True)
class Glimpse:
    entries: Sequence[Entry]
    is_folder: bool

    @property
    def first(self) -> Sequence[Entry]:
        """Enough of them to guess from."""
        return self.entries[:_SIZE]

    @property
    def lines(self) -> list[dict[str, Json]]:
        return [entry.data for entry in self.first if isinstance(entry.data, dict)]

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for line in self.lines for key in line))

    def ids(self, key: str | None) -> list[str]:
        """Empty unless every entry has an id under this key."""
        try:
            return [id_of(entry, key or "id") for entry in self.entries]
        except InputError:
            return []


def glimpse(path: Path) -> Glimpse:
    if path.is_dir():
        names = folders.output_names(path)
        names = folders.with_suffix(names, folders.GOLD_SUFFIXES) or names
        return Glimpse([folders.read_file(path, name) for name in names[:_SIZE]], True)
    if not is_table(path):
        return Glimpse(read_entries(path, Names("id")), False)
    anchor = min(column_names(path), key=id_rank, default="id")
    return Glimpse(read_entries(path, Names("id" if folded(anchor) == "id" else anchor)), False)
