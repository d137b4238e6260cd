"""Finds the earlier run whose results still hold, though its recipe lists other things.

That is so when `watch` was narrowed, when a file proved to be the command's own, and for runs of
release 0.2, which recorded fewer files and no environment.
"""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

from parseval_tui.config.pipelines import CodePipeline, ModelSettings, PythonPipeline
from parseval_tui.config.schema import Config
from parseval_tui.documents import Documents
from parseval_tui.jsonio import canonical, digest, loads
from parseval_tui.model import Dataset
from parseval_tui.pipelines.environment import PACKAGE, model_environment
from parseval_tui.pipelines.opened import with_opened
from parseval_tui.pipelines.recipes import Maker, Recipe, is_file_part, parse_recipe, traced_version
from parseval_tui.pipelines.watched import would_watch
from parseval_tui.stamps import stamp
from parseval_tui.store.git import committed_bytes
from parseval_tui.store.results import last_result_time
from parseval_tui.store.runs import UsedRecipe, first_server, used_recipes, written_files
from parseval_tui.store.store import Store

_EDITED = "edited since"


def server_of(settings: ModelSettings) -> str:
    return digest(model_environment(settings))


def filed_under(store: Store, recipe: Recipe, server: str | None) -> str:
    """Where the replies of the judge or of the features' model are stored.

    The server is no part of their recipes, as exported judgements must hold where it is not set.
    """
    is_first = server is None or first_server(store, recipe.digest) in (None, server)
    return recipe.digest if is_first else digest(recipe.digest, server)


class RecipeHistory:
    """One pipeline's recipe of today, beside those of the store's runs."""

    def __init__(
        self, config: Config, dataset: Dataset, maker: Maker, store: Store, documents: Documents
    ) -> None:
        self._folder = config.folder
        self._maker = maker
        self._store = store
        self._documents = documents
        self.written = written_files(store)
        self._today = parse_recipe(config, dataset, maker, documents, self.written)
        self._used = used_recipes(store)
        self.recipe = self._reusing()
        """Today's, with the digest under which its results are filed."""
        self.first_filing = self.recipe.digest
        """That digest, before any file that a function opened had changed."""
        self._opened_changes: list[str] = []
        if isinstance(maker, PythonPipeline) and maker.watch is None:
            found = with_opened(self.recipe, self._folder, store, documents, self.written)
            self.recipe, self._opened_changes = found

    def changes_since(self, parts: Mapping[str, str]) -> list[str]:
        """The names of what differs from a run's recipe."""
        return list(dict.fromkeys([*self._changed_parts(parts), *self._opened_changes]))

    def _changed_parts(self, parts: Mapping[str, str]) -> list[str]:
        used = next((each for each in self._used if each.parts == parts), None)
        if used is not None and used.filed_as is None:
            parts = self._completed(used)
        today = self._today.parts
        changed = [name for name in today if today[name] != parts.get(name, "")]
        return changed + [n for n in parts if n not in today and self._is_missed(n, parts[n])]

    def _reusing(self) -> Recipe:
        # Once a run has taken over the results of release 0.2, its fuller record speaks for them.
        taken_over = {used.filed_as for used in self._used}
        for used in sorted(self._used, key=lambda used: not used.is_whole):
            if used.filed_as is None and digest(used.parts) in taken_over:
                continue
            if self._agrees(used.parts) and not self._changed_parts(used.parts):
                return replace(self._today, filed_as=used.filed_as or digest(used.parts))
        return self._today

    def _agrees(self, parts: Mapping[str, str]) -> bool:
        today = self._today
        return all(today.parts[n] == parts.get(n) for n in today.parts.keys() - today.inferred)

    def _is_missed(self, name: str, version: str) -> bool:
        """Of a part that today's recipe lacks: a file that is just no longer watched is not."""
        if not isinstance(self._maker, CodePipeline):
            return True
        if name.startswith(PACKAGE):
            return self._maker.watch is None
        if not is_file_part(name):
            return True
        is_same = traced_version(self._folder / name, self._documents) == version
        return not is_same and would_watch(self._maker, name, self.written)

    def _completed(self, used: UsedRecipe) -> dict[str, str]:
        """What release 0.2 did not record is taken to be as this release first saw it."""
        today, cache = self._today, self._documents.cache
        key = digest("first seen", {n: v for n, v in used.parts.items() if not is_file_part(n)})
        known = cache.value(key)
        seen = dict(loads(known)) if known else {}
        # A variable may be set only in the shell that runs, so its absence tells nothing.
        new = {
            name: today.parts[name]
            for name in today.inferred - seen.keys() - used.parts.keys()
            if not known or not is_file_part(name)
        }
        if self._is_other_command(used):
            return {**new, **seen, **used.parts}
        if new or not known:
            seen |= {n: _EDITED if self._was_edited(n, used) else v for n, v in new.items()}
            cache.put({key: canonical(seen)})
        return {**seen, **used.parts}

    def _is_other_command(self, used: UsedRecipe) -> bool:
        settings = (name for name in used.parts if not is_file_part(name))
        return any(used.parts[name] != self._today.parts.get(name) for name in settings)

    def _was_edited(self, name: str, used: UsedRecipe) -> bool:
        """By its time, where times mean something: in a copy or a new checkout all are late."""
        made = last_result_time(self._store, digest(used.parts))
        if made is None or not is_file_part(name):
            return False

        def is_later(name: str) -> bool:
            found = stamp(self._folder / name)
            return found is None or found[1] > made * 1e9

        witnesses = (n for n, v in used.parts.items() if self._today.parts.get(n) == v)
        scripts = [n for n in witnesses if is_file_part(n) and not n.startswith("/")]
        if not is_later(name) or not scripts or any(map(is_later, scripts)):
            return False
        then = committed_bytes(self._folder, used.git_commit, name)
        return then is None or hashlib.sha256(then).hexdigest()[:32] != self._today.parts[name]
