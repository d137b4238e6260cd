"""The files of a folder that are gold, outputs or documents."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from parseval_tui.datasets.entries import Entry, composed
from parseval_tui.datasets.formats import format_of
from parseval_tui.datasets.json_files import read_json_file
from parseval_tui.errors import InputError
from parseval_tui.textio import read_text

DOCUMENT_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".webp", ".bmp", ".gif")
MARKDOWN_SUFFIXES = (".md", ".mmd", ".markdown")
GOLD_SUFFIXES = (".gold.json", ".gold.md")
TEXT_SUFFIXES = (".json", *MARKDOWN_SUFFIXES, ".txt")
REPEAT = re.compile(r"(.+)_pg(\d{1,8})_repeat(\d{1,8})\.md")
"""How olmOCR-bench names an output: by document, page and repeat."""

_CLUTTER = frozenset({"__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini"})
_NOTES = frozenset({"readme", "license", "licence", "changelog"})


def is_hidden(name: str) -> bool:
    """Dot files, Office's lock files, editors' backups and what file browsers leave behind."""
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER


def file_names(folder: Path, *, deep: bool = False) -> list[str]:
    """The visible files in a folder, sorted, and with `deep` those below it as `sub/name`."""
    try:
        return sorted(_walk(str(folder), "", deep))
    except OSError as error:
        cause = f"cannot read the folder: {error.strerror}"
        raise InputError(cause, "Check its path and permissions.", error.filename) from None


def _walk(folder: str, prefix: str, deep: bool) -> Iterator[str]:
    with os.scandir(folder) as listing:
        found = [entry for entry in listing if not is_hidden(entry.name)]
    for entry in found:
        if entry.is_file() or (entry.is_symlink() and not entry.is_dir()):
            yield prefix + entry.name
        elif deep and entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path, f"{prefix}{entry.name}/", deep)


def with_suffix(names: Collection[str], suffixes: tuple[str, ...]) -> list[str]:
    """The names that end in one of the suffixes, in any case, but for a README and the like."""
    return [
        name
        for name in names
        if name.lower().endswith(suffixes) and name.lower().rpartition(".")[0] not in _NOTES
    ]


def stem(name: str) -> str:
    """The id that a file's name stands for."""
    base = name.rpartition("/")[2]
    parts = 2 if base.lower().endswith(GOLD_SUFFIXES) else 1
    # A name that is not UTF-8 arrives with surrogates, which cannot be stored or printed.
    return composed(os.fsencode(base.rsplit(".", parts)[0]).decode(errors="replace").strip())


def output_names(folder: Path) -> list[str]:
    """Its text files, and `a/a.md` too, as parsers that make a folder for each document write."""
    names = with_suffix(file_names(folder), TEXT_SUFFIXES)
    if names:
        return names
    below = with_suffix(file_names(folder, deep=True), TEXT_SUFFIXES)
    return [name for name in below if composed(name.partition("/")[0]) == stem(name)]


def repeat_names(folder: Path) -> list[str]:
    """The outputs at any depth with olmOCR-bench's names, unless others are at the top."""
    top = with_suffix(file_names(folder), MARKDOWN_SUFFIXES)
    if top and not any(map(REPEAT.fullmatch, top)):
        return []
    return list(filter(REPEAT.fullmatch, file_names(folder, deep=True)))


def assertion_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [path / name for name in with_suffix(file_names(path), (".jsonl",))]


def read_file(folder: Path, name: str) -> Entry:
    """One file as an entry: JSON parsed, anything else as its text."""
    path = folder / name
    try:
        text = read_text(path)
    except InputError as error:
        return Entry(None, path, error.line, flaw=error.cause, name=stem(name))
    if format_of(path) == "json":
        return read_json_file(text, path, stem(name))
    return Entry(text.replace("\r\n", "\n").replace("\r", "\n"), path, name=stem(name))


def input_files(path: Path) -> list[Path]:
    """The files that a reader may read at a path: a change to any of them can change a score."""
    if not path.is_dir():
        return [path]
    try:
        below = file_names(path, deep=True)
        names = {*output_names(path), *with_suffix(below, DOCUMENT_SUFFIXES)}
        names.update(filter(REPEAT.fullmatch, below))
    except InputError:
        return [path]
    return [path / name for name in sorted(names)]
