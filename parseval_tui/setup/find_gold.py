"""The gold among a folder's files, how to read it, and the documents that it is about."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets import folders, load_dataset
from parseval_tui.datasets.entries import Entry
from parseval_tui.datasets.folders import stem
from parseval_tui.datasets.omnidocbench import is_annotated
from parseval_tui.errors import InputError, suggest
from parseval_tui.model import Dataset
from parseval_tui.setup import roles
from parseval_tui.setup.candidates import CandidatePath, common_folder, document_folders
from parseval_tui.setup.glimpse import Glimpse, glimpse
from parseval_tui.setup.id_keys import gold_id_key, has_own_ids
from parseval_tui.setup.record_keys import gold_record_key, has_parsers_columns
from parseval_tui.setup.vendor_formats import replies_in
from parseval_tui.setup.words import words
from parseval_tui.tasks.table import task_for, task_named, task_of
from parseval_tui.tasks.task import Content
from parseval_tui.wording import brief, some_of

_MOST_NOTES = 3


@dataclass(frozen=True, slots=True)
class GoldReader:
    """Its errors name options of `init`, where the loader's name keys of a file yet to be made."""

    count_pages: Callable[[Path], int]
    id_key: str | None = None
    task: str | None = None

    @property
    def wants_pages(self) -> bool:
        return self.task is not None and task_named(self.task).gold == "page"

    def narrowed(self, path: Path) -> Path:
        """Where pages are asked for and a folder has none itself, its one subfolder that has."""
        if not (self.wants_pages and path.is_dir()) or "page" in _kinds_in(path):
            return path
        below = [each for each in path.iterdir() if each.is_dir() and "page" in _kinds_in(each)]
        return _only(sorted(below), path) if below else path

    def read(self, path: Path, others: Iterable[Path] = ()) -> tuple[DatasetSettings, Dataset]:
        """`others` may be outputs, whose ids settle which of several keys is the id."""
        settings = DatasetSettings(path=path, task=self.task)
        kinds = _kinds_in(path) if path.is_dir() else set()
        is_pages = "page" in kinds and self.wants_pages
        if path.suffix.lower() not in folders.DOCUMENT_SUFFIXES and not is_pages:
            found = glimpse(path)
            replies = replies_in(found)
            if replies and replies.have_ids:
                settings = replace(settings, id_key=self.id_key, format=replies.format)
            else:
                id_key = self._id_key(path, found, others)
                key = gold_record_key(found, id_key)
                settings = replace(settings, id_key=id_key, record_key=key)
                if replies and not (key or replies.record_key or "gold" in found.keys):
                    settings = replace(settings, format=replies.format)
                elif not (key or self.task) and _has_only_outputs(path, found):
                    settings = replace(settings, task=task_for(None).name)
        if len(kinds) > 1 and self.task is None:
            remedy = "Say which is the gold with --task fields or --task markdown."
            raise InputError("the folder has both JSON and markdown", remedy, path)
        return settings, load_dataset(settings, self.count_pages)

    def _id_key(self, path: Path, found: Glimpse, others: Iterable[Path]) -> str | None:
        if self.id_key:
            if {self.id_key, self.id_key.partition(".")[0]}.isdisjoint(found.keys):
                cause = f'there is no "{self.id_key}"'
                raise InputError(cause, suggest(self.id_key, found.keys), path)
            return self.id_key
        id_key = gold_id_key(found, others)
        if id_key or has_own_ids(found) or not found.entries or is_annotated(found.entries):
            return id_key
        keys = some_of((brief(key, 40) for key in found.keys), 8)
        remedy = f'Give each item an "id", or pass --id-key with one of: {keys}.'
        raise InputError("cannot tell where the items' ids are", remedy, path)


def _kinds_in(folder: Path) -> set[Content]:
    names = folders.file_names(folder)
    names = folders.with_suffix(names, folders.GOLD_SUFFIXES) or names
    suffixes: dict[Content, tuple[str, ...]] = {
        "record": (".json",),
        "page": folders.MARKDOWN_SUFFIXES,
    }
    return {kind for kind in suffixes if folders.with_suffix(names, suffixes[kind])}


