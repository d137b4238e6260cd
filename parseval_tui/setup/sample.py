"""The entries at a path, read before it is known what they are or where their ids stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.datasets import folders
from parseval_tui.datasets.entries import Entry, folded, id_of
from parseval_tui.datasets.formats import column_names, is_table, read_entries
from parseval_tui.datasets.tables import Names
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.setup.id_names import id_rank

_SIZE = 200


@dataclass(frozen=True, slots=True)
class Sample:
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


def sample(path: Path) -> Sample:
    if path.is_dir():
        names = folders.output_names(path)
        names = folders.with_suffix(names, folders.GOLD_SUFFIXES) or names
        return Sample([folders.read_file(path, name) for name in names[:_SIZE]], True)
    if not is_table(path):
        return Sample(read_entries(path, Names("id")), False)
    anchor = min(column_names(path), key=id_rank, default="id")
    return Sample(read_entries(path, Names("id" if folded(anchor) == "id" else anchor)), False)
