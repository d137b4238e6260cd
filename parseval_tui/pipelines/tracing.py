"""Follows a command to the modules that it imports and to the files that those name."""

import glob
import os
import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from itertools import islice, pairwise
from pathlib import Path

from parseval_tui.pipelines.mentions import Mentions, python_mentions, text_mentions
from parseval_tui.pipelines.project_files import (
    files_below,
    first_bytes,
    is_environment,
    is_installed,
    is_own_folder,
    is_script,
    is_typed,
    portable,
    project_root,
)
from parseval_tui.stamps import Stamp, stamp

MOST_IN_A_FOLDER = 2000
_MOST_FOLDERS = 2000
_LONGEST_SOURCE = 1 << 20
_LONGEST_SETTINGS = 1 << 16

_SETTINGS = re.compile(r"\.(ya?ml|toml|json|ini|cfg|conf|j2|jinja2?|tmpl)")
_LEFT_BEHIND = re.compile(r"(^|[/._-])(caches?|logs?|tmp)([/._-]|$)|\.(pyc|lock)$|-(wal|shm)$|~$")
_DOCUMENT = re.compile(r"\.(pdf|png|jpe?g|tiff?|webp|bmp|gif)", re.IGNORECASE)
_OUR_OWN = re.compile(rb'exported_from|parseval-tui|"signature":|<testsuites|\bNO-SHIP\b')
_OUR_LATE_MARKS = {".jsonl": b'"exported_from"', ".html": b"parseval-tui"}
_LEFT_OUT_ENDINGS = (".js", ".mjs", ".ts", "/index.js", "/index.ts", ".rb")
_RUNNERS_FILES = {
    "make": ("GNUmakefile", "makefile", "Makefile"),
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    **dict.fromkeys(("npm", "pnpm", "yarn"), ("package.json",)),
}
_ENTRY_POINT = re.compile(r"""^["']?([\w-]+)["']?\s*=\s*["']([\w.]+):[\w.]+["']""", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Trace:
    files: frozenset[Path]
    variables: frozenset[str]
    """Words that may name environment variables."""
    modules: frozenset[str]
    writes_unnamed: bool
    crowded: tuple[Path, ...]
    """Folders that are named, and hold too many files to be watched."""


def trace(folder: Path, command: tuple[str, ...], named: Iterable[Path]) -> Trace:
    """`named` are the files among the command's own arguments."""
    return _Tracer(folder).follow(command, named)


class _Tracer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._root = project_root(folder)
        self._read: dict[Path, Mentions] = {}
        self._waiting: deque[Path] = deque()
        self._places: dict[Path, None] = {}
        """Where a relative name may start: also the folders of scripts, and those they name."""
        self._holders: dict[str, list[Path]] = defaultdict(list)
        """For the name of a file or folder, the places that have one."""
        self._above: dict[Path, list[Path]] = {}
        self._tried: dict[tuple[str, bool], set[Path]] = defaultdict(set)
        """For a name and whether it is read whole, the starts from which it has been followed."""
        self._code: set[Path] = set()
        self._modules: set[tuple[Path, bool]] = set()
        self._named: set[Path] = set()
        self._gathered: set[Path] = set()
        """Those that only a folder's name or a pattern stands for."""
        self._crowded: set[Path] = set()
        self._listings: dict[Path, frozenset[str]] = {}
        self._add_place(folder)
        self._add_place(self._root)

    def follow(self, command: tuple[str, ...], named: Iterable[Path]) -> Trace:
        said = [(self._folder, each) for each in self._of_command(command)]
        for name in _RUNNERS_FILES.get(Path(command[0]).name, ()):
            if name in self._listing(self._folder):
                self._add(self._folder / name, is_code=True)
        for file in named:
            if is_environment(file.parent.parent) and first_bytes(file, 2) == b"#!":
                # An installed program's launcher imports the code that it runs.
                said.append((self._folder, python_mentions(_source(file))))
            if is_script(file):
                self._add_place(file.parent)
            self._add(file)
        # A folder that one file names can be where another one's names start.
        followed: dict[int, int] = {}
        while self._waiting or set(followed.values()) != {len(self._places)}:
            while self._waiting:
                file = self._waiting.popleft()
                self._add_namesakes(file)
                said.append(
                    (file.resolve().parent if file.is_symlink() else file.parent, self._read[file])
                )
            for at, (home, mentions) in enumerate(said):
                if followed.get(at) != len(self._places):
                    followed[at] = len(self._places)
                    self._follow(home, mentions)
        scripts = [self._read[file] for file in self._code if file in self._read]
        code = [mentions for _, mentions in said]
        return Trace(
            frozenset(self._code | self._inputs(said)),
            frozenset(name for each in code for name in each.variables),
            frozenset(name.partition(".")[0] for each in code for name in each.modules),
            not scripts or any(each.writes_unnamed for each in scripts),
            tuple(sorted(self._crowded)),
        )

    def _of_command(self, command: tuple[str, ...]) -> Iterator[Mentions]:
        # An item's own files are part of its key, not of the recipe.
        found = text_mentions(re.sub(r"\S*\{(file|page|id)\}\S*", "", " ".join(command)))
        project = first_bytes(self._root / "pyproject.toml", _LONGEST_SETTINGS)
        programs = dict(_ENTRY_POINT.findall(project.decode(errors="replace")))
        words = {word.rpartition("/")[2] for word in found.files}
        modules = found.modules | {programs[word] for word in words & programs.keys()}
        yield replace(found, modules=modules, folders=found.folders | set(command[1:]))
        yield from (python_mentions(code) for flag, code in pairwise(command) if flag == "-c")

    def _add(self, file: Path, *, is_code: bool = False) -> None:
        if file in self._read or file in self._named:
            return
        if is_code or is_script(file):
            self._code.add(file)
        else:
            self._named.add(file)
        if file in self._code or _SETTINGS.fullmatch(file.suffix):
            self._read[file] = _mentions_in(file, stamp(file))
            self._waiting.append(file)

    def _add_namesakes(self, script: Path) -> None:
        """Such as `Path(__file__).with_suffix(".yaml")`."""
        for name in sorted(self._read[script].files):
            if re.fullmatch(r"\.\w+", name) and script.stem + name in self._listing(script.parent):
                self._add(script.with_suffix(name))

    def _follow(self, home: Path, mentions: Mentions) -> None:
        for name in sorted(mentions.files):
            is_read = "*" not in name and name in mentions.folders
            tried = self._tried[name, is_read]
            starts = [start for start in self._starts(home, name) if start not in tried]
            tried.update(starts)
            for path in self._found(name, starts):
                if path.is_dir():
                    self._add_folder(path, is_read=is_read)
                elif "*" in _without_unknown_start(name):
                    self._gather(path)
                elif path.is_file() and not _is_ours(path):
                    if is_script(path):
                        self._add_place(path.parent)
                    self._add(path)
        for module in sorted(mentions.modules):
            self._import(module, home, whole=mentions.imports_by_name)
        if "dotenv" in mentions.modules:
            self._named.update(islice(self._found(".env", self._starts(home, ".env")), 1))

    def _add_place(self, folder: Path) -> None:
        if folder not in self._places:
            self._places[folder] = None
            for name in self._listing(folder):
                self._holders[name].append(folder)

    def _starts(self, home: Path, name: str) -> list[Path]:
        """The folders from which a name that is mentioned in `home` could lead somewhere."""
        if home not in self._above:
            self._above[home] = [home, *(p for p in home.parents if p.is_relative_to(self._root))]
        first = _without_unknown_start(name).partition("/")[0]
        if not first or first.startswith("*"):
            return [home]
        if first in (".", ".."):
            return [*self._above[home], *self._places]
        if "*" not in first:
            near = (each for each in self._above[home] if first in self._listing(each))
            return [*near, *self._holders.get(first, ())]
        begins = first.partition("*")[0]
        far = (p for entry, ps in self._holders.items() if entry.startswith(begins) for p in ps)
        return list(dict.fromkeys([*self._above[home], *far]))

    def _found(self, name: str, starts: Iterable[Path]) -> Iterator[Path]:
        name = _without_unknown_start(name)
        first = name.partition("/")[0]
        if "\0" in name or not name.strip("*./") or first.startswith("*"):
            return
        # An import in JavaScript or Ruby leaves the file's ending out.
        endings = ("", *_LEFT_OUT_ENDINGS) if first in (".", "..") else ("",)
        for start in starts:
            if "*" in name:
                pattern = glob.escape(name).replace("[*]", "*")
                matches = glob.iglob(pattern, root_dir=start, recursive="/**/" in name)  # noqa: PTH207
                names = list(islice(matches, MOST_IN_A_FOLDER + 1))
                if len(names) > MOST_IN_A_FOLDER:
                    self._crowded.add(start / first)
                    continue
            else:
                names = [name + ending for ending in endings]
            for each in names:
                path = Path(os.path.normpath(start / each))
                is_near = path.is_relative_to(self._root.parent if first else self._root)
                if is_near and stamp(path) and not is_installed(path, self._root):
                    yield path

    def _listing(self, folder: Path) -> frozenset[str]:
        if folder not in self._listings:
            self._listings[folder] = frozenset()
            with suppress(OSError):
                self._listings[folder] = frozenset(os.listdir(folder))  # noqa: PTH208
        return self._listings[folder]

    def _add_folder(self, folder: Path, *, is_read: bool) -> None:
        self._add_place(folder)
        if is_read and not self._folder.is_relative_to(folder) and is_own_folder(folder):
            inner = (f for f in files_below(folder) if not _DOCUMENT.fullmatch(f.suffix))
            files = list(islice(inner, MOST_IN_A_FOLDER + 1))
            if len(files) > MOST_IN_A_FOLDER:
                self._crowded.add(folder)
            else:
                for file in files:
                    self._gather(file)

    def _gather(self, file: Path) -> None:
        if file not in self._gathered and not _DOCUMENT.fullmatch(file.suffix):
            self._gathered.add(file)

    def _import(self, module: str, home: Path, *, whole: bool) -> None:
        dots = len(module) - len(module.lstrip("."))
        names = [name for name in module.split(".") if name]
        if dots:
            roots = [(home, *home.parents)[min(dots - 1, len(home.parents))]]
        elif names[0] in sys.stdlib_module_names:
            roots = [home] if "__init__.py" not in self._listing(home) else []
        else:
            roots = [*self._starts(home, names[0]), *self._starts(home, f"{names[0]}.py")]
            if not any("__init__.py" in self._listing(each / names[0]) for each in roots):
                roots += self._import_roots.get(names[0], ())
        tried = self._tried[f"import {module}", whole]
        for root in roots:
            if root in tried:
                continue
            tried.add(root)
            path = root
            for name in names:
                if not self._holds(path, name):
                    break
                path = path / name
                self._add_module(path, whole=whole)
            else:
                if "__main__.py" in self._listing(path):
                    self._add(path / "__main__.py")

    def _holds(self, folder: Path, name: str) -> bool:
        return not self._listing(folder).isdisjoint((name, f"{name}.py"))

    def _add_module(self, path: Path, *, whole: bool) -> None:
        if (path, whole) in self._modules:
            return
        self._modules.add((path, whole))
        if f"{path.name}.py" in self._listing(path.parent):
            self._add(path.with_name(f"{path.name}.py"))
        if "__init__.py" in self._listing(path):
            self._add(path / "__init__.py")
        elif not whole:
            return
        for file in (file for file in files_below(path) if file.suffix == ".py"):
            self._code.add(file)
            if whole:
                self._add(file)

    @cached_property
    def _import_roots(self) -> dict[str, list[Path]]:
        """By module, any folder that is no package: `sys.path` or an install may lead there."""
        roots = [self._root]
        for folder in roots:
            if len(roots) > _MOST_FOLDERS:
                break
            with suppress(OSError), os.scandir(folder) as entries:
                inner = (Path(e.path) for e in entries if e.is_dir(follow_symlinks=False))
                roots += sorted(
                    each
                    for each in inner
                    if is_own_folder(each) and each.name not in ("build", "dist")
                    if "__init__.py" not in self._listing(each)
                )
        by_module = defaultdict(list)
        for root in roots:
            for name in self._listing(root):
                by_module[name.removesuffix(".py")].append(root)
        return by_module

    def _inputs(self, said: list[tuple[Path, Mentions]]) -> set[Path]:
        """The files that are no code, less what the command writes and what we do."""
        names: set[str] = set()
        patterns: set[str] = set()
        for home, mentions in said:
            for name in map(_without_unknown_start, mentions.written):
                for start in self._starts(home, name):
                    path = os.path.normpath(start / name)
                    patterns.update((path, os.path.join(path, "*")) if name.strip("*.") else ())  # noqa: PTH118
                    names.add(path)
        named = {file for file in self._named if str(file) not in names}
        gathered = {
            file
            for file in self._gathered
            if not any(fnmatchcase(str(file), pattern) for pattern in patterns)
            if file.is_file() and not _is_ours(file)
        }
        return {
            file
            for file in named | gathered
            # An empty file is a flag or a lock, or an export that the shell has only just begun.
            if first_bytes(file, 1) and not self._is_left_behind(file)
        }

    def _is_left_behind(self, file: Path) -> bool:
        """`logs/a.txt` and `cache.json` are. `call_log_prompt.txt` is not."""
        named = file.parent if is_typed(file) and file.stem != "log" else file
        return bool(_LEFT_BEHIND.search(portable(named, self._folder)))


def _without_unknown_start(name: str) -> str:
    """`*/prompts/a.txt` begins with some folder, most likely the script's or the project's."""
    return re.sub(r"^(\*+/)+", "", name)


def _is_ours(file: Path) -> bool:
    """Whether it is a report or an export."""
    if mark := _OUR_LATE_MARKS.get(file.suffix):
        return mark in first_bytes(file, _LONGEST_SOURCE)
    is_data = file.suffix in (".csv", ".json", ".xml", ".md")
    return is_data and bool(_OUR_OWN.search(first_bytes(file, 2000)))


def _source(file: Path) -> str:
    return first_bytes(file, _LONGEST_SOURCE).decode("utf-8-sig", errors="replace")


@lru_cache(maxsize=4096)
def _mentions_in(file: Path, version: Stamp | None) -> Mentions:
    if not is_script(file):
        if version is None or version[0] > _LONGEST_SETTINGS:
            return Mentions()
        found = text_mentions(first_bytes(file, _LONGEST_SETTINGS).decode(errors="replace"))
        return replace(found, written=frozenset())
    text = _source(file)
    is_python = file.suffix == ".py" or (not file.suffix and "python" in text.partition("\n")[0])
    return python_mentions(text) if is_python else text_mentions(text)
