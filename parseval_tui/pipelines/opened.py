"""The files that a `python` pipeline was seen to import or open, and which results they outdate.

They are known only once it has run, so they cannot be in its recipe. Results are filed under the
recipe's digest until such a file changes, and then under a new one. Each filing has its own record
of the files, so undoing an edit brings the earlier results back.
"""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from parseval_tui.config.pipelines import PythonPipeline
from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.jsonio import digest
from parseval_tui.pipelines.project_files import is_installed, portable, project_root
from parseval_tui.pipelines.recipes import Recipe, traced_version
from parseval_tui.pipelines.watched import is_log, is_written
from parseval_tui.stamps import stamp
from parseval_tui.store.opened import opened_notes
from parseval_tui.store.store import Store, store_folder

Opened: TypeAlias = Mapping[str, str | None]
"""The version of each file that was read. None: the function writes it, so it is no input."""

_UNSTEADY = "changed while in use"


class OpenedVersions:
    """Turns what a worker reports into names and versions, on the worker's machine."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._root = project_root(self._folder)
        self._store = store_folder(self._folder)
        self._documents = Documents(Path(os.devnull))  # Hashing writes nothing.

    def of(self, reported: Iterable[Any], document: Path) -> Opened:
        """The call's own document is left out: it is in the result's key."""
        found: dict[str, str | None] = {}
        for text, use, then in reported:
            file = Path(text)
            if self._is_the_projects(file) and file.resolve() != document.resolve():
                version = self._version(file, then) if use == "read" else None
                _merge(found, {portable(file, self._folder): version})
        return found

    def _is_the_projects(self, file: Path) -> bool:
        # Code elsewhere that is not installed is the user's too, as after `pip install -e`.
        is_near = file.is_relative_to(self._root) or file.suffix == ".py"
        is_ours = file.is_relative_to(self._store) or is_log(file.name)
        return is_near and not is_ours and not is_installed(file, self._root)

    def _version(self, file: Path, then: list[int] | None) -> str:
        if then is None:
            return ""
        version, now = traced_version(file, self._documents), stamp(file)
        return version if now and list(now[:2]) == then else _UNSTEADY


class NewlyOpened:
    """Picks, from all that a run's workers report, what the store does not know yet."""

    def __init__(self, known: Mapping[str, str]) -> None:
        self._known: dict[str, str | None] = dict(known)

    def among(self, opened: Opened) -> Opened:
        before = {name: self._known[name] for name in opened if name in self._known}
        _merge(self._known, opened)
        # A file that was written and never read needs no record.
        return {name: self._known[name] for name in opened if self._known[name] != before.get(name)}


def with_opened(
    recipe: Recipe, folder: Path, store: Store, documents: Documents, written: Collection[str]
) -> tuple[Recipe, list[str]]:
    """The recipe under the filing that holds now, and the files changed since the latest one."""
    filings: dict[str, dict[str, str | None]] = {}
    latest = ""
    for latest, files in opened_notes(store, recipe.digest):
        _merge(filings.setdefault(latest, {}), files)
    inputs = {
        filing: {n: v for n, v in files.items() if v is not None and not is_written(n, written)}
        for filing, files in filings.items()
    }

    def changed(filing: str) -> list[str]:
        files = inputs.get(filing, {})
        return [n for n in files if traced_version(folder / n, documents) != files[n]]

    unused = digest(recipe.digest, len(filings)) if filings else recipe.digest
    filing = next((each for each in filings if not changed(each)), unused)
    return replace(recipe, filed_as=filing, opened=inputs.get(filing, {})), changed(latest)


def opened_files(config: Config, store: Store) -> list[Path]:
    """All that any of the project's functions has been seen to read."""
    if not any(isinstance(pipeline, PythonPipeline) for pipeline in config.pipelines.values()):
        return []
    names = {name for _, files in opened_notes(store) for name in files}
    return [config.folder / name for name in sorted(names)]


def _merge(known: dict[str, str | None], more: Opened) -> None:
    for name, version in more.items():
        before = known.setdefault(name, version)
        if before is None or version is None:
            known[name] = None
        elif before != version:
            known[name] = _UNSTEADY
