"""Which file of a folder is which item's output."""

from collections import Counter
from pathlib import Path

from parseval_tui.datasets import folders
from parseval_tui.datasets.entries import Entry
from parseval_tui.errors import InputError
from parseval_tui.model import Dataset
from parseval_tui.tasks.table import task_of

_FARTHEST = 100


def folder_entries(folder: Path, dataset: Dataset, *, ignore_unknown: bool) -> list[Entry]:
    """An entry for each output file, named for its item where it has one."""
    entries = []
    for id, name in output_files(folder, dataset, ignore_unknown=ignore_unknown):
        entries.append(folders.read_file(folder, name))
        entries[-1].name = id
    return entries


def output_files(folder: Path, dataset: Dataset, *, ignore_unknown: bool) -> list[tuple[str, str]]:
    """The id and the name of each file that is read."""
    spellings = _spellings(dataset)
    names = folders.output_names(folder)
    if not names and (others := folders.file_names(folder, deep=True)):
        raise InputError(
            f"the folder has no <id>.json or <id>.md, only files such as {others[0]}",
            "Point outputs at the file, or at the folder that holds one file for each item.",
            folder,
        )
    gold = set(folders.with_suffix(names, folders.GOLD_SUFFIXES))
    # Gold that lies among the outputs is read only where there is nothing else to read.
    has_outputs = any(name not in gold and _item_of(name, spellings)[1] >= 0 for name in names)
    names = [name for name in names if not gold or (name in gold) != has_outputs]
    suffixes = (".json",) if task_of(dataset).has_records else folders.MARKDOWN_SUFFIXES
    usual = set(folders.with_suffix(names, suffixes) or names)

    best: dict[str, tuple[tuple[bool, int], list[str]]] = {}
    for name in names:
        id, distance = _item_of(name, spellings)
        if distance < 0 and (ignore_unknown or name not in usual):
            continue
        rank = (name not in usual, distance)
        if id not in best or rank < best[id][0]:
            best[id] = (rank, [name])
        elif rank == best[id][0]:
            best[id][1].append(name)  # the caller reports the repeated id
    return [(id, name) for id, (_, chosen) in best.items() for name in chosen]


def _item_of(name: str, spellings: dict[str, tuple[str, int]]) -> tuple[str, int]:
    """The distance is negative for a file of no item. `a.pdf.json` is the output for `a`."""
    stem = folders.stem(name)
    if stem not in spellings and stem.lower().endswith(folders.DOCUMENT_SUFFIXES):
        id, distance = spellings.get(folders.stem(stem), (stem, -1))
        return id, distance if distance < 0 else distance + _FARTHEST
    return spellings.get(stem, (stem, -1))


def _spellings(dataset: Dataset) -> dict[str, tuple[str, int]]:
    """For each stem that a file may have, the item's id and how far the stem is from it.

    A stem that two items could claim belongs to neither.
    """
    pages = Counter(item.id.rpartition(":")[0] for item in dataset.items)
    claims: dict[str, dict[str, int]] = {}
    for item in dataset.items:
        others = []
        document, _, page = item.id.rpartition(":")
        if document and page.isdecimal():  # Windows has no colon in a file's name
            others += [f"{document}{mark}{page}" for mark in ("_", "-", "_p", "_page_", "_page")]
            if pages[document] == 1:
                others.append(document)
        if not task_of(dataset).has_records:  # OmniDocBench's evaluator looks for these too
            others.append(item.id.replace(".pdf", ""))
            if dataset.annotated:
                image = item.gold["page_info"]["image_path"].rpartition("/")[2]
                others += [image, image[:-4]]
        if item.file and item.page is None:
            others.append(item.file.name)
        if item.id.lower().endswith(folders.DOCUMENT_SUFFIXES):
            others.append(folders.stem(item.id))
        for distance, other in enumerate(others, 1):
            claims.setdefault(other, {}).setdefault(item.id, distance)
    spellings = {stem: next(iter(ids.items())) for stem, ids in claims.items() if len(ids) == 1}
    return spellings | {item.id: (item.id, 0) for item in dataset.items}
