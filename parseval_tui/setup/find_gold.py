"""The gold among a folder's files, and the documents that it is about."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from parseval_tui.config.schema import DatasetSettings
from parseval_tui.datasets import load_dataset
from parseval_tui.datasets.folders import DOCUMENT_SUFFIXES, stem
from parseval_tui.errors import InputError
from parseval_tui.model import Dataset
from parseval_tui.setup.candidates import Candidate, document_folders
from parseval_tui.setup.keys import gold_id_key, gold_record_key, sample


def find_gold(root: Path, found: Sequence[Candidate]) -> Path | None:
    """The gold, or else the folder of the documents; None if there is neither."""
    ranks = {one.path: one.gold_rank for one in found if one.gold_rank is not None}
    best = [path for path, rank in ranks.items() if rank == min(ranks.values())]
    if best and ranks[best[0]] <= 3:
        return _only(best, root)
    usable = [one for one in found if not (one.is_named_as_outputs or one.is_schema)]
    readable = [one.path for one in usable if _has_gold(one.path)]
    named = [path for path in readable if path in ranks]
    files = [path for path in readable if path.is_file()]
    enveloped = [path for path in files if "gold" in sample(path).keys]
    if named or enveloped:
        return _only(named or enveloped, root)
    documents = document_folders(root)
    # Beside documents, a folder of markdown is as likely a parser's output as gold.
    choices = files or [path for path in readable if not documents or any(path.glob("*.json"))]
    if choices:
        return _only(choices, root)
    return Path(os.path.commonpath(list(documents))) if documents else None


def _only(paths: Sequence[Path], root: Path) -> Path:
    if len(paths) > 1:
        names = ", ".join(path.relative_to(root).as_posix() for path in paths[:6])
        raise InputError(f"cannot tell which is the gold: {names}", "Pass --gold PATH.", root)
    return paths[0]


def _has_gold(path: Path) -> bool:
    try:
        if "output" in sample(path).keys:
            return False
        return read_gold(path, lambda _: 1)[1].task != "judge"
    except InputError:
        return False


def read_gold(path: Path, count_pages: Callable[[Path], int]) -> tuple[DatasetSettings, Dataset]:
    settings = DatasetSettings(path=path)
    if path.suffix.lower() not in DOCUMENT_SUFFIXES:
        found = sample(path)
        id_key = gold_id_key(found)
        settings = replace(settings, id_key=id_key, record_key=gold_record_key(found, id_key))
    return settings, load_dataset(settings, count_pages)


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
