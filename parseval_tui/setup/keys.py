"""Under which keys another tool keeps its ids and its records."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.datasets import folders
from parseval_tui.datasets.checked_json import UnreadableError
from parseval_tui.datasets.entries import Entry, folded, id_of
from parseval_tui.datasets.formats import column_names, read_entries
from parseval_tui.datasets.gold_lines import ITEM_KEYS
from parseval_tui.datasets.tables import TABLE_SUFFIXES, Names
from parseval_tui.datasets.unwrap import unwrap_record
from parseval_tui.errors import InputError
from parseval_tui.jsonio import Json
from parseval_tui.setup.words import vocabulary, words

_SAMPLE = 200
_ID_NAMES = (
    "id docid documentid itemid fileid custom_id uid key doc document filename file image name path"
)
_GOLD_KEYS = vocabulary("groundtruth gt label labels expected expectedoutput truth annotation")
_WRAPPERS = vocabulary("data record fields answer result target")
_TEXT_KEYS = ("markdown", "md", "text", "content", "prediction", "result", "response")


@dataclass(frozen=True, slots=True)
class Sample:
    """The entries at a path, read before it is known what they are."""

    entries: Sequence[Entry]
    is_folder: bool

    @property
    def lines(self) -> list[dict[str, Json]]:
        return [entry.data for entry in self.entries[:_SAMPLE] if isinstance(entry.data, dict)]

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
        return Sample([folders.read_file(path, name) for name in names[:_SAMPLE]], True)
    if path.suffix.lower() not in TABLE_SUFFIXES:
        return Sample(read_entries(path, Names("id")), False)
    anchor = min(column_names(path), key=_id_rank, default="id")
    return Sample(read_entries(path, Names("id" if folded(anchor) == "id" else anchor)), False)


def _id_rank(key: str) -> int:
    names = _ID_NAMES.replace("_", "").split()
    parts = words(key)
    if "".join(parts) in names[:7]:
        return names.index("".join(parts))
    if parts[-1:] == ["id"]:
        return 7
    return 8 + names.index("".join(parts)) if "".join(parts) in names else 100


def gold_id_key(found: Sample) -> str | None:
    """The most id-like key whose values are unique. None where the default does."""
    if found.is_folder or "id" in found.keys or any(entry.name for entry in found.entries[:1]):
        return None
    for key in sorted(found.keys, key=_id_rank):
        ids = found.ids(key)
        if _id_rank(key) < 100 and ids and len(set(ids)) == len(ids):
            return key
    return None


def shared_id_key(found: Sample, ids: Collection[str]) -> tuple[str | None, int]:
    """The key whose values are most often the dataset's ids, and how many of them are."""
    keys = [None] if found.is_folder else [None, *sorted(found.keys, key=_id_rank)]
    shared = {key: sum(id in ids for id in set(found.ids(key))) for key in keys}
    best = None if shared[None] else max(shared, key=lambda key: shared[key])
    return best, shared[best]


def gold_record_key(found: Sample, id_key: str | None) -> str | None:
    lines = found.lines
    others = [key for key in found.keys if key not in {id_key or "id", *ITEM_KEYS}]
    if "gold" in map(folded, others):
        return None
    for key in others:
        name = "".join(words(key))
        holds_records = all(_record(line.get(key)) is not None for line in lines)
        if holds_records and (name in _GOLD_KEYS or (name in _WRAPPERS and len(others) == 1)):
            return key
        is_page = name in ("markdown", "md") or (name in _GOLD_KEYS and len(others) == 1)
        if is_page and all(isinstance(line.get(key), str | None) for line in lines):
            return key
    return None


def output_record_key(found: Sample, fields: Collection[str]) -> tuple[str | None, bool]:
    """Where the gold's fields stand in an output, and whether they stand anywhere."""
    known = {folded(name) for name in fields}

    def shared(record: dict[str, Json] | None) -> int:
        return sum(folded(key.partition(".")[0]) in known for key in record or ())

    counts: Counter[str | None] = Counter()
    for entry in found.entries[:_SAMPLE]:
        line = _record(entry.data) or {}
        counts[None] += shared(line)
        for key, value in line.items():
            counts[None if folded(key) == "output" else key] += shared(_record(value))
            for inner, nested in value.items() if isinstance(value, dict) else ():
                counts[f"{key}.{inner}"] += shared(_record(nested))
    best, count = counts.most_common(1)[0] if counts else (None, 0)
    return (best, True) if count else (None, "output" in found.keys)


def output_text_key(found: Sample) -> tuple[str | None, bool]:
    """Where a page's markdown stands in an output, and whether it stands anywhere."""
    has_pages = any(isinstance(entry.data, str) and not entry.flaw for entry in found.entries)
    if has_pages or "output" in map(folded, found.keys):
        return None, True
    for key in found.keys:
        if folded(key) in _TEXT_KEYS and any(
            isinstance(line.get(key), str) for line in found.lines
        ):
            return key, True
    return None, False


def _record(value: Json) -> dict[str, Json] | None:
    if not (isinstance(value, dict) or (isinstance(value, str) and "{" in value)):
        return None
    try:
        return unwrap_record(value)
    except UnreadableError:
        return None