def find_gold(
    root: Path, found: Sequence[CandidatePath], reader: GoldReader, notes: list[str]
) -> Path | None:
    """The gold, or else the folder of the documents; None if nothing could be either."""
    documents = document_folders(root)
    found = [one for one in found if not one.is_outputs_only]
    found = [one for one in _without_items(found, documents) if not _holds_datasets(one.path)]
    ranks = {one.path: one.gold_rank for one in found if one.gold_rank is not None}
    best = [path for path, rank in ranks.items() if rank == min(ranks.values())]
    best = [path for path in best if path != root] or best  # Its own name may say anything.
    if best and ranks[best[0]] <= 3:
        pages = [path for path in best if path.is_dir() and "page" in _kinds_in(path)]
        return _only(pages if reader.wants_pages and pages else best, root)
    usable = [one.path for one in found if not (one.is_named_as_outputs or one.is_schema)]
    readable, errors = _tried(usable, replace(reader, count_pages=lambda _: 1))
    named = [path for path in readable if path in ranks]
    files = [path for path in readable if path.is_file()]
    enveloped = [path for path in files if "gold" in glimpse(path).keys]
    if named or enveloped:
        return _only(named or enveloped, root)
    # Beside documents, a folder of markdown is as likely a parser's output as gold.
    is_doubtful = documents and not reader.wants_pages
    choices = files or [path for path in readable if not is_doubtful or any(path.glob("*.json"))]
    choices = choices or [one.path for one in found if _stands_alone(one.path)]
    suspects = [path for path in errors if path in ranks] or ([] if choices else [*errors])
    notes += [f"Not read as gold: {errors[path]}" for path in suspects[:_MOST_NOTES]]
    if choices:
        return _only(choices, root)
    return common_folder(documents)


def _stands_alone(path: Path) -> bool:
    """It has outputs beside their gold, as `expected` and `actual`, or beside their documents."""
    try:
        found = glimpse(path)
    except InputError:
        return False
    key = "gold" if "gold" in found.keys else gold_record_key(found, None)
    has_gold = roles.says(roles.GOLD, words(key or ""))
    return path.is_file() and (has_gold or _has_only_outputs(path, found))


def _has_only_outputs(path: Path, found: Glimpse) -> bool:
    is_gold = "gold" in found.keys or roles.says(roles.GOLD, words(path.stem))
    return path.is_file() and not is_gold and has_parsers_columns(found)


def _without_items(
    found: Sequence[CandidatePath], documents: Mapping[Path, Sequence[str]]
) -> list[CandidatePath]:
    """One of a folder's `<id>.json` files would pass for a dataset with one item."""
    stems = {stem(name) for names in documents.values() for name in names}
    nameless = [one.path for one in found if one.could_be_an_item]
    in_folder = Counter(path.parent for path in nameless)
    in_gold = {one.path for one in found if one.gold_rank is not None}

    def is_item(path: Path) -> bool:
        has_document = stem(path.name) in stems
        if not has_document and in_folder[path.parent] == 1 and path not in in_gold:
            return False
        try:
            entries = glimpse(path).entries
        except InputError:
            return True
        return not _has_lines(entries) if has_document else len(entries) < 2

    items = set(filter(is_item, nameless))
    return [one for one in found if one.path not in items]


def _holds_datasets(path: Path) -> bool:
    """A folder whose files have many items each, as `labels/test.json` may, is not one itself."""
    try:
        names = folders.file_names(path) if path.is_dir() else []
        names = folders.with_suffix(names, (".json", *folders.MARKDOWN_SUFFIXES))
        if not names or folders.with_suffix(names, folders.MARKDOWN_SUFFIXES):
            return False
        return all(_has_lines(glimpse(path / name).entries) for name in names)
    except InputError:
        return False


def _has_lines(entries: Sequence[Entry]) -> bool:
    """Entries with no line were found inside one object, as an invoice's rows would be."""
    return len(entries) > 1 and entries[0].line is not None


def _tried(paths: Sequence[Path], reader: GoldReader) -> tuple[list[Path], dict[Path, InputError]]:
    """Those that hold gold, and why others cannot be read."""
    readable, errors = [], {}
    for path in paths:
        try:
            found = glimpse(path)
            replies = replies_in(found)
            is_outputs = "output" in found.keys or (replies and not replies.have_labels)
            if not is_outputs and task_of(reader.read(path)[1]).gold:
                readable.append(path)
        except InputError as error:
            errors[path] = error
    return readable, errors


def _only(paths: Sequence[Path], root: Path) -> Path:
    if len(paths) > 1:
        names = ", ".join(path.relative_to(root).as_posix() for path in paths[:6])
        remedy = "Pass --gold PATH. If none is, pass each as --outputs, the baseline first."
        raise InputError(f"cannot tell which is the gold: {names}", remedy, root)
    return paths[0]


def find_documents(root: Path, dataset: Dataset) -> Path | None:
    """The folder that has a document for the most items, of those that have none yet."""
    wanted = set()
    for item in dataset.items:
        if item.file is None:
            wanted |= {item.id, item.id.rpartition(":")[0]}
        elif not item.file.exists():
            wanted.add(item.file.name)
    counts = {
        folder: sum(name in wanted or stem(name) in wanted for name in names)
        for folder, names in (document_folders(root) if wanted else {}).items()
    }
    holders = [folder for folder, count in counts.items() if count]
    if sum(counts.values()) > len(dataset.items):  # copies: page images beside the PDFs, say
        return max(holders, key=lambda folder: counts[folder])
    return common_folder(holders)
