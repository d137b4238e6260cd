"""The gold among a folder's files, and the documents that it is about."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from parseval_tui.datasets import folders
from parseval_tui.datasets.entries import Entry
from parseval_tui.datasets.folders import stem
from parseval_tui.errors import InputError
from parseval_tui.model import Dataset
from parseval_tui.setup.candidates import Candidate, document_folders
from parseval_tui.setup.read_gold import GoldReader
from parseval_tui.setup.sample import sample
from parseval_tui.tasks.table import task_of

_MOST_NOTES = 3


def find_gold(
    root: Path, found: Sequence[Candidate], reader: GoldReader, notes: list[str]
) -> Path | None:
    """The gold, or else the folder of the documents; None if nothing could be either."""
    documents = document_folders(root)
    found = [one for one in _without_items(found, documents) if not _holds_datasets(one.path)]
    ranks = {one.path: one.gold_rank for one in found if one.gold_rank is not None}
    best = [path for path, rank in ranks.items() if rank == min(ranks.values())]
    if best and ranks[best[0]] <= 3:
        return _only(best, root)
    usable = [one.path for one in found if not (one.is_named_as_outputs or one.is_schema)]
    readable, errors = _tried(usable, replace(reader, count_pages=lambda _: 1))
    named = [path for path in readable if path in ranks]
    files = [path for path in readable if path.is_file()]
    enveloped = [path for path in files if "gold" in sample(path).keys]
    if named or enveloped:
        return _only(named or enveloped, root)
    # Beside documents, a folder of markdown is as likely a parser's output as gold.
    choices = files or [path for path in readable if not documents or any(path.glob("*.json"))]
    suspects = [path for path in errors if path in ranks] or ([] if choices else [*errors])
    notes += [f"Not read as gold: {errors[path]}" for path in suspects[:_MOST_NOTES]]
    if choices:
        return _only(choices, root)
    return Path(os.path.commonpath(list(documents))) if documents else None


def _without_items(
    found: Sequence[Candidate], documents: Mapping[Path, Sequence[str]]
) -> list[Candidate]:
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
            entries = sample(path).entries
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
        return all(_has_lines(sample(path / name).entries) for name in names)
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
            if "output" not in sample(path).keys and task_of(reader.read(path)[1]).gold:
                readable.append(path)
        except InputError as error:
            errors[path] = error
    return readable, errors


def _only(paths: Sequence[Path], root: Path) -> Path:
    if len(paths) > 1:
        names = ", ".join(path.relative_to(root).as_posix() for path in paths[:6])
        raise InputError(f"cannot tell which is the gold: {names}", "Pass --gold PATH.", root)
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
    return Path(os.path.commonpath(holders)) if holders else None
