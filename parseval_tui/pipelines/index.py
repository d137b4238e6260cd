"""Views of the store that read only what is new each time that they are refreshed."""

from collections.abc import Iterable, Iterator, Mapping

from parseval_tui.store.results import Result, Stage, Stored, linked_results, results_after
from parseval_tui.store.runs import Run, Scope, latest_run, list_runs, run_scope
from parseval_tui.store.store import Store


class ResultIndex:
    """The results of one recipe, by key."""

    def __init__(self, store: Store, recipe: str) -> None:
        self.recipe = recipe
        self._store = store
        self._generation = store.generation
        self._seen = 0
        self._results: dict[str, list[Stored]] = {}

    def refresh(self) -> None:
        with self._store.snapshot():
            if self._generation != self._store.generation:
                self._generation, self._seen, self._results = self._store.generation, 0, {}
            for stored in results_after(self._store, self.recipe, self._seen):
                self._results.setdefault(stored.key, []).append(stored)
                self._seen = stored.seq

    def get(self, key: str, floor: int = 0) -> Stored | None:
        """The latest success after the floor, or else the latest failure."""
        failure = None
        for stored in reversed(self._results.get(key, ())):
            if stored.seq <= floor:
                break
            if stored.result.error is None:
                return stored
            failure = failure or stored
        return failure

    def best(self, keys: Iterable[str], floor: int = 0) -> Stored | None:
        """As `get`, among several keys."""
        found = filter(None, (self.get(key, floor) for key in keys))
        return max(found, key=lambda each: (each.result.error is None, each.seq), default=None)

    def before(self, key: str, seq: int) -> Stored | None:
        """The latest result up to `seq`."""
        return next((s for s in reversed(self._results.get(key, ())) if s.seq <= seq), None)

    def successes(self) -> list[Result]:
        latest = filter(None, map(self.get, self._results))
        return [stored.result for stored in latest if stored.result.error is None]


class PastRuns:
    """What a pipeline's runs mean for the results that count now."""

    def __init__(self, store: Store, pipeline: str) -> None:
        self._store = store
        self._pipeline = pipeline
        self._latest: tuple[int, int] | None = None
        self._runs: list[Run] = []
        self._scopes: dict[int, Scope] = {}
        self._floor = 0
        self._floors: dict[str, int] = {}
        self._linked: dict[tuple[int, Stage], tuple[dict[str, Stored], int]] = {}

    def refresh(self) -> None:
        run = latest_run(self._store, self._pipeline)
        latest = self._store.generation, run.id if run else 0
        if latest == self._latest:
            return
        self._latest = latest
        self._runs = [r for r in list_runs(self._store, self._pipeline) if r.state != "frozen"]
        self._scopes, self._linked, self._floor, self._floors = {}, {}, 0, {}
        for run in self._runs:
            if run.fresh_after is not None:
                selection = self._scope(run).selection
                if selection is None:
                    self._floor = run.fresh_after
                    break
                self._floors = dict.fromkeys(selection, run.fresh_after) | self._floors

    def floor(self, item: str) -> int:
        """Results up to this one were set aside by `--fresh`, even if that run was cut short."""
        return self._floors.get(item, self._floor)

    def rerolls(self, gated: frozenset[str]) -> Iterator[tuple[int, frozenset[str]]]:
        """The floor and items of each `--fresh` on some of `gated`, since the last on all."""
        for run in self._runs:
            if run.fresh_after is not None:
                selection = self._scope(run).selection
                if selection is None or selection >= gated:
                    return
                yield run.fresh_after, selection & gated

    def server(self, recipe: str) -> str | None:
        """That of the latest run."""
        return self._scope(self._runs[0]).servers.get(recipe) if self._runs else None

    @property
    def selection(self) -> frozenset[str] | None:
        return self._scope(self._runs[0]).selection if self._runs else None

    @property
    def seed(self) -> str:
        """That of the latest run, if it went until the gate was decided."""
        return self._scope(self._runs[0]).seed if self._runs else ""

    def recipe(self, stage: Stage) -> Mapping[str, str] | None:
        """That of the latest run."""
        return self._scope(self._runs[0]).recipes.get(stage) if self._runs else None

    def previous(self, stage: Stage) -> dict[str, Stored]:
        """Each item's last result in the runs that had the latest run's recipe."""
        recipe = self.recipe(stage)
        found: dict[str, Stored] = {}
        for run in self._runs if recipe is not None else ():
            scope = self._scope(run)
            if scope.recipes.get(stage) == recipe:
                known, after = self._linked.get((run.id, stage), ({}, 0))
                new, after = linked_results(self._store, run.id, stage, after=after)
                known.update(new)
                self._linked[run.id, stage] = known, after
                found = known | found
                if run.state == "finished" and scope.selection is None:
                    break
        return found

    def _scope(self, run: Run) -> Scope:
        if run.id not in self._scopes:
            self._scopes[run.id] = run_scope(self._store, run.id)
        return self._scopes[run.id]
