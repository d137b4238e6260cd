"""Tells a person's edits to a command's files from what the command writes itself.

An edit would file an output under the wrong hash. The command's own files are no inputs.
"""

import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from parseval_tui.config.pipelines import CodePipeline
from parseval_tui.model import Item
from parseval_tui.pipelines.project_files import is_script, is_typed, portable
from parseval_tui.pipelines.recipes import changed_parts, listed, parse_recipe
from parseval_tui.pipelines.watched import is_log, is_written, item_files, watched_files
from parseval_tui.runner.job import Halt
from parseval_tui.runner.plan import Plan
from parseval_tui.stamps import Stamp, stamp

_HASH = re.compile(r"[0-9a-f]{8}")
_SHARE_SPENT_SEARCHING = 0.02
_REPEATS_TO_BELIEVE = 4
"""That a command writes a file, though its code shows no sign of it: a library may do it."""


@dataclass(frozen=True, slots=True)
class Look:
    """An item's files at one moment, by the names that they have for every item."""

    stamps: dict[str, Stamp | None]

    def edited_since(self, before: "Look") -> set[str]:
        shared = self.stamps.keys() & before.stamps.keys()
        return {name for name in shared if self.stamps[name] != before.stamps[name]}


class Edits:
    def __init__(self, plan: Plan, settings: CodePipeline) -> None:
        self._plan = plan
        self._settings = settings
        work = plan.work
        self._folder = work.config.folder
        watched = watched_files(work.config, settings, work.dataset.items, plan.written)
        self._watched = {portable(file, self._folder): file for file in watched.files}
        self._began = {name: work.documents.digest(f) for name, f in self._watched.items()}
        self._writes_unnamed = watched.writes_unnamed
        self._may_be_own = {name for name, file in self._watched.items() if self._may_write(file)}
        """Watched files that could prove to be the command's cache or log."""
        self._rewritten: set[str] = set()
        self._repeats: Counter[tuple[str, str]] = Counter()
        self._moved: dict[str, set[str]] = defaultdict(set)
        """For a name with a placeholder, the items during whose call that file came or went."""
        self._finished: set[str] = set()
        self._checked: dict[str, Stamp | None] = {}
        self._next_search = 0.0

    def files(self, item: Item) -> list[Path]:
        own = item_files(self._folder, self._settings.command, item)
        changed = self._changed_data()
        shared = (file for name, file in self._watched.items() if name not in changed)
        return [*shared, *(file for _, file in own)]

    def look(self, item: Item) -> Look:
        """Raises `Halt` if the code is no longer that with which the run began."""
        watched = {name: stamp(file) for name, file in self._watched.items()}
        if watched != self._checked:
            self._check_recipe()
            self._checked = watched
        own = item_files(self._folder, self._settings.command, item)
        return Look(watched | {name: stamp(file) for name, file in own if not is_log(name)})

    def during_call(self, item: Item, before: Look, *, failed: bool) -> set[str]:
        """What has changed since `before`, as far as a person may have done it."""
        after = self.look(item)
        if time.monotonic() >= self._next_search:
            self.search_new_files()
        edited = after.edited_since(before).union(self._changed_data())
        for name in (after.stamps.keys() ^ before.stamps.keys()) - self._began.keys():
            self._moved[name].add(item.id)
            is_usual = self._writes_unnamed and self._finished <= self._moved[name]
            if not is_usual and len(self._moved[name]) == 1:
                edited.add(name)
        if not failed:
            self._finished.add(item.id)
        return self.unexplained(edited)

    def unexplained(self, edited: set[str]) -> set[str]:
        return edited - self._rewritten

    def after_second_call(self, item: Item, before: Look, edited: set[str]) -> None:
        """What changed in both calls is the command's. Raises `Halt` for an edit."""
        again = self.look(item).edited_since(before)
        self._repeats.update((item.id, name) for name in edited & again)
        for name in edited & again:
            if self._writes_unnamed or self._repeats[item.id, name] >= _REPEATS_TO_BELIEVE:
                self._rewritten.add(name)
        for name in edited & again & self._may_be_own:
            self._mark_written(name)
        if changed := edited.intersection(self._changed_data()):
            raise _halt(listed(sorted(changed)))

    def search_new_files(self) -> None:
        """A file that the code names and that appears during a run is the command's own."""
        if self._settings.watch is not None:
            return
        began, work = time.monotonic(), self._plan.work
        found = watched_files(work.config, self._settings, work.dataset.items, self._plan.written)
        for file in found.files:
            name = portable(file, self._folder)
            if name not in self._began and self._may_write(file):
                self._mark_written(name)
        self._next_search = began + (time.monotonic() - began) / _SHARE_SPENT_SEARCHING

    def _may_write(self, file: Path) -> bool:
        is_data = self._settings.watch is None and not is_script(file)
        return is_data and (self._writes_unnamed or not is_typed(file))

    def _mark_written(self, name: str) -> None:
        """One that is named after an item or a hash stands for all such files of its folder."""
        written, path = self._plan.written, Path(name)
        if is_written(name, written):
            return
        items = self._plan.work.dataset.items
        stems = (stem for item in items for stem in (item.id, item.file and item.file.stem))
        is_one_of_many = _HASH.search(path.stem) or path.name.partition(".")[0] in stems
        has_folder = path.parent != Path()
        written.add(
            f"{path.parent.as_posix()}/*{path.suffix}" if is_one_of_many and has_folder else name
        )
        own = {each for each in self._may_be_own if is_written(each, written)}
        self._may_be_own -= own
        self._rewritten |= own
        self._watched = {each: file for each, file in self._watched.items() if each not in own}

    def _changed_data(self) -> list[str]:
        digest = self._plan.work.documents.digest
        return sorted(n for n in self._may_be_own if digest(self._watched[n]) != self._began[n])

    def _check_recipe(self) -> None:
        work, began = self._plan.work, self._plan.steps["parse"].recipe.parts
        now = parse_recipe(work.config, work.dataset, self._settings, work.documents).parts
        fixed = self._watched.keys() - self._may_be_own
        changed = [
            name
            for name in changed_parts(now, began)
            if name in fixed or self._settings.watch is not None or is_script(self._folder / name)
        ]
        if changed:
            raise _halt(listed(changed))


def _halt(names: str) -> Halt:
    return Halt(
        "failed",
        f"{names} changed during the run. Run again. "
        "If the command writes it, set `watch` to the files that the outputs do depend on.",
    )
