"""The files and folders below a folder that could be gold, outputs, meta or documents."""

import glob
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from parseval_tui.datasets import folders
from parseval_tui.datasets.formats import data_suffixes
from parseval_tui.errors import InputError
from parseval_tui.setup.words import vocabulary, words

_DEPTH = 3
_MOST_FOLDERS = 300
_MOST_FILES_A_FOLDER = 24
"""A folder with more JSON files than this has one an item, and none is a dataset by itself."""

_GOLD = vocabulary(
    "gold golden label labels truth truths groundtruth groundtruths gt annotation annotations"
)
_PERHAPS_GOLD = vocabulary("expected reference references answers dataset entities")
_OUTPUTS = vocabulary(
    "output outputs out prediction predictions pred preds result results run runs extracted "
    "candidate baseline"
)
_SCHEMA = vocabulary("schema schemas")
_ROLES = _GOLD | _PERHAPS_GOLD | _OUTPUTS | _SCHEMA
_UNREAD_SUFFIXES = (
    *(".xls", ".xlsb", ".ods", ".numbers", ".yaml", ".yml", ".xml", ".pkl", ".arrow"),
    *(".zip", ".gz"),
)
_PROJECT_FILES = vocabulary("package tsconfig composer pyrightconfig")


@dataclass(frozen=True, slots=True)
class CandidatePath:
    path: Path
    words: tuple[str, ...]
    """Of its own name."""
    words_above: frozenset[str]
    """Of the folders between it and the one that was searched."""
    has_gold_files: bool = False
    is_outputs_only: bool = False
    """An empty folder, or one with a folder for each document: neither is read as gold."""

    @property
    def is_named_as_outputs(self) -> bool:
        return not _OUTPUTS.isdisjoint({*self.words, *self.words_above})

    @property
    def is_schema(self) -> bool:
        return not _SCHEMA.isdisjoint({*self.words, *self.words_above})

    @property
    def could_be_an_item(self) -> bool:
        """A JSON file whose own name says nothing of its role."""
        is_json = self.path.suffix.lower() == ".json" and self.path.is_file()
        return is_json and _ROLES.isdisjoint(self.words)

    @property
    def gold_rank(self) -> int | None:
        """How plainly its name says gold: 0 is plainest, and None is not at all."""
        if self.is_outputs_only:
            return None
        if self.has_gold_files or "".join(self.words) in _GOLD:
            return 0
        if self.is_schema or self.is_named_as_outputs:
            return None
        if "".join(self.words).startswith("omnidocbench") and self.path.is_file():
            return 1
        if not _GOLD.isdisjoint(self.words):
            return 2
        if not _GOLD.isdisjoint(self.words_above):
            return 3
        return None if _PERHAPS_GOLD.isdisjoint(self.words) else 4


def candidates(root: Path, taken: Collection[Path]) -> list[CandidatePath]:
    """Shallow ones first, and a folder before its files. `taken` paths have another role."""
    found = []
    for folder, names in _folders(root):
        if folder in taken:
            continue
        skipped = {path.name for path in taken if path.parent == folder}
        names = [name for name in names if name not in skipped]
        parts = folder.relative_to(root).parts
        above = frozenset(word for part in parts[:-1] for word in words(part))
        own = tuple(words(folder.name))
        is_gold = bool(folders.with_suffix(names, folders.GOLD_SUFFIXES))
        # Any project has text files, so their folder must be named for its role.
        texts = () if _ROLES.isdisjoint(own) else (".txt",)
        if folders.with_suffix(names, (".json", *folders.MARKDOWN_SUFFIXES, *texts)):
            found.append(CandidatePath(folder, own, above, is_gold))
        elif _has_folder_a_document(folder) or ("candidate" in own and not any(folder.iterdir())):
            found.append(CandidatePath(folder, own, above, is_outputs_only=True))
        files = folders.with_suffix(names, data_suffixes())
        has_one_an_item = len(folders.with_suffix(files, (".json",))) > _MOST_FILES_A_FOLDER
        for name in files:
            is_item = has_one_an_item and name.lower().endswith(".json") and "schema" not in name
            name_words = tuple(words(name.rpartition(".")[0]))
            is_other = name.lower().endswith(folders.GOLD_SUFFIXES) or is_item
            if not is_other and _PROJECT_FILES.isdisjoint(name_words[:1]):
                found.append(
                    CandidatePath(folder / name, name_words, above.union(own if parts else ()))
                )
    return found


def _has_folder_a_document(folder: Path) -> bool:
    """Whether each document has its own subfolder, as in `a/a.md` or `a/auto/a.md`."""
    for below in islice((path for path in folder.iterdir() if path.is_dir()), _MOST_FILES_A_FOLDER):
        name = glob.escape(below.name)
        files = (*below.glob(f"{name}.*"), *below.glob(f"*/{name}.*"))
        if folders.with_suffix([file.name for file in files], folders.TEXT_SUFFIXES):
            return not folders.is_hidden(below.name)
    return False


def unread_files(root: Path) -> list[Path]:
    """Those that are named as gold or outputs, in a form that has no reader."""
    return [
        folder / name
        for folder, names in _folders(root)
        for name in folders.with_suffix(names, _UNREAD_SUFFIXES)
        if not (_GOLD | _OUTPUTS).isdisjoint(words(name))
    ]


def document_folders(root: Path) -> dict[Path, list[str]]:
    """Each folder that holds PDFs or images itself, with their names."""
    found = {
        folder: folders.with_suffix(names, folders.DOCUMENT_SUFFIXES)
        for folder, names in _folders(root)
    }
    return {folder: names for folder, names in found.items() if names}


def common_folder(paths: Collection[Path]) -> Path | None:
    return Path(os.path.commonpath(list(paths))) if paths else None


def _folders(root: Path) -> Iterator[tuple[Path, list[str]]]:
    queue = [root]
    for folder in queue:
        try:
            names = folders.file_names(folder)
            below = sorted(path for path in folder.iterdir() if path.is_dir())
        except (InputError, OSError):
            continue
        if "pyvenv.cfg" in names:
            continue
        yield folder, names
        if len(folder.relative_to(root).parts) < _DEPTH:
            visible = [path for path in below if not folders.is_hidden(path.name)]
            queue += visible[: max(0, _MOST_FOLDERS - len(queue))]
